#include "core/platform/text.hpp"

#include <clocale>
#include <cwctype>
#include <filesystem>
#include <map>

#include "core/letter_case.hpp"

namespace touchstone::platform {

std::string lowercase_letters(const std::string& text) {
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (unicode == nullptr) return lowercase(text);
  std::u32string letters = std::filesystem::path(text).u32string();
  for (char32_t& letter : letters) letter = towlower_l(letter, unicode);
  return std::filesystem::path(letters).string();
}

std::string shell_word(const std::string& text) {
  constexpr std::string_view plain =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+./";
  if (!text.empty() && text.find_first_not_of(plain) == std::string::npos) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return word + '\'';
}

std::string& thread_text(std::string_view purpose) {
  thread_local std::map<std::string_view, std::string> texts;
  return texts[purpose];
}

}  // namespace touchstone::platform
