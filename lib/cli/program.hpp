// Parses the command line, and turns a command's outcome into an exit status.
#pragma once

#include <memory>
#include <span>

#include "cli/command.hpp"

namespace touchstone::cli {

/// `words` starts with the program's name.
Exit run_program(std::span<const std::unique_ptr<Command>> commands, std::span<char* const> words);

}  // namespace touchstone::cli
