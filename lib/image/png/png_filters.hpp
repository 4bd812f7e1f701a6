// PNG's row filters, for the writer and for the reader's fast path.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "core/small_vector.hpp"

namespace touchstone {

enum class PngFilter : std::uint8_t { none, sub, up, average, paeth };
inline constexpr int png_filter_count = 5;

/// Eight samples, widened so that their differences fit.
using Samples = SmallVector<std::int16_t, 8>;
using SampleBytes = SmallVector<std::uint8_t, 8>;

inline Samples load_samples(const void* bytes) {
  SampleBytes narrow;
  std::memcpy(&narrow, bytes, sizeof narrow);
  return lanewise_cast<Samples>(narrow);
}

/// Stores the low bytes of the first `count`.
inline void store_samples(Samples samples, void* bytes, std::size_t count) {
  const auto narrow = lanewise_cast<SampleBytes>(samples);
  std::memcpy(bytes, &narrow, count);
}

template <PngFilter filter>
Samples predict(Samples left, Samples up, Samples corner) {
  if constexpr (filter == PngFilter::none) return Samples{};
  if constexpr (filter == PngFilter::sub) return left;
  if constexpr (filter == PngFilter::up) return up;
  if constexpr (filter == PngFilter::average) return (left + up) >> 1;
  // Paeth's is whichever of the three lies nearest to left + up - corner. It is the corner only if
  // that lies well between the others, and otherwise the one that is farther from the corner.
  const Samples pivot = corner + corner + corner - up - left;
  const Samples low = lanewise_min(left, up);
  const Samples high = lanewise_max(left, up);
  return lanewise_select(pivot > low, lanewise_select(high > pivot, corner, low), high);
}

/// Calls `action` with `filter` as a compile-time constant.
template <typename Action>
auto with_constant(PngFilter filter, Action action) {
  using enum PngFilter;
  if (filter == none) return action(std::integral_constant<PngFilter, none>());
  if (filter == sub) return action(std::integral_constant<PngFilter, sub>());
  if (filter == up) return action(std::integral_constant<PngFilter, up>());
  if (filter == average) return action(std::integral_constant<PngFilter, average>());
  return action(std::integral_constant<PngFilter, paeth>());
}

}  // namespace touchstone
