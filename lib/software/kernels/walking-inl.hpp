// Walks a primitive in stamps: finds the samples that it covers, makes the early tests, and queues
// what is left.
#if defined(TOUCHSTONE_SOFTWARE_WALKING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_WALKING_INL
#undef TOUCHSTONE_SOFTWARE_WALKING_INL
#else
#define TOUCHSTONE_SOFTWARE_WALKING_INL
#endif

#include "software/kernels/coverage-inl.hpp"
#include "software/kernels/sample_tests-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// It copies what its loop needs, since for all the compiler knows any store to the tile might
/// change that.
template <typename Edges, bool is_simple>
class Walker {
 public:
  HWY_INLINE Walker(Workspace& work, const Plan& plan, const QueuedPrimitive& primitive)
      : edges_(primitive.surface),
        depth_(primitive.depth),
        depth_test_(*work.batch.pipeline, plan.writes_depth && plan.testing == Testing::early),
        tests_(*work.batch.pipeline, primitive.faces_back),
        work_(work),
        queue_(work.block->queue),
        plan_(plan),
        hides_(plan.opaque_signature != 0 && !queue_.primitives.empty()),
        serial_(queue_.first_serial + static_cast<std::int32_t>(queue_.primitives.size())),
        next_(&queue_.stamps[queue_.size]) {}

  template <typename Shape>
  HWY_INLINE void run(const Shape& shape) {
    const Box box = shape.box();
    auto covers = shape.coverage();
    const auto within = [](Ints value, int first, int end) TOUCHSTONE_INLINED {
      return hn::And(value > splat(first - 1), value < splat(end));
    };
    for (int y = box.top & ~1; y < box.bottom; y += 2) {
      const Ints rows = stamp_y() + splat(y);
      const IntMask in_rows = within(rows, box.top, box.bottom);
      const auto add_edge_stamp = [&](int x) TOUCHSTONE_INLINED {
        const IntMask in_box = within(stamp_x() + splat(x), box.left, box.right);
        add_stamp(covers, x, y, hn::And(in_rows, in_box));
      };
      const auto [left, right] = shape.columns(y);
      const Columns inner = is_simple ? shape.inner_columns(y) : Columns{0, 0};
      for (int x = left & ~1; x < right; x += stamp_width) {
        for (; is_simple && x >= inner.left && x + stamp_width <= inner.right; x += stamp_width) {
          add_stamp([](const EdgeValues&, Places) TOUCHSTONE_INLINED { return all_lanes(); }, x, y,
                    all_lanes());
        }
        if (x < right) add_edge_stamp(x);
      }
    }
    finish();
  }

 private:
  static HWY_INLINE IntMask all_lanes() { return hn::FirstN(di, lanes); }
  [[nodiscard]] int samples() const { return is_simple ? 1 : work_.tile.samples; }

  HWY_INLINE void finish() const {
    if (plan_.shades) queue_.size = next_ - queue_.stamps.data();
    depth_test_.note_fates(work_, is_simple && passed_ != 0 && plan_.testing == Testing::early);
    if (!is_simple) tests_.note_fates(work_);
  }

  // Returns those of the `live` lanes that go on.
  HWY_INLINE IntMask test_sample(IntMask live, const EdgeValues& edges, int pixel, int sample) {
    const auto depth = [&]() TOUCHSTONE_INLINED {
      return is_simple ? depth_(edges) : stored_depth(work_.tile, depth_(edges));
    };
    if constexpr (!is_simple) {
      if (HWY_UNLIKELY(work_.batch.pipeline->observed)) observe_sample(live, depth(), sample);
      if (plan_.testing == Testing::early) {
        return test_stamp(work_, tests_, live, depth(), pixel, sample);
      }
    }
    if (!plan_.uses_depth || plan_.testing == Testing::late) return live;
    Tile::Plane& plane =
        is_simple ? work_.tile.depth : work_.tile.attachments[depth_attachment].first[sample];
    return depth_test_(live, depth(), plane, pixel);
  }

  HWY_INLINE void observe_sample(IntMask live, Ints depth, int sample) const {
    ObservedFragment& observed = work_.block->observed;
    if (hn::AllFalse(di, live)) return;
    if (observed.covered == 0) {
      observed.depth = hn::ExtractLane(as_float(depth), std::countr_zero(mask_bits(live)));
    }
    observed.covered |= static_cast<std::uint8_t>(1U << sample);
  }

