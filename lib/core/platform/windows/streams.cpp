#include "core/platform/streams.hpp"

#include <fcntl.h>
#include <io.h>

#include "core/platform/file_system.hpp"
#include "core/platform/windows/win32.hpp"

namespace touchstone::platform {
namespace {

HANDLE handle_of(std::FILE* stream) {
  return GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

}  // namespace

// Windows has no signal for a broken pipe, and our files never take a stream's number.
void guard_standard_streams() {
  for (std::FILE* stream : {stdout, stderr}) {
    if (_fileno(stream) >= 0) _setmode(_fileno(stream), _O_BINARY);
  }
}

void print(std::FILE* stream, std::string_view text) {
  if (DWORD mode = 0; !GetConsoleMode(handle_of(stream), &mode)) {
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
    return;
  }
  // A console would read bytes in its own code page.
  const auto size = static_cast<int>(text.size());
  std::wstring wide(text.size(), L'\0');
  const int length = MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size);
  DWORD written = 0;
  WriteConsoleW(handle_of(stream), wide.data(), length, &written, nullptr);
}

bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode) &&
         SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool is_standard_output(const std::filesystem::path& file) {
  const DWORD type = GetFileType(handle_of(stdout));
  if (file == standard_output_name) return type != FILE_TYPE_CHAR;
  BY_HANDLE_FILE_INFORMATION named{};
  BY_HANDLE_FILE_INFORMATION output{};
  return type == FILE_TYPE_DISK && !is_stream(file) &&
         GetFileInformationByHandle(FileHandle(file, FILE_READ_ATTRIBUTES).get(), &named) &&
         GetFileInformationByHandle(handle_of(stdout), &output) &&
         named.dwVolumeSerialNumber == output.dwVolumeSerialNumber &&
         named.nFileIndexHigh == output.nFileIndexHigh &&
         named.nFileIndexLow == output.nFileIndexLow;
}

}  // namespace touchstone::platform
