// The range that each rule gives. A part of kernel.cpp.

/// A step's operands, for one vector of lanes.
class Operands {
 public:
  HWY_INLINE Operands(const BlockRun& run, const Step& step)
      : immediate(step.immediate), run_(run), step_(step) {
    for (std::size_t i = 0; i < firsts_.size(); ++i) {
      firsts_[i] = run.words + step.operands[i].first;
      masks_[i] = step.operands[i].mask();
    }
  }

  HWY_INLINE void move_to(std::size_t lane) {
    lane_ = lane;
    offset_ = Slot::offset(lane);
  }

  [[nodiscard]] HWY_INLINE WordRange word(std::size_t index) const {
    return load_slot(firsts_[index] + (offset_ & masks_[index]));
  }
  HWY_INLINE Range operator[](std::size_t index) const { return float_of(word(index)); }
  [[nodiscard]] HWY_INLINE bool gives_float() const { return step_.is_float; }
  [[nodiscard]] HWY_INLINE std::span<const Word> uniforms() const { return run_.uniforms; }

  /// A result that has just two values is a decision, which the run may make one way or the other.
  [[nodiscard]] HWY_INLINE WordRange decided(const WordRange& x, Mask has_two) const {
    if (HWY_LIKELY(!any(has_two)) || !step_.decides) return x;
    Word* const place = run_.words + slots::decisions.at(lane_);
    const auto [ways, met] = load_slot(place);
    const Mask matters = hn::And(may(load_slot(run_.words + step_.guard.at(lane_))),
                                 where(load_row(run_.words + slots::wanted + lane_) != whole(0)));
    const Mask counts = hn::And(has_two, matters);
    store_slot({ways, pick(counts, met + whole(1), met)}, place);
    const Integers way = (ways >> hn::Min(met, whole(31))) & whole(1);
    const Integers end = pick(where(way == whole(0)), x.low, x.high);
    return pick(hn::And(counts, where(met < whole(run_.most_decisions))), {end, end}, x);
  }
  [[nodiscard]] HWY_INLINE WordRange decided(const WordRange& x) const {
    return decided(x, where(as_signed(as_unsigned(x.high) - as_unsigned(x.low)) == whole(1)));
  }
  [[nodiscard]] HWY_INLINE Range decided(const Range& x) const {
    return float_of(decided(bits_of(x), x.high - x.low == real(1)));
  }

  const Word immediate;

 private:
  const BlockRun& run_;
  const Step& step_;
  std::array<const Word*, 4> firsts_;
  std::array<std::size_t, 4> masks_;
  std::size_t lane_ = 0;
  std::size_t offset_ = 0;
};

/// What x + a * (y - x) may lose, unless its terms are round.
HWY_INLINE Floats mix_error(const Operands& x) {
  const Mask exact =
      hn::And(x[0].low == x[0].high, sum_error(x[2].low, hn::Neg(x[1].low)) == real(0));
  return hn::IfThenZeroElse(exact,
                            (magnitude(x[1]) + magnitude(x[2])) * magnitude(x[3]) * real(rounding));
}

HWY_INLINE Floats ease(Floats t) { return t * t * (real(3) - t - t); }

HWY_INLINE Floats relaxed_error(const Operands& x) {
  const Floats size = magnitude(x[0]);
  switch (static_cast<HalfPrecision>(x.immediate)) {
    case HalfPrecision::quotient:
      return size * real(0x1p-8F);
    case HalfPrecision::function:
      return hn::Max(size, real(1)) * real(0x1p-7F);
    case HalfPrecision::rounded:
      break;
  }
  return real(0);
}

#undef TOUCHSTONE_RULE
#define TOUCHSTONE_RULE(name) static HWY_INLINE auto name([[maybe_unused]] const Operands& x)

template <typename Value>
HWY_INLINE Value chosen(const WordRange& mask, const Value& yes, const Value& no) {
  return pick(must(mask), yes, pick(may(mask), hull(yes, no), no));
}

