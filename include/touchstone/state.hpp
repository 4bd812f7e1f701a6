// The state of a draw. docs/reference/pixel-rules.md says what each setting does to a pixel.
#pragma once

#include <cstdint>
#include <optional>

#include "touchstone/color.hpp"
#include "touchstone/geometry.hpp"
#include "touchstone/texture.hpp"

namespace touchstone {

/// How one mip level is read.
enum class TexelFilter : std::uint8_t {
  linear,   ///< The four nearest texels, mixed.
  nearest,  ///< One texel.
};

/// Which mip levels are read.
enum class MipFilter : std::uint8_t {
  nearest,  ///< The nearest one.
  linear,   ///< The two nearest, mixed.
  none,     ///< Level 0.
};

/// How a texture is sampled. Its *detail* at a pixel is log2 of the texels that a pixel spans, plus
/// `level_bias`, kept from `min_level` to `max_level`. It is minified where that is above 0.
struct Filter {
  TexelFilter minify = TexelFilter::linear;
  TexelFilter magnify = TexelFilter::linear;
  MipFilter mip = MipFilter::nearest;
  float level_bias = 0;  ///< -16 to 16.
  float min_level = 0;   ///< -1000 to 1000, like the next.
  float max_level = 1000;

  static const Filter bilinear;   ///< Four texels of the nearest mip level.
  static const Filter point;      ///< One texel of level 0.
  static const Filter trilinear;  ///< Bilinear in two levels, mixed.

  friend bool operator==(const Filter&, const Filter&) = default;
};

inline constexpr Filter Filter::bilinear{};
inline constexpr Filter Filter::point{TexelFilter::nearest, TexelFilter::nearest, MipFilter::none};
inline constexpr Filter Filter::trilinear{.mip = MipFilter::linear};

enum class Address : std::uint8_t {
  wrap,
  clamp,
  mirror,
  border,  ///< Texels outside the texture have the stage's `border` color.
};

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
  constant_color,  ///< State::blend_constant, like the next three.
  inverse_constant_color,
  constant_alpha,
  inverse_constant_alpha,
  source_alpha_saturate,  ///< The lesser of source alpha and 1 - destination alpha; 1 for alpha.
};

/// With S the fragment times the source factor, and D the pixel times the destination factor.
enum class BlendEquation : std::uint8_t {
  add,               ///< S + D.
  subtract,          ///< S - D.
  reverse_subtract,  ///< D - S.
  min,               ///< The lesser of the fragment and the pixel, with no factors.
  max,               ///< The greater.
};

/// How a fragment joins the pixel behind it.
struct Blend {
  BlendFactor source = BlendFactor::one;
  BlendFactor destination = BlendFactor::zero;
  BlendEquation equation = BlendEquation::add;
  /// Whether `source`, if it names the source's color or alpha, takes that of a program's second
  /// output at location 0. Without such an output it takes the first.
  bool source_reads_second = false;
  bool destination_reads_second = false;  ///< The same for `destination`.

  friend bool operator==(const Blend&, const Blend&) = default;
};

namespace blend {
inline constexpr Blend off{BlendFactor::one, BlendFactor::zero};
inline constexpr Blend add{BlendFactor::one, BlendFactor::one};
inline constexpr Blend premultiplied{BlendFactor::one, BlendFactor::inverse_source_alpha};
inline constexpr Blend alpha{BlendFactor::source_alpha, BlendFactor::inverse_source_alpha};
inline constexpr Blend add_alpha{BlendFactor::source_alpha, BlendFactor::one};
}  // namespace blend

/// The operand of the constant blend factors. Only a target of floats takes it outside 0..1, and
/// one of 8 bits takes its nearest bytes.
struct BlendConstant {
  float r = 0;
  float g = 0;
  float b = 0;
  float a = 0;

  friend bool operator==(const BlendConstant&, const BlendConstant&) = default;
};

