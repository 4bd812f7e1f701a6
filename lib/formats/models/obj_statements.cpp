#include "formats/models/obj_statements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <string>

#include "core/files.hpp"

namespace touchstone {
namespace {

constexpr std::size_t longest_number = 400;
constexpr std::size_t longest_exponent = 5;

constexpr auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// A line ends in LF, CRLF or CR.
std::string_view take_line(std::string_view& text) {
  const auto* const end =
      std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

// A name may hold a '#', as in "Material #25", so after a name's keyword there is no comment.
std::string_view without_comment(std::string_view keyword, std::string_view arguments) {
  const bool named = keyword == "usemtl" || keyword == "newmtl" || keyword == "o" || keyword == "g";
  const bool file = keyword == "mtllib" || keyword == "norm" || keyword.starts_with("map_");
  return trimmed(arguments.substr(0, arguments.find(named || file ? " # " : "#")));
}

}  // namespace

std::optional<double> number_in(std::string_view word) {
  if (word.size() > longest_number) return std::nullopt;
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  if (error != std::errc{} || end != word.end()) return std::nullopt;
  // Only zero can have any exponent at all.
  const bool fits =
      value == 0 ? word.size() - std::min(word.find_first_of("eE"), word.size()) <= longest_exponent
                 : std::abs(value) <= std::numeric_limits<float>::max();
  return fits ? std::optional(value) : std::nullopt;
}

std::string_view take_word(std::string_view& text) {
  const std::string_view word(text.begin(), std::ranges::find_if(text, is_blank));
  text = trimmed(text.substr(word.size()));
  return word;
}

std::size_t check_numbers(std::string_view text, std::size_t least) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) {
    const std::string_view word = take_word(text);
    if (!number_in(word))
      throw Error(fmt::format("expected a finite number, found \"{:.40}\"", word));
  }
  if (count < least) throw Error(fmt::format("expected {} numbers, found {}", least, count));
  return count;
}

void for_each_statement(const std::filesystem::path& file,
                        const std::function<void(const Statement&)>& visit) {
  const Buffer<std::uint8_t> bytes = read_file(file);
  std::string_view text = as_text(bytes.span());
  if (text.find('\0') != std::string_view::npos) {
    throw Error(fmt::format(
        "{}: expected UTF-8 text, found zero bytes, as in UTF-16 or a binary file", file.string()));
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);

  std::string joined;
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::size_t first_line = line;
    std::string_view rest = trimmed(take_line(text));
    if (rest.empty() || rest.starts_with('#')) continue;
    if (rest.ends_with('\\')) {
      for (joined = rest; joined.ends_with('\\'); ++line) {
        joined.back() = ' ';
        joined += trimmed(take_line(text));
      }
      rest = trimmed(joined);
    }
    const std::string_view keyword = take_word(rest);
    try {
      visit({keyword, without_comment(keyword, rest), first_line});
    } catch (const Error& error) {
      throw Error(fmt::format("{}: line {}: {}", file.string(), first_line, error.what()));
    }
  }
}

}  // namespace touchstone
