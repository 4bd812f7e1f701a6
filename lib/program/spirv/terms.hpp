// Values with operators, so that a formula reads as mathematics and emits its operations.
#pragma once

#include <bit>

#include "program/builder.hpp"

namespace touchstone::program::spirv {

struct Real;

/// An integer or a mask. Comparisons are signed, and >> is not.
struct Bits {
  Builder* builder;
  Value value;

  [[nodiscard]] Bits with(Word constant) const { return {builder, builder->constant(constant)}; }
  [[nodiscard]] Bits then(Op op) const { return {builder, builder->emit(op, {value})}; }
  [[nodiscard]] Bits then(Op op, Bits b) const {
    return {builder, builder->emit(op, {value, b.value})};
  }
  /// The same bits.
  [[nodiscard]] Real real() const;
};

struct Real {
  Builder* builder;
  Value value;

  [[nodiscard]] Real with(float constant) const {
    return {builder, builder->constant(std::bit_cast<Word>(constant))};
  }
  [[nodiscard]] Real then(Op op) const { return {builder, builder->emit(op, {value})}; }
  [[nodiscard]] Real then(Op op, Real b) const {
    return {builder, builder->emit(op, {value, b.value})};
  }
  /// The result of an operation that gives no float.
  [[nodiscard]] Bits to(Op op) const { return {builder, builder->emit(op, {value})}; }
  [[nodiscard]] Bits to(Op op, Real b) const {
    return {builder, builder->emit(op, {value, b.value})};
  }
  /// The same bits, but one pattern for every NaN.
  [[nodiscard]] Bits bits() const { return to(Op::canonical); }
};

inline Real Bits::real() const { return {builder, value}; }

#define TOUCHSTONE_OPERATOR(Result, Term, Constant, symbol, method, op)                     \
  inline Result operator symbol(Term a, Term b) { return a.method(Op::op, b); }             \
  inline Result operator symbol(Term a, Constant b) { return a.method(Op::op, a.with(b)); } \
  inline Result operator symbol(Constant a, Term b) { return b.with(a).method(Op::op, b); }
TOUCHSTONE_OPERATOR(Real, Real, float, +, then, add)
TOUCHSTONE_OPERATOR(Real, Real, float, -, then, subtract)
TOUCHSTONE_OPERATOR(Real, Real, float, *, then, multiply)
TOUCHSTONE_OPERATOR(Real, Real, float, /, then, divide)
TOUCHSTONE_OPERATOR(Bits, Real, float, <, to, less)
TOUCHSTONE_OPERATOR(Bits, Real, float, <=, to, less_equal)
TOUCHSTONE_OPERATOR(Bits, Real, float, ==, to, equal)
TOUCHSTONE_OPERATOR(Bits, Bits, Word, +, then, add_words)
TOUCHSTONE_OPERATOR(Bits, Bits, Word, -, then, subtract_words)
TOUCHSTONE_OPERATOR(Bits, Bits, Word, *, then, multiply_words)
TOUCHSTONE_OPERATOR(Bits, Bits, Word, &, then, bit_and)
TOUCHSTONE_OPERATOR(Bits, Bits, Word, |, then, bit_or)
TOUCHSTONE_OPERATOR(Bits, Bits, Word, ^, then, bit_xor)
TOUCHSTONE_OPERATOR(Bits, Bits, Word, <<, then, shift_left)
TOUCHSTONE_OPERATOR(Bits, Bits, Word, >>, then, shift_right_unsigned)
TOUCHSTONE_OPERATOR(Bits, Bits, Word, <, then, less_signed)
TOUCHSTONE_OPERATOR(Bits, Bits, Word, ==, then, equal_words)
#undef TOUCHSTONE_OPERATOR

inline Real operator-(Real a) { return a.then(Op::negate); }
inline Bits operator~(Bits a) { return a.with(~0U).then(Op::bit_and_not, a); }

template <typename Term>
Term select(Bits mask, Term yes, Term no) {
  return {mask.builder, mask.builder->select(mask.value, yes.value, no.value)};
}

inline Real abs(Real x) { return x.then(Op::absolute); }
inline Real sqrt(Real x) { return x.then(Op::square_root); }
inline Real floor(Real x) { return x.then(Op::floor); }
inline Real trunc(Real x) { return select(x < 0, -floor(-x), floor(x)); }
inline Real clamp(Real x, Real low, Real high) {
  return x.then(Op::maximum, low).then(Op::minimum, high);
}
inline Real clamp(Real x, float low, float high) { return clamp(x, x.with(low), x.with(high)); }
inline Bits below(Bits a, Bits b) { return a.then(Op::less_unsigned, b); }
inline Bits shift_signed(Bits a, Bits by) { return a.then(Op::shift_right_signed, by); }

}  // namespace touchstone::program::spirv
