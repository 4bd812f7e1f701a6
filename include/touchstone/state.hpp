// The state of a draw. docs/pixel-rules.md says what each setting does to a pixel.
#pragma once

#include <cstdint>
#include <optional>

#include "touchstone/color.hpp"
#include "touchstone/geometry.hpp"
#include "touchstone/texture.hpp"

namespace touchstone {

enum class Filter : std::uint8_t {
  bilinear,   ///< Four texels of the nearest mip level.
  point,      ///< One texel of level 0.
  trilinear,  ///< Bilinear in two levels, mixed.
};

enum class Address : std::uint8_t { wrap, clamp, mirror };

/// What lies outside 0..1 along each axis.
struct Addressing {
  Address u = Address::wrap;
  Address v = u;

  friend bool operator==(const Addressing&, const Addressing&) = default;
};

/// The fragment's value stands on the left of the comparison.
enum class Compare : std::uint8_t {
  always,
  never,
  less,
  less_equal,
  equal,
  not_equal,
  greater_equal,
  greater,
};

enum class BlendFactor : std::uint8_t {
  zero,
  one,
  source_color,
  inverse_source_color,
  source_alpha,
  inverse_source_alpha,
  destination_color,
  inverse_destination_color,
  destination_alpha,
  inverse_destination_alpha,
};

/// The pixel becomes fragment * source + pixel * destination.
struct Blend {
  BlendFactor source = BlendFactor::one;
  BlendFactor destination = BlendFactor::zero;

  friend bool operator==(const Blend&, const Blend&) = default;
};

namespace blend {
inline constexpr Blend off{BlendFactor::one, BlendFactor::zero};
inline constexpr Blend add{BlendFactor::one, BlendFactor::one};
inline constexpr Blend premultiplied{BlendFactor::one, BlendFactor::inverse_source_alpha};
inline constexpr Blend alpha{BlendFactor::source_alpha, BlendFactor::inverse_source_alpha};
inline constexpr Blend add_alpha{BlendFactor::source_alpha, BlendFactor::one};
}  // namespace blend

/// Compares the fragment's alpha, rounded to 8 bits, with `reference`.
struct AlphaTest {
  Compare compare = Compare::greater_equal;
  std::uint8_t reference = 128;

  friend bool operator==(const AlphaTest&, const AlphaTest&) = default;
};

/// The channels that a draw writes.
struct ColorMask {
  bool r = true;
  bool g = true;
  bool b = true;
  bool a = false;

  friend bool operator==(const ColorMask&, const ColorMask&) = default;
};

/// The winding, as seen on the screen, of the triangles to leave out. Points and lines have none.
enum class Cull : std::uint8_t { none, clockwise, counter_clockwise };

/// How the second texel t joins the shaded color c. All but the first and last keep c's alpha.
enum class Combine : std::uint8_t {
  modulate,       ///< c * t.
  modulate2x,     ///< 2 * c * t.
  add,            ///< c + t.
  texture_alpha,  ///< mix(c, t, t.a).
  detail,         ///< mix(c, t, opacity * t.a), with alpha opacity * t.a * t.a.
};

/// A second texture stage.
struct Stage2 {
  TextureRef texture{};
  Filter filter = Filter::bilinear;
  Addressing address{};
  Combine combine = Combine::modulate;
  float tiling = 1;   ///< Times the first uv, for a draw that has no `uv2` of its own.
  float opacity = 1;  ///< 0 to 1, for Combine::detail.

  friend bool operator==(const Stage2&, const Stage2&) = default;
};

struct State {
  TextureRef texture{};  ///< None is white.
  Filter filter = Filter::bilinear;
  Addressing address{};
  Compare depth_test = Compare::always;
  bool depth_write = false;
  Blend blend = blend::off;
  std::optional<Blend> blend_alpha{};  ///< For the alpha channel, where it differs from `blend`.
  std::optional<AlphaTest> alpha_test{};
  ColorMask color_mask{};
  Cull cull = Cull::none;
  std::optional<Rect> scissor{};
  bool specular = false;
  std::optional<Rgba8> fog{};  ///< Its alpha is not used.
  std::optional<Stage2> stage2{};

  friend bool operator==(const State&, const State&) = default;
};

}  // namespace touchstone
