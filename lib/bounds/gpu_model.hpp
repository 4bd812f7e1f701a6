// The GPU whose pixels are being bounded: what it is allowed, and any mistakes that it makes.
#pragma once

#include <memory>
#include <span>

#include "bounds/kernel.hpp"
#include "bounds/outline.hpp"
#include "bounds/textures.hpp"

namespace touchstone::bounds {

struct GpuModel {
  /// Those that the profile allows: top_left, bottom_left, or both in that order.
  [[nodiscard]] std::span<const FillRule> fill_rules() const {
    static constexpr std::array both{FillRule::top_left, FillRule::bottom_left};
    if (profile.fill_rule == FillRule::either) return both;
    return {&profile.fill_rule, 1};
  }

  [[nodiscard]] Outliner outliner(Size target, FillRule rule) const {
    return {target, profile, rule, deviation};
  }

  Profile profile;
  Tolerances tolerances;
  Kernel kernel;
  std::shared_ptr<const Textures> textures;
  Deviation deviation{};
};

}  // namespace touchstone::bounds
