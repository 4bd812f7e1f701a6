#include "core/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/file_watch.hpp"
#include "core/letter_case.hpp"
#include "core/platform/file_system.hpp"
#include "touchstone/error.hpp"

namespace touchstone {

namespace fs = std::filesystem;

InputFile::InputFile(fs::path path) : path_(std::move(path)) {
  FileWatch::note(path_);
  const platform::OpenFile file = platform::open_to_read(path_);
  descriptor_ = file.descriptor;
  size_ = file.size;
}

InputFile::~InputFile() { platform::close_file(descriptor_); }

void InputFile::check_range(std::uint64_t offset, std::uint64_t count,
                            std::uint64_t item_bytes) const {
  if (offset <= size_ && count <= (size_ - offset) / item_bytes) return;
  const std::string items =
      item_bytes == 1 ? std::to_string(count) : fmt::format("{} x {}", count, item_bytes);
  throw Error(fmt::format("{}: expected {} bytes at offset {}, found a file of {} bytes",
                          path_.string(), items, offset, size_));
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  check_range(offset, bytes.size());
  while (!bytes.empty()) {
    const std::size_t count = platform::read_some(descriptor_, path_, offset, bytes);
    if (count == 0) throw Error(fmt::format("{}: shrank while it was read", path_.string()));
    bytes = bytes.subspan(count);
    offset += count;
  }
}

Buffer<std::uint8_t> read_file(const fs::path& path, FileLimit limit) {
  const InputFile file(path);
  if (file.size() > limit.bytes) {
    throw Error(fmt::format("{}: expected at most {} bytes (the limit `{}`), found {}",
                            path.string(), limit.bytes, limit.name, file.size()));
  }
  const WritableBytes bytes(file.size());
  file.read(0, std::as_writable_bytes(bytes.span()));
  return bytes.share();
}

fs::path path_named_in(const fs::path& input, std::string_view name) {
  if (name.empty()) throw Error("expected a file name, found an empty one");
  if (name.find('\0') != std::string_view::npos) {
    throw Error("expected a file name, found text with a NUL character");
  }
  if (name.find("://") != std::string_view::npos) {
    throw Error(fmt::format("{}: expected a local file, found a URL", name));
  }
  std::string portable(name);
  std::ranges::replace(portable, '\\', '/');
  // To Windows, //host/name would be a file on another machine.
  while (portable.starts_with("//")) portable.erase(0, 1);
  return input.parent_path() / portable;
}

std::string lowercase_extension(const fs::path& path) {
  return lowercase(path.extension().string());
}

void write_file(const fs::path& path, std::span<const std::uint8_t> bytes) {
  platform::write_whole(path, bytes);
}

void write_file(const fs::path& path, std::string_view text) { write_file(path, bytes_of(text)); }

}  // namespace touchstone
