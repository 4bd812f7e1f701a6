#include "touchstone/ignore.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "touchstone/error.hpp"

namespace touchstone {
namespace {

bool is_opaque(Rgba8 pixel) { return pixel.a >= 128; }
bool is_bright(Rgba8 pixel) { return is_opaque(pixel) && (pixel.r | pixel.g | pixel.b) >= 128; }

// The part of `length` pixels from `start` that lies in 0..`side`, as its first pixel and its end.
std::pair<int, int> clipped(std::int64_t start, std::int64_t length, int side) {
  return {static_cast<int>(std::clamp<std::int64_t>(start, 0, side)),
          static_cast<int>(std::clamp<std::int64_t>(start + length, 0, side))};
}

// No picture reaches past max_side, so what is cut off there is never missed.
std::pair<int, int> magnified_span(int start, int length, int factor) {
  const auto [first, end] =
      clipped(std::int64_t{start} * factor, std::int64_t{length} * factor, max_side);
  return {first, end - first};
}

Image magnified_picture(const Image& picture, int factor) {
  auto large = Image::uninitialized({picture.width() * factor, picture.height() * factor});
  for (int y = 0; y < large.height(); ++y) {
    for (int x = 0; x < large.width(); ++x) large.at(x, y) = picture.at(x / factor, y / factor);
  }
  return large;
}

}  // namespace

void IgnoredRegions::add(const IgnoredRegions& more) {
  rects.insert(rects.end(), more.rects.begin(), more.rects.end());
  masks.insert(masks.end(), more.masks.begin(), more.masks.end());
}

IgnoredRegions IgnoredRegions::magnified(int factor) const {
  if (factor == 1) return *this;
  IgnoredRegions large;
  for (const Rect& rect : rects) {
    const auto [x, width] = magnified_span(rect.x, rect.width, factor);
    const auto [y, height] = magnified_span(rect.y, rect.height, factor);
    large.rects.push_back({x, y, width, height});
  }
  for (const IgnoreMask& mask : masks) {
    large.masks.push_back({magnified_picture(mask.picture, factor), mask.name});
  }
  return large;
}

IgnoredPixels::IgnoredPixels(const IgnoredRegions& regions, Size size) : size_(size) {
  if (regions.empty()) return;
  rows_.resize(size.height);
  for (const Rect& rect : regions.rects) add(rect);
  for (const IgnoreMask& mask : regions.masks) add(mask);
  for (const auto& marks : rows_) count_ += std::ranges::count(marks, 1);
  if (count_ == size.area()) {
    throw Error(fmt::format("all {}x{} pixels are ignored, which leaves nothing to compare",
                            size.width, size.height));
  }
}

std::span<std::uint8_t> IgnoredPixels::row_to_mark(int y) {
  rows_[y].resize(size_.width);
  return rows_[y];
}

void IgnoredPixels::add(Rect rect) {
  const auto [left, right] = clipped(rect.x, rect.width, size_.width);
  const auto [top, bottom] = clipped(rect.y, rect.height, size_.height);
  if (left >= right || top >= bottom) {
    throw Error(fmt::format(
        "the ignored rectangle at ({}, {}), of {}x{}, covers no pixel of the {}x{} picture", rect.x,
        rect.y, rect.width, rect.height, size_.width, size_.height));
  }
  for (int y = top; y < bottom; ++y) {
    std::ranges::fill(row_to_mark(y).subspan(left, right - left), std::uint8_t{1});
  }
}

void IgnoredPixels::add(const IgnoreMask& mask) {
  const Image& picture = mask.picture;
  if (picture.size() != size_) {
    throw Error(fmt::format("{}: expected a mask of {}x{} pixels, like the picture, found {}x{}",
                            mask.name, size_.width, size_.height, picture.width(),
                            picture.height()));
  }
  // Opaque black is a background wherever it could be one, so that doubt never hides a pixel.
  const bool on_transparent =
      !std::ranges::all_of(picture.pixels(), is_opaque) &&
      (std::ranges::none_of(picture.pixels(), is_bright) ||
       std::ranges::find(picture.pixels(), opaque_black) == picture.pixels().end());
  const auto is_painted = [=](Rgba8 pixel) {
    return on_transparent ? is_opaque(pixel) : is_bright(pixel);
  };
  if (std::ranges::none_of(picture.pixels(), is_painted)) {
    throw Error(mask.name + ": the mask covers no pixel; paint those to ignore white");
  }
  for (int y = 0; y < size_.height; ++y) {
    const std::span<const Rgba8> pixels = picture.row(y);
    if (std::ranges::none_of(pixels, is_painted)) continue;
    const std::span<std::uint8_t> marks = row_to_mark(y);
    for (int x = 0; x < size_.width; ++x) marks[x] = is_painted(pixels[x]) ? 1 : marks[x];
  }
}

void IgnoredPixels::paint(Image& picture, Rgba8 color) const {
  for (int y = 0; std::cmp_less(y, rows_.size()); ++y) {
    for (int x = 0; std::cmp_less(x, rows_[y].size()); ++x) {
      if (rows_[y][x] != 0) picture.at(x, y) = color;
    }
  }
}

}  // namespace touchstone
