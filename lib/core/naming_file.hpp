// Puts a file's name on messages from code that does not know it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "touchstone/error.hpp"

namespace touchstone {

/// "FILE: `message`", unless it starts so already.
inline std::string with_file_name(const std::filesystem::path& file, std::string_view message) {
  std::string name = file.string() + ": ";
  return message.starts_with(name) ? std::string(message) : name.append(message);
}

/// Returns `action()`. An Error that it throws starts with `file`, once.
template <typename Action>
auto naming_file(const std::filesystem::path& file, Action action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Error(with_file_name(file, error.what()));
  }
}

}  // namespace touchstone
