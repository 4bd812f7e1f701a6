#include "gl/fixed/coloring.hpp"

#include "gl/context/chapter.hpp"

namespace touchstone::gl {
namespace {

const Chapter coloring_chapter{{
    .flags = {flag<&FogState::enabled>(GL_FOG), flag<&FogState::color_sum>(GL_COLOR_SUM),
              flag<&AlphaTestState::enabled>(GL_ALPHA_TEST)},
    .values = {value<&FogState::mode>(GL_FOG_MODE),
               value<&FogState::source>(GL_FOG_COORD_SRC),
               {GL_FOG_COLOR,
                [](Context& c) { return as_color(clamped_color(c.state<FogState>().color)); }},
               value<&FogState::density>(GL_FOG_DENSITY),
               value<&FogState::start>(GL_FOG_START),
               value<&FogState::end>(GL_FOG_END),
               value<&FogState::index>(GL_FOG_INDEX),
               value<&AlphaTestState::function>(GL_ALPHA_TEST_FUNC),
               {GL_ALPHA_TEST_REF,
                [](Context& c) {
                  return as_color(clamp_unit(c.state<AlphaTestState>().reference));
                }},
               value<&ClampState::vertex>(GL_CLAMP_VERTEX_COLOR),
               value<&ClampState::fragment>(GL_CLAMP_FRAGMENT_COLOR),
               value<&ClampState::read>(GL_CLAMP_READ_COLOR)},
    .groups = {saved<FogState>(GL_FOG_BIT), saved<AlphaTestState>(GL_COLOR_BUFFER_BIT),
               saved<&ClampState::vertex>(GL_LIGHTING_BIT | GL_ENABLE_BIT),
               saved<&ClampState::fragment>(GL_COLOR_BUFFER_BIT | GL_ENABLE_BIT),
               saved<&ClampState::read>(GL_COLOR_BUFFER_BIT | GL_ENABLE_BIT)},
}};

}  // namespace

Vec4 clamped_color(Vec4 color) {
  for (float& channel : color) channel = clamp_unit(channel);
  return color;
}

void glFog(Context& c, GLenum pname, const Numbers& params) {
  FogState& fog = c.state<FogState>();
  params.require_enough_for(pname);
  switch (pname) {
    case GL_FOG_MODE:
      require_enum(is_one_of(params.name(), GL_LINEAR, GL_EXP, GL_EXP2), params.name());
      fog.mode = params.name();
      return;
    case GL_FOG_COORD_SRC:
      require_enum(is_one_of(params.name(), GL_FOG_COORD, GL_FRAGMENT_DEPTH), params.name());
      fog.source = params.name();
      return;
    case GL_FOG_COLOR:
      fog.color = params.normalized_vec4();
      return;
    case GL_FOG_DENSITY:
      require(params.real() >= 0, GL_INVALID_VALUE, "the density is negative");
      fog.density = params.real();
      return;
    case GL_FOG_START:
      fog.start = params.real();
      return;
    case GL_FOG_END:
      fog.end = params.real();
      return;
    case GL_FOG_INDEX:
      fog.index = params.real();
      return;
    default:
      bad_enum(pname);
  }
}

void glAlphaFunc(Context& c, GLenum func, GLfloat ref) {
  require_enum(func >= GL_NEVER && func <= GL_ALWAYS, func);
  c.state<AlphaTestState>().function = func;
  c.state<AlphaTestState>().reference = ref;
}

void glClampColor(Context& c, GLenum target, GLenum clamp) {
  require_enum(is_one_of(clamp, GL_TRUE, GL_FALSE, GL_FIXED_ONLY), clamp);
  require_enum(
      target == GL_CLAMP_READ_COLOR ||
          (c.is_legacy() && is_one_of(target, GL_CLAMP_VERTEX_COLOR, GL_CLAMP_FRAGMENT_COLOR)),
      target);
  ClampState& state = c.state<ClampState>();
  (target == GL_CLAMP_READ_COLOR     ? state.read
   : target == GL_CLAMP_VERTEX_COLOR ? state.vertex
                                     : state.fragment) = clamp;
}

}  // namespace touchstone::gl
