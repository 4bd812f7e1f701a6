#include "bounds/alternatives.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace touchstone::bounds {
namespace {

// Ranges this many levels apart are not worth keeping separate.
constexpr int joining_gap = 2;

template <typename Function>
Rgba8 per_channel(Rgba8 a, Rgba8 b, Function function) {
  const auto of = [&](int one, int other) {
    return static_cast<std::uint8_t>(function(one, other));
  };
  return {of(a.r, b.r), of(a.g, b.g), of(a.b, b.b), of(a.a, b.a)};
}

Rgba8 lesser(Rgba8 a, Rgba8 b) {
  return per_channel(a, b, [](int one, int other) { return std::min(one, other); });
}

Rgba8 greater(Rgba8 a, Rgba8 b) {
  return per_channel(a, b, [](int one, int other) { return std::max(one, other); });
}

// How far `a` lies above `b`, or 0.
Rgba8 above(Rgba8 a, Rgba8 b) {
  return per_channel(a, b, [](int one, int other) { return std::max(one - other, 0); });
}

int width_of(const PixelBounds& range) { return most_of(above(range.high, range.low)); }

int gap(const PixelBounds& a, const PixelBounds& b) {
  return most_of(above(greater(a.low, b.low), lesser(a.high, b.high)));
}

}  // namespace

Rgba8 excess_of(Rgba8 found, const PixelBounds& bounds) {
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
    if (gap(own, range) > joining_gap) continue;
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

[[gnu::flatten]] int Alternatives::width() const {
  return width_of(std::ranges::max(*this, {}, width_of));
}

}  // namespace touchstone::bounds
