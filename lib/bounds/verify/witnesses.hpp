// The groups of pixels in which a correct GPU must show a frame's points and lines.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "bounds/plan.hpp"

namespace touchstone::bounds {

/// A pixel that a point or line may light.
struct Witness {
  Pixel pixel;
  std::uint32_t step;  ///< The primitive's number.
  std::uint32_t command;
};

/// Calls `visit` with each group of witnesses of which a correct GPU lights at least one. The first
/// is the likeliest. Primitives whose pixels are certain need no group.
void for_each_witness_group(const Plan& plan, FillRule rule,
                            const std::function<void(std::span<const Witness>)>& visit);

}  // namespace touchstone::bounds
