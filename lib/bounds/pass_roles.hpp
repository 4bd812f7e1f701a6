// Which passes, and which of their targets, the bounds of one target depend on.
#pragma once

#include <bitset>
#include <optional>
#include <span>
#include <vector>

#include "core/commands.hpp"

namespace touchstone::bounds {

/// What is done with one pass.
struct PassRole {
  [[nodiscard]] bool stores() const { return stored_colors.any() || stores_depth || is_sampled; }

  bool is_shown = false;                      ///< Whether it draws to that target.
  std::optional<std::size_t> shown_location;  ///< If that is a color target.
  /// Whether a shown pass finds its depths in the tile, left by the one before.
  bool has_depth = false;

  // What later passes need of it.
  std::bitset<max_color_targets> stored_colors;  ///< By location.
  bool stores_depth = false;                     ///< To go on from, or to copy.
  bool is_sampled = false;                       ///< Its depth target is, which needs less.
};

std::vector<PassRole> find_roles(std::span<const FramePass> passes, const Texture& shown);

/// Calls `action` with each target that a draw of the pass may sample.
template <typename Action>
void for_each_sampled_target(const FramePass& pass, const Action& action) {
  for (const Command& command : pass.commands) {
    const auto* draw = std::get_if<Draw>(&command);
    if (draw == nullptr) continue;
    for_each_texture(*draw, [&](const TextureRef& texture) {
      if (texture->is_target()) action(*texture);
    });
  }
}

template <typename Action>
void for_each_copied_target(const FramePass& pass, const Action& action) {
  for (const Command& command : pass.commands) {
    const auto* copy = std::get_if<Copy>(&command);
    if (copy != nullptr && copy->source->is_target()) action(*copy->source);
  }
}

}  // namespace touchstone::bounds
