// Runs programs on ranges, and checks those against a wayward GPU.
#pragma once

#include <functional>
#include <random>
#include <string>

#include "program/intervals/port_range.hpp"
#include "program/intervals/range_evaluator.hpp"
#include "program/support/run.hpp"

namespace touchstone::program {

/// One lane of an input. An integer has only its value.
struct GivenRange {
  double value = 0;
  double shared_error = 0;  ///< A GPU is off by one share of this in all of a quad.
  double own_error = 0;
};

struct RangeJob {
  BoundProgram bound;
  std::function<GivenRange(const Port&, std::size_t lane)> input{};
  std::size_t count = 4;  ///< Of lanes: a multiple of 4, up to a block.
  Profile profile{};
  intervals::TexelSource texels{};  ///< With this, the wayward GPU does not run.
  std::string name{};               ///< For a failure's message.
  int tries = 8;                    ///< Of the wayward GPU, on each quad.
};

struct RangeResult {
  std::vector<std::vector<intervals::PortRange>> outputs;  ///< The lanes of each.
  intervals::LaneTrace trace;                              ///< Of lane 0.

  [[nodiscard]] double low(std::size_t output = 0, std::size_t lane = 0) const;
  [[nodiscard]] double high(std::size_t output = 0, std::size_t lane = 0) const;
  [[nodiscard]] double width(std::size_t output = 0, std::size_t lane = 0) const {
    return high(output, lane) - low(output, lane);
  }
  /// Over all lanes, of the widest of the first `output_count`.
  [[nodiscard]] double median_width(std::size_t output_count) const;
};

/// A fragment program, from GLSL 450 without its #version.
BoundProgram bind_source(const std::string& source);

/// Throws std::logic_error if SIMD targets disagree, or the wayward GPU leaves the ranges.
RangeResult run_on_ranges(const RangeJob& job);

/// The range of a float expression in the inputs x, y and z, which are the same in all lanes.
RangeResult range_of(const std::string& expression, const std::vector<GivenRange>& operands,
                     const Profile& profile = {});

/// From `low` to `high`, the same with every standard library.
double between(std::mt19937& random, double low, double high);

/// Noise from 0 to 1, or for floats and integers further, in every level and layer.
TextureRef noise_texture(std::mt19937& random, TexelFormat format, TextureShape shape, Size size,
                         int layers);

}  // namespace touchstone::program
