// The vector code: carries bounds through a shape's fragments, and compares pictures with them.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "bounds/shape.hpp"
#include "bounds/tile.hpp"
#include "core/resolved_state.hpp"
#include "core/simd.hpp"

namespace touchstone::bounds {

/// A profile's numbers, in the kernel's units.
struct Tolerances {
  explicit Tolerances(const Profile& profile);

  int shading;  ///< In the device's levels.
  int blend;
  float conversion;  ///< Steps that a float may be off before it is rounded to one.
  float texel;
  float least_rho_squared;  ///< As a share of the reference's.
  float most_rho_squared;
  float
      most_diagonal_squared;  ///< The most rho squared, as a share of a pixel's longer diagonal's.
};

/// The samplers that have quicker or narrower bounds of their own, and all others.
enum class SamplerKind : std::uint8_t { point, bilinear, general };

/// One texture stage. It has no levels if the draw does not use it.
struct Sampler {
  Tolerances tolerances;
  std::span<const Image> levels{};
  /// Unless it is empty, each texel lies between that of `levels` and this. So for each level.
  std::span<const Image> high_levels{};
  std::span<const Image> block_errors{};
  ResolvedFilter filter{};
  Addressing address{};
  Rgba8 border{};
  SamplerKind kind = SamplerKind::general;
};

inline SamplerKind kind_of(const Sampler& sampler) {
  const ResolvedFilter& filter = sampler.filter;
  if (!filter.is_plain) return SamplerKind::general;
  if (filter.minify == TexelFilter::nearest) {
    const bool is_point = filter.mip == MipFilter::none && sampler.high_levels.empty();
    return is_point ? SamplerKind::point : SamplerKind::general;
  }
  return filter.mip == MipFilter::linear ? SamplerKind::general : SamplerKind::bilinear;
}

/// What stays the same throughout a draw.
struct DrawSetup {
  /// `has_color` is as for ResolvedState.
  static DrawSetup untextured(const State& state, bool has_color, const Tolerances& tolerances) {
    return {state, {state, has_color}, tolerances, {tolerances}, {tolerances}};
  }

  const State& state;
  ResolvedState resolved;
  Tolerances tolerances;
  Sampler texture;
  Sampler stage2;
};

/// A shot against a tile's bounds.
struct Comparison {
  PixelSet outside;
  PixelSet unproven;
  TilePlane<std::int32_t> width;  ///< Of each pixel's widest channel.
};

/// The columns and rows of tiles that something reaches. Each side is a number that grows as the
/// side moves inward, so that one comparison serves all four. By default it is empty.
struct TileRange {
  std::uint8_t left = 255;
  std::uint8_t top = 255;
  std::uint8_t from_right = 255;
  std::uint8_t from_bottom = 255;
};

/// `pixels` is not empty, and lies within a target.
constexpr TileRange tiles_of(const Box& pixels) {
  const auto tile = [](int pixel) { return static_cast<std::uint8_t>(pixel / tile_side); };
  return {tile(pixels.left), tile(pixels.top), tile(max_side - pixels.right),
          tile(max_side - pixels.bottom)};
}

inline constexpr std::size_t ranges_at_once = 64;

/// The results are the same on every SIMD target.
struct Kernel {
  /// Bit i says whether range i reaches the tile whose own range is `tile`.
  std::uint64_t (*reaching)(std::span<const TileRange, ranges_at_once> ranges, TileRange tile);
  void (*draw)(std::span<const Shape> shapes, const DrawSetup& setup, Tile& tile);
  /// Compares every slot with the hull of its alternatives. Alpha is left out unless `with_alpha`.
  void (*compare)(const Tile& tile, bool with_alpha, const TilePlane<Rgba8>& shot,
                  Comparison& result);
};

Kernel kernel_for(SimdTarget target);

}  // namespace touchstone::bounds
