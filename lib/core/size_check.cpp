#include "core/size_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "touchstone/error.hpp"

namespace touchstone {

void check_size(std::string_view what, Size size, const Limits& limits) {
  const int side = std::min(limits.side, max_side);
  if (size.width < 1 || size.height < 1 || size.width > side || size.height > side) {
    throw Error(fmt::format("{}: expected 1 to {} pixels a side (the limit `side`), found {}x{}",
                            what, side, size.width, size.height));
  }
}

}  // namespace touchstone
