// Tools for the generated pictures. They use only exactly rounded arithmetic.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/vector_math.hpp"
#include "touchstone/image.hpp"

namespace touchstone::painting {

constexpr Rgb operator+(Rgb a, Rgb b) { return {a.r + b.r, a.g + b.g, a.b + b.b}; }
constexpr Rgb between(Rgb a, Rgb b, float t) { return a * (1 - t) + b * t; }

inline float radius_of(Vec2 point) { return std::sqrt(dot(point, point)); }
constexpr float square(float x) { return x * x; }
constexpr float saturate(float x) { return std::clamp(x, 0.0F, 1.0F); }

/// 0 at `from` and 1 at `to`, in either order, with level ends.
constexpr float ramp(float from, float to, float x) {
  const float t = saturate((x - from) / (to - from));
  return t * t * (3 - 2 * t);
}

/// A bell that is 1 at 0, and about a half at `width`.
constexpr float bell(float x, float width) {
  return square(square(1 / (1 + 0.19F * square(x / width))));
}

/// Light of any strength as a color that nears white without clipping.
constexpr Rgb expose(Rgb light) {
  const auto curve = [](float x) { return 1 - square(square(1 / (1 + x / 4))); };
  return {curve(light.r), curve(light.g), curve(light.b)};
}

/// Evaluates `shade` at each pixel's center, which runs from -1 to 1 each way. `dither` spreads the
/// rounding, against bands in dark gradients.
Image paint(Size size, const std::function<Color(Vec2)>& shade, bool dither = false);

/// Fractal noise that tiles with period 1, around 0 and mostly within -1 to 1.
class Clouds {
 public:
  explicit Clouds(std::uint32_t seed);

  /// `point` must be within a thousand of the origin.
  [[nodiscard]] float at(Vec2 point) const;

 private:
  std::vector<float> samples_;
};

}  // namespace touchstone::painting
