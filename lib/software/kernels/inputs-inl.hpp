// Fills a program's inputs, for the fragments that one primitive has in the block.
#if defined(TOUCHSTONE_SOFTWARE_INPUTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_INPUTS_INL
#undef TOUCHSTONE_SOFTWARE_INPUTS_INL
#else
#define TOUCHSTONE_SOFTWARE_INPUTS_INL
#endif

#include "program/fixed_stages.hpp"
#include "software/kernels/stamps-inl.hpp"
#include "software/kernels/surface-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// Some neighboring lanes of the block. They are worked on in aligned vectors.
struct Segment {
  /// Sets its lanes to value_at(the first lane of a vector), and may spoil those after it.
  template <typename ValueAt>
  HWY_INLINE void fill(Word* block, const ValueAt& value_at) const {
    const int first = aligned_begin();
    hn::Store(select(hn::FirstN(di, begin - first), hn::Load(du, block + first),
                     as_words(value_at(first))),
              du, block + first);
    for (std::ptrdiff_t at = first + lanes; at < end; at += lanes) {
      hn::Store(as_words(value_at(at)), du, block + at);
    }
  }

  [[nodiscard]] int aligned_begin() const { return begin & -lanes; }

  int begin;
  int end;
};

HWY_INLINE Places centers_of(Ints records) {
  return {to_steps(record_x(records)), to_steps(record_y(records))};
}

/// A pixel's first covered sample or, if it has all or none, its center.
HWY_INLINE Places centroids_of(Ints records, int samples) {
  const Ints covered = hn::ShiftRight<16>(records);
  const IntMask partly = covered != splat((1 << samples) - 1);
  Places center = centers_of(records);
  Places at = center;
  for (int sample = samples - 1; sample >= 0; --sample) {
    const SampleOffset offset = sample_offsets(samples)[sample];
    const IntMask here = hn::And(partly, hn::TestBit(covered, splat(1 << sample)));
    at = {select(here, center.x + splat(offset.x), at.x),
          select(here, center.y + splat(offset.y), at.y)};
  }
  return at;
}

/// Fills block.weights.
template <typename Edges>
HWY_INLINE void weigh_segment(Workspace& work, const QueuedPrimitive& primitive, const Edges& edges,
                              Segment segment) {
  Block& block = *work.block;
  PerCorner<Floats> rhw = {splat(primitive.rhw[0]), splat(primitive.rhw[1]),
                           splat(primitive.rhw[2])};
  for (std::size_t kind = 0; kind < weighting_count; ++kind) {
    if (!block.ports.weightings[kind]) continue;
    const auto weighting = static_cast<Weighting>(kind);
    const bool at_centroid = weighting >= Weighting::centroid && work.tile.samples > 1;
    const bool is_linear = weighting == Weighting::linear ||
                           weighting == Weighting::linear_centroid || primitive.is_affine;
    const Floats scale =
        splat(is_linear ? 1 / static_cast<float>(static_cast<double>(primitive.surface.area)) : 0);
    for (std::ptrdiff_t at = segment.aligned_begin(); at < segment.end; at += lanes) {
      const Ints records = load(block.records[at]);
      EdgeValues values =
          edges(at_centroid ? centroids_of(records, work.tile.samples) : centers_of(records));
      Shares shares(values, rhw);
      auto weights =
          is_linear ? Shares(values).weights(scale) : shares.weights(shares.perspective_scale());
      store(weights[0], block.weights[kind][0][at]);
      store(weights[1], block.weights[kind][1][at]);
    }
  }
}

/// From its values at the corners, gives a quantity at a vector of the block's lanes.
HWY_INLINE auto interpolant(const Block& block, Weighting weighting, float first, float second,
                            float third) {
  return [weights = block.weights[static_cast<std::size_t>(weighting)].data(), start = splat(first),
          to_second = splat(second) - splat(first),
          to_third = splat(third) - splat(first)](std::ptrdiff_t at) TOUCHSTONE_INLINED {
    return start + (to_second * load(weights[0][at]) + to_third * load(weights[1][at]));
  };
}

