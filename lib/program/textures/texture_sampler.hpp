// The texture look-ups of one draw. docs/reference/program-rules.md has the rules.
#pragma once

#include <vector>

#include "core/simd.hpp"
#include "program/sampler.hpp"
#include "program/textures/texture_view.hpp"

namespace touchstone::program {

/// One look-up, over a block of lanes.
using LookUpKernel = void(const TextureView& texture, const Sampling& sampling, const LookUp& what,
                          const LookUpLanes& lanes);

LookUpKernel* look_up_kernel_for(SimdTarget target);

/// Whether a sample may depend on its level or gradients.
inline bool needs_detail(const TextureView& texture, const Sampling& sampling) {
  const Filter& filter = sampling.filter;
  return (filter.mip != MipFilter::none && texture.levels.size() > 1) ||
         filter.minify != filter.magnify || sampling.anisotropy > 1;
}

/// A look-up changes nothing in it, so threads may share one.
class TextureSampler final : public Sampler {
 public:
  /// `bound` has every texture that its program reads. `targets` is called only from here.
  TextureSampler(BoundProgram bound, const TargetWords& targets,
                 SimdTarget simd = supported_simd_targets().front());

  void look_up(const LookUp& what, const LookUpLanes& lanes) override;
  [[nodiscard]] bool reads_gradients(const LookUp& what) const override;

 private:
  BoundProgram bound_;
  std::vector<TextureView> views_;  // For each resource. Those that are not read are empty.
  LookUpKernel* kernel_;
};

}  // namespace touchstone::program
