// Takes a draw's fragments through its program, and on into every sample of every target. The fixed
// stages go this way too, as a program, wherever they do on the device.
#pragma once

#include <bitset>
#include <optional>

#include "bounds/programs/color_writer.hpp"
#include "bounds/programs/inputs.hpp"
#include "bounds/programs/outputs.hpp"

namespace touchstone::bounds {

/// What a primitive covers at each sample. They all have one box.
struct SampleCovers {
  std::array<Cover, max_samples> of;
  std::bitset<max_samples> reaches;  ///< For the others, only the box is set.
};

/// Fragments wait until there are enough to fill the evaluator's lanes. A tile has one painter at a
/// time.
class ProgramPainter {
 public:
  ProgramPainter(const PassContext& context, const Draw& draw);

  [[nodiscard]] const Draw& draw() const { return draw_; }

  /// The shape must stay as it is until the next flush.
  void add(const Shape& shape, const Outline& outline, const SampleCovers& covers);
  void flush();

 private:
  void start_program();
  void cover(WaitingBlock& block, const SampleCovers& covers) const;
  void set_depths(const WaitingBlock& block, int sample, BlockDepths& depths) const;
  void test(WaitingBlock& block) const;
  void drop_hidden(WaitingBlock& block);
  void add_quads(WaitingBlock& block);
  void fill_inputs();
  [[nodiscard]] BlockChance kept_by_alpha(const WaitingBlock& block) const;
  void finish(WaitingBlock& block);
  void report(const WaitingBlock& block) const;
  /// The pixels that may be left, and those that are sure to be left whole.
  [[nodiscard]] unsigned in_any_sample(const WaitingBlock& block) const;
  [[nodiscard]] unsigned in_every_sample(const WaitingBlock& block) const;

  const PassContext& context_;
  const Draw& draw_;
  Tile& tile_;
  const BlockKernel& kernel_;
  ProgramWorkspace& workspace_;
  int samples_;
  BoundProgram program_;
  FragmentOutputs outputs_;
  DrawSetup setup_;
  ColorWriter colors_;
  bool alpha_covers_;
  bool tests_first_;  ///< Whether the stencil and depth tests come before the program.
  bool shades_;
  /// 1 if quads start in odd rows, as where a GPU counts an odd number of rows from the bottom.
  int quad_shift_ = 0;

  std::optional<intervals::DrawRanges> ranges_;  ///< None until a fragment needs them.
  std::optional<FragmentInputs> inputs_;
  std::size_t blocks_ = 0;
  std::size_t lanes_ = 0;
  std::size_t filled_lanes_ = 0;  ///< Those that have their inputs.
  PixelSet waiting_;              ///< The pixels whose depth a waiting fragment may change.
};

}  // namespace touchstone::bounds
