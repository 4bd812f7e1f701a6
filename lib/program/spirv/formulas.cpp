#include "program/spirv/formulas.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <span>
#include <spirv/unified1/spirv.hpp>

namespace touchstone::program::spirv {
namespace {

using R = Real;
using B = Bits;

R exp(R x) { return (x * 1.44269502F).then(Op::exp2); }
R log(R x) { return x.then(Op::log2) * 0.693147182F; }
R cosine_of(R sine) { return sqrt((1 - sine) * (1 + sine)); }
B ordered(R a, R b) { return (a == a) & (b == b); }

B magnitude(B a) { return select(a < 0, 0 - a, a); }
B least(B a, B b) { return select(b < a, b, a); }
B most(B a, B b) { return select(a < b, b, a); }
B least_unsigned(B a, B b) { return select(below(b, a), b, a); }
B most_unsigned(B a, B b) { return select(below(a, b), b, a); }

B quotient(B a, B b) {
  const B size = magnitude(a).then(Op::divide_unsigned, magnitude(b));
  return select(b == 0, size, select((a ^ b) < 0, 0 - size, size));
}

B modulo(B a, B b) {
  const B rest = a - quotient(a, b) * b;
  return select(((rest ^ b) < 0) & ~(rest == 0), rest + b, rest);
}

B high_product(B a, B b) {
  const B middle = (a >> 16) * (b & 0xffff) + (((a & 0xffff) * (b & 0xffff)) >> 16);
  const B other = (a & 0xffff) * (b >> 16) + (middle & 0xffff);
  return (a >> 16) * (b >> 16) + (middle >> 16) + (other >> 16);
}

B high_product_signed(B a, B b) { return high_product(a, b) - (b & (a < 0)) - (a & (b < 0)); }
B carry(B a, B b) { return below(a + b, a) & 1; }
B borrow(B a, B b) { return below(a, b) & 1; }

B count_bits(B a) {
  a = a - ((a >> 1) & 0x55555555);
  a = (a & 0x33333333) + ((a >> 2) & 0x33333333);
  return (((a + (a >> 4)) & 0x0f0f0f0f) * 0x01010101) >> 24;
}

B highest_bit(B a) {
  for (Word by = 1; by < 32; by *= 2) a = a | (a >> by);
  return count_bits(a) - 1;
}

B reverse_bits(B a) {
  for (Word by = 16, low = 0xffff; by > 0; by /= 2, low ^= low << by) {
    a = ((a >> by) & low) | ((a & low) << by);
  }
  return a;
}

B low_bits(B count) {
  return select(below(count, count.with(32)), (1 << count) - 1, count.with(~0U));
}

B insert_bits(B base, B field, B offset, B count) {
  return base ^ ((base ^ (field << offset)) & (low_bits(count) << offset));
}

B extract_signed(B base, B offset, B count) {
  const B mask = low_bits(count);
  const B sign = mask ^ (mask >> 1);
  return (((base >> offset) & mask) ^ sign) - sign;
}

/// By three normal powers of two, in an order in which only a result of 0 is rounded twice.
R scale(R x, B exponent) {
  const auto limited = [](B e, Word low) { return least(most(e, e.with(0 - low)), e.with(127)); };
  const B last = limited(exponent, 126);
  const B middle = limited(exponent - last, 102);
  const B first = limited(exponent - last - middle, 102);
  for (const B step : {first, middle, last}) x = x * ((step + 127) << 23).real();
  return x;
}

B has_exponent(R x) { return (0 < abs(x)) & (abs(x) <= 0x1.fffffep127F); }
B is_denormal(R x) { return abs(x) < 0x1p-126F; }
B normal_bits(R x) { return select(is_denormal(x), x * 0x1p23F, x).bits(); }

R significand(R x) {
  return select(has_exponent(x), ((normal_bits(x) & 0x807fffff) | 0x3f000000).real(), x);
}

B exponent_of(R x) {
  return (((normal_bits(x) >> 23) & 0xff) - 126 - (is_denormal(x) & 23)) & has_exponent(x);
}

R smooth_step(R low, R high, R x) {
  const R t = clamp((x - low) / (high - low), 0, 1);
  return t * t * (3 - 2 * t);
}

R inverse_sinh(R x) {
  const R size = log(abs(x) + sqrt(x * x + 1));
  return select(x < 0, -size, size);
}

template <typename Result, typename... Terms>
constexpr std::size_t operands_of(Result (*)(Terms...)) {
  return sizeof...(Terms);
}

template <auto function, std::size_t... i>
Value call(const std::array<Component, 4>& x, std::index_sequence<i...>) {
  return function(x[i]...).value;
}

template <auto function>
Value apply(const std::array<Component, 4>& x) {
  return call<function>(x, std::make_index_sequence<operands_of(function)>());
}

template <typename Lambda>
Value apply_lambda(const std::array<Component, 4>& x) {
  return apply<+Lambda()>(x);
}

template <auto first>
constexpr Formula is(Word instruction) {
  return {instruction, operands_of(first), apply<first>};
}

template <typename Lambda>
constexpr Formula is(Word instruction, Lambda lambda) {
  return {instruction, operands_of(+lambda), apply_lambda<Lambda>};
}

template <auto first, auto second>
constexpr Formula are(Word instruction) {
  return {instruction, operands_of(first), apply<first>, apply<second>};
}

template <Op op>
B unary(B a) {
  return a.then(op);
}

template <Op op>
B binary(B a, B b) {
  return a.then(op, b);
}

B differ(B a, B b) { return ~(a == b); }
R fractional(R x) { return x - trunc(x); }
R clamped(R x, R low, R high) { return clamp(x, low, high); }

constexpr std::array core_formulas{
    is<binary<Op::add>>(spv::OpFAdd),
    is<binary<Op::subtract>>(spv::OpFSub),
    is<binary<Op::multiply>>(spv::OpFMul),
    is<binary<Op::multiply>>(spv::OpVectorTimesScalar),
    is<binary<Op::multiply>>(spv::OpMatrixTimesScalar),
    is<binary<Op::divide>>(spv::OpFDiv),
    is<unary<Op::negate>>(spv::OpFNegate),
    is(spv::OpFMod, [](R a, R b) { return a - b * floor(a / b); }),
    is(spv::OpFRem, [](R a, R b) { return a - b * trunc(a / b); }),
    is<select<B>>(spv::OpSelect),

    is<binary<Op::equal>>(spv::OpFOrdEqual),
    is<binary<Op::less>>(spv::OpFOrdLessThan),
    is<binary<Op::less_equal>>(spv::OpFOrdLessThanEqual),
    is(spv::OpFOrdGreaterThan, [](R a, R b) { return b < a; }),
    is(spv::OpFOrdGreaterThanEqual, [](R a, R b) { return b <= a; }),
    is(spv::OpFOrdNotEqual, [](R a, R b) { return ordered(a, b) & ~(a == b); }),
    is(spv::OpFUnordEqual, [](R a, R b) { return ~ordered(a, b) | (a == b); }),
    is(spv::OpFUnordNotEqual, [](R a, R b) { return ~(a == b); }),
    is(spv::OpFUnordLessThan, [](R a, R b) { return ~(b <= a); }),
    is(spv::OpFUnordLessThanEqual, [](R a, R b) { return ~(b < a); }),
    is(spv::OpFUnordGreaterThan, [](R a, R b) { return ~(a <= b); }),
    is(spv::OpFUnordGreaterThanEqual, [](R a, R b) { return ~(a < b); }),
    is(spv::OpIsNan, [](R a) { return ~(a == a); }),
    is(spv::OpIsInf, [](R a) { return 0x1.fffffep127F < abs(a); }),

    is<binary<Op::add_words>>(spv::OpIAdd),
    is<binary<Op::subtract_words>>(spv::OpISub),
    is<binary<Op::multiply_words>>(spv::OpIMul),
    is<binary<Op::divide_unsigned>>(spv::OpUDiv),
    is(spv::OpSNegate, [](B a) { return 0 - a; }),
    is<quotient>(spv::OpSDiv),
    is<modulo>(spv::OpSMod),
    is(spv::OpSRem, [](B a, B b) { return a - quotient(a, b) * b; }),
    is(spv::OpUMod, [](B a, B b) { return a - a.then(Op::divide_unsigned, b) * b; }),
    are<binary<Op::add_words>, carry>(spv::OpIAddCarry),
    are<binary<Op::subtract_words>, borrow>(spv::OpISubBorrow),
    are<binary<Op::multiply_words>, high_product>(spv::OpUMulExtended),
    are<binary<Op::multiply_words>, high_product_signed>(spv::OpSMulExtended),

    is<binary<Op::equal_words>>(spv::OpIEqual),
    is<binary<Op::equal_words>>(spv::OpLogicalEqual),
    is<differ>(spv::OpINotEqual),
    is<differ>(spv::OpLogicalNotEqual),
    is<binary<Op::less_signed>>(spv::OpSLessThan),
    is(spv::OpSGreaterThan, [](B a, B b) { return b < a; }),
    is(spv::OpSLessThanEqual, [](B a, B b) { return ~(b < a); }),
    is(spv::OpSGreaterThanEqual, [](B a, B b) { return ~(a < b); }),
    is<below>(spv::OpULessThan),
    is(spv::OpUGreaterThan, [](B a, B b) { return below(b, a); }),
    is(spv::OpULessThanEqual, [](B a, B b) { return ~below(b, a); }),
    is(spv::OpUGreaterThanEqual, [](B a, B b) { return ~below(a, b); }),

    is<binary<Op::bit_and>>(spv::OpBitwiseAnd),
    is<binary<Op::bit_and>>(spv::OpLogicalAnd),
    is<binary<Op::bit_or>>(spv::OpBitwiseOr),
    is<binary<Op::bit_or>>(spv::OpLogicalOr),
    is<binary<Op::bit_xor>>(spv::OpBitwiseXor),
    is(spv::OpNot, [](B a) { return ~a; }),
    is(spv::OpLogicalNot, [](B a) { return ~a; }),
    is<binary<Op::shift_left>>(spv::OpShiftLeftLogical),
    is<binary<Op::shift_right_unsigned>>(spv::OpShiftRightLogical),
    is<shift_signed>(spv::OpShiftRightArithmetic),
    is<count_bits>(spv::OpBitCount),
    is<reverse_bits>(spv::OpBitReverse),
    is<insert_bits>(spv::OpBitFieldInsert),
    is<extract_signed>(spv::OpBitFieldSExtract),
    is(spv::OpBitFieldUExtract,
       [](B a, B offset, B count) { return (a >> offset) & low_bits(count); }),

    is<unary<Op::from_signed>>(spv::OpConvertSToF),
    is<unary<Op::from_unsigned>>(spv::OpConvertUToF),
    is<unary<Op::to_signed>>(spv::OpConvertFToS),
    is<unary<Op::to_unsigned>>(spv::OpConvertFToU),
    is(spv::OpQuantizeToF16,
       [](R a) {
         const R half = a.then(Op::to_half).then(Op::from_half);
         return select(abs(half) < 0x1p-14F, half * 0, half);
       }),
};

constexpr std::array glsl_formulas{
    is<unary<Op::round_even>>(GLSLstd450Round),
    is<unary<Op::round_even>>(GLSLstd450RoundEven),
    is<trunc>(GLSLstd450Trunc),
    is<floor>(GLSLstd450Floor),
    is(GLSLstd450Ceil, [](R x) { return -floor(-x); }),
    is(GLSLstd450Fract, [](R x) { return x - floor(x); }),
    is<abs>(GLSLstd450FAbs),
    is<magnitude>(GLSLstd450SAbs),
    is(GLSLstd450FSign,
       [](R x) { return select(0 < x, x.with(1), select(x < 0, x.with(-1), x.with(0))); }),
    is(GLSLstd450SSign, [](B x) { return (x < 0) - (0 < x); }),
    are<fractional, trunc>(GLSLstd450Modf),
    are<fractional, trunc>(GLSLstd450ModfStruct),
    are<significand, exponent_of>(GLSLstd450Frexp),
    are<significand, exponent_of>(GLSLstd450FrexpStruct),
    is<scale>(GLSLstd450Ldexp),

    is(GLSLstd450Radians, [](R x) { return x * 0.0174532924F; }),
    is(GLSLstd450Degrees, [](R x) { return x * 57.2957802F; }),
    is<unary<Op::sine>>(GLSLstd450Sin),
    is<unary<Op::cosine>>(GLSLstd450Cos),
    is(GLSLstd450Tan, [](R x) { return x.then(Op::sine) / x.then(Op::cosine); }),
    is(GLSLstd450Asin, [](R x) { return x.then(Op::arc_tangent, cosine_of(x)); }),
    is(GLSLstd450Acos, [](R x) { return cosine_of(x).then(Op::arc_tangent, x); }),
    is(GLSLstd450Atan, [](R x) { return x.then(Op::arc_tangent, x.with(1)); }),
    is<binary<Op::arc_tangent>>(GLSLstd450Atan2),
    is(GLSLstd450Sinh, [](R x) { return (exp(x) - exp(-x)) * 0.5F; }),
    is(GLSLstd450Cosh, [](R x) { return (exp(x) + exp(-x)) * 0.5F; }),
    is(GLSLstd450Tanh, [](R x) { return 1 - 2 / (exp(x + x) + 1); }),
    is<inverse_sinh>(GLSLstd450Asinh),
    is(GLSLstd450Acosh, [](R x) { return log(x + sqrt(x - 1) * sqrt(x + 1)); }),
    is(GLSLstd450Atanh, [](R x) { return log((1 + x) / (1 - x)) * 0.5F; }),
    is(GLSLstd450Pow, [](R x, R y) { return (y * x.then(Op::log2)).then(Op::exp2); }),
    is<exp>(GLSLstd450Exp),
    is<log>(GLSLstd450Log),
    is<unary<Op::exp2>>(GLSLstd450Exp2),
    is<unary<Op::log2>>(GLSLstd450Log2),
    is<sqrt>(GLSLstd450Sqrt),
    is(GLSLstd450InverseSqrt, [](R x) { return 1 / sqrt(x); }),

    is<binary<Op::minimum>>(GLSLstd450FMin),
    is<binary<Op::minimum>>(GLSLstd450NMin),
    is<binary<Op::maximum>>(GLSLstd450FMax),
    is<binary<Op::maximum>>(GLSLstd450NMax),
    is<clamped>(GLSLstd450FClamp),
    is<clamped>(GLSLstd450NClamp),
    is<least>(GLSLstd450SMin),
    is<most>(GLSLstd450SMax),
    is<least_unsigned>(GLSLstd450UMin),
    is<most_unsigned>(GLSLstd450UMax),
    is(GLSLstd450SClamp, [](B x, B low, B high) { return least(most(x, low), high); }),
    is(GLSLstd450UClamp,
       [](B x, B low, B high) { return least_unsigned(most_unsigned(x, low), high); }),
    is(GLSLstd450FMix, [](R x, R y, R a) { return x * (1 - a) + y * a; }),
    is(GLSLstd450Step, [](R edge, R x) { return select(x < edge, x.with(0), x.with(1)); }),
    is<smooth_step>(GLSLstd450SmoothStep),
    is(GLSLstd450Fma, [](R a, R b, R c) { return a * b + c; }),

    is(GLSLstd450FindILsb, [](B a) { return highest_bit(a & (0 - a)); }),
    is(GLSLstd450FindSMsb, [](B a) { return highest_bit(a ^ (a < 0)); }),
    is<highest_bit>(GLSLstd450FindUMsb),
};

const Formula* find(std::span<const Formula> all, Word instruction) {
  const auto found = std::find_if(
      all.begin(), all.end(), [&](const Formula& one) { return one.instruction == instruction; });
  return found == all.end() ? nullptr : &*found;
}

}  // namespace

const Formula* core_formula(Word opcode) { return find(core_formulas, opcode); }
const Formula* glsl_formula(Word instruction) { return find(glsl_formulas, instruction); }

}  // namespace touchstone::program::spirv
