// The built-in highlight textures.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <utility>

#include "core/float_environment.hpp"
#include "core/portable_math.hpp"
#include "touchstone/error.hpp"
#include "touchstone/material.hpp"

namespace touchstone {
namespace {

constexpr int side = 64;
constexpr int middle = side / 2;

Rgba8 highlight_texel(int index, int dx, int dy) {
  constexpr std::array exponents{1.01, 2.01, 5.01, 10.01};
  const double exponent = exponents[index % 4];
  const double distance = std::sqrt(dx * dx + dy * dy) / middle;
  const double gloss = distance <= 1 ? (exponent + 1) * portable::pow(1 - distance, exponent) : 0;
  int brightness = static_cast<int>(std::round((gloss + 0.4) / 1.4 * 200));
  if (index >= 4) brightness = brightness * 7 / 10;
  const auto byte = [](int value) { return static_cast<std::uint8_t>(std::clamp(value, 0, 255)); };
  const std::uint8_t gray = byte((brightness - 200) / 3);
  return {gray, gray, gray, byte(brightness * 3 / 2)};
}

TextureRef make_highlight(int index) {
  const FloatEnvironment environment;
  Image picture = Image::uninitialized({side, side});
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x)
      picture.at(x, y) = highlight_texel(index, x - middle, y - middle);
  }
  return Texture::create(std::move(picture), Mips::none);
}

}  // namespace

TextureRef highlight_texture(int index) {
  if (index < 0 || index >= highlight_count) {
    throw Error(
        fmt::format("expected a highlight from 0 to {}, found {}", highlight_count - 1, index));
  }
  static std::array<std::once_flag, highlight_count> made;
  static std::array<TextureRef, highlight_count> textures;
  std::call_once(made[index], [index] { textures[index] = make_highlight(index); });
  return textures[index];
}

}  // namespace touchstone