struct Rules {
  TOUCHSTONE_RULE(add) { return x[0] + x[1]; }
  TOUCHSTONE_RULE(subtract) { return x[0] - x[1]; }
  TOUCHSTONE_RULE(multiply) { return x[0] * x[1]; }
  TOUCHSTONE_RULE(minimum) {
    return anything_unless(hn::And(HWY_NAMESPACE::is_number(x[0]), HWY_NAMESPACE::is_number(x[1])),
                           {hn::Min(x[0].low, x[1].low), hn::Min(x[0].high, x[1].high)});
  }
  TOUCHSTONE_RULE(maximum) {
    const Mask known = hn::And(HWY_NAMESPACE::is_number(x[x.immediate != 0 ? 1 : 0]),
                               HWY_NAMESPACE::is_number(x[1]));
    return anything_unless(known, {hn::Max(x[0].low, x[1].low), hn::Max(x[0].high, x[1].high)});
  }
  TOUCHSTONE_RULE(fraction) {
    return anything_unless(is_finite(x[0]), clamped(x[0] - x[1], between(0, 1)));
  }
  TOUCHSTONE_RULE(choose) { return chosen(x.word(2), x[0], x[1]); }
  TOUCHSTONE_RULE(square) { return HWY_NAMESPACE::square(x[0]); }
  TOUCHSTONE_RULE(reciprocal) { return HWY_NAMESPACE::reciprocal(x[0], x.immediate != 0); }
  TOUCHSTONE_RULE(square_root) { return HWY_NAMESPACE::square_root(x[0]); }
  TOUCHSTONE_RULE(negate) { return -x[0]; }
  TOUCHSTONE_RULE(absolute) { return HWY_NAMESPACE::absolute(x[0]); }
  TOUCHSTONE_RULE(sine) { return wave(x[0], Exact::sine(x[0].low), Exact::sine(x[0].high), 0.25F); }
  TOUCHSTONE_RULE(cosine) {
    return wave(x[0], Exact::cosine(x[0].low), Exact::cosine(x[0].high), 0);
  }
  TOUCHSTONE_RULE(exp2) { return exp2_of(x[0]); }
  TOUCHSTONE_RULE(log2) { return log2_of(x[0]); }
  TOUCHSTONE_RULE(mixed) {
    const Range ends = hull(x[1], x[2]);
    const Mask inside = hn::And(x[3].low >= real(0), x[3].high <= real(1));
    const Range near_ends = loosened(ends, real(3 * rounding));
    Range mix = widened(pick(inside, narrowed(x[0], near_ends), x[0]), mix_error(x));
    mix.low = pick(hn::And(inside, ends.low >= real(0)), hn::Max(mix.low, real(0)), mix.low);
    return anything_unless(is_finite(x[0]), mix);
  }
  TOUCHSTONE_RULE(eased) {
    const auto share = [](Floats t) HWY_ATTR {
      return hn::IfThenZeroElse(t == real(1), real(4 * rounding));
    };
    return loosened({ease(x[0].low), ease(x[0].high)}, share(x[0].low), share(x[0].high));
  }
  TOUCHSTONE_RULE(unstable) {
    return anything_unless(x[1].high < real(1), widened(x[0], x[1].high));
  }
  TOUCHSTONE_RULE(relaxed) {
    return in_16_bits(pick(is_finite(x[0]), widened(x[0], relaxed_error(x)), x[0]));
  }

  TOUCHSTONE_RULE(arc_tangent) { return HWY_NAMESPACE::arc_tangent(x[0], x[1]); }
  TOUCHSTONE_RULE(floor) { return x.decided(Range{round_down(x[0].low), round_down(x[0].high)}); }
  /// `round` may take a half either way.
  TOUCHSTONE_RULE(round_even) {
    const Floats below = round_down(x[0].low);
    const Floats above = round_up(x[0].high);
    return x.decided(Range{pick(x[0].low - below > real(0.5F), below + real(1), below),
                           pick(above - x[0].high > real(0.5F), above - real(1), above)});
  }
  TOUCHSTONE_RULE(less) { return x.decided(to_mask(x[0].low < x[1].high, x[0].high < x[1].low)); }
  TOUCHSTONE_RULE(less_equal) {
    return x.decided(to_mask(x[0].low <= x[1].high, x[0].high <= x[1].low));
  }
  TOUCHSTONE_RULE(equal) {
    return x.decided(to_mask(hn::And(x[0].low <= x[1].high, x[1].low <= x[0].high),
                             hn::And(x[0].high <= x[1].low, x[1].high <= x[0].low)));
  }
  TOUCHSTONE_RULE(is_number) { return to_mask(hn::Not(nowhere()), HWY_NAMESPACE::is_number(x[0])); }
  TOUCHSTONE_RULE(bits_as_float) { return HWY_NAMESPACE::bits_as_float(x.word(0)); }
  TOUCHSTONE_RULE(float_as_bits) { return HWY_NAMESPACE::float_as_bits(x[0]); }
  TOUCHSTONE_RULE(from_signed) { return from_integers(as_numbers(x.word(0))); }
  TOUCHSTONE_RULE(from_unsigned) { return HWY_NAMESPACE::from_unsigned(x.word(0)); }
  TOUCHSTONE_RULE(to_signed) { return x.decided(HWY_NAMESPACE::to_signed(x[0])); }
  TOUCHSTONE_RULE(to_unsigned) { return x.decided(HWY_NAMESPACE::to_unsigned(x[0])); }
  TOUCHSTONE_RULE(from_half) { return HWY_NAMESPACE::from_half(x.word(0)); }
  TOUCHSTONE_RULE(to_half) { return x.decided(HWY_NAMESPACE::to_half(x[0])); }

