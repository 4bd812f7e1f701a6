// Draws a frame's casters into one depth target, which holds the drawn part of each shadow map.
#pragma once

#include <optional>

#include "looks/context.hpp"
#include "looks/extent.hpp"
#include "looks/shader_interface.hpp"

namespace touchstone::looks {

/// The maps in which a draw's points may lie.
struct MapChoice {
  std::size_t first = 0;
  bool several = false;
};

struct ShadowAtlas {
  SampledTexture texture{};  ///< None, if no shadow can fall on what the frame draws.
  ShadowBlock block{};

  /// Nothing, if none of them has a caster.
  [[nodiscard]] std::optional<MapChoice> maps_for(Stretch view_depths, bool cockpit) const;
};

ShadowAtlas draw_shadow_atlas(const LookContext& context, const Frame& frame,
                              const LookSettings& settings);

}  // namespace touchstone::looks
