// The last stage of the fragment pipeline: the alpha test, and writing to the tile in order.
#if defined(TOUCHSTONE_SOFTWARE_OUTPUT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_OUTPUT_INL
#undef TOUCHSTONE_SOFTWARE_OUTPUT_INL
#else
#define TOUCHSTONE_SOFTWARE_OUTPUT_INL
#endif

#include "software/kernels/blending-inl.hpp"
#include "software/kernels/weights-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

HWY_INLINE IntMask passes_alpha_test(const Comparison& test, Ints reference,
                                     const Fragments& fragments, int at) {
  const Shorts rounded = round_level(as_shorts(load(fragments.color.green_alpha[at])));
  return passes(test, hn::ShiftRight<16>(as_ints(rounded)), reference);
}

/// The bits of `yes` where `mask` has ones, and those of `no` elsewhere.
HWY_INLINE Ints merge_bits(Ints mask, Ints yes, Ints no) { return no ^ (mask & (yes ^ no)); }

inline void count_outcome(Workspace& work, bool passed_alpha, bool passed_both) {
  const Pipeline& pipeline = *work.batch.pipeline;
  const bool has_effect = pipeline.write_mask != 0 || pipeline.state->depth_write;
  Tally& tally = work.tally;
  if (passed_both) {
    (has_effect ? tally.wrote : tally.masked) = true;
  } else {
    (passed_alpha ? tally.rejected_by_depth : tally.rejected_by_alpha) = true;
  }
}

/// Also makes the depth write that the alpha test put off.
HWY_NOINLINE inline void test_alpha(Workspace& work, const Runs& runs) {
  const Pipeline pipeline = *work.batch.pipeline;
  const bool writes_depth = pipeline.state->depth_write;
  const Ints reference = splat<std::int32_t>(pipeline.state->alpha_test->reference);
  Fragments& fragments = work.fragments;
  Ints passed = hn::Zero(di);
  for (int at = 0, size = runs.size(); at < size; at += lanes) {
    IntMask live = hn::And(hn::MaskFromVec(load(fragments.live[at])),
                           passes_alpha_test(pipeline.alpha_test, reference, fragments, at));
    if (writes_depth) {
      std::int32_t& first = work.tile.depth[fragments.pixel[at / lanes]];
      const Ints depth = load(fragments.depth[at]);
      live = hn::And(live, passes(pipeline.depth_test, depth, load(first)));
      store(select(live, depth, load(first)), first);
    }
    store(hn::VecFromMask(di, live), fragments.live[at]);
    passed = passed | hn::VecFromMask(di, live);
  }
  count_outcome(work, false, !hn::AllFalse(di, hn::MaskFromVec(passed)));
}

HWY_NOINLINE inline void write(Workspace& work, const Runs& runs) {
  const Pipeline& pipeline = *work.batch.pipeline;
  if (pipeline.state->alpha_test) {
    test_alpha(work, runs);
  } else {
    count_outcome(work, true, true);
  }
  const Ints write_mask = splat(pipeline.write_mask);
  const Fragments& fragments = work.fragments;
  with_blender(pipeline, [&](const auto blend) HWY_ATTR {
    for (int run = 0, count = runs.size() / lanes; run < count; ++run) {
      std::int32_t& first = work.tile.color[fragments.pixel[run]];
      const Ints behind = load(first);
      const Ints blended = blend(load_color(fragments.color, run * lanes), behind);
      store(merge_bits(load(fragments.live[run * lanes]) & write_mask, blended, behind), first);
    }
  });
}

/// Sends the fragments that fail to the spare pixel, and returns whether any passed.
HWY_NOINLINE inline bool test_alpha(Workspace& work, const Packed& packed) {
  const Comparison test = work.batch.pipeline->alpha_test;
  const Ints reference = splat<std::int32_t>(work.batch.pipeline->state->alpha_test->reference);
  Fragments& fragments = work.fragments;
  bool any = false;
  for (int at = 0, size = packed.size(); at < size; at += lanes) {
    const IntMask live =
        hn::And(hn::FirstN(di, size - at), passes_alpha_test(test, reference, fragments, at));
    store(select(live, load(fragments.pixel[at]), splat(spare_pixel)), fragments.pixel[at]);
    any |= !hn::AllFalse(di, live);
  }
  return any;
}

/// Tests the depth of each packed fragment in turn, and sends those that fail to the spare pixel.
/// Returns whether any passed.
template <bool writes>
HWY_NOINLINE bool test_depth(Workspace& work, int size) {
  static_assert(spare_pixel == 0);
  const Comparison test = work.batch.pipeline->depth_test;
  std::int32_t any = 0;
#pragma GCC unroll 4
  for (int i = 0; i < size; ++i) {
    const std::int32_t depth = work.fragments.depth[i];
    std::int32_t pixel = work.fragments.pixel[i];
    pixel &= -static_cast<std::int32_t>(test.passes(depth, work.tile.depth[pixel]));
    if constexpr (writes) work.tile.depth[pixel] = depth;
    work.fragments.pixel[i] = pixel;
    any |= pixel;
  }
  return any != 0;
}

template <BlendKind kind>
HWY_INLINE void write_packed(Workspace& work, int size, Blender<kind> blend) {
  Fragments& fragments = work.fragments;
  Tile::Plane& color = work.tile.color;
  const std::int32_t write_mask = work.batch.pipeline->write_mask;
  const auto blend_between = [&](int first, int end) HWY_ATTR {
    if constexpr (kind != BlendKind::off) {
#pragma GCC unroll 4
      for (int i = first; i < end; ++i) fragments.behind[i] = color[fragments.pixel[i]];
    }
    for (int at = first; at < end; at += lanes) {
      const Ints blended = blend(load_color(fragments.color, at), load(fragments.behind[at]));
      store(blended & splat(write_mask), fragments.blended[at]);
    }
  };
  blend_between(0, size);
  for (int i = 0; i < size; ++i) {
    const std::int32_t pixel = fragments.pixel[i];
    const std::int32_t behind = color[pixel];
    // All were blended at once, so one whose pixel an earlier one has changed is blended again.
    if (kind != BlendKind::off && HWY_UNLIKELY(behind != fragments.behind[i])) {
      if (pixel == spare_pixel) continue;
      blend_between(i, std::min(i + lanes, size));
    }
    color[pixel] = fragments.blended[i] | (behind & ~write_mask);
    if constexpr (kind != BlendKind::off) color[spare_pixel] = 0;
  }
}

HWY_NOINLINE inline void write(Workspace& work, const Packed& packed) {
  const Pipeline& pipeline = *work.batch.pipeline;
  const State& state = *pipeline.state;
  const int size = packed.size();
  const bool passed_alpha = !state.alpha_test || test_alpha(work, packed);
  bool passed = passed_alpha;
  if (state.depth_write) {
    passed = test_depth<true>(work, size);
  } else if (state.depth_test != Compare::always) {
    passed = test_depth<false>(work, size);
  }
  count_outcome(work, passed_alpha, passed);
  if (!passed) return;
  with_blender(pipeline, [&](const auto blend) HWY_ATTR { write_packed(work, size, blend); });
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
