// The part of Outliner for points and lines, which each driver draws by a rule of its own.
#include <algorithm>
#include <cmath>

#include "bounds/outline.hpp"
#include "core/line_pixels.hpp"

namespace touchstone::bounds {
namespace {

bool are_reversed(const Edge& a, const Edge& b) {
  return a.per_x == -b.per_x && a.per_y == -b.per_y && a.at_origin == -b.at_origin;
}

// The change in a side's function over one pixel across it.
double per_pixel(const Side& side) {
  return std::max(length(side.edge.per_x), length(side.edge.per_y));
}

// The whole sizes that a driver may give a point or a line. It may round to eighths first,
// and ties go either way.
struct WholeSizes {
  double least;
  double most;
};
WholeSizes whole_sizes(double size) {
  constexpr double reach = 0.5 + 1.0 / 16;
  return {std::max(std::ceil(size - reach), 1.0), std::max(std::floor(size + reach), 1.0)};
}

}  // namespace

// A line has its two long sides first, and then its ends.
[[gnu::flatten]] void Outliner::outline_thin(Outline& outline, const Draw& draw,
                                             std::size_t primitive,
                                             const Triangle& other_half) const {
  const auto& [a, b, c] = outline.triangle;
  const Reach widest =
      wider(reach(draw, a.vertex), reach(draw, b.vertex != a.vertex ? b.vertex : c.vertex));
  const Edges other(other_half, profile_.subpixel_bits);
  std::size_t last = outline.sides.size();
  const auto add_outer_sides = [&](const Triangle& corners, const Edges& half, const Edges& rest) {
    for (std::size_t i = 0; i < 3; ++i) {
      const auto is_diagonal = [&](const Edge& twin) {
        return are_reversed(half.opposite[i], twin);
      };
      if (std::ranges::any_of(rest.opposite, is_diagonal)) continue;
      const bool is_end = corners[(i + 1) % 3].vertex == corners[(i + 2) % 3].vertex;
      outline.sides[is_end ? --last : outline.side_count++] = side(half.opposite[i], widest);
    }
  };
  add_outer_sides(outline.triangle, outline.edges, other);
  add_outer_sides(other_half, other, outline.edges);
  outline.side_count = outline.sides.size();
  outline.position_error = position_error(widest);

  const bool is_own_rule = profile_.line_error == 0;
  if (draw.primitive == Primitive::points) {
    if (!is_own_rule) loosen_point(outline, draw);
  } else if (is_own_rule) {
    end_line_exactly(outline, draw, primitive);
  } else {
    loosen_line(outline, draw, primitive);
  }
}

void Outliner::end_line_exactly(Outline& outline, const Draw& draw, std::size_t primitive) const {
  const auto ends = primitive_vertices(draw, primitive);
  const auto end = [&](int which) {
    const Vertex& vertex = draw.vertices[ends[which]];
    return LineEnd{snap(vertex.x) + snap(static_cast<float>(deviation_.shift_x)),
                   snap(vertex.y) + snap(static_cast<float>(deviation_.shift_y))};
  };
  const LinePixels line(end(0), end(1), line_thickness(draw.state));
  Box own = line.turned(outline.box);
  own.left = line.first();
  own.right = line.end();
  outline.box = line.turned(own);
  outline.side_count = 2;
  // A pixel past an end has that end's values.
  const auto along = [&](int which) {
    return std::ldexp(static_cast<double>(line.steep() ? end(which).y : end(which).x),
                      -reference_subpixel_bits);
  };
  const auto [from, to] = std::minmax({along(0), along(1)});
  outline.position_error += most(0.0, from - line.first(), line.end() - 1 - to);
}

// The driver's own rule may light any pixel near the line. It lights one in each column, so one
// that is the only candidate there is sure. A line that is clipped has none, since a wide one
// is clipped along its middle.
void Outliner::loosen_line(Outline& outline, const Draw& draw, std::size_t primitive) const {
  const auto ends = primitive_vertices(draw, primitive);
  const int thickness = line_thickness(draw.state);
  const WholeSizes widths = whole_sizes(draw.state.line_width);
  const bool has_sure_pixels = !may_be_clipped(draw, ends[0]) && !may_be_clipped(draw, ends[1]);
  // A wide one may be a rectangle, which is thicker on a slant and has slanted ends.
  const Side& along = outline.sides[0];
  const double slope =
      std::min(length(along.edge.per_x), length(along.edge.per_y)) / per_pixel(along);
  const double radius = widths.most > 1 ? 0.5 * widths.most : 0;
  const double stretch = std::sqrt(1 + slope * slope);
  for (std::size_t i = 0; i < outline.sides.size(); ++i) {
    Side& side = outline.sides[i];
    const double error = i < 2 ? profile_.line_error : end_error() + radius * slope / stretch;
    const double thicker = i < 2 ? radius * (stretch - 1) + (widths.most - thickness) / 2 : 0;
    const double thinner = i < 2 ? (thickness - widths.least) / 2 : 0;
    side.possible -= whole((error + thicker) * per_pixel(side));
    side.sure = has_sure_pixels ? side.sure + whole((error + thinner) * per_pixel(side))
                                : outline.edges.area + 1;
  }
  // It may take attributes from the nearest point of the line, which halves a diagonal's gradients.
  outline.position_error += end_error() + radius * slope;
  outline.gradient_error = 0.5;
}

// The driver's own points settle ties in their own way, and may have a whole size. One whose center
// is off the target may be left out.
void Outliner::loosen_point(Outline& outline, const Draw& draw) const {
  const double size = point_radius(draw.state) / 8.0;
  const double given = draw.state.point_size;
  const WholeSizes rounded = whole_sizes(given);
  const double shrinks = (size - least(size, given, rounded.least)) / 2;
  const double grows = (most(size, given, rounded.most) - size) / 2;
  outline.may_vanish = given < 1 || (given > 1 && may_be_clipped(draw, outline.triangle[0].vertex));
  for (Side& side : outline.sides) {
    const auto by = [&](double pixels) { return pixels > 0 ? whole(pixels * per_pixel(side)) : 0; };
    side.sure =
        outline.may_vanish ? outline.edges.area + 1 : std::max<Wide>(side.sure, 1) + by(shrinks);
    side.possible = std::min<Wide>(side.possible, 0) - by(grows);
  }
}

}  // namespace touchstone::bounds
