#include "llvmpipe/state.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "core/triangles.hpp"

namespace touchstone::bench {
namespace {

// The tables are in the order of our enumerations.
constexpr std::array gl_primitives{GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_LINES,
                                   GL_POINTS};
// By MipFilter, and then by TexelFilter.
constexpr std::array gl_filters{std::array{GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST},
                                std::array{GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR},
                                std::array{GL_LINEAR, GL_NEAREST}};
constexpr std::array gl_addresses{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT,
                                  GL_CLAMP_TO_BORDER};
constexpr std::array gl_compares{GL_ALWAYS, GL_NEVER,    GL_LESS,   GL_LEQUAL,
                                 GL_EQUAL,  GL_NOTEQUAL, GL_GEQUAL, GL_GREATER};
constexpr std::array gl_factors{GL_ZERO,
                                GL_ONE,
                                GL_SRC_COLOR,
                                GL_ONE_MINUS_SRC_COLOR,
                                GL_SRC_ALPHA,
                                GL_ONE_MINUS_SRC_ALPHA,
                                GL_DST_COLOR,
                                GL_ONE_MINUS_DST_COLOR,
                                GL_DST_ALPHA,
                                GL_ONE_MINUS_DST_ALPHA,
                                GL_CONSTANT_COLOR,
                                GL_ONE_MINUS_CONSTANT_COLOR,
                                GL_CONSTANT_ALPHA,
                                GL_ONE_MINUS_CONSTANT_ALPHA,
                                GL_SRC_ALPHA_SATURATE};
constexpr std::array gl_equations{GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN,
                                  GL_MAX};
constexpr std::array gl_stencil_ops{GL_KEEP, GL_ZERO,   GL_REPLACE,   GL_INCR,
                                    GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};

template <typename Table, typename Enum>
auto look_up(const Table& table, Enum value) {
  return table.at(static_cast<std::size_t>(value));
}

void enable(GLenum capability, bool on) { (on ? glEnable : glDisable)(capability); }

std::array<float, 4> shares(Rgba8 color) {
  const auto share = [](std::uint8_t level) { return static_cast<float>(level) / 255; };
  return {share(color.r), share(color.g), share(color.b), share(color.a)};
}

void set_scissor(const std::optional<Rect>& rect) {
  enable(GL_SCISSOR_TEST, rect.has_value());
  if (rect) glScissor(rect->x, rect->y, std::max(rect->width, 0), std::max(rect->height, 0));
}

void set_stencil(GLenum face, const Stencil& stencil) {
  glStencilFuncSeparate(face, look_up(gl_compares, stencil.compare), stencil.reference,
                        stencil.read_mask);
  glStencilOpSeparate(face, look_up(gl_stencil_ops, stencil.fail),
                      look_up(gl_stencil_ops, stencil.depth_fail),
                      look_up(gl_stencil_ops, stencil.pass));
  glStencilMaskSeparate(face, stencil.write_mask);
}

void set_blend(const State& state, const ResolvedState& resolved) {
  const Blend color = resolved.color_blend;
  const Blend alpha = resolved.alpha_blend;
  enable(GL_BLEND, color != blend::off || alpha != blend::off);
  glBlendFuncSeparate(look_up(gl_factors, color.source), look_up(gl_factors, color.destination),
                      look_up(gl_factors, alpha.source), look_up(gl_factors, alpha.destination));
  glBlendEquationSeparate(look_up(gl_equations, color.equation),
                          look_up(gl_equations, alpha.equation));
  const BlendConstant& constant = state.blend_constant;
  glBlendColor(constant.r, constant.g, constant.b, constant.a);
  enable(GL_COLOR_LOGIC_OP, state.logic_op.has_value());
  if (state.logic_op) glLogicOp(GL_CLEAR + static_cast<GLenum>(*state.logic_op));
}

}  // namespace

Sampling sampling_of(const Filter& filter, Addressing address, Rgba8 border) {
  return {.filter = filter, .address = address, .border = shares(border)};
}

GLuint create_sampler(const Sampling& sampling) {
  const Filter& filter = sampling.filter;
  GLuint name = 0;
  glCreateSamplers(1, &name);
  glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER,
                      look_up(look_up(gl_filters, filter.mip), filter.minify));
  glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, look_up(gl_filters.back(), filter.magnify));
  glSamplerParameterf(name, GL_TEXTURE_LOD_BIAS, filter.level_bias);
  glSamplerParameterf(name, GL_TEXTURE_MIN_LOD, filter.min_level);
  glSamplerParameterf(name, GL_TEXTURE_MAX_LOD, filter.max_level);
  glSamplerParameteri(name, GL_TEXTURE_WRAP_S, look_up(gl_addresses, sampling.address.u));
  glSamplerParameteri(name, GL_TEXTURE_WRAP_T, look_up(gl_addresses, sampling.address.v));
  glSamplerParameteri(name, GL_TEXTURE_WRAP_R, look_up(gl_addresses, sampling.address_w));
  glSamplerParameterfv(name, GL_TEXTURE_BORDER_COLOR, sampling.border.data());
  glSamplerParameteri(name, GL_TEXTURE_COMPARE_FUNC, look_up(gl_compares, sampling.compare));
  return name;
}

// Mesa ignores a call that changes nothing.
GLenum set_state(Primitive primitive, bool back, const State& state, const ResolvedState& resolved,
                 bool target_has_alpha) {
  enable(GL_DEPTH_TEST, resolved.uses_depth);
  glDepthFunc(look_up(gl_compares, state.depth_test));
  glDepthMask(state.depth_write);
  const ColorMask mask = state.color_mask;
  glColorMask(mask.r, mask.g, mask.b, mask.a || !target_has_alpha);
  set_blend(state, resolved);
  // The rows are not flipped, so OpenGL sees each winding reversed.
  const bool front_is_clockwise = state.front_face == Winding::clockwise;
  glFrontFace(front_is_clockwise ? GL_CCW : GL_CW);
  enable(GL_CULL_FACE, state.cull != Cull::none);
  glCullFace((state.cull == Cull::clockwise) == front_is_clockwise ? GL_FRONT : GL_BACK);
  enable(GL_MULTISAMPLE, !state.centered_samples);
  enable(GL_SAMPLE_ALPHA_TO_COVERAGE, state.alpha_to_coverage);
  enable(GL_STENCIL_TEST, resolved.uses_stencil);
  if (resolved.uses_stencil) {
    const bool swapped = is_thin(primitive) && back;
    set_stencil(GL_FRONT, resolved.stencil(swapped));
    set_stencil(GL_BACK, resolved.stencil(!swapped));
  }
  glPointSize(static_cast<float>(point_radius(state)) / 8);
  glLineWidth(static_cast<float>(line_thickness(state)));
  set_scissor(state.scissor);
  return look_up(gl_primitives, primitive);
}

void clear_targets(const Clear& clear) {
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  glDepthMask(GL_TRUE);
  glStencilMask(255);
  set_scissor(clear.rect);
  std::apply(glClearColor, shares(clear.color.value_or(opaque_black)));
  glClearDepthf(clear.depth.value_or(0));
  glClearStencil(clear.stencil.value_or(0));
  glClear((clear.color ? GL_COLOR_BUFFER_BIT : 0) | (clear.depth ? GL_DEPTH_BUFFER_BIT : 0) |
          (clear.stencil ? GL_STENCIL_BUFFER_BIT : 0));
}

}  // namespace touchstone::bench
