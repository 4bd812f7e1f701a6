// All that a command needs, to take one tile through it.
#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "bounds/gpu_model.hpp"
#include "bounds/observer.hpp"
#include "bounds/target_bounds.hpp"
#include "core/commands.hpp"

namespace touchstone::bounds {

/// A color target whose bounds are worked out.
struct ColorSource {
  std::size_t location;  ///< Of the program's output that goes to it.
  const Texture* target;
  std::optional<StoredTiles<TexelPlanes>> start;  ///< None if the tile holds that already.
};

/// What earlier passes have left for one to use.
struct PassSources {
  template <typename Value>
  using ByTarget = std::unordered_map<const Texture*, Value>;

  /// Whether a tile holds `colors[index]` in its own ColorPlanes, and not among its `texels`.
  [[nodiscard]] bool is_own_color(std::size_t index) const {
    return index == 0 && is_like_picture(*colors[0].target);
  }
  /// Whether `colors` starts with the pass's first color target.
  [[nodiscard]] bool has_first_color() const { return !colors.empty() && colors[0].location == 0; }

  std::vector<ColorSource> colors{};                 ///< Only those that are needed, in order.
  std::optional<StoredTiles<SampleDepths>> depth{};  ///< None if the tile holds that already.
  ByTarget<std::shared_ptr<const TexelRanges>> textures{};
  /// Resolved, unless they have as many samples as the pass.
  ByTarget<StoredTiles<TexelPlanes>> copied_colors{};
  ByTarget<StoredTiles<SampleDepths>> copied_depths{};
};

/// `Reader` is a Command or a Draw.
template <typename Reader>
bool reads_a_target(const Reader& reader) {
  bool found = false;
  for_each_texture(reader, [&](const TextureRef& texture) { found |= texture->is_target(); });
  return found;
}

struct PassContext {
  const FramePass& pass;
  const PassSources& sources;
  const GpuModel& gpu;
  const Profile& profile;  ///< The GPU's, with no more bits of depth than the pass has.
  FillRule rule;
  Tile& tile;
  const Observer& observer;
};

}  // namespace touchstone::bounds
