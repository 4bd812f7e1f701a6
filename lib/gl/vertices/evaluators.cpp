// Evaluators: vertices from Bézier curves and surfaces.
#include <algorithm>
#include <cmath>
#include <optional>

#include "gl/context/context.hpp"
#include "gl/lists/recording.hpp"
#include "gl/vertices/immediate.hpp"

namespace touchstone::gl {
namespace {

constexpr int max_order = 30;

// In the order of their enums, from GL_MAP1_COLOR_4 or GL_MAP2_COLOR_4 on.
enum MapKind { color4, index1, normal3, texture1, texture2, texture3, texture4, vertex3, vertex4 };
constexpr int kind_count = 9;
constexpr std::array<int, kind_count> components_of{4, 1, 3, 1, 2, 3, 4, 3, 4};

using Point = std::array<double, 4>;

struct Interval {
  double from = 0;
  double to = 1;
};

// A curve is a surface whose second order is 1.
struct Map {
  std::array<int, 2> orders{1, 1};
  std::array<Interval, 2> domain{};
  std::vector<Point> points;  // The second parameter runs faster.
};

struct Maps {
  Maps() {
    for (auto& maps : by_dimension) {
      for (Map& map : maps) map.points = {{0, 0, 0, 1}};
      maps[color4].points = {{1, 1, 1, 1}};
      maps[index1].points = {{1, 0, 0, 1}};
      maps[normal3].points = {{0, 0, 1, 1}};
    }
  }

  std::array<std::array<Map, kind_count>, 2> by_dimension;
};

struct GridAxis {
  GLint steps = 1;
  Interval range{};

