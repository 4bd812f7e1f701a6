// What a draw's state comes to, worked out once for both devices and the bounds.
#pragma once

#include <cstdint>
#include <optional>

#include "core/state_fields.hpp"

namespace touchstone {

/// A texture's detail is counted in 32768ths of a mip level.
inline constexpr int detail_bits = 15;

/// A Filter, for a texture of some number of levels.
struct ResolvedFilter {
  ResolvedFilter() = default;
  ResolvedFilter(const Filter& filter, int level_count);

  TexelFilter minify = TexelFilter::linear;
  TexelFilter magnify = TexelFilter::linear;
  MipFilter mip = MipFilter::none;  ///< None if there is one level.
  int last_level = 0;               ///< That may be read.
  std::int32_t bias = 0;            ///< Of the detail, like the next two.
  std::int32_t least_detail = 0;
  std::int32_t most_detail = 0;
  /// Whether the detail matters: it picks a level, or one of two texel filters.
  bool needs_detail = false;
  /// Whether there is one texel filter, and the detail is log2(rho) with no bias or limit.
  bool is_plain = true;
};

/// Makes `state` that of one color target, by working its `targets` into its mask and blends.
void narrow_to_target(State& state, std::size_t location);

/// Which fragment a pixel ends with, if that does not depend on their order.
enum class DepthWinner : std::uint8_t { none, greatest, least };

/// A fragment is shaded; takes the alpha, stencil and depth tests in that order; and is blended.
struct ResolvedState {
  ResolvedState() = default;
  /// `has_color` is whether the pass has a color target.
  ResolvedState(const State& state, bool has_color);

  [[nodiscard]] const Stencil& stencil(bool back) const {
    return back ? back_stencil : front_stencil;
  }
  /// Whether the stencil and depth tests, and their writes, may come before shading.
  [[nodiscard]] bool tests_first() const { return !alpha_test; }

  StateSet used;  ///< A fast path takes the draw only if it lists all of these.

  bool shades = false;          ///< Whether its color is tested or written.
  bool reads_specular = false;  ///< The vertices' second color.

  std::optional<AlphaTest> alpha_test;  ///< None if all pass.
  bool uses_stencil = false;
  bool two_sided = false;  ///< Whether the next two differ.
  Stencil front_stencil;   ///< The default changes nothing.
  Stencil back_stencil;
  bool uses_depth = false;  ///< Tests or writes it.

  Blend color_blend;            ///< Both are off under a logic operation.
  Blend alpha_blend;            ///< The same as `color_blend`, unless alpha is written.
  std::int32_t write_mask = 0;  ///< The bits of an RGBA8 pixel that may change.

  DepthWinner winner = DepthWinner::none;
};

/// The constant as a target of 8 bits takes it.
Rgba8 blend_bytes(const BlendConstant& constant);
/// As a target of `format` does.
std::array<float, 4> blend_channels(const BlendConstant& constant, TexelFormat format);

}  // namespace touchstone
