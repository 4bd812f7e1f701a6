// What can be watched while a tile is worked out.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "bounds/bins.hpp"
#include "program/intervals/range_evaluator.hpp"
#include "touchstone/explain.hpp"

namespace touchstone::bounds {

/// The texels of a target's level 0 that something may have read.
struct TargetRead {
  const Texture* target;
  Box texels;
};

/// What a program or a copy did for one pixel.
struct FragmentReport {
  std::vector<TargetRead> reads{};
  std::optional<intervals::BlowUp> blow_up{};  ///< Its `wide_texels` is a place in `reads`.
  std::vector<OutputBounds> outputs{};
};

/// Each function may be empty.
struct Observer {
  /// Sees each primitive, clear or copy that may change a wanted block, before it does.
  std::function<void(const Step&)> before_step{};
  /// Sees each command that may reach the tile, once the tile's `touched` and `covered` are its.
  std::function<void(std::size_t command)> after_command{};

  /// Sees each copy to the pixel `probed`, and each run of a program for it.
  std::function<void(FragmentReport)> on_fragment{};
  Pixel probed{};
  /// Runs the fixed stages as a program wherever they read a target, so that it sees them too. The
  /// bounds may then differ a little.
  bool probes_fixed_stages = false;
};

}  // namespace touchstone::bounds
