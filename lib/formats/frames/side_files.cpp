#include "formats/frames/side_files.hpp"

#include <fmt/core.h>

#include "core/files.hpp"
#include "core/platform/file_system.hpp"
#include "formats/content_hash.hpp"
#include "formats/json/json.hpp"
#include "touchstone/error.hpp"

namespace touchstone {

namespace fs = std::filesystem;

SideFiles::SideFiles(const fs::path& frame_file) : frame_file_(frame_file) {
  const fs::path stem = frame_file.stem();
  prefix_ = (lowercase_extension(stem) == ".frame" ? stem.stem() : stem).string();
  // A reader would take a backslash for a folder, and JSON cannot hold other encodings.
  constexpr std::size_t longest = 200;  // Leaves room for the hash in a name of 255 bytes.
  if (Json(prefix_).text() != '"' + prefix_ + '"' || prefix_.size() > longest) prefix_ = "frame";
}

std::string SideFiles::add(std::vector<std::uint8_t> bytes, std::string_view extension) {
  if (platform::is_stream(frame_file_)) {
    throw Error(frame_file_.string() +
                ": expected a file in a folder, since the frame's textures or arrays go beside it");
  }
  std::string name = fmt::format("{}.{}.{}", prefix_, content_hash(bytes), extension);
  const std::scoped_lock lock(mutex_);
  files_.emplace(name, std::move(bytes));
  return name;
}

void SideFiles::write() const {
  for (const auto& [name, bytes] : files_) write_file(frame_file_.parent_path() / name, bytes);
}

}  // namespace touchstone
