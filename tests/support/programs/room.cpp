#include "support/programs/room.hpp"

#include <algorithm>

#include "core/vector_math.hpp"

namespace touchstone::trial {
namespace {

float cosine(float turns) { return wave(turns + 0.25F); }

ProgramDraw placed(ProgramDraw draw, const Matrix& to_clip, const BoundProgram& fragment,
                   Vec3 offset, float tiling) {
  draw.vertex = shader("mesh.vert")
                    .set("to_clip", to_clip)
                    .set("offset", {offset.x, offset.y, offset.z})
                    .set("tiling", {tiling});
  draw.fragment = fragment;
  return draw;
}

}  // namespace

Matrix camera(Vec3 from, Vec3 target, float spread, Size size) {
  constexpr float nearest_distance = 1;
  constexpr float farthest_distance = 40;
  constexpr float depth_scale = farthest_distance / (farthest_distance - nearest_distance);
  const float aspect = static_cast<float>(size.width) / static_cast<float>(size.height);
  const Vec3 forward = unit(target - from);
  const Vec3 right = unit(cross(forward, {0, 1, 0}));
  const std::array rows{right / (spread * aspect), cross(forward, right) / spread,
                        forward * depth_scale, forward};
  Matrix matrix{};
  for (std::size_t row = 0; row < 4; ++row) {
    matrix[row] = rows[row].x;
    matrix[4 + row] = rows[row].y;
    matrix[8 + row] = rows[row].z;
    matrix[12 + row] = -dot(rows[row], from);
  }
  matrix[14] -= nearest_distance * depth_scale;
  return matrix;
}

Matrix room_camera(Size size) { return camera({eye[0], eye[1], eye[2]}, {0, 0.6F, 0}, 0.4F, size); }

ProgramDraw mesh(std::string name, Size quads, const SurfaceShape& shape) {
  std::array<std::vector<float>, 4> streams;
  const auto append = [&](std::size_t stream, Vec3 v) {
    streams[stream].insert(streams[stream].end(), {v.x, v.y, v.z});
  };
  std::vector<std::uint32_t> indices;
  const auto row = static_cast<std::uint32_t>(quads.width + 1);
  for (int y = 0; y <= quads.height; ++y) {
    for (int x = 0; x <= quads.width; ++x) {
      const float u = static_cast<float>(x) / static_cast<float>(quads.width);
      const float v = static_cast<float>(y) / static_cast<float>(quads.height);
      constexpr float step = 0.002F;
      const float off_pole = std::clamp(v, step, 1 - step);
      const Vec3 tangent = unit(shape(u + step, off_pole) - shape(u - step, off_pole));
      append(0, shape(u, v));
      append(1, unit(cross(shape(u, v + step) - shape(u, v - step), tangent)));
      append(2, {u, v, 0});
      append(3, tangent);
      if (x == quads.width || y == quads.height) continue;
      const std::uint32_t first = y * row + x;
      indices.insert(indices.end(),
                     {first, first + row, first + 1, first + 1, first + row, first + row + 1});
    }
  }
  ProgramDraw draw{
      .name = std::move(name),
      .state = {.depth_test = Compare::less, .depth_write = true, .cull = Cull::clockwise},
      .indices = std::move(indices)};
  for (std::uint32_t location = 0; location < streams.size(); ++location) {
    draw.attributes.push_back(float_attribute(location, 3, std::move(streams[location])));
  }
  return draw;
}

ProgramDraw ground(Size quads) {
  return mesh("floor", quads, [](float u, float v) { return Vec3{16 * u - 8, 0, 16 * v - 12}; });
}

ProgramDraw ring(Size quads) {
  return mesh("ring", quads, [](float u, float v) {
    const float radius = 0.75F + 0.3F * wave(v);
    const Vec3 flat{radius * wave(u), 0.3F * cosine(v), radius * cosine(u)};
    return Vec3{flat.x, 0.8F * flat.y - 0.6F * flat.z, 0.6F * flat.y + 0.8F * flat.z};
  });
}

std::vector<ProgramDraw> walls(const Matrix& to_clip, const BoundProgram& fragment) {
  static const ProgramDraw floor = mesh("floor", {8, 8}, [](float u, float v) {
    return Vec3{16 * u - 8, 0, 7 * v - 3};
  });
  static const ProgramDraw wall = mesh("wall", {8, 4}, [](float u, float v) {
    return Vec3{16 * u - 8, 7 - 7 * v, -3};
  });
  return {placed(floor, to_clip, fragment, {}, 3), placed(wall, to_clip, fragment, {}, 2)};
}

std::vector<ProgramDraw> ornaments(const Matrix& to_clip, const BoundProgram& fragment) {
  static const ProgramDraw ball = mesh("ball", {32, 16}, [](float u, float v) {
    return Vec3{-wave(v / 2) * wave(u), cosine(v / 2), -wave(v / 2) * cosine(u)};
  });
  static const ProgramDraw torus = ring({32, 16});
  return {placed(ball, to_clip, fragment, {-1.2F, 1.02F, 0}, 1),
          placed(torus, to_clip, fragment, {1.3F, 0.8F, 0.6F}, 1)};
}

float tile_height(Vec3 uv) {
  const float both = wave(uv.x * 2) * wave(uv.y);
  return both * both * (2 - both * both);
}

TextureRef tile_colors(TexelFormat format) {
  return picture({128, 128}, format, Levels::all, [](Vec3 uv) {
    const float light = 0.8F + 0.2F * tile_height(uv);
    return Channels{light * (0.86F + 0.1F * wave(uv.x)), light * (0.78F + 0.08F * wave(uv.y)),
                    light * (0.68F - 0.12F * wave(uv.x + uv.y)), 1};
  });
}

TextureRef tile_bumps() {
  return picture({128, 128}, TexelFormat::rgba8, Levels::all, [](Vec3 uv) {
    const float height = tile_height(uv);
    const Vec3 normal = unit({height - tile_height(uv + Vec3{0.004F, 0, 0}),
                              height - tile_height(uv + Vec3{0, 0.004F, 0}), 0.2F});
    return Channels{0.5F + normal.x / 2, 0.5F + normal.y / 2, 0.5F + normal.z / 2, height};
  });
}

}  // namespace touchstone::trial
