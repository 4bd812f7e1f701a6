// Draws a large triangle in runs: vectors of neighboring pixels of a span. The depth test comes
// first, and runs that fail it whole are not shaded. Lanes past a span's end hold nonsense, and are
// never live.
#if defined(TOUCHSTONE_SOFTWARE_RUNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_RUNS_INL
#undef TOUCHSTONE_SOFTWARE_RUNS_INL
#else
#define TOUCHSTONE_SOFTWARE_RUNS_INL
#endif

#include "software/kernels/operations-inl.hpp"
#include "software/kernels/shading-inl.hpp"
#include "software/kernels/spans-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// The edge functions along the runs of a triangle that is not wide.
class NarrowEdges {
 public:
  HWY_INLINE NarrowEdges(const Workspace& work, OneTriangle read)
      : runs_(work.runs),
        area_(read(work.batch.area)),
        along_{lane_numbers() * read(work.batch.edges[0].per_x),
               lane_numbers() * read(work.batch.edges[1].per_x)} {}

  HWY_INLINE EdgeValues operator()(std::size_t run) const {
    return edge_values(area_, splat(runs_.edges[0][run]) + along_[0],
                       splat(runs_.edges[1][run]) + along_[1]);
  }

 private:
  const RunList& runs_;
  Ints area_;
  std::array<Ints, 2> along_;
};

/// The same for a wide triangle, in 64 bits.
class WideEdges {
 public:
  WideEdges(const Workspace& work, OneTriangle read)
      : runs_(work.runs),
        corner_(work.batch, read.triangle, work.tile.box.left, work.tile.box.top) {
    for (int i = 0; i < 2; ++i) {
      for (int lane = 0; lane < lanes; ++lane) along_[i][lane] = lane * corner_.per_x[i];
    }
  }

  HWY_INLINE EdgeValues operator()(std::size_t run) const {
    const Tag<std::int64_t> longs;
    const int x = runs_.record[run] & 255;
    const int y = runs_.record[run] >> 8 & 255;
    const auto half = [&](int lane) TOUCHSTONE_INLINED {
      const auto edge = [&](int i) TOUCHSTONE_INLINED {
        return hn::Set(longs, corner_.value[i] + x * corner_.per_x[i] + y * corner_.per_y[i]) +
               hn::LoadU(longs, &along_[i][lane]);
      };
      return std::array{hn::Set(longs, corner_.area) - edge(0) - edge(1), edge(0), edge(1)};
    };
    const auto lower = half(0);
    const auto upper = half(lanes / 2);
    const auto rounded = [&](int i) TOUCHSTONE_INLINED {
      const hn::Half<Tag<float>> floats;
      return hn::Combine(df, hn::DemoteTo(floats, hn::ConvertTo(Tag<double>(), upper[i])),
                         hn::DemoteTo(floats, hn::ConvertTo(Tag<double>(), lower[i])));
    };
    return {rounded(0), rounded(1), rounded(2)};
  }

 private:
  const RunList& runs_;
  ExactEdges corner_;
  std::array<std::array<std::int64_t, lanes>, 2> along_;
};

/// Some live runs of one triangle, as a layout of fragments.
struct Runs {
  static constexpr int capacity = fragment_capacity / lanes;

  [[nodiscard]] int size() const { return count * lanes; }
  [[nodiscard]] int first_triangle() const { return triangle; }
  [[nodiscard]] bool touches(std::uint64_t triangles) const {
    return (triangles >> triangle & 1) != 0;
  }

  [[nodiscard]] bool has_one(const ColorInterpolant& color) const {
    return is_flat(color, triangle);
  }

  [[nodiscard]] HWY_INLINE Ints records(int at) const {
    return splat(list->record[live[static_cast<unsigned>(at) / lanes].run]) + lane_numbers();
  }

  template <typename Prepare>
  HWY_INLINE void for_each(const Prepare& prepare) const {
    auto visit = prepare(OneTriangle{triangle});
    for (int at = 0, end = size(); at < end; at += lanes) visit(at);
  }

  /// Calls visit(live run, at) for each.
  template <typename Visit>
  HWY_INLINE void for_each_run(const Visit& visit) const {
    LiveRun* run = live;
    for (int at = 0, end = size(); at < end; at += lanes) visit(*run++, at);
  }

  const RunList* list;
  int triangle;
  LiveRun* live;
  int count;
};

