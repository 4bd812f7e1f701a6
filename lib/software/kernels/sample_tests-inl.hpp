// The tests on the samples of a stamp, before its program runs or after.
#if defined(TOUCHSTONE_SOFTWARE_SAMPLE_TESTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_SAMPLE_TESTS_INL
#undef TOUCHSTONE_SOFTWARE_SAMPLE_TESTS_INL
#else
#define TOUCHSTONE_SOFTWARE_SAMPLE_TESTS_INL
#endif

#include "software/kernels/operations-inl.hpp"
#include "software/kernels/stamps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

HWY_INLINE Ints stored_depth(const Tile& tile, Ints depth) {
  if (tile.attachments[depth_attachment].format != TexelFormat::depth16) return depth;
  const Words bits = as_words(depth);
  return as_ints(Codec::encode(TexelFormat::depth16, {bits, bits, bits, bits})[0]);
}

HWY_INLINE IntMask test_stamp(Workspace& work, DepthStencilTests& tests, IntMask live, Ints depth,
                              int pixel, int sample) {
  const Pipeline& pipeline = *work.batch.pipeline;
  Tile::Plane& depths = work.tile.attachments[depth_attachment].first[sample];
  Tile::Plane& stencils = work.tile.attachments[stencil_attachment].first[sample];
  Pixels pixels{depth, depth};
  if (pipeline.resolved.uses_depth) pixels.depth = load_stamp(depths, pixel);
  if (pipeline.resolved.uses_stencil) pixels.stencil = load_stamp(stencils, pixel);
  live = tests(live, depth, pixels);
  if (pipeline.state->depth_write) store_stamp(pixels.depth, depths, pixel);
  if (pipeline.resolved.uses_stencil) store_stamp(pixels.stencil, stencils, pixel);
  return live;
}

/// The steps that may take a fragment's samples from it, from the last to the first. Each has a bit
/// in block.survivors, above those of the samples.
inline constexpr int passes_alpha_test = 1 << max_samples;
inline constexpr int is_not_discarded = passes_alpha_test << 1;

inline void find_survivors(Workspace& work) {
  Block& block = *work.block;
  const Plan& plan = block.plan;
  const Ports& ports = block.ports;
  AlphaTester test(*work.batch.pipeline);
  const Floats samples = splat(static_cast<float>(work.tile.samples));
  for (std::ptrdiff_t at = 0; at < block.size; at += lanes) {
    const Words alpha = hn::Load(du, ports.colors[0][3] + at);
    Ints kept = splat(passes_alpha_test - 1);
    if (plan.to_coverage) {
      kept = (splat(1) << hn::NearestInt(Codec::saturate(as_float(alpha)) * samples)) - splat(1);
    }
    kept = select(test.passes(as_ints(Codec::to_steps(alpha, 255))),
                  kept | splat(passes_alpha_test), hn::Zero(di));
    kept = kept | splat(is_not_discarded);
    if (ports.discarded != nullptr) {
      kept = hn::AndNot(as_ints(hn::Load(du, ports.discarded + at)), kept);
    }
    store(as_words(kept), block.survivors[at]);
  }
}

/// The depth test by itself, where there is no stencil value to change and nothing to count.
class SimpleTest {
 public:
  HWY_INLINE SimpleTest(const Pipeline& pipeline, bool writes)
      : test_(pipeline.depth_test), writes_(writes) {}

  HWY_INLINE IntMask operator()(IntMask live, Ints depth, Tile::Plane& plane, int pixel) {
    const Ints held = load_stamp(plane, pixel);
    const IntMask passed = hn::And(live, test_(depth, held));
    failed_ |= mask_bits(live) ^ mask_bits(passed);
    if (writes_) store_stamp(select(passed, depth, held), plane, pixel);
    return passed;
  }

  /// `any_passed` is whether any fragment has now passed every test.
  HWY_INLINE void note_fates(Workspace& work, bool any_passed) const {
    work.fates.rejected_by_depth |= failed_ != 0;
    const bool writes = writes_ || work.batch.pipeline->resolved.write_mask != 0;
    (writes ? work.fates.wrote : work.fates.masked) |= any_passed;
  }

 private:
  Test test_;
  bool writes_;
  unsigned failed_ = 0;
};

/// Narrows each stamp's live lanes by the program's outputs, and by the tests if they are late. The
/// block is of the batch's pipeline.
template <bool is_simple>
HWY_NOINLINE void sift_stamps(Workspace& work) {
  Block& block = *work.block;
  const Plan plan = block.plan;
  const int samples = is_simple ? 1 : work.tile.samples;
  const Word* const given_depth = block.ports.depth;
  SimpleTest simple_test(*block.pipeline, plan.writes_depth);
  std::array tests{DepthStencilTests(*block.pipeline, false),
                   DepthStencilTests(*block.pipeline, true)};
  unsigned any = 0;
  if (plan.rejects) find_survivors(work);
  for (Stamp& stamp : std::span(block.stamps).first(block.stamp_count)) {
    Unpacker unpack(stamp);
    const Ints survivors = plan.rejects ? as_ints(unpack(block.survivors.data())) : splat(-1);
    const auto has = [&](int bit) TOUCHSTONE_INLINED { return hn::TestBit(survivors, splat(bit)); };
    for (int sample = 0; sample < samples; ++sample) {
      if (!is_simple && stamp.live[sample] == 0) continue;
      IntMask live = load_mask(stamp.live[sample]);
      if (!hn::AllFalse(di, hn::AndNot(has(1 << sample), live))) {
        live = narrow(live, has(is_not_discarded), work.fates.discarded);
        live = narrow(live, has(passes_alpha_test), work.fates.rejected_by_alpha);
        live = narrow(live, has(1 << sample), work.fates.uncovered);
      }
      const auto depth = [&]() TOUCHSTONE_INLINED {
        return given_depth != nullptr ? bits_of(Codec::saturate(as_float(unpack(given_depth))))
                                      : as_ints(unpack(block.depths[sample].data()));
      };
      if (is_simple && plan.has_late_depths) {
        live = simple_test(live, depth(), work.tile.depth, stamp.pixel);
      } else if (!is_simple && plan.testing != Testing::early) {
        const Ints stored = stored_depth(work.tile, depth());
        if (HWY_UNLIKELY(given_depth != nullptr && block.pipeline->observed)) {
          block.observed.depth =
              hn::ExtractLane(as_float(stored), std::countr_zero(stamp.live[sample]));
        }
        live = test_stamp(work, tests[stamp.faces_back ? 1 : 0], live, stored, stamp.pixel, sample);
      }
      any |= stamp.live[sample] = static_cast<std::uint16_t>(mask_bits(live));
    }
  }
  if (is_simple) return simple_test.note_fates(work, any != 0);
  for (const DepthStencilTests& each : tests) each.note_fates(work);
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
