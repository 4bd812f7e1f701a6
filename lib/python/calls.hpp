// What the Python package asks of the library. Nothing here touches Python, so all of it runs
// without the interpreter's lock.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "jobs/options.hpp"
#include "python/keywords.hpp"
#include "touchstone/document.hpp"

namespace touchstone::python {

/// An INPUT: a file, a document in memory, or either of those once it is loaded.
struct Source {
  std::filesystem::path file{};
  std::variant<std::monostate, Document, Input> held{};
};

/// A picture in memory, or its file.
using PictureSource = std::variant<const Image*, std::filesystem::path>;
using Masks = std::vector<const Image*>;

/// What a command prints: for a person, with --json, and as warnings.
struct Answer {
  std::string text{};
  std::string json{};
  std::vector<std::string> warnings{};
};

/// A device that threads may share. They take turns.
class SharedDevice {
 public:
  SharedDevice(const Keywords& keywords, bool keep_depth);
  Rendering render(const Source& source, const Keywords& keywords);

 private:
  DeviceArguments arguments_;
  std::unique_ptr<Device> device_;
  std::mutex mutex_;
};

Source load_source(const Source& source, const Keywords& keywords);
/// Returns the warnings.
std::vector<std::string> capture_source(const Source& source, const std::filesystem::path& output,
                                        const Keywords& keywords);

Answer diff_pictures(const PictureSource& expected, const PictureSource& actual, const Masks& masks,
                     const Keywords& keywords);
/// Without `shot`, the keywords name its file, or a trace is replayed.
Answer verify_shot(const Source& source, const Image* shot, const Masks& masks,
                   const Keywords& keywords);
Answer explain_pixel(const Source& source, const Keywords& keywords);

/// As check_golden(). `drawn_from` is null or loaded. The result is stale once one of `scripts`
/// changes.
Answer check_picture(const std::string& name, const Image& actual, const Source* drawn_from,
                     const std::vector<std::filesystem::path>& scripts, const Masks& masks,
                     const Keywords& keywords);
/// Merges the results in `out`, and returns the page.
std::filesystem::path report_results(const std::filesystem::path& out);

}  // namespace touchstone::python
