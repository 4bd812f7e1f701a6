// One thread's memory for drawing a tile: a batch of triangles, their spans, and the fragments in
// flight. Each stage of the kernels reads some of these arrays and fills others.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "software/chunk.hpp"
#include "software/tile.hpp"
#include "touchstone/history.hpp"

namespace touchstone::software {

/// `count` values, and room for a vector to hang over their end.
template <typename T, int count>
struct alignas(64) Padded : std::array<T, count + widest_vector> {};

/// Consecutive triangles of one pipeline are set up together.
inline constexpr int batch_capacity = 64;

/// One value for each triangle of a batch.
template <typename T>
using Column = Padded<T, batch_capacity>;

/// first + to_second * weight1 + to_third * weight2.
template <typename T>
struct Interpolant {
  Column<T> first;
  Column<T> to_second;
  Column<T> to_third;
};

/// Each value is two factors (channels-inl.hpp).
struct ColorInterpolant {
  Interpolant<std::int32_t> red_blue;
  Interpolant<std::int32_t> green_alpha;
};

/// An edge function, modulo 2^32, at pixels counted from the tile's corner.
struct EdgeColumns {
  Column<std::int32_t> at_corner;
  Column<std::int32_t> per_x;
  Column<std::int32_t> per_y;
};

/// Interpolated rhw across the screen, for choosing mip levels.
struct RhwPlane {
  Column<float> corner_x;  ///< The triangle's first corner, in pixels.
  Column<float> corner_y;
  Column<float> anchor_x;  ///< Where the plane has `at_anchor`.
  Column<float> anchor_y;
  Column<float> at_anchor;
  Column<float> per_x;
  Column<float> per_y;
};

/// A coordinate's change over one pixel, in texels, times the rhw at both ends of that step. For a
/// step in x it is along_x + twist * dy, and in y along_y - twist * dx, from the first corner.
struct Footprint {
  Column<float> along_x;
  Column<float> along_y;
  Column<float> twist;
};

struct StageColumns {
  Interpolant<float> u;  ///< In periods of the address mode, from the first corner's.
  Interpolant<float> v;
  Column<float> u_periods;  ///< The whole periods that were taken off, if the pipeline is observed.
  Column<float> v_periods;
  Footprint u_footprint;
  Footprint v_footprint;

  /// Bit i is set if triangle i may need more than one level within the tile.
  std::uint64_t varying;
  /// No triangle of the batch needs a finer level.
  int finest_level;
  /// The shape of the level that each other triangle needs.
  Column<float> width;  ///< In 1/256 texel.
  Column<float> height;
  Column<std::int32_t> pitch;
  Column<std::int32_t> origin;
};

struct Batch {
  const Pipeline* pipeline;
  Box clip;  ///< The pipeline's, within the tile.
  int count;
  Column<const Job*> job;
  std::array<Column<const Vertex*>, 3> vertex;
  Column<std::int32_t> flags;  ///< As in Entry.

  std::array<Column<std::int32_t>, 3> x;  ///< Snapped.
  std::array<Column<std::int32_t>, 3> y;
  /// The pixels that it may cover, as in Box.
  Column<std::int32_t> left;
  Column<std::int32_t> top;
  Column<std::int32_t> right;
  Column<std::int32_t> bottom;
  Column<std::int32_t> first_row;  ///< As a record.
  Column<std::int32_t> row_count;
  /// Bit i is set if triangle i is wide: its edge functions need more than 32 bits.
  std::uint64_t wide;
  /// Bit i is set if triangle i is drawn by itself, in runs. Wide ones are.
  std::uint64_t large;

  Column<std::int32_t> area;  ///< Doubled and signed; the three edge functions' sum.
  Column<float> inverse_area;
  std::array<EdgeColumns, 2> edges;  ///< Opposite the second and third corners.
  std::array<Column<float>, 3> rhw;  ///< The greatest is 1.
  Column<float> greatest_rhw;        ///< What they were divided by.
  Column<float> affine_scale;        ///< 1 / area if the three rhw are equal, else 0.
  Interpolant<float> depth;          ///< Over the edge functions, not the weights.
  Column<float> least_depth;         ///< Bounds on it before clamping, with room for its rounding.
  Column<float> greatest_depth;
  ColorInterpolant color;
  ColorInterpolant specular;
  RhwPlane rhw_plane;
  std::array<Column<float>, 3> u;  ///< At the corners, for the stage that is being set up.
  std::array<Column<float>, 3> v;
  std::array<StageColumns, 2> stages;
};

/// A record names a pixel of a triangle: triangle << 16 | y << 8 | x, within the batch and tile.
inline constexpr int record_row = 1 << 8;
inline constexpr int record_triangle = 1 << 16;
/// Set in that of a pixel that only completes a quad.
inline constexpr int record_helper = 1 << 15;

/// Rows are turned into fragments this many at a time.
inline constexpr int span_capacity = 256;

struct Spans {
  Padded<std::int32_t, batch_capacity * tile_height> rows;  ///< Records, with x 0.
  Padded<std::int32_t, span_capacity> start;                ///< Records.
  Padded<std::int32_t, span_capacity> length;
  /// Of every fragment, when they are packed.
  Padded<std::int32_t, span_capacity * tile_width> records;
};

/// A run that has live fragments.
struct LiveRun {
  std::uint16_t lanes;  ///< Bit i is set if no test has rejected its pixel i.
  std::uint16_t run;
};

/// The runs of one triangle. A run is as many neighboring pixels of a span as a vector has lanes.
struct RunList {
  template <typename T>
  using PerRun = Padded<T, tile_height * tile_width / 4>;

