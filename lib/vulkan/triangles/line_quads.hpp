// Covers exactly the pixels of a line with a few parallelograms, whose corners any GPU can hold.
//
// The line's own parallelogram has the right sides, but may begin or end a column off. Its sides
// cannot be cut there, since the cuts lie between sub-pixel steps. So a stretch of columns gets the
// nearest parallelogram that lights the same pixels, or is halved if there is none.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/line_pixels.hpp"

namespace touchstone::vulkan {

/// In sub-pixel steps, and in the line's own terms: columns count along its major axis.
struct LineQuad {
  std::array<std::int64_t, 2> major;  ///< Of its two ends. The first is the center of a column.
  std::array<std::int64_t, 2> minor;  ///< Where each end begins.
  std::int64_t thickness;
  /// If not, both ends lie between those of the line. If so, even its center may lie beyond them.
  bool is_one_column;
};

class LineSplitter {
 public:
  /// Those of the pixels within `target`. None leaves `viewport`.
  /// With `in_pairs`, a column is a quad by itself if its partner in a 2x2 block lies past an end.
  /// They are valid until the next call.
  std::span<const LineQuad> split(LineEnd from, LineEnd to, int thickness, const Box& target,
                                  const Box& viewport, bool in_pairs);
  /// Whether that line's major axis is y.
  [[nodiscard]] bool steep() const { return steep_; }

 private:
  /// A position in the line's own terms.
  struct Place {
    std::int64_t major;
    std::int64_t minor;
  };

  void add_column(int column);
  void add_columns(int first, int end);
  [[nodiscard]] bool lights_the_same(const LineQuad& quad, int first, int end) const;

  // Of the present line.
  bool steep_ = false;
  int thickness_ = 1;
  Place low_{};  ///< The end with the lesser major.
  Place high_{};
  Box viewport_{};  ///< In its own terms.
  int first_column_ = 0;
  std::vector<int> rows_;  ///< The first that it lights in each column.
  std::vector<LineQuad> quads_;
};

}  // namespace touchstone::vulkan
