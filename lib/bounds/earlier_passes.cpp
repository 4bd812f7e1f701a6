#include "bounds/earlier_passes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "core/commands.hpp"
#include "touchstone/error.hpp"

namespace touchstone::bounds {
namespace {

using TargetSet = std::unordered_set<const Texture*>;

template <typename Action>
void for_each_target_read(const FramePass& pass, const Action& action) {
  for (const Command& command : pass.commands) {
    for_each_texture(command, [&](const TextureRef& texture) {
      if (texture->is_target()) action(*texture);
    });
  }
}

// What is done with one pass.
struct PassRole {
  bool is_shown = false;
  // Whether a shown pass finds that target's contents in the tile, left by the one before.
  bool has_color = false;
  bool has_depth = false;
  // Whether a later pass needs what it leaves there.
  bool stores_color = false;
  bool stores_depth = false;
};

std::vector<PassRole> find_roles(std::span<const FramePass> passes, const TextureRef& shown) {
  std::vector<PassRole> roles(passes.size());
  const Texture* color_in_tile = nullptr;
  const Texture* depth_in_tile = nullptr;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const Texture* color = passes[i].pass.color.get();
    const Texture* depth = passes[i].pass.depth.get();
    if (color == shown.get() || depth == shown.get()) {
      roles[i] = {true, color && color == color_in_tile, depth && depth == depth_in_tile};
      color_in_tile = color;
      depth_in_tile = depth;
    } else {
      if (color == color_in_tile) color_in_tile = nullptr;
      if (depth == depth_in_tile) depth_in_tile = nullptr;
    }
  }

  TargetSet needed;  // As the passes before the present one leave them.
  for (std::size_t i = passes.size(); i-- > 0;) {
    PassRole& role = roles[i];
    const Texture* color = passes[i].pass.color.get();
    const Texture* depth = passes[i].pass.depth.get();
    role.stores_color = color != nullptr && needed.contains(color);
    role.stores_depth = depth != nullptr && needed.contains(depth);
    const bool stores = role.stores_color || role.stores_depth;
    if (!stores && !role.is_shown) continue;
    if (stores || !role.has_color) needed.insert(color);
    if (stores || !role.has_depth) needed.insert(depth);
    for_each_target_read(passes[i], [&](const Texture& target) { needed.insert(&target); });
  }
  return roles;
}

// What a shown pass reads stays in memory as long as the plan does.
void check_kept(std::uint64_t bytes) {
  if (bytes <= Limits().texel_bytes) return;
  throw Error(
      fmt::format("bounds: what the picture's passes read of earlier ones passes the limit "
                  "`texel_bytes`: expected at most {}, found {}",
                  Limits().texel_bytes, bytes));
}

// Of the ranges of each version of a color target that a shown pass reads.
std::uint64_t kept_texture_bytes(std::span<const FramePass> passes,
                                 std::span<const PassRole> roles) {
  std::uint64_t bytes = 0;
  TargetSet counted;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    counted.erase(passes[i].pass.color.get());
    if (!roles[i].is_shown) continue;
    for_each_target_read(passes[i], [&](const Texture& target) {
      const bool is_color = target.kind() != TextureKind::depth_target;
      if (is_color && counted.insert(&target).second) bytes += 2 * target.texel_bytes();
    });
  }
  return bytes;
}

// Goes through a frame's passes, and holds the latest bounds of each target.
class Carrier {
 public:
  Carrier(const GpuModel& gpu, double slack, ThreadPool& pool, std::uint64_t texture_bytes)
      : gpu_(gpu), slack_(slack), pool_(pool), tiles_(pool.threads()), kept_bytes_(texture_bytes) {
    check_kept(kept_bytes_);
  }

  void add(const FramePass& pass, const PassRole& role) {
    const bool stores = role.stores_color || role.stores_depth;
    if (!stores && !role.is_shown) return;
    Bins bins(pass, steps_, gpu_.outliner(pass.size, FillRule::top_left), slack_, gpu_.kernel,
              pool_);
    steps_ = bins.end_number();
    PassSources sources = sources_of(pass);
    if (stores) store(pass, role, PassPlan(pass, bins, sources));
    if (!role.is_shown) return;
    if (role.has_color) sources.color.reset();
    if (role.has_depth) sources.depth.reset();
    count_kept_tiles(sources);
    shown_.emplace_back(pass, std::move(bins), std::move(sources));
  }

