#include "bounds/earlier_passes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <unordered_set>

#include "bounds/pass_roles.hpp"
#include "touchstone/error.hpp"

namespace touchstone::bounds {
namespace {

// What a shown pass reads stays in memory as long as the plan does.
void check_kept(std::uint64_t bytes) {
  if (bytes <= Limits().texel_bytes) return;
  throw Error(
      fmt::format("bounds: what the picture's passes read of earlier ones passes the limit "
                  "`texel_bytes`: expected at most {}, found {}",
                  Limits().texel_bytes, bytes));
}

// Of the ranges of each version of a target that a shown pass samples.
std::uint64_t kept_texture_bytes(std::span<const FramePass> passes,
                                 std::span<const PassRole> roles) {
  std::uint64_t bytes = 0;
  std::unordered_set<const Texture*> counted;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    for_each_target(passes[i].pass, [&](const TextureRef& target) { counted.erase(target.get()); });
    if (!roles[i].is_shown) continue;
    for_each_sampled_target(passes[i], [&](const Texture& target) {
      if (counted.insert(&target).second) bytes += 2 * target.texel_bytes();
    });
  }
  return bytes;
}

std::size_t bytes_of(const TexelPlanes& planes) { return planes.bytes(); }
std::size_t bytes_of(const SampleDepths& depths) { return depths.size() * sizeof(DepthPlanes); }

// What one thread makes of a pass's tiles, one after another.
class TileResults {
 public:
  // The colors that `plan` works out, and then its depths if they are sampled.
  std::vector<TexelPlanes> texels;
  SampleDepths depths;

  void work_out(const GpuModel& gpu, const PassPlan& plan, const PassRole& role, const Box& box) {
    tile_.place(box);
    texels.resize(plan.sources.colors.size() + (role.is_sampled ? 1 : 0));
    const Liberties open = plan.liberties_at(box);
    bool is_first = true;
    // A renderer may draw its textures either way up, whatever it does with its picture.
    for (const FillRule rule : gpu.fill_rules()) {
      tile_.depends_on_fill_rule = false;
      for_each_subset(open, [&](Liberties taken) {
        plan.work_out(gpu, rule, tile_, {}, taken);
        for (std::size_t i = 0; i < texels.size(); ++i) {
          take_texels(plan.sources, i, is_first ? texels[i] : other_);
          if (!is_first) gpu.texels.include(texels[i], other_);
        }
        if (role.stores_depth) take_depths(is_first);
        is_first = false;
      });
      if (!tile_.depends_on_fill_rule) break;
    }
  }

  // Many tiles are only cleared, and those share their memory.
  std::shared_ptr<const TexelPlanes> share(std::size_t index) {
    std::shared_ptr<const TexelPlanes>& last = last_[index];
    if (!last || *last != texels[index]) last = std::make_shared<TexelPlanes>(texels[index]);
    return last;
  }

 private:
  void take_texels(const PassSources& sources, std::size_t index, TexelPlanes& to) {
    const auto take = [&](int sample, const auto& low, const auto& high) {
      std::memcpy(to.low(sample), low.data(), sizeof low);
      std::memcpy(to.high(sample), high.data(), sizeof high);
    };
    if (index == sources.colors.size()) {
      to.reshape(TexelFormat::depth32f, tile_.samples());
      for (int sample = 0; sample < tile_.samples(); ++sample) {
        take(sample, tile_.depths(sample).depth_low, tile_.depths(sample).depth_high);
      }
    } else if (sources.is_own_color(index)) {
      to.reshape(TexelFormat::rgba8, 1);
      take(0, tile_.low, tile_.high);
    } else {
      std::swap(to, tile_.texels[index]);
    }
  }

  void take_depths(bool is_first) {
    if (is_first) depths.clear();
    depths.reserve(tile_.samples());
    for (int sample = 0; sample < tile_.samples(); ++sample) {
      is_first ? depths.push_back(tile_.depths(sample))
               : include(depths[sample], tile_.depths(sample));
    }
  }

  Tile tile_;
  TexelPlanes other_;
  std::array<std::shared_ptr<const TexelPlanes>, max_color_targets + 1> last_;
};

// Goes through a frame's passes, and holds the latest bounds of each target.
class Carrier {
 public:
  Carrier(const GpuModel& gpu, ThreadPool& pool, std::uint64_t texture_bytes)
      : gpu_(gpu), pool_(pool), results_(pool.threads()), kept_bytes_(texture_bytes) {
    check_kept(kept_bytes_);
  }

  void add(const FramePass& pass, const PassRole& role) {
    if (!role.stores() && !role.is_shown) return;
    PassPlan plan(pass, steps_, gpu_, pool_);
    steps_ = plan.end_number();
    plan.sources = sources_of(pass);
    if (role.is_shown) add_shown(plan, role);
    if (!role.stores()) return;
    for (std::size_t location = 0; location < max_color_targets; ++location) {
      if (!role.stored_colors[location]) continue;
      const Texture* target = color_target(pass.pass, location);
      plan.sources.colors.push_back({location, target, texels_[target]});
    }
    const std::uint64_t before = made_bytes_;
    store(plan, role);
    keep_earlier(std::move(plan), before);
  }

  PassPlans finish() { return std::move(plans_); }

