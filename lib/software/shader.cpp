#include "software/shader.hpp"

#include "program/fixed_stages.hpp"

namespace touchstone::software {

Shader::Shader(const Draw& draw, const PassInputs& pass)
    : bound(draw.program ? draw.program : program::fixed_stages(draw.state)),
      simd(pass.simd),
      values(*bound.program(), bound.uniforms().span()),
      textures(
          bound,
          [&pass](const TextureRef& target, int level) {
            return pass.textures.words(target, level, pass.targets);
          },
          simd) {}

}  // namespace touchstone::software
