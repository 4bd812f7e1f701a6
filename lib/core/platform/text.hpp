// Where text follows the system's tables or customs.
#pragma once

#include <string>

namespace touchstone::platform {

/// Every letter of Unicode in lower case, or those of ASCII on a system that has no table. `text`
/// is valid UTF-8.
std::string lowercase_letters(const std::string& text);

/// Quoted, if need be, to be one word of a command in the system's usual shell.
std::string shell_word(const std::string& text);

}  // namespace touchstone::platform
