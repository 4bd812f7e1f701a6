#include "harness/suite/wildcards.hpp"

#include <array>
#include <locale>
#include <optional>
#include <utility>

namespace touchstone {
namespace {

// These take what they read off the front of `pattern`.
bool take(std::string_view& pattern, std::string_view text) {
  if (!pattern.starts_with(text)) return false;
  pattern.remove_prefix(text.size());
  return true;
}

// -1 if there is none.
int take_letter(std::string_view& pattern) {
  take(pattern, "\\");
  if (pattern.empty()) return -1;
  const int letter = static_cast<unsigned char>(pattern.front());
  pattern.remove_prefix(1);
  return letter;
}

// Whether `letter` is in the next class, range or letter of a set.
bool take_member(std::string_view& pattern, unsigned char letter) {
  using Kind = std::ctype_base;
  static const std::array<std::pair<std::string_view, Kind::mask>, 12> classes{
      {{"[:alnum:]", Kind::alnum},
       {"[:alpha:]", Kind::alpha},
       {"[:blank:]", Kind::blank},
       {"[:cntrl:]", Kind::cntrl},
       {"[:digit:]", Kind::digit},
       {"[:graph:]", Kind::graph},
       {"[:lower:]", Kind::lower},
       {"[:print:]", Kind::print},
       {"[:punct:]", Kind::punct},
       {"[:space:]", Kind::space},
       {"[:upper:]", Kind::upper},
       {"[:xdigit:]", Kind::xdigit}}};
  for (const auto& [name, kind] : classes) {
    if (!take(pattern, name)) continue;
    return std::use_facet<std::ctype<char>>(std::locale::classic())
        .is(kind, static_cast<char>(letter));
  }
  const int first = take_letter(pattern);
  const bool is_range = !pattern.starts_with("-]") && take(pattern, "-");
  const int last = is_range ? take_letter(pattern) : first;
  return letter >= first && letter <= last;
}

// Whether `letter` is in the set. A `[` that is never closed starts none.
std::optional<bool> take_set(std::string_view& pattern, unsigned char letter) {
  std::string_view rest = pattern;
  if (!take(rest, "[")) return std::nullopt;
  const bool negated = take(rest, "!") || take(rest, "^");
  for (bool found = false; !rest.empty();) {
    found = take_member(rest, letter) || found;
    if (!take(rest, "]")) continue;
    pattern = rest;
    return found != negated;
  }
  return std::nullopt;
}

bool take_match(std::string_view& pattern, unsigned char letter) {
  if (const std::optional<bool> in_set = take_set(pattern, letter)) return *in_set;
  return take(pattern, "?") || take_letter(pattern) == letter;
}

}  // namespace

bool matches_wildcards(std::string_view pattern, std::string_view name) {
  // On a mismatch, only the last star needs to take one more letter.
  std::optional<std::string_view> after_star;
  std::size_t star_end = 0;
  for (std::size_t at = 0; at < name.size();) {
    if (take(pattern, "*")) {
      after_star = pattern;
      star_end = at;
    } else if (!take_match(pattern, name[at++])) {
      if (!after_star) return false;
      pattern = *after_star;
      at = ++star_end;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace touchstone
