// Follows errors as terms, so that they cancel where they meet. FormSlots says what a form is. A
// part of kernel.cpp.

/// A range as a distance from its middle. One that is not finite is infinitely far from 0.
struct Ball {
  Floats middle;
  Floats radius;
};

HWY_INLINE Ball ball_of(const Range& x) {
  const Floats middle = hn::IfThenElseZero(is_finite(x), x.low * real(0.5F) + x.high * real(0.5F));
  return {middle, hn::Max(x.high - middle, middle - x.low)};
}

/// Over its operands' ranges, a result is within `error` of `value` plus each slope times that
/// operand's distance from its middle.
struct Line {
  Floats value;
  Floats first_slope;
  Floats second_slope;
  Floats error;
};

/// What a Line is made from.
struct Situation {
  const Operands& x;
  Ball a;
  Ball b;
  Range result;

  /// Where the result is one of the operands, or else has no line.
  [[nodiscard]] HWY_INLINE Line either(Mask first, Mask second) const {
    return {pick(first, a.middle, b.middle), hn::IfThenElseZero(first, real(1)),
            hn::IfThenZeroElse(first, real(1)),
            hn::IfThenZeroElse(hn::Or(first, second), real(infinity))};
  }

  /// `bend` is the greatest size of the second derivative.
  [[nodiscard]] HWY_INLINE Line tangent(Floats value, Floats slope, Floats bend,
                                        Floats error) const {
    return {value, slope, real(0), bend * a.radius * a.radius * real(0.51F) + error};
  }

  [[nodiscard]] HWY_INLINE Floats share(Floats part) const { return magnitude(result) * part; }
};

#undef TOUCHSTONE_LINE
#define TOUCHSTONE_LINE(name) static Line name(const Situation& s)

struct Lines {
  TOUCHSTONE_LINE(add) { return {s.a.middle + s.b.middle, real(1), real(1), real(0)}; }
  TOUCHSTONE_LINE(subtract) { return {s.a.middle - s.b.middle, real(1), real(-1), real(0)}; }
  TOUCHSTONE_LINE(multiply) {
    return {s.a.middle * s.b.middle, s.b.middle, s.a.middle, s.a.radius * s.b.radius};
  }
  TOUCHSTONE_LINE(minimum) {
    return s.either(s.x[0].high <= s.x[1].low, s.x[1].high <= s.x[0].low);
  }
  TOUCHSTONE_LINE(maximum) {
    return s.either(s.x[1].high <= s.x[0].low, s.x[0].high <= s.x[1].low);
  }
  TOUCHSTONE_LINE(fraction) { return subtract(s); }
  TOUCHSTONE_LINE(choose) { return s.either(must(s.x.word(2)), hn::Not(may(s.x.word(2)))); }
  TOUCHSTONE_LINE(square) {
    const Floats half = s.a.radius * s.a.radius * real(0.5F);
    return {s.a.middle * s.a.middle + half, s.a.middle + s.a.middle, real(0), half};
  }
  TOUCHSTONE_LINE(reciprocal) {
    const Floats y = real(1) / s.a.middle;
    const Floats most = magnitude(s.result);
    return s.tangent(y, hn::Neg(y * y), most * most * most * real(2), s.share(real(4 * ulp)));
  }
  TOUCHSTONE_LINE(square_root) {
    const Floats y = hn::Sqrt(s.a.middle);
    const Floats least = hn::Abs(s.result.low);
    return s.tangent(y, real(0.5F) / y, real(0.25F) / (least * least * least),
                     s.share(real(6 * ulp)));
  }
  TOUCHSTONE_LINE(negate) { return {hn::Neg(s.a.middle), real(-1), real(0), real(0)}; }
  TOUCHSTONE_LINE(absolute) {
    return {hn::Abs(s.a.middle), pick(s.a.middle < real(0), real(-1), real(1)), real(0),
            hn::Max(s.a.radius - hn::Abs(s.a.middle), real(0)) * real(2)};
  }
  TOUCHSTONE_LINE(sine) {
    return s.tangent(Exact::sine(s.a.middle), Exact::cosine(s.a.middle), real(1),
                     wave_error(s.x[0]));
  }
  TOUCHSTONE_LINE(cosine) {
    return s.tangent(Exact::cosine(s.a.middle), hn::Neg(Exact::sine(s.a.middle)), real(1),
                     wave_error(s.x[0]));
  }
  TOUCHSTONE_LINE(exp2) {
    const Floats y = Exact::exp2(s.a.middle);
    return s.tangent(y, y * real(0.693147182F), s.share(real(0.481F)),
                     s.share(exp2_share(magnitude(s.x[0]))));
  }
  TOUCHSTONE_LINE(log2) {
    const Floats per_e = real(1.44269502F);
    return s.tangent(Exact::log2(s.a.middle), per_e / s.a.middle, per_e / (s.x[0].low * s.x[0].low),
                     s.share(real(log2_share)) + real(log2_error));
  }
  TOUCHSTONE_LINE(mixed) { return {s.a.middle, real(1), real(0), mix_error(s.x)}; }
  TOUCHSTONE_LINE(eased) {
    const Floats t = s.a.middle;
    const Floats bend = (hn::Abs(t - real(0.5F)) + s.a.radius) * real(12);
    return s.tangent(ease(t), t * (real(1) - t) * real(6), bend, s.share(real(4 * rounding)));
  }
  TOUCHSTONE_LINE(unstable) { return {s.a.middle, real(1), real(0), s.x[1].high}; }
  TOUCHSTONE_LINE(relaxed) {
    return {s.a.middle, real(1), real(0),
            relaxed_error(s.x) + s.share(real(0x1p-10F)) + real(0x1p-14F)};
  }
};

