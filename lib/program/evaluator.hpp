// Runs a program on blocks of vertices or fragments.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/simd.hpp"
#include "program/kernel.hpp"
#include "program/program.hpp"

namespace touchstone::program {

/// A draw's uniforms, and all that its program works out from them alone. Threads may share it.
class DrawValues {
 public:
  /// `uniforms` are the Interface::uniform_words words of all blocks. They must outlive it.
  DrawValues(const Program& program, std::span<const Word> uniforms);

 private:
  friend class Evaluator;

  const Program* program_;
  std::span<const Word> uniforms_;
  std::vector<Word> shared_;
};

/// One thread's registers. Use it within a FloatEnvironment.
///
/// Fragments come in quads: lanes 4i to 4i + 3 are the top left, top right, bottom left and bottom
/// right pixels of one. A pixel that the primitive misses is a helper: it gets inputs like the
/// others, and its outputs are ignored. Without derivatives, lanes are independent, and need no
/// quads.
class Evaluator {
 public:
  explicit Evaluator(SimdTarget target = supported_simd_targets().front());

  /// Makes a draw the one that the calls below are about. It and its program must stay alive.
  void start(const DrawValues& draw);

  /// Where to write one of Interface::inputs, a word for each lane. Empty if no output depends on
  /// it. The first `count` words stay as they are through a run.
  [[nodiscard]] std::span<Word> input(std::size_t index);

  /// Runs the first `count` lanes, from 1 to block_lanes. Throws Error if one passes limits::turns.
  void run(std::size_t count, Sampler& sampler);

  /// One of Interface::outputs, from the last run. A vector may be loaded from any of its lanes.
  [[nodiscard]] std::span<const Word, block_lanes> output(std::size_t index) const;

 private:
  struct alignas(64) Group {
    std::array<Word, lane_group> words;
  };

  Kernel* kernel_;
  const DrawValues* draw_ = nullptr;
  std::vector<Group> memory_;
  std::size_t shared_count_ = 0;        // So many of those hold shared values.
  std::vector<std::uint32_t> strides_;  // As in BlockRun.
};

/// Throws the Error for a lane that has passed limits::turns.
[[noreturn]] void refuse_endless_loop(const Program& program);

/// Whether the program takes derivatives, its own or a look-up's, and so needs quads.
bool needs_quads(const Program& program);

}  // namespace touchstone::program
