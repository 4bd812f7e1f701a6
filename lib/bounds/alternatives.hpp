// The separate ranges of color that one pixel may have.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "touchstone/verify.hpp"

namespace touchstone::bounds {

/// How far each channel of `found` lies outside `bounds`.
Rgba8 excess_of(Rgba8 found, const PixelBounds& bounds);

/// The greatest channel.
int most_of(Rgba8 levels);

/// The least bounds that hold both.
PixelBounds hull(const PixelBounds& a, const PixelBounds& b);

/// Where a GPU has a choice, such as whether a white fragment lands on a black pixel, each result
/// is an alternative: the pixel is black or white, and never gray. A later fragment acts on every
/// alternative. Adding one never loses a color, but ranges that meet are joined, and so are the
/// closest two when there are too many.
class Alternatives {
 public:
  static constexpr std::size_t capacity = 4;

  Alternatives() = default;
  explicit Alternatives(const PixelBounds& only) : ranges_{only}, size_(1) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const PixelBounds& operator[](std::size_t i) const { return ranges_[i]; }
  [[nodiscard]] const PixelBounds* begin() const { return ranges_.data(); }
  [[nodiscard]] const PixelBounds* end() const { return ranges_.data() + size_; }

  /// Changes nothing if an alternative holds `range` already.
  void add(const PixelBounds& range);

  /// These need at least one alternative.
  [[nodiscard]] PixelBounds hull() const;
  [[nodiscard]] PixelBounds nearest(Rgba8 color) const;
  /// Of the widest channel of the widest alternative.
  [[nodiscard]] int width(bool with_alpha) const;

 private:
  void join_closest(const PixelBounds& extra);

  std::array<PixelBounds, capacity> ranges_{};
  std::uint8_t size_ = 0;
};

}  // namespace touchstone::bounds
