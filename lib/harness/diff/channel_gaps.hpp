// Compares two parts of files channel by channel, where RGBA at 16 bits would hide something.
#pragma once

#include <string>
#include <vector>

#include "image/picture_parts.hpp"
#include "touchstone/diff.hpp"

namespace touchstone {

/// A type of gaps, as gaps.hpp describes. They are in steps of 1/65535, and do not stop at 1. Two
/// floats that differ in any bit are at least a step apart.
class ChannelGaps {
 public:
  static constexpr int step = 257;

  /// The parts must be of one size, and outlive it.
  ChannelGaps(const PicturePart& expected, const PicturePart& actual);
  ChannelGaps(const ChannelGaps&) = delete;
  ChannelGaps& operator=(const ChannelGaps&) = delete;

  [[nodiscard]] int at(int x, int y) const { return gaps_[index(x, y)]; }
  [[nodiscard]] static bool row_is_same(int /*y*/) { return false; }

  /// The samples that make a pixel's gap, unless they are the integers of its color.
  [[nodiscard]] std::optional<SamplePair> cause(const PixelPair& pixel) const;

 private:
  [[nodiscard]] std::size_t index(int x, int y) const { return Size{size_.width, y}.area() + x; }

  Size size_;
  std::vector<PictureChannel> expected_rgba_;
  std::vector<PictureChannel> actual_rgba_;
  std::vector<std::pair<const PictureChannel*, const PictureChannel*>> pairs_;
  std::vector<int> gaps_;
};

/// Names a channel that is no part of the picture and that only one of the two has, or is empty.
std::string unmatched_channel(const PicturePart& expected, const PicturePart& actual);

}  // namespace touchstone
