// The memory in which a plan runs, and one run of a block in it.
#pragma once

#include <functional>
#include <vector>

#include "program/intervals/kernel.hpp"
#include "program/intervals/look_up.hpp"

namespace touchstone::intervals {

struct DrawRanges::Contents {
  BoundProgram bound;
  std::shared_ptr<const Plan> plan;
  Latitude latitude;
  std::vector<TextureRanges> textures{};      ///< For each resource that a look-up reads.
  std::vector<std::array<Word, 2>> shared{};  ///< The range of each of Plan::shared.
};

/// Watches a run, for a trace.
struct Watcher {
  ReadProbe probe;  ///< Is filled by each look-up.
  StepWatcher after_step;
};

class Registers {
 public:
  explicit Registers(SimdTarget target);

  /// Runs a draw's prologue, and gives what goes in its `shared`.
  static std::vector<std::array<Word, 2>> run_prologue(const DrawRanges::Contents& draw,
                                                       const StepWatcher& after_step = {});

  /// It must stay alive.
  void start(const DrawRanges::Contents& draw);
  [[nodiscard]] const DrawRanges::Contents* draw() const { return draw_; }

  /// Runs `count` lanes. Each takes its first `most_decisions` as ways() says.
  void run(std::size_t count, int most_decisions, Watcher* watcher = nullptr);

  /// Whether the last run has made so many look-ups that it takes less care, to end in good time.
  [[nodiscard]] bool is_hurried() const { return look_ups_ > 128; }

  /// Copies the inputs of one lane of `from`, which has started the same draw.
  void copy_inputs(const Registers& from, std::size_t from_lane, std::size_t lane);

  [[nodiscard]] Word* words() { return reinterpret_cast<Word*>(memory_.data()); }
  [[nodiscard]] const Word* words() const { return reinterpret_cast<const Word*>(memory_.data()); }
  /// block_lanes words, from one of the plan's places.
  [[nodiscard]] std::span<Word> row(std::size_t first) { return {words() + first, block_lanes}; }
  [[nodiscard]] Word& ways(std::size_t lane) { return words()[slots::decisions.at(lane)]; }
  /// How many decisions a lane met in the last run.
  [[nodiscard]] Word& decisions(std::size_t lane) {
    return words()[slots::decisions.at(lane) + lane_group];
  }

 private:
  struct alignas(64) Group {
    std::array<Word, lane_group> words;
  };

  void look_up(const Step& step, std::size_t count, Watcher* watcher);
  void give_up(std::size_t count);

  Kernel* kernel_;
  LookUpKernel* look_up_kernel_;
  const DrawRanges::Contents* draw_ = nullptr;
  std::vector<Group> memory_;
  std::size_t look_ups_ = 0;  // Of the last run.
};

}  // namespace touchstone::intervals
