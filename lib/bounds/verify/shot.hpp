// The picture that is being judged.
#pragma once

#include <utility>

#include "bounds/tile.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/ignore.hpp"

namespace touchstone::bounds {

/// Throws Error unless the two have one size.
void check_shot_size(const Frame& frame, const Image& shot);

/// What may have happened to a picture as it was read back from the GPU. By default, nothing.
struct Misreading {
  bool flips_rows = false;
  bool swaps_red_and_blue = false;
};

/// A view of the picture with a misreading undone, so that positions are the frame's.
struct Shot {
  const Image& image;
  const IgnoredPixels& ignored;
  Misreading misreading{};

  [[nodiscard]] Rgba8 at(int x, int y) const { return corrected(image.at(x, row_of(y))); }
  [[nodiscard]] bool ignores(int x, int y) const { return ignored.contains(x, row_of(y)); }

  /// Copies the tile of `box`.
  void load(const Box& box, TilePlane<Rgba8>& plane) const;
  /// Those of its pixels that are not ignored.
  [[nodiscard]] PixelSet judged(const Box& box) const;

 private:
  [[nodiscard]] int row_of(int y) const {
    return misreading.flips_rows ? image.height() - 1 - y : y;
  }
  [[nodiscard]] Rgba8 corrected(Rgba8 color) const {
    if (misreading.swaps_red_and_blue) std::swap(color.r, color.b);
    return color;
  }
};

}  // namespace touchstone::bounds
