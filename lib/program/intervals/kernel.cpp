#include "program/intervals/kernel.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "program/kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "program/intervals/kernel.cpp"
#include <hwy/foreach_target.h>  // Must come before the other Highway headers.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace touchstone::intervals::HWY_NAMESPACE {
namespace {

// clang-format off
#include "program/arithmetic-inl.hpp"
#include "program/vector_lanes-inl.hpp"
#include "program/intervals/ranges-inl.hpp"
#include "program/intervals/words-inl.hpp"
#include "program/intervals/rules-inl.hpp"
#include "program/intervals/forms-inl.hpp"
// clang-format on

static_assert(lanes % 4 == 0 && lane_group % lanes == 0);

/// Each such loop doubles the turns of those inside it.
constexpr int most_given_up_loops = 4096;

#undef TOUCHSTONE_FUNCTION
#define TOUCHSTONE_FUNCTION(name) &apply<Rules::name>,
constexpr std::array rules{TOUCHSTONE_SMOOTH_RULES(TOUCHSTONE_FUNCTION)
                               TOUCHSTONE_OTHER_RULES(TOUCHSTONE_FUNCTION)};

void read_input(const BlockRun& run, const Step& step) {
  const Word* const rows = run.words + step.immediate;
  for (std::size_t lane = 0; lane < run.count; lane += lanes) {
    WordRange x{load_row(rows + lane), load_row(rows + block_lanes + lane)};
    if (step.port_type == program::Scalar::real) {
      const Range given = float_of(x);
      x = bits_of(anything_unless(given.low <= given.high, loosened(given, real(0))));
    } else if (step.port_type == program::Scalar::boolean) {
      x = {x.high, x.low};
    } else {
      x = pick(where(x.high < x.low), any_word(), x);
    }
    store_slot(x, run.words + step.result.at(lane));
  }
  if (step.form) start_input_form(run, step);
}

void write_output(const BlockRun& run, const Step& step) {
  Word* const rows = run.words + step.immediate;
  for (std::size_t lane = 0; lane < run.count; lane += lanes) {
    WordRange x = load_slot(run.words + step.operands[0].at(lane));
    if (step.port_type == program::Scalar::real) {
      // Processors differ in the sign of a zero that a minimum gives.
      x = bits_of(Range{float_of(x.low) + real(0), float_of(x.high) + real(0)});
    } else if (step.port_type != program::Scalar::signed_integer) {
      x = pick(has_one_sign(x), x, {whole(0), whole(-1)});
    }
    store_row(x.low, rows + lane);
    store_row(x.high, rows + block_lanes + lane);
  }
}

HWY_INLINE bool is_empty(const BlockRun& run, Slot mask) {
  const std::size_t count = mask.is_shared ? 1 : run.count;
  for (std::size_t lane = 0; lane < count; lane += lanes) {
    if (any(may(load_slot(run.words + mask.at(lane))))) return false;
  }
  return true;
}

struct Turn {
  bool again = false;
  bool gives_up = false;
};

/// A loop's slot has the lanes that it has given up, and then those that were wanted before it.
void start_loop(const BlockRun& run, const Step& step) {
  for (std::size_t lane = 0; lane < run.count; lane += lanes) {
    store_slot({whole(0), load_row(run.words + slots::wanted + lane)},
               run.words + step.result.at(lane));
  }
}

/// A lane that may or may not turn again takes one last turn, in which its carries are anything.
/// Only lanes that surely turn stay wanted, so that none decides anything on its neighbors' turns.
Turn end_turn(const BlockRun& run, const Step& step) {
  Turn turn;
  for (std::size_t lane = 0; lane < run.count; lane += lanes) {
    Word* const given_up = run.words + step.result.at(lane);
    Word* const wanted = run.words + slots::wanted + lane;
    const WordRange again = load_slot(run.words + step.operands[0].at(lane));
    const Mask turning = hn::And(may(again), where(load_row(given_up) == whole(0)));
    const Mask doubtful = hn::AndNot(must(again), turning);
    store_row(pick(doubtful, whole(-1), load_row(given_up)), given_up);
    store_row(pick(hn::AndNot(doubtful, turning), load_row(wanted), whole(0)), wanted);
    turn = {turn.again || any(turning), turn.gives_up || any(doubtful)};
  }
  for (std::size_t lane = 0; lane < run.count && !turn.again; lane += lanes) {
    store_row(load_slot(run.words + step.result.at(lane)).high, run.words + slots::wanted + lane);
  }
  return turn;
}

void compute(const BlockRun& run, const Step& step) {
  if (step.rule == Rule::input) return read_input(run, step);
  if (step.rule == Rule::output) return write_output(run, step);
  if (step.rule == Rule::derivative) return derivative(run, step);
  if (step.rule == Rule::loop) return start_loop(run, step);
  if (step.rule == Rule::look_up) return run.look_up(step);
  if (step.rule != Rule::texel) rules[static_cast<std::size_t>(step.rule)](run, step);
  if (step.form) (step.form->follows_operands ? follow_operands : start_form)(run, step);
}

bool run_block(const BlockRun& run) {
  int given_up = 0;
  for (std::size_t next = 0; next < run.steps.size();) {
    const Step& step = run.steps[next++];
    if (step.rule == Rule::jump_if_none) {
      if (is_empty(run, step.operands[0])) next = step.immediate;
      continue;
    }
    if (step.rule == Rule::repeat) {
      const Turn turn = end_turn(run, step);
      if (!turn.again) next = step.immediate;
      if (turn.gives_up && ++given_up > most_given_up_loops) return false;
    } else {
      compute(run, step);
    }
    if (run.after_step) run.after_step(step, run.words);
  }
  return true;
}

}  // namespace
}  // namespace touchstone::intervals::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace touchstone::intervals {

Kernel* kernel_for(SimdTarget target) { return &TOUCHSTONE_SIMD_VERSIONS(run_block)[target]; }

}  // namespace touchstone::intervals
#endif
