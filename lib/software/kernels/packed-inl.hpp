// Draws small triangles, and lines. Their fragments are packed one after another, so that no lane
// is idle, shaded together, and then tested and written one at a time.
#if defined(TOUCHSTONE_SOFTWARE_PACKED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_PACKED_INL
#undef TOUCHSTONE_SOFTWARE_PACKED_INL
#else
#define TOUCHSTONE_SOFTWARE_PACKED_INL
#endif

#include "software/kernels/operations-inl.hpp"
#include "software/kernels/shading-inl.hpp"
#include "software/kernels/spans-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

class Packed {
 public:
  /// Finds the pixel, depth and weights of up to fragment_capacity of `count` records.
  HWY_NOINLINE Packed(Workspace& work, const std::int32_t* records, int count)
      : records_(records), size_(std::min(count, fragment_capacity)) {
    const Batch& batch = work.batch;
    const bool are_lines = batch.pipeline->figure == Figure::line;
    int groups = 0;
    for (int at = 0, size = size_; at < size; at += served_from(&records[at])) {
      RecordedTriangles read(records[at]);
      const Ints places = load(records[at]);
      const Ints area = read(batch.area);
      Ints second = edge_at(batch.edges[0], read, places);
      // A pixel past a line's end takes that end's values.
      if (are_lines) {
        second = hn::Clamp(second, hn::Min(area, hn::Zero(di)), hn::Max(area, hn::Zero(di)));
      }
      EdgeValues edges = edge_values(area, second, edge_at(batch.edges[1], read, places));
      Shares shares(edges, read_rhw(batch, read));
      store(record_pixel(places), work.fragments.pixel[at]);
      store(DepthPlane(batch, read)(edges), work.fragments.depth[at]);
      shares.store_weights(splat(1.0F), work.fragments, at);
      store(shares.total(batch, read), work.fragments.total[at]);
      starts_[groups++] = static_cast<std::int16_t>(at);
    }
    groups_ = groups;
    // In the loop above, little else could go on during a division.
    Fragments& fragments = work.fragments;
    for (int at = 0, size = size_; at < size; at += lanes) {
      const Floats scale = splat(1.0F) / load(fragments.total[at]);
      store(load(fragments.weight1[at]) * scale, fragments.weight1[at]);
      store(load(fragments.weight2[at]) * scale, fragments.weight2[at]);
    }
  }

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] int first_triangle() const { return records_[0] >> 16; }

  [[nodiscard]] bool touches(std::uint64_t triangles) const {
    const int above = 63 - (records_[size_ - 1] >> 16);
    return (triangles << above >> above >> (records_[0] >> 16)) != 0;
  }

  [[nodiscard]] static bool has_one(const ColorInterpolant& /*color*/) { return false; }

  [[nodiscard]] HWY_INLINE Ints records(int at) const { return load(records_[at]); }

  /// The vectors may overlap, a later one correcting an earlier, so no array is updated in place.
  template <typename Prepare>
  HWY_INLINE void for_each(const Prepare& prepare) const {
    const std::int32_t* records = records_;
    for (int group = 0, groups = groups_; group < groups; ++group) {
      const int at = starts_[group];
      prepare(RecordedTriangles(records[at]))(at);
    }
  }

 private:
  const std::int32_t* records_;
  int size_;
  int groups_;
  std::array<std::int16_t, fragment_capacity> starts_;
};

// The general back end.

/// A vector holds fragments of one primitive only, since they cannot share a pixel.
HWY_NOINLINE inline void operate_on_packed(Workspace& work, const Packed& packed) {
  const Pipeline& pipeline = *work.batch.pipeline;
  Tile& tile = work.tile;
  std::array<std::array<std::int32_t, lanes>, 3> held{};
  for (int at = 0, count = 0; at < packed.size(); at += count) {
    const Ints triangles = hn::ShiftRight<16>(packed.records(at));
    const int triangle = hn::GetLane(triangles);
    count = std::min(static_cast<int>(hn::CountTrue(di, triangles == splat(triangle))),
                     packed.size() - at);
    const std::int32_t* places = &work.fragments.pixel[at];
    for (int i = 0; i < count; ++i) {
      held[0][i] = tile.color[places[i]];
      held[1][i] = tile.depth[places[i]];
      held[2][i] = tile.stencil[places[i]];
    }
    Pixels pixels{load(held[1][0]), load(held[2][0])};
    FragmentTests tests(work, triangle);
    const IntMask live = tests(hn::FirstN(di, count), at, pixels);
    tests.note_fates();
    if (pipeline.resolved.write_mask != 0) {
      Color color = load_color(work.fragments.color, at);
      store(written_pixels(pipeline, live, color, load(held[0][0])), held[0][0]);
    }
    store(pixels.depth, held[1][0]);
    store(pixels.stencil, held[2][0]);
    for (int i = 0; i < count; ++i) {
      tile.color[places[i]] = held[0][i];
      tile.depth[places[i]] = held[1][i];
      tile.stencil[places[i]] = held[2][i];
    }
  }
}

// The fast back end.

