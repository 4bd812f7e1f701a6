// What comparing images and comparing files share. A pixel's gap is how far apart its two values
// are, in the channel where they are furthest. A type that holds the gaps of a picture has:
//
//   static constexpr int step;      The gap of one 8-bit step.
//   int at(int x, int y) const;
//   bool row_is_same(int y) const;  True only if every gap in it is 0.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <limits>

#include "harness/comparison.hpp"
#include "touchstone/diff.hpp"

namespace touchstone {

/// One 8-bit step, in samples of each depth: 1 or 257.
template <typename Sample>
inline constexpr int step_in = std::numeric_limits<Sample>::max() / 255;

template <typename Sample>
int gap_between(Rgba<Sample> a, Rgba<Sample> b) {
  return std::max(std::max(std::abs(a.r - b.r), std::abs(a.g - b.g)),
                  std::max(std::abs(a.b - b.b), std::abs(a.a - b.a)));
}

template <typename Sample>
Rgba16 in_16_bits(Rgba<Sample> pixel) {
  const auto widen = [](Sample sample) {
    return static_cast<std::uint16_t>(sample * (step_in<std::uint16_t> / step_in<Sample>));
  };
  return {widen(pixel.r), widen(pixel.g), widen(pixel.b), widen(pixel.a)};
}

/// A Difference in which no pixel has been compared yet. Throws Error for a bad threshold.
Difference start_difference(Size expected, Size actual, const Tolerance& tolerance);

/// Counts the pixels of two pictures of one size. It leaves the values of the worst to the caller.
template <typename Gaps>
void count_gaps(const Gaps& gaps, const IgnoredRegions& regions, Difference& difference) {
  const Size size = difference.expected_size;
  const IgnoredPixels ignored(regions, size);
  const int allowed = difference.tolerance.threshold * Gaps::step;
  std::uint64_t differing = 0;
  int largest = 0;
  for (int y = 0; y < size.height; ++y) {
    if (gaps.row_is_same(y)) continue;
    const std::span<const std::uint8_t> skipped = ignored.row(y);
    for (int x = 0; x < size.width; ++x) {
      const int gap = skipped.empty() || skipped[x] == 0 ? gaps.at(x, y) : 0;
      differing += gap > allowed ? 1 : 0;
      if (gap > largest) {
        largest = gap;
        difference.worst = {x, y};
      }
    }
  }
  difference.differing = differing;
  difference.ignored = ignored.count();
  difference.largest = largest == 0 ? 0 : (largest - 1) / Gaps::step + 1;
}

/// See diff_picture().
template <typename Gaps, typename Sample>
Image draw_gaps(const Gaps& gaps, const BasicImage<Rgba<Sample>>& expected, Size actual,
                int threshold, const IgnoredRegions& regions) {
  const auto [narrow, wide] = std::minmax({expected.width(), actual.width});
  const auto [low, high] = std::minmax({expected.height(), actual.height});
  Image picture({wide, high}, failing_color);
  for (int y = 0; y < low; ++y) {
    for (int x = 0; x < narrow; ++x) {
      const int gap = gaps.at(x, y);
      if (gap > threshold * Gaps::step) continue;
      const Rgba<Sample> pixel = expected.at(x, y);
      const auto dim =
          static_cast<std::uint8_t>((pixel.r + 2 * pixel.g + pixel.b) / (12 * step_in<Sample>));
      picture.at(x, y) = gap == 0 ? Rgba8{dim, dim, dim, 255} : tolerated_color;
    }
  }
  if (expected.size() == actual) IgnoredPixels(regions, actual).paint(picture);
  return picture;
}

}  // namespace touchstone
