#include "bounds/alternatives.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>
#include <span>

#include "core/small_vector.hpp"

namespace touchstone::bounds {
namespace {

// Ranges this many levels apart are not worth keeping separate.
constexpr std::uint8_t joining_gap = 2;

// A color in the first bytes of a vector, so that one instruction serves its four channels.
using Channels = SmallVector<std::uint8_t, 16>;
using Words = SmallVector<std::uint32_t, 4>;

template <typename Function>
Rgba8 per_channel(Rgba8 a, Rgba8 b, Function function) {
  const auto channels = [](Rgba8 color) {
    return std::bit_cast<Channels>(Words{std::bit_cast<std::uint32_t>(color)});
  };
  const std::uint32_t result = std::bit_cast<Words>(function(channels(a), channels(b)))[0];
  return std::bit_cast<Rgba8>(result);
}

Rgba8 lesser(Rgba8 a, Rgba8 b) {
  return per_channel(a, b, [](Channels one, Channels other) { return lanewise_min(one, other); });
}

Rgba8 greater(Rgba8 a, Rgba8 b) {
  return per_channel(a, b, [](Channels one, Channels other) { return lanewise_max(one, other); });
}

// How far `a` lies above `b`, or 0.
Rgba8 above(Rgba8 a, Rgba8 b) { return per_channel(greater(a, b), b, std::minus()); }

int width_of(const PixelBounds& range) { return most_of(above(range.high, range.low)); }

bool are_near(const PixelBounds& a, const PixelBounds& b) {
  const Rgba8 gap = above(greater(a.low, b.low), lesser(a.high, b.high));
  return above(gap, {joining_gap, joining_gap, joining_gap, joining_gap}) == Rgba8{};
}

}  // namespace

[[gnu::flatten]] Rgba8 excess_of(Rgba8 found, const PixelBounds& bounds) {
  return greater(above(bounds.low, found), above(found, bounds.high));
}

int most_of(Rgba8 levels) {
  return std::max(std::max(levels.r, levels.g), std::max(levels.b, levels.a));
}

PixelBounds hull(const PixelBounds& a, const PixelBounds& b) {
  return {lesser(a.low, b.low), greater(a.high, b.high)};
}

[[gnu::flatten]] void Alternatives::add(const PixelBounds& range) {
  PixelBounds* neighbor = nullptr;
  for (PixelBounds& own : std::span(ranges_).first(size_)) {
    if (!are_near(own, range)) continue;
    if (bounds::hull(own, range) == own) return;
    neighbor = &own;
  }
  if (neighbor != nullptr) {
    *neighbor = bounds::hull(*neighbor, range);
  } else if (size_ < capacity) {
    ranges_[size_++] = range;
  } else {
    join_closest(range);
  }
}

// Of the alternatives and `extra`, joins the two that make the narrowest range.
void Alternatives::join_closest(const PixelBounds& extra) {
  const auto range = [&](std::size_t i) { return i < capacity ? ranges_[i] : extra; };
  int narrowest = 256;
  std::size_t first = 0;
  std::size_t second = 0;
  for (std::size_t i = 0; i < capacity; ++i) {
    for (std::size_t j = i + 1; j <= capacity; ++j) {
      const int joined = width_of(bounds::hull(range(i), range(j)));
      if (joined >= narrowest) continue;
      narrowest = joined;
      first = i;
      second = j;
    }
  }
  ranges_[first] = bounds::hull(range(first), range(second));
  if (second < capacity) ranges_[second] = extra;
}

[[gnu::flatten]] PixelBounds Alternatives::hull() const {
  return std::accumulate(begin() + 1, end(), ranges_[0], bounds::hull);
}

[[gnu::flatten]] PixelBounds Alternatives::nearest(Rgba8 color) const {
  return std::ranges::min(
      *this, {}, [&](const PixelBounds& range) { return most_of(excess_of(color, range)); });
}

[[gnu::flatten]] int Alternatives::width(bool with_alpha) const {
  int widest = 0;
  for (PixelBounds range : *this) {
    if (!with_alpha) range.low.a = range.high.a;
    widest = std::max(widest, width_of(range));
  }
  return widest;
}

}  // namespace touchstone::bounds
