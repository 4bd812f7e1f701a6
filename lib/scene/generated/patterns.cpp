// Generated pictures.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/float_environment.hpp"
#include "core/vector_math.hpp"
#include "touchstone/error.hpp"
#include "touchstone/limits.hpp"
#include "touchstone/shapes.hpp"

namespace touchstone::patterns {
namespace {

// `share_at(x, y)` says how much of the second color a texel has; x and y run from 0 to `cells`.
template <typename ShareAt>
Image paint(Size size, int cells, Colors colors, ShareAt share_at) {
  const FloatEnvironment environment;
  if (cells < 1 || cells > max_side) {
    throw Error(fmt::format("cells: expected 1 to {}, found {}", max_side, cells));
  }
  Image image = Image::uninitialized(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const float share = share_at(static_cast<float>((x + 0.5) * cells / size.width),
                                   static_cast<float>((y + 0.5) * cells / size.height));
      const auto channel = [&](std::uint8_t Rgba8::*member) {
        const float level = mix<float>(colors.from.*member, colors.to.*member, share);
        return static_cast<std::uint8_t>(std::floor(level + 0.5F));
      };
      image.at(x, y) = {channel(&Rgba8::r), channel(&Rgba8::g), channel(&Rgba8::b),
                        channel(&Rgba8::a)};
    }
  }
  return image;
}

// From 0 to 1. The products and shifts spread every bit of the input over the result.
float random_at(std::uint32_t cell, std::uint32_t seed) {
  std::uint64_t bits = (std::uint64_t{seed} << 32 | cell) + 1;
  for (int round = 0; round < 3; ++round) {
    bits *= 0x9E3779B97F4A7C15;
    bits ^= bits >> 32;
  }
  return static_cast<float>(bits & 0xFFFF) / 0xFFFF;
}

float ease(float t) { return t * t * (3 - 2 * t); }

}  // namespace

Image checker(Size size, int cells, Colors colors) {
  return paint(size, cells, colors, [](float x, float y) {
    return static_cast<float>((static_cast<int>(x) + static_cast<int>(y)) % 2);
  });
}

Image noise(Size size, int cells, std::uint32_t seed, Colors colors) {
  return paint(size, cells, colors, [&](float x, float y) {
    const int column = static_cast<int>(x);
    const int row = static_cast<int>(y);
    const auto along = [&](int line) {
      const int start = line % cells * cells;
      return mix(random_at(start + column % cells, seed),
                 random_at(start + (column + 1) % cells, seed), ease(x - std::floor(x)));
    };
    return mix(along(row), along(row + 1), ease(y - std::floor(y)));
  });
}

Image glow(Size size, Colors colors) {
  return paint(size, 2, colors, [](float x, float y) {
    const Vec2 offset{x - 1, y - 1};
    return ease(std::max(0.0F, 1 - std::sqrt(dot(offset, offset))));
  });
}

}  // namespace touchstone::patterns
