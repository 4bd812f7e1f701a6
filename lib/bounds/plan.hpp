// A frame made ready for its bounds to be worked out, one tile at a time.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "bounds/pass_plan.hpp"

namespace touchstone::bounds {

bool draws_to(const RenderPass& pass, const Texture& target);
/// The place in Frame::passes() of the one that has the command.
std::size_t pass_index_of(const Frame& frame, std::size_t command);

/// The bytes of an RGBA8 pixel that a command writes.
std::int32_t written_channels(const Command& command);
/// Those of them in which nothing of the old value is left.
std::int32_t replaced_channels(const Command& command);

struct PlanOptions {
  /// The target whose bounds are wanted, which some pass draws to. By default, the picture.
  TextureRef shown{};
  SimdTarget simd = supported_simd_targets().front();
};

/// The frame must outlive it. Any number of threads may use it at once, each holding a
/// FloatEnvironment.
class Plan {
 public:
  /// Throws Error if the profile is not valid, or as plan_passes() does.
  Plan(const Frame& frame, const Profile& profile, ThreadPool& pool,
       const PlanOptions& options = {});

  /// The same, but fit for deviating() with shifts of up to `slack` pixels.
  [[nodiscard]] Plan with_slack(double slack, ThreadPool& pool) const;
  /// The plan of a faulty renderer, which is quick to make. Its mistakes do not reach the passes
  /// that draw to other targets.
  [[nodiscard]] Plan deviating(const Deviation& deviation,
                               std::shared_ptr<const Textures> textures) const;

  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] const Profile& profile() const { return gpu_.profile; }
  [[nodiscard]] std::span<const FillRule> fill_rules() const { return gpu_.fill_rules(); }
  [[nodiscard]] Outliner outliner(FillRule rule) const {
    return gpu_.outliner(shown_->size(), rule);
  }
  [[nodiscard]] const Deviation& deviation() const { return gpu_.deviation; }
  /// Those that draw to the target that is shown.
  [[nodiscard]] std::span<const PassPlan> passes() const { return *passes_; }
  /// As PassPlans has them.
  [[nodiscard]] const std::deque<PassPlan>& earlier_passes() const { return *earlier_passes_; }
  [[nodiscard]] const Texture& shown() const { return *shown_; }
  [[nodiscard]] const GpuModel& gpu() const { return gpu_; }
  [[nodiscard]] const Kernel& kernel() const { return gpu_.kernel; }
  [[nodiscard]] bool writes_alpha() const { return writes_alpha_; }
  [[nodiscard]] std::string name_of(std::size_t command) const;
  /// None for a pass that draws to the target that is shown.
  [[nodiscard]] std::optional<EarlierPass> earlier_pass_of(std::size_t command) const;

  [[nodiscard]] std::size_t tile_count() const { return grid_.count(); }
  [[nodiscard]] std::size_t tile_at(int x, int y) const { return grid_.index_at(x, y); }
  [[nodiscard]] Box tile_box(std::size_t index) const { return grid_.box(index); }

  /// Works out the wanted blocks of a tile that has been placed, by one of fill_rules().
  void work_out(Tile& tile, FillRule rule, const Observer& observer = {}) const;

  /// `bounds`, with alpha left open unless the frame writes it.
  [[nodiscard]] PixelBounds reported(PixelBounds bounds) const;
  /// Of the alternatives, the one nearest to `found`, as it is reported.
  [[nodiscard]] PixelBounds nearest(const Alternatives& alternatives, Rgba8 found) const;

 private:
  const Frame& frame_;
  TextureRef shown_;
  GpuModel gpu_;
  TileGrid grid_;
  bool writes_alpha_;
  std::shared_ptr<const std::vector<PassPlan>> passes_;
  std::shared_ptr<const std::deque<PassPlan>> earlier_passes_;
};

/// Threads, each with a tile to work in.
class TileWorkers {
 public:
  using Task = std::function<void(std::size_t index, Tile& tile)>;

  /// Throws Error for a count outside 0..1024.
  explicit TileWorkers(int threads);

  [[nodiscard]] ThreadPool& pool() { return pool_; }
  void for_each(std::size_t count, const Task& task);

 private:
  ThreadPool pool_;
  std::vector<std::unique_ptr<Tile>> tiles_;
};

}  // namespace touchstone::bounds
