// A frame or scene file that is held in memory, with any of the files that it names.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "touchstone/buffer.hpp"
#include "touchstone/export.hpp"

namespace touchstone {

struct Input;         // input.hpp
struct InputOptions;  // input.hpp

struct Document {
  std::string json{};
  /// The contents of files, by the names that `json` gives them: stored arrays, raw texels and a
  /// draw's programs. A frame shares these bytes. All other files are read from the disk.
  std::map<std::string, Buffer<std::byte>, std::less<>> files{};
};

/// As load_input(file, options), if `file` held the document. Messages name that file, and the
/// document's own names are relative to it, but it need not exist.
TOUCHSTONE_API Input load_input(const Document& document, const std::filesystem::path& file,
                                const InputOptions& options);

}  // namespace touchstone
