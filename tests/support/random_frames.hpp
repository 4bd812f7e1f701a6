// Seeded frames of passes.
#pragma once

#include <variant>
#include <vector>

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

struct ClipCommand {
  ClipDraw draw;
  ClipSpace space;
};

/// What a FrameBuilder is given, before it clips, biases or outlines anything.
struct GivenCommands {
  RenderPass main_pass;
  std::vector<std::variant<Command, ClipCommand>> commands{};
};

/// Those of which random_frame() is built.
GivenCommands random_commands(std::uint64_t seed, const FrameRecipe& recipe = {});

}  // namespace touchstone
