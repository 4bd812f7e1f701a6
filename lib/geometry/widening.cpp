#include "geometry/widening.hpp"

#include <algorithm>
#include <cmath>

#include "core/triangles.hpp"
#include "geometry/varyings.hpp"

namespace touchstone::geometry {
namespace {

constexpr float least_point_size = 0.125F;
constexpr float greatest_point_size = 1024;

bool is_dropped(const Vertex& vertex) {
  return !(std::abs(vertex.x) <= coordinate_limit && std::abs(vertex.y) <= coordinate_limit &&
           std::isfinite(vertex.z));
}

double snapped(float coordinate) { return nearest_whole(double{coordinate} * 16) / 16; }

class Widener {
 public:
  Widener(const Draw& draw, const Widening& how) : draw_(draw), how_(how) {}

  Draw run(std::vector<std::uint32_t>& origins) {
    const bool has_points = draw_.primitive == Primitive::points;
    const std::size_t most = primitive_count(draw_) * (stays_lines() ? 2 : 4);
    vertices_.reserve(most);
    coordinates_.reserve(most);
    origins_.reserve(most);
    indices_.reserve(stays_lines() ? most : most / 4 * 6);
    for (std::size_t number = 0; number < primitive_count(draw_); ++number) {
      const std::array<std::uint32_t, 3> ends = primitive_vertices(draw_, number);
      is_clockwise_ = (draw_.state.front_face == Winding::clockwise) != is_marked_back(draw_, ends);
      if (is_dropped(draw_.vertices[ends[0]]) || is_dropped(draw_.vertices[ends[1]])) {
        const std::uint32_t dropped = add(ends[0], {coordinate_limit * 2, 0}, {});
        indices_.insert(indices_.end(), stays_lines() ? 2 : 3, dropped);
      } else if (has_points) {
        add_point(ends[0]);
      } else {
        add_line(ends[0], ends[1]);
      }
    }
    Draw result = finished();
    origins = std::move(origins_);
    return result;
  }

 private:
  using Pair = std::array<double, 2>;

  [[nodiscard]] bool stays_lines() const {
    return draw_.primitive == Primitive::lines && !how_.rectangular_lines;
  }

  [[gnu::always_inline]] std::uint32_t add(std::uint32_t origin, const Pair& place,
                                           const Pair& coordinates) {
    Vertex& vertex = vertices_.emplace_back(draw_.vertices[origin]);
    vertex.x = static_cast<float>(place[0]);
    vertex.y = static_cast<float>(place[1]);
    coordinates_.push_back(
        {static_cast<float>(coordinates[0]), static_cast<float>(coordinates[1])});
    origins_.push_back(origin);
    return static_cast<std::uint32_t>(vertices_.size() - 1);
  }

  // The last four vertices, which run clockwise. They meet on the diagonal from the first.
  void join_four() {
    const auto first = static_cast<std::uint32_t>(vertices_.size() - 4);
    const std::uint32_t right = first + (is_clockwise_ ? 1 : 3);
    const std::uint32_t left = first + (is_clockwise_ ? 3 : 1);
    for (const std::uint32_t index : {first, right, first + 2, first, first + 2, left}) {
      indices_.push_back(index);
    }
  }

  void add_point(std::uint32_t index) {
    const float own = how_.point_sizes.empty() ? 0 : how_.point_sizes[index];
    const float size =
        own > 0 ? std::clamp(own, least_point_size, greatest_point_size) : draw_.state.point_size;
    const double radius = nearest_whole(double{size} * 8) / 16;
    const double x = snapped(draw_.vertices[index].x) - radius;
    const double y = snapped(draw_.vertices[index].y) - radius;
    for (const Pair& corner : {Pair{0, 0}, Pair{1, 0}, Pair{1, 1}, Pair{0, 1}}) {
      add(index, {x + corner[0] * 2 * radius, y + corner[1] * 2 * radius}, corner);
    }
    join_four();
  }

  void add_line(std::uint32_t first, std::uint32_t second) {
    const Pair from{draw_.vertices[first].x, draw_.vertices[first].y};
    const Pair to{draw_.vertices[second].x, draw_.vertices[second].y};
    const double dx = to[0] - from[0];
    const double dy = to[1] - from[1];
    const double length =
        stays_lines() ? std::max(std::abs(dx), std::abs(dy)) : std::sqrt(dx * dx + dy * dy);
    const double start = how_.joined_lines && from == last_end_ ? along_ : 0;
    along_ = start + length;
    last_end_ = to;
    if (stays_lines()) {
      indices_.push_back(add(first, from, {start, 0}));
      indices_.push_back(add(second, to, {along_, 0}));
      return;
    }
    if (length == 0) return;
    const double half = draw_.state.line_width / 2.0;
    const auto add_corner = [&](std::uint32_t end, const Pair& place, double along, double across) {
      add(end, {place[0] - dy / length * across, place[1] + dx / length * across}, {along, across});
    };
    add_corner(first, from, start, -half);
    add_corner(second, to, along_, -half);
    add_corner(second, to, along_, half);
    add_corner(first, from, start, half);
    join_four();
  }

  // A row of `each` elements for every new vertex.
  template <typename T>
  [[nodiscard]] std::vector<T> carried(const Buffer<T>& given, std::size_t each = 1) const {
    std::vector<T> elements(given.empty() ? 0 : origins_.size() * each);
    for (std::size_t i = 0; i * each < elements.size(); ++i) {
      std::copy_n(&given[origins_[i] * each], each, &elements[i * each]);
    }
    return elements;
  }

  Draw finished() {
    const std::size_t count = draw_.program ? varying_count(*draw_.program.program()) : 0;
    std::vector<float> varyings = carried(draw_.varyings, count);
    const std::optional<std::size_t> place = point_coordinates(draw_.program);
    if (place && (draw_.primitive == Primitive::points || how_.measures_lines)) {
      for (std::size_t i = 0; i < coordinates_.size(); ++i) {
        varyings[i * count + *place] = coordinates_[i].u;
        varyings[i * count + *place + 1] = coordinates_[i].v;
      }
    }
    std::vector<VertexMark> marks = carried(draw_.marks);
    Draw result = draw_;
    if (!stays_lines()) {
      for (VertexMark& mark : marks) mark.back = 0;
      result.primitive = Primitive::triangles;
      result.state.cull = Cull::none;
      result.state.point_size = result.state.line_width = 1;
    }
    result.vertices = std::move(vertices_);
    result.indices = std::move(indices_);
    result.uv2 = carried(draw_.uv2);
    result.marks = std::move(marks);
    result.varyings = std::move(varyings);
    result.varying_errors = carried(draw_.varying_errors, count);
    return result;
  }

  const Draw& draw_;
  const Widening& how_;
  bool is_clockwise_ = false;
  double along_ = 0;
  Pair last_end_{};

  std::vector<Vertex> vertices_;
  std::vector<Uv> coordinates_;
  std::vector<std::uint32_t> origins_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace

Draw widen(const Draw& draw, const Widening& how, std::vector<std::uint32_t>& origins) {
  return Widener(draw, how).run(origins);
}

}  // namespace touchstone::geometry
