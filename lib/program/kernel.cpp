#include "program/kernel.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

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
  const Word* at;
  std::size_t step;

  HWY_INLINE Cursor(const Word* words, Slot slot)
      : at(words + slot.first), step(slot.stride * lane_group) {}

  HWY_INLINE Words operator[](std::size_t lane) const { return hn::Load(du, at + lane); }
  HWY_INLINE void next() { at += step; }
};

template <auto function, std::size_t... i>
HWY_INLINE void sweep(Word* words, const Slot* slots, std::size_t count,
                      std::index_sequence<i...>) {
  std::array<Cursor, sizeof...(i)> operands{Cursor(words, slots[i + 1])...};
  Word* result = words + slots[0].first;
  Word* const end = result + count;
  do {
#if HWY_TARGET != HWY_EMU128
#pragma GCC unroll 4
#endif
    for (std::size_t lane = 0; lane < lane_group; lane += lanes) {
      hn::Store(function(operands[i][lane]...), du, result + lane);
    }
    (operands[i].next(), ...);
    result += lane_group;
  } while (result != end);
}

template <auto function, std::size_t operands>
void arithmetic(Word* words, const Slot* slots, std::size_t count) {
  sweep<function>(words, slots, count, std::make_index_sequence<operands>());
}

#undef TOUCHSTONE_FUNCTION
#define TOUCHSTONE_FUNCTION(name, operands) &arithmetic<Vectors::name, operands>,
constexpr std::array functions{TOUCHSTONE_ARITHMETIC(TOUCHSTONE_FUNCTION)};

void derivative(Derivative kind, Word* words, const Slot* slots, std::size_t count) {
  std::array<Word, lanes> from_lanes;
  std::array<Word, lanes> to_lanes;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    from_lanes[lane] = lane / 4 * 4 + lanes_of(kind, lane % 4).from;
    to_lanes[lane] = lane / 4 * 4 + lanes_of(kind, lane % 4).to;
  }
  const auto from = hn::SetTableIndices(du, from_lanes.data());
  const auto to = hn::SetTableIndices(du, to_lanes.data());
  const Slot values = slots[1];
  const Slot masks = slots[2];
  Word* const result = words + slots[0].first;
  for (std::size_t i = 0; i < count; i += lanes) {
    const Words x = hn::Load(du, words + values.first + i * values.stride);
    const Words active = hn::Load(du, words + masks.first + i * masks.stride);
    const Words change =
        Vectors::subtract(hn::TableLookupLanes(x, to), hn::TableLookupLanes(x, from));
    const Words both = hn::TableLookupLanes(active, to) & hn::TableLookupLanes(active, from);
    hn::Store(change & both, du, result + i);
  }
}

void read_uniforms(std::span<const Word> uniforms, Word first, Word* words, const Slot* slots,
                   std::size_t count) {
  const Word* const offsets = words + slots[1].first;
  Word* const result = words + slots[0].first;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) result[i] = uniform_at(uniforms, first + offsets[i]);
}

void look_up(const BlockRun& run, const LookUp& what, const Slot* slots) {
  LookUpLanes block{.count = run.count};
  for (Word*& result : block.results) result = run.words + slots++->first;
  for (std::uint32_t left = what.arguments; left != 0; left &= left - 1) {
    block.arguments[std::countr_zero(left)] = run.words + slots++->first;
  }
  run.sampler.look_up(what, block);
}

HWY_INLINE bool none(const Word* words, Slot mask, std::size_t count) {
  Words any = hn::Load(du, words + mask.first);
  for (std::size_t i = lanes; i < count * mask.stride; i += lanes) {
    any = any | hn::Load(du, words + mask.first + i);
  }
  return hn::AllTrue(du, any == hn::Zero(du));
}

void run_block(const BlockRun& run) {
  Word* const words = run.words;
  const std::size_t count = run.count;
  const std::span<const Step> steps = run.schedule.steps;
  const Slot* const all_slots = run.schedule.slots.data();
  for (std::size_t next = 0; next < steps.size();) {
    const Step& step = steps[next++];
    const Slot* const slots = all_slots + step.slots;
    switch (step.kind) {
      [[likely]] case Step::Kind::arithmetic
          : functions[static_cast<std::size_t>(step.op)](words, slots, count);
      break;
      case Step::Kind::uniform_at:
        read_uniforms(run.uniforms, step.immediate, words, slots, count);
        break;
      case Step::Kind::derivative:
        derivative(static_cast<Derivative>(step.immediate), words, slots, count);
        break;
      case Step::Kind::look_up:
        look_up(run, run.schedule.look_ups[step.immediate], slots);
        break;
      case Step::Kind::jump_if_none:
        if (none(words, slots[0], count)) next = step.immediate;
        break;
    }
  }
}

}  // namespace
}  // namespace touchstone::program::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace touchstone::program {

Kernel* kernel_for(SimdTarget target) { return &TOUCHSTONE_SIMD_VERSIONS(run_block)[target]; }

}  // namespace touchstone::program
#endif
