// Generated meshes.
#include "touchstone/shapes.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdint>

#include "core/float_environment.hpp"
#include "core/portable_math.hpp"
#include "core/vector_math.hpp"
#include "touchstone/error.hpp"

namespace touchstone::shapes {
namespace {

struct Point {
  Vec3 position;
  Vec3 normal;
};

// Adds a sheet whose point at (u, v) is `point_at(u, v)`. Seen from its front, u runs right and v
// down. Where a row shrinks to a pole, the triangles with no area are left out.
template <typename PointAt>
void add_sheet(MeshData& mesh, Cells cells, PointAt point_at) {
  constexpr std::int64_t most_cells = 16'000'000;
  const auto [columns, rows] = cells;
  if (columns < 1 || rows < 1 || std::int64_t{columns} * rows > most_cells) {
    throw Error(fmt::format("expected at least 1 cell each way and at most {} in all, found {}x{}",
                            most_cells, columns, rows));
  }
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const Uv uv{static_cast<float>(column) / static_cast<float>(columns),
                  static_cast<float>(row) / static_cast<float>(rows)};
      const Point point = point_at(uv.u, uv.v);
      mesh.positions.push_back(point.position);
      mesh.normals.push_back(point.normal);
      for (auto& pass_uv : mesh.vertex_uv) pass_uv.push_back(uv);
    }
  }
  const auto stride = static_cast<std::uint32_t>(columns + 1);
  for (std::uint32_t row = 0; row < static_cast<std::uint32_t>(rows); ++row) {
    for (std::uint32_t column = 0; column + 1 < stride; ++column) {
      const std::uint32_t top = first + row * stride + column;
      const std::uint32_t bottom = top + stride;
      if (mesh.positions[top] != mesh.positions[top + 1]) {
        mesh.indices.insert(mesh.indices.end(), {top, bottom, top + 1});
      }
      if (mesh.positions[bottom] != mesh.positions[bottom + 1]) {
        mesh.indices.insert(mesh.indices.end(), {top + 1, bottom, bottom + 1});
      }
    }
  }
}

void add_rectangle(MeshData& mesh, Vec3 center, Vec3 across, Vec3 down, Cells cells = {}) {
  const Vec3 normal = cross(unit(down), unit(across));
  add_sheet(mesh, cells, [&](float u, float v) {
    return Point{center + across * (u - 0.5F) + down * (v - 0.5F), normal};
  });
}

// The point of the unit circle that many turns from (0, 1).
Vec2 on_circle(float turns) {
  const portable::SinCos angle = portable::sin_cos_degrees(360.0 * turns);
  return {static_cast<float>(angle.sin), static_cast<float>(angle.cos)};
}

// Turns a point of a profile, as (distance from the y axis, height), to `u`. The seam is at +z.
Vec3 lathe(Vec2 profile, float u) {
  const Vec2 around = on_circle(u);
  return {-around.x * profile.x, -profile.y, around.y * profile.x};
}

}  // namespace

MeshData box(Vec3 size) {
  const FloatEnvironment environment;
  const Vec3 x{size.x, 0, 0};
  const Vec3 y{0, size.y, 0};
  const Vec3 z{0, 0, size.z};
  const std::array<Mat3, 6> faces{
      {{x, y, -z}, {z, y, x}, {-x, y, z}, {-z, y, -x}, {x, -z, -y}, {x, z, y}}};
  MeshData mesh;
  for (const auto& [across, down, out] : faces) add_rectangle(mesh, out * 0.5F, across, down);
  return mesh;
}

MeshData sphere(float radius, Cells cells) {
  const FloatEnvironment environment;
  MeshData mesh;
  add_sheet(mesh, cells, [&](float u, float v) {
    const Vec3 normal = lathe(on_circle(v / 2), u);
    return Point{normal * radius, normal};
  });
  return mesh;
}

MeshData torus(float radius, float tube, Cells cells) {
  const FloatEnvironment environment;
  MeshData mesh;
  add_sheet(mesh, cells, [&](float u, float v) {
    const Vec3 normal = lathe(on_circle(v), u);
    return Point{lathe({radius, 0}, u) + normal * tube, normal};
  });
  return mesh;
}

MeshData grid(Vec2 size, Cells cells) {
  const FloatEnvironment environment;
  MeshData mesh;
  add_rectangle(mesh, {}, {size.x, 0, 0}, {0, 0, -size.y}, cells);
  return mesh;
}

MeshData quad(Vec2 size) {
  const FloatEnvironment environment;
  MeshData mesh;
  add_rectangle(mesh, {}, {size.x, 0, 0}, {0, size.y, 0});
  return mesh;
}

}  // namespace touchstone::shapes
