// Color: a shade has 128 steps to each 8-bit one, and a factor runs from 0, for none, to -32768.
#pragma once

#include <algorithm>
#include <cmath>

#include "specification/rules.hpp"

namespace touchstone::specification {

inline constexpr int white = 32640;
inline constexpr int all = -32768;

/// The sums that the rules mark with a circle.
inline int plus(int x, int y) { return std::clamp(x + y, -32768, 32767); }
inline int minus(int x, int y) { return plus(x, -y); }

inline int mul(int x, int y) { return (x * y + 16384) >> 15; }
inline int times(int x, int f) { return -mul(x, f); }
inline int factor(int x) { return minus(mul(x, -129), x); }
inline int mix(int x, int y, int f) { return x - mul(y - x, f); }
inline int sum(int x, int y) { return std::min(plus(x, y), white); }
inline int byte(int x) { return (x + 64) >> 7; }

inline std::array<int, 4> bytes(Rgba8 color) { return {color.r, color.g, color.b, color.a}; }
inline Color shades(Rgba8 color) {
  return {128 * color.r, 128 * color.g, 128 * color.b, 128 * color.a};
}

/// The nearest bytes to a blend constant.
inline Rgba8 nearest_bytes(const BlendConstant& constant) {
  const auto nearest = [](double channel) {
    return static_cast<std::uint8_t>(std::nearbyint(std::clamp(channel, 0.0, 1.0) * 255));
  };
  return {nearest(constant.r), nearest(constant.g), nearest(constant.b), nearest(constant.a)};
}

/// The color whose channel i is `of(i)`.
template <typename Function>
Color each_channel(Function of) {
  return {of(0), of(1), of(2), of(3)};
}

inline Rgba8 from_bytes(const std::array<int, 4>& channels) {
  const auto at = [&](int i) { return static_cast<std::uint8_t>(channels[i]); };
  return {at(0), at(1), at(2), at(3)};
}

}  // namespace touchstone::specification
