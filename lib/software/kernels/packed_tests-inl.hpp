// Lists the fragments of small triangles that have a program, one after another or in whole quads,
// and keeps those that pass the depth test.
#if defined(TOUCHSTONE_SOFTWARE_PACKED_TESTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_PACKED_TESTS_INL
#undef TOUCHSTONE_SOFTWARE_PACKED_TESTS_INL
#else
#define TOUCHSTONE_SOFTWARE_PACKED_TESTS_INL
#endif

#include "software/block.hpp"
#include "software/kernels/fragment-inl.hpp"
#include "software/kernels/spans-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// Whether the batch is drawn sooner packed than in stamps. Either way gives the same bytes.
inline bool suits_packing(const Batch& batch, const Plan& plan) {
  // A packed fragment costs more than a lane of a stamp, but stamps cost for each row and triangle.
  const Floats for_each_row = splat(plan.needs_quads ? 8.0F : 12.0F);
  Floats excess = hn::Zero(df);
  Ints longest = hn::Zero(di);
  for (int first = 0; first < batch.count; first += lanes) {
    const EachTriangle read{first};
    const Floats rows = to_float(read(batch.row_count));
    const Floats pixels = hn::Min(
        to_float(hn::Abs(read(batch.area))) * splat(0.5F / (steps_per_pixel * steps_per_pixel)),
        rows * to_float(read(batch.right) - read(batch.left)));
    excess = excess + hn::IfThenElseZero(hn::FirstN(df, batch.count - first),
                                         pixels - rows * for_each_row - splat(24.0F));
    const Ints left = hn::Min(hn::Min(read(batch.x[0]), read(batch.x[1])), read(batch.x[2]));
    const Ints right = hn::Max(hn::Max(read(batch.x[0]), read(batch.x[1])), read(batch.x[2]));
    longest = hn::Max(longest, hn::Max(right - left, read(batch.y[2]) - read(batch.y[0])));
  }
  // With such sides, 32 bits hold the edge functions at any helper.
  return hn::AllTrue(di, longest < splat(1 << 15)) && hn::GetLane(hn::SumOfLanes(df, excess)) < 0;
}

/// As list_rows(), for the whole batch and in pairs that start at an even row.
inline int list_row_pairs(const Batch& batch, Spans& spans) {
  int count = 0;
  for (int triangle = 0; triangle < batch.count; ++triangle) {
    const std::int32_t first = batch.first_row[triangle];
    const int rows = ((first / record_row & 1) + batch.row_count[triangle] + 1) & ~1;
    write_series(first & ~record_row, rows, record_row, &spans.rows[count]);
    count += rows;
  }
  store(splat(end_record), spans.rows[count]);
  return count;
}

/// As list_fragments(), for the spans of such `rows`. The records come in whole quads.
HWY_NOINLINE inline int list_quads(const Batch& batch, const std::int32_t* rows, int count,
                                   Spans& spans) {
  // Each span becomes its first and last columns. An empty one's first is after any last.
  for (int at = 0; at < count; at += lanes) {
    RecordedTriangles read(rows[at]);
    const Ints down = hn::ShiftRight<8>(load(rows[at]) - read(batch.first_row));
    const Ints length = load(spans.length[at]);
    const IntMask is_some = hn::And(hn::AndNot(down < hn::Zero(di), down < read(batch.row_count)),
                                    length > hn::Zero(di));
    const Ints left = record_x(load(spans.start[at]));
    store(select(is_some, left, splat(tile_width)), spans.start[at]);
    store(hn::IfThenElseZero(is_some, left + length), spans.length[at]);
  }
  const Ints across =
      hn::ShiftLeft<1>(hn::ShiftRight<2>(lane_numbers())) | (lane_numbers() & splat(1));
  const Ints down = hn::ShiftRight<1>(lane_numbers()) & splat(1);
  const auto of_row = hn::IndicesFromVec(di, down);
  std::int32_t* out = spans.records.data();
  for (int i = 0; i < count; i += 2) {
    const int first = std::min(spans.start[i], spans.start[i + 1]) & ~1;
    const int end = std::max({spans.length[i] + 1, spans.length[i + 1] + 1, first}) & ~1;
    const Ints left = hn::TableLookupLanes(load(spans.start[i]), of_row);
    const Ints right = hn::TableLookupLanes(load(spans.length[i]), of_row);
    const Ints row = splat(rows[i]) + hn::ShiftLeft<8>(down);
    int done = 0;
    do {
      const Ints x = splat(first + done / 2) + across;
      const IntMask covered = hn::AndNot(x < left, x < right);
      store(row + x + hn::IfThenZeroElse(covered, splat(record_helper)), out[done]);
      done += lanes;
    } while (HWY_UNLIKELY(done < 2 * (end - first)));
    out += std::ptrdiff_t{2} * (end - first);
  }
  return static_cast<int>(out - spans.records.data());
}

