#include "geometry/widening.hpp"

#include <algorithm>
#include <cmath>

#include "core/triangles.hpp"
#include "geometry/varyings.hpp"

namespace touchstone::geometry {
namespace {

constexpr float least_point_size = 0.125F;
constexpr float greatest_point_size = 1024;

// How many pixels a GPU's edge of a smooth line may be from ours. The area that a slanted edge
// covers differs from our ramp by up to 0.043, and a width may be rounded to eighths.
constexpr double line_edge_error = 0.1;
// The same for a smooth point, which each driver filters in its own way, or not at all.
constexpr double point_edge_error = 0.8;
// A joint that opens by no more pixels than this adds little to line_edge_error.
constexpr double slight_kink = 0.02;

// What is in doubt about a new corner, beyond what is about the vertex that it comes from.
struct Doubt {
  double position = 0;                  // In pixels.
  std::array<double, 2> coordinates{};  // Of gl_PointCoord.
  std::uint32_t other_end = 0;          // Of its line.
  double share = 0;                     // Of the way there, from which its values may come.
  double depth_share = 0;               // The same for its depth.
};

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
        add_line(number);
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
                                           const Pair& coordinates, const Doubt& doubt = {}) {
    if (!draw_.marks.empty()) doubts_.push_back(doubt);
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
    const Vertex& center = draw_.vertices[index];
    if (how_.liberty == Liberty::points) return add_drivers_point(index, size);
    const double radius = nearest_whole(double{size} * 8) / 16;
    const Pair place{snapped(center.x), snapped(center.y)};
    // A GPU snaps more finely, and settles a tie in its own way.
    const double moved = std::max(std::abs(place[0] - center.x), std::abs(place[1] - center.y));
    add_square(index, place, radius, 0.5, {moved + std::abs(radius - size / 2.0) + 1.0 / 256});
  }

  // `reach` is how far gl_PointCoord runs from the middle.
  void add_square(std::uint32_t index, const Pair& center, double radius, double reach,
                  const Doubt& doubt) {
    for (const auto& [x, y] : {Pair{-1, -1}, Pair{1, -1}, Pair{1, 1}, Pair{-1, 1}}) {
      add(index, {center[0] + x * radius, center[1] + y * radius},
          {0.5 + x * reach, 0.5 + y * reach}, doubt);
    }
    join_four();
  }

  void add_drivers_point(std::uint32_t index, double size) {
    const Pair center{draw_.vertices[index].x, draw_.vertices[index].y};
    if (how_.smooth_points) {
      // It may be as large as a disc two pixels across.
      const double radius = std::max(size, 1.0) / 2 + 1;
      const double error = (point_edge_error + std::max(2 - size, 0.0) / 2) / size;
      return add_square(index, center, radius, radius / size, {.coordinates = {error, error}});
    }
    const double radius = std::max(nearest_whole(size), 1.0) / 2;
    // A tie in size goes either way. With samples it may be a disc, whose edge lies 0.3 of its
    // radius inside the corners.
    const double tie = std::abs(2 * radius - size) > 0.5 - 1.0 / 16 && size > 1 ? 0.5 : 0;
    const double error = how_.multisampled ? 0.5 + 0.3 * radius : tie + 1.0 / 256;
    add_square(index, center, radius, 0.5, {error});
  }

  void add_line(std::size_t number) {
    const std::uint32_t first = primitive_vertices(draw_, number)[0];
    const std::uint32_t second = primitive_vertices(draw_, number)[1];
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
    const Segment line{{first, second}, {from, to}, {dx, dy}, length};
    if (how_.liberty == Liberty::lines && how_.smooth_lines) return add_faded_line(line, number);
    add_rectangle(line, draw_.state.line_width / 2.0, {0, 0, start}, {1, 0, along_},
                  draw_.marks.empty() ? Doubt{} : doubt_of_line(number, length));
  }

