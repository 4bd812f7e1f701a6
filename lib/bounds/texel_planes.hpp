// The bounds of one tile of a target, in the target's own format and for each of its samples.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "bounds/pixel_set.hpp"
#include "program/textures/texel_value.hpp"

namespace touchstone::bounds {

using program::FourWords;
using program::Word;

/// Two texels, between whose channels a GPU's lie. A float that may be NaN has the widest range.
struct TexelRange {
  FourWords low{};
  FourWords high{};
};

/// The same, as the numbers that a program would read.
struct ValueRange {
  ValueRange() = default;
  ValueRange(TexelFormat format, const TexelRange& texels);

  /// Of the widest channel.
  [[nodiscard]] double width() const;

  std::array<double, 4> low{};
  std::array<double, 4> high{};
};

/// What a target holds before anything is drawn to it.
TexelRange starting_texel(TexelFormat format);

class TexelPlanes {
 public:
  /// The contents are then of no use, but the memory is kept.
  void reshape(TexelFormat format, int samples);

  [[nodiscard]] TexelFormat format() const { return format_; }
  [[nodiscard]] int samples() const { return samples_; }
  [[nodiscard]] std::size_t bytes() const { return words_.size() * sizeof(Word); }

  /// One word of each slot's texel. Each further word is tile_pixels on.
  [[nodiscard]] Word* low(int sample) { return &words_[start(2 * sample)]; }
  [[nodiscard]] Word* high(int sample) { return &words_[start(2 * sample + 1)]; }
  [[nodiscard]] const Word* low(int sample) const { return &words_[start(2 * sample)]; }
  [[nodiscard]] const Word* high(int sample) const { return &words_[start(2 * sample + 1)]; }

  [[nodiscard]] TexelRange at(int sample, int slot) const {
    TexelRange range;
    for (std::size_t i = 0; i < texel_words(format_); ++i) {
      range.low[i] = low(sample)[i * tile_pixels + slot];
      range.high[i] = high(sample)[i * tile_pixels + slot];
    }
    return range;
  }

  void set(int sample, int slot, const TexelRange& range) {
    for (std::size_t i = 0; i < texel_words(format_); ++i) {
      low(sample)[i * tile_pixels + slot] = range.low[i];
      high(sample)[i * tile_pixels + slot] = range.high[i];
    }
  }

  /// Sets every sample of `pixels`, which lie in the tile of `tile`.
  void fill(const Box& tile, const Box& pixels, const TexelRange& range);

  friend bool operator==(const TexelPlanes&, const TexelPlanes&) = default;

 private:
  [[nodiscard]] std::size_t start(int end) const {
    return texel_words(format_) * tile_pixels * static_cast<std::size_t>(end);
  }

  TexelFormat format_ = TexelFormat::rgba8;
  int samples_ = 0;
  std::vector<Word> words_;
};

}  // namespace touchstone::bounds
