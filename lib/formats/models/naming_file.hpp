// Puts a model file's name on errors from code that does not know it.
#pragma once

#include <filesystem>
#include <string_view>

#include "touchstone/error.hpp"

namespace touchstone {

/// Returns `action()`. An Error that it throws starts with `file`, once.
template <typename Action>
auto naming_file(const std::filesystem::path& file, Action action) {
  try {
    return action();
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with(file.string())) throw;
    throw Error(file.string() + ": " + error.what());
  }
}

}  // namespace touchstone
