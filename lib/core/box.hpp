// Ranges of pixels, in the form that clipping wants.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "touchstone/geometry.hpp"

namespace touchstone {

/// The pixels with left <= x < right and top <= y < bottom.
struct Box {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  [[nodiscard]] constexpr bool empty() const { return left >= right || top >= bottom; }
  [[nodiscard]] constexpr int width() const { return right - left; }
  [[nodiscard]] constexpr int height() const { return bottom - top; }
  [[nodiscard]] constexpr bool contains(int x, int y) const {
    return x >= left && x < right && y >= top && y < bottom;
  }
  friend bool operator==(const Box&, const Box&) = default;
};

constexpr Box intersect(const Box& a, const Box& b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
          std::min(a.bottom, b.bottom)};
}

/// The least box that holds both.
constexpr Box unite(const Box& a, const Box& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right),
          std::max(a.bottom, b.bottom)};
}

/// The pixels of a target that a scissor or a clear's rectangle leaves: all, if there is none.
constexpr Box clip_box(Size target, const std::optional<Rect>& rect = std::nullopt) {
  if (!rect) return {0, 0, target.width, target.height};
  const auto within = [](std::int64_t value, int side) {
    return static_cast<int>(std::clamp<std::int64_t>(value, 0, side));
  };
  return {within(rect->x, target.width), within(rect->y, target.height),
          within(std::int64_t{rect->x} + rect->width, target.width),
          within(std::int64_t{rect->y} + rect->height, target.height)};
}

}  // namespace touchstone
