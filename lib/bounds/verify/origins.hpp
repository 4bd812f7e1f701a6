// Carries the blame for stray pixels back into earlier passes.
#pragma once

#include <span>

#include "bounds/verify/survey.hpp"

namespace touchstone::bounds {

struct BlamedPixel {
  Pixel pixel;
  std::size_t command;
};

/// Each of `strays` is blamed on a command that reads a target. Where a command that drew what it
/// read accounts for them better, this blames that one. The first is always followed, and the order
/// of the rest decides which others are.
void find_origins(const Plan& plan, const Shot& shot, const Survey& survey,
                  std::span<BlamedPixel> strays, TileWorkers& workers);

}  // namespace touchstone::bounds
