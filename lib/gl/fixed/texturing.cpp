#include "gl/fixed/texturing.hpp"

#include "gl/context/chapter.hpp"
#include "gl/fixed/coloring.hpp"
#include "gl/fixed/transforms.hpp"

namespace touchstone::gl {
namespace {

FixedUnit& active_unit(Context& c) {
  return c.state<TexturingState>().units[fixed_function_unit(c)];
}

template <std::size_t index>
constexpr FlagRow target_flag() {
  return {.name = fixed_function_targets[index],
          .flag = [](Context& c, int unit) -> bool& {
            return c.state<TexturingState>().units[unit].enabled[index];
          },
          .per_unit = true};
}

bool& generator_flag(Context& c, int index) {
  return c.state<TexturingState>().units[index / 4].generators[index % 4].enabled;
}

const Chapter texturing_chapter{{
    .flags = {target_flag<0>(),
              target_flag<1>(),
              target_flag<2>(),
              target_flag<3>(),
              target_flag<4>(),
              {.name = GL_TEXTURE_GEN_S, .flag = generator_flag, .count = 4, .per_unit = true}},
    .values = {constant<max_texture_coords>(GL_MAX_TEXTURE_UNITS),
               constant<max_texture_coords>(GL_MAX_TEXTURE_COORDS)},
    .groups = {saved<TexturingState>(GL_TEXTURE_BIT), saved<SpriteCoordinates>(GL_POINT_BIT)},
}};

bool is_function(GLenum name) {
  return is_one_of(name, GL_REPLACE, GL_MODULATE, GL_ADD, GL_ADD_SIGNED, GL_INTERPOLATE,
                   GL_SUBTRACT);
}

/// A parameter of the environment that is an enum, and whether it may be `candidate`.
struct Choice {
  GLenum& value;
  bool allowed;
};

Choice choice_of(FixedUnit& unit, GLenum pname, GLenum candidate = 0) {
  if (pname == GL_TEXTURE_ENV_MODE) {
    return {unit.mode,
            is_one_of(candidate, GL_REPLACE, GL_MODULATE, GL_DECAL, GL_BLEND, GL_ADD, GL_COMBINE)};
  }
  if (pname == GL_COMBINE_ALPHA) return {unit.alpha.function, is_function(candidate)};
  if (pname == GL_COMBINE_RGB) {
    return {unit.rgb.function,
            is_function(candidate) || is_one_of(candidate, GL_DOT3_RGB, GL_DOT3_RGBA)};
  }
  const bool is_source =
      candidate - GL_TEXTURE0 < max_texture_coords ||
      is_one_of(candidate, GL_TEXTURE, GL_CONSTANT, GL_PRIMARY_COLOR, GL_PREVIOUS);
  if (pname - GL_SRC0_RGB < 3) return {unit.rgb.sources[pname - GL_SRC0_RGB], is_source};
  if (pname - GL_SRC0_ALPHA < 3) return {unit.alpha.sources[pname - GL_SRC0_ALPHA], is_source};
  const bool is_alpha = is_one_of(candidate, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  if (pname - GL_OPERAND0_ALPHA < 3)
    return {unit.alpha.operands[pname - GL_OPERAND0_ALPHA], is_alpha};
  require_enum(pname - GL_OPERAND0_RGB < 3, pname);
  return {unit.rgb.operands[pname - GL_OPERAND0_RGB],
          is_alpha || is_one_of(candidate, GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR)};
}

void check_environment(GLenum target, GLenum pname) {
  require_enum(is_one_of(target, GL_TEXTURE_ENV, GL_TEXTURE_FILTER_CONTROL, GL_POINT_SPRITE),
               target);
  require_enum((target == GL_TEXTURE_FILTER_CONTROL) == (pname == GL_TEXTURE_LOD_BIAS) &&
                   (target == GL_POINT_SPRITE) == (pname == GL_COORD_REPLACE),
               pname);
}

int& scale_of(FixedUnit& unit, GLenum pname) {
  return (pname == GL_RGB_SCALE ? unit.rgb : unit.alpha).scale;
}

Generator& generator_of(Context& c, GLenum coord, GLenum pname) {
  FixedUnit& unit = active_unit(c);
  require_enum(coord - GL_S < 4, coord);
  require_enum(is_one_of(pname, GL_TEXTURE_GEN_MODE, GL_OBJECT_PLANE, GL_EYE_PLANE), pname);
  return unit.generators[coord - GL_S];
}

}  // namespace

void glTexEnv(Context& c, GLenum target, GLenum pname, const Numbers& params) {
  check_environment(target, pname);
  params.require_enough_for(pname);
  if (pname == GL_TEXTURE_LOD_BIAS) {
    c.state<TexturingState>().level_biases[c.active_texture] = params.real();
  } else if (pname == GL_COORD_REPLACE) {
    require(params[0] == 0 || params[0] == 1, GL_INVALID_VALUE, "the value is no boolean");
    c.state<SpriteCoordinates>().replace[fixed_function_unit(c)] = params[0] != 0;
  } else if (pname == GL_TEXTURE_ENV_COLOR) {
    active_unit(c).color = params.normalized_vec4();
  } else if (is_one_of(pname, GL_RGB_SCALE, GL_ALPHA_SCALE)) {
    require(params[0] == 1 || params[0] == 2 || params[0] == 4, GL_INVALID_VALUE,
            "the scale is not 1, 2 or 4");
    scale_of(active_unit(c), pname) = params.integer();
  } else {
    const Choice choice = choice_of(active_unit(c), pname, params.name());
    require_enum(choice.allowed, params.name());
    choice.value = params.name();
  }
}

void glGetTexEnv(Context& c, GLenum target, GLenum pname, const Results& params) {
  check_environment(target, pname);
  if (pname == GL_TEXTURE_LOD_BIAS) {
    params.set(c.state<TexturingState>().level_biases[c.active_texture]);
  } else if (pname == GL_COORD_REPLACE) {
    params.set(c.state<SpriteCoordinates>().replace[fixed_function_unit(c)]);
  } else if (pname == GL_TEXTURE_ENV_COLOR) {
    params.set(as_color(clamped_color(active_unit(c).color)));
  } else if (is_one_of(pname, GL_RGB_SCALE, GL_ALPHA_SCALE)) {
    params.set(scale_of(active_unit(c), pname));
  } else {
    params.set(choice_of(active_unit(c), pname).value);
  }
}

void glTexGen(Context& c, GLenum coord, GLenum pname, const Numbers& params) {
  Generator& generator = generator_of(c, coord, pname);
  params.require_enough_for(pname);
  if (pname == GL_OBJECT_PLANE) {
    generator.object_plane = params.vec4();
  } else if (pname == GL_EYE_PLANE) {
    generator.eye_plane = transformed_plane(modelview_matrix(c), params.vec4());
  } else {
    const GLenum mode = params.name();
    require_enum(is_one_of(mode, GL_OBJECT_LINEAR, GL_EYE_LINEAR) ||
                     (is_one_of(mode, GL_REFLECTION_MAP, GL_NORMAL_MAP) && coord != GL_Q) ||
                     (mode == GL_SPHERE_MAP && coord <= GL_T),
                 mode);
    generator.mode = mode;
  }
}

void glGetTexGen(Context& c, GLenum coord, GLenum pname, const Results& params) {
  const Generator& generator = generator_of(c, coord, pname);
  if (pname == GL_TEXTURE_GEN_MODE) return params.set(generator.mode);
  params.set(pname == GL_OBJECT_PLANE ? generator.object_plane : generator.eye_plane);
}

}  // namespace touchstone::gl
