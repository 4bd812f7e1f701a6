// The patterns of `--filter`.
#pragma once

#include <string_view>

namespace touchstone {

/// As POSIX's fnmatch with no flags, on bytes: `*`, `?`, `[a-z]`, `[!a]`, `[[:digit:]]`, and `\`
/// before a character that stands for itself. A `/` is like any other character.
bool matches_wildcards(std::string_view pattern, std::string_view name);

}  // namespace touchstone
