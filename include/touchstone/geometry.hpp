// Sizes and rectangles, in pixels.
#pragma once

#include <cstddef>

namespace touchstone {

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr std::size_t area() const {
    return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
  }
  friend bool operator==(const Size&, const Size&) = default;
};

struct PixelPosition {
  int x = 0;
  int y = 0;

  friend bool operator==(const PixelPosition&, const PixelPosition&) = default;
};

/// Its top-left pixel and its size. It may reach outside the target, or be empty.
struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  friend bool operator==(const Rect&, const Rect&) = default;
};

}  // namespace touchstone
