#include "bounds/shape.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

namespace touchstone::bounds {
namespace {

// A side's rates must leave room in 32 bits for a tile's width and height.
constexpr int rate_bits = 22;
constexpr std::int32_t beyond_any_pixel = 1 << 30;

ShapeSide make_side(const Side& side, int x, int y, int subpixel_bits) {
  const auto rates =
      static_cast<std::uint64_t>(std::abs(side.edge.per_x) | std::abs(side.edge.per_y));
  // Rates are whole pixels, so dividing by a pixel is exact. An edge so long that it needs more
  // loses under 2^-14 of a pixel, which joins the margin.
  const int shift = std::max(subpixel_bits, static_cast<int>(std::bit_width(rates)) - rate_bits);
  const int lost = shift > subpixel_bits ? 2 * tile_side : 0;
  const Wide at_origin = side.edge.at(x, y);
  const auto threshold = [&](Wide least, int margin) {
    return static_cast<std::int32_t>(std::clamp<Wide>(((least - 1 - at_origin) >> shift) + margin,
                                                      -beyond_any_pixel, beyond_any_pixel));
  };
  return {static_cast<std::int32_t>(side.edge.per_x >> shift),
          static_cast<std::int32_t>(side.edge.per_y >> shift), threshold(side.sure, lost),
          threshold(side.possible, -lost)};
}

// How many times the triangle's doubled area its bounding box holds, less the 1 of the best shape.
// One that is longer than any viewport counts for the share of it that is left after clipping.
double thinness(const Outline& outline, int subpixel_bits) {
  const auto extent = [&](std::int64_t Corner::*axis) {
    const auto& [a, b, c] = outline.triangle;
    return static_cast<double>(std::max(a.*axis, std::max(b.*axis, c.*axis)) -
                               std::min(a.*axis, std::min(b.*axis, c.*axis)));
  };
  const double width = extent(&Corner::x);
  const double height = extent(&Corner::y);
  const double whole = width * height / to_double(outline.edges.area) - 1;
  const auto viewport = static_cast<double>(std::int64_t{2} * max_side << subpixel_bits);
  const double length = std::max(width, height);
  return length > viewport ? whole * viewport / length : whole;
}

double span(const std::array<double, 3>& values) {
  const auto& [a, b, c] = values;
  return most(a, b, c) - least(a, b, c);
}

// Makes planes from the values at a triangle's corners.
class PlaneMaker {
 public:
  using Values = std::array<double, 3>;

  PlaneMaker(const Outline& outline, int x, int y, Size target, const Profile& profile)
      : target_(target), origin_{x, y}, thinness_(thinness(outline, profile.subpixel_bits)) {
    const Edges& edges = outline.edges;
    const double scale = 1 / to_double(edges.area);
    for (int i = 0; i < 3; ++i) {
      const Edge& edge = edges.opposite[i];
      at_origin_[i] = to_double(edge.at(x, y)) * scale;
      per_x_[i] = static_cast<double>(edge.per_x) * scale;
      per_y_[i] = static_cast<double>(edge.per_y) * scale;
    }
  }

  // `kept` is the share of the values' span that is left once the triangle has been clipped.
  [[nodiscard]] Plane plane(const Values& values, double kept = 1) const {
    const auto change = [&](const Values& weights) {
      return weights[1] * (values[1] - values[0]) + weights[2] * (values[2] - values[0]);
    };
    const double at_origin = values[0] + change(at_origin_);
    const double per_x = change(per_x_);
    const double per_y = change(per_y_);
    // A GPU works from the corners or, once it has clipped them, from values on the target.
    const double magnitude = std::min(
        most(std::abs(values[0]), std::abs(values[1]), std::abs(values[2])),
        std::abs(at_origin) + std::abs(per_x) * target_.width + std::abs(per_y) * target_.height);
    // It may also count from the target's corner, through terms that cancel.
    const double terms =
        std::abs(per_x) * (origin_.x + tile_side) + std::abs(per_y) * (origin_.y + tile_side);
    return {static_cast<float>(at_origin), static_cast<float>(per_x), static_cast<float>(per_y),
            static_cast<float>((magnitude + terms / 2) * float_error + kept * setup_error(values))};
  }

  // The greatest value of a plane in the tile, or a little beyond, and on the target.
  [[nodiscard]] static double greatest_nearby(const Plane& plane) {
    return plane.at_origin +
           (std::max(plane.per_x, 0.0F) + std::max(plane.per_y, 0.0F)) * tile_side;
  }

  [[nodiscard]] double greatest_on_target(const Plane& plane) const {
    const auto rise = [](double slope, int origin, int side) {
      return slope * (slope > 0 ? side - origin : -origin);
    };
    return plane.at_origin + rise(plane.per_x, origin_.x, target_.width) +
           rise(plane.per_y, origin_.y, target_.height);
  }

  // A GPU finds a plane's slopes as differences of products, which cancel in a slanted sliver.
  [[nodiscard]] double setup_error(const Values& values) const {
    return span(values) * thinness_ * float_error;
  }

