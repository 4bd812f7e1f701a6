// One primitive within one tile, in the numbers that the kernel works with.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "bounds/outline.hpp"
#include "bounds/tile.hpp"

namespace touchstone::bounds {

/// A shape's rhw is at most about 1 on the target, and is held above this when it divides.
inline constexpr float least_divisor = 1e-12F;

/// Planes and sides count pixels from the corner of the block that holds the box's first pixel.
struct Plane {
  float at_origin;
  float per_x;
  float per_y;
  float error;  ///< What a GPU's floats may lose in evaluating it.
};

/// A pixel needs `per_x * x + per_y * y` to be above a threshold.
struct ShapeSide {
  std::int32_t per_x;
  std::int32_t per_y;
  std::int32_t sure;
  std::int32_t possible;
};

/// Each is its plane over the plane of rhw.
struct UvPlanes {
  Plane u;
  Plane v;
  Uv span_error;  ///< What is lost by a GPU that weights the differences between corners instead.
};

/// The pixels that a primitive may cover, at their centers or at one of their samples.
struct Cover {
  Box box;
  std::array<ShapeSide, 4> sides;
  std::size_t side_count;  ///< Those that cross the box.

  /// Of planes and sides.
  [[nodiscard]] Pixel origin() const { return {box.left & -block_side, box.top & -block_side}; }
  [[nodiscard]] Box box_from_origin() const {
    const auto [x, y] = origin();
    return {box.left - x, box.top - y, box.right - x, box.bottom - y};
  }

  /// From the origin, the columns of whole blocks that hold all that it may cover in the row of
  /// blocks at `y`: the first, and one past the last. A long thin shape leaves out most of its box.
  [[nodiscard]] std::pair<int, int> columns_at(int y) const {
    int first = 0;
    int end = box.right - (box.left & -block_side);
    if (end <= 2 * block_side) return {first, end};
    for (const ShapeSide& side : std::span(sides).first(side_count)) {
      const int rest = side.possible - side.per_y * (side.per_y > 0 ? y + block_side - 1 : y);
      if (side.per_x > 0) first = std::max(first, rest / side.per_x);
      if (side.per_x < 0) end = std::min(end, rest / side.per_x + 1);
    }
    return {first & -block_side, end};
  }
};

/// Members that the draw's state does not use are not set.
struct Shape : Cover {
  std::uint32_t number;  ///< Of the primitive, within the frame.
  Facing facing;
  bool fades;  ///< Where it is not sure to cover a pixel, its alpha may be any less.
  /// How far a GPU's red, green, blue and alpha may be at any corner, in the device's levels.
  std::array<std::int16_t, 4> color_errors;
  float uv_error;
  float position_error;
  float gradient_error;
  float clipping_error_x;  ///< How many pixels a GPU's clipper may move the attributes.
  float clipping_error_y;

  Plane depth;  ///< Its error is all that the profile allows.
  std::uint32_t depth_key;
  Plane rhw;
  std::array<Plane, 2> weights;        ///< Of the second and third corners, over the plane of rhw.
  std::array<std::uint32_t, 3> color;  ///< At the corners.
  std::array<std::uint32_t, 3> specular;
  UvPlanes uv;
  UvPlanes uv2;
};

/// False if no pixel of `clip`, which lies in one tile, can be covered.
bool set_coverage(Cover& cover, const Outline& outline, const Box& clip, const Profile& profile);

/// Sets the planes and the errors.
void set_attributes(Shape& shape, const Outline& outline, const Draw& draw, Size target,
                    const Profile& profile);

/// Equal for primitives whose depths tie wherever both cover a pixel.
std::uint32_t depth_key(const Draw& draw, std::size_t primitive);

/// What rounding to the depth buffer may change.
double depth_step(const Profile& profile);

StoredDepth cleared_depth(float depth, const Profile& profile);

}  // namespace touchstone::bounds
