// One thread's memory for running programs on ranges.
#pragma once

#include <array>
#include <cstdint>

#include "bounds/blocks.hpp"
#include "core/sample_positions.hpp"
#include "program/intervals/range_evaluator.hpp"

namespace touchstone::bounds {

inline constexpr std::size_t quad_lanes = 4;

/// The pixel that each of the evaluator's lanes stands for.
struct LanePixels {
  template <typename T>
  using Each = std::array<T, intervals::block_lanes>;

  Each<float> x;  ///< From the origin of its shape's planes.
  Each<float> y;
  Each<float> wander;  ///< For a LaneRun.
};

/// The fragments of one shape in one block, while their program has yet to run.
struct WaitingBlock {
  const Shape* shape;
  Pixel place;  ///< From the origin of the shape's planes.
  int slot;
  std::array<BlockChance, max_samples> samples;  ///< Those that have passed every test so far.
  /// The first lane of each pair of pixels, in the order of slots. For a pair that has none, 0.
  std::array<std::uint8_t, block_pixels / 2> lanes;
};

struct ProgramWorkspace {
  explicit ProgramWorkspace(SimdTarget target) : evaluator(target) {}

  intervals::RangeEvaluator evaluator;
  LanePixels pixels{};
  std::array<WaitingBlock, intervals::block_lanes / quad_lanes> blocks{};
};

}  // namespace touchstone::bounds
