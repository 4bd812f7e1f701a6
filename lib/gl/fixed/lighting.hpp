// Lights and materials.
#pragma once

#include "gl/vertices/attributes.hpp"
#include "glsl/language.hpp"

namespace touchstone::gl {

/// Its position and direction are in eye coordinates.
struct Light {
  bool enabled = false;
  Vec4 ambient{0, 0, 0, 1};
  Vec4 diffuse{0, 0, 0, 1};
  Vec4 specular{0, 0, 0, 1};
  Vec4 position{0, 0, 1, 0};
  std::array<float, 3> spot_direction{0, 0, -1};
  float spot_exponent = 0;
  float spot_cutoff = 180;
  std::array<float, 3> attenuation{1, 0, 0};  ///< Constant, linear and quadratic.
};

struct LightingState {
  bool enabled = false;
  std::array<Light, glsl::capacity::lights> lights{{{.diffuse{1, 1, 1, 1}, .specular{1, 1, 1, 1}}}};
  Vec4 ambient{0.2F, 0.2F, 0.2F, 1};
  bool local_viewer = false;
  bool two_sided = false;
  GLenum color_control = GL_SINGLE_COLOR;
  bool color_material = false;
  GLenum color_material_face = GL_FRONT_AND_BACK;
  GLenum color_material_parameter = GL_AMBIENT_AND_DIFFUSE;
  std::array<std::array<float, 3>, 2> color_indexes{{{0, 1, 1}, {0, 1, 1}}};  ///< Front and back.
};

/// The attributes of materials that now follow the color.
AttributeSet tracked_materials(Context& c);

/// The current value of one of a material's attributes, which may be the color's.
const Vec4& material_value(Context& c, Attribute attribute);

}  // namespace touchstone::gl
