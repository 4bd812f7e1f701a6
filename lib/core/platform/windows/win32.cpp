#include "core/platform/windows/win32.hpp"

#include <system_error>
#include <utility>

namespace touchstone::platform {

FileHandle::FileHandle(const std::filesystem::path& file, DWORD access, DWORD disposition,
                       SECURITY_ATTRIBUTES* security)
    : handle_(CreateFileW(file.c_str(), access,
                          FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, security,
                          disposition, FILE_FLAG_BACKUP_SEMANTICS, nullptr)),
      error_(error_unless(handle_ != INVALID_HANDLE_VALUE)) {}

FileHandle::~FileHandle() {
  if (handle_ != INVALID_HANDLE_VALUE) CloseHandle(handle_);
}

HANDLE FileHandle::release() { return std::exchange(handle_, INVALID_HANDLE_VALUE); }

std::string describe_error(DWORD error) {
  if (error == ERROR_SHARING_VIOLATION || error == ERROR_LOCK_VIOLATION) {
    return "another program has it open";
  }
  if (error == ERROR_INVALID_NAME) return "Windows allows no such name";
  const std::error_code code(static_cast<int>(error), std::system_category());
  const std::string text = code.default_error_condition().message();
  return text.substr(0, text.find_last_not_of(".\r\n ") + 1);
}

std::wstring environment_variable(const wchar_t* name) {
  return text_from(
      [&](wchar_t* text, DWORD size) { return GetEnvironmentVariableW(name, text, size); });
}

std::wstring full_name(const std::filesystem::path& file) {
  return text_from([&](wchar_t* text, DWORD size) {
    return GetFullPathNameW(file.c_str(), size, text, nullptr);
  });
}

}  // namespace touchstone::platform