/// Sends the fragments that fail to the spare pixel, and returns whether any passed.
HWY_NOINLINE inline bool test_packed_alpha(Workspace& work, int size) {
  AlphaTester test(*work.batch.pipeline);
  Fragments& fragments = work.fragments;
  bool any = false;
  for (int at = 0; at < size; at += lanes) {
    const IntMask live = hn::And(hn::FirstN(di, size - at), test(load_color(fragments.color, at)));
    store(select(live, load(fragments.pixel[at]), splat(spare_pixel)), fragments.pixel[at]);
    any |= !hn::AllFalse(di, live);
  }
  return any;
}

/// Blends fragments `first` to `end` with what is now behind them, and masks the result.
HWY_NOINLINE inline void blend_packed(Workspace& work, int first, int end) {
  const Pipeline& pipeline = *work.batch.pipeline;
  Fragments& fragments = work.fragments;
  if (pipeline.blend != BlendKind::off) {
#pragma GCC unroll 4
    for (std::ptrdiff_t i = first; i < end; ++i)
      fragments.behind[i] = work.tile.color[fragments.pixel[i]];
  }
  const Ints write_mask = splat(pipeline.resolved.write_mask);
  with_blender(pipeline, [&](const auto blend) TOUCHSTONE_INLINED {
    for (int at = first; at < end; at += lanes) {
      const Ints blended = blend(load_color(fragments.color, at), load(fragments.behind[at]));
      store(blended & write_mask, fragments.blended[at]);
    }
  });
}

/// Tests the depth of each fragment in turn and writes those that pass. Returns whether any did.
template <bool blends, bool writes_depth>
HWY_NOINLINE bool commit_packed(Workspace& work, int size) {
  static_assert(spare_pixel == 0);
  const Comparison test = work.batch.pipeline->depth_test;
  const std::int32_t kept_bits = ~work.batch.pipeline->resolved.write_mask;
  const Fragments& fragments = work.fragments;
  Tile& tile = work.tile;
  std::ptrdiff_t any = 0;
#pragma GCC unroll 2
  for (std::ptrdiff_t i = 0; i < size; ++i) {
    const std::ptrdiff_t pixel = fragments.pixel[i];
    const std::int32_t depth = fragments.depth[i];
    if (!test.passes(depth, tile.depth[pixel])) continue;
    const std::int32_t behind = tile.color[pixel];
    // All were blended at once, so one whose pixel an earlier one has changed is blended again.
    if (blends && HWY_UNLIKELY(behind != fragments.behind[i])) {
      if (pixel == spare_pixel) continue;
      blend_packed(work, static_cast<int>(i), std::min(static_cast<int>(i) + lanes, size));
    }
    if constexpr (writes_depth) tile.depth[pixel] = depth;
    tile.color[pixel] = fragments.blended[i] | (behind & kept_bits);
    any |= pixel;
  }
  return any != 0;
}

inline void write_packed(Workspace& work, int size) {
  const Pipeline& pipeline = *work.batch.pipeline;
  if (pipeline.resolved.alpha_test && !test_packed_alpha(work, size)) {
    work.fates.rejected_by_alpha = true;
    return;
  }
  blend_packed(work, 0, size);
  const bool writes_depth = pipeline.state->depth_write;
  const auto commit =
      pipeline.blend == BlendKind::off
          ? (writes_depth ? commit_packed<false, true> : commit_packed<false, false>)
          : (writes_depth ? commit_packed<true, true> : commit_packed<true, false>);
  (commit(work, size) ? work.fates.wrote : work.fates.rejected_by_depth) = true;
}

/// Draws the first `count` of spans.records.
HWY_NOINLINE inline void draw_records(Workspace& work, int count) {
  const Pipeline& pipeline = *work.batch.pipeline;
  store(splat(end_record), work.spans.records[count]);
  for (int next = 0; next < count; next += fragment_capacity) {
    const Packed packed(work, &work.spans.records[next], count - next);
    if (pipeline.resolved.shades || pipeline.observed) shade(work, packed);
    if (!has_fast_paths || pipeline.back_end == BackEnd::general) {
      operate_on_packed(work, packed);
    } else {
      write_packed(work, packed.size());
    }
  }
}

/// Draws triangles `first` to `end` of the batch, none of them wide.
HWY_NOINLINE inline void draw_packed(Workspace& work, int first, int end) {
  const int rows = list_rows(work.batch, first, end, work.spans);
  for (int row = 0; row < rows; row += span_capacity) {
    const int spans = std::min(rows - row, span_capacity);
    find_listed_spans(work, &work.spans.rows[row], spans);
    draw_records(work, list_fragments(work.spans, spans));
  }
}

/// Draws a batch of lines.
HWY_NOINLINE inline void draw_lines(Workspace& work) {
  constexpr int room = span_capacity * tile_width - tile_width * tile_height;  // For one more.
  const int thickness = line_thickness(*work.batch.pipeline->state);
  std::int32_t* records = work.spans.records.data();
  int count = 0;
  for (int index = 0; index < work.batch.count; ++index) {
    count = static_cast<int>(list_line(work, index, thickness, work.batch.clip, records + count) -
                             records);
    if (count > room) draw_records(work, std::exchange(count, 0));
  }
  draw_records(work, count);
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
