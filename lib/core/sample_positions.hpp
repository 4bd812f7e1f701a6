// Where the samples of a pixel lie: Vulkan's standard positions.
#pragma once

#include <array>
#include <span>

namespace touchstone {

inline constexpr int max_samples = 8;

/// From the pixel's center, in sixteenths of a pixel.
struct SampleOffset {
  int x;
  int y;
};

/// For 1, 2, 4 or 8 samples. `centered` is a draw's State::centered_samples.
inline std::span<const SampleOffset> sample_offsets(int samples, bool centered = false) {
  static constexpr std::array<SampleOffset, max_samples> centers{};
  if (centered) return std::span(centers).first(samples);
  // clang-format off
  static constexpr std::array<SampleOffset, 15> all{{
      {0, 0},
      {4, 4}, {-4, -4},
      {-2, -6}, {6, -2}, {-6, 2}, {2, 6},
      {1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7}}};
  // clang-format on
  return std::span(all).subspan(samples - 1, samples);
}

}  // namespace touchstone
