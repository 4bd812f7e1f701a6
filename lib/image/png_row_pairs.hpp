// Undoes one PNG filter on two rows at once. A pixel must wait for its left neighbour, and fills
// only half a vector, so the lower row follows one pixel behind the upper in the other half.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "image/png_filters.hpp"
#include "touchstone/color.hpp"

namespace touchstone {

/// `filtered` is the upper row's first sample, and the lower row's is `pitch` bytes on; it reads up
/// to four bytes past each. `rows` receives both, of `width` pixels each.
template <PngFilter filter>
void unfilter_row_pair(const std::uint8_t* filtered, std::size_t pitch, std::size_t channels,
                       const Rgba8* above, Rgba8* rows, std::size_t width) {
  using Words [[gnu::vector_size(16)]] = std::uint64_t;
  const auto one_pixel = [](const void* bytes) {
    std::array<std::uint8_t, sizeof(SampleBytes)> padded{};
    std::memcpy(padded.data(), bytes, sizeof(Rgba8));
    return load_samples(padded.data());
  };
  const auto join = [](Samples first, Samples second) {
    return std::bit_cast<Samples>(
        Words{std::bit_cast<Words>(first)[0], std::bit_cast<Words>(second)[0]});
  };
  const Samples opaque = channels == 3 ? Samples{0, 0, 0, 255, 0, 0, 0, 255} : Samples{};
  Samples left{};
  Samples corner{};
  const auto step = [&](Samples samples, Samples over_upper) {
    const Samples up = join(over_upper, left);
    left = (samples + predict<filter>(left, up, corner)) & 0xFF;
    corner = up;
    std::array<Rgba8, 2> pixels{};
    store_samples(left | opaque, pixels.data(), sizeof pixels);
    return pixels;
  };

  const std::uint8_t* lower = filtered + pitch;
  rows[0] = step(one_pixel(filtered), one_pixel(above))[0];
  for (std::size_t x = 1; x < width; ++x, lower += channels) {
    const auto pixels =
        step(join(one_pixel(filtered + x * channels), one_pixel(lower)), one_pixel(above + x));
    rows[x] = pixels[0];
    rows[width + x - 1] = pixels[1];
  }
  rows[2 * width - 1] = step(join(Samples{}, one_pixel(lower)), Samples{})[1];
}

}  // namespace touchstone
