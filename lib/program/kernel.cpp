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

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> df;
constexpr hn::ScalableTag<std::int32_t> di;
constexpr hn::ScalableTag<Word> du;
constexpr std::size_t lanes = hn::MaxLanes(du);
static_assert(lanes % 4 == 0 && lane_group % lanes == 0);

struct VectorLanes {
  using Floats = hn::Vec<decltype(df)>;
  using Words = hn::Vec<decltype(du)>;
  using Mask = hn::Mask<decltype(df)>;

  TOUCHSTONE_LANES Floats floats(float value) { return hn::Set(df, value); }
  TOUCHSTONE_LANES Words words(Word value) { return hn::Set(du, value); }
  TOUCHSTONE_LANES Floats as_floats(Words bits) { return hn::BitCast(df, bits); }
  TOUCHSTONE_LANES Words as_words(Floats x) { return hn::BitCast(du, x); }
  TOUCHSTONE_LANES Floats select(Mask mask, Floats yes, Floats no) {
    return hn::IfThenElse(mask, yes, no);
  }
  TOUCHSTONE_LANES Words select(Mask mask, Words yes, Words no) {
    return as_words(select(mask, as_floats(yes), as_floats(no)));
  }
  TOUCHSTONE_LANES Mask is_number(Floats x) { return hn::Eq(x, x); }
  TOUCHSTONE_LANES Mask less_equal(Floats a, Floats b) { return hn::Le(a, b); }
  TOUCHSTONE_LANES Mask less_signed(Words a, Words b) {
    return hn::RebindMask(df, hn::BitCast(di, a) < hn::BitCast(di, b));
  }
  TOUCHSTONE_LANES Mask equal(Words a, Words b) { return hn::RebindMask(df, a == b); }
  TOUCHSTONE_LANES Words to_words(Mask mask) { return as_words(hn::VecFromMask(df, mask)); }
  TOUCHSTONE_LANES Floats square_root(Floats x) { return hn::Sqrt(x); }
#if HWY_TARGET == HWY_EMU128
  // Highway's own lose the sign of a zero, and round some values just under a half upward.
  TOUCHSTONE_LANES Floats floor(Floats x) {
    for (float& lane : x.raw) lane = std::floor(lane);
    return x;
  }
  TOUCHSTONE_LANES Floats round_even(Floats x) {
    for (float& lane : x.raw) lane = std::nearbyint(lane);
    return x;
  }
#else
  TOUCHSTONE_LANES Floats floor(Floats x) { return hn::Floor(x); }
  TOUCHSTONE_LANES Floats round_even(Floats x) { return hn::Round(x); }
#endif
  TOUCHSTONE_LANES Floats from_signed(Words x) { return hn::ConvertTo(df, hn::BitCast(di, x)); }
  TOUCHSTONE_LANES Words to_signed(Floats x) { return hn::BitCast(du, hn::ConvertTo(di, x)); }
  TOUCHSTONE_LANES Words shift_right_signed(Words x, Words by) {
    return hn::BitCast(du, hn::BitCast(di, x) >> hn::BitCast(di, by));
  }
  TOUCHSTONE_LANES Words divide(Words a, Words b) {
    std::array<Word, lanes> above;
    std::array<Word, lanes> below;
    hn::StoreU(a, du, above.data());
    hn::StoreU(b, du, below.data());
    for (std::size_t i = 0; i < lanes; ++i) above[i] /= below[i];
    return hn::LoadU(du, above.data());
  }
};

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
