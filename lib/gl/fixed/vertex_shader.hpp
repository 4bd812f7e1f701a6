// The fixed function of vertices, as a shader.
#pragma once

#include <string>
#include <vector>

#include "gl/draw/shading.hpp"

namespace touchstone::gl {

/// The built-in outputs that the next stage reads.
struct WantedOutputs {
  bool colors = false;
  bool back_colors = false;
  bool fog = false;
  std::uint8_t coordinates = 0;  ///< A bit for each unit.

  auto operator<=>(const WantedOutputs&) const = default;
};

/// All the state that decides the shader's text. The rest is in its uniforms.
struct VertexRecipe {
  struct LightRecipe {
    std::uint8_t index = 0;
    bool positional = false;
    bool attenuated = false;
    bool spot = false;
    bool specular = false;

    auto operator<=>(const LightRecipe&) const = default;
  };

  struct UnitRecipe {
    std::uint8_t index = 0;
    bool transformed = false;
    std::array<GLenum, 4> generators{};  ///< Their modes, or 0.

    auto operator<=>(const UnitRecipe&) const = default;
  };

  WantedOutputs wanted{};
  bool hands_on = false;  ///< For ShadingPurpose::pixels.
  bool fog_coordinate = false;
  bool signed_fog = false;  ///< Whether the depth of a vertex behind the eye is negative.
  bool attenuates_points = false;
  bool normalize = false;
  bool rescale_normal = false;
  bool lit = false;
  bool local_viewer = false;
  bool separate_specular = false;
  AttributeSet tracked_materials = 0;
  AttributeSet varying_materials = 0;
  std::vector<LightRecipe> lights{};
  std::vector<UnitRecipe> units{};

  auto operator<=>(const VertexRecipe&) const = default;
};

VertexRecipe vertex_recipe(Context& c, const ShadingRequest& request, const WantedOutputs& wanted);

/// Privileged GLSL. A material's attribute is the input gl__attribute_N.
std::string shader_text(const VertexRecipe& recipe);

/// Whether the fixed function leaves the fourth coordinate of a unit at 1 in every vertex.
bool keeps_q_at_one(Context& c, const ShadingRequest& request, int unit);

}  // namespace touchstone::gl