/// Finds each run's pixel, edge functions and covered lanes.
inline void describe_runs(Workspace& work, OneTriangle read, int count) {
  RunList& runs = work.runs;
  for (int at = 0; at < count; at += lanes) {
    const Ints records = load(runs.record[at]);
    store(record_pixel(records), runs.pixel[at]);
    store(edge_at(work.batch.edges[0], read, records), runs.edges[0][at]);
    store(edge_at(work.batch.edges[1], read, records), runs.edges[1][at]);
    const Ints covered = hn::Clamp(hn::ShiftRight<16>(records), hn::Zero(di), splat(lanes));
    const Ints live =
        ((splat(1) << covered) - splat(1)) | hn::ShiftLeft<16>(splat(at) + lane_numbers());
    hn::StoreU(live, di, reinterpret_cast<std::int32_t*>(&runs.live[at]));
  }
}

/// Up to a capacity's worth of the live runs `first` to `end`.
inline Runs piece_of_runs(Workspace& work, int triangle, int first, int end) {
  return {&work.runs, triangle, &work.runs.live[first], std::min(end - first, Runs::capacity)};
}

/// Narrows each of `count` runs to the lanes that survive(run, covered lanes). Leaves out those
/// with none, and returns how many remain.
template <typename Survivors>
HWY_INLINE int sift_runs(RunList& runs, int count, const Survivors& survive) {
  // A record is above these if its span has more pixels left than the lane's number.
  const Ints thresholds = hn::ShiftLeft<16>(lane_numbers()) | splat(0xFFFF);
  std::size_t remaining = 0;
  for (std::size_t run = 0; run < static_cast<std::size_t>(count); ++run) {
    const unsigned bits = mask_bits(survive(run, thresholds < splat(runs.record[run])));
    runs.live[remaining] = std::bit_cast<LiveRun>(static_cast<std::uint32_t>(run << 16 | bits));
    remaining += bits != 0 ? 1 : 0;
  }
  return static_cast<int>(remaining);
}

/// Fills fragments.depth.
template <typename Edges>
HWY_NOINLINE void find_depths(Workspace& work, const Runs runs) {
  const OneTriangle read{runs.triangle};
  DepthPlane plane(work.batch, read);
  if (is_constant(work.batch.depth, runs.triangle)) {
    for (int at = 0; at < runs.size(); at += lanes) store(plane.first(), work.fragments.depth[at]);
    return;
  }
  Edges edges(work, read);
  runs.for_each_run([&](LiveRun live, int at) TOUCHSTONE_INLINED {
    store(plane(edges(live.run)), work.fragments.depth[at]);
  });
}

/// Fills the fragments' weights.
template <typename Edges>
HWY_NOINLINE void weigh(Workspace& work, const Runs runs) {
  const OneTriangle read{runs.triangle};
  Edges edges(work, read);
  if (work.batch.affine_scale[runs.triangle] != 0) {
    const Floats scale = read(work.batch.affine_scale);
    runs.for_each_run([&](LiveRun live, int at) TOUCHSTONE_INLINED {
      Shares(edges(live.run)).store_weights(scale, work.fragments, at);
    });
    return;
  }
  PerCorner<Floats> rhw = read_rhw(work.batch, read);
  runs.for_each_run([&](LiveRun live, int at) TOUCHSTONE_INLINED {
    Shares shares(edges(live.run), rhw);
    shares.store_weights(shares.perspective_scale(), work.fragments, at);
  });
}

/// Blends color_at(at) into the live pixels.
template <typename ColorAt>
HWY_INLINE void blend_runs(Workspace& work, const Runs runs, const ColorAt& color_at) {
  const Ints write_mask = splat(work.batch.pipeline->resolved.write_mask);
  with_blender(*work.batch.pipeline, [&](const auto blend) TOUCHSTONE_INLINED {
    runs.for_each_run([&](const LiveRun& run, int at) TOUCHSTONE_INLINED {
      std::int32_t& first = work.tile.color[work.runs.pixel[run.run]];
      const Ints behind = load(first);
      const Ints written = hn::IfThenElseZero(load_mask(run.lanes), write_mask);
      store(with_bytes(behind, written, blend(color_at(at), behind)), first);
    });
  });
}

/// The same for fragments.color.
HWY_NOINLINE inline void blend_shaded_runs(Workspace& work, const Runs runs) {
  blend_runs(work, runs,
             [&](int at) TOUCHSTONE_INLINED { return load_color(work.fragments.color, at); });
}

// The general back end.

