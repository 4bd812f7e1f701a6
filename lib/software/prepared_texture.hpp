// Textures laid out so that one load gives the four texels of a bilinear sample.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "core/large_memory.hpp"
#include "touchstone/texture.hpp"

namespace touchstone::software {

/// A texel and the one below it: 16 bits, upper * 256 + lower, for each of R, B, G and A.
using TexelPair = std::uint64_t;

inline TexelPair make_pair(Rgba8 upper_texel, Rgba8 lower_texel) {
  constexpr std::uint32_t even = 0x00FF00FF;
  const auto upper = std::bit_cast<std::uint32_t>(upper_texel);
  const auto lower = std::bit_cast<std::uint32_t>(lower_texel);
  const std::uint32_t red_blue = (upper & even) << 8 | (lower & even);
  const std::uint32_t green_alpha = (upper & ~even) | (lower >> 8 & even);
  return TexelPair{green_alpha} << 32 | red_blue;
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

/// A level of w x h texels is (w + 2) x (h + 2) pairs, the first being that of texel (-1, -1) as
/// wrapping has it. Clamped and mirrored samples give the border no weight, so one layout serves
/// every address mode. Levels lie coarsest first, and each is filled when it is first needed.
class PreparedTexture {
 public:
  static constexpr int most_levels = 16;

  /// Keeps as many of the coarser levels as fit in `budget` bytes.
  PreparedTexture(const Texture& texture, std::uint64_t budget);

  [[nodiscard]] Size size() const { return texture_.size(); }
  [[nodiscard]] int last_level() const { return static_cast<int>(texture_.levels().size()) - 1; }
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
  /// Threads may call this at once.
  const TexelPair* pairs(int finest);

  /// The pair at (x, y) of a padded level and its right neighbor, read from the texture itself.
  [[nodiscard]] std::array<TexelPair, 2> footprint(int level, int x, int y) const {
    const Image& image = texture_.levels()[level];
    const Rgba8* upper = &image.at(0, wrapped(y, image.height()));
    const Rgba8* lower = &image.at(0, wrapped(y + 1, image.height()));
    const int left = wrapped(x, image.width());
    const int right = wrapped(x + 1, image.width());
    return {make_pair(upper[left], lower[left]), make_pair(upper[right], lower[right])};
  }

 private:
  // The texel at a row or column of the padded layout. One that is further out has no weight.
  static int wrapped(int padded, int side) {
    return padded == 0 ? side - 1 : (padded > side ? 0 : padded - 1);
  }

  void fill(int level);

  const Texture& texture_;
  std::array<std::int32_t, most_levels> starts_{};
  std::array<std::int32_t, most_levels> ends_{};
  LevelTable table_{};
  int finest_kept_;
  std::uint64_t bytes_ = 0;
  LargeArray<TexelPair> pairs_;
  std::atomic<int> finest_filled_;
  std::mutex filling_;
};

/// Keeps textures prepared from one frame to the next, within a budget of memory.
class TextureCache {
 public:
  static constexpr std::uint64_t default_budget = std::uint64_t{1} << 30;

  explicit TextureCache(std::uint64_t budget = default_budget) : budget_(budget) {}

  /// Forgets the textures that have been destroyed, and if room is short those that the last frame
  /// did not use.
  void begin_frame();

  /// Valid until the next frame begins. Threads may call this at once.
  PreparedTexture& find(const TextureRef& texture);

 private:
  struct Slot {
    std::weak_ptr<const Texture> texture;
    std::unique_ptr<PreparedTexture> prepared;
    std::uint64_t last_frame = 0;
  };

  std::uint64_t budget_;
  std::uint64_t bytes_ = 0;
  std::uint64_t frame_ = 0;
  std::unordered_map<const Texture*, Slot> slots_;
  std::mutex mutex_;
};

}  // namespace touchstone::software
