#include "bounds/shape.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

#include "bounds/planes.hpp"
#include "software/workspace.hpp"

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
  VertexMark worst{.position_error = nearby(&VertexMark::position_error),
                   .depth_error = nearby(&VertexMark::depth_error),
                   .depth_steps = mark(0).depth_steps};
  for (int corner = 0; corner < 3; ++corner) {
    worst.clipped |= mark(corner).clipped;
    worst.uv_error = std::max(worst.uv_error, mark(corner).uv_error);
    std::ranges::transform(worst.color_errors, mark(corner).color_errors,
                           worst.color_errors.begin(), std::ranges::max);
  }
  return worst;
}

std::array<std::int16_t, 4> color_errors(const VertexMark& marks, const Triangle& triangle) {
  const auto& [a, b, c] = triangle;
  const std::uint32_t varying = (a.color ^ b.color) | (a.color ^ c.color) |
                                (a.specular ^ b.specular) | (a.specular ^ c.specular);
  // Our clipper rounds the colors of a corner that it makes, and a GPU's keeps more bits.
  const int rounding = marks.clipped != 0 && varying != 0 ? software::one_step / 2 : 0;
  std::array<std::int16_t, 4> errors{};
  std::ranges::transform(marks.color_errors, errors.begin(), [&](int error) {
    return static_cast<std::int16_t>(
        std::min(error * software::one_step / 256 + rounding, int{software::white_shade}));
  });
  return errors;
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

[[gnu::flatten]] bool set_coverage(Cover& cover, const Outline& outline, const Box& clip,
                                   const Profile& profile) {
  cover.box = intersect(outline.box, clip);
  if (cover.box.empty()) return false;
  const auto [x, y] = cover.origin();
  cover.side_count = 0;
  for (std::size_t i = 0; i < outline.side_count; ++i) {
    const ShapeSide side = make_side(outline.sides[i], x, y, profile.subpixel_bits);
    const int left = side.per_x * (cover.box.left - x);
    const int right = side.per_x * (cover.box.right - 1 - x);
    const int top = side.per_y * (cover.box.top - y);
    const int bottom = side.per_y * (cover.box.bottom - 1 - y);
    if (std::max(left, right) + std::max(top, bottom) <= side.possible) return false;
    cover.sides[cover.side_count] = side;
    cover.side_count += std::min(left, right) + std::min(top, bottom) <= side.sure ? 1 : 0;
  }
  return true;
}

[[gnu::flatten]] void set_attributes(Shape& shape, const Outline& outline, const Draw& draw,
                                     Size target, const Profile& profile) {
  const State& state = draw.state;
  const PlaneMaker maker(outline, shape.origin(), target, profile);
  const VertexMark marks =
      uses_marks(draw, profile) ? nearby_marks(maker, outline.triangle, draw) : VertexMark{};
  const double position_error = outline.position_error + marks.position_error;
  shape.facing = outline.facing;
  shape.color_errors = color_errors(marks, outline.triangle);
  shape.uv_error = marks.uv_error;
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
  std::uint64_t hash = std::uint64_t{draw.tie_group} << 1 | (draw.state.centered_samples ? 1U : 0U);
  bool flat = true;
  for (const std::uint32_t index : indices) {
    const Vertex& vertex = draw.vertices[index];
    hash = mix(mix(hash, vertex.x, vertex.y), vertex.z, vertex.rhw);
    flat = flat && vertex.z == first.z && (vertex.z == 0 || vertex.rhw == first.rhw);
  }
  return flat ? flat_depth_key(first.z, first.rhw) : to_key(hash);
}

double depth_step(const Profile& profile) {
  return profile.depth_bits == 32 ? 0 : 1.0 / (1U << profile.depth_bits);
}

StoredDepth cleared_depth(float depth, const Profile& profile) {
  // A clear and a fragment may round the same depth to different whole steps.
  const auto step = static_cast<float>(depth == 0 || depth == 1 ? 0 : depth_step(profile));
  return {std::max(depth - step, 0.0F), std::min(depth + step, 1.0F),
          step == 0 ? flat_depth_key(depth, 1) : no_depth_key};
}

}  // namespace touchstone::bounds
