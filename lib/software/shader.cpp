#include "software/shader.hpp"

#include "program/fixed_stages.hpp"

namespace touchstone::software {

Shader::Shader(const Draw& draw, const ResolvedState& resolved, const PassInputs& pass)
    : bound(draw.program ? draw.program : program::fixed_stages(draw.state)),
      simd(pass.simd),
      values(*bound.program(), bound.uniforms().span()),
      textures(
          bound,
          [&pass](const TextureRef& target, int level) {
            return pass.textures.words(target, level, pass.targets);
          },
          simd) {
  writes.fill({draw.state.color_mask, resolved.color_blend, resolved.alpha_blend});
  if (draw.state.targets == TargetBits{}) return;
  for (std::size_t i = 0; i < writes.size(); ++i) {
    State state = draw.state;
    narrow_to_target(state, i);
    const ResolvedState own(state, true);
    writes[i] = {state.color_mask, own.color_blend, own.alpha_blend};
  }
}

}  // namespace touchstone::software