using LineRule = Line(const Situation&);

#undef TOUCHSTONE_FUNCTION
#define TOUCHSTONE_FUNCTION(name) &Lines::name,
inline constexpr std::array line_rules{TOUCHSTONE_SMOOTH_RULES(TOUCHSTONE_FUNCTION)};

/// One vector of lanes of any slot.
struct Lanes {
  Word* words;
  std::size_t lane;

  [[nodiscard]] HWY_INLINE Range range(Slot slot) const {
    return float_of(load_slot(words + slot.at(lane)));
  }
  [[nodiscard]] HWY_INLINE Floats term(Slot slot) const {
    return float_of(load_row(words + slot.at(lane)));
  }
  /// Its center and rest, or without a form, those of its range.
  [[nodiscard]] HWY_INLINE Ball form(Slot slot, const Ball& plain) const {
    if (slot.is_shared) return plain;
    const Range pair = range(slot);
    return {pair.low, pair.high};
  }
  HWY_INLINE void set(Slot slot, const Range& x) const {
    store_slot(bits_of(x), words + slot.at(lane));
  }
  HWY_INLINE void set(Slot slot, Floats term) const {
    store_row(bits_of(term), words + slot.at(lane));
  }

  /// At a source, the rest becomes its term.
  HWY_INLINE void set_form(const FormSlots& slots, const Ball& form) const {
    if (slots.own_term) set(*slots.own_term, form.radius);
    set(slots.result, Range{form.middle, slots.own_term ? real(0) : form.radius});
  }
};

/// 0 where the slope is, whatever `x` is.
HWY_INLINE Floats scaled(Floats slope, Floats x) {
  return hn::IfThenZeroElse(slope == real(0), slope * x);
}

/// Works out the form of a smooth rule's result, and narrows its range by that.
inline void follow_operands(const BlockRun& run, const Step& step) {
  const FormSlots& slots = *step.form;
  LineRule* const line_rule = line_rules[static_cast<std::size_t>(step.rule)];
  Operands x(run, step);
  for (std::size_t lane = 0; lane < run.count; lane += lanes) {
    x.move_to(lane);
    const Lanes at{run.words, lane};
    const Situation s{x, ball_of(x[0]), ball_of(x[1]), at.range(step.result)};
    const Line line = line_rule(s);
    Ball form{line.value, line.error + hn::Abs(line.value) * real(rounding) + real(least_normal)};
    const auto take = [&](Floats slope, const Ball& range, Slot slot) HWY_ATTR {
      const Ball operand = at.form(slot, range);
      const Floats offset = operand.middle - range.middle;
      const Floats lost = hn::Abs(range.middle) + (range.radius + hn::Abs(offset)) * real(8);
      form.middle = form.middle + scaled(slope, offset);
      form.radius = form.radius + scaled(hn::Abs(slope), operand.radius + lost * real(rounding));
    };
    take(line.first_slope, s.a, slots.operands[0]);
    take(line.second_slope, s.b, slots.operands[1]);
    // A form that says less than the range starts again from the range.
    const Ball plain = ball_of(s.result);
    const Mask useful = hn::And(hn::And(form.radius < plain.radius, is_finite(s.result)),
                                hn::Abs(form.middle) < real(infinity));
    const Floats first_slope = hn::IfThenElseZero(useful, line.first_slope);
    const Floats second_slope = hn::IfThenElseZero(useful, line.second_slope);
    form = {pick(useful, form.middle, plain.middle), pick(useful, form.radius, plain.radius)};
    Floats spread = real(0);
    for (const TermSlots& term : slots.terms) {
      const Floats sum = scaled(first_slope, at.term(term.operands[0])) +
                         scaled(second_slope, at.term(term.operands[1]));
      if (term.stays) {
        at.set(term.result, sum);
        spread = spread + hn::Abs(sum);
      } else {
        form.radius = form.radius + hn::Abs(sum);
      }
    }
    const Range within = widened({form.middle, form.middle}, spread + form.radius);
    at.set(step.result, pick(useful, narrowed(s.result, within), s.result));
    at.set_form(slots, form);
  }
}

