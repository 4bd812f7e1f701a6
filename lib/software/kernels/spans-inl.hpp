// Coverage: the span of pixels that a triangle covers in each of its rows, and a line's pixels.
//
// A span runs from the first center at or after one edge's crossing to the first at or after the
// other's. Rows are chosen likewise, and together that is the top-left rule.
#if defined(TOUCHSTONE_SOFTWARE_SPANS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_SPANS_INL
#undef TOUCHSTONE_SOFTWARE_SPANS_INL
#else
#define TOUCHSTONE_SOFTWARE_SPANS_INL
#endif

#include <algorithm>
#include <utility>

#include "core/line_pixels.hpp"
#include "software/kernels/corners-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// Follows the last record of a list, so that RecordedTriangles never serves a lane past the end.
inline constexpr std::int32_t end_record = 0x7FFF0000;

/// Writes `count` values from `out` on, `steps` apart, and may spoil a vector's worth after them.
HWY_INLINE void write_series(std::int32_t first, int count, int step, std::int32_t* out) {
  Ints values = splat(first) + lane_numbers() * splat(step);
  store(values, *out);
  for (int done = lanes; HWY_UNLIKELY(done < count); done += lanes) {
    values = values + splat(lanes * step);
    store(values, out[done]);
  }
}

/// Lists the rows of triangles `first` to `end`, and returns how many there are.
inline int list_rows(const Batch& batch, int first, int end, Spans& spans) {
  int count = 0;
  for (int triangle = first; triangle < end; ++triangle) {
    const int rows = batch.row_count[triangle];
    write_series(batch.first_row[triangle], rows, record_row, &spans.rows[count]);
    count += rows;
  }
  store(splat(end_record), spans.rows[count]);
  return count;
}

/// The first center at or after where the edge from (x, y), going (dx, dy), crosses height `level`.
/// A float estimate finds the nearest center, and an exact remainder says which side it is on.
HWY_INLINE Ints crossing(Ints x, Ints y, Ints dx, Ints dy, Ints level) {
  const Ints descent = level - y;
  const Floats offset = to_float(descent) * to_float(dx) / to_float(dy);
  constexpr float rounder = 0x1.8p23F;
  const Ints estimate = x + bits_of(offset + splat(rounder)) - bits_of(splat(rounder));
  const Ints center = (estimate + splat(steps_per_pixel / 2)) & splat(-steps_per_pixel);
  const Ints remainder = (center - x) * dy - descent * dx;
  return hn::ShiftRight<reference_subpixel_bits>(center) - hn::BroadcastSignBit(remainder);
}

/// Fills spans.start and spans.length from `at` on, for rows of triangles that are not wide.
template <typename Reader>
HWY_INLINE void find_spans(Workspace& work, const Reader& read, Ints rows, int at) {
  const Batch& batch = work.batch;
  const Box& tile = work.tile.box;
  const Ints level = hn::ShiftLeft<reference_subpixel_bits>(record_y(rows) + splat(tile.top));
  const Ints x0 = read(batch.x[0]);
  const Ints y0 = read(batch.y[0]);
  const Ints x1 = read(batch.x[1]);
  const Ints y1 = read(batch.y[1]);
  const Ints x2 = read(batch.x[2]);
  const Ints y2 = read(batch.y[2]);
  const IntMask upper = level < y1;
  const Ints x = select(upper, x0, x1);
  const Ints y = select(upper, y0, y1);
  const Ints a = crossing(x, y, select(upper, x1, x2) - x, select(upper, y1, y2) - y, level);
  const Ints b = crossing(x0, y0, x2 - x0, y2 - y0, level);
  const Ints left = hn::Max(hn::Min(a, b), splat(batch.clip.left));
  const Ints right = hn::Min(hn::Max(a, b), splat(batch.clip.right));
  store(rows + left - splat(tile.left), work.spans.start[at]);
  store(hn::Max(right - left, hn::Zero(di)), work.spans.length[at]);
}

/// For `count` listed rows. Every triangle has a row, so the reader serves all lanes.
inline void find_listed_spans(Workspace& work, const std::int32_t* rows, int count) {
  for (int at = 0; at < count; at += lanes) {
    find_spans(work, RecordedTriangles(rows[at]), load(rows[at]), at);
  }
}

inline void find_narrow_spans(Workspace& work, int triangle) {
  const Ints rows = splat(work.batch.first_row[triangle]) + lane_numbers() * splat(record_row);
  for (int at = 0, count = work.batch.row_count[triangle]; at < count; at += lanes) {
    find_spans(work, OneTriangle{triangle}, rows + splat(at * record_row), at);
  }
}

