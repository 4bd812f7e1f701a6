#include "core/invariant.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>

namespace touchstone {

void unreachable(const char* file, int line) {
  throw std::logic_error(fmt::format("a fault in Touchstone itself, at {}:{}; please report it",
                                     std::filesystem::path(file).filename().string(), line));
}

}  // namespace touchstone
