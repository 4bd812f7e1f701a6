// The pixel rules in plain double precision. It shares no code with the device on purpose.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <vector>

#include "touchstone/device.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::model {

/// What exact arithmetic gives, and the range that the stated accuracy allows around it.
struct Value {
  double exact = 0;
  double low = exact;
  double high = exact;
};

/// Red, green, blue and alpha.
using Color = std::array<Value, 4>;

struct Pixel {
  /// In levels. `exact` is as the last fragment left it, before rounding.
  Color color{{{0}, {0}, {0}, {255}}};
  Value depth{};
  int stencil = 0;
  int writes = 0;
  bool undecided = false;  ///< An alpha or depth test was too close to call.
};

struct Picture {
  Size size;
  std::vector<Pixel> pixels;
  std::uint64_t dropped = 0;

  Pixel& at(int x, int y) { return pixels[y * size.width + x]; }
  [[nodiscard]] const Pixel& at(int x, int y) const { return pixels[y * size.width + x]; }
  /// The exact values, rounded.
  [[nodiscard]] Image image() const;
  /// How many pixels were written and are not undecided.
  [[nodiscard]] int decided() const;
};

Picture render(const Frame& frame);

/// Whether every decided pixel's color, and its depth if kept, is in range, and the dropped counts
/// are equal.
testing::AssertionResult allows(const Picture& picture, const Rendering& rendering);

/// The mean, over the pixels that were written, of `image` minus the exact value, in levels.
std::array<double, 4> bias(const Picture& picture, const Image& image);

}  // namespace touchstone::model
