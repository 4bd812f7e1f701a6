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

/// What the target holds at a vector of different pixels.
struct Pixels {
  Ints color;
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

/// The stencil and depth tests and their writes, for primitives that face one way.
class DepthStencilTests {
 public:
  HWY_INLINE DepthStencilTests(Workspace& work, bool faces_back)
      : work_(work),
        pipeline_(*work.batch.pipeline),
        state_(pipeline_.resolved),
        stencil_(state_.stencil(faces_back)),
        stencil_test_(pipeline_.stencil_tests[faces_back ? 1 : 0]) {}

  /// Returns the `live` fragments that pass.
  HWY_INLINE IntMask operator()(IntMask live, Ints depth, Pixels& pixels) const {
    if (state_.uses_stencil) live = test_stencil(live, pixels);
    const IntMask passed = test_depth(live, depth, pixels);
    if (state_.uses_stencil) {
      change_stencil(hn::AndNot(passed, live), stencil_.depth_fail, pixels);
      change_stencil(passed, stencil_.pass, pixels);
    }
    if (pipeline_.state->depth_write) pixels.depth = select(passed, depth, pixels.depth);
    note_passed(passed);
    return passed;
  }

 private:
  HWY_INLINE IntMask test_stencil(IntMask live, Pixels& pixels) const {
    const IntMask passes = Test(stencil_test_)(splat(stencil_.reference & stencil_.read_mask),
                                               pixels.stencil & splat(int{stencil_.read_mask}));
    change_stencil(hn::AndNot(passes, live), stencil_.fail, pixels);
    return narrow(live, passes, work_.fates.rejected_by_stencil);
  }

  [[nodiscard]] HWY_INLINE IntMask test_depth(IntMask live, Ints depth,
                                              const Pixels& pixels) const {
    return narrow(live, Test(pipeline_.depth_test)(depth, pixels.depth),
                  work_.fates.rejected_by_depth);
  }

  HWY_INLINE void change_stencil(IntMask where, StencilOp operation, Pixels& pixels) const {
    if (operation == StencilOp::keep) return;
    pixels.stencil =
        with_bits(pixels.stencil, hn::IfThenElseZero(where, splat(int{stencil_.write_mask})),
                  stencil_after(operation, pixels.stencil, stencil_.reference));
  }

  HWY_INLINE void note_passed(IntMask live) const {
    const bool writes =
        state_.write_mask != 0 || pipeline_.state->depth_write || stencil_.pass != StencilOp::keep;
    (writes ? work_.fates.wrote : work_.fates.masked) |= !hn::AllFalse(di, live);
    if (pipeline_.state->counted) work_.passed += hn::CountTrue(di, live);
  }

  Workspace& work_;
  const Pipeline& pipeline_;
  const ResolvedState& state_;
  const Stencil& stencil_;
  Comparison stencil_test_;
};

/// Where the state lets the tests go first, shading may come between them and the color.
enum class Steps : std::uint8_t { all, tests, color };

/// For the fragments that the fixed stages make of one primitive of the batch.
class FragmentOperations {
 public:
  HWY_INLINE FragmentOperations(Workspace& work, int triangle, Steps steps)
      : work_(work),
        pipeline_(*work.batch.pipeline),
        state_(pipeline_.resolved),
        tests_(work, faces_back(work.batch, triangle)),
        steps_(steps) {}

  /// Takes the `live` ones of the fragments from `at` on to their pixels. Returns those that pass.
  HWY_INLINE IntMask operator()(IntMask live, int at, Pixels& pixels) const {
    if (steps_ != Steps::color) {
      if (state_.alpha_test) live = test_alpha(live, at);
      live = tests_(live, load(work_.fragments.depth[at]), pixels);
    }
    if (steps_ != Steps::tests && state_.write_mask != 0) write_color(live, at, pixels);
    return live;
  }

 private:
  [[nodiscard]] HWY_INLINE IntMask test_alpha(IntMask live, int at) const {
    return narrow(live, AlphaTester(pipeline_)(load_color(work_.fragments.color, at)),
                  work_.fates.rejected_by_alpha);
  }

  HWY_INLINE void write_color(IntMask live, int at, Pixels& pixels) const {
    Color color = load_color(work_.fragments.color, at);
    Ints result = pipeline_.blend == BlendKind::off
                      ? pack(color)
                      : Blender<BlendKind::general>(pipeline_)(color, pixels.color);
    if (const auto& operation = pipeline_.state->logic_op) {
      result = logic_result(*operation, result, pixels.color);
    }
    pixels.color =
        with_bits(pixels.color, hn::IfThenElseZero(live, splat(state_.write_mask)), result);
  }

  Workspace& work_;
  const Pipeline& pipeline_;
  const ResolvedState& state_;
  DepthStencilTests tests_;
  Steps steps_;
};

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
