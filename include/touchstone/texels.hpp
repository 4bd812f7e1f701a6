// Pixels of any format that a texture or target can have.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "touchstone/buffer.hpp"
#include "touchstone/export.hpp"
#include "touchstone/geometry.hpp"

namespace touchstone {

/// A texel is one, two or four 32-bit words. Red is in the lowest bits, unless a format says not.
enum class TexelFormat : std::uint8_t {
  rgba8,
  srgba8,    ///< The same bytes. Programs and blending see red, green and blue in linear light.
  rgb565,    ///< In the low half of a word, with blue lowest.
  rg11b10f,  ///< Small floats with no sign.
  rgba16,    ///< From 0 to 1.
  rgba16f,
  rgba32f,
  rgba32i,
  rgba32u,
  depth32f,  ///< A float from 0 to 1. Programs see it as red.
  depth16,   ///< The same, but one of 65,536 even steps.
  stencil8,  ///< In the low byte of a word. Only a picture has it, to be copied to a depth target.
};

constexpr std::size_t texel_words(TexelFormat format) {
  if (format == TexelFormat::rgba16 || format == TexelFormat::rgba16f) return 2;
  return format >= TexelFormat::rgba32f && format <= TexelFormat::rgba32u ? 4 : 1;
}

/// Whether an Image holds such texels.
constexpr bool is_8_bit(TexelFormat format) { return format <= TexelFormat::srgba8; }
constexpr bool is_color(TexelFormat format) { return format < TexelFormat::depth32f; }
constexpr bool is_integer(TexelFormat format) {
  return format == TexelFormat::rgba32i || format == TexelFormat::rgba32u;
}
/// Whether its channels may lie outside 0..1.
constexpr bool is_float(TexelFormat format) {
  return format == TexelFormat::rg11b10f || format == TexelFormat::rgba16f ||
         format == TexelFormat::rgba32f;
}

/// Rows of texels, the top one first, with no padding between them.
struct Texels {
  TexelFormat format = TexelFormat::rgba8;
  Size size{};
  Buffer<std::uint32_t> words{};
};

/// Stores four channels for each texel, as a program's output would be. Throws Error unless
/// `channels` has that many.
TOUCHSTONE_API Texels make_texels(TexelFormat format, Size size, std::span<const float> channels);

/// Four for each texel, as a program would read them. Integers become the nearest floats.
TOUCHSTONE_API std::vector<float> channels_of(const Texels& texels);

}  // namespace touchstone
