// The meshes, camera and textures of the written programs. The world's y runs up.
#pragma once

#include "support/programs/trial.hpp"

namespace touchstone::trial {

/// Column by column.
using Matrix = std::array<float, 16>;

inline constexpr std::array<float, 3> eye{0, 2.2F, 4.5F};

/// To clip space, from a camera at `from` that faces `target`. Its picture is 2 * `spread` high at
/// a distance of 1, and nearer is less.
Matrix camera(Vec3 from, Vec3 target, float spread, Size size);
/// The one at `eye`.
Matrix room_camera(Size size);

/// A surface's point at (u, v). Seen from outside, u runs right and v down.
using SurfaceShape = std::function<Vec3(float u, float v)>;

/// A grid of quads, with the attributes that mesh.vert reads, and a depth test.
ProgramDraw mesh(std::string name, Size quads, const SurfaceShape& shape);
ProgramDraw ground(Size quads);
ProgramDraw ring(Size quads);

/// A floor and a wall, which fill room_camera()'s picture.
std::vector<ProgramDraw> walls(const Matrix& to_clip, const BoundProgram& fragment);
/// A ball and a ring, which stand on that floor.
std::vector<ProgramDraw> ornaments(const Matrix& to_clip, const BoundProgram& fragment);

/// The height of rounded tiles, from 0 to 1.
float tile_height(Vec3 uv);
/// Their colors, and their normals with the height in alpha.
TextureRef tile_colors(TexelFormat format = TexelFormat::rgba8);
TextureRef tile_bumps();

inline constexpr Sampling trilinear{.filter = Filter::trilinear};
inline constexpr Sampling clamped{.address = {Address::clamp}, .address_w = Address::clamp};
inline constexpr Sampling nearest{.filter = Filter::point};

}  // namespace touchstone::trial