/// For a source whose operands have no terms that it keeps.
inline void start_form(const BlockRun& run, const Step& step) {
  for (std::size_t lane = 0; lane < run.count; lane += lanes) {
    const Lanes at{run.words, lane};
    at.set_form(*step.form, ball_of(at.range(step.result)));
  }
}

/// Moves each lane's value within its quad: lane i gets that of lane (i & keep) ^ flip.
class QuadShuffle {
 public:
  HWY_INLINE QuadShuffle(Word keep, Word flip)
      : indices_(hn::IndicesFromVec(
            df, as_signed((hn::Iota(du, 0) & hn::Set(du, keep)) ^ hn::Set(du, flip)))) {}

  HWY_INLINE Floats operator()(Floats x) const { return hn::TableLookupLanes(x, indices_); }
  HWY_INLINE Range operator()(const Range& x) const { return {(*this)(x.low), (*this)(x.high)}; }

 private:
  decltype(hn::IndicesFromVec(df, whole(0))) indices_;
};

HWY_INLINE Floats most_in_quad(Floats x) {
  x = hn::Max(x, QuadShuffle(~0U, 1)(x));
  return hn::Max(x, QuadShuffle(~0U, 2)(x));
}

/// An input's term is the error that its quad shares, and its rest is how far the lanes differ.
inline void start_input_form(const BlockRun& run, const Step& step) {
  const Word* const step_errors = run.words + step.immediate + 2 * block_lanes;
  for (std::size_t lane = 0; lane < run.count; lane += lanes) {
    const Lanes at{run.words, lane};
    const Ball plain = ball_of(at.range(step.result));
    const Floats common = most_in_quad(plain.radius);
    const Floats rest = most_in_quad(float_of(load_row(step_errors + lane))) * real(0.5F) +
                        hn::Abs(plain.middle) * real(ulp);
    const Mask useful = hn::And(rest < plain.radius, common < real(infinity));
    at.set(*step.form->own_term, hn::IfThenElseZero(useful, common));
    at.set(step.form->result, Range{plain.middle, pick(useful, rest, plain.radius)});
  }
}

/// A GPU may take either row of the quad, or either column. Unless all four lanes are there, the
/// result is undefined.
inline void derivative(const BlockRun& run, const Step& step) {
  const Word apart = step.immediate;
  const QuadShuffle from(~apart, 0);
  const QuadShuffle to(~apart, apart);
  const QuadShuffle other(~0U, 3 - apart);
  for (std::size_t lane = 0; lane < run.count; lane += lanes) {
    const Lanes at{run.words, lane};
    const Range x = at.range(step.operands[0]);
    Range change = to(x) - from(x);
    if (step.form && !step.form->operands[0].is_shared) {
      const Ball form = at.form(step.form->operands[0], ball_of(x));
      Floats error = to(form.radius) + from(form.radius);
      for (const TermSlots& slots : step.form->terms) {
        const Floats term = at.term(slots.operands[0]);
        error = error + (slots.stays ? hn::Abs(to(term) - from(term))
                                     : hn::Abs(to(term)) + hn::Abs(from(term)));
      }
      const Floats middle = to(form.middle) - from(form.middle);
      error = error + (error + hn::Abs(middle)) * real(4 * rounding);
      change = pick(is_finite(change), narrowed(change, widened({middle, middle}, error)), change);
    }
    const Mask present = must(bits_of(at.range(step.operands[1])));
    const Floats absent = most_in_quad(hn::IfThenZeroElse(present, real(1)));
    change = anything_unless(absent == real(0), hull(change, other(change)));
    at.set(step.result, change);
    if (step.form) at.set_form(*step.form, ball_of(change));
  }
}