  [[nodiscard]] Doubt doubt_of_line(std::size_t number, double length) const {
    // A GPU may round the width to eighths, and snaps the ends before it widens them.
    const bool is_rounded = std::fmod(draw_.state.line_width, 0.125F) != 0;
    const double moved = !how_.multisampled ? 0 : is_rounded ? 1.0 / 16 : 1.0 / 64;
    if (!how_.smooth_lines) return {moved};
    // Near a joint, it may take a pixel from the line on the other side.
    const double kink = std::max(kink_at(number).value_or(0), kink_at(number + 1).value_or(0));
    return {moved + kink, {0, line_edge_error - std::min(kink, slight_kink)}, 0, 1 / length};
  }

  struct Segment {
    std::array<std::uint32_t, 2> ends;
    std::array<Pair, 2> places;
    Pair change;
    double length;
  };

  // A side of a rectangle that crosses a line: so many pixels on from one of its ends, with that
  // first coordinate.
  struct Rung {
    std::size_t end;
    double on;
    double along;
  };

  void add_rectangle(const Segment& line, double half_width, const Rung& before, const Rung& after,
                     Doubt doubt) {
    const double x = line.change[0] / line.length;
    const double y = line.change[1] / line.length;
    const auto add_corner = [&](const Rung& rung, double across) {
      const Pair& place = line.places[rung.end];
      doubt.other_end = line.ends[1 - rung.end];
      add(line.ends[rung.end],
          {place[0] - y * across + x * rung.on, place[1] + x * across + y * rung.on},
          {rung.along, across}, doubt);
      if (rung.on == 0) return;
      const double rise = draw_.vertices[line.ends[1]].z - draw_.vertices[line.ends[0]].z;
      vertices_.back().z += static_cast<float>(rise * rung.on / line.length);
    };
    add_corner(before, -half_width);
    add_corner(after, -half_width);
    add_corner(after, half_width);
    add_corner(before, half_width);
    join_four();
  }

  // If line `number` runs straight on from the one before it: how many pixels their sides are apart
  // at the joint. Some drivers cut shallow lines off along a column and steep ones along a row, so
  // the two must be of one kind. Long lines lose less if a turn counts as two ends.
  [[nodiscard]] std::optional<double> kink_at(std::size_t number) const {
    if (number == 0 || number >= primitive_count(draw_)) return std::nullopt;
    const auto end = [&](std::size_t line, std::size_t which) {
      const Vertex& vertex = draw_.vertices[primitive_vertices(draw_, line)[which]];
      return Pair{vertex.x, vertex.y};
    };
    const Pair joint = end(number, 0);
    const Pair in{joint[0] - end(number - 1, 0)[0], joint[1] - end(number - 1, 0)[1]};
    const Pair out{end(number, 1)[0] - joint[0], end(number, 1)[1] - joint[1]};
    const double across = std::abs(in[0] * out[1] - in[1] * out[0]);
    const double along = in[0] * out[0] + in[1] * out[1];
    const auto [least, most] =
        std::minmax({std::abs(in[0]) - std::abs(in[1]), std::abs(out[0]) - std::abs(out[1])});
    if (end(number - 1, 1) != joint || 7 * across >= along) return std::nullopt;
    const double turn = across / along;
    // With this much, snapping cannot change their kind, nor can two more pixels of such turns.
    const double margin = 1.0 / 128 + 3 * turn;
    if (least <= margin && most >= -margin) return std::nullopt;
    const double kink = turn * draw_.state.line_width / 2;
    const bool are_long = along > 6 * 6;
    return are_long && kink > slight_kink ? std::nullopt : std::optional(kink);
  }