inline void find_wide_spans(Workspace& work, int triangle) {
  const Batch& batch = work.batch;
  for (int i = 0; i < batch.row_count[triangle]; ++i) {
    const std::int32_t record = batch.first_row[triangle] + i * record_row;
    const std::int64_t level =
        (work.tile.box.top + (record >> 8 & 255)) * std::int64_t{steps_per_pixel};
    const auto cross = [&](int from, int to) {
      const std::int64_t x = batch.x[from][triangle];
      const std::int64_t y = batch.y[from][triangle];
      const std::int64_t dy = batch.y[to][triangle] - y;
      const std::int64_t dividend = x * dy + (level - y) * (batch.x[to][triangle] - x);
      const std::int64_t divisor = dy * steps_per_pixel;
      const std::int64_t center = dividend / divisor + (dividend % divisor > 0 ? 1 : 0);
      return std::clamp(static_cast<int>(center), batch.clip.left, batch.clip.right);
    };
    const int a = level < batch.y[1][triangle] ? cross(0, 1) : cross(1, 2);
    const int b = cross(0, 2);
    work.spans.start[i] = record + std::min(a, b) - work.tile.box.left;
    work.spans.length[i] = std::abs(a - b);
  }
}

/// Lists every fragment of `count` spans in spans.records, and returns how many there are.
inline int list_fragments(Spans& spans, int count) {
  std::size_t total = 0;
  for (int i = 0; i < count; ++i) {
    const int length = spans.length[i];
    write_series(spans.start[i], length, 1, &spans.records[total]);
    total += length;
  }
  return static_cast<int>(total);
}

/// Cuts `count` spans into runs, and returns how many there are.
inline int list_runs(Spans& spans, int count, RunList& runs) {
  for (int at = 0; at < count; at += lanes) {
    const Ints length = load(spans.length[at]);
    store((load(spans.start[at]) & splat(0xFFFF)) | hn::ShiftLeft<16>(length), spans.start[at]);
    store(hn::ShiftRight<std::countr_zero(unsigned{lanes})>(length + splat(lanes - 1)),
          spans.length[at]);
  }
  std::size_t total = 0;
  for (int i = 0; i < count; ++i) {
    const int length = spans.length[i];
    write_series(spans.start[i], length, lanes - (lanes << 16), &runs.record[total]);
    total += length;
  }
  return static_cast<int>(total);
}

/// The first rows of a vector of a line's columns, counted from its first.
HWY_INLINE Ints line_rows(const LinePixels::Rows& rows, int column) {
  const Tag<double> doubles;
  const hn::Half<Tag<std::int32_t>> halves;
  const auto half = [&](int first) TOUCHSTONE_INLINED {
    const auto columns = hn::PromoteTo(doubles, hn::LowerHalf(lane_numbers() + splat(first)));
    const auto heights = splat(rows.at_first) + columns * splat(rows.per_column);
    return hn::DemoteTo(halves, hn::Floor(heights / splat(rows.per_row)));
  };
  return hn::Combine(di, half(column + lanes / 2), half(column));
}

/// Lists the fragments in `box` of one line of the batch from `out` on, and returns where they end.
HWY_INLINE std::int32_t* list_line(const Workspace& work, int index, int thickness, const Box& box,
                                   std::int32_t* out) {
  const Batch& batch = work.batch;
  const int from = (batch.flags[index] & Entry::reversed) != 0 ? 1 : 0;
  LinePixels line({batch.x[from][index], batch.y[from][index]},
                  {batch.x[1 - from][index], batch.y[1 - from][index]}, thickness);
  line.trim(box);
  const int per_column = 1 + (record_row - 1) * int{line.steep()};
  const int per_row = record_row + 1 - per_column;
  const int origin = index * record_triangle - work.tile.box.top * record_row - work.tile.box.left;
  const Box clip = line.turned(box);
  for (int column = line.first(); column < line.end(); column += lanes) {
    const int count = std::min(line.end() - column, lanes);
    const Ints rows = line_rows(line.rows(), column - line.first());
    const Ints top = hn::Max(rows, splat(clip.top));
    const Ints records =
        splat(origin) + (splat(column) + lane_numbers()) * splat(per_column) + top * splat(per_row);
    if (thickness == 1) {
      store(records, *std::exchange(out, out + count));
      continue;
    }
    std::array<std::array<std::int32_t, lanes>, 2> spans;
    store(records, spans[0][0]);
    store(hn::Min(rows + splat(thickness), splat(clip.bottom)) - top, spans[1][0]);
    for (int i = 0; i < count; ++i) {
      write_series(spans[0][i], spans[1][i], per_row, std::exchange(out, out + spans[1][i]));
    }
  }
  return out;
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
