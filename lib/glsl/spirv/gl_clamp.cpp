// GL_CLAMP, which the library lacks. With a linear filter it is the border mode, on coordinates
// that are kept from 0 to 1.
#include <spirv/unified1/GLSL.std.450.h>

#include "glsl/spirv/emitter.hpp"

namespace touchstone::glsl {

Result Emitter::real_function(Word name, Results operands) {
  return apply({name, true}, float_type, std::move(operands));
}

// Its level of detail, which is above 0 if it minifies.
Result Emitter::detail_of(int sampler, const Results& position, const LevelArguments& level) {
  const SamplerKind& kind = resources_.samplers[sampler].kind;
  if (level.is_implicit) {
    const SamplerVariable& variable = samplers_[sampler];
    code_.need(spv::CapabilityImageQuery);
    const Results found =
        scalars(code_.add(spv::OpImageQueryLod, {Base::real, 2},
                          {code_.add(spv::OpLoad, variable.sampled_type, {variable.variable}),
                           planar(position, kind, code_.real(0.5F)).id}));
    const Result biased = apply({spv::OpFAdd}, float_type, {found[1], level.number});
    // The first has been raised to the sampler's least level, and is 0 for a magnified texture.
    return real_function(GLSLstd450FMax, {found[0], biased});
  }
  if (level.gradients[0].empty()) return level.number;
  const Results sides = size_of(sampler, code_.integer(0));
  Results lengths;
  for (Results step : level.gradients) {
    for (std::size_t i = 0; i < step.size(); ++i) {
      step[i] = apply({spv::OpFMul}, float_type, {step[i], convert(sides[i], Base::real)});
    }
    lengths.push_back(real_function(GLSLstd450Length,
                                    {compose({Base::real, static_cast<int>(step.size())}, step)}));
  }
  return real_function(GLSLstd450Log2, {real_function(GLSLstd450FMax, lengths)});
}

Results Emitter::apply_gl_clamp(int sampler, Results position, const LevelArguments& level) {
  const ClampRules& rules = samplers_[sampler].rules.clamp;
  const Result zero = code_.real(0);
  const Result one = code_.real(1);
  for (std::size_t i = 0; i < position.size(); ++i) {
    if (rules.axes[i]) position[i] = real_function(GLSLstd450FClamp, {position[i], zero, one});
  }
  if (rules.nearest == NearestFilter::none) return position;

  // At 1 a nearest filter would read the border, where OpenGL has the last texel. So it stops a
  // few 256ths of one of its own texels short.
  const Result detail = detail_of(sampler, position, level);
  const Result in_chain = real_function(
      GLSLstd450FClamp, {detail, zero, code_.real(static_cast<float>(rules.last_level))});
  const Result texels =
      real_function(GLSLstd450Exp2, {apply({spv::OpFSub}, float_type, {in_chain, code_.real(6)})});
  const Result is_nearest = apply(
      {rules.nearest == NearestFilter::minify ? spv::OpFOrdGreaterThan : spv::OpFOrdLessThanEqual},
      bool_type, {detail, zero});
  const Result shortfall = apply({spv::OpSelect}, float_type, {is_nearest, texels, zero});
  const Results sides = size_of(sampler, code_.integer(0));
  for (std::size_t i = 0; i < position.size(); ++i) {
    if (!rules.axes[i]) continue;
    const Result share =
        apply({spv::OpFDiv}, float_type, {shortfall, convert(sides[i], Base::real)});
    position[i] = real_function(GLSLstd450FMin,
                                {position[i], apply({spv::OpFSub}, float_type, {one, share})});
  }
  return position;
}

}  // namespace touchstone::glsl
