// The frames that the benchmark draws.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "support/programs/trial.hpp"
#include "touchstone/frame.hpp"
#include "workloads/shapes.hpp"

namespace touchstone::bench {

struct Workload {
  std::string name;
  std::function<void(Stage&)> draw;
};

/// The six frames behind the headline figure.
std::vector<Workload> standard_workloads();
/// Frames of other kinds, each hard on one part of a rasterizer.
std::vector<Workload> wide_workloads();
/// `layers` under each setting of each state, and under `mixtures` random combinations of them.
std::vector<Workload> state_workloads(Random random, int mixtures);
/// 10,000 draws of one small lit and textured quad, each with its own uniforms.
trial::Commands small_program_draws(Size size);
/// One program over the whole frame, of so many statements of arithmetic.
trial::Commands long_program_draw(Size size, int statements);

/// Four planes that fill the frame, all but the first blended, so that no pixel can be skipped.
std::vector<Draw> layer_draws(Stage& stage, Size texture_size);
/// Hills to the horizon, far rows first, through every mip level.
Draw terrain_draw(Stage& stage, Size texture_size);

inline State solid(TextureRef texture = nullptr) {
  return {.texture = std::move(texture), .depth_test = Compare::greater_equal, .depth_write = true};
}

inline State translucent(TextureRef texture, Blend mode) {
  return {.texture = std::move(texture), .depth_test = Compare::greater_equal, .blend = mode};
}

}  // namespace touchstone::bench
