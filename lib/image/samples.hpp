// Small operations on the samples of pixels.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "touchstone/image.hpp"

namespace touchstone {

/// To the nearest, halves upward, for a value that is not negative.
template <typename Float>
int round_positive(Float value) {
  return (static_cast<int>(value * 2) + 1) >> 1;
}

constexpr std::uint8_t narrowed(unsigned sample) {
  return static_cast<std::uint8_t>((sample + 128) / 257);
}

constexpr std::uint16_t widened(unsigned sample) {
  return static_cast<std::uint16_t>(sample * 257);
}

/// Widens a field of 4 to 8 bits to 8, by repeating its top bits, as GPUs do.
constexpr int replicated(int field, int bits) {
  return field << (8 - bits) | field >> (2 * bits - 8);
}

/// A color that had been multiplied by its alpha, divided again. With no alpha it stays as it is.
template <typename Sample>
constexpr Rgba<Sample> unpremultiplied(Rgba<Sample> color) {
  if (color.a == 0) return color;
  const auto divided = [alpha = std::uint32_t{color.a}](std::uint32_t sample) {
    return static_cast<Sample>(
        (std::min(sample, alpha) * std::numeric_limits<Sample>::max() + alpha / 2) / alpha);
  };
  return {divided(color.r), divided(color.g), divided(color.b), color.a};
}

template <typename Pixel, typename Convert>
auto map_pixels(const BasicImage<Pixel>& image, Convert convert) {
  using Result = BasicImage<decltype(convert(Pixel()))>;
  if (image.empty()) return Result();
  Result result = Result::uninitialized(image.size());
  std::ranges::transform(image.pixels(), result.pixels().begin(), convert);
  return result;
}

inline Image narrowed(const Image16& image) {
  return map_pixels(image, [](Rgba16 p) {
    return Rgba8{narrowed(p.r), narrowed(p.g), narrowed(p.b), narrowed(p.a)};
  });
}

inline Image16 widened(const Image& image) {
  return map_pixels(image, [](Rgba8 p) {
    return Rgba16{widened(p.r), widened(p.g), widened(p.b), widened(p.a)};
  });
}

inline bool is_opaque(const Image& image) {
  return std::ranges::all_of(image.pixels(), [](Rgba8 pixel) { return pixel.a == 255; });
}

}  // namespace touchstone