/// Fills the fragments' pixels and depths, for up to fragment_capacity records.
HWY_NOINLINE inline void find_packed_depths(Workspace& work, const std::int32_t* records,
                                            int count) {
  const Batch& batch = work.batch;
  for (int at = 0; at < count; at += served_from(&records[at])) {
    RecordedTriangles read(records[at]);
    const Ints places = load(records[at]);
    store(record_pixel(places), work.fragments.pixel[at]);
    store(DepthPlane(batch, read)(edges_at(batch, read, places)), work.fragments.depth[at]);
  }
}

/// Narrows a list of records in place, to those that pass or to the quads that have any.
class PackedTests {
 public:
  PackedTests(Workspace& work, const Plan& plan)
      : work_(work),
        test_(work.batch.pipeline->depth_test),
        writes_(plan.writes_depth),
        in_quads_(plan.needs_quads && plan.shades),
        uses_depth_(plan.uses_depth) {}

  /// Returns how many of the `count` in spans.records remain.
  int operator()(int count) {
    std::int32_t* const records = work_.spans.records.data();
    store(splat(end_record), records[count]);
    if (!uses_depth_) return count;
    std::int32_t* kept = records;
    for (int next = 0; next < count; next += fragment_capacity) {
      const int size = std::min(count - next, fragment_capacity);
      find_packed_depths(work_, records + next, size);
      kept = in_quads_ ? test_quads(records + next, size, kept)
                       : test_each(records + next, size, kept);
    }
    store(splat(end_record), *kept);
    return static_cast<int>(kept - records);
  }

 private:
  HWY_NOINLINE std::int32_t* test_each(const std::int32_t* records, int size, std::int32_t* kept) {
    const Comparison test = test_;
    const Fragments& fragments = work_.fragments;
    Tile::Plane& plane = work_.tile.depth;
    const std::int32_t* const first = kept;
    const auto test_all = [&](bool writes) TOUCHSTONE_INLINED {
#pragma GCC unroll 4
      for (std::ptrdiff_t i = 0; i < size; ++i) {
        std::int32_t& held = plane[fragments.pixel[i]];
        const std::int32_t depth = fragments.depth[i];
        if (!test.passes(depth, held)) continue;
        if (writes) held = depth;
        *kept++ = records[i];
      }
    };
    writes_ ? test_all(true) : test_all(false);
    work_.fates.rejected_by_depth |= kept - first < size;
    return kept;
  }

  HWY_NOINLINE std::int32_t* test_quads(const std::int32_t* records, int size, std::int32_t* kept) {
    const hn::Full128<std::int32_t> quad;
    const hn::Full64<std::int32_t> pair;
    const auto bias = hn::Set(quad, static_cast<std::int32_t>(test_.bias));
    const auto limit = hn::Set(quad, test_.limit);
    const auto helper = hn::Set(quad, record_helper);
    const bool writes = writes_;
    const Fragments& fragments = work_.fragments;
    auto failed = hn::FirstN(quad, 0);
    for (std::ptrdiff_t i = 0; i < size; i += 4) {
      std::int32_t* const top = &work_.tile.depth[fragments.pixel[i]];
      const auto held = hn::Combine(quad, hn::LoadU(pair, top + tile_pitch), hn::LoadU(pair, top));
      const auto depth = hn::Load(quad, &fragments.depth[i]);
      const auto given = hn::LoadU(quad, records + i);
      const auto covered = (given & helper) == hn::Zero(quad);
      const auto passes = depth + bias - held < limit;
      const auto live = hn::And(covered, passes);
      failed = hn::Or(failed, hn::AndNot(passes, covered));
      if (writes) {
        const auto result = hn::IfThenElse(live, depth, held);
        hn::StoreU(hn::LowerHalf(pair, result), pair, top);
        hn::StoreU(hn::UpperHalf(pair, result), pair, top + tile_pitch);
      }
      hn::StoreU(given | hn::IfThenZeroElse(live, helper), quad, kept);
      kept += hn::AllFalse(quad, live) ? 0 : 4;
    }
    work_.fates.rejected_by_depth |= !hn::AllFalse(quad, failed);
    return kept;
  }

  Workspace& work_;
  Comparison test_;
  bool writes_;
  bool in_quads_;
  bool uses_depth_;
};

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
