#include "program/textures/texture_sampler.hpp"

#include <utility>

#include "program/program.hpp"

namespace touchstone::program {

TextureSampler::TextureSampler(BoundProgram bound, const TargetWords& targets, SimdTarget simd)
    : bound_(std::move(bound)),
      views_(bound_.textures().size()),
      kernel_(look_up_kernel_for(simd)) {
  const TargetWords parts = [&](const TextureRef& part, int level) {
    return part->is_target() ? targets(part, level) : nullptr;
  };
  for (const LookUp& each : bound_.program()->schedule.look_ups) {
    TextureView& view = views_[each.texture];
    if (view.levels.empty()) view = TextureView(bound_.textures()[each.texture].texture, parts);
  }
}

void TextureSampler::look_up(const LookUp& what, const LookUpLanes& lanes) {
  kernel_(views_[what.texture], bound_.textures()[what.sampling_resource()].sampling, what, lanes);
}

bool TextureSampler::reads_gradients(const LookUp& what) const {
  return what.kind != LookUp::Kind::sample ||
         needs_detail(views_[what.texture], bound_.textures()[what.sampler].sampling);
}

}  // namespace touchstone::program
