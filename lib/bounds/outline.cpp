#include "bounds/outline.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace touchstone::bounds {
namespace {

// A center exactly on the border may be left out.
Box centers_within(double left, double top, double right, double bottom) {
  const auto after = [](double place) { return static_cast<int>(nearest_whole(place + 0.5)); };
  return {after(left), after(top), after(right), after(bottom)};
}

// How far from the middle of a side a corner escapes clipping.
double unclipped_half(int side, const Profile& profile) {
  const double half = 0.5 * side + profile.guard_band;
  // A viewport may lie half a pixel off center, and a line's corners as far from its ends.
  return profile.viewport_side == 0 ? half : std::min(half, 0.5 * profile.viewport_side - 1);
}

}  // namespace

Coverage Outline::at(int x, int y) const {
  Coverage coverage = box.contains(x, y) ? Coverage::sure : Coverage::none;
  for (std::size_t i = 0; i < side_count; ++i) {
    const Wide value = sides[i].edge.at(x, y);
    if (value < sides[i].possible) return Coverage::none;
    if (value < sides[i].sure) coverage = std::min(coverage, Coverage::possible);
  }
  return coverage;
}

Outline Outline::at_sample(SampleOffset offset) const {
  Outline moved = *this;
  for (Side& side : std::span(moved.sides).first(side_count)) {
    // A pixel has at least 16 sub-pixel steps, so this is exact.
    side.edge.at_origin += side.edge.per_x / 16 * offset.x + side.edge.per_y / 16 * offset.y;
  }
  return moved;
}

void Outline::blur(double pixels) {
  for (Side& side : std::span(sides).first(side_count)) {
    const Wide change = whole((length(side.edge.per_x) + length(side.edge.per_y)) * pixels);
    side.sure += change;
    side.possible -= change;
  }
}

bool Outline::is_exact() const {
  return std::all_of(sides.begin(), sides.begin() + side_count,
                     [](const Side& side) { return side.sure == side.possible; });
}

// The two rules differ only for a level edge that runs exactly through a row of centers.
bool depends_on_fill_rule(const Outline& outline, const Box& clip) {
  for (std::size_t i = 0; i < outline.side_count; ++i) {
    const auto& [edge, sure, possible] = outline.sides[i];
    if (edge.per_x != 0 || sure != possible) continue;
    const double row = nearest_whole(-to_double(edge.at_origin) / static_cast<double>(edge.per_y));
    if (row >= clip.top && row < clip.bottom && edge.at(0, static_cast<int>(row)) == 0) return true;
  }
  return false;
}

Outliner::Outliner(Size target, const Profile& profile, FillRule rule, const Deviation& deviation)
    : target_(target),
      profile_(profile),
      deviation_(deviation),
      fills_bottom_((rule == FillRule::bottom_left) != deviation.swaps_top_and_bottom_edges),
      pixel_(1 << profile.subpixel_bits),
      step_(1 / pixel_),
      box_margin_((2 + profile.snap_error) * step_ + max_side * float_error),
      unclipped_x_(unclipped_half(target.width, profile)),
      unclipped_y_(unclipped_half(target.height, profile)),
      least_position_error_(
          std::clamp<double>(std::max(target.width, target.height) + profile.guard_band, 256,
                             2 * max_side) *
          float_error) {}

[[gnu::flatten]] Box Outliner::rough_box(const Draw& draw, std::size_t primitive,
                                         double slack) const {
  const auto [i, j, k] = primitive_vertices(draw, primitive);
  const Vertex& a = draw.vertices[i];
  const Vertex& b = draw.vertices[j];
  const Vertex& c = draw.vertices[k];
  const double left = least(a.x, b.x, c.x);
  const double top = least(a.y, b.y, c.y);
  const double right = most(a.x, b.x, c.x);
  const double bottom = most(a.y, b.y, c.y);
  const double extent = std::max(std::max(-left, right), std::max(-top, bottom));
  if (extent > coordinate_limit || std::isnan(a.x + a.y + b.x + b.y + c.x + c.y)) return {};
  double margin = box_margin_ + slack + extent * float_error;
  if (is_thin(draw.primitive)) margin += thin_margin(draw);
  if (uses_marks(draw, profile_)) {
    margin += most(draw.marks[i].position_error, draw.marks[j].position_error,
                   draw.marks[k].position_error);
  }
  return centers_within(left + deviation_.shift_x - margin, top + deviation_.shift_y - margin,
                        right + deviation_.shift_x + margin, bottom + deviation_.shift_y + margin);
}

// How many pixels from its vertices a point or line may reach. A wide line may be a rectangle.
double Outliner::thin_margin(const Draw& draw) const {
  const bool is_line = draw.primitive == Primitive::lines;
  const double width = is_line ? line_thickness(draw.state) : double{draw.state.point_size};
  return end_error() + profile_.line_error + (is_line ? 0.5 : 0) + (width > 1 ? 0.75 * width : 0);
}

