// The commands for the viewport, points, lines, polygons and flat shading.
#include <algorithm>

#include "gl/context/chapter.hpp"
#include "gl/context/debug.hpp"
#include "gl/draw/fragment_state.hpp"
#include "gl/window/drawable.hpp"
#include "touchstone/limits.hpp"

namespace touchstone::gl {
namespace {

constexpr std::array<float, 2> size_range{1, max_point_size};
constexpr std::array<float, 2> smooth_size_range{size_step, max_point_size};

template <const auto& numbers>
constexpr ValueRow constants(GLenum name) {
  return {name, [](Context&) { return Values(numbers); }};
}

const Chapter viewport_chapter{{
    .flags = {flag<&DepthClamp::enabled>(GL_DEPTH_CLAMP)},
    .values = {value<&ViewportState::box>(GL_VIEWPORT),
               color<&ViewportState::depth_range>(GL_DEPTH_RANGE),
               {GL_MAX_VIEWPORT_DIMS,
                [](Context&) {
                  return Values(std::array{max_side, max_side});
                }},
               constant<4>(GL_SUBPIXEL_BITS)},
    .groups = {saved<ViewportState>(GL_VIEWPORT_BIT), saved<DepthClamp>(GL_TRANSFORM_BIT)},
}};

const Chapter points_chapter{{
    .flags = {flag<&PointState::smooth>(GL_POINT_SMOOTH),
              flag<&PointState::sprite>(GL_POINT_SPRITE),
              flag<&PointState::program_size>(GL_VERTEX_PROGRAM_POINT_SIZE)},
    .values = {value<&PointState::size>(GL_POINT_SIZE),
               value<&PointState::min_size>(GL_POINT_SIZE_MIN),
               value<&PointState::max_size>(GL_POINT_SIZE_MAX),
               value<&PointState::fade_threshold>(GL_POINT_FADE_THRESHOLD_SIZE),
               value<&PointState::attenuation>(GL_POINT_DISTANCE_ATTENUATION),
               value<&PointState::sprite_origin>(GL_POINT_SPRITE_COORD_ORIGIN),
               constants<size_range>(GL_ALIASED_POINT_SIZE_RANGE),
               constants<smooth_size_range>(GL_POINT_SIZE_RANGE),
               {GL_POINT_SIZE_GRANULARITY, [](Context&) { return Values(size_step); }}},
    .groups = {saved<PointState>(GL_POINT_BIT)},
}};

const Chapter lines_chapter{{
    .flags = {flag<&LineState::smooth>(GL_LINE_SMOOTH), flag<&LineState::stipple>(GL_LINE_STIPPLE)},
    .values = {value<&LineState::width>(GL_LINE_WIDTH),
               value<&LineState::stipple_repeat>(GL_LINE_STIPPLE_REPEAT),
               value<&LineState::stipple_pattern>(GL_LINE_STIPPLE_PATTERN),
               constants<size_range>(GL_ALIASED_LINE_WIDTH_RANGE),
               constants<smooth_size_range>(GL_LINE_WIDTH_RANGE),
               {GL_LINE_WIDTH_GRANULARITY, [](Context&) { return Values(size_step); }}},
    .groups = {saved<LineState>(GL_LINE_BIT)},
}};

const Chapter polygons_chapter{{
    .flags = {flag<&PolygonState::cull>(GL_CULL_FACE),
              flag<&PolygonState::smooth>(GL_POLYGON_SMOOTH),
              flag<&PolygonState::stipple>(GL_POLYGON_STIPPLE),
              flag<&PolygonState::offset_fill>(GL_POLYGON_OFFSET_FILL),
              flag<&PolygonState::offset_line>(GL_POLYGON_OFFSET_LINE),
              flag<&PolygonState::offset_point>(GL_POLYGON_OFFSET_POINT)},
    .values = {value<&PolygonState::cull_face>(GL_CULL_FACE_MODE),
               value<&PolygonState::front_face>(GL_FRONT_FACE),
               value<&PolygonState::modes>(GL_POLYGON_MODE),
               value<&PolygonState::offset_factor>(GL_POLYGON_OFFSET_FACTOR),
               value<&PolygonState::offset_units>(GL_POLYGON_OFFSET_UNITS),
               value<&ShadeState::model>(GL_SHADE_MODEL),
               value<&ShadeState::provoking_vertex>(GL_PROVOKING_VERTEX),
               constant<true>(GL_QUADS_FOLLOW_PROVOKING_VERTEX_CONVENTION)},
    .groups = {saved<PolygonState>(GL_POLYGON_BIT), saved<ShadeState>(GL_LIGHTING_BIT)},
}};

}  // namespace

void glViewport(Context& c, GLint x, GLint y, GLsizei width, GLsizei height) {
  require(width >= 0 && height >= 0, GL_INVALID_VALUE, "the size is negative");
  c.state<ViewportState>().box = {x, y, std::min(width, max_side), std::min(height, max_side)};
  expect_window_size(c, {width, height});
}

void glDepthRange(Context& c, GLdouble near_depth, GLdouble far_depth) {
  c.state<ViewportState>().depth_range = {clamp_unit(near_depth), clamp_unit(far_depth)};
}

void glDepthRangef(Context& c, GLfloat near_depth, GLfloat far_depth) {
  glDepthRange(c, near_depth, far_depth);
}

void glPointSize(Context& c, GLfloat size) {
  require(size > 0, GL_INVALID_VALUE, "the size is not above 0");
  c.state<PointState>().size = size;
}

void glPointParameter(Context& c, GLenum pname, const Numbers& params) {
  require_enum(c.has_enum(pname), pname);
  params.require_enough_for(pname);
  PointState& point = c.state<PointState>();
  if (pname == GL_POINT_DISTANCE_ATTENUATION) {
    point.attenuation = {params.real(0), params.real(1), params.real(2)};
  } else if (pname == GL_POINT_SPRITE_COORD_ORIGIN) {
    require(is_one_of(params.name(), GL_LOWER_LEFT, GL_UPPER_LEFT), GL_INVALID_VALUE,
            "the origin is not GL_LOWER_LEFT or GL_UPPER_LEFT");
    point.sprite_origin = params.name();
  } else {
    require_enum(
        is_one_of(pname, GL_POINT_SIZE_MIN, GL_POINT_SIZE_MAX, GL_POINT_FADE_THRESHOLD_SIZE),
        pname);
    require(params.real() >= 0, GL_INVALID_VALUE, "the size is negative");
    if (pname == GL_POINT_SIZE_MIN) point.min_size = params.real();
    if (pname == GL_POINT_SIZE_MAX) point.max_size = params.real();
    if (pname == GL_POINT_FADE_THRESHOLD_SIZE) point.fade_threshold = params.real();
  }
}

void glLineWidth(Context& c, GLfloat width) {
  require(width > 0, GL_INVALID_VALUE, "the width is not above 0");
  require(width <= 1 || !c.state<ContextFlags>().forward_compatible, GL_INVALID_VALUE,
          "a forward-compatible context has no wide lines");
  c.state<LineState>().width = width;
}

void glLineStipple(Context& c, GLint factor, GLushort pattern) {
  c.state<LineState>().stipple_repeat = std::clamp(factor, 1, 256);
  c.state<LineState>().stipple_pattern = pattern;
}

void glCullFace(Context& c, GLenum mode) {
  require_enum(is_one_of(mode, GL_FRONT, GL_BACK, GL_FRONT_AND_BACK), mode);
  c.state<PolygonState>().cull_face = mode;
}

void glFrontFace(Context& c, GLenum mode) {
  require_enum(is_one_of(mode, GL_CW, GL_CCW), mode);
  c.state<PolygonState>().front_face = mode;
}

void glPolygonMode(Context& c, GLenum face, GLenum mode) {
  require_enum(face == GL_FRONT_AND_BACK || (c.is_legacy() && is_one_of(face, GL_FRONT, GL_BACK)),
               face);
  require_enum(is_one_of(mode, GL_POINT, GL_LINE, GL_FILL), mode);
  if (face != GL_BACK) c.state<PolygonState>().modes[0] = mode;
  if (face != GL_FRONT) c.state<PolygonState>().modes[1] = mode;
}

void glPolygonOffset(Context& c, GLfloat factor, GLfloat units) {
  c.state<PolygonState>().offset_factor = factor;
  c.state<PolygonState>().offset_units = units;
}

void glShadeModel(Context& c, GLenum mode) {
  require_enum(is_one_of(mode, GL_FLAT, GL_SMOOTH), mode);
  c.state<ShadeState>().model = mode;
}

void glProvokingVertex(Context& c, GLenum mode) {
  require_enum(is_one_of(mode, GL_FIRST_VERTEX_CONVENTION, GL_LAST_VERTEX_CONVENTION), mode);
  c.state<ShadeState>().provoking_vertex = mode;
}

}  // namespace touchstone::gl
