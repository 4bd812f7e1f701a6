// The general back end: all that may happen to a shaded fragment, as named steps, in order.
#if defined(TOUCHSTONE_SOFTWARE_OPERATIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_OPERATIONS_INL
#undef TOUCHSTONE_SOFTWARE_OPERATIONS_INL
#else
#define TOUCHSTONE_SOFTWARE_OPERATIONS_INL
#endif

#include "software/kernels/bit_operations-inl.hpp"
#include "software/kernels/blending-inl.hpp"
#include "software/kernels/fragment-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// What the depth target holds at a vector of different pixels.
struct Pixels {
  Ints depth;
  Ints stencil;
};

/// The lanes of `live` that `passes`. Sets `any_failed` if that leaves some out.
HWY_INLINE IntMask narrow(IntMask live, IntMask passes, bool& any_failed) {
  any_failed |= !hn::AllFalse(di, hn::AndNot(passes, live));
  return hn::And(live, passes);
}

inline bool faces_back(const Batch& batch, int triangle) {
  return (batch.flags[triangle] & Entry::faces_back) != 0;
}

/// The stencil and depth tests and their writes, for primitives that face one way. It copies what
/// it needs, since for all the compiler knows any store to the tile might change that.
class DepthStencilTests {
 public:
  HWY_INLINE DepthStencilTests(const Pipeline& pipeline, bool faces_back)
      : stencil_(pipeline.resolved.stencil(faces_back)),
        stencil_test_(pipeline.stencil_tests[faces_back ? 1 : 0]),
        depth_test_(pipeline.depth_test),
        uses_stencil_(pipeline.resolved.uses_stencil),
        writes_depth_(pipeline.state->depth_write) {}

  /// Returns the `live` fragments that pass.
  HWY_INLINE IntMask operator()(IntMask live, Ints depth, Pixels& pixels) {
    if (uses_stencil_) live = test_stencil(live, pixels);
    const IntMask passed = narrow(live, depth_test_(depth, pixels.depth), failed_depth_);
    if (uses_stencil_) {
      change_stencil(hn::AndNot(passed, live), stencil_.depth_fail, pixels);
      change_stencil(passed, stencil_.pass, pixels);
    }
    if (writes_depth_) pixels.depth = select(passed, depth, pixels.depth);
    passed_ += hn::CountTrue(di, passed);
    return passed;
  }

  /// For after the last fragment.
  HWY_INLINE void note_fates(Workspace& work) const {
    const Pipeline& pipeline = *work.batch.pipeline;
    const bool writes =
        pipeline.resolved.write_mask != 0 || writes_depth_ || stencil_.pass != StencilOp::keep;
    (writes ? work.fates.wrote : work.fates.masked) |= passed_ != 0;
    work.fates.rejected_by_stencil |= failed_stencil_;
    work.fates.rejected_by_depth |= failed_depth_;
    if (pipeline.state->counted) work.passed += passed_;
  }

 private:
  HWY_INLINE IntMask test_stencil(IntMask live, Pixels& pixels) {
    const IntMask passes = stencil_test_(splat(stencil_.reference & stencil_.read_mask),
                                         pixels.stencil & splat(int{stencil_.read_mask}));
    change_stencil(hn::AndNot(passes, live), stencil_.fail, pixels);
    return narrow(live, passes, failed_stencil_);
  }

  HWY_INLINE void change_stencil(IntMask where, StencilOp operation, Pixels& pixels) const {
    if (operation == StencilOp::keep) return;
    pixels.stencil =
        with_bits(pixels.stencil, hn::IfThenElseZero(where, splat(int{stencil_.write_mask})),
                  stencil_after(operation, pixels.stencil, stencil_.reference));
  }

  Stencil stencil_;
  Test stencil_test_;
  Test depth_test_;
  bool uses_stencil_;
  bool writes_depth_;
  bool failed_stencil_ = false;
  bool failed_depth_ = false;
  std::uint64_t passed_ = 0;
};

/// The alpha test and then those, for the fragments that the fixed stages make of one primitive.
class FragmentTests {
 public:
  HWY_INLINE FragmentTests(Workspace& work, int triangle)
      : work_(work),
        alpha_test_(*work.batch.pipeline),
        tests_(*work.batch.pipeline, faces_back(work.batch, triangle)),
        tests_alpha_(work.batch.pipeline->resolved.alpha_test.has_value()) {}

  /// Returns those that pass of the `live` fragments from `at` on.
  HWY_INLINE IntMask operator()(IntMask live, int at, Pixels& pixels) {
    const Fragments& fragments = work_.fragments;
    if (tests_alpha_) live = narrow(live, alpha_test_(load_color(fragments.color, at)), failed_);
    return tests_(live, load(fragments.depth[at]), pixels);
  }

  HWY_INLINE void note_fates() const {
    work_.fates.rejected_by_alpha |= failed_;
    tests_.note_fates(work_);
  }

 private:
  Workspace& work_;
  AlphaTester alpha_test_;
  DepthStencilTests tests_;
  bool tests_alpha_;
  bool failed_ = false;
};

/// The pixels that fragments of some color leave, where they are `live`.
HWY_INLINE Ints written_pixels(const Pipeline& pipeline, IntMask live, Color color, Ints behind) {
  Ints result = pipeline.blend == BlendKind::off
                    ? pack(color)
                    : Blender<BlendKind::general>(pipeline)(color, behind);
  if (const auto& operation = pipeline.state->logic_op) {
    result = logic_result(*operation, result, behind);
  }
  return with_bits(behind, hn::IfThenElseZero(live, splat(pipeline.resolved.write_mask)), result);
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