  template <typename Covers>
  HWY_INLINE void add_stamp(const Covers& covers, int x, int y, IntMask in_box) {
    const int pixel = y * tile_pitch + tile_margin + x;
    next_[0] = static_cast<std::uint16_t>(y << 8 | x);
    unsigned any = 0;
    for (int sample = 0; sample < samples(); ++sample) {
      const SampleOffset offset =
          is_simple ? SampleOffset{} : sample_offsets(samples(), plan_.centered_samples)[sample];
      Places at{to_steps(stamp_x()) + splat(x * steps_per_pixel + offset.x),
                to_steps(stamp_y()) + splat(y * steps_per_pixel + offset.y)};
      EdgeValues edges = edges_(at);
      const IntMask covered = covers(edges, at);
      IntMask live = hn::FirstN(di, 0);
      if (is_simple || (plan_.sample_mask >> sample & 1) != 0) {
        live = test_sample(hn::And(covered, in_box), edges, pixel, sample);
      }
      if (hides_) {
        store_stamp(select(live, splat(serial_), load_stamp(queue_.owners, pixel)), queue_.owners,
                    pixel);
      }
      any |= mask_bits(live);
      next_[1 + 2 * sample] = static_cast<std::uint16_t>(mask_bits(live));
      next_[2 + 2 * sample] = static_cast<std::uint16_t>(mask_bits(covered));
    }
    passed_ |= any;
    next_ += any != 0 ? 1 + 2 * samples() : 0;
  }

  Edges edges_;
  DepthPlane depth_;
  SimpleTest depth_test_;
  DepthStencilTests tests_;
  Workspace& work_;
  Queue& queue_;
  Plan plan_;
  bool hides_;  // Whether it may hide a primitive in the queue.
  std::int32_t serial_;
  std::uint16_t* next_;
  unsigned passed_ = 0;  // Not 0 once a fragment has been queued.
};

template <typename Shape, typename Edges, bool is_simple>
HWY_NOINLINE void walk(Workspace& work, const Plan& plan, int triangle,
                       const QueuedPrimitive& primitive) {
  const Shape shape(work, triangle, primitive.surface);
  if (!shape.box().empty()) Walker<Edges, is_simple>(work, plan, primitive).run(shape);
}

/// Walks one primitive of the batch.
inline void queue_primitive(Workspace& work, const Plan& plan, int triangle) {
  const Batch& batch = work.batch;
  const auto each_corner = [&](const auto& columns) {
    return std::array{columns[0][triangle], columns[1][triangle], columns[2][triangle]};
  };
  QueuedPrimitive primitive{.pipeline = batch.pipeline,
                            .job = batch.job[triangle],
                            .vertices = each_corner(batch.vertex),
                            .surface = surface_of(work, triangle),
                            .depth = {batch.depth.first[triangle], batch.depth.to_second[triangle],
                                      batch.depth.to_third[triangle]},
                            .rhw = each_corner(batch.rhw),
                            .greatest_rhw = batch.greatest_rhw[triangle],
                            .is_affine = batch.affine_scale[triangle] != 0,
                            .faces_back = faces_back(batch, triangle),
                            .edges = EdgeKind::narrow,
                            .end = 0};
  if (primitive.surface.area == 0) return;
  Queue& queue = work.block->queue;
  const std::size_t before = queue.size;
  const bool is_simple = has_fast_paths && plan.is_simple;
  if (batch.pipeline->figure == Figure::line) {
    primitive.edges = EdgeKind::line;
    walk<LineShape, IntegerEdges<true>, false>(work, plan, triangle, primitive);
  } else if (!is_narrow(primitive.surface)) {
    primitive.edges = EdgeKind::wide;
    (is_simple ? walk<TriangleShape, DoubleEdges, true>
               : walk<TriangleShape, DoubleEdges, false>)(work, plan, triangle, primitive);
  } else if (is_simple) {
    walk<TriangleShape, IntegerEdges<false>, true>(work, plan, triangle, primitive);
  } else {
    walk<TriangleShape, IntegerEdges<false>, false>(work, plan, triangle, primitive);
  }
  primitive.end = static_cast<std::uint32_t>(queue.size);
  if (queue.size > before) queue.primitives.push_back(primitive);
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
