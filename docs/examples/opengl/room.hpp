// The room that mirror.cpp and mirror_opengl.cpp both draw: its meshes, textures and camera.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <touchstone/texture.hpp>
#include <vector>

namespace room {

inline constexpr touchstone::Size window{480, 320};
inline constexpr touchstone::Size screen_texels{128, 128};
inline constexpr touchstone::Rgba8 sky{24, 32, 56, 255};
inline constexpr touchstone::Rgba8 screen_background{10, 70, 60, 255};

using Vec3 = std::array<float, 3>;
using Matrix = std::array<float, 16>;  // Column by column, as OpenGL takes it.

struct Corner {
  Vec3 position;
  touchstone::Rgba8 color;
  std::array<float, 2> uv;
};

using Mesh = std::vector<Corner>;  // Three corners to a triangle.

inline void add_quad(Mesh& mesh, Vec3 origin, Vec3 across, Vec3 up, touchstone::Rgba8 color,
                     float tiles = 1) {
  for (const auto& [s, t] : {std::array{0.F, 0.F}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
    Corner& corner = mesh.emplace_back(Corner{origin, color, {s * tiles, t * tiles}});
    for (int i = 0; i < 3; ++i) corner.position[i] += s * across[i] + t * up[i];
  }
}

inline Mesh quad(Vec3 origin, Vec3 across, Vec3 up, touchstone::Rgba8 color, float tiles = 1) {
  Mesh mesh;
  add_quad(mesh, origin, across, up, color, tiles);
  return mesh;
}

// It reaches far behind the camera.
inline Mesh floor() { return quad({-12, 0, -2}, {24, 0, 0}, {0, 0, 24}, {255, 255, 255, 255}, 8); }
// It lies a hair under the floor, so that no GPU shows it without a depth bias.
inline Mesh decal() {
  return quad({0.5F, -0.002F, 0.4F}, {1.1F, 0, -0.3F}, {0.3F, 0, 1.1F}, {240, 190, 30, 255});
}
inline Mesh mirror() {
  return quad({-2.6F, 0.1F, -2}, {2.8F, 0, 0}, {0, 2.1F, 0}, {150, 200, 255, 48});
}
inline Mesh screen() {
  return quad({0.8F, 0.7F, -1.9F}, {1.6F, 0, 0}, {0, 1.4F, 0}, {255, 255, 255, 255});
}

inline Mesh crate() {
  Mesh mesh;
  add_quad(mesh, {-1.5F, 0.9F, -0.9F}, {0.9F, 0, 0}, {0, 0, 0.9F}, {235, 110, 90, 255});
  for (const float side : {0.F, 0.9F}) {
    add_quad(mesh, {-1.5F, 0, side - 0.9F}, {0.9F, 0, 0}, {0, 0.9F, 0}, {200, 70, 60, 255});
    add_quad(mesh, {side - 1.5F, 0, -0.9F}, {0, 0, 0.9F}, {0, 0.9F, 0}, {150, 45, 45, 255});
  }
  return mesh;
}

// What the screen shows, in clip space.
inline Mesh arrow() {
  return {{{-0.71F, -0.62F, 0}, {255, 80, 80, 255}, {}},
          {{0.77F, -0.43F, 0}, {80, 255, 80, 255}, {}},
          {{-0.06F, 0.83F, 0}, {120, 160, 255, 255}, {}}};
}

inline touchstone::TextureRef tiles() {
  touchstone::Image image({64, 64});
  for (int y = 0; y < 64; ++y) {
    for (int x = 0; x < 64; ++x) {
      image.at(x, y) = (x < 32) == (y < 32) ? touchstone::Rgba8{150, 150, 160, 255}
                                            : touchstone::Rgba8{105, 105, 120, 255};
    }
  }
  return touchstone::Texture::create(image);
}

inline Matrix operator*(const Matrix& a, const Matrix& b) {
  Matrix product{};
  for (int i = 0; i < 16; ++i) {
    for (int k = 0; k < 4; ++k) product[i] += a[4 * k + i % 4] * b[i / 4 * 4 + k];
  }
  return product;
}

inline constexpr Matrix identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

// From the room to clip space, for a camera that has gone `degrees` around it.
inline Matrix camera(float degrees) {
  const float cosine = std::cos(degrees * std::numbers::pi_v<float> / 180);
  const float sine = std::sin(degrees * std::numbers::pi_v<float> / 180);
  const Matrix turn{cosine, 0, sine, 0, 0, 1, 0, 0, -sine, 0, cosine, 0, 0, -0.6F, 0, 1};
  const Matrix tilt{1, 0, 0, 0, 0, 0.96F, 0.28F, 0, 0, -0.28F, 0.96F, 0, 0, 0, -4.5F, 1};
  constexpr float near = 0.5F;
  constexpr float far = 60;
  const Matrix lens{1.2F,
                    0,
                    0,
                    0,
                    0,
                    1.8F,
                    0,
                    0,
                    0,
                    0,
                    (near + far) / (near - far),
                    -1,
                    0,
                    0,
                    2 * near * far / (near - far),
                    0};
  return lens * tilt * turn;
}

// The same, for what is seen in the mirror.
inline Matrix reflected(const Matrix& camera) {
  return camera * Matrix{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, -4, 1};
}

}  // namespace room
