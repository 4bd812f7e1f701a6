#include "program/textures/texture_sampler.hpp"

#include <utility>

#include "program/program.hpp"

namespace touchstone::program {

TextureSampler::TextureSampler(BoundProgram bound, const TargetWords& targets, SimdTarget simd)
    : bound_(std::move(bound)),
      views_(bound_.textures().size()),
      kernel_(look_up_kernel_for(simd)) {
  for (const LookUp& each : bound_.program()->schedule.look_ups) {
    TextureView& view = views_[each.texture];
    if (view.levels.empty()) view = TextureView(bound_.textures()[each.texture].texture, targets);
  }
}

void TextureSampler::look_up(const LookUp& what, const LookUpLanes& lanes) {
  const Buffer<SampledTexture>& textures = bound_.textures();
  const bool has_sampler = what.kind == LookUp::Kind::sample || what.kind == LookUp::Kind::gather ||
                           what.kind == LookUp::Kind::level_of_detail;
  kernel_(views_[what.texture], textures[has_sampler ? what.sampler : what.texture].sampling, what,
          lanes);
}

}  // namespace touchstone::program
