// Which samples of a tile a triangle or a line covers, two rows at a time.
//
// Each shape has box(), the pixels that it may draw; columns(y), those among them in rows y and
// y + 1; and coverage(), a function from edges and places to the lanes that are covered.
// The scissor does not affect that last, since a helper's inputs
// depend on it.
#if defined(TOUCHSTONE_SOFTWARE_COVERAGE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_COVERAGE_INL
#undef TOUCHSTONE_SOFTWARE_COVERAGE_INL
#else
#define TOUCHSTONE_SOFTWARE_COVERAGE_INL
#endif

#include "software/kernels/spans-inl.hpp"
#include "software/kernels/surface-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// From `left` up to `right`.
struct Columns {
  int left;
  int right;
};

constexpr Box within_tile(const Box& box, const Box& tile) {
  return {box.left - tile.left, box.top - tile.top, box.right - tile.left, box.bottom - tile.top};
}

class TriangleShape {
 public:
  HWY_INLINE TriangleShape(const Workspace& work, int triangle, const Surface& surface) {
    const Batch& batch = work.batch;
    const int reach = work.tile.samples > 1 ? steps_per_pixel / 2 : 0;
    const auto [left, right] =
        std::minmax({batch.x[0][triangle], batch.x[1][triangle], batch.x[2][triangle]});
    const auto ceiling = [](int steps) {
      return (steps + steps_per_pixel - 1) >> reference_subpixel_bits;
    };
    const Box pixels{ceiling(left - reach), ceiling(batch.y[0][triangle] - reach),
                     ceiling(right + reach), ceiling(batch.y[2][triangle] + reach)};
    box_ = within_tile(intersect(pixels, batch.clip), work.tile.box);

    const std::int64_t sign = surface.area < 0 ? -1 : 1;
    sign_ = static_cast<float>(sign);
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
      const std::int64_t per_x = sign * surface.per_x[i];
      const bool is_top_or_left = 2 * per_x + (sign * surface.per_y[i] > 0 ? 1 : 0) > 0;
      limits_[i] = 0.5F - static_cast<float>(is_top_or_left);
    }
    if (is_broad()) find_sides(surface, reach);
  }

  [[nodiscard]] const Box& box() const { return box_; }

  [[nodiscard]] HWY_INLINE Columns columns(int y) const {
    if (!is_broad()) return {box_.left, box_.right};
    const auto at = [y](const Side& side) { return side.at_top + side.per_row * y; };
    const double left = std::max({at(lefts_[0]), at(lefts_[1]), static_cast<double>(box_.left)});
    const double right =
        std::min({at(rights_[0]), at(rights_[1]), static_cast<double>(box_.right)});
    if (left >= right) return {0, 0};
    return {static_cast<int>(left), static_cast<int>(right)};
  }

  /// Some in which it covers both rows' centers.
  [[nodiscard]] HWY_INLINE Columns inner_columns(int y) const {
    if (!is_broad() || y < box_.top || y + 2 > box_.bottom) return {0, 0};
    const auto at = [y](const Side& side) { return side.at_top + side.inward + side.per_row * y; };
    const double left = std::max({at(lefts_[0]), at(lefts_[1]), static_cast<double>(box_.left)});
    const double right =
        std::min({at(rights_[0]), at(rights_[1]), static_cast<double>(box_.right)});
    if (left >= right) return {0, 0};
    return {static_cast<int>(left), static_cast<int>(right)};
  }

  [[nodiscard]] HWY_INLINE auto coverage() const {
    return [sign = splat(sign_), first = splat(limits_[0]), second = splat(limits_[1]),
            third = splat(limits_[2])](const EdgeValues& edges, Places /*at*/) TOUCHSTONE_INLINED {
      return hn::RebindMask(di, hn::And(hn::And(edges[0] * sign > first, edges[1] * sign > second),
                                        edges[2] * sign > third));
    };
  }

 private:
  // A bound on the columns, for a pair of rows.
  struct Side {
    double at_top;
    double per_row;
    double inward;  // From there to where the edge cannot be.
  };

  [[nodiscard]] bool is_broad() const { return box_.width() > lanes; }

  void find_sides(const Surface& surface, int reach) {
    lefts_.fill({0, 0, 0});
    rights_.fill({tile_width, 0, 0});
    int left_count = 0;
    int right_count = 0;
    for (int i = 0; i < 3; ++i) {
      if (surface.per_x[i] == 0) continue;
      const double scale = -1 / static_cast<double>(surface.per_x[i]);
      const double slope = static_cast<double>(surface.per_y[i]) * scale;
      const double margin = static_cast<double>(reach) / steps_per_pixel;
      const double middle =
          static_cast<double>(surface.at_corner[i]) * scale / steps_per_pixel + slope / 2;
      // The last term is far more than the rounding.
      const double spread = std::abs(slope) * (0.5 + margin) + margin + 0.01;
      if ((surface.per_x[i] > 0) == (surface.area > 0)) {
        lefts_[left_count++] = {middle - spread, slope, 2 * spread + 1};
      } else {
        rights_[right_count++] = {middle + spread + 1, slope, -2 * spread};
      }
    }
  }

  float sign_;
  std::array<float, 3> limits_;
  Box box_;
  std::array<Side, 2> lefts_{};
  std::array<Side, 2> rights_{};
};

/// A line's pixels in any one row are neighbors.
class LineShape {
 public:
  LineShape(Workspace& work, int line, const Surface& /*surface*/) {
    const Box& clip = work.batch.clip;
    const Box quads{clip.left & ~1, clip.top & ~1, (clip.right + 1) & ~1, (clip.bottom + 1) & ~1};
    std::int32_t* first = work.spans.records.data();
    const int thickness = line_thickness(*work.batch.pipeline->state);
    rows_.fill({tile_width, 0});
    Box lit{tile_width, tile_height, 0, 0};
    for (const int record : std::span(first, list_line(work, line, thickness, quads, first))) {
      const int x = record & 255;
      const int y = record >> 8 & 255;
      rows_[y] = {std::min(rows_[y].left, x), std::max(rows_[y].right, x + 1)};
      lit = {std::min(lit.left, x), std::min(lit.top, y), std::max(lit.right, x + 1),
             std::max(lit.bottom, y + 1)};
    }
    box_ = intersect(lit, within_tile(clip, work.tile.box));
  }

  [[nodiscard]] const Box& box() const { return box_; }

  [[nodiscard]] Columns columns(int y) const {
    return {std::max(std::min(rows_[y].left, rows_[y + 1].left), box_.left),
            std::min(std::max(rows_[y].right, rows_[y + 1].right), box_.right)};
  }

  [[nodiscard]] static Columns inner_columns(int /*y*/) { return {0, 0}; }

  /// For the places of a stamp.
  [[nodiscard]] HWY_INLINE auto coverage() const {
    return [this](const EdgeValues& /*edges*/, Places at) TOUCHSTONE_INLINED {
      const int y = hn::GetLane(at.y) >> reference_subpixel_bits;
      const auto side = [&](int Columns::*which) TOUCHSTONE_INLINED {
        return to_steps(
            select(hn::FirstN(di, lanes / 2), splat(rows_[y].*which), splat(rows_[y + 1].*which)));
      };
      return hn::AndNot(at.x < side(&Columns::left), at.x < side(&Columns::right));
    };
  }

 private:
  Box box_;
  std::array<Columns, tile_height> rows_;
};

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
