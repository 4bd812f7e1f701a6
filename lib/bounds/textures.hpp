// The texels that a GPU holds for a frame, and how far they may be from ours.
#pragma once

#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "bounds/deviation.hpp"
#include "program/intervals/range_evaluator.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/profile.hpp"

namespace touchstone::bounds {

inline const program::Word* words_of(const Image& image) {
  return reinterpret_cast<const program::Word*>(image.pixels().data());
}

struct PictureLevels {
  std::span<const Image> levels{};
  std::span<const Image> block_errors{};  ///< As block_errors() gives them.
  std::span<const Image> high_levels{};   ///< As in Sampler, for a picture with marks.
};

/// Prepares each texture when it is first asked for. Any number of threads may use it at once.
class Textures {
 public:
  Textures(const Frame& frame, Profile profile, const TextureDeviation& deviation = {});

  /// `picture` is one of the frame's. This is for the fixed stages, and the next for programs.
  [[nodiscard]] PictureLevels levels_of(const Texture& picture) const;
  [[nodiscard]] intervals::LevelRanges ranges_of(const Texture& picture, int level) const;

 private:
  struct Prepared {
    std::once_flag once;
    std::vector<Image> levels;  ///< Empty if they are the texture's own.
    std::vector<Image> block_errors;
    std::vector<Image> high_levels;
    std::once_flag widened_once;
    std::vector<Image> low;  ///< The levels, less and plus their errors.
    std::vector<Image> high;
  };

  [[nodiscard]] bool is_as_given(const Texture& picture) const {
    return !is_8_bit(picture.format()) || (deviation_ == TextureDeviation() && !picture.blocks() &&
                                           picture.marks().errors.empty());
  }
  void prepare(const Texture& texture, Prepared& prepared) const;
  void deviate(const Texture& texture, Prepared& prepared) const;

  Profile profile_;
  TextureDeviation deviation_;
  mutable std::unordered_map<const Texture*, Prepared> prepared_;
};

}  // namespace touchstone::bounds