HWY_NOINLINE inline void fill_varyings(Workspace& work, const QueuedPrimitive& primitive,
                                       const Segment segment) {
  const Block& block = *work.block;
  const Job& job = *primitive.job;
  const std::size_t count = block.program->varyings.size();
  const bool has_own = static_cast<bool>(job.draw->program);
  std::array<program::FixedVaryings, 3> fixed;
  PerCorner<const float*> corners;
  for (int k = 0; k < 3; ++k) {
    const auto vertex = static_cast<std::size_t>(primitive.vertices[k] - job.vertices);
    if (!has_own) fixed[k] = program::fixed_varyings(*job.draw, vertex);
    corners[k] = has_own ? job.draw->varyings.data() + vertex * count : fixed[k].data();
  }
  for (const auto [to, index, weighting] : block.ports.varyings) {
    if (weighting == Weighting::flat) {
      const Ints bits = splat(std::bit_cast<std::int32_t>(corners[0][index]));
      segment.fill(to, [bits](std::ptrdiff_t) TOUCHSTONE_INLINED { return bits; });
    } else {
      segment.fill(to, interpolant(block, weighting, corners[0][index], corners[1][index],
                                   corners[2][index]));
    }
  }
}

template <typename Edges>
HWY_INLINE void fill_built_ins(Workspace& work, const QueuedPrimitive& primitive,
                               const Edges& edges, Segment segment) {
  const Block& block = *work.block;
  const Ports& ports = block.ports;
  const auto from_records = [&](Word* to, const auto& value_of) TOUCHSTONE_INLINED {
    if (to == nullptr) return;
    segment.fill(to, [&](std::ptrdiff_t at)
                         TOUCHSTONE_INLINED { return value_of(load(block.records[at])); });
  };
  const Box& tile = work.tile.box;
  from_records(ports.frag_coord[0], [&](Ints records) TOUCHSTONE_INLINED {
    return to_float(record_x(records) + splat(tile.left)) + splat(0.5F);
  });
  from_records(ports.frag_coord[1], [&](Ints records) TOUCHSTONE_INLINED {
    return to_float(record_y(records) + splat(tile.top)) + splat(0.5F);
  });
  from_records(ports.frag_coord[2], [&](Ints records) TOUCHSTONE_INLINED {
    return DepthPlane(primitive.depth)(edges(centers_of(records)));
  });
  from_records(ports.helper, [](Ints records) TOUCHSTONE_INLINED {
    return hn::VecFromMask(di, hn::ShiftRight<16>(records) == hn::Zero(di));
  });
  from_records(ports.front_facing, [&](Ints /*records*/) TOUCHSTONE_INLINED {
    return splat(primitive.faces_back ? 0 : -1);
  });
  if (ports.frag_coord[3] == nullptr) return;
  auto rhw =
      interpolant(block, Weighting::linear, primitive.rhw[0], primitive.rhw[1], primitive.rhw[2]);
  segment.fill(ports.frag_coord[3], [&](std::ptrdiff_t at) TOUCHSTONE_INLINED {
    return rhw(at) * splat(primitive.greatest_rhw);
  });
}

/// Fills block.depths.
template <typename Edges>
HWY_INLINE void find_sample_depths(Workspace& work, const QueuedPrimitive& primitive,
                                   const Edges& edges, Segment segment) {
  Block& block = *work.block;
  DepthPlane plane(primitive.depth);
  for (int sample = 0;
       const SampleOffset offset : sample_offsets(work.tile.samples, block.plan.centered_samples)) {
    segment.fill(block.depths[sample++].data(), [&](std::ptrdiff_t at) TOUCHSTONE_INLINED {
      Places center = centers_of(load(block.records[at]));
      return plane(edges({center.x + splat(offset.x), center.y + splat(offset.y)}));
    });
  }
}

template <typename Edges>
HWY_NOINLINE void fill_from_edges(Workspace& work, const QueuedPrimitive& primitive,
                                  const Segment segment) {
  Edges edges(primitive.surface);
  weigh_segment(work, primitive, edges, segment);
  fill_built_ins(work, primitive, edges, segment);
  if (work.block->plan.has_late_depths) find_sample_depths(work, primitive, edges, segment);
}

inline void fill_inputs(Workspace& work, const QueuedPrimitive& primitive, const Segment segment) {
  switch (primitive.edges) {
    case EdgeKind::narrow:
      fill_from_edges<IntegerEdges<false>>(work, primitive, segment);
      break;
    case EdgeKind::wide:
      fill_from_edges<DoubleEdges>(work, primitive, segment);
      break;
    case EdgeKind::line:
      fill_from_edges<IntegerEdges<true>>(work, primitive, segment);
      break;
  }
  fill_varyings(work, primitive, segment);
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