  [[nodiscard]] double at(std::int64_t step) const {
    if (step == steps) return range.to;
    return static_cast<double>(step) * ((range.to - range.from) / steps) + range.from;
  }
};

struct EvaluatorState {
  std::array<std::array<bool, kind_count>, 2> enabled{};
  bool auto_normal = false;
  GridAxis line;
  std::array<GridAxis, 2> grid;
};

struct MapName {
  int dimension;  // 0 for a curve, 1 for a surface.
  int kind;
};

MapName map_name(GLenum target) {
  const int dimension = target >= GL_MAP2_COLOR_4 ? 1 : 0;
  const GLenum kind = target - (dimension == 1 ? GL_MAP2_COLOR_4 : GL_MAP1_COLOR_4);
  require_enum(kind < kind_count, target);
  return {dimension, static_cast<int>(kind)};
}

struct MapAxis {
  Interval domain{};
  GLint stride = 4;
  GLint order = 1;
};

// Checks and copies a map, and returns what sets it.
template <typename Number>
Replay new_map(int dimension, GLenum target, const MapAxis& u, const MapAxis& v,
               const Number* points) {
  const MapName name = map_name(target);
  require_enum(name.dimension == dimension, target);
  const int components = components_of[name.kind];
  for (const MapAxis& axis : {u, v}) {
    require(axis.domain.from != axis.domain.to, GL_INVALID_VALUE, "the domain is empty");
    require(axis.order >= 1 && axis.order <= max_order, GL_INVALID_VALUE,
            "the order is out of range");
    require(axis.stride >= components, GL_INVALID_VALUE, "the stride is too short");
  }
  require_numbers(points, 1);
  Map map{{u.order, v.order}, {u.domain, v.domain}, {}};
  for (std::ptrdiff_t i = 0; i < u.order; ++i) {
    for (std::ptrdiff_t j = 0; j < v.order; ++j) {
      std::copy_n(points + i * u.stride + j * v.stride, components,
                  map.points.emplace_back(Point{0, 0, 0, 1}).begin());
    }
  }
  return [name, map](Context& c) {
    require(c.active_texture == 0, GL_INVALID_OPERATION,
            "the active texture unit is not the first");
    c.state<Maps>().by_dimension[name.dimension][name.kind] = map;
  };
}

struct CurvePoint {
  Point value;
  Point slope;
};

// By de Casteljau's rule.
CurvePoint on_curve(std::span<const Point> controls, double t) {
  std::array<Point, max_order> points{};
  std::ranges::copy(controls, points.begin());
  Point slope{};
  for (std::size_t left = controls.size() - 1; left > 0; --left) {
    for (std::size_t k = 0; k < 4; ++k) {
      slope[k] = (points[1][k] - points[0][k]) * static_cast<double>(controls.size() - 1);
      for (std::size_t i = 0; i < left; ++i)
        points[i][k] = (1 - t) * points[i][k] + t * points[i + 1][k];
    }
  }
  return {points[0], slope};
}

struct SurfacePoint {
  Point value;
  std::array<Point, 2> slopes;
};

SurfacePoint on_map(const Map& map, double u, double v) {
  const auto share = [&](int axis, double at) {
    return (at - map.domain[axis].from) / (map.domain[axis].to - map.domain[axis].from);
  };
  const auto [rows, columns] = map.orders;
  std::array<Point, max_order> values{};
  std::array<Point, max_order> slopes{};
  for (int i = 0; i < rows; ++i) {
    const CurvePoint row =
        on_curve(std::span(map.points).subspan(i * columns, columns), share(1, v));
    values[i] = row.value;
    slopes[i] = row.slope;
  }
  const CurvePoint along = on_curve(std::span(values).first(rows), share(0, u));
  return {along.value, {along.slope, on_curve(std::span(slopes).first(rows), share(0, u)).value}};
}

Point normal_at(SurfacePoint point) {
  for (Point& slope : point.slopes) {  // Of the point after the division by w, but for a scale.
    for (std::size_t k = 0; k < 3; ++k)
      slope[k] = slope[k] * point.value[3] - point.value[k] * slope[3];
  }
  const auto& [a, b] = point.slopes;
  const Point cross{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0],
                    1};
  const double length = std::sqrt(cross[0] * cross[0] + cross[1] * cross[1] + cross[2] * cross[2]);
  return length > 0 ? Point{cross[0] / length, cross[1] / length, cross[2] / length, 1} : cross;
}

// Makes a vertex, and leaves the current values as they were.
void evaluate(Context& c, int dimension, double u, double v) {
  const EvaluatorState& state = c.state<EvaluatorState>();
  const auto from_last_enabled = [&](int first, int last) -> std::optional<SurfacePoint> {
    for (int kind = last; kind >= first; --kind) {
      if (!state.enabled[dimension][kind]) continue;
      SurfacePoint point = on_map(c.state<Maps>().by_dimension[dimension][kind], u, v);
      if (components_of[kind] < 4) point.value[3] = 1;
      return point;
    }
    return std::nullopt;
  };
  const std::optional<SurfacePoint> vertex = from_last_enabled(vertex3, vertex4);
  if (!vertex) return;
  std::optional<SurfacePoint> normal = from_last_enabled(normal3, normal3);
  if (dimension == 1 && state.auto_normal) normal = SurfacePoint{normal_at(*vertex), {}};

  const std::array<std::pair<Attribute, std::optional<SurfacePoint>>, 4> outputs{
      {{Attribute::color, from_last_enabled(color4, color4)},
       {Attribute::normal, normal},
       {Attribute::texture_coordinates, from_last_enabled(texture1, texture4)},
       {Attribute::position, vertex}}};
  std::array<Vec4, 3> earlier{};
  for (std::size_t i = 0; i < earlier.size(); ++i) earlier[i] = current_value(c, outputs[i].first);
  for (const auto& [attribute, point] : outputs) {
    if (!point) continue;
    Vec4 value{};
    std::ranges::transform(point->value, value.begin(),
                           [](double x) { return static_cast<float>(x); });
    set_current_value(c, attribute, value);
  }
  for (std::size_t i = 0; i < earlier.size(); ++i)
    set_current_value(c, outputs[i].first, earlier[i]);
}

void evaluate_grid(Context& c, std::int64_t i, std::int64_t j) {
  const auto& [u, v] = c.state<EvaluatorState>().grid;
  evaluate(c, 1, u.at(i), v.at(j));
}

// Draws one primitive, whose vertices `make` gives for each step.
template <typename Make>
void draw_steps(Context& c, GLenum mode, std::int64_t first, std::int64_t last, const Make& make) {
  glBegin(c, mode);
  for (std::int64_t step = first; step <= last; ++step) make(step);
  glEnd(c);
}

void require_small_mesh(GLint i1, GLint i2, GLint j1, GLint j2) {
  constexpr double most_vertices = 1 << 24;
  const auto steps = [](double first, double last) { return std::max(last - first + 1, 1.0); };
  require(steps(i1, i2) * steps(j1, j2) <= most_vertices, GL_OUT_OF_MEMORY,
          "the mesh is too large");
}

GridAxis grid_axis(GLint steps, double from, double to) {
  require(steps > 0, GL_INVALID_VALUE, "the grid has no steps");
  return {steps, {from, to}};
}

template <int dimension>
bool& map_flag(Context& c, int kind) {
  return c.state<EvaluatorState>().enabled[dimension][kind];
}

const Chapter evaluators_chapter{{
    .flags = {{GL_MAP1_COLOR_4, map_flag<0>, kind_count},
              {GL_MAP2_COLOR_4, map_flag<1>, kind_count},
              flag<&EvaluatorState::auto_normal>(GL_AUTO_NORMAL)},
    .values = {constant<max_order>(GL_MAX_EVAL_ORDER),
               {GL_MAP1_GRID_SEGMENTS,
                [](Context& c) { return Values(c.state<EvaluatorState>().line.steps); }},
               {GL_MAP1_GRID_DOMAIN,
                [](Context& c) {
                  const Interval& range = c.state<EvaluatorState>().line.range;
                  return Values(std::array{range.from, range.to});
                }},
               {GL_MAP2_GRID_SEGMENTS,
                [](Context& c) {
                  const auto& [u, v] = c.state<EvaluatorState>().grid;
                  return Values(std::array{u.steps, v.steps});
                }},
               {GL_MAP2_GRID_DOMAIN,
                [](Context& c) {
                  const auto& [u, v] = c.state<EvaluatorState>().grid;
                  return Values(std::array{u.range.from, u.range.to, v.range.from, v.range.to});
                }}},
    .groups = {saved<EvaluatorState>(GL_EVAL_BIT)},
}};

}  // namespace