 private:
  Size target_;
  Pixel origin_;
  double thinness_;
  Values at_origin_{};
  Values per_x_{};
  Values per_y_{};
};

// The same for attributes in perspective.
class PerspectiveMaker {
 public:
  PerspectiveMaker(const PlaneMaker& maker, const Triangle& triangle)
      : maker_(maker), triangle_(triangle) {
    rhw_ = {triangle[0].rhw, triangle[1].rhw, triangle[2].rhw};
    const Plane unscaled = maker.plane(rhw_);
    // A corner just in front of the camera lies far outside the target, and its rhw may be a
    // thousand times any there. Clipping removes it before the planes are set up.
    const double error = unscaled.error;
    kept_ = std::clamp(
        (maker.greatest_on_target(unscaled) + error) / most(rhw_[0], rhw_[1], rhw_[2]), 0.0, 1.0);
    nearby_rhw_ = std::max(PlaneMaker::greatest_nearby(unscaled), 0.0) + error;
    // Scaled so that the greatest rhw on the target is about 1.
    const double scale = float_error / std::max(error, 1e-30);
    for (double& rhw : rhw_) rhw *= scale;
  }

  [[nodiscard]] Plane rhw() const { return maker_.plane(rhw_, kept_); }

  // How many pixels a GPU's clipper may move the attributes along an axis of the target, `side`
  // long. A renderer that snaps exactly cuts its own triangles.
  [[nodiscard]] float clipping_error(std::int64_t Corner::*axis, int side,
                                     const Profile& profile) const {
    // A share of what it cuts off. NVIDIA's is about 2^-19, and this allows half as much again.
    constexpr double loss = 0x1.8p-19;
    double worst = 0;
    for (const Corner& corner : triangle_) {
      const std::int64_t place = corner.*axis >> profile.subpixel_bits;
      const double cut_off =
          static_cast<double>(std::max(-place, place - side)) - profile.guard_band;
      // It works before the division by w, where a corner near the camera is not so far away.
      if (cut_off > 0) worst = std::max(worst, cut_off * std::min(nearby_rhw_ / corner.rhw, 1.0));
    }
    return profile.snap_error == 0 ? 0 : static_cast<float>(worst * loss);
  }

  [[nodiscard]] UvPlanes uv(Uv Corner::*member) const {
    const auto& [a, b, c] = triangle_;
    const PlaneMaker::Values u{(a.*member).u, (b.*member).u, (c.*member).u};
    const PlaneMaker::Values v{(a.*member).v, (b.*member).v, (c.*member).v};
    return {weighted(u),
            weighted(v),
            {static_cast<float>(span(u) * float_error), static_cast<float>(span(v) * float_error)}};
  }

  [[nodiscard]] std::array<Plane, 2> weights() const {
    // Both corners at the end of a line count as one, or their errors would add and not cancel.
    if (triangle_[1].vertex == triangle_[2].vertex) return {weighted({0, 1, 1}), Plane{}};
    return {weighted({0, 1, 0}), weighted({0, 0, 1})};
  }

 private:
  [[nodiscard]] Plane weighted(const PlaneMaker::Values& values) const {
    const auto& [a, b, c] = values;
    Plane plane = maker_.plane({a * rhw_[0], b * rhw_[1], c * rhw_[2]}, kept_);
    // Where rhw is lost in its own error, the value may be any corner's, however far that one is.
    plane.error += static_cast<float>(2 * span(values) * least_divisor);
    return plane;
  }