  std::vector<PassPlan> finish() { return std::move(shown_); }

 private:
  PassSources sources_of(const FramePass& pass) {
    PassSources sources{colors_[pass.pass.color.get()], depths_[pass.pass.depth.get()], {}, {}};
    for_each_target_read(pass, [&](const Texture& target) {
      if (target.kind() == TextureKind::depth_target) {
        sources.depths.try_emplace(&target, depths_[&target]);
        return;
      }
      std::shared_ptr<const TexelRanges>& ranges = textures_[&target];
      if (!ranges) ranges = std::make_shared<TexelRanges>(colors_[&target], target, gpu_.profile);
      sources.textures.try_emplace(&target, ranges);
    });
    return sources;
  }

  void store(const FramePass& pass, const PassRole& role, const PassPlan& plan) {
    const TileGrid grid(pass.size);
    StoredTiles<ColorPlanes>* colors =
        role.stores_color ? &colors_[pass.pass.color.get()] : nullptr;
    StoredTiles<DepthPlanes>* depths =
        role.stores_depth ? &depths_[pass.pass.depth.get()] : nullptr;
    if (colors != nullptr) colors->resize(grid.count());
    if (depths != nullptr) depths->resize(grid.count());
    textures_.erase(pass.pass.color.get());
    pool_.for_each(grid.count(), [&](std::size_t index, int worker) {
      if (!plan.bins().reaches(grid.box(index))) return;
      if (!tiles_[worker]) tiles_[worker] = std::make_unique<Tile>();
      Tile& tile = *tiles_[worker];
      tile.place(grid.box(index));
      std::shared_ptr<ColorPlanes> color;
      std::shared_ptr<DepthPlanes> depth;
      // A renderer may draw its textures either way up, whatever it does with its picture.
      for (const FillRule rule : gpu_.fill_rules()) {
        tile.depends_on_fill_rule = false;
        plan.work_out(gpu_, rule, tile, {});
        if (colors != nullptr) take(color, tile);
        if (depths != nullptr) take(depth, tile);
        if (!tile.depends_on_fill_rule) break;
      }
      if (colors != nullptr) (*colors)[index] = std::move(color);
      if (depths != nullptr) (*depths)[index] = std::move(depth);
    });
  }

  template <typename Planes>
  static void take(std::shared_ptr<Planes>& planes, const Tile& tile) {
    if (planes) return include(*planes, tile);
    planes = std::make_shared<Planes>(tile);
  }

  void count_kept_tiles(const PassSources& sources) {
    const auto count_tiles = [&]<typename Planes>(const StoredTiles<Planes>& tiles) {
      for (const auto& tile : tiles) {
        if (tile && kept_.insert(tile.get()).second) kept_bytes_ += sizeof(Planes);
      }
    };
    if (sources.color) count_tiles(*sources.color);
    if (sources.depth) count_tiles(*sources.depth);
    for (const auto& [target, tiles] : sources.depths) count_tiles(tiles);
    check_kept(kept_bytes_);
  }

  const GpuModel& gpu_;
  double slack_;
  ThreadPool& pool_;
  std::vector<std::unique_ptr<Tile>> tiles_;  // For each thread.
  std::uint32_t steps_ = 0;
  std::unordered_map<const Texture*, StoredTiles<ColorPlanes>> colors_;
  std::unordered_map<const Texture*, StoredTiles<DepthPlanes>> depths_;
  std::unordered_map<const Texture*, std::shared_ptr<const TexelRanges>> textures_;
  std::unordered_set<const void*> kept_;
  std::uint64_t kept_bytes_;
  std::vector<PassPlan> shown_;
};

}  // namespace

std::vector<PassPlan> plan_passes(const Frame& frame, const TextureRef& shown, const GpuModel& gpu,
                                  double slack, ThreadPool& pool) {
  const std::vector<PassRole> roles = find_roles(frame.passes(), shown);
  Carrier carrier(gpu, slack, pool, kept_texture_bytes(frame.passes(), roles));
  for (std::size_t i = 0; i < roles.size(); ++i) carrier.add(frame.passes()[i], roles[i]);
  return carrier.finish();
}

}  // namespace touchstone::bounds