Replay record_glMap1f(Context&, GLenum target, GLfloat u1, GLfloat u2, GLint stride, GLint order,
                      const GLfloat* points) {
  return or_its_error([&] { return new_map(0, target, {{u1, u2}, stride, order}, {}, points); });
}

Replay record_glMap1d(Context&, GLenum target, GLdouble u1, GLdouble u2, GLint stride, GLint order,
                      const GLdouble* points) {
  return or_its_error([&] { return new_map(0, target, {{u1, u2}, stride, order}, {}, points); });
}

Replay record_glMap2f(Context&, GLenum target, GLfloat u1, GLfloat u2, GLint ustride, GLint uorder,
                      GLfloat v1, GLfloat v2, GLint vstride, GLint vorder, const GLfloat* points) {
  return or_its_error([&] {
    return new_map(1, target, {{u1, u2}, ustride, uorder}, {{v1, v2}, vstride, vorder}, points);
  });
}

Replay record_glMap2d(Context&, GLenum target, GLdouble u1, GLdouble u2, GLint ustride,
                      GLint uorder, GLdouble v1, GLdouble v2, GLint vstride, GLint vorder,
                      const GLdouble* points) {
  return or_its_error([&] {
    return new_map(1, target, {{u1, u2}, ustride, uorder}, {{v1, v2}, vstride, vorder}, points);
  });
}

void glMap1f(Context& c, GLenum target, GLfloat u1, GLfloat u2, GLint stride, GLint order,
             const GLfloat* points) {
  record_glMap1f(c, target, u1, u2, stride, order, points)(c);
}

void glMap1d(Context& c, GLenum target, GLdouble u1, GLdouble u2, GLint stride, GLint order,
             const GLdouble* points) {
  record_glMap1d(c, target, u1, u2, stride, order, points)(c);
}

void glMap2f(Context& c, GLenum target, GLfloat u1, GLfloat u2, GLint ustride, GLint uorder,
             GLfloat v1, GLfloat v2, GLint vstride, GLint vorder, const GLfloat* points) {
  record_glMap2f(c, target, u1, u2, ustride, uorder, v1, v2, vstride, vorder, points)(c);
}