/// Takes the runs, whose depths are found, through the tests. Their lanes become the survivors.
HWY_NOINLINE inline void test_runs(Workspace& work, const Runs runs) {
  FragmentTests tests(work, runs.triangle);
  Tile& tile = work.tile;
  runs.for_each_run([&](LiveRun& run, int at) TOUCHSTONE_INLINED {
    const int pixel = work.runs.pixel[run.run];
    Pixels pixels{load(tile.depth[pixel]), load(tile.stencil[pixel])};
    run.lanes = static_cast<std::uint16_t>(mask_bits(tests(load_mask(run.lanes), at, pixels)));
    store(pixels.depth, tile.depth[pixel]);
    store(pixels.stencil, tile.stencil[pixel]);
  });
  tests.note_fates();
}

HWY_NOINLINE inline void write_runs(Workspace& work, const Runs runs) {
  const Pipeline& pipeline = *work.batch.pipeline;
  if (has_fast_paths && !pipeline.state->logic_op) return blend_shaded_runs(work, runs);
  runs.for_each_run([&](const LiveRun& run, int at) TOUCHSTONE_INLINED {
    std::int32_t& first = work.tile.color[work.runs.pixel[run.run]];
    Color color = load_color(work.fragments.color, at);
    store(written_pixels(pipeline, load_mask(run.lanes), color, load(first)), first);
  });
}

template <typename Edges>
void draw_runs_step_by_step(Workspace& work, int triangle, int count) {
  const Pipeline& pipeline = *work.batch.pipeline;
  const bool tests_first = pipeline.resolved.tests_first() && !pipeline.observed;
  for (int first = 0; first < count; first += Runs::capacity) {
    Runs runs = piece_of_runs(work, triangle, first, count);
    if (pipeline.resolved.uses_depth || pipeline.observed) find_depths<Edges>(work, runs);
    if (tests_first) {
      test_runs(work, runs);
      const auto is_dead = [](LiveRun run) { return run.lanes == 0; };
      runs.count =
          static_cast<int>(std::remove_if(runs.live, runs.live + runs.count, is_dead) - runs.live);
      if (runs.count == 0 || !pipeline.resolved.shades) continue;
    }
    weigh<Edges>(work, runs);
    shade(work, runs);
    if (!tests_first) test_runs(work, runs);
    if (pipeline.resolved.write_mask != 0) write_runs(work, runs);
  }
}

// The fast back ends.

template <typename DepthOf>
HWY_INLINE int test_depth(Workspace& work, int count, bool writes, const DepthOf& depth_of) {
  Test test(work.batch.pipeline->depth_test);
  return sift_runs(work.runs, count, [&](std::size_t run, IntMask covered) TOUCHSTONE_INLINED {
    std::int32_t& first = work.tile.depth[work.runs.pixel[run]];
    const Ints depth = depth_of(run);
    const IntMask live = hn::And(covered, test(depth, load(first)));
    if (writes) store(select(live, depth, load(first)), first);
    return live;
  });
}

/// Whether the tile's range of depths shows that all of a triangle passes the depth test.
inline bool surely_passes(const Workspace& work, int triangle) {
  const Orderings pass = passing(work.batch.pipeline->state->depth_test);
  const DepthRange own = depth_range(work.batch, triangle);
  return (pass.less && pass.equal && pass.greater) ||
         (pass.greater && is_above(own, work.tile.depths)) ||
         (pass.less && is_above(work.tile.depths, own));
}

/// Returns how many runs remain. An alpha test puts off the depth write.
template <typename Edges>
HWY_NOINLINE int test_depth(Workspace& work, int triangle, int count) {
  const State& state = *work.batch.pipeline->state;
  const bool writes = state.depth_write && work.batch.pipeline->resolved.tests_first();
  if (!writes && surely_passes(work, triangle)) return count;
  DepthPlane plane(work.batch, OneTriangle{triangle});
  if (is_constant(work.batch.depth, triangle)) {
    return test_depth(work, count, writes,
                      [depth = plane.first()](std::size_t) TOUCHSTONE_INLINED { return depth; });
  }
  Edges edges(work, {triangle});
  return test_depth(work, count, writes,
                    [&](std::size_t run) TOUCHSTONE_INLINED { return plane(edges(run)); });
}

/// Also makes the depth write that it put off. Returns whether any fragment passed.
HWY_NOINLINE inline bool test_alpha(Workspace& work, const Runs runs) {
  AlphaTester test(*work.batch.pipeline);
  const bool writes_depth = work.batch.pipeline->state->depth_write;
  unsigned any = 0;
  runs.for_each_run([&](LiveRun& run, int at) TOUCHSTONE_INLINED {
    const IntMask live = hn::And(load_mask(run.lanes), test(load_color(work.fragments.color, at)));
    if (writes_depth) {
      std::int32_t& first = work.tile.depth[work.runs.pixel[run.run]];
      store(select(live, load(work.fragments.depth[at]), load(first)), first);
    }
    const unsigned bits = mask_bits(live);
    run.lanes = static_cast<std::uint16_t>(bits);
    any |= bits;
  });
  return any != 0;
}