  TOUCHSTONE_RULE(choose_words) { return chosen(x.word(2), x.word(0), x.word(1)); }

// The rest give at_ends() their operands, a and b, and where they are monotonic.
#undef TOUCHSTONE_WORD_RULE
#define TOUCHSTONE_WORD_RULE(name, ...)                      \
  TOUCHSTONE_RULE(name) {                                    \
    const WordRange a = x.word(0);                           \
    const WordRange b = x.word(1);                           \
    return at_ends<WordArithmetic::name>(a, b, __VA_ARGS__); \
  }
  TOUCHSTONE_WORD_RULE(add_words, magnitude(a) + magnitude(b) < real(0x1.fp30F))
  TOUCHSTONE_WORD_RULE(subtract_words, magnitude(a) + magnitude(b) < real(0x1.fp30F))
  TOUCHSTONE_WORD_RULE(multiply_words, magnitude(a) * magnitude(b) < real(0x1.fp30F))
  TOUCHSTONE_WORD_RULE(bit_and, hn::Or(is_mask(a), is_mask(b)),
                       intersection(within_bits(a), within_bits(b)))
  TOUCHSTONE_WORD_RULE(bit_and_not, hn::Or(is_mask(a), is_mask(b)), within_bits(a))
  TOUCHSTONE_WORD_RULE(bit_or, hn::Or(is_mask(a), is_mask(b)))
  TOUCHSTONE_WORD_RULE(bit_xor, hn::Or(is_mask(a), is_mask(b)))
  TOUCHSTONE_WORD_RULE(shift_left, hn::And(hn::And(is_exact(b), magnitude(a) < real(0x1p15F)),
                                           magnitude(b) < real(16)))
  TOUCHSTONE_WORD_RULE(shift_right_unsigned, hn::And(is_exact(b), has_one_sign(a)))
  TOUCHSTONE_WORD_RULE(shift_right_signed, is_exact(b))
  TOUCHSTONE_WORD_RULE(less_signed, hn::Not(nowhere()))
  TOUCHSTONE_WORD_RULE(less_unsigned, hn::And(has_one_sign(a), has_one_sign(b)),
                       WordRange{whole(-1), whole(0)})
  TOUCHSTONE_WORD_RULE(equal_words, where(hn::Or(a.high < b.low, b.high < a.low)),
                       WordRange{whole(-1), whole(0)})

  /// GPUs differ in a division by 0.
  TOUCHSTONE_RULE(divide_unsigned) {
    const WordRange a = x.word(0);
    const WordRange b = x.word(1);
    return pick(
        must(b),
        at_ends<WordArithmetic::divide_unsigned>(a, b, hn::And(is_natural(a), is_natural(b))),
        any_word());
  }

  TOUCHSTONE_RULE(constant) {
    const Integers bits = whole(static_cast<std::int32_t>(x.immediate));
    return WordRange{bits, bits};
  }
  TOUCHSTONE_RULE(uniform_at) {
    alignas(64) std::array<Word, lanes> words;
    store_row(x.word(0).low, words.data());
    for (Word& word : words) word = program::uniform_at(x.uniforms(), x.immediate + word);
    const Integers bits = load_row(words.data());
    return pick(is_exact(x.word(0)), {bits, bits}, any_word());
  }
  TOUCHSTONE_RULE(copy) { return x.word(0); }
  TOUCHSTONE_RULE(carry) {
    return pick(where(x.word(1).low != whole(0)),
                x.gives_float() ? bits_of(anything()) : any_word(), x.word(0));
  }
};

template <auto rule>
void apply(const BlockRun& run, const Step& step) {
  Operands operands(run, step);
  Word* const result = run.words + step.result.first;
  const std::size_t count = run.count;
  for (std::size_t lane = 0; lane < count; lane += lanes) {
    operands.move_to(lane);
    store_slot(bits_of(rule(operands)), result + Slot::offset(lane));
  }
}
