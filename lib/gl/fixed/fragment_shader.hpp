// The fixed function of fragments, as a shader.
#pragma once

#include <string>
#include <vector>

#include "gl/fixed/texturing.hpp"
#include "gl/textures/sampled.hpp"

namespace touchstone::gl {

/// All the state that decides the shader's text. The rest is in its uniforms.
struct FragmentRecipe {
  /// Any mode of the environment is stated as combiners.
  struct UnitRecipe {
    int index = 0;
    GLenum target = GL_TEXTURE_2D;
    bool compares = false;
    Combiner rgb{};
    Combiner alpha{};

    auto operator<=>(const UnitRecipe&) const = default;
  };

  std::vector<UnitRecipe> units{};  ///< Those with a complete texture enabled.
  bool color_sum = false;
  GLenum fog = 0;  ///< Its mode, or 0.
  bool clamps = true;

  auto operator<=>(const FragmentRecipe&) const = default;
};

// Of a base format, for the texture environment.
bool has_color(GLenum format);
bool has_alpha(GLenum format);

struct FixedFragment {
  FragmentRecipe recipe;
  std::vector<UnitTexture> textures;  ///< One for each of the recipe's units.
};

/// `color_sum` is whether the vertex stage calls for one, whatever GL_COLOR_SUM says.
FixedFragment fixed_fragment(Context& c, const RenderPass& pass, bool color_sum, bool clamps);

/// Privileged GLSL. Its samplers are those of the units, in order.
std::string shader_text(const FragmentRecipe& recipe);

/// Statements that mix fog into gl_FragColor.
std::string fog_text(GLenum mode, bool clamps);

}  // namespace touchstone::gl
