// Follows one pixel back through the commands that made it, and the targets that those read.
#pragma once

#include <optional>
#include <vector>

#include "bounds/plan.hpp"

namespace touchstone::bounds {

/// A pixel of a target, as one command finds it.
struct TargetPixel {
  const Texture* target;
  Pixel pixel;
  std::size_t reader;  ///< The number of commands, for what the frame leaves.
};

/// A command that may show in such a pixel.
struct Contribution {
  std::size_t command;
  const PassPlan* pass;
  bool is_sure;           ///< To have written the whole pixel.
  bool replaces;          ///< Nothing is left of what was there.
  double change;          ///< How far it moved the bounds, where white is 1.
  double growth;          ///< How much wider it made them.
  FragmentReport report;  ///< Of its last fragment there.
};

/// The pixel of the target that is shown, at the end of the frame.
TargetPixel shown_pixel(const Plan& plan, Pixel pixel);

/// Those that the plan has of the passes that lead up to it. Work them out in order, on one tile.
std::vector<const PassPlan*> passes_before(const Plan& plan, const TargetPixel& place);

/// Makes `tile` the one that holds the pixel, and wants no other block of it.
void place_at(Tile& tile, const TargetPixel& place);

/// Whether contributions have their reports, which is slower.
enum class Detail : bool { outcomes, fragments };

/// In order, from the last that surely replaced the pixel.
std::vector<Contribution> contributions_to(const Plan& plan, FillRule rule,
                                           const TargetPixel& place, Detail detail, Tile& tile);

/// A command that lies on a pixel or next to it, whatever its tests then make of that.
struct Reach {
  std::size_t command;
  Coverage coverage;  ///< The most that a primitive of it has. With none, it covers a neighbor.
};

/// In order.
std::vector<Reach> reaching(const Plan& plan, FillRule rule, const TargetPixel& place);

/// The texel in the middle of what `reader` read.
TargetPixel middle_of(const TargetRead& read, std::size_t reader);

/// If the command passes on a whole picture, as a copy or an effect does: the pixel that it took.
/// That is so if the first target that it read has colors, and was read at the same place,
/// with its rows in either order.
std::optional<TargetPixel> passed_on(const Contribution& contribution, const Plan& plan,
                                     const TargetPixel& place);

}  // namespace touchstone::bounds
