// The case of ASCII letters, whatever the locale. Other bytes stand for themselves.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace touchstone {

constexpr char lower_letter(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline std::string lowercase(std::string text) {
  std::ranges::transform(text, text.begin(), lower_letter);
  return text;
}

constexpr bool same_in_any_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower_letter, lower_letter);
}

}  // namespace touchstone
