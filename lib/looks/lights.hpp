// Packs a frame's lights for the scene shader, and chooses those that reach each draw.
#pragma once

#include <span>
#include <vector>

#include "looks/extent.hpp"
#include "looks/shader_interface.hpp"

namespace touchstone::looks {

/// How many of each kind a LightBlock holds.
struct LightCounts {
  std::uint32_t keys = 0;
  std::uint32_t fills = 0;
  std::uint32_t points = 0;
};

class FrameLights {
 public:
  FrameLights() = default;
  FrameLights(std::span<const PixelLight> lights, bool linear_light);

  /// Fills the start of `block`. Dark lights make the point lights up to a power of two, so that
  /// moving ones call for few programs.
  LightCounts choose(std::uint32_t light_mask, const Extent& extent, LightBlock& block) const;

 private:
  struct Entry {
    PackedLight light;
    std::uint32_t mask;
  };

  std::vector<Entry> entries_;  ///< Keys, then fills, then point lights.
};

}  // namespace touchstone::looks
