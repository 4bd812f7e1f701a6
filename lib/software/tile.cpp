#include "software/tile.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace touchstone::software {
namespace {

template <typename Pixel>
void paste_plane(const BasicImage<Pixel>* source, std::int32_t starting, const Paste& paste,
                 const Box& box, const Tile& tile, Tile::Plane& plane) {
  for (int y = box.top; y < box.bottom; ++y) {
    std::int32_t* to = &plane[tile.index(box.left, y)];
    if (source == nullptr) {
      std::fill_n(to, box.width(), starting);
    } else if constexpr (sizeof(Pixel) == sizeof *to) {
      std::memcpy(to, &source->at(box.left + paste.dx, y + paste.dy), box.width() * sizeof *to);
    } else {
      std::copy_n(&source->at(box.left + paste.dx, y + paste.dy), box.width(), to);
    }
  }
}

}  // namespace

void Tile::paste(const Paste& what, const Box& pixels) {
  if (pixels.empty()) return;
  const auto black = std::bit_cast<std::int32_t>(opaque_black);
  if (what.planes.color) paste_plane(what.source.color, black, what, pixels, *this, color);
  if (what.planes.depth) paste_plane(what.source.depth, 0, what, pixels, *this, depth);
  if (what.planes.stencil) paste_plane(what.source.stencil, 0, what, pixels, *this, stencil);
}

void Tile::store(DepthImage& image) const {
  for (int y = box.top; y < box.bottom; ++y) {
    std::memcpy(&image.at(box.left, y), &depth[index(box.left, y)], box.width() * sizeof(float));
  }
}

void Tile::store(StencilImage& image) const {
  for (int y = box.top; y < box.bottom; ++y) {
    const std::int32_t* row = &stencil[index(box.left, y)];
    std::transform(row, row + box.width(), &image.at(box.left, y),
                   [](std::int32_t value) { return static_cast<std::uint8_t>(value); });
  }
}

}  // namespace touchstone::software
