// The GPU whose pixels are being bounded: what it is allowed, and any mistakes that it makes.
#pragma once

#include <memory>
#include <span>

#include "bounds/blocks.hpp"
#include "bounds/outline.hpp"
#include "bounds/textures.hpp"

namespace touchstone::bounds {

struct GpuModel {
  /// The frame is needed only here.
  GpuModel(const Frame& frame, const Profile& allowed, SimdTarget target)
      : profile(allowed),
        tolerances(allowed),
        simd(target),
        textures(std::make_shared<Textures>(frame, allowed)) {}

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
  SimdTarget simd;
  Kernel kernel = kernel_for(simd);
  BlockKernel blocks = block_kernel_for(simd);
  TexelKernel texels = texel_kernel_for(simd);
  std::shared_ptr<const Textures> textures;
  Deviation deviation{};
};

}  // namespace touchstone::bounds
