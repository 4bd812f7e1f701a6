// The pixels that a line lights, by the diamond-exit rule of docs/reference/pixel-rules.md.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>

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
  // It has no branches, since lines come in every direction.
  LinePixels(LineEnd from, LineEnd to, int thickness)
      : steep_(std::abs(to.x - from.x) < std::abs(to.y - from.y)), thickness_(thickness) {
    const auto own = [&](LineEnd end) {
      const std::int64_t exchange = (end.x ^ end.y) & -std::int64_t{steep_};
      // A wide line is a thin one along its top or left side, repeated.
      return Place{end.x ^ exchange, (end.y ^ exchange) - (thickness - 1) * half};
    };
    const Place start = own(from);
    const Place stop = own(to);
    const bool backward = stop.major < start.major;
    const int at_start = next_column(start, backward);
    const int at_stop = next_column(stop, backward);
    first_ = std::min(at_start, at_stop);
    end_ = std::max(at_start, at_stop);

    const std::int64_t run = std::abs(stop.major - start.major);
    const std::int64_t rise = (stop.minor - start.minor) * (1 - 2 * int{backward});
    // Midway between two rows, the nudge to the left decides for a shallow line that slopes.
    const int tie = int{steep_} | int{rise <= 0};
    per_column_ = rise * pixel;
    per_row_ = run * pixel;
    at_zero_ = (start.minor + half) * run - start.major * rise - tie;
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

  /// row(first() + i) is floor((at_first + i * per_column) / per_row). Once the line is trimmed to
  /// a box of a target, doubles give that exactly.
  struct Rows {
    double at_first;
    double per_column;
    double per_row;
  };
  [[nodiscard]] Rows rows() const {
    return {static_cast<double>(height(first_)), static_cast<double>(per_column_),
            static_cast<double>(per_row_)};
  }

  /// `box` with x and y exchanged if the line is steep: from the target's terms to its own, or
  /// back.
  [[nodiscard]] Box turned(const Box& box) const {
    const int first = (box.left ^ box.top) & -int{steep_};
    const int last = (box.right ^ box.bottom) & -int{steep_};
    return {box.left ^ first, box.top ^ first, box.right ^ last, box.bottom ^ last};
  }

 private:
  struct Place {
    std::int64_t major;
    std::int64_t minor;
  };

  static constexpr std::int64_t pixel = 1 << reference_subpixel_bits;
  static constexpr std::int64_t half = pixel / 2;

  static std::int64_t floor_divide(std::int64_t dividend, std::int64_t positive) {
    return dividend / positive - (dividend % positive < 0 ? 1 : 0);
  }
  static std::int64_t ceil_to_pixel(std::int64_t steps) {
    return (steps + pixel - 1) >> reference_subpixel_bits;
  }

  // Over per_row_, and rounded down, it is the column's first row.
  [[nodiscard]] std::int64_t height(int column) const { return at_zero_ + column * per_column_; }

  // The border between the columns whose diamonds the line has left at `end`, and the others.
  [[nodiscard]] int next_column(Place end, bool backward) const {
    const std::int64_t column = ceil_to_pixel(end.major - half);
    const std::int64_t along = end.major - column * pixel;
    const std::int64_t across = end.minor - ceil_to_pixel(end.minor - half) * pixel;
    // The nudge to the left brings a diamond's right-hand sides inside it.
    const bool is_right = (steep_ ? across : along) > 0;
    const bool in_diamond = std::abs(along) + std::abs(across) < half + int{is_right};
    return static_cast<int>(column) + int{(in_diamond & backward) | (!in_diamond & (along > 0))};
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
