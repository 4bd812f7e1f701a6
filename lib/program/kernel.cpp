#include "program/kernel.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "core/hints.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "program/kernel.cpp"
#include <hwy/foreach_target.h>  // Must come before the other Highway headers.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace touchstone::program::HWY_NAMESPACE {
namespace {

#include "program/arithmetic-inl.hpp"
#include "program/vector_lanes-inl.hpp"

static_assert(lanes % 4 == 0 && lane_group % lanes == 0);

using Vectors = Arithmetic<VectorLanes>;
using Words = VectorLanes::Words;

/// Reads a slot a group of lanes at a time.
struct Cursor {
  std::size_t stride;
  const Word* at;

  HWY_INLINE Cursor(const BlockRun& run, Slot slot)
      : stride(run.strides[slot.group]), at(run.words + slot.even_word() + stride) {}

  HWY_INLINE Words operator[](std::size_t lane) const { return hn::Load(du, at + lane); }
  HWY_INLINE void next() { at += stride; }
};

/// Sets the first slot to `function` of the others. If they are even, that takes one group.
template <bool is_unrolled, typename Function, std::size_t... i>
HWY_INLINE void sweep(const BlockRun& run, const Slot* slots, const Function& function,
                      std::index_sequence<i...>) {
  std::array<Cursor, sizeof...(i)> operands{Cursor(run, slots[i + 1])...};
  const std::size_t stride = (operands[i].stride | ...);
  Word* result = run.words + slots[0].even_word() + stride;
  Word* const end = result + (stride == 0 ? lane_group : run.count);
  run.strides[slots[0].group] = static_cast<std::uint32_t>(stride);
  const auto do_group = [&]() TOUCHSTONE_INLINED {
#if HWY_TARGET != HWY_EMU128
#pragma GCC unroll 4
#endif
    for (std::size_t lane = 0; lane < lane_group; lane += lanes) {
      hn::Store(function(operands[i][lane]...), du, result + lane);
    }
    (operands[i].next(), ...);
    result += lane_group;
  };
  if constexpr (is_unrolled && lanes >= 8) {
    // In a loop, such a step waits a third longer for what the one before it has just stored.
    if (end - result == std::ptrdiff_t{block_lanes}) {
#pragma GCC unroll 8
      for (std::size_t group = 0; group < block_lanes / lane_group; ++group) do_group();
      return;
    }
  }
  do {
    do_group();
  } while (result != end);
}

/// Whether it takes only a few instructions.
constexpr bool is_brief(Op op) {
  return (op < Op::sine || op > Op::log2) && op != Op::divide_unsigned &&
         (op < Op::from_unsigned || op > Op::to_half);
}

template <Op op, auto function, std::size_t operands>
void arithmetic(const BlockRun& run, const Slot* slots) {
  const auto inlined = [](auto... x) TOUCHSTONE_INLINED { return function(x...); };
  sweep<is_brief(op)>(run, slots, inlined, std::make_index_sequence<operands>());
}

#undef TOUCHSTONE_FUNCTION
#define TOUCHSTONE_FUNCTION(name, operands) &arithmetic<Op::name, Vectors::name, operands>,
constexpr std::array functions{TOUCHSTONE_ARITHMETIC(TOUCHSTONE_FUNCTION)};

HWY_INLINE bool is_even(const BlockRun& run, Slot slot) { return run.strides[slot.group] == 0; }

HWY_INLINE void fill(Word* words, std::size_t count, Word value) {
  for (std::size_t i = 0; i < count; i += lanes) hn::Store(hn::Set(du, value), du, words + i);
}

HWY_INLINE void make_even(const BlockRun& run, Slot slot, Word value) {
  fill(run.words + slot.even_word(), lane_group, value);
  run.strides[slot.group] = 0;
}

/// Notices if a value has come out even, which saves work in the steps that take it.
HWY_INLINE bool turns_out_even(const BlockRun& run, Slot slot) {
  if (is_even(run, slot)) return true;
  const Word* const words = run.words + slot.first_word();
  if (*words != words[run.count - 1]) return false;
  const Words first = hn::Set(du, *words);
  Words differences = hn::Zero(du);
  for (std::size_t group = 0; group < run.count; group += lane_group) {
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < lane_group; lane += lanes) {
      differences = differences | (first ^ hn::Load(du, words + group + lane));
    }
  }
  if (!hn::AllTrue(du, differences == hn::Zero(du))) return false;
  make_even(run, slot, *words);
  return true;
}

HWY_INLINE bool is_empty(const BlockRun& run, Slot mask) {
  return turns_out_even(run, mask) && run.words[mask.even_word()] == 0;
}

/// A register's whole block, with its value in every lane.
HWY_INLINE const Word* spread(const BlockRun& run, Slot slot) {
  Word* const words = run.words + slot.first_word();
  if (is_even(run, slot)) fill(words, run.count, run.words[slot.even_word()]);
  return words;
}

HWY_NOINLINE void select(const BlockRun& run, const Slot* slots) {
  if (!turns_out_even(run, slots[1])) return arithmetic<Op::select, Vectors::select, 3>(run, slots);
  const std::array copy{slots[0], slots[run.words[slots[1].even_word()] != 0 ? 2 : 3]};
  if (copy[0] != copy[1]) arithmetic<Op::copy, Vectors::copy, 1>(run, copy.data());
}

