// The first stage of the fragment pipeline: each fragment's depth and its corners' weights, from
// exact edge functions. It lays fragments out in one of two ways, for the later stages to visit.
#if defined(TOUCHSTONE_SOFTWARE_WEIGHTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_WEIGHTS_INL
#undef TOUCHSTONE_SOFTWARE_WEIGHTS_INL
#else
#define TOUCHSTONE_SOFTWARE_WEIGHTS_INL
#endif

#include "software/kernels/setup-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// The three edge functions, each the float nearest to the double nearest to its integer.
using EdgeValues = std::array<Floats, 3>;

template <typename Reader>
HWY_INLINE Ints edge_at(const EdgeColumns& edge, const Reader& read, Ints records) {
  return read(edge.at_corner) + read(edge.per_x) * record_x(records) +
         read(edge.per_y) * record_y(records);
}

/// Inside a triangle that is not wide each lies between 0 and the area, so wrapping lost nothing.
HWY_INLINE EdgeValues edge_values(Ints area, Ints second, Ints third) {
  return {to_float(area - second - third), to_float(second), to_float(third)};
}

/// As the bits of a float. Clamping them as integers leaves no -0.
template <typename Reader>
HWY_INLINE Ints depth_at(const Batch& batch, const Reader& read, const EdgeValues& edges) {
  const Floats depth = read(batch.depth.first) + (read(batch.depth.to_second) * edges[1] +
                                                  read(batch.depth.to_third) * edges[2]);
  return hn::Clamp(bits_of(depth), hn::Zero(di), bits_of(splat(1.0F)));
}

/// The three terms have one sign, so no sliver or perspective makes them cancel.
template <typename Reader>
HWY_INLINE void store_weights(Workspace& work, const Reader& read, const EdgeValues& edges,
                              int at) {
  const Floats second = edges[1] * read(work.batch.rhw[1]);
  const Floats third = edges[2] * read(work.batch.rhw[2]);
  const Floats scale = splat(1.0F) / (edges[0] * read(work.batch.rhw[0]) + second + third);
  store(second * scale, work.fragments.weight1[at]);
  store(third * scale, work.fragments.weight2[at]);
}

HWY_INLINE IntMask passes(const Comparison& comparison, Ints value, Ints other) {
  return value - other + splat(static_cast<std::int32_t>(comparison.bias)) <
         splat(comparison.limit);
}

/// Bits `first` to `last` of a batch's mask of triangles.
inline bool any_between(std::uint64_t triangles, int first, int last) {
  return (triangles << (63 - last) >> (63 - last + first)) != 0;
}

/// The fragments of short spans, packed one after another so that no lane is idle. They are tested
/// and written one at a time, after shading.
class Packed {
 public:
  /// Takes up to fragment_capacity of `count` records.
  Packed(Workspace& work, const std::int32_t* records, int count)
      : records_(records), size_(std::min(count, fragment_capacity)) {
    const Batch& batch = work.batch;
    int groups = 0;
    for (int at = 0; at < size_;) {
      const RecordedTriangles read(records[at]);
      const Ints places = load(records[at]);
      const EdgeValues edges = edge_values(read(batch.area), edge_at(batch.edges[0], read, places),
                                           edge_at(batch.edges[1], read, places));
      weigh(work, read, edges, at);
      starts_[groups++] = static_cast<std::int16_t>(at);
      at += read.served();
    }
    groups_ = groups;
  }

  /// The first record alone, given its edge functions.
  Packed(Workspace& work, const EdgeValues& edges)
      : records_(work.spans.records.data()), size_(1), groups_(1), starts_{} {
    weigh(work, RecordedTriangles(records_[0]), edges, 0);
  }

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool touches(std::uint64_t triangles) const {
    return any_between(triangles, records_[0] >> 16, records_[size_ - 1] >> 16);
  }
  [[nodiscard]] HWY_INLINE Ints records(int at) const { return load(records_[at]); }

  /// Calls visit(at, reader) for vectors that cover all fragments. They may overlap, and a later
  /// one corrects an earlier, so a visitor must not update an array in place.
  template <typename Visit>
  HWY_INLINE void for_each(const Visit& visit) const {
    const std::int32_t* records = records_;
    for (int group = 0, groups = groups_; group < groups; ++group) {
      const int at = starts_[group];
      visit(at, RecordedTriangles(records[at]));
    }
  }

 private:
  HWY_INLINE void weigh(Workspace& work, const RecordedTriangles& read, const EdgeValues& edges,
                        int at) const {
    store(record_pixel(records(at)), work.fragments.pixel[at]);
    store(depth_at(work.batch, read, edges), work.fragments.depth[at]);
    store_weights(work, read, edges, at);
  }

  const std::int32_t* records_;
  int size_;
  int groups_;
  std::array<std::int16_t, fragment_capacity> starts_;
};

