#include "core/platform/text.hpp"

#include "core/platform/windows/win32.hpp"

namespace touchstone::platform {

std::string lowercase_letters(const std::string& text) {
  std::wstring letters = std::filesystem::path(text).native();
  const auto length = static_cast<int>(letters.size());
  LCMapStringW(LOCALE_INVARIANT, LCMAP_LOWERCASE, letters.data(), length, letters.data(), length);
  return std::filesystem::path(letters).string();
}

// Double quotes serve both cmd and PowerShell, and no file's name holds one.
std::string shell_word(const std::string& text) {
  constexpr std::string_view plain =
      R"(ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+./\:)";
  if (!text.empty() && text.find_first_not_of(plain) == std::string::npos) return text;
  // A backslash at the end would escape the quote.
  const std::size_t backslashes = text.size() - (text.find_last_not_of('\\') + 1);
  return '"' + text + std::string(backslashes, '\\') + '"';
}

}  // namespace touchstone::platform
