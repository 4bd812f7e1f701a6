#include "gl/fixed/lighting.hpp"

#include "gl/context/chapter.hpp"
#include "gl/fixed/transforms.hpp"

namespace touchstone::gl {
namespace {

constexpr int max_exponent = 128;
constexpr int material_attributes = attribute_count - static_cast<int>(Attribute::material_ambient);

/// A bit for the front, and one for the back.
AttributeSet sides_of(GLenum face) {
  require_enum(is_one_of(face, GL_FRONT, GL_BACK, GL_FRONT_AND_BACK), face);
  return (face != GL_BACK ? 1 : 0) | (face != GL_FRONT ? 2 : 0);
}

/// That of the front.
Attribute attribute_of(GLenum pname) {
  switch (pname) {
    case GL_AMBIENT:
      return Attribute::material_ambient;
    case GL_DIFFUSE:
      return Attribute::material_diffuse;
    case GL_SPECULAR:
      return Attribute::material_specular;
    case GL_EMISSION:
      return Attribute::material_emission;
    case GL_SHININESS:
      return Attribute::material_shininess;
    default:
      bad_enum(pname);
  }
}

AttributeSet attributes_of(GLenum face, GLenum pname) {
  if (pname != GL_AMBIENT_AND_DIFFUSE) return sides_of(face) * bit(attribute_of(pname));
  return sides_of(face) * (bit(Attribute::material_ambient) | bit(Attribute::material_diffuse));
}

void set_materials(Context& c, AttributeSet which, Vec4 value) {
  for (int i = 0; i < material_attributes; ++i) {
    const Attribute attribute = Attribute::material_ambient + i;
    if ((which & bit(attribute)) != 0) set_current_value(c, attribute, value);
  }
}

/// A material is read from the color while it follows it, and keeps the last one when it stops.
void keep_tracked_color(Context& c) {
  const LightingState& state = c.state<LightingState>();
  set_materials(c, attributes_of(state.color_material_face, state.color_material_parameter),
                current_value(c, Attribute::color));
}

Light& light_named(Context& c, GLenum name) {
  require_enum(name - GL_LIGHT0 < glsl::capacity::lights, name);
  return c.state<LightingState>().lights[name - GL_LIGHT0];
}

/// Null if `pname` is no color.
Vec4* color_of(Light& light, GLenum pname) {
  if (pname == GL_AMBIENT) return &light.ambient;
  if (pname == GL_DIFFUSE) return &light.diffuse;
  return pname == GL_SPECULAR ? &light.specular : nullptr;
}

float& number_of(Light& light, GLenum pname) {
  if (pname == GL_SPOT_EXPONENT) return light.spot_exponent;
  if (pname == GL_SPOT_CUTOFF) return light.spot_cutoff;
  require_enum(pname - GL_CONSTANT_ATTENUATION < light.attenuation.size(), pname);
  return light.attenuation[pname - GL_CONSTANT_ATTENUATION];
}

Replay save_materials(Context& c) {
  std::array<Vec4, material_attributes> values;
  for (int i = 0; i < material_attributes; ++i) {
    values[i] = material_value(c, Attribute::material_ambient + i);
  }
  return [values](Context& later) {
    for (int i = 0; i < material_attributes; ++i) {
      set_current_value(later, Attribute::material_ambient + i, values[i]);
    }
  };
}

const Chapter lighting_chapter{{
    .flags = {flag<&LightingState::enabled>(GL_LIGHTING),
              {GL_LIGHT0,
               [](Context& c, int i) -> bool& {
                 return c.state<LightingState>().lights[i].enabled;
               },
               glsl::capacity::lights},
              {.name = GL_COLOR_MATERIAL,
               .flag = flag<&LightingState::color_material>(GL_COLOR_MATERIAL).flag,
               .changed = keep_tracked_color}},
    .values = {color<&LightingState::ambient>(GL_LIGHT_MODEL_AMBIENT),
               value<&LightingState::local_viewer>(GL_LIGHT_MODEL_LOCAL_VIEWER),
               value<&LightingState::two_sided>(GL_LIGHT_MODEL_TWO_SIDE),
               value<&LightingState::color_control>(GL_LIGHT_MODEL_COLOR_CONTROL),
               value<&LightingState::color_material_face>(GL_COLOR_MATERIAL_FACE),
               value<&LightingState::color_material_parameter>(GL_COLOR_MATERIAL_PARAMETER),
               constant<glsl::capacity::lights>(GL_MAX_LIGHTS)},
    .groups = {saved<LightingState>(GL_LIGHTING_BIT), {GL_LIGHTING_BIT, save_materials}},
}};

}  // namespace

AttributeSet tracked_materials(Context& c) {
  const LightingState& state = c.state<LightingState>();
  if (!state.color_material) return 0;
  return attributes_of(state.color_material_face, state.color_material_parameter);
}

const Vec4& material_value(Context& c, Attribute attribute) {
  const bool tracked = (tracked_materials(c) & bit(attribute)) != 0;
  return current_value(c, tracked ? Attribute::color : attribute);
}

void glLight(Context& c, GLenum name, GLenum pname, const Numbers& params) {
  Light& light = light_named(c, name);
  params.require_enough_for(pname);
  if (Vec4* const color = color_of(light, pname)) {
    *color = params.normalized_vec4();
  } else if (pname == GL_POSITION) {
    light.position = product(modelview_matrix(c), params.vec4());
  } else if (pname == GL_SPOT_DIRECTION) {
    const Vec4 direction =
        product(modelview_matrix(c), Vec4{params.real(0), params.real(1), params.real(2), 0});
    light.spot_direction = {direction[0], direction[1], direction[2]};
  } else {
    float& number = number_of(light, pname);
    const float given = params.real();
    require(given >= 0 && (pname != GL_SPOT_EXPONENT || given <= max_exponent) &&
                (pname != GL_SPOT_CUTOFF || given <= 90 || given == 180),
            GL_INVALID_VALUE, "the value is out of range");
    number = given;
  }
}

void glGetLight(Context& c, GLenum name, GLenum pname, const Results& params) {
  Light& light = light_named(c, name);
  if (const Vec4* const color = color_of(light, pname)) return params.set(as_color(*color));
  if (pname == GL_POSITION) return params.set(light.position);
  if (pname == GL_SPOT_DIRECTION) return params.set(light.spot_direction);
  params.set(number_of(light, pname));
}

void glLightModel(Context& c, GLenum pname, const Numbers& params) {
  LightingState& state = c.state<LightingState>();
  params.require_enough_for(pname);
  if (pname == GL_LIGHT_MODEL_AMBIENT) {
    state.ambient = params.normalized_vec4();
  } else if (pname == GL_LIGHT_MODEL_LOCAL_VIEWER) {
    state.local_viewer = params[0] != 0;
  } else if (pname == GL_LIGHT_MODEL_TWO_SIDE) {
    state.two_sided = params[0] != 0;
  } else {
    require_enum(pname == GL_LIGHT_MODEL_COLOR_CONTROL, pname);
    require_enum(is_one_of(params.name(), GL_SINGLE_COLOR, GL_SEPARATE_SPECULAR_COLOR),
                 params.name());
    state.color_control = params.name();
  }
}

void glMaterial(Context& c, GLenum face, GLenum pname, const Numbers& params) {
  params.require_enough_for(pname);
  if (pname == GL_COLOR_INDEXES) {
    for (const int side : {0, 1}) {
      if ((sides_of(face) >> side & 1) == 0) continue;
      c.state<LightingState>().color_indexes[side] = {params.real(0), params.real(1),
                                                      params.real(2)};
    }
    return;
  }
  const AttributeSet which = attributes_of(face, pname) & ~tracked_materials(c);
  if (pname != GL_SHININESS) return set_materials(c, which, params.normalized_vec4());
  require(params.real() >= 0 && params.real() <= max_exponent, GL_INVALID_VALUE,
          "the shininess is not from 0 to 128");
  set_materials(c, which, {params.real(), 0, 0, 1});
}

void glGetMaterial(Context& c, GLenum face, GLenum pname, const Results& params) {
  require_enum(is_one_of(face, GL_FRONT, GL_BACK), face);
  const int side = face == GL_BACK ? 1 : 0;
  if (pname == GL_COLOR_INDEXES) return params.set(c.state<LightingState>().color_indexes[side]);
  const Vec4& found = material_value(c, attribute_of(pname) + side);
  params.set(pname == GL_SHININESS ? Values(found[0]) : as_color(found));
}

void glColorMaterial(Context& c, GLenum face, GLenum mode) {
  require_enum(attributes_of(face, mode) != 0 && mode != GL_SHININESS, mode);
  LightingState& state = c.state<LightingState>();
  if (state.color_material) keep_tracked_color(c);
  state.color_material_face = face;
  state.color_material_parameter = mode;
}

}  // namespace touchstone::gl
