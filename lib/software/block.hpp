// One thread's memory for running fragment programs. A *stamp* is a vector of pixels in two rows,
// made of whole 2x2 quads. The fragments of a stamp that need shading are packed after those of the
// stamps before it, into a *block*, which the evaluator runs at once. A block of small triangles is
// *packed*: it has no stamps, and notes each fragment's pixel.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/sample_positions.hpp"
#include "software/plan.hpp"
#include "software/queue.hpp"
#include "software/shader.hpp"
#include "software/workspace.hpp"

namespace touchstone::software {

inline constexpr int block_capacity = static_cast<int>(program::block_lanes);

template <typename T>
using PerLane = Padded<T, block_capacity>;

/// Which weights an input is interpolated by. `flat` has none.
enum class Weighting : std::uint8_t { perspective, linear, centroid, linear_centroid, flat };
inline constexpr std::size_t weighting_count = 4;

/// Where a program's inputs and outputs lie in an evaluator. Null stands for one that it lacks, or
/// that no output depends on.
struct Ports {
  Ports() = default;
  /// The evaluator has started a draw of the program.
  Ports(const Program& program, program::Evaluator& evaluator);

  struct Varying {
    program::Word* lanes;
    std::uint32_t index;  ///< Among a vertex's varyings.
    Weighting weighting;
  };
  using Color = std::array<const program::Word*, 4>;

  std::vector<Varying> varyings;
  std::array<bool, weighting_count + 1> weightings{};
  std::array<program::Word*, 4> frag_coord{};
  program::Word* front_facing = nullptr;
  program::Word* helper = nullptr;

  /// Components that are not declared are those of (0, 0, 0, 1).
  std::array<Color, max_color_targets> colors{};
  Color second{};  ///< For blending.
  std::array<bool, max_color_targets> has_color{};
  std::size_t color_count = 0;  ///< No later target has one.
  const program::Word* depth = nullptr;
  const program::Word* discarded = nullptr;
};

/// A stamp's lanes are its top row and then its bottom one.
struct Stamp {
  std::array<std::uint16_t, max_samples> live;  ///< For each sample, the lanes not yet rejected.
  std::uint16_t pixel;                          ///< The first one's place in the tile.
  std::uint16_t first;                          ///< Where its fragments start in the block.
  std::uint16_t packed;  ///< Which they are: a bit for each pixel, a quad at a time.
  bool faces_back;
};

/// What became of the fragment, if the pipeline is observed.
struct ObservedFragment {
  float depth = 0;  ///< Of the first sample that it covers.
  std::uint8_t covered = 0;
  std::uint8_t passed = 0;
  bool shaded = false;
};

struct Block {
  explicit Block(SimdTarget simd) : evaluator(simd) {}

  /// Drops what an error may have left in it.
  void reset();
  /// Makes it ready for a draw's stamps, or for its packed fragments. It is empty.
  void start(const Pipeline& next, bool packs);

  Queue queue;
  const Pipeline* pipeline = nullptr;
  Plan plan;
  program::Evaluator evaluator;
  ProgramRef program;
  Ports ports;

  int size = 0;
  bool is_packed = false;          ///< If so it has `pixels`, in place of stamps and records.
  PerLane<std::int32_t> pixels{};  ///< In the tile. A helper's is the spare one.
  std::vector<Interpolant<float>> varyings;  ///< Of a batch that is packed.
  int stamp_count = 0;
  std::array<Stamp, block_capacity + 1> stamps{};
  /// y << 8 | x, within the tile; and from bit 16 the covered samples, if an input needs those.
  PerLane<std::int32_t> records{};
  std::array<std::array<PerLane<float>, 2>, weighting_count> weights{};
  PerLane<program::Word> survivors{};  ///< The samples that the program's outputs leave.
  std::array<PerLane<program::Word>, 4> outputs{};  ///< Of one target, encoded or ready to blend.
  std::array<PerLane<program::Word>, max_samples> depths{};  ///< If the tests are late.
  ObservedFragment observed;
};

}  // namespace touchstone::software
