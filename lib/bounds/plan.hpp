// A frame made ready for its bounds to be worked out, one tile at a time.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "bounds/bins.hpp"
#include "bounds/textures.hpp"

namespace touchstone::bounds {

/// The bytes of an RGBA8 pixel that a command writes.
std::int32_t written_channels(const Command& command);
/// Those of them in which nothing of the old value is left.
std::int32_t replaced_channels(const Command& command);

/// Watches a tile being worked out. Either may be empty.
struct Observer {
  /// Sees each primitive or clear that may change a wanted block, before it does.
  std::function<void(const Step&)> before_step{};
  /// Sees each command that may reach the tile, once the tile's `touched` and `covered` are its.
  std::function<void(std::size_t command)> after_command{};
};

/// The frame must outlive it. Any number of threads may use it at once, each holding a
/// FloatEnvironment.
class Plan {
 public:
  /// `slack` is the greatest shift of any plan made by deviating(). Throws Error if the profile is
  /// not valid.
  Plan(const Frame& frame, const Profile& profile, ThreadPool& pool, double slack = 0,
       SimdTarget simd = supported_simd_targets().front());

  /// The plan of a faulty renderer, which is quick to make.
  [[nodiscard]] Plan deviating(const Deviation& deviation,
                               std::shared_ptr<const Textures> textures) const;

  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] const Profile& profile() const { return profile_; }
  /// Those that the profile allows: top_left, bottom_left, or both in that order.
  [[nodiscard]] std::span<const FillRule> fill_rules() const;
  [[nodiscard]] Outliner outliner(FillRule rule) const {
    return {frame_.size(), profile_, rule, deviation_};
  }
  [[nodiscard]] const Deviation& deviation() const { return deviation_; }
  [[nodiscard]] const Bins& bins() const { return *bins_; }
  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  [[nodiscard]] bool writes_alpha() const { return writes_alpha_; }
  /// Empty for a command that is not a draw.
  [[nodiscard]] std::string name_of(std::size_t command) const;

  [[nodiscard]] std::size_t tile_count() const { return tiles_.area(); }
  [[nodiscard]] std::size_t tile_at(int x, int y) const;
  [[nodiscard]] Box tile_box(std::size_t index) const;

  /// Works out the wanted blocks of a tile that has been placed, by one of fill_rules().
  void work_out(Tile& tile, FillRule rule, const Observer& observer = {}) const;

  /// `bounds`, with alpha left open unless the frame writes it.
  [[nodiscard]] PixelBounds reported(PixelBounds bounds) const;
  /// Of the alternatives, the one nearest to `found`, as it is reported.
  [[nodiscard]] PixelBounds nearest(const Alternatives& alternatives, Rgba8 found) const;

 private:
  template <typename Stage>
  [[nodiscard]] Sampler sampler_for(const Stage* stage) const;
  void clear(const Step& step, Tile& tile, const Observer& observer) const;
  void draw(const StepGroup& group, std::uint64_t steps, const Outliner& outliner, Tile& tile,
            const Observer& observer) const;

  const Frame& frame_;
  Profile profile_;
  Tolerances tolerances_;
  Deviation deviation_;
  Kernel kernel_;
  Size tiles_;
  bool writes_alpha_;
  std::shared_ptr<const Bins> bins_;
  std::shared_ptr<const Textures> textures_;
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