 private:
  PassSources sources_of(const FramePass& pass) {
    PassSources sources{.depth = depths_[pass.pass.depth.get()]};
    for_each_sampled_target(pass, [&](const Texture& target) {
      std::shared_ptr<const TexelRanges>& ranges = textures_[&target];
      if (!ranges) {
        ranges = std::make_shared<TexelRanges>(texels_[&target], target, gpu_.profile, pool_);
        made_bytes_ += ranges->bytes();
      }
      sources.textures.try_emplace(&target, ranges);
    });
    for_each_copied_target(pass, [&](const Texture& target) {
      if (!is_color(target.format())) {
        sources.copied_depths.try_emplace(&target, depths_[&target]);
      } else if (target.samples() == 1 || target.samples() == first_target(pass.pass)->samples()) {
        sources.copied_colors.try_emplace(&target, texels_[&target]);
      } else if (!sources.copied_colors.contains(&target)) {
        sources.copied_colors[&target] = resolved(texels_[&target], target.marks().resolve);
      }
    });
    return sources;
  }

  StoredTiles<TexelPlanes> resolved(StoredTiles<TexelPlanes> tiles, Resolve how) {
    pool_.for_each(tiles.size(), [&](std::size_t index, int) {
      if (!tiles[index]) return;
      auto planes = std::make_shared<TexelPlanes>();
      planes->reshape(tiles[index]->format(), 1);
      for (int slot = 0; slot < tile_pixels; slot += block_pixels) {
        gpu_.texels.resolve(*tiles[index], how, gpu_.tolerances, *planes, slot);
      }
      made_bytes_ += planes->bytes();
      tiles[index] = std::move(planes);
    });
    return tiles;
  }

  void add_shown(PassPlan plan, const PassRole& role) {
    PassSources& sources = plan.sources;
    if (const auto location = role.shown_location) {
      sources.colors.push_back({*location, color_target(plan.pass().pass, *location), {}});
      if (plans_.shown.empty()) sources.colors[0].start.emplace();
    }
    if (role.has_depth) sources.depth.reset();
    const auto count = [&](const auto& tiles) {
      for (const auto& tile : tiles) {
        if (tile && kept_.insert(tile.get()).second) kept_bytes_ += bytes_of(*tile);
      }
    };
    if (sources.depth) count(*sources.depth);
    for (const auto& [target, tiles] : sources.copied_colors) count(tiles);
    for (const auto& [target, tiles] : sources.copied_depths) count(tiles);
    check_kept(kept_bytes_);
    plans_.shown.push_back(std::move(plan));
  }

  void store(const PassPlan& plan, const PassRole& role) {
    const TileGrid grid(plan.pass().size);
    const Texture* depth = plan.pass().pass.depth.get();
    std::vector<StoredTiles<TexelPlanes>*> texels;
    const auto add_texels = [&](const Texture* target) {
      texels.emplace_back(&texels_[target])->resize(grid.count());
      textures_.erase(target);
    };
    for (const ColorSource& color : plan.sources.colors) add_texels(color.target);
    if (role.is_sampled) add_texels(depth);
    StoredTiles<SampleDepths>& depths = depths_[depth];
    if (role.stores_depth) depths.resize(grid.count());
    pool_.for_each(grid.count(), [&](std::size_t index, int worker) {
      if (!plan.reaches(grid.box(index))) return;
      if (!results_[worker]) results_[worker] = std::make_unique<TileResults>();
      TileResults& results = *results_[worker];
      results.work_out(gpu_, plan, role, grid.box(index));
      for (std::size_t i = 0; i < texels.size(); ++i) {
        (*texels[i])[index] = results.share(i);
        made_bytes_ += results.texels[i].bytes();
      }
      if (!role.stores_depth) return;
      made_bytes_ += bytes_of(results.depths);
      depths[index] = std::make_shared<SampleDepths>(std::move(results.depths));
    });
  }

  // A plan holds what it starts from and reads, which would otherwise be let go as it is outdated.
  void keep_earlier(PassPlan plan, std::uint64_t made_before) {
    constexpr std::uint64_t budget = std::uint64_t{1} << 30;
    plans_.earlier.push_back(std::move(plan));
    made_before_.push_back(made_before);
    while (plans_.earlier.size() > 1 && made_bytes_ - made_before_.front() > budget) {
      plans_.earlier.pop_front();
      made_before_.pop_front();
    }
  }

  const GpuModel& gpu_;
  ThreadPool& pool_;
  std::vector<std::unique_ptr<TileResults>> results_;  // For each thread.
  std::uint32_t steps_ = 0;
  PassSources::ByTarget<StoredTiles<TexelPlanes>> texels_;
  PassSources::ByTarget<StoredTiles<SampleDepths>> depths_;
  PassSources::ByTarget<std::shared_ptr<const TexelRanges>> textures_;
  std::unordered_set<const void*> kept_;
  std::uint64_t kept_bytes_;
  std::atomic<std::uint64_t> made_bytes_ = 0;  // Shared tiles count each time.
  std::deque<std::uint64_t> made_before_;      // For each of the earlier plans.
  PassPlans plans_;
};

}  // namespace

PassPlans plan_passes(const Frame& frame, const Texture& shown, const GpuModel& gpu,
                      ThreadPool& pool) {
  const std::vector<PassRole> roles = find_roles(frame.passes(), shown);
  Carrier carrier(gpu, pool, kept_texture_bytes(frame.passes(), roles));
  for (std::size_t i = 0; i < roles.size(); ++i) carrier.add(frame.passes()[i], roles[i]);
  return carrier.finish();
}

}  // namespace touchstone::bounds
