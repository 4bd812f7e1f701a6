#include "software/shader.hpp"

#include "core/state_tables.hpp"
#include "program/fixed_stages.hpp"

namespace touchstone::software {
namespace {

bool is_by_alpha(const Blend& how) {
  const auto is_taken = [](BlendFactor factor) {
    const BlendOperand operand = term(factor).operand;
    return operand == BlendOperand::zero || operand == BlendOperand::source_alpha;
  };
  return how == Blend{how.source, how.destination} && is_taken(how.source) &&
         is_taken(how.destination);
}

TargetWrite write_for(const State& state, const ResolvedState& resolved, TexelFormat format) {
  TargetWrite write{state.color_mask, resolved.color_blend, resolved.alpha_blend};
  if ((write.color == blend::off && write.alpha == blend::off) || is_integer(format)) return write;
  const bool by_alpha =
      format == TexelFormat::rgba8 && is_by_alpha(write.color) && is_by_alpha(write.alpha);
  write.blending = by_alpha ? Blending::by_alpha : Blending::general;
  return write;
}

}  // namespace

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
  for (std::size_t i = 0; i < writes.size(); ++i) {
    if (pass.attachments[i] == nullptr) continue;
    const TexelFormat format = pass.attachments[i]->layout.format;
    if (draw.state.targets == TargetBits{}) {
      writes[i] = write_for(draw.state, resolved, format);
      continue;
    }
    State own = draw.state;
    narrow_to_target(own, i);
    writes[i] = write_for(own, ResolvedState(own, true), format);
  }
}

}  // namespace touchstone::software