/// Joins the bits of the fragment's bytes, s, and the pixel's, d. The order is OpenGL's and
/// Vulkan's.
enum class LogicOp : std::uint8_t {
  clear,          ///< 0.
  bit_and,        ///< s & d.
  and_reverse,    ///< s & ~d.
  copy,           ///< s.
  and_inverted,   ///< ~s & d.
  no_op,          ///< d.
  bit_xor,        ///< s ^ d.
  bit_or,         ///< s | d.
  nor,            ///< ~(s | d).
  equivalent,     ///< ~(s ^ d).
  invert,         ///< ~d.
  or_reverse,     ///< s | ~d.
  copy_inverted,  ///< ~s.
  or_inverted,    ///< ~s | d.
  nand,           ///< ~(s & d).
  set,            ///< All ones.
};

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

/// Narrows a draw's color mask and blending to some of a pass's color targets. Bit i is target i.
struct TargetBits {
  std::uint8_t r = 255;
  std::uint8_t g = 255;
  std::uint8_t b = 255;
  std::uint8_t a = 255;
  std::uint8_t blend = 255;

  friend bool operator==(const TargetBits&, const TargetBits&) = default;
};

/// The winding, as seen on the screen, of the triangles to leave out. Points and lines have none.
enum class Cull : std::uint8_t { none, clockwise, counter_clockwise };

/// A winding, as seen on the screen.
enum class Winding : std::uint8_t { counter_clockwise, clockwise };

enum class StencilOp : std::uint8_t {
  keep,
  zero,
  replace,    ///< By the reference.
  increment,  ///< Stops at 255.
  decrement,  ///< Stops at 0.
  invert,
  increment_wrap,
  decrement_wrap,
};

/// Compares `reference`, on the left, with the pixel's stencil value, and then changes that value.
struct Stencil {
  Compare compare = Compare::always;
  std::uint8_t reference = 0;
  StencilOp fail = StencilOp::keep;        ///< If this test fails.
  StencilOp depth_fail = StencilOp::keep;  ///< If it passes, and the depth test fails.
  StencilOp pass = StencilOp::keep;        ///< If both pass.
  std::uint8_t read_mask = 255;            ///< The bits that are compared.
  std::uint8_t write_mask = 255;           ///< The bits that may change.

  friend bool operator==(const Stencil&, const Stencil&) = default;
};

/// Added to a triangle's depth, as by glPolygonOffset(slope, constant).
struct DepthBias {
  float constant = 0;  ///< In steps of 2^-23.
  float slope = 0;     ///< Times the depth's greater change over one pixel, in x or in y.
  float clamp = 0;     ///< The most that is added if it is positive, or taken if it is negative.

  friend bool operator==(const DepthBias&, const DepthBias&) = default;
};

/// Where a primitive's color and specular come from.
enum class Shading : std::uint8_t {
  smooth,      ///< All its vertices, interpolated.
  flat_first,  ///< Its first vertex, as in Direct3D and Vulkan. In a fan, the first after the hub.
  flat_last,   ///< Its last vertex, as in OpenGL.
};

/// What is drawn of a triangle.
enum class PolygonMode : std::uint8_t { fill, lines, points };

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
  Rgba8 border{};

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
  Rgba8 border{};  ///< For Address::border.
  BlendConstant blend_constant{};
  std::optional<LogicOp> logic_op{};  ///< Takes the place of blending.
  std::optional<Stencil> stencil{};
  std::optional<Stencil> stencil_back{};  ///< For back faces, where it differs from `stencil`.
  Winding front_face = Winding::counter_clockwise;
  float point_size = 1;  ///< In pixels, from 1/8 to 1024, rounded to eighths.
  float line_width = 1;  ///< In pixels, from 1/8 to 1024, rounded to a whole number from 1 up.
  std::uint8_t sample_mask = 255;  ///< In a multisampled pass, bit i lets sample i be covered.
  bool alpha_to_coverage = false;  ///< In such a pass, alpha is the share of samples that are.
  bool centered_samples = false;   ///< In such a pass, all are taken at their pixel's center.
  bool counted = false;            ///< Whether DrawCounts::passed counts its samples.
  /// In a pass without `more_colors`, FrameBuilder works this into `color_mask` and the blends.
  TargetBits targets{};

  // FrameBuilder works these three into the vertices, so a frame's own draws have the defaults.
  DepthBias depth_bias{};
  Shading shading = Shading::smooth;
  PolygonMode polygon_mode = PolygonMode::fill;

  friend bool operator==(const State&, const State&) = default;
};

}  // namespace touchstone