HWY_NOINLINE void derivative(const BlockRun& run, Derivative kind, const Slot* slots) {
  static constexpr auto tables = [] {
    std::array<std::array<std::array<Word, lanes>, 2>, 4> ends{};
    for (unsigned each = 0; each < 4; ++each) {
      for (unsigned lane = 0; lane < lanes; ++lane) {
        const LanePair pair = lanes_of(static_cast<Derivative>(each), lane % 4);
        ends[each][0][lane] = lane / 4 * 4 + pair.from;
        ends[each][1][lane] = lane / 4 * 4 + pair.to;
      }
    }
    return ends;
  }();
  const auto from = hn::SetTableIndices(du, tables[static_cast<std::size_t>(kind)][0].data());
  const auto to = hn::SetTableIndices(du, tables[static_cast<std::size_t>(kind)][1].data());
  const auto change = [=](Words x) HWY_ATTR {
    return Vectors::subtract(hn::TableLookupLanes(x, to), hn::TableLookupLanes(x, from));
  };
  if (is_even(run, slots[2]) && run.words[slots[2].even_word()] == ~Word{0}) {
    return sweep<true>(run, slots, change, std::index_sequence<0>());
  }
  const auto where_active = [=](Words x, Words active) HWY_ATTR {
    return change(x) & hn::TableLookupLanes(active, to) & hn::TableLookupLanes(active, from);
  };
  sweep<false>(run, slots, where_active, std::index_sequence<0, 1>());
}

HWY_NOINLINE void read_uniforms(const BlockRun& run, Word first, const Slot* slots) {
  const std::span<const Word> uniforms = run.uniforms;
  if (turns_out_even(run, slots[1])) {
    return make_even(run, slots[0], uniform_at(uniforms, first + run.words[slots[1].even_word()]));
  }
  const Word* const offsets = run.words + slots[1].first_word();
  Word* const result = run.words + slots[0].first_word();
  run.strides[slots[0].group] = lane_group;
#pragma GCC unroll 4
  for (std::size_t i = 0, count = run.count; i < count; ++i) {
    result[i] = uniform_at(uniforms, first + offsets[i]);
  }
}

HWY_NOINLINE void look_up(const BlockRun& run, const Step& step, const Slot* slots) {
  const LookUp& what = run.schedule.look_ups[step.immediate];
  const std::span arguments(slots + 4, std::popcount(what.arguments));
  const bool even = std::ranges::all_of(arguments, [&](Slot slot) { return is_even(run, slot); });
  LookUpLanes block{.count = even ? lane_group : run.count, .wanted = step.variant};
  for (Word*& result : block.results) {
    run.strides[slots->group] = even ? 0 : lane_group;
    result = run.words + (even ? slots->even_word() : slots->first_word());
    ++slots;
  }
  std::uint32_t left = what.arguments;
  if (is_even(run, *slots) && run.words[slots->even_word()] == ~Word{0}) {
    alignas(64) static constexpr auto all_active = [] {
      std::array<Word, block_lanes> masks{};
      masks.fill(~Word{0});
      return masks;
    }();
    block.arguments[0] = all_active.data();
    left &= left - 1;
    ++slots;
  }
  for (; left != 0; left &= left - 1, ++slots) {
    block.arguments[std::countr_zero(left)] =
        even ? run.words + slots->even_word() : spread(run, *slots);
  }
  run.sampler.look_up(what, block);
}

/// A flat color or normal, or the one texel of a plain shape, then costs next to nothing.
HWY_NOINLINE void notice_even_inputs(const BlockRun& run) {
  for (const std::optional<Slot>& input : run.schedule.inputs) {
    if (!input) continue;
    Word* const words = run.words + input->first_word();
    if (words[0] != words[run.used - 1]) continue;
    // The spare lanes of a program with loops are filled already.
    if (!run.schedule.overrun) std::fill(words + run.used, words + run.count, words[0]);
    turns_out_even(run, *input);
  }
}

bool run_block(const BlockRun& run) {
  const Schedule& schedule = run.schedule;
  if (run.count > lane_group) notice_even_inputs(run);
  const std::span<const Step> steps = schedule.steps;
  const Slot* const all_slots = schedule.slots.data();
  Word ignoring = ~Word{0};  // The last look-up found to need no gradients.
  for (std::size_t next = 0; next < steps.size();) {
    const Step& step = steps[next++];
    const Slot* const slots = all_slots + step.slots;
    switch (step.kind) {
      [[likely]] case Step::Kind::arithmetic
          : functions[static_cast<std::size_t>(step.op)](run, slots);
      break;
      case Step::Kind::select:
        select(run, slots);
        break;
      case Step::Kind::uniform_at:
        read_uniforms(run, step.immediate, slots);
        break;
      case Step::Kind::gradient:
        if (step.immediate == ignoring ||
            !run.sampler.reads_gradients(schedule.look_ups[step.immediate])) {
          ignoring = step.immediate;
          // It then needs no spreading, and leaves a look-up at one place even.
          run.strides[slots[0].group] = run.strides[slots[1].group];
          break;
        }
        [[fallthrough]];
      case Step::Kind::derivative:
        derivative(run, static_cast<Derivative>(step.variant), slots);
        break;
      case Step::Kind::look_up:
        look_up(run, step, slots);
        break;
      case Step::Kind::jump_if_none:
        if (is_empty(run, slots[0])) next = step.immediate;
        break;
    }
  }
  for (const Slot output : schedule.outputs) spread(run, output);
  return !schedule.overrun || is_empty(run, *schedule.overrun);
}

}  // namespace
}  // namespace touchstone::program::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace touchstone::program {

Kernel* kernel_for(SimdTarget target) { return &TOUCHSTONE_SIMD_VERSIONS(run_block)[target]; }

}  // namespace touchstone::program
#endif