  const PlaneMaker& maker_;
  const Triangle& triangle_;
  PlaneMaker::Values rhw_{};
  double kept_;
  double nearby_rhw_;  // Not scaled.
};

double depth_step(const Profile& profile) {
  return profile.depth_bits == 32 ? 0 : 1.0 / (1U << profile.depth_bits);
}

// What the marks on a primitive's corners come to, at most, within a tile.
VertexMark nearby_marks(const PlaneMaker& maker, const Triangle& triangle, const Draw& draw) {
  const auto mark = [&](int corner) -> const VertexMark& {
    return draw.marks[triangle[corner].vertex];
  };
  const auto nearby = [&](float VertexMark::*error) {
    const PlaneMaker::Values values{mark(0).*error, mark(1).*error, mark(2).*error};
    const auto& [a, b, c] = values;
    return static_cast<float>(std::clamp(PlaneMaker::greatest_nearby(maker.plane(values)),
                                         least(a, b, c), most(a, b, c)));
  };
  return {
      .position_error = nearby(&VertexMark::position_error),
      .depth_error = nearby(&VertexMark::depth_error),
      .depth_steps = mark(0).depth_steps,
      .clipped = static_cast<std::uint16_t>(mark(0).clipped | mark(1).clipped | mark(2).clipped)};
}

Plane depth_plane(const PlaneMaker& maker, const Triangle& triangle, double position_error,
                  const VertexMark& marks, const Profile& profile) {
  const PlaneMaker::Values depths{triangle[0].z, triangle[1].z, triangle[2].z};
  Plane plane = maker.plane(depths);
  const double slope = std::abs(plane.per_x) + std::abs(plane.per_y);
  const double deepest =
      most(std::abs(triangle[0].z), std::abs(triangle[1].z), std::abs(triangle[2].z));
  // A GPU's step of depth bias may be the last bit of a float, or a few of its buffer's.
  const double shortest = std::min(deepest, 1.0) * 0x1p-24 - depth_bias_step;
  const double longest = std::max(4 * depth_step(profile), 0x1p-22) - depth_bias_step;
  plane.at_origin += static_cast<float>(marks.depth_steps * (longest + shortest) / 2);
  plane.error =
      static_cast<float>(profile.depth_error * std::max(deepest, 1.0) + depth_step(profile) +
                         slope * position_error + maker.setup_error(depths) + marks.depth_error +
                         std::abs(marks.depth_steps) * (longest - shortest) / 2);
  return plane;
}

std::uint64_t mix(std::uint64_t hash, float first, float second) {
  hash ^= std::uint64_t{std::bit_cast<std::uint32_t>(first)} << 32 |
          std::bit_cast<std::uint32_t>(second);
  hash *= 0x9E3779B97F4A7C15;
  return hash ^ hash >> 32;
}

std::uint32_t to_key(std::uint64_t hash) {
  return static_cast<std::uint32_t>(mix(hash + 1, 1, 1)) | 1;
}

// Dividing by w again is exact at 0; elsewhere it rounds in a way that depends on w.
std::uint32_t flat_depth_key(float z, float rhw) { return to_key(z <= 0 ? 0 : mix(0, z, rhw)); }

}  // namespace

[[gnu::flatten]] bool set_coverage(Shape& shape, const Outline& outline, const Box& clip,
                                   const Profile& profile) {
  shape.box = intersect(outline.box, clip);
  if (shape.box.empty()) return false;
  const int x = shape.box.left & -block_side;
  const int y = shape.box.top & -block_side;
  shape.side_count = 0;
  for (std::size_t i = 0; i < outline.side_count; ++i) {
    const ShapeSide side = make_side(outline.sides[i], x, y, profile.subpixel_bits);
    const int left = side.per_x * (shape.box.left - x);
    const int right = side.per_x * (shape.box.right - 1 - x);
    const int top = side.per_y * (shape.box.top - y);
    const int bottom = side.per_y * (shape.box.bottom - 1 - y);
    if (std::max(left, right) + std::max(top, bottom) <= side.possible) return false;
    shape.sides[shape.side_count] = side;
    shape.side_count += std::min(left, right) + std::min(top, bottom) <= side.sure ? 1 : 0;
  }
  return true;
}

[[gnu::flatten]] void set_attributes(Shape& shape, const Outline& outline, const Draw& draw,
                                     Size target, const Profile& profile) {
  const State& state = draw.state;
  const PlaneMaker maker(outline, shape.box.left & -block_side, shape.box.top & -block_side, target,
                         profile);
  const VertexMark marks =
      uses_marks(draw, profile) ? nearby_marks(maker, outline.triangle, draw) : VertexMark{};
  const double position_error = outline.position_error + marks.position_error;
  shape.facing = outline.facing;
  shape.has_rounded_colors = marks.clipped != 0;
  shape.position_error = static_cast<float>(position_error);
  shape.gradient_error = static_cast<float>(outline.gradient_error);
  shape.depth = depth_plane(maker, outline.triangle, position_error, marks, profile);
  const PerspectiveMaker perspective(maker, outline.triangle);
  shape.clipping_error_x = perspective.clipping_error(&Corner::x, target.width, profile);
  shape.clipping_error_y = perspective.clipping_error(&Corner::y, target.height, profile);
  shape.rhw = perspective.rhw();
  shape.weights = perspective.weights();
  const auto& [a, b, c] = outline.triangle;
  shape.color = {a.color, b.color, c.color};
  shape.specular = {a.specular, b.specular, c.specular};
  if (state.texture) shape.uv = perspective.uv(&Corner::uv);
  if (state.stage2) shape.uv2 = perspective.uv(&Corner::uv2);
}

std::uint32_t depth_key(const Draw& draw, std::size_t primitive) {
  const auto indices = primitive_vertices(draw, primitive);
  const Vertex& first = draw.vertices[indices[0]];
  std::uint64_t hash = 0;
  bool flat = true;
  for (const std::uint32_t index : indices) {
    const Vertex& vertex = draw.vertices[index];
    hash = mix(mix(hash, vertex.x, vertex.y), vertex.z, vertex.rhw);
    flat = flat && vertex.z == first.z && (vertex.z == 0 || vertex.rhw == first.rhw);
  }
  return flat ? flat_depth_key(first.z, first.rhw) : to_key(hash);
}

StoredDepth cleared_depth(float depth, const Profile& profile) {
  // A clear and a fragment may round the same depth to different whole steps.
  const auto step = static_cast<float>(depth == 0 || depth == 1 ? 0 : depth_step(profile));
  return {std::max(depth - step, 0.0F), std::min(depth + step, 1.0F),
          step == 0 ? flat_depth_key(depth, 1) : no_depth_key};
}

}  // namespace touchstone::bounds
