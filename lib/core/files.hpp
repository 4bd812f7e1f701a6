// Reading and writing files. Every failure is an Error that starts with the file's name.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/large_memory.hpp"
#include "touchstone/buffer.hpp"

namespace touchstone {

/// A regular file, open for reading. Folders, pipes and devices are refused without blocking.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// Throws unless `count` items of `item_bytes` each, from byte `offset` on, lie in the file.
  void check_range(std::uint64_t offset, std::uint64_t count, std::uint64_t item_bytes = 1) const;
  /// Fills `bytes` from `offset` on. Several threads may read at once.
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;

 private:
  std::filesystem::path path_;
  int descriptor_;
  std::uint64_t size_ = 0;
};

/// Memory that is about to be filled. Unlike a vector's, its pages are not touched before that.
class WritableBytes {
 public:
  explicit WritableBytes(std::size_t size)
      : data_(make_large_array<std::uint8_t>(size)), size_(size) {}

  [[nodiscard]] std::uint8_t* data() const { return data_.get(); }
  [[nodiscard]] std::span<std::uint8_t> span() const { return {data(), size_}; }
  /// For when it has been filled.
  [[nodiscard]] Buffer<std::uint8_t> share() const { return {data_, span()}; }

 private:
  std::shared_ptr<std::uint8_t[]> data_;
  std::size_t size_;
};

/// The most that is read of a file, and the name by which a refusal calls that limit.
struct FileLimit {
  std::uint64_t bytes = std::uint64_t{4} << 30;
  std::string_view name = "file size";
};

/// The whole of a regular file.
Buffer<std::uint8_t> read_file(const std::filesystem::path& path, FileLimit limit = {});

/// The file that `name`, written inside the file `input`, stands for. Backslashes separate folders
/// too, and a relative name starts from the folder of `input`. Throws for an empty name or a URL.
std::filesystem::path path_named_in(const std::filesystem::path& input, std::string_view name);

/// With its dot, in lower case: ".png".
std::string lowercase_extension(const std::filesystem::path& path);

/// Replaces the file whole or not at all, keeping its permissions and making any missing folders.
/// A symbolic link is followed and kept. Devices, pipes and /dev/stdout are written in place.
void write_file(const std::filesystem::path& path, std::span<const std::uint8_t> bytes);
void write_file(const std::filesystem::path& path, std::string_view text);

inline std::string_view as_text(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// The bytes of an array of plain values, or of a string.
template <typename Array>
std::span<const std::uint8_t> bytes_of(const Array& array) {
  return {reinterpret_cast<const std::uint8_t*>(array.data()),
          array.size() * sizeof(*array.data())};
}

}  // namespace touchstone
