// The state of rasterization and of the per-fragment operations, as OpenGL holds it.
#pragma once

#include <array>

#include "gl/context/errors.hpp"

namespace touchstone::gl {

/// The largest point and the widest line, in pixels, and the steps that their sizes come in.
inline constexpr float max_point_size = 255;
inline constexpr float size_step = 0.125F;

struct ViewportState {
  std::array<GLint, 4> box{};
  std::array<double, 2> depth_range{0, 1};
};

struct DepthClamp {
  bool enabled = false;
};

struct ScissorState {
  bool enabled = false;
  std::array<GLint, 4> box{};
};

struct DepthState {
  bool test = false;
  GLenum function = GL_LESS;
  bool write = true;
};

struct StencilFace {
  GLenum function = GL_ALWAYS;
  GLint reference = 0;
  GLuint read_mask = ~0U;
  GLuint write_mask = ~0U;
  GLenum fail = GL_KEEP;
  GLenum depth_fail = GL_KEEP;
  GLenum pass = GL_KEEP;
};

struct StencilState {
  bool test = false;
  std::array<StencilFace, 2> faces{};  ///< Front and back.
};

/// Whether a blend factor takes a fragment shader's second color.
constexpr bool reads_second_source(GLenum factor) {
  return is_one_of(factor, GL_SRC1_COLOR, GL_SRC1_ALPHA, GL_ONE_MINUS_SRC1_COLOR,
                   GL_ONE_MINUS_SRC1_ALPHA);
}

struct ColorState {
  std::array<bool, max_draw_buffers> blend{};
  GLenum source_rgb = GL_ONE;
  GLenum source_alpha = GL_ONE;
  GLenum destination_rgb = GL_ZERO;
  GLenum destination_alpha = GL_ZERO;
  GLenum equation_rgb = GL_FUNC_ADD;
  GLenum equation_alpha = GL_FUNC_ADD;
  Vec4 constant{};
  bool dither = true;  ///< It changes nothing, as the specification allows.
  bool logic_op_enabled = false;
  bool index_logic_op_enabled = false;
  GLenum logic_op = GL_COPY;
  std::array<std::array<bool, 4>, max_draw_buffers> masked{};  ///< The channels not written.
  GLuint index_mask = ~0U;
};

struct MultisampleState {
  bool enabled = true;
  bool alpha_to_coverage = false;
  bool alpha_to_one = false;
  bool coverage = false;
  float coverage_value = 1;
  bool coverage_inverted = false;
  bool mask_enabled = false;
  GLuint mask = ~0U;
};

struct PointState {
  float size = 1;
  bool smooth = false;
  bool sprite = false;
  GLenum sprite_origin = GL_UPPER_LEFT;
  float min_size = 0;
  float max_size = max_point_size;
  float fade_threshold = 1;
  std::array<float, 3> attenuation{1, 0, 0};
  bool program_size = false;  ///< GL_VERTEX_PROGRAM_POINT_SIZE.
};

struct LineState {
  float width = 1;
  bool smooth = false;
  bool stipple = false;
  GLint stipple_repeat = 1;
  GLushort stipple_pattern = 0xFFFF;
};

struct PolygonState {
  bool cull = false;
  GLenum cull_face = GL_BACK;
  GLenum front_face = GL_CCW;
  std::array<GLenum, 2> modes{GL_FILL, GL_FILL};  ///< Front and back.
  bool smooth = false;
  bool stipple = false;
  bool offset_fill = false;
  bool offset_line = false;
  bool offset_point = false;
  float offset_factor = 0;
  float offset_units = 0;

  [[nodiscard]] bool fills_both_faces() const { return modes[0] == GL_FILL && modes[1] == GL_FILL; }
};

struct ShadeState {
  GLenum model = GL_SMOOTH;
  GLenum provoking_vertex = GL_LAST_VERTEX_CONVENTION;

  [[nodiscard]] bool first_provokes() const {
    return provoking_vertex == GL_FIRST_VERTEX_CONVENTION;
  }
};

}  // namespace touchstone::gl
