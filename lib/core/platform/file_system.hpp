// What core/files.hpp and the harness ask of the system. Like each header in this folder, it is
// implemented once in posix/ and once in windows/, and CMake picks one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace touchstone::platform {

struct OpenFile {
  int descriptor;
  std::uint64_t size;
};

/// Throws Error unless it is a regular file. It may be replaced or removed while it is open.
OpenFile open_to_read(const std::filesystem::path& file);
/// Returns how many bytes it read, which is 0 only at the end. An Error names `file`.
std::size_t read_some(int descriptor, const std::filesystem::path& file, std::uint64_t offset,
                      std::span<std::byte> bytes);
void close_file(int descriptor);

/// As write_file() describes.
void write_whole(const std::filesystem::path& file, std::span<const std::uint8_t> bytes);

/// A device or pipe, or a name like /dev/stdout, which may stand for a file anywhere.
bool is_stream(const std::filesystem::path& file);

/// Absolute, through no link, and in the letter case that is stored. Empty if there is no such
/// file.
std::filesystem::path real_path(const std::filesystem::path& file);

/// Only for comparing with others of its kind. The least of all if there is no such file.
std::filesystem::file_time_type time_written(const std::filesystem::path& file);
/// Makes that time now, and says whether it could.
bool touch(const std::filesystem::path& file);

/// Where the user's programs keep their caches. Empty if the environment names none.
std::filesystem::path user_caches();

/// The two implementations' errors. `action` is a verb.
[[noreturn]] void fail_to(std::string_view action, const std::filesystem::path& file,
                          std::string_view cause);
[[noreturn]] void refuse_irregular(const std::filesystem::path& file, bool is_folder);

}  // namespace touchstone::platform
