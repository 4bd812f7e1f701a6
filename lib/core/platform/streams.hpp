// The program's standard output and standard error, which may be closed, full, or a pipe that
// nobody reads.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace touchstone::platform {

/// Has them carry bytes unchanged, and makes a write to a broken stream fail, where it would kill
/// the program or land in another file. Call it before any file is opened.
void guard_standard_streams();

/// Writes UTF-8 and flushes. It never throws, so a command finishes its files; ferror tells of a
/// failure.
void print(std::FILE* stream, std::string_view text);

/// Whether it shows on a terminal that follows ANSI's escape codes.
bool is_terminal(std::FILE* stream);

/// Terminals and the null device do not count, since nothing reads a file back from them.
bool is_standard_output(const std::filesystem::path& file);

}  // namespace touchstone::platform
