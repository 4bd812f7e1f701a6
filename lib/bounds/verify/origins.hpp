// Finds the commands that best account for all the stray pixels together.
#pragma once

#include <span>

#include "bounds/verify/survey.hpp"

namespace touchstone::bounds {

struct BlamedPixel {
  Pixel pixel;
  std::size_t command;
  std::int32_t channels;  ///< The bytes that are outside.
};

/// Each of `strays` is blamed on a command that shows in it. Where another fits better, in any
/// pass, this blames that one. The first is always followed, and the order of the rest decides
/// which others are.
void find_origins(const Plan& plan, const Shot& shot, const Survey& survey,
                  std::span<BlamedPixel> strays, TileWorkers& workers);

}  // namespace touchstone::bounds