/// With every stage.
HWY_NOINLINE inline void shade_and_write(Workspace& work, const Runs runs) {
  shade(work, runs);
  if (work.batch.pipeline->resolved.alpha_test && !test_alpha(work, runs)) {
    work.fates.rejected_by_alpha = true;
    return;
  }
  blend_shaded_runs(work, runs);
  work.fates.wrote = true;
}

/// Whether every fragment of a textured triangle reads the same place, as in a user interface.
inline bool has_one_texel(const Batch& batch, int triangle) {
  const StageColumns& stage = batch.stages[0];
  return (stage.varying >> triangle & 1) == 0 && is_constant(stage.u, triangle) &&
         is_constant(stage.v, triangle);
}

/// Fills the weights that modulate_and_write() needs, and gives the texels.
template <typename Edges>
const FragmentColors& weigh_and_sample(Workspace& work, const Runs runs) {
  const bool is_textured = work.batch.pipeline->samplers[0].texture != nullptr;
  const bool is_plain = !is_textured || has_one_texel(work.batch, runs.triangle);
  Runs first = runs;
  first.count = is_textured ? 1 : 0;
  weigh<Edges>(work, is_plain && runs.has_one(work.batch.color) ? first : runs);
  if (!is_plain || !is_textured) return first_texels(work, runs);
  // A run's first lane always lies in the triangle.
  sample(work, 0, first);
  FragmentColors& texels = work.fragments.samples[0].texel;
  Color texel{as_shorts(splat(texels.red_blue[0])), as_shorts(splat(texels.green_alpha[0]))};
  for (int at = 0; at < runs.size(); at += lanes) store_color(texel, texels, at);
  return texels;
}

/// With texel times color only, in one loop.
HWY_NOINLINE inline void modulate_and_write(Workspace& work, const Runs runs,
                                            const FragmentColors& texels) {
  ColorPlane color(work.batch.color, OneTriangle{runs.triangle});
  if (is_flat(work.batch.color, runs.triangle)) {
    blend_runs(work, runs, [&](int at) TOUCHSTONE_INLINED {
      return times(load_color(texels, at), color.first());
    });
  } else {
    blend_runs(work, runs, [&](int at) TOUCHSTONE_INLINED {
      return times(load_color(texels, at), color(work.fragments, at));
    });
  }
  work.fates.wrote = true;
}

template <typename Edges>
void draw_listed_runs(Workspace& work, int triangle, int count) {
  const Pipeline& pipeline = *work.batch.pipeline;
  if (!has_fast_paths || pipeline.back_end == BackEnd::general) {
    return draw_runs_step_by_step<Edges>(work, triangle, count);
  }
  const int live = test_depth<Edges>(work, triangle, count);
  if (live == 0) work.fates.rejected_by_depth = true;
  if (!pipeline.resolved.shades) {
    work.fates.wrote |= live > 0;
    return;
  }
  for (int first = 0; first < live; first += Runs::capacity) {
    const Runs runs = piece_of_runs(work, triangle, first, live);
    if (pipeline.resolved.alpha_test && pipeline.state->depth_write) find_depths<Edges>(work, runs);
    if (pipeline.back_end == BackEnd::modulate) {
      modulate_and_write(work, runs, weigh_and_sample<Edges>(work, runs));
    } else {
      weigh<Edges>(work, runs);
      shade_and_write(work, runs);
    }
  }
}

HWY_NOINLINE inline void draw_in_runs(Workspace& work, int triangle) {
  const bool wide = (work.batch.wide >> triangle & 1) != 0;
  (wide ? find_wide_spans : find_narrow_spans)(work, triangle);
  const int count = list_runs(work.spans, work.batch.row_count[triangle], work.runs);
  if (count == 0) return;
  describe_runs(work, {triangle}, count);
  (wide ? draw_listed_runs<WideEdges> : draw_listed_runs<NarrowEdges>)(work, triangle, count);
  if (!work.batch.pipeline->state->depth_write) return;
  const DepthRange own = depth_range(work.batch, triangle);
  DepthRange& held = work.tile.depths;
  held = {std::min(held.least, own.least), std::max(held.greatest, own.greatest)};
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
