#include "bounds/pass_roles.hpp"

#include <unordered_set>

namespace touchstone::bounds {
namespace {

std::vector<PassRole> find_shown(std::span<const FramePass> passes, const Texture& shown) {
  std::vector<PassRole> roles(passes.size());
  const Texture* depth_in_tile = nullptr;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    PassRole& role = roles[i];
    for (std::size_t location = 0; location < max_color_targets; ++location) {
      if (color_target(passes[i].pass, location) == &shown) role.shown_location = location;
    }
    const Texture* depth = passes[i].pass.depth.get();
    role.is_shown = role.shown_location || depth == &shown;
    if (role.is_shown) {
      role.has_depth = depth != nullptr && depth == depth_in_tile;
      depth_in_tile = depth;
    } else if (depth == depth_in_tile) {
      depth_in_tile = nullptr;
    }
  }
  return roles;
}

}  // namespace

std::vector<PassRole> find_roles(std::span<const FramePass> passes, const Texture& shown) {
  std::vector<PassRole> roles = find_shown(passes, shown);
  // As the passes before the present one leave them.
  std::unordered_set<const Texture*> needed;
  std::unordered_set<const Texture*> sampled;
  for (std::size_t i = passes.size(); i-- > 0;) {
    PassRole& role = roles[i];
    for (std::size_t location = 0; location < max_color_targets; ++location) {
      const Texture* color = color_target(passes[i].pass, location);
      role.stored_colors[location] = needed.contains(color) || sampled.contains(color);
    }
    const Texture* depth = passes[i].pass.depth.get();
    role.stores_depth = needed.contains(depth);
    role.is_sampled = sampled.contains(depth);
    if (!role.stores() && !role.is_shown) continue;
    if (depth != nullptr && (role.stores() || !role.has_depth)) needed.insert(depth);
    for_each_copied_target(passes[i], [&](const Texture& target) { needed.insert(&target); });
    for_each_sampled_target(passes[i], [&](const Texture& target) { sampled.insert(&target); });
  }
  return roles;
}

}  // namespace touchstone::bounds
