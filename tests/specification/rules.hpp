// The steps of the pixel rules, in order, by the names that docs/reference/pixel-rules.md gives
// them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "touchstone/frame.hpp"

namespace touchstone::specification {

/// To the nearest whole number, ties to even.
inline int round(float value) { return static_cast<int>(std::nearbyint(value)); }

/// NaN gives 0.
inline float saturate(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

using Word = std::uint32_t;
inline Word bits(float value) { return std::bit_cast<Word>(value); }
inline float real(Word word) { return std::bit_cast<float>(word); }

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
  std::size_t vertex = 0;  ///< Its index in the draw.
};

using Triangle = std::array<Corner, 3>;

/// The indices of the vertices of each point, line or triangle.
std::vector<std::vector<std::size_t>> primitives(const Draw& draw);
/// None if the primitive is dropped.
std::vector<Corner> corners(const Draw& draw, std::span<const std::size_t> indices);

// Coverage: coverage.cpp.

Point sample_point(PixelPosition pixel, int samples, int sample);
/// A bit for each.
unsigned covered_samples(const Triangle& triangle, PixelPosition pixel, int samples);
/// Those with any sample covered.
std::vector<PixelPosition> triangle_pixels(const Triangle& triangle, Size target, int samples);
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
  float l1 = 0;  ///< Without perspective, like the next.
  float l2 = 0;
  float rhw = 0;
};

Weights weights(const Surface& surface, Point place);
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

// The tests and blending: operations.cpp and float_colors.cpp.

struct DepthStencil {
  float depth = 0;
  std::uint8_t stencil = 0;
};

bool passes_alpha_test(const State& state, int alpha_byte);
/// Returns whether the fragment passes both, and makes their writes.
bool test_stencil_and_depth(const State& state, float depth, bool faces_back, DepthStencil& held);
int logic(LogicOp operation, int s, int d);
/// What a fragment of the fixed stages leaves in the pixel.
Rgba8 written_color(const State& state, const Color& c, Rgba8 behind);

/// The words of a texel, or the bits of its channels.
using Texel = std::array<Word, 4>;
/// What a program's color leaves in the texel.
Texel written_texel(const State& state, TexelFormat format, const Texel& color, const Texel& second,
                    Texel behind);

}  // namespace touchstone::specification
