// Generated meshes and pictures, for test scenes.
#pragma once

#include <cstdint>

#include "touchstone/export.hpp"
#include "touchstone/image.hpp"
#include "touchstone/mesh.hpp"

/// Each is centered on the origin, faces outward, and has normals, coordinates for both passes and
/// one group. Each throws Error for a count below 1, or for over 16 million cells.
namespace touchstone::shapes {

/// How many cells a surface has, across and down its texture.
struct Cells {
  int columns = 1;
  int rows = 1;
};

/// Each face shows the whole texture.
TOUCHSTONE_API MeshData box(Vec3 size = {1, 1, 1});
/// Its poles are on the y axis.
TOUCHSTONE_API MeshData sphere(float radius = 1, Cells cells = {24, 12});
/// It runs round the y axis, `radius` from it.
TOUCHSTONE_API MeshData torus(float radius = 1, float tube = 0.25F, Cells cells = {24, 12});
/// A floor: it spans x and z, and faces up.
TOUCHSTONE_API MeshData grid(Vec2 size = {1, 1}, Cells cells = {});
/// A card: it spans x and y, and faces -z.
TOUCHSTONE_API MeshData quad(Vec2 size = {1, 1});

}  // namespace touchstone::shapes

/// Each throws Error for a size that no image can have, or for `cells` outside 1..16384.
namespace touchstone::patterns {

struct Colors {
  Rgba8 from = opaque_black;
  Rgba8 to = opaque_white;
};

/// `cells` squares each way; the top left one has the first color.
TOUCHSTONE_API Image checker(Size size, int cells = 8, Colors colors = {});
/// Smooth noise that tiles, with `cells` random values each way.
TOUCHSTONE_API Image noise(Size size, int cells = 8, std::uint32_t seed = 1, Colors colors = {});
/// A round spot, of the first color at the border and the second in the middle.
TOUCHSTONE_API Image glow(Size size, Colors colors = {{0, 0, 0, 0}, opaque_white});

}  // namespace touchstone::patterns
