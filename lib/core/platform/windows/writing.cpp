// Replaces files whole, on a system where an open file may stand in the way.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <system_error>
#include <vector>

#include "core/platform/file_system.hpp"
#include "core/platform/process.hpp"
#include "core/platform/windows/win32.hpp"

namespace touchstone::platform {
namespace {

namespace fs = std::filesystem;
using Bytes = std::span<const std::uint8_t>;

// The functions that write return ERROR_SUCCESS, or the error that stopped them.
DWORD write_all(HANDLE handle, Bytes bytes) {
  for (DWORD written = 0; !bytes.empty(); bytes = bytes.subspan(written)) {
    const auto count = static_cast<DWORD>(std::min(bytes.size(), largest_transfer));
    if (!WriteFile(handle, bytes.data(), count, &written, nullptr)) return GetLastError();
  }
  return ERROR_SUCCESS;
}

DWORD write_all(const FileHandle& handle, Bytes bytes) {
  return handle.error() != ERROR_SUCCESS ? handle.error() : write_all(handle.get(), bytes);
}

fs::path temporary_beside(const fs::path& file) {
  static std::atomic<unsigned> serial;
  return file.parent_path() / fmt::format(".touchstone-{}-{}.tmp", process_id(), serial++);
}

DWORD move(const fs::path& from, const fs::path& to, DWORD flags = MOVEFILE_REPLACE_EXISTING) {
  return error_unless(MoveFileExW(from.c_str(), to.c_str(), flags));
}

// On NTFS, this replaces a file that others are reading, and they keep the old one.
bool rename_as_posix_does(const fs::path& from, const fs::path& to) {
  constexpr DWORD replace_and_unlink = 0x3;
  constexpr auto rename_with_flags = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
  const std::wstring name = full_name(to);
  const std::size_t name_bytes = name.size() * sizeof(wchar_t);
  std::vector<std::byte> request(sizeof(FILE_RENAME_INFO) + name_bytes);
  // mingw's headers lack these flags, which come first.
  std::memcpy(request.data(), &replace_and_unlink, sizeof replace_and_unlink);
  reinterpret_cast<FILE_RENAME_INFO*>(request.data())->FileNameLength =
      static_cast<DWORD>(name_bytes);
  std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileName)], name.data(), name_bytes);
  return SetFileInformationByHandle(FileHandle(from, DELETE).get(), rename_with_flags,
                                    request.data(), static_cast<DWORD>(request.size())) != 0;
}

// Elsewhere, such a file can only be moved out of the way. For an instant the name has no file.
DWORD rename_in_two_steps(const fs::path& from, const fs::path& to) {
  const fs::path aside = temporary_beside(to);
  if (const DWORD error = move(to, aside, 0)) return error;
  const DWORD error = move(from, to);
  if (error == ERROR_SUCCESS) {
    DeleteFileW(aside.c_str());
  } else {
    move(aside, to, 0);
  }
  return error;
}

// Virus scanners and indexers hold each new file for a moment, so it tries for about a second.
DWORD rename_over(const fs::path& from, const fs::path& to) {
  for (DWORD milliseconds = 1; milliseconds < 1000; milliseconds *= 2) {
    const DWORD error = rename_as_posix_does(from, to) ? ERROR_SUCCESS : move(from, to);
    if (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION) return error;
    Sleep(milliseconds);
  }
  return rename_in_two_steps(from, to);
}

// Empty for a new file, and on a file system that has no permissions.
std::vector<std::byte> permissions_of(const fs::path& file) {
  DWORD size = 0;
  GetFileSecurityW(file.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<std::byte> list(size);
  if (!GetFileSecurityW(file.c_str(), DACL_SECURITY_INFORMATION, list.data(), size, &size)) {
    list.clear();
  }
  return list;
}

DWORD replace_by_renaming(const fs::path& target, Bytes bytes) {
  std::vector<std::byte> permissions = permissions_of(target);
  SECURITY_ATTRIBUTES security{sizeof security, permissions.empty() ? nullptr : permissions.data(),
                               FALSE};
  fs::path temporary;
  DWORD error = ERROR_FILE_EXISTS;
  while (error == ERROR_FILE_EXISTS) {
    temporary = temporary_beside(target);
    error = write_all(FileHandle(temporary, GENERIC_WRITE, CREATE_NEW, &security), bytes);
  }
  if (error == ERROR_SUCCESS) error = rename_over(temporary, target);
  if (error != ERROR_SUCCESS) DeleteFileW(temporary.c_str());
  return error;
}

DWORD write_regular(const fs::path& file, Bytes bytes) {
  // This follows links, and keeps the letter case that the file has.
  const fs::path existing = real_path(file);
  const DWORD attributes = GetFileAttributesW((existing.empty() ? file : existing).c_str());
  const auto is = [&](DWORD kind) {
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & kind) != 0;
  };
  if (is(FILE_ATTRIBUTE_DIRECTORY) || !file.has_filename()) {
    fail_to("write", file, std::make_error_code(std::errc::is_a_directory).message());
  }
  if (is(FILE_ATTRIBUTE_READONLY)) return ERROR_ACCESS_DENIED;
  if (!existing.empty()) return replace_by_renaming(existing, bytes);
  if (is(FILE_ATTRIBUTE_REPARSE_POINT)) return ERROR_FILE_NOT_FOUND;  // A broken link is kept.
  std::error_code error;
  if (file.has_parent_path()) fs::create_directories(file.parent_path(), error);
  if (error) fail_to("write", file, error.message());
  return replace_by_renaming(file, bytes);
}

DWORD write_stream(const fs::path& file, Bytes bytes) {
  return file == standard_output_name ? write_all(GetStdHandle(STD_OUTPUT_HANDLE), bytes)
                                      : write_all(FileHandle(file, GENERIC_WRITE), bytes);
}

}  // namespace

void write_whole(const fs::path& file, Bytes bytes) {
  const DWORD error = is_stream(file) ? write_stream(file, bytes) : write_regular(file, bytes);
  if (error != ERROR_SUCCESS) fail_to("write", file, describe_error(error));
}

}  // namespace touchstone::platform
