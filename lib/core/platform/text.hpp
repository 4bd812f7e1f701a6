// Where text depends on the system.
#pragma once

#include <string>
#include <string_view>

namespace touchstone::platform {

/// Every letter of Unicode in lower case, or those of ASCII on a system that has no table. `text`
/// is valid UTF-8.
std::string lowercase_letters(const std::string& text);

/// Quoted, if need be, to be one word of a command in the system's usual shell.
std::string shell_word(const std::string& text);

/// This thread's string for a `purpose`, which is a literal. Under mingw, a thread_local string
/// would be destroyed after its memory is freed.
std::string& thread_text(std::string_view purpose);

}  // namespace touchstone::platform
