// The commands of the per-fragment operations.
#include "gl/draw/fragment_state.hpp"

#include <span>

#include "gl/context/chapter.hpp"
#include "gl/framebuffers/queried_color.hpp"

namespace touchstone::gl {
namespace {

void require_comparison(GLenum function) {
  require_enum(function >= GL_NEVER && function <= GL_ALWAYS, function);
}

std::span<StencilFace> stencil_faces(Context& c, GLenum face) {
  require_enum(is_one_of(face, GL_FRONT, GL_BACK, GL_FRONT_AND_BACK), face);
  return std::span(c.state<StencilState>().faces)
      .subspan(face == GL_BACK ? 1 : 0, face == GL_FRONT_AND_BACK ? 2 : 1);
}

void require_factor(const Context& c, GLenum factor) {
  const bool is_plain = factor <= GL_ONE ||
                        (factor >= GL_SRC_COLOR && factor <= GL_ONE_MINUS_DST_COLOR) ||
                        (factor >= GL_CONSTANT_COLOR && factor <= GL_ONE_MINUS_CONSTANT_ALPHA);
  require_enum(is_plain || (reads_second_source(factor) && c.has_enum(GL_SRC1_COLOR)) ||
                   factor == GL_SRC_ALPHA_SATURATE,
               factor);
}

template <int side, auto member>
constexpr ValueRow of_face(GLenum name) {
  return {name, [](Context& c) { return Values(c.state<StencilState>().faces[side].*member); }};
}

template <int side>
Values stencil_reference(Context& c) {
  const GLint reference = c.state<StencilState>().faces[side].reference;
  return reference < 0 ? 0 : (reference > 255 ? 255 : reference);
}

Values blend_color(Context& c) {
  const auto [r, g, b, a] = c.state<ColorState>().constant;
  return queried_color(c, {r, g, b, a});
}

Values color_write_mask(Context& c, int buffer) {
  const std::array<bool, 4>& masked = c.state<ColorState>().masked[buffer];
  return std::array{!masked[0], !masked[1], !masked[2], !masked[3]};
}

const Chapter tests_chapter{{
    .flags = {flag<&ScissorState::enabled>(GL_SCISSOR_TEST), flag<&DepthState::test>(GL_DEPTH_TEST),
              flag<&StencilState::test>(GL_STENCIL_TEST)},
    .values = {value<&ScissorState::box>(GL_SCISSOR_BOX),
               value<&DepthState::function>(GL_DEPTH_FUNC),
               value<&DepthState::write>(GL_DEPTH_WRITEMASK),
               {GL_STENCIL_REF, stencil_reference<0>},
               of_face<0, &StencilFace::function>(GL_STENCIL_FUNC),
               of_face<0, &StencilFace::read_mask>(GL_STENCIL_VALUE_MASK),
               of_face<0, &StencilFace::write_mask>(GL_STENCIL_WRITEMASK),
               of_face<0, &StencilFace::fail>(GL_STENCIL_FAIL),
               of_face<0, &StencilFace::depth_fail>(GL_STENCIL_PASS_DEPTH_FAIL),
               of_face<0, &StencilFace::pass>(GL_STENCIL_PASS_DEPTH_PASS),
               {GL_STENCIL_BACK_REF, stencil_reference<1>},
               of_face<1, &StencilFace::function>(GL_STENCIL_BACK_FUNC),
               of_face<1, &StencilFace::read_mask>(GL_STENCIL_BACK_VALUE_MASK),
               of_face<1, &StencilFace::write_mask>(GL_STENCIL_BACK_WRITEMASK),
               of_face<1, &StencilFace::fail>(GL_STENCIL_BACK_FAIL),
               of_face<1, &StencilFace::depth_fail>(GL_STENCIL_BACK_PASS_DEPTH_FAIL),
               of_face<1, &StencilFace::pass>(GL_STENCIL_BACK_PASS_DEPTH_PASS)},
    .groups = {saved<ScissorState>(GL_SCISSOR_BIT), saved<DepthState>(GL_DEPTH_BUFFER_BIT),
               saved<StencilState>(GL_STENCIL_BUFFER_BIT)},
}};

const Chapter color_chapter{{
    .flags = {{GL_BLEND, [](Context& c, int) -> bool& { return c.state<ColorState>().blend[0]; }},
              flag<&ColorState::dither>(GL_DITHER),
              flag<&ColorState::logic_op_enabled>(GL_COLOR_LOGIC_OP),
              flag<&ColorState::index_logic_op_enabled>(GL_INDEX_LOGIC_OP)},
    .values = {value<&ColorState::source_rgb>(GL_BLEND_SRC),
               value<&ColorState::source_rgb>(GL_BLEND_SRC_RGB),
               value<&ColorState::source_alpha>(GL_BLEND_SRC_ALPHA),
               value<&ColorState::destination_rgb>(GL_BLEND_DST),
               value<&ColorState::destination_rgb>(GL_BLEND_DST_RGB),
               value<&ColorState::destination_alpha>(GL_BLEND_DST_ALPHA),
               value<&ColorState::equation_rgb>(GL_BLEND_EQUATION_RGB),
               value<&ColorState::equation_alpha>(GL_BLEND_EQUATION_ALPHA),
               {GL_BLEND_COLOR, blend_color},
               constant<1>(GL_MAX_DUAL_SOURCE_DRAW_BUFFERS),
               value<&ColorState::logic_op>(GL_LOGIC_OP_MODE),
               value<&ColorState::index_mask>(GL_INDEX_WRITEMASK),
               {GL_COLOR_WRITEMASK, [](Context& c) { return color_write_mask(c, 0); }}},
    .indexed_values = {{GL_COLOR_WRITEMASK, max_draw_buffers, color_write_mask},
                       {GL_BLEND, max_draw_buffers,
                        [](Context& c, int i) { return Values(c.state<ColorState>().blend[i]); }}},
    .groups = {saved<ColorState>(GL_COLOR_BUFFER_BIT), saved<&ColorState::blend>(GL_ENABLE_BIT)},
}};

const Chapter multisample_chapter{{
    .flags = {flag<&MultisampleState::enabled>(GL_MULTISAMPLE),
              flag<&MultisampleState::alpha_to_coverage>(GL_SAMPLE_ALPHA_TO_COVERAGE),
              flag<&MultisampleState::alpha_to_one>(GL_SAMPLE_ALPHA_TO_ONE),
              flag<&MultisampleState::coverage>(GL_SAMPLE_COVERAGE),
              flag<&MultisampleState::mask_enabled>(GL_SAMPLE_MASK)},
    .values = {value<&MultisampleState::coverage_value>(GL_SAMPLE_COVERAGE_VALUE),
               value<&MultisampleState::coverage_inverted>(GL_SAMPLE_COVERAGE_INVERT),
               constant<1>(GL_MAX_SAMPLE_MASK_WORDS)},
    .indexed_values = {{GL_SAMPLE_MASK_VALUE, 1,
                        [](Context& c, int) { return Values(c.state<MultisampleState>().mask); }}},
    .groups = {saved<MultisampleState>(GL_MULTISAMPLE_BIT)},
}};

}  // namespace

void glScissor(Context& c, GLint x, GLint y, GLsizei width, GLsizei height) {
  require(width >= 0 && height >= 0, GL_INVALID_VALUE, "the size is negative");
  c.state<ScissorState>().box = {x, y, width, height};
}

void glSampleCoverage(Context& c, GLfloat value, GLboolean invert) {
  c.state<MultisampleState>().coverage_value = clamp_unit(value);
  c.state<MultisampleState>().coverage_inverted = invert != 0;
}

void glSampleMaski(Context& c, GLuint word, GLbitfield mask) {
  require(word == 0, GL_INVALID_VALUE, "the mask has only one word");
  c.state<MultisampleState>().mask = mask;
}

void glStencilFuncSeparate(Context& c, GLenum face, GLenum func, GLint ref, GLuint mask) {
  require_comparison(func);
  for (StencilFace& each : stencil_faces(c, face)) {
    each.function = func;
    each.reference = ref;
    each.read_mask = mask;
  }
}

void glStencilFunc(Context& c, GLenum func, GLint ref, GLuint mask) {
  glStencilFuncSeparate(c, GL_FRONT_AND_BACK, func, ref, mask);
}

void glStencilOpSeparate(Context& c, GLenum face, GLenum sfail, GLenum dpfail, GLenum dppass) {
  for (const GLenum operation : {sfail, dpfail, dppass}) {
    require_enum(is_one_of(operation, GL_KEEP, GL_ZERO, GL_REPLACE, GL_INCR, GL_DECR, GL_INVERT,
                           GL_INCR_WRAP, GL_DECR_WRAP),
                 operation);
  }
  for (StencilFace& each : stencil_faces(c, face)) {
    each.fail = sfail;
    each.depth_fail = dpfail;
    each.pass = dppass;
  }
}

void glStencilOp(Context& c, GLenum sfail, GLenum dpfail, GLenum dppass) {
  glStencilOpSeparate(c, GL_FRONT_AND_BACK, sfail, dpfail, dppass);
}

void glStencilMaskSeparate(Context& c, GLenum face, GLuint mask) {
  for (StencilFace& each : stencil_faces(c, face)) each.write_mask = mask;
}

void glStencilMask(Context& c, GLuint mask) { glStencilMaskSeparate(c, GL_FRONT_AND_BACK, mask); }

void glDepthFunc(Context& c, GLenum func) {
  require_comparison(func);
  c.state<DepthState>().function = func;
}

void glDepthMask(Context& c, GLboolean write) { c.state<DepthState>().write = write != 0; }

void glBlendFuncSeparate(Context& c, GLenum source_rgb, GLenum destination_rgb, GLenum source_alpha,
                         GLenum destination_alpha) {
  for (const GLenum factor : {source_rgb, source_alpha, destination_rgb, destination_alpha}) {
    require_factor(c, factor);
  }
  ColorState& color = c.state<ColorState>();
  color.source_rgb = source_rgb;
  color.destination_rgb = destination_rgb;
  color.source_alpha = source_alpha;
  color.destination_alpha = destination_alpha;
}

void glBlendFunc(Context& c, GLenum source, GLenum destination) {
  glBlendFuncSeparate(c, source, destination, source, destination);
}

void glBlendEquationSeparate(Context& c, GLenum rgb, GLenum alpha) {
  for (const GLenum mode : {rgb, alpha}) {
    require_enum(
        is_one_of(mode, GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX),
        mode);
  }
  c.state<ColorState>().equation_rgb = rgb;
  c.state<ColorState>().equation_alpha = alpha;
}

void glBlendEquation(Context& c, GLenum mode) { glBlendEquationSeparate(c, mode, mode); }

void glBlendColor(Context& c, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
  c.state<ColorState>().constant = {red, green, blue, alpha};
}

void glLogicOp(Context& c, GLenum opcode) {
  require_enum(opcode >= GL_CLEAR && opcode <= GL_SET, opcode);
  c.state<ColorState>().logic_op = opcode;
}

void glColorMaski(Context& c, GLuint buffer, GLboolean r, GLboolean g, GLboolean b, GLboolean a) {
  require(buffer < max_draw_buffers, GL_INVALID_VALUE, "the index is past the draw buffers");
  c.state<ColorState>().masked[buffer] = {r == 0, g == 0, b == 0, a == 0};
}

void glColorMask(Context& c, GLboolean r, GLboolean g, GLboolean b, GLboolean a) {
  c.state<ColorState>().masked.fill({r == 0, g == 0, b == 0, a == 0});
}

void glIndexMask(Context& c, GLuint mask) { c.state<ColorState>().index_mask = mask; }

}  // namespace touchstone::gl