  /// The first pixel's record, with the pixels left in its span in place of the triangle.
  PerRun<std::int32_t> record;
  PerRun<std::int32_t> pixel;                 ///< The first pixel's place in the tile.
  std::array<PerRun<std::int32_t>, 2> edges;  ///< The edge functions there.
  PerRun<LiveRun> live;
};

/// Fragments pass through the stages this many at a time, which keeps them in the first cache.
inline constexpr int fragment_capacity = 512;

template <typename T>
using PerFragment = Padded<T, fragment_capacity>;

/// One 8-bit step, and 255 of them, in the fixed point of shading.
inline constexpr int one_step = 128;
inline constexpr int white_shade = 255 * one_step;

/// Each value is two shades or two factors (channels-inl.hpp).
struct FragmentColors {
  PerFragment<std::int32_t> red_blue;
  PerFragment<std::int32_t> green_alpha;
};

struct FragmentSamples {
  PerFragment<std::int32_t> index;   ///< Of the left texel pair.
  PerFragment<std::int32_t> across;  ///< The low byte is the right pair's share, in 256ths.
  PerFragment<std::int32_t> down;
  FragmentColors texel;
};

struct Fragments {
  PerFragment<std::int32_t> pixel;  ///< In the tile, if they are packed.
  PerFragment<std::int32_t> depth;
  PerFragment<float> weight1;  ///< Of the second and third corners, in perspective.
  PerFragment<float> weight2;
  PerFragment<float> total;          ///< Of the corners' shares, if they are packed.
  PerFragment<std::int32_t> detail;  ///< The mip level, in 32768ths.
  PerFragment<float> nearest;        ///< 1 or 0, where the texel filter depends on the detail.
  std::array<FragmentSamples, 2> samples;
  FragmentColors other;  ///< The coarser texel of a trilinear sample, then the specular color.
  FragmentColors white;  ///< Stands in for the texels of an untextured draw.
  FragmentColors color;
  PerFragment<std::int32_t> behind;   ///< RGBA8.
  PerFragment<std::int32_t> blended;  ///< RGBA8.

  /// For textures that are not kept prepared.
  PerFragment<std::array<TexelPair, 2>> footprints;
};

/// What became of some fragments. The rejections are sure only while nothing was written.
struct FragmentFates {
  FragmentFates& operator|=(const FragmentFates& other) {
    wrote |= other.wrote;
    masked |= other.masked;
    discarded |= other.discarded;
    uncovered |= other.uncovered;
    rejected_by_alpha |= other.rejected_by_alpha;
    rejected_by_stencil |= other.rejected_by_stencil;
    rejected_by_depth |= other.rejected_by_depth;
    return *this;
  }

  bool wrote = false;
  bool masked = false;  ///< Some passed, but their draw writes nothing.
  bool discarded = false;
  bool uncovered = false;  ///< By `alpha_to_coverage`.
  bool rejected_by_alpha = false;
  bool rejected_by_stencil = false;
  bool rejected_by_depth = false;
};

struct Block;  // block.hpp

struct Workspace {
  Tile tile;
  /// The references to the tile of one chunk, and of the next.
  std::array<Padded<std::uint32_t, chunk_capacity + 1>, 2> picked;
  Batch batch;
  Spans spans;
  RunList runs;
  Fragments fragments;
  std::shared_ptr<Block> block;  ///< Null until a program is run.
  /// The Plan::opaque_signature of the draws that wait to be shaded, or 0 if none does.
  std::uint64_t waiting = 0;
  FragmentFates fates;
  std::uint64_t passed = 0;  ///< As in DrawCounts.
  /// What each stage read for the first fragment, if the pipeline is observed.
  std::array<TexelRead, 2> observed_reads;
};

/// Idle lanes read values that no stage has written, so all start as 0. Only the pages that a frame
/// touches of the long lists of spans are paid for.
inline std::unique_ptr<Workspace> make_workspace() {
  auto workspace = std::make_unique_for_overwrite<Workspace>();
  workspace->tile = {};
  workspace->batch = {};
  workspace->fragments = {};
  workspace->fragments.white.red_blue.fill(white_shade << 16 | white_shade);
  workspace->fragments.white.green_alpha = workspace->fragments.white.red_blue;
  return workspace;
}

}  // namespace touchstone::software
