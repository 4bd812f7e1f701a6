// GL_CLAMP, which the library lacks. With a linear filter it is the border mode, on coordinates
// that are kept from 0 to 1.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "glsl/spirv/emitter.hpp"

namespace touchstone::glsl {

Result Emitter::real_function(Word name, Results operands) {
  return apply({name, true}, float_type, std::move(operands));
}

Emitter::LevelArguments Emitter::as_gradients(const Results& position, const Result& bias) {
  const Result scale = real_function(GLSLstd450Exp2, {bias});
  const auto by = [&](spv::Op derivative) {
    Results steps = position;
    for (Result& step : steps) {
      step = apply({spv::OpFMul}, float_type, {apply({derivative}, float_type, {step}), scale});
    }
    return steps;
  };
  return {false, bias, {by(spv::OpDPdx), by(spv::OpDPdy)}};
}

// The level of detail of an explicit look-up, before the sampler's own bias.
Result Emitter::detail_of(const LevelArguments& level, const Results& sides) {
  if (level.gradients[0].empty()) return level.number;
  Results squares;
  for (const Results& steps : level.gradients) {
    Result& sum = squares.emplace_back(code_.real(0));
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const Result texels = apply({spv::OpFMul}, float_type, {steps[i], sides[i]});
      sum = apply({spv::OpFAdd}, float_type,
                  {sum, apply({spv::OpFMul}, float_type, {texels, texels})});
    }
  }
  squares.front() = real_function(GLSLstd450FMax, {squares.front(), code_.real(1e-30F)});
  const Result twice = real_function(GLSLstd450Log2, {real_function(GLSLstd450FMax, squares)});
  return apply({spv::OpFMul}, float_type, {twice, code_.real(0.5F)});
}

// A nearest filter must never read the border, so it stays about a quarter of one of its own texels
// inside the edges. This is that, in texels of the base level.
Result Emitter::margin(const ClampRules& rules, const Result& given_detail) {
  const Result biased = apply({spv::OpFAdd}, float_type, {given_detail, code_.real(rules.bias)});
  const Result detail = real_function(
      GLSLstd450FClamp, {biased, code_.real(rules.least_detail), code_.real(rules.most_detail)});
  const Result level =
      real_function(GLSLstd450FMin, {detail, code_.real(static_cast<float>(rules.last_level))});
  const Result quarter =
      real_function(GLSLstd450Exp2, {apply({spv::OpFSub}, float_type, {level, code_.real(2)})});
  const Result is_nearest = apply(
      {rules.nearest == NearestFilter::minify ? spv::OpFOrdGreaterThan : spv::OpFOrdLessThanEqual},
      bool_type, {detail, code_.real(0)});
  return apply({spv::OpSelect}, float_type, {is_nearest, quarter, code_.real(0)});
}

void Emitter::apply_gl_clamp(int sampler, std::span<Result> position, LevelArguments& level) {
  const ClampRules& rules = samplers_[sampler].rules.clamp;
  if (std::ranges::count(std::span(rules.axes).first(position.size()), true) == 0) return;
  // The level comes from the coordinates as they were given.
  if (level.is_implicit) level = as_gradients({position.begin(), position.end()}, level.number);

  Results margins(position.size(), code_.real(0));
  if (rules.nearest != NearestFilter::none) {
    Results sides = size_of(sampler, code_.integer(0));
    for (Result& side : sides) side = convert(side, Base::real);
    const Result texels = margin(rules, detail_of(level, sides));
    for (std::size_t i = 0; i < margins.size(); ++i) {
      // A short side is down to one texel before the last level.
      margins[i] =
          real_function(GLSLstd450FMin,
                        {apply({spv::OpFDiv}, float_type, {texels, sides[i]}), code_.real(0.25F)});
    }
  }
  for (std::size_t i = 0; i < position.size(); ++i) {
    if (!rules.axes[i]) continue;
    const Result most = apply({spv::OpFSub}, float_type, {code_.real(1), margins[i]});
    position[i] = real_function(GLSLstd450FClamp, {position[i], margins[i], most});
  }
}

}  // namespace touchstone::glsl
