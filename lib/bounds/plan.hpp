// A frame made ready for its bounds to be worked out, one tile at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <unordered_map>
#include <vector>

#include "bounds/kernel.hpp"
#include "bounds/outline.hpp"
#include "core/thread_pool.hpp"

namespace touchstone::bounds {

/// One primitive of a draw, or a clear.
struct Step {
  std::size_t command = 0;
  std::size_t primitive = 0;
  std::uint32_t number = 0;  ///< Counts all the frame's steps.
};

/// The frame must outlive it. Any number of threads may use it at once, each holding a
/// FloatEnvironment.
class Plan {
 public:
  /// Throws Error if the profile is not valid.
  Plan(const Frame& frame, const Profile& profile, ThreadPool& pool,
       const Deviation& deviation = {}, SimdTarget simd = supported_simd_targets().front());

  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] const Profile& profile() const { return profile_; }
  [[nodiscard]] const Outliner& outliner() const { return outliner_; }
  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  [[nodiscard]] bool writes_alpha() const { return writes_alpha_; }
  /// Empty for a command that is not a draw.
  [[nodiscard]] std::string name_of(std::size_t command) const;

  [[nodiscard]] std::size_t tile_count() const { return tiles_.area(); }
  [[nodiscard]] std::size_t tile_at(int x, int y) const;
  [[nodiscard]] Box tile_box(std::size_t index) const;

  using Visit = std::function<void(const Step&)>;

  /// Works out the wanted blocks of a tile that has been placed. `before`, if given, sees each step
  /// that may change them, before it does.
  void work_out(Tile& tile, const Visit& before = {}) const;

  /// Calls `visit` for each point and line.
  void for_each_thin(const Visit& visit) const;

  /// `bounds`, with alpha left open unless the frame writes it.
  [[nodiscard]] PixelBounds reported(PixelBounds bounds) const;

 private:
  /// Consecutive steps of one command. They mostly lie close together, so that a tile can pass over
  /// most runs whole, and no bins are needed.
  struct Run {
    std::uint32_t command;
    std::uint32_t primitive;
    std::uint32_t number;
    std::uint32_t count;
  };

  void add_runs(std::size_t command, std::size_t steps);
  void measure(std::size_t run);
  template <typename Stage>
  [[nodiscard]] Sampler sampler_for(const Stage* stage) const;
  [[nodiscard]] std::uint64_t reaching(std::span<const TileRange> ranges, std::size_t first,
                                       const Tile& tile) const;
  void clear(const Run& run, Tile& tile, const Visit& before) const;
  void draw(const Run& run, Tile& tile, const Visit& before) const;

  const Frame& frame_;
  Profile profile_;
  Tolerances tolerances_;
  Outliner outliner_;
  Kernel kernel_;
  Size tiles_;
  bool writes_alpha_ = false;
  std::uint32_t steps_ = 0;
  std::vector<Run> runs_;
  std::vector<TileRange> run_ranges_;
  std::vector<TileRange> step_ranges_;  ///< Of as many of the first steps as a budget allows.
  std::unordered_map<const Texture*, std::vector<Image>> block_errors_;
};

/// Threads, each with a tile to work in.
class TileWorkers {
 public:
  using Task = std::function<void(std::size_t index, int worker, Tile& tile)>;

  /// Throws Error for a count outside 0..1024.
  explicit TileWorkers(int threads);

  [[nodiscard]] ThreadPool& pool() { return pool_; }
  void for_each(std::size_t count, const Task& task);

 private:
  ThreadPool pool_;
  std::vector<std::unique_ptr<Tile>> tiles_;
};

}  // namespace touchstone::bounds
