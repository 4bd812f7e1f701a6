// All of file_system.hpp but writing.
#include "core/platform/file_system.hpp"

#include <algorithm>
#include <chrono>

#include "core/platform/windows/win32.hpp"

namespace touchstone::platform {
namespace {

namespace fs = std::filesystem;

std::uint64_t joined(DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; }

}  // namespace

OpenFile open_to_read(const fs::path& file) {
  if (is_stream(file)) refuse_irregular(file, false);  // Merely opening a device can act on it.
  FileHandle handle(file, GENERIC_READ);
  if (handle.error() != ERROR_SUCCESS) fail_to("open", file, describe_error(handle.error()));
  BY_HANDLE_FILE_INFORMATION facts{};
  if (GetFileType(handle.get()) != FILE_TYPE_DISK) refuse_irregular(file, false);
  if (!GetFileInformationByHandle(handle.get(), &facts)) {
    fail_to("open", file, describe_error(GetLastError()));
  }
  if ((facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) refuse_irregular(file, true);
  // Only 32 bits of a handle count.
  return {HandleToLong(handle.release()), joined(facts.nFileSizeHigh, facts.nFileSizeLow)};
}

std::size_t read_some(int descriptor, const fs::path& file, std::uint64_t offset,
                      std::span<std::byte> bytes) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  const auto wanted = static_cast<DWORD>(std::min(bytes.size(), largest_transfer));
  DWORD count = 0;
  const DWORD error =
      error_unless(ReadFile(LongToHandle(descriptor), bytes.data(), wanted, &count, &place));
  if (error != ERROR_SUCCESS && error != ERROR_HANDLE_EOF) {
    fail_to("read", file, describe_error(error));
  }
  return count;
}

void close_file(int descriptor) { CloseHandle(LongToHandle(descriptor)); }

bool is_stream(const fs::path& file) {
  const std::wstring name = full_name(file);
  const bool is_on_a_drive = name.size() > 7 && name.compare(5, 2, LR"(:\)") == 0;
  return file == standard_output_name || (name.starts_with(LR"(\\.\)") && !is_on_a_drive);
}

fs::path real_path(const fs::path& file) {
  if (is_stream(file)) return {};
  const FileHandle handle(file, FILE_READ_ATTRIBUTES);
  if (handle.error() != ERROR_SUCCESS) return {};
  const std::wstring name = text_from([&](wchar_t* text, DWORD size) {
    return GetFinalPathNameByHandleW(handle.get(), text, size, FILE_NAME_NORMALIZED);
  });
  if (name.empty()) return full_name(file);  // Some virtual drives cannot say.
  return name.starts_with(LR"(\\?\UNC\)") ? L'\\' + name.substr(7) : name.substr(4);
}

// mingw's last_write_time has only whole seconds.
fs::file_time_type time_written(const fs::path& file) {
  WIN32_FILE_ATTRIBUTE_DATA facts{};
  if (!GetFileAttributesExW(file.c_str(), GetFileExInfoStandard, &facts)) {
    return fs::file_time_type::min();
  }
  using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;
  const Ticks since_1601(
      joined(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime));
  return fs::file_time_type(since_1601 - std::chrono::years(400));  // To fit in nanoseconds.
}

bool touch(const fs::path& file) {
  FILETIME now{};
  GetSystemTimeAsFileTime(&now);
  return SetFileTime(FileHandle(file, FILE_WRITE_ATTRIBUTES).get(), nullptr, nullptr, &now) != 0;
}

fs::path user_caches() {
  const fs::path folder = environment_variable(L"LOCALAPPDATA");
  return folder.is_absolute() ? folder : fs::path();
}

}  // namespace touchstone::platform
