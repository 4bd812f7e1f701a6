// Runs a program on ranges: each output holds whatever a correct GPU could give. README.md is the
// guide to this folder.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/simd.hpp"
#include "program/interface.hpp"
#include "touchstone/geometry.hpp"
#include "touchstone/profile.hpp"
#include "touchstone/program.hpp"

namespace touchstone::intervals {

using program::Word;

/// The most vertices or fragments that run at once.
inline constexpr std::size_t block_lanes = 256;

/// A level of a picture or target, laid out as TargetWords says. Each channel of a GPU's texel lies
/// between those of these two, which may be the same. A float that may be NaN is (-inf, inf).
struct LevelRanges {
  const Word* low = nullptr;
  const Word* high = nullptr;
};

/// What it points to must outlive the DrawRanges. For a picture it may give nulls, which stand for
/// the picture's own texels.
using TexelSource = std::function<LevelRanges(const TextureRef& picture_or_target, int level)>;

/// A draw's uniforms and textures, and all that follows from them alone. It is cheap to make and to
/// copy, and threads may share it.
class DrawRanges {
 public:
  /// `texels` is called only from here, and may be empty if the program reads no target.
  DrawRanges(const BoundProgram& bound, const Profile& profile, const TexelSource& texels = {});

  struct Contents;

 private:
  friend class RangeEvaluator;

  std::shared_ptr<const Contents> contents_;
};

// In the next two, floats that may be NaN run from -inf to inf, and no end is NaN. Integers are in
// the order of their port's type. A mask's `low` is set where it must be, and `high` where it may.

struct InputRanges {
  std::span<Word> low;  ///< Empty if no output depends on the input.
  std::span<Word> high;
  /// Empty unless a derivative depends on this float. A GPU's values lie off the middles of their
  /// ranges by amounts that differ, between any two lanes of a quad, by at most this. It may be
  /// infinite.
  std::span<float> step_error;
};

struct OutputRanges {
  std::span<const Word> low;
  std::span<const Word> high;
};

/// One look-up that a lane may have made.
struct TextureRead {
  std::size_t resource = 0;  ///< In Interface::resources.
  int level = 0;             ///< The finest that it may read.
  int layer = 0;             ///< The first: an array's layer, a cube's face or a volume's slice.
  Rect texels{};             ///< Holds all that it may read there.
  std::array<Word, 4> low{};
  std::array<Word, 4> high{};
};

/// The operation that did most to widen a lane's widest output.
struct BlowUp {
  std::string operation;   ///< Such as "sin", "a comparison", "texture(shadows)" or "the input uv".
  std::uint32_t line = 0;  ///< In the shader's source; 0 if it is not known.
  /// Its place in LaneTrace::reads, if the texels of a look-up were wide already.
  std::optional<std::size_t> wide_texels{};
};

struct LaneTrace {
  std::vector<TextureRead> reads;
  std::optional<BlowUp> blow_up;  ///< None if every output is narrow.
};

/// One thread's registers. Use it within a FloatEnvironment. Lanes are as in program::Evaluator.
/// The results are the same on every SimdTarget.
class RangeEvaluator {
 public:
  explicit RangeEvaluator(SimdTarget target = supported_simd_targets().front());
  RangeEvaluator(RangeEvaluator&& other) noexcept;
  RangeEvaluator& operator=(RangeEvaluator&& other) noexcept;
  ~RangeEvaluator();

  /// Makes a draw the one that the calls below are about. It costs nothing if it is that already.
  void start(const DrawRanges& draw);

  /// Where to write one of Interface::inputs, for each lane. A run leaves it as it is.
  [[nodiscard]] InputRanges input(std::size_t index);
  /// Where to write, for each lane, all ones if its outputs matter and 0 for a helper. They start
  /// as all ones.
  [[nodiscard]] std::span<Word> wanted();

  /// Runs the first `count` lanes, from 1 to block_lanes. A loop that may or may not end gives
  /// anything. Throws Error if a wanted lane surely passes limits::turns.
  void run(std::size_t count);

  /// One of Interface::outputs, from the last run.
  [[nodiscard]] OutputRanges output(std::size_t index) const;

  /// Follows one lane of the last block, slowly. The outputs stay as they are.
  [[nodiscard]] LaneTrace trace(std::size_t lane);

 private:
  struct Machine;

  std::unique_ptr<Machine> machine_;
};

}  // namespace touchstone::intervals
