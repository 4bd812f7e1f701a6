#include "bounds/verify/shot.hpp"

#include <fmt/core.h>

#include "touchstone/error.hpp"

namespace touchstone::bounds {

void check_shot_size(const Frame& frame, const Image& shot) {
  if (shot.size() != frame.size()) {
    throw Error(fmt::format("expected a shot of {}x{}, the size of the frame, found {}x{}",
                            frame.size().width, frame.size().height, shot.width(), shot.height()));
  }
}

void Shot::load(const Box& box, TilePlane<Rgba8>& plane) const {
  copy_from_image(image, box, misreading.flips_rows, plane);
  if (misreading.swaps_red_and_blue) {
    for (Rgba8& color : plane) color = corrected(color);
  }
}

PixelSet Shot::judged(const Box& box) const {
  PixelSet pixels = PixelSet::of(box);
  for (int y = box.top; y < box.bottom; ++y) {
    if (ignored.row(row_of(y)).empty()) continue;
    for (int x = box.left; x < box.right; ++x) {
      if (ignores(x, y)) pixels.remove(slot_of(x, y));
    }
  }
  return pixels;
}

}  // namespace touchstone::bounds
