// Textures laid out so that one load gives the four texels of a bilinear sample.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <vector>

#include "core/box.hpp"
#include "core/large_memory.hpp"
#include "touchstone/state.hpp"

namespace touchstone::software {

/// A texel and the one below it: 16 bits, upper * 256 + lower, for each of R, B, G and A.
using TexelPair = std::uint64_t;

/// Its low and high halves, from the bits of two texels.
inline std::array<std::uint32_t, 2> pair_words(std::uint32_t upper, std::uint32_t lower) {
  constexpr std::uint32_t even = 0x00FF00FF;
  return {(upper & even) << 8 | (lower & even), (upper & ~even) | (lower >> 8 & even)};
}

inline TexelPair make_pair(Rgba8 upper, Rgba8 lower) {
  return std::bit_cast<TexelPair>(
      pair_words(std::bit_cast<std::uint32_t>(upper), std::bit_cast<std::uint32_t>(lower)));
}

/// Places in a level, in 1/256 texel, are rounded by adding this, which leaves them in the float's
/// low bits.
inline constexpr float texel_rounder = 0x1p23F;

/// What addressing needs of each level. Entries past the last level repeat it.
struct LevelTable {
  std::array<std::int32_t, 16> size;  ///< height << 16 | width.
  /// The index of the first pair, less what texel_rounder's own bits add to an index.
  std::array<std::int32_t, 16> origin;
};

/// The axes along which a texture is surrounded by one color.
struct Border {
  static Border of(Addressing address, Rgba8 color);

  bool across;
  bool down;
  Rgba8 color;
};

/// A level of w x h texels is (w + 2) x (h + 2) pairs, the first being that of texel (-1, -1) as
/// wrapping or the border has it. Clamped and mirrored samples give that padding no weight, so they
/// share the layout of wrapped ones. Levels lie coarsest first, and each is filled when it is first
/// needed.
class PreparedTexture {
 public:
  static constexpr int most_levels = 16;

  /// Keeps as many of the coarser levels as fit in `budget` bytes.
  PreparedTexture(std::vector<const Image*> levels, const Border& border, std::uint64_t budget);

  [[nodiscard]] Size size() const { return levels_.front()->size(); }
  [[nodiscard]] int last_level() const { return static_cast<int>(levels_.size()) - 1; }
  [[nodiscard]] const LevelTable& table() const { return table_; }
  /// The index of the last pair of `level` that a sample can start at.
  [[nodiscard]] std::int32_t last_index(int level) const { return ends_[level] - 2; }
  [[nodiscard]] int level_at(std::int32_t index) const {
    int level = 0;
    while (starts_[level] > index) ++level;
    return level;
  }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

  /// All pairs, of which those of `finest` and coarser levels are filled; null if it is not kept.
  /// Threads may call this at once, and then share the filling.
  const TexelPair* pairs(int finest);

  /// Takes up a change to those texels of level 0, and to what the other levels make of them.
  void refresh(Box changed);

  /// The pair at (x, y) of a padded level and its right neighbor, read from the texture itself.
  [[nodiscard]] std::array<TexelPair, 2> footprint(int level, int x, int y) const {
    return {pair_at(*levels_[level], x, y), pair_at(*levels_[level], x + 1, y)};
  }

 private:
  // At a column and row of the padded layout. A texel that is further out has no weight.
  [[nodiscard]] Rgba8 texel_at(const Image& image, int x, int y) const {
    const auto is_padding = [](int padded, int side) { return padded == 0 || padded > side; };
    const auto wrapped = [](int padded, int side) {
      return padded == 0 ? side - 1 : (padded > side ? 0 : padded - 1);
    };
    const bool in_border = (border_.across && is_padding(x, image.width())) ||
                           (border_.down && is_padding(y, image.height()));
    return in_border ? border_.color
                     : image.at(wrapped(x, image.width()), wrapped(y, image.height()));
  }

  [[nodiscard]] TexelPair pair_at(const Image& image, int x, int y) const {
    return make_pair(texel_at(image, x, y), texel_at(image, x, y + 1));
  }

  // Fills the pairs of one padded row that hold the columns of `texels`, and its padding.
  void fill_row(int level, int y, const Box& texels);
  // Returns once the level, which is the next to be filled, is so.
  void help_to_fill(int level);

  // Counts a level's bands of rows.
  struct Progress {
    std::atomic<int> taken;
    std::atomic<int> done;
  };

  std::vector<const Image*> levels_;
  Border border_;
  std::array<std::int32_t, most_levels> starts_{};
  std::array<std::int32_t, most_levels> ends_{};
  LevelTable table_{};
  int finest_kept_;
  std::uint64_t bytes_ = 0;
  LargeArray<TexelPair> pairs_;
  std::atomic<int> finest_filled_;
  std::array<Progress, most_levels> progress_{};
};

}  // namespace touchstone::software