/// Runs: vectors of neighbouring pixels in one span. The depth test comes first, and runs that fail
/// it whole are left out. Lanes past a span's end hold nonsense, and are never live.
class Runs {
 public:
  static constexpr int capacity = fragment_capacity / lanes;

  /// Weighs runs from `next` on, advancing it, until `end` or until it holds its capacity.
  /// `edges_of(run, triangle)` gives their EdgeValues.
  template <typename EdgesOf>
  HWY_INLINE Runs(Workspace& work, int& next, int end, const EdgesOf& edges_of) {
    const Pipeline& pipeline = *work.batch.pipeline;
    const State& state = *pipeline.state;
    // An alpha test puts off the write, and the test is made again then. A depth that fails now
    // would fail then too, unless any change could make it pass.
    const bool writes_later = state.alpha_test && state.depth_write;
    const bool writes_now = !state.alpha_test && state.depth_write;
    const bool tests = state.depth_test != Compare::always &&
                       !(writes_later && state.depth_test == Compare::not_equal);
    const Comparison depth_test = tests ? pipeline.depth_test : Comparison();
    int count = 0;
    int run = next;
    for (; run < end && count < capacity; ++run) {
      const std::int32_t record = work.spans.records[run];
      const OneTriangle read{record >> 16};
      const int pixel = (record >> 8 & 255) * tile_pitch + tile_margin + (record & 255);
      const EdgeValues edges = edges_of(run, read);
      IntMask live = lane_numbers() < splat(work.spans.remaining[run]);
      if (tests || state.depth_write) {
        const Ints depth = depth_at(work.batch, read, edges);
        const Ints stored = load(work.tile.depth[pixel]);
        live = hn::And(live, passes(depth_test, depth, stored));
        if (writes_now) store(select(live, depth, stored), work.tile.depth[pixel]);
        if (writes_later) store(depth, work.fragments.depth[count * lanes]);
      }
      store(hn::VecFromMask(di, live), work.fragments.live[count * lanes]);
      store_weights(work, read, edges, count * lanes);
      work.fragments.pixel[count] = pixel;
      records_[count] = record;
      count += hn::AllFalse(di, live) ? 0 : 1;
    }
    next = run;
    count_ = count;
  }

  [[nodiscard]] int size() const { return count_ * lanes; }
  [[nodiscard]] bool touches(std::uint64_t triangles) const {
    return any_between(triangles, records_[0] >> 16, records_[count_ - 1] >> 16);
  }
  [[nodiscard]] HWY_INLINE Ints records(int at) const {
    return splat(records_[at / lanes]) + lane_numbers();
  }

  template <typename Visit>
  HWY_INLINE void for_each(const Visit& visit) const {
    for (int run = 0, count = count_; run < count; ++run) {
      visit(run * lanes, OneTriangle{records_[run] >> 16});
    }
  }

 private:
  int count_;
  std::array<std::int32_t, capacity> records_;
};

/// The edge functions along the runs of triangles that are not wide.
class RunEdges {
 public:
  RunEdges(Workspace& work, int count) : work_(work) {
    for (int at = 0; at < count;) {
      const RecordedTriangles read(work.spans.records[at]);
      const Ints records = load(work.spans.records[at]);
      store(edge_at(work.batch.edges[0], read, records), work.spans.first_edges[0][at]);
      store(edge_at(work.batch.edges[1], read, records), work.spans.first_edges[1][at]);
      at += read.served();
    }
  }

  HWY_INLINE EdgeValues operator()(int run, OneTriangle read) const {
    const auto along = [&](int i) HWY_ATTR {
      return splat(work_.spans.first_edges[i][run]) +
             lane_numbers() * read(work_.batch.edges[i].per_x);
    };
    return edge_values(read(work_.batch.area), along(0), along(1));
  }

 private:
  const Workspace& work_;
};

/// The same for a wide triangle, in 64 bits.
struct WideRunEdges {
  const Workspace& work;

  HWY_INLINE EdgeValues operator()(int run, OneTriangle read) const {
    const std::int32_t record = work.spans.records[run];
    const WideEdges edges(work.batch, read.triangle, work.tile.box.left + (record & 255),
                          work.tile.box.top + (record >> 8 & 255));
    const Tag<std::int64_t> longs;
    const hn::Half<Tag<float>> half;
    const auto along = [&](std::int64_t first, std::int64_t step) HWY_ATTR {
      std::array<std::int64_t, lanes> values;
      for (int lane = 0; lane < lanes; ++lane) values[lane] = first + lane * step;
      const auto rounded = [&](int lane) HWY_ATTR {
        return hn::DemoteTo(half, hn::ConvertTo(Tag<double>(), hn::LoadU(longs, &values[lane])));
      };
      return hn::Combine(df, rounded(lanes / 2), rounded(0));
    };
    return {along(edges.area - edges.value[0] - edges.value[1], -edges.per_x[0] - edges.per_x[1]),
            along(edges.value[0], edges.per_x[0]), along(edges.value[1], edges.per_x[1])};
  }
};

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
