// Standard output and standard error, which may be closed, full, or a pipe that nobody reads.
#pragma once

#include <cstdio>
#include <string_view>

namespace touchstone::cli {

/// Makes a write to a broken stream fail, where it would kill the program or land in another file.
/// Call it before any file is opened.
void guard_standard_streams();

/// Writes and flushes. It never throws, so a command finishes its files; ferror tells of a failure.
void print(std::FILE* stream, std::string_view text);

}  // namespace touchstone::cli
