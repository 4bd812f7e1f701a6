// The system's header, and what the files that use it share.
#pragma once

#include <windows.h>

#include <filesystem>
#include <string>

namespace touchstone::platform {

/// An open file, or the reason that there is none.
class FileHandle {
 public:
  /// Others may read, write, replace and remove the file meanwhile, as they may on Linux. Folders
  /// open too.
  FileHandle(const std::filesystem::path& file, DWORD access, DWORD disposition = OPEN_EXISTING,
             SECURITY_ATTRIBUTES* security = nullptr);
  FileHandle(const FileHandle&) = delete;
  FileHandle& operator=(const FileHandle&) = delete;
  ~FileHandle();

  [[nodiscard]] HANDLE get() const { return handle_; }
  [[nodiscard]] DWORD error() const { return error_; }
  [[nodiscard]] HANDLE release();

 private:
  HANDLE handle_;
  DWORD error_;
};

/// ERROR_SUCCESS, or the last error of the call that returned `succeeded`.
inline DWORD error_unless(BOOL succeeded) { return succeeded ? ERROR_SUCCESS : GetLastError(); }

/// In the words that Linux has for it, if any.
std::string describe_error(DWORD error);

/// The text that `get(buffer, size)` gives, for one of the calls that return the size they need.
/// Empty if it fails.
template <typename Get>
std::wstring text_from(Get get) {
  std::wstring text(MAX_PATH, L'\0');
  for (;;) {
    const DWORD length = get(text.data(), static_cast<DWORD>(text.size()));
    if (length < text.size()) return text.substr(0, length);
    text.resize(2 * std::size_t{length});
  }
}

/// Empty if it is not set.
std::wstring environment_variable(const wchar_t* name);

/// Absolute, as the system reads the name: `NUL` is `\\.\NUL`.
std::wstring full_name(const std::filesystem::path& file);

/// The most that one call reads or writes.
inline constexpr std::size_t largest_transfer = std::size_t{1} << 24;

/// The name that stands for standard output here too.
inline constexpr std::string_view standard_output_name = "/dev/stdout";

}  // namespace touchstone::platform
