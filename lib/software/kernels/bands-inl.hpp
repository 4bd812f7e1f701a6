// Adds to a chunk's bands, and finds the tiles of one that a triangle crosses.
#if defined(TOUCHSTONE_SOFTWARE_BANDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_BANDS_INL
#undef TOUCHSTONE_SOFTWARE_BANDS_INL
#else
#define TOUCHSTONE_SOFTWARE_BANDS_INL
#endif

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/triangles.hpp"
#include "software/kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// Its first column is after its last.
inline constexpr std::int32_t empty_reference = 0x00FF0000;

/// Where the band's next references go. There is room for a vector of them.
HWY_INLINE std::uint32_t* next_reference(Band& band) {
  if (HWY_UNLIKELY(band.size + lanes > band.references.size())) {
    band.references.resize(2 * (band.size + lanes));
  }
  return &band.references[band.size];
}

HWY_INLINE void refer(Band& band, std::uint32_t entry, int first_column, int last_column) {
  *next_reference(band) = entry | static_cast<std::uint32_t>(first_column | last_column << 8) << 16;
  ++band.size;
}

/// Pads the band, and finds the columns that it reaches.
inline void finish(Band& band) {
  if (band.size == 0) return;
  store(splat<std::uint32_t>(empty_reference), *next_reference(band));
  Ints first = splat(255);
  Ints last = hn::Zero(di);
  for (std::size_t at = 0; at < band.size; at += lanes) {
    const Ints words = hn::BitCast(di, load(band.references[at]));
    first = hn::Min(first, hn::ShiftRight<16>(words) & splat(255));
    last = hn::Max(last, hn::ShiftRight<24>(words));
  }
  band.first_column = hn::GetLane(hn::MinOfLanes(di, first));
  band.last_column = hn::GetLane(hn::MaxOfLanes(di, last));
}

/// A triangle, measured in tiles.
struct Outline {
  std::array<double, 3> x;
  std::array<double, 3> y;

  /// At least the tiles of `row` that it touches.
  [[nodiscard]] Box crossing(int row) const {
    double least = coordinate_limit;
    double greatest = -coordinate_limit;
    for (auto [from, to] : {std::pair(0, 1), std::pair(1, 2), std::pair(0, 2)}) {
      if (y[from] > y[to]) std::swap(from, to);
      if (y[from] == y[to] || y[to] < row || y[from] > row + 1) continue;
      const double slope = (x[to] - x[from]) / (y[to] - y[from]);
      for (const double level : {std::max<double>(y[from], row), std::min(y[to], row + 1.0)}) {
        least = std::min(least, x[from] + (level - y[from]) * slope);
        greatest = std::max(greatest, x[from] + (level - y[from]) * slope);
      }
    }
    constexpr double slack = 1e-3;  // Far more than the rounding above.
    return {static_cast<int>(std::floor(least - slack)), row,
            static_cast<int>(std::floor(greatest + slack)) + 1, row + 1};
  }
};

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
