// The pixels that a line lights, by the diamond-exit rule of docs/pixel-rules.md.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "core/box.hpp"
#include "core/triangles.hpp"

namespace touchstone {

/// A snapped position, in sixteenths of a pixel.
struct LineEnd {
  std::int64_t x;
  std::int64_t y;
};

/// A line lights `thickness` neighboring pixels in each of its *columns*. Those are the target's
/// columns or, if it is steep, the target's rows; a *row* is then a column of the target.
class LinePixels {
 public:
  LinePixels(LineEnd from, LineEnd to, int thickness)
      : steep_(std::abs(to.x - from.x) < std::abs(to.y - from.y)), thickness_(thickness) {
    // A wide line is a thin one along its top or left side, repeated.
    for (LineEnd* end : {&from, &to}) (steep_ ? end->x : end->y) -= (thickness - 1) * half;
    const bool backward = major(to) < major(from);
    first_ = next_column(backward ? to : from, backward);
    end_ = next_column(backward ? from : to, backward);
    if (backward) std::swap(from, to);

    const std::int64_t run = major(to) - major(from);
    const std::int64_t rise = minor(to) - minor(from);
    // Midway between two rows, the nudge to the left decides for a shallow line that slopes.
    const int tie = !steep_ && rise > 0 ? 0 : 1;
    per_column_ = rise * pixel;
    per_row_ = run * pixel;
    at_zero_ = (minor(from) + half) * run - major(from) * rise - tie;
  }

  [[nodiscard]] bool steep() const { return steep_; }
  /// Its columns are those from first() up to end().
  [[nodiscard]] int first() const { return first_; }
  [[nodiscard]] int end() const { return end_; }
  [[nodiscard]] bool empty() const { return first_ >= end_; }
  /// The first that it lights in one of its columns.
  [[nodiscard]] int row(int column) const {
    return static_cast<int>(floor_divide(height(column), per_row_));
  }

  /// Leaves out the columns in which it lights no pixel of `box`.
  void trim(const Box& box) {
    const Box own = turned(box);
    first_ = std::max(first_, own.left);
    end_ = std::min(end_, own.right);
    if (empty()) return;
    // The heights of the columns that stay lie from `low` up to `high`.
    const std::int64_t low = (own.top - thickness_ + 1) * per_row_;
    const std::int64_t high = own.bottom * per_row_;
    const auto stays = [&](int column) { return height(column) >= low && height(column) < high; };
    if (stays(first_) && stays(end_ - 1)) return;
    const auto within = [&](std::int64_t column) {
      return static_cast<int>(std::clamp<std::int64_t>(column, first_, end_));
    };
    if (per_column_ == 0) {
      end_ = first_;
    } else if (per_column_ > 0) {
      first_ = within(-floor_divide(at_zero_ - low, per_column_));
      end_ = within(-floor_divide(at_zero_ - high, per_column_));
    } else {
      first_ = within(floor_divide(at_zero_ - high, -per_column_) + 1);
      end_ = within(floor_divide(at_zero_ - low, -per_column_) + 1);
    }
  }

  /// The least box that holds its pixels.
  [[nodiscard]] Box bounds() const {
    if (empty()) return {};
    const auto [top, bottom] = std::minmax({row(first_), row(end_ - 1)});
    return turned({first_, top, end_, bottom + thickness_});
  }

  /// Calls visit(column, row(column)) for each column, in order.
  template <typename Visit>
  [[gnu::always_inline]] void for_each_column(Visit visit) const {
    if (empty()) return;
    const int fall = per_column_ < 0 ? 1 : 0;
    const std::int64_t step = per_column_ + fall * per_row_;  // From 0 to per_row_.
    int at = row(first_);
    std::int64_t rest = height(first_) - at * per_row_;
    for (int column = first_; column < end_; ++column) {
      visit(column, at);
      rest += step;
      const bool carries = rest >= per_row_;
      rest -= carries ? per_row_ : 0;
      at += (carries ? 1 : 0) - fall;
    }
  }

  /// `box` with x and y exchanged if the line is steep: from the target's terms to its own, or
  /// back.
  [[nodiscard]] Box turned(const Box& box) const {
    return steep_ ? Box{box.top, box.left, box.bottom, box.right} : box;
  }

 private:
  static constexpr std::int64_t pixel = 1 << reference_subpixel_bits;
  static constexpr std::int64_t half = pixel / 2;

  static std::int64_t floor_divide(std::int64_t dividend, std::int64_t positive) {
    return dividend / positive - (dividend % positive < 0 ? 1 : 0);
  }
  static std::int64_t ceil_to_pixel(std::int64_t steps) {
    return (steps + pixel - 1) >> reference_subpixel_bits;
  }

  [[nodiscard]] std::int64_t major(LineEnd end) const { return steep_ ? end.y : end.x; }
  [[nodiscard]] std::int64_t minor(LineEnd end) const { return steep_ ? end.x : end.y; }
  // Over per_row_, and rounded down, it is the column's first row.
  [[nodiscard]] std::int64_t height(int column) const { return at_zero_ + column * per_column_; }

  // The border between the columns whose diamonds the line has left at `end`, and the others.
  [[nodiscard]] int next_column(LineEnd end, bool backward) const {
    const LineEnd center{ceil_to_pixel(end.x - half), ceil_to_pixel(end.y - half)};
    const std::int64_t dx = end.x - center.x * pixel;
    const std::int64_t distance = std::abs(dx) + std::abs(end.y - center.y * pixel);
    const bool in_diamond = distance < half || (distance == half && dx > 0);
    return static_cast<int>(in_diamond ? major(center) + (backward ? 1 : 0)
                                       : ceil_to_pixel(major(end)));
  }

  bool steep_;
  int thickness_;
  int first_;
  int end_;
  std::int64_t at_zero_;
  std::int64_t per_column_;
  std::int64_t per_row_;
};

/// Those of one line of a draw, whose ends are drawable. The caller holds a FloatEnvironment.
inline LinePixels line_pixels(const Draw& draw, std::size_t primitive) {
  const auto ends = primitive_vertices(draw, primitive);
  const auto end = [&](int which) {
    const Vertex& vertex = draw.vertices[ends[which]];
    return LineEnd{snap(vertex.x), snap(vertex.y)};
  };
  return {end(0), end(1), line_thickness(draw.state)};
}

}  // namespace touchstone