bool Outliner::may_be_clipped(const Draw& draw, std::uint32_t index) const {
  const Vertex& vertex = draw.vertices[index];
  const auto from_middle = [](double position, int side) {
    return std::abs(position + 0.5 - 0.5 * side);
  };
  return from_middle(vertex.x + deviation_.shift_x, target_.width) > unclipped_x_ ||
         from_middle(vertex.y + deviation_.shift_y, target_.height) > unclipped_y_ ||
         (uses_marks(draw, profile_) && draw.marks[index].clipped != 0);
}

Outliner::Reach Outliner::reach(const Draw& draw, std::uint32_t index) const {
  const Vertex& vertex = draw.vertices[index];
  const double marked = uses_marks(draw, profile_) ? draw.marks[index].position_error * pixel_ : 0;
  if (may_be_clipped(draw, index)) {
    const double extent = std::max(std::abs(vertex.x), std::abs(vertex.y));
    const double steps = 1 + profile_.snap_error + extent * float_error * pixel_ + marked;
    return {steps, steps, marked};
  }
  if (profile_.snap_error == 0) return {};
  const auto along = [&](double position, int side) {
    const double steps = position * pixel_;
    const double error = profile_.snap_error + side * float_error * pixel_ + marked;
    return nearest_whole(std::abs(steps - nearest_whole(steps)) + error);
  };
  return {along(vertex.x, target_.width), along(vertex.y, target_.height), marked};
}

// The most that moving the edge by `reach` changes its function.
double Outliner::margin(const Edge& edge, Reach reach) const {
  return (length(edge.per_x) * reach.x + length(edge.per_y) * reach.y) * step_;
}

Side Outliner::side(const Edge& edge, Reach reach) const {
  const double change = margin(edge, reach);
  const Edge mirrored{deviation_.swaps_left_and_right_edges ? -edge.per_x : edge.per_x,
                      fills_bottom_ ? -edge.per_y : edge.per_y, 0};
  const int exact = mirrored.is_top_or_left() ? 0 : 1;
  return change > 0 ? Side{edge, whole(change), -whole(change)} : Side{edge, exact, exact};
}

double Outliner::position_error(Reach reach) const {
  // Some GPUs interpolate between the corners as they were before snapping. What the marks add
  // varies across a primitive, and so is left to each tile.
  const double snapping = std::max(reach.x, reach.y) - reach.marked + std::min(reach.marked, 1.0);
  return std::max(snapping, profile_.snap_error > 0 ? 0.5 : 0.0) * step_ + least_position_error_;
}

bool Outliner::outline_triangle(Outline& outline, const Draw& draw, bool culled) const {
  std::array<Reach, 3> reaches;
  for (int i = 0; i < 3; ++i) reaches[i] = reach(draw, outline.triangle[i].vertex);
  const Reach widest = wider(reaches[0], wider(reaches[1], reaches[2]));
  double perimeter = 0;
  double area_error = 0;
  for (const Edge& edge : outline.edges.opposite) {
    perimeter += length(edge.per_x) + length(edge.per_y);
    area_error += margin(edge, widest);
  }
  const double area = to_double(outline.edges.area);
  const bool may_turn_over = area <= area_error;
  if (culled && !may_turn_over) return false;
  if (may_turn_over) outline.facing = {true, true};
  outline.side_count = 3;
  for (int i = 0; i < 3; ++i) {
    const Reach ends = wider(reaches[(i + 1) % 3], reaches[(i + 2) % 3]);
    outline.sides[i] = side(outline.edges.opposite[i], may_turn_over ? widest : ends);
  }
  outline.position_error = position_error(widest);
  outline.gradient_error = (outline.position_error + widest.marked * step_) * perimeter / area;
  return true;
}

[[gnu::flatten]] std::optional<Outline> Outliner::outline(const Draw& draw,
                                                          std::size_t primitive) const {
  // Culling waits, since a GPU may find that a sliver faces the other way.
  Assembled assembled = assemble(draw, primitive, profile_.subpixel_bits, Cull::none);
  std::optional<Outline> outline;
  if (assembled.count == 0) return outline;
  if (deviation_.shift_x != 0 || deviation_.shift_y != 0) shift(assembled);
  const Triangle& triangle = assembled.triangles[0];
  outline.emplace(triangle, profile_.subpixel_bits, rough_box(draw, primitive));
  outline->facing = {!assembled.back, assembled.back};
  if (is_thin(draw.primitive)) {
    outline_thin(*outline, draw, primitive, assembled.triangles[1]);
    return outline;
  }
  const bool clockwise = triangle[1].vertex == primitive_vertices(draw, primitive)[1];
  const bool culled = draw.state.cull == (clockwise ? Cull::clockwise : Cull::counter_clockwise);
  if (!outline_triangle(*outline, draw, culled)) outline.reset();
  return outline;
}

void Outliner::shift(Assembled& assembled) const {
  for (std::size_t i = 0; i < assembled.count; ++i) {
    for (Corner& corner : assembled.triangles[i]) {
      corner.x += static_cast<std::int64_t>(deviation_.shift_x * pixel_);
      corner.y += static_cast<std::int64_t>(deviation_.shift_y * pixel_);
    }
  }
}

}  // namespace touchstone::bounds