void glMap2d(Context& c, GLenum target, GLdouble u1, GLdouble u2, GLint ustride, GLint uorder,
             GLdouble v1, GLdouble v2, GLint vstride, GLint vorder, const GLdouble* points) {
  record_glMap2d(c, target, u1, u2, ustride, uorder, v1, v2, vstride, vorder, points)(c);
}

void glGetMap(Context& c, GLenum target, GLenum query, const Results& results) {
  const MapName name = map_name(target);
  const Map& map = c.state<Maps>().by_dimension[name.dimension][name.kind];
  require_enum(is_one_of(query, GL_COEFF, GL_ORDER, GL_DOMAIN), query);
  std::vector<double> numbers;
  for (int axis = 0; axis <= name.dimension; ++axis) {
    if (query == GL_ORDER) numbers.push_back(map.orders[axis]);
    if (query == GL_DOMAIN)
      numbers.insert(numbers.end(), {map.domain[axis].from, map.domain[axis].to});
  }
  for (std::size_t i = 0; query == GL_COEFF && i < map.points.size(); ++i) {
    std::copy_n(map.points[i].begin(), components_of[name.kind], std::back_inserter(numbers));
  }
  results.set(numbers);
}

void glMapGrid1d(Context& c, GLint un, GLdouble u1, GLdouble u2) {
  c.state<EvaluatorState>().line = grid_axis(un, u1, u2);
}

void glMapGrid1f(Context& c, GLint un, GLfloat u1, GLfloat u2) { glMapGrid1d(c, un, u1, u2); }

void glMapGrid2d(Context& c, GLint un, GLdouble u1, GLdouble u2, GLint vn, GLdouble v1,
                 GLdouble v2) {
  c.state<EvaluatorState>().grid = {grid_axis(un, u1, u2), grid_axis(vn, v1, v2)};
}

void glMapGrid2f(Context& c, GLint un, GLfloat u1, GLfloat u2, GLint vn, GLfloat v1, GLfloat v2) {
  glMapGrid2d(c, un, u1, u2, vn, v1, v2);
}

void glEvalCoord(Context& c, const Numbers& at) {
  evaluate(c, at.size - 1, at[0], at.size == 2 ? at[1] : 0);
}

void glEvalPoint1(Context& c, GLint i) { evaluate(c, 0, c.state<EvaluatorState>().line.at(i), 0); }

void glEvalPoint2(Context& c, GLint i, GLint j) { evaluate_grid(c, i, j); }

void glEvalMesh1(Context& c, GLenum mode, GLint i1, GLint i2) {
  require_enum(is_one_of(mode, GL_POINT, GL_LINE), mode);
  require_small_mesh(i1, i2, 0, 0);
  draw_steps(c, mode == GL_POINT ? GL_POINTS : GL_LINE_STRIP, i1, i2,
             [&](std::int64_t i) { glEvalPoint1(c, static_cast<GLint>(i)); });
}

void glEvalMesh2(Context& c, GLenum mode, GLint i1, GLint i2, GLint j1, GLint j2) {
  require_enum(is_one_of(mode, GL_POINT, GL_LINE, GL_FILL), mode);
  require_small_mesh(i1, i2, j1, j2);
  for (std::int64_t j = j1; j <= j2; ++j) {
    if (mode != GL_FILL) {
      draw_steps(c, mode == GL_POINT ? GL_POINTS : GL_LINE_STRIP, i1, i2,
                 [&](std::int64_t i) { evaluate_grid(c, i, j); });
    } else if (j < j2) {
      draw_steps(c, GL_QUAD_STRIP, i1, i2, [&](std::int64_t i) {
        evaluate_grid(c, i, j);
        evaluate_grid(c, i, j + 1);
      });
    }
  }
  for (std::int64_t i = i1; mode == GL_LINE && i <= i2; ++i) {
    draw_steps(c, GL_LINE_STRIP, j1, j2, [&](std::int64_t j) { evaluate_grid(c, i, j); });
  }
}

}  // namespace touchstone::gl
