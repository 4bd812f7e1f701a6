#include "vulkan/triangles/line_quads.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "vulkan/triangles/viewport_clip.hpp"

namespace touchstone::vulkan {
namespace {

// The first column whose center is not before `major`.
int column_from(std::int64_t major) {
  return static_cast<int>((major + pixel_steps - 1) >> reference_subpixel_bits);
}

}  // namespace

std::span<const LineQuad> LineSplitter::split(LineEnd from, LineEnd to, int thickness,
                                              const Box& target, const Box& viewport,
                                              bool in_pairs) {
  quads_.clear();
  LinePixels pixels(from, to, thickness);
  pixels.trim(target);
  steep_ = pixels.steep();
  if (pixels.empty()) return {};
  thickness_ = thickness;
  viewport_ = pixels.turned(viewport);
  low_ = steep_ ? Place{from.y, from.x} : Place{from.x, from.y};
  high_ = steep_ ? Place{to.y, to.x} : Place{to.x, to.y};
  if (high_.major < low_.major) std::swap(low_, high_);
  first_column_ = pixels.first();
  rows_.clear();
  for (int column = pixels.first(); column < pixels.end(); ++column) {
    rows_.push_back(pixels.row(column));
  }

  // The middle is the same whichever way the line runs, so that its depths tie with themselves.
  const LinePixels reversed(to, from, thickness);
  const int odd = in_pairs ? 1 : 0;
  const int first = std::clamp((std::max(reversed.first(), column_from(low_.major)) + odd) & ~odd,
                               pixels.first(), pixels.end());
  const int end =
      std::clamp(std::min(reversed.end(), column_from(high_.major)) & ~odd, first, pixels.end());
  for (int column = pixels.first(); column < first; ++column) add_column(column);
  if (first < end) add_columns(first, end);
  for (int column = end; column < pixels.end(); ++column) add_column(column);
  return quads_;
}

void LineSplitter::add_column(int column) {
  const int row = rows_[column - first_column_];
  const std::int64_t top = border_before(std::max(row, viewport_.top));
  const std::int64_t bottom = border_before(std::min(row + thickness_, viewport_.bottom));
  quads_.push_back(
      {{column * pixel_steps, border_before(column + 1)}, {top, top}, bottom - top, true});
}

void LineSplitter::add_columns(int first, int end) {
  if (end - first == 1) return add_column(first);
  LineQuad quad{.major = {first * pixel_steps, std::min(border_before(end), high_.major)},
                .thickness = thickness_ * pixel_steps};
  std::array<std::int64_t, 2> rounded_down{};
  for (const int i : {0, 1}) {
    const double rise =
        static_cast<double>((quad.major[i] - low_.major) * (high_.minor - low_.minor)) /
        static_cast<double>(high_.major - low_.major);
    rounded_down[i] = low_.minor + static_cast<std::int64_t>(std::floor(rise)) - quad.thickness / 2;
  }
  for (const int up : {0, 1, 2, 3}) {
    quad.minor = {rounded_down[0] + (up & 1), rounded_down[1] + (up >> 1)};
    if (lights_the_same(quad, first, end)) return quads_.push_back(quad);
  }
  const int middle = first + (end - first) / 2;
  add_columns(first, middle);
  add_columns(middle, end);
}

bool LineSplitter::lights_the_same(const LineQuad& quad, int first, int end) const {
  const auto [least, most] = std::minmax(quad.minor[0], quad.minor[1]);
  if (least < border_before(viewport_.top) ||
      most + quad.thickness > border_before(viewport_.bottom)) {
    return false;
  }
  const std::int64_t run = quad.major[1] - quad.major[0];
  const std::int64_t rise = quad.minor[1] - quad.minor[0];
  // The side holds the centers that lie on it only if it is a top or left edge.
  const int tie = !steep_ && rise > 0 ? 1 : 0;
  std::int64_t side = quad.minor[0] * run + tie;  // Like `past_side`, it is times `run`.
  for (int column = first; column < end; ++column, side += rise * pixel_steps) {
    const std::int64_t past_side = rows_[column - first_column_] * pixel_steps * run - side;
    if (past_side < 0 || past_side >= pixel_steps * run) return false;
  }
  return true;
}

}  // namespace touchstone::vulkan
