#include "glsl/text/tokens.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <limits>

#include "glsl/refuse.hpp"

namespace touchstone::glsl {
namespace {

// Not <cctype>, which follows the locale of the program that has loaded us.
bool is_digit(char c) { return c >= '0' && c <= '9'; }
char lower(char c) { return static_cast<char>(c | 0x20); }
bool is_letter(char c) { return (lower(c) >= 'a' && lower(c) <= 'z') || c == '_'; }
bool is_hexadecimal(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X");
}

std::size_t name_length(std::string_view text) {
  return std::ranges::find_if(text, [](char c) { return !is_letter(c) && !is_digit(c); }) -
         text.begin();
}

std::size_t number_length(std::string_view text) {
  std::size_t at = 1;
  for (; at < text.size(); ++at) {
    const char c = text[at];
    const bool signs_exponent =
        (c == '+' || c == '-') && lower(text[at - 1]) == 'e' && !is_hexadecimal(text);
    if (!is_letter(c) && !is_digit(c) && c != '.' && !signs_exponent) break;
  }
  return at;
}

std::size_t symbol_length(std::string_view text) {
  if (text.size() < 2) return 1;
  const auto among = [&](std::string_view set) { return set.find(text[0]) != std::string::npos; };
  if (text.starts_with("<<=") || text.starts_with(">>=")) return 3;
  if (text[1] == '=') return among("+-*/%<>=!&|^") ? 2 : 1;
  return text[1] == text[0] && among("+-<>&|^#") ? 2 : 1;
}

Number read_float(std::string_view text) {
  const std::string_view digits = text.substr(0, text.size() - (lower(text.back()) == 'f' ? 1 : 0));
  float value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (end != digits.data() + digits.size()) refuse("expected a number, found `{}`", text);
  if (error == std::errc::result_out_of_range) {
    const bool tiny =
        text.find('-') != std::string::npos || (text.find_first_of("eE") == std::string::npos &&
                                                text.find('.') < text.find_first_of("123456789"));
    value = tiny ? 0 : std::numeric_limits<float>::infinity();
  }
  return {Base::real, std::bit_cast<Word>(value)};
}

}  // namespace

std::string Token::described() const {
  if (kind == Kind::end) return "the end";
  const auto first = static_cast<unsigned char>(text[0]);
  if (first < ' ' || first > '~') return fmt::format("the byte {:#04x}", first);
  return fmt::format("`{}`", text);
}

std::string spliced(std::string_view source) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
  std::string text;
  text.reserve(source.size());
  std::size_t joined = 0;
  for (std::size_t at = 0; at < source.size(); ++at) {
    if (source[at] != '\n' && source[at] != '\r') {
      text += source[at];
      continue;
    }
    const bool continues = at > 0 && source[at - 1] == '\\';
    if (source.substr(at).starts_with("\r\n")) ++at;
    if (continues) {
      text.pop_back();
      ++joined;
    } else {
      text.append(joined + 1, '\n');
      joined = 0;
    }
  }
  return text;
}

Tokens tokenize(std::string_view text, Position start) {
  Tokens tokens;
  Token next{.text = {}, .starts_line = true, .position = start};
  while (!text.empty()) {
    const char c = text[0];
    std::size_t length = 1;
    next.kind = Token::Kind::end;
    if (c == '\n') {
      ++next.position.line;
      next.starts_line = true;
    } else if (text.starts_with("//")) {
      length = std::min(text.find('\n'), text.size());
    } else if (text.starts_with("/*")) {
      length = text.find("*/", 2);
      if (length == std::string::npos) throw SourceError(next.position, "this comment never ends");
      length += 2;
      next.position.line += static_cast<int>(std::ranges::count(text.substr(0, length), '\n'));
    } else if (is_letter(c)) {
      next.kind = Token::Kind::name;
      length = name_length(text);
    } else if (is_digit(c) || (c == '.' && text.size() > 1 && is_digit(text[1]))) {
      next.kind = Token::Kind::number;
      length = number_length(text);
    } else if (c != ' ' && c != '\t' && c != '\v' && c != '\f') {
      next.kind = Token::Kind::symbol;
      length = symbol_length(text);
    }
    if (next.kind != Token::Kind::end) {
      next.text = text.substr(0, length);
      tokens.push_back(next);
      next.starts_line = false;
    }
    next.spaced = next.kind == Token::Kind::end;
    text.remove_prefix(length);
  }
  return tokens;
}

Number read_number(std::string_view text) {
  const bool hexadecimal = is_hexadecimal(text);
  if (!hexadecimal && text.find_first_of(".eE") != std::string::npos) return read_float(text);
  const bool is_unsigned = lower(text.back()) == 'u';
  const char* const last = text.data() + text.size() - (is_unsigned ? 1 : 0);
  const int radix = hexadecimal ? 16 : text[0] == '0' ? 8 : 10;
  Word value = 0;
  const auto [end, error] =
      std::from_chars(text.data() + (hexadecimal ? 2 : 0), last, value, radix);
  if (end != last || error != std::errc()) refuse("expected a number of 32 bits, found `{}`", text);
  return {is_unsigned ? Base::unsigned_integer : Base::integer, value};
}

std::string text_of(std::span<const Token> tokens) {
  std::string text;
  for (const Token& token : tokens) {
    text.append(token.spaced && !text.empty() ? " " : "").append(token.text);
  }
  return text;
}

void expect_end(std::span<const Token> rest) {
  if (!rest.empty()) refuse("expected the end of the directive, found {}", rest[0].described());
}

}  // namespace touchstone::glsl
