// One pass, made ready for its bounds to be worked out a tile at a time.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>

#include "bounds/bins.hpp"
#include "bounds/gpu_model.hpp"
#include "bounds/target_bounds.hpp"

namespace touchstone::bounds {

/// Watches a tile being worked out. Either may be empty.
struct Observer {
  /// Sees each primitive, clear or copy that may change a wanted block, before it does.
  std::function<void(const Step&)> before_step{};
  /// Sees each command that may reach the tile, once the tile's `touched` and `covered` are its.
  std::function<void(std::size_t command)> after_command{};
};

/// What earlier passes have left for one to use.
struct PassSources {
  /// What its targets start from; none if the tile holds that already.
  std::optional<StoredTiles<ColorPlanes>> color;
  std::optional<StoredTiles<DepthPlanes>> depth;
  /// The targets that it samples or copies.
  std::unordered_map<const Texture*, std::shared_ptr<const TexelRanges>> textures;
  std::unordered_map<const Texture*, StoredTiles<DepthPlanes>> depths;
};

/// The pass must outlive it.
class PassPlan {
 public:
  PassPlan(const FramePass& pass, Bins bins, PassSources sources);

  [[nodiscard]] const Bins& bins() const { return bins_; }

  /// Takes the wanted blocks of a tile that has been placed through the pass.
  void work_out(const GpuModel& gpu, FillRule rule, Tile& tile, const Observer& observer) const;

 private:
  class TileWork;

  const FramePass& pass_;
  Bins bins_;
  PassSources sources_;
};

}  // namespace touchstone::bounds