  // The first coordinate is the share of the line's coverage that a pixel keeps. Where it runs into
  // the next line, that falls evenly over a pixel. At any other end it may be anything, since some
  // drivers cut a line off along a row or a column.
  void add_faded_line(const Segment& line, std::size_t number) {
    const double width = draw_.state.line_width - 1;
    // A slanted line touches pixels whose centers are up to 0.707 from it.
    const double half = std::max(width, 1.0) / 2 + 0.75;
    const auto [least, most] = std::minmax({std::abs(line.change[0]), std::abs(line.change[1])});
    // One that is under a pixel wide may be that much fainter.
    const double faintness = std::max(1 - width, 0.0);
    // A driver may filter wide lines in another way, which is brighter at their corners.
    const double fading_error = width > 2 ? 0.22 : line_edge_error;
    const double cut = 0.75 + (half - 0.5) * least / most;
    // A driver may stretch the line's values over its faded ends. Depth follows our corners, and
    // the other values stay those of the vertices.
    const auto doubt = [&](double share) {
      return Doubt{0, {share, line_edge_error}, 0, (cut + 0.5) / line.length, 0.55 / line.length};
    };
    const double away =
        how_.volume != nullptr ? how_.volume->distance_to(line.places[0], line.places[1]) : -1;
    if (away > half + cut) return;
    // Some drivers draw a line that is out of view, if its side reaches in.
    if (away > 0) return add_rectangle(line, half, {0, -cut, 1}, {1, cut, 1}, doubt(1));
    std::array<Rung, 2> inner{};
    for (std::size_t end = 0; end < 2; ++end) {
      const bool is_joined = kink_at(number + end).has_value();
      // The two rectangles at a joint differ, since the same triangles would tie in depth.
      const double reach = is_joined ? 0.7 + static_cast<double>(end) / 256 : cut;
      const double inward = end == 0 ? 1 : -1;
      const double depth = std::min(line.length / 2, is_joined ? 0.5 : cut);
      const double share = std::min(0.5 + depth, 1.0);
      const Rung outer{end, -inward * reach, is_joined ? 0.5 - reach : 0};
      const Rung rim{end, inward * depth, share};
      const Doubt at_end = doubt(is_joined ? fading_error + faintness + 1 - share : 1);
      add_rectangle(line, half, end == 0 ? outer : rim, end == 0 ? rim : outer, at_end);
      inner[end] = {end, rim.on, 1};
    }
    if (inner[0].on - inner[1].on < line.length) {
      add_rectangle(line, half, inner[0], inner[1], doubt(faintness));
    }
  }

  void add_doubts(std::span<VertexMark> marks, std::span<float> errors, std::size_t count) const {
    const std::optional<std::size_t> place = point_coordinates(draw_.program);
    for (std::size_t i = 0; i < doubts_.size(); ++i) {
      const auto& [position, coordinates, other_end, share, depth_share] = doubts_[i];
      const auto add_to = [](float& error, double more) {
        error = static_cast<float>(std::min<double>(coordinate_limit, error + more));
      };
      const std::size_t own = origins_[i];
      add_to(marks[i].position_error, position);
      if (share > 0) {
        add_to(marks[i].depth_error,
               depth_share * std::abs(draw_.vertices[own].z - draw_.vertices[other_end].z));
      }
      if (errors.empty()) continue;
      for (std::size_t k = 0; k < count && share > 0; ++k) {
        const float change =
            draw_.varyings[own * count + k] - draw_.varyings[other_end * count + k];
        add_to(errors[i * count + k], share * std::abs(change));
      }
      for (std::size_t k = 0; k < 2 && place; ++k) {
        add_to(errors[i * count + *place + k], coordinates[k]);
      }
    }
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
    std::vector<float> errors = carried(draw_.varying_errors, count);
    add_doubts(marks, errors, count);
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
    result.varying_errors = std::move(errors);
    return result;
  }

  const Draw& draw_;
  const Widening& how_;
  bool is_clockwise_ = false;
  double along_ = 0;
  Pair last_end_{};

  std::vector<Vertex> vertices_;
  std::vector<Uv> coordinates_;
  std::vector<Doubt> doubts_;  // Only if there are marks.
  std::vector<std::uint32_t> origins_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace

Draw widen(const Draw& draw, const Widening& how, std::vector<std::uint32_t>& origins) {
  return Widener(draw, how).run(origins);
}

}  // namespace touchstone::geometry
