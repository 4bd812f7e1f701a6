// The steps of the pixel rules, in order, by the names that docs/pixel-rules.md gives them.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "touchstone/frame.hpp"

namespace touchstone::specification {

/// To the nearest whole number, ties to even.
inline int round(float value) { return static_cast<int>(std::nearbyint(value)); }

// Vertices: primitives.cpp.

/// In sixteenths of a pixel.
struct Point {
  std::int64_t x = 0;
  std::int64_t y = 0;

  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
};

/// Positive if `b` lies clockwise of `a` on the screen.
inline std::int64_t cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
inline Point center(PixelPosition pixel) {
  return {std::int64_t{pixel.x} * 16, std::int64_t{pixel.y} * 16};
}

/// A vertex once it is snapped, and its wild values are replaced.
struct Corner {
  Point at;
  float z = 0;
  float rhw = 1;
  Rgba8 color{};
  Rgba8 specular{};
  std::array<Uv, 2> uv{};  ///< Of each stage.
  bool outlines_back_face = false;
};

using Triangle = std::array<Corner, 3>;

/// The indices of the vertices of each point, line or triangle.
std::vector<std::vector<std::size_t>> primitives(const Draw& draw);
/// None if the primitive is dropped.
std::vector<Corner> corners(const Draw& draw, std::span<const std::size_t> indices);

// Coverage: coverage.cpp.

std::vector<PixelPosition> triangle_pixels(Triangle triangle, Size target);
std::vector<PixelPosition> line_pixels(Point first, Point last, float line_width, Size target);
std::array<Triangle, 2> point_triangles(const Corner& vertex, float point_size);
/// One step along a line's minor axis.
Point minor_step(Point first, Point last);

// Weights, depth and detail: interpolation.cpp.

/// What a primitive's values are interpolated over.
struct Surface {
  Triangle corners;  ///< Sorted.
  bool is_line = false;
};

Surface triangle_surface(Triangle triangle);
Surface line_surface(Corner first, Corner last);

struct Weights {
  float depth = 0;
  float w1 = 0;
  float w2 = 0;
};

Weights weights(const Surface& surface, PixelPosition pixel);
/// The square of the texels, of a level 0 of size `texels`, that the pixel's block spans.
float rho2(const Surface& surface, int stage, Size texels, PixelPosition pixel);
/// In 32768ths of a level.
int detail(float rho2, const Filter& filter);

// Color: shades.hpp, sampling.cpp and shading.cpp.

/// Red, green, blue and alpha, as shades or as factors.
using Color = std::array<int, 4>;
inline constexpr int alpha = 3;

struct Sampler {
  int stage = 0;
  std::span<const Image> levels;  ///< Empty for no texture.
  Filter filter;
  Addressing address;
  Rgba8 border{};
};

Color sample(const Sampler& sampler, const Surface& surface, const Weights& at,
             PixelPosition pixel);
Color shade(const State& state, const Surface& surface, const Weights& at, const Color& texel,
            const Color& second_texel);

// The tests and blending: operations.cpp.

struct Fragment {
  Color color{};
  float depth = 0;
  bool faces_back = false;
};

struct Pixel {
  Rgba8 color{};
  float depth = 0;
  std::uint8_t stencil = 0;
};

/// What the fragment leaves in the pixel.
Pixel apply(const State& state, const Fragment& fragment, Pixel pixel);

}  // namespace touchstone::specification
