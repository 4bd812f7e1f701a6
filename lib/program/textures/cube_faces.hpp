// How the faces of a cube lie, and meet.
#pragma once

#include <algorithm>
#include <array>

namespace touchstone::program {

/// A coordinate of a direction, or its negative.
struct SignedAxis {
  int axis;
  int sign;
};

/// What runs to the right and down on each face. Face f looks along the axis f / 2.
inline constexpr std::array<std::array<SignedAxis, 2>, 6> face_axes{{{{{2, -1}, {1, -1}}},
                                                                     {{{2, 1}, {1, -1}}},
                                                                     {{{0, 1}, {2, 1}}},
                                                                     {{{0, 1}, {2, -1}}},
                                                                     {{{0, 1}, {1, -1}}},
                                                                     {{{0, -1}, {1, -1}}}}};

struct CubeTexel {
  int face;
  int x;
  int y;
};

/// The texel that stands for one just past a face's edge. Past a corner, it is the one to the side.
constexpr CubeTexel across_edge(CubeTexel texel, int side) {
  const auto is_inside = [&](int index) { return index >= 0 && index < side; };
  if (is_inside(texel.x) && is_inside(texel.y)) return texel;
  if (!is_inside(texel.x)) texel.y = std::clamp(texel.y, 0, side - 1);
  // Its center in half texels, folded over the edge.
  const auto [right, down] = face_axes[texel.face];
  std::array<int, 3> center{};
  center[texel.face / 2] = texel.face % 2 == 0 ? side - 1 : 1 - side;
  center[right.axis] = right.sign * (2 * texel.x + 1 - side);
  center[down.axis] = down.sign * (2 * texel.y + 1 - side);
  const int axis = is_inside(texel.x) ? down.axis : right.axis;
  const int face = 2 * axis + (center[axis] < 0 ? 1 : 0);
  const auto index = [&](SignedAxis along) {
    return (along.sign * center[along.axis] + side - 1) / 2;
  };
  return {face, index(face_axes[face][0]), index(face_axes[face][1])};
}

}  // namespace touchstone::program
