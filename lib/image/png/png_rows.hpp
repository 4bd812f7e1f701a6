// Undoes one PNG filter on several rows at once. A pixel must wait for its left neighbor, and
// fills only half a vector, so each row follows a little behind the one above it.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "image/png/png_filters.hpp"
#include "touchstone/color.hpp"

namespace touchstone {

/// Rows as the file has them, and as they become.
struct FilteredRows {
  const std::uint8_t* samples;  ///< The first row's; up to four bytes past each row are read.
  std::size_t pitch;
  std::size_t channels;
  const Rgba8* above;
  Rgba8* pixels;
  std::size_t width;
};

/// Where a step is, among the rows that it works on.
enum class RowStep : std::uint8_t {
  inner,  ///< Both rows have a pixel.
  outer,  ///< Either may have none.
  lone,   ///< There is no lower row.
};

/// Two rows share a vector, the lower one pixel behind the upper.
template <PngFilter filter>
class RowPair {
 public:
  /// Makes pixel `x` of row `y`, and the one before it in the next row; `x` runs to the width.
  /// Rows are read as if they had pixels of 0 on either side.
  template <RowStep kind>
  [[gnu::always_inline]] void step(const FilteredRows& rows, std::size_t y, std::size_t x) {
    const bool has_upper = kind != RowStep::outer || x < rows.width;
    const bool has_lower = kind == RowStep::inner || (kind == RowStep::outer && x > 0);
    const std::uint8_t* upper = rows.samples + y * rows.pitch + x * rows.channels;
    Rgba8* out = rows.pixels + y * rows.width + x;
    const Rgba8* above = y == 0 ? rows.above + x : out - rows.width;
    const Samples samples = widen(TwoPixels{
        has_upper ? word(upper) : 0, has_lower ? word(upper + rows.pitch - rows.channels) : 0});
    Samples up = widen(TwoPixels{has_upper ? word(above) : 0, 0});
    if constexpr (kind != RowStep::lone) up = join(up, left_);
    left_ = (samples + predict<filter>(left_, up, corner_)) & 0xFF;
    corner_ = up;
    std::array<std::uint32_t, 2> pixels{};
    store_samples(left_, pixels.data(), sizeof pixels);
    const auto opaque = std::bit_cast<std::uint32_t>(rows.channels == 3 ? opaque_black : Rgba8{});
    if (has_upper) *out = std::bit_cast<Rgba8>(pixels[0] | opaque);
    if (has_lower) out[rows.width - 1] = std::bit_cast<Rgba8>(pixels[1] | opaque);
  }

 private:
  using TwoPixels = SmallVector<std::uint32_t, 2>;
  using Halves = SmallVector<std::uint64_t, 2>;

  static std::uint32_t word(const void* bytes) {
    std::uint32_t value = 0;
    std::memcpy(&value, bytes, sizeof value);
    return value;
  }

  static Samples widen(TwoPixels pixels) { return load_samples(&pixels); }

  static Samples join(Samples first, Samples second) {
    return std::bit_cast<Samples>(
        Halves{std::bit_cast<Halves>(first)[0], std::bit_cast<Halves>(second)[0]});
  }

  Samples left_{};
  Samples corner_{};
};

template <PngFilter filter>
void unfilter_row(const FilteredRows rows) {
  RowPair<filter> upper;
  for (std::size_t x = 0; x < rows.width; ++x) upper.template step<RowStep::lone>(rows, 0, x);
}

/// Unfilters 2 * `pairs` rows.
template <PngFilter filter, std::size_t pairs>
void unfilter_row_pairs(const FilteredRows rows) {
  constexpr std::size_t lag = 8;  // Of each pair behind the one above, so that it need not wait.
  constexpr std::size_t lead = lag * (pairs - 1);
  std::array<RowPair<filter>, pairs> pair{};
  std::size_t x = 0;
  const auto near_an_end = [&](std::size_t until) {
    for (; x < until; ++x) {
#pragma GCC unroll 4
      for (std::size_t k = 0; k < pairs; ++k) {
        if (x - lag * k <= rows.width)
          pair[k].template step<RowStep::outer>(rows, 2 * k, x - lag * k);
      }
    }
  };
  near_an_end(lead + 1);
  for (; x < rows.width; ++x) {
#pragma GCC unroll 4
    for (std::size_t k = 0; k < pairs; ++k)
      pair[k].template step<RowStep::inner>(rows, 2 * k, x - lag * k);
  }
  near_an_end(rows.width + lead + 1);
}

}  // namespace touchstone
