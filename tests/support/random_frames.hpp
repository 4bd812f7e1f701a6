// Seeded frames of passes.
#pragma once

#include "support/random_draws.hpp"

namespace touchstone {

struct FrameRecipe {
  Size size{64, 48};
  int commands = 12;
  bool passes = true;      ///< Targets of other sizes, copies, and draws that read targets.
  bool clip_space = true;  ///< Some draws are given in clip space.
};

/// Every kind of command and state.
Frame random_frame(std::uint64_t seed, const FrameRecipe& recipe = {});

}  // namespace touchstone
