// Our operations: what a shader becomes. docs/reference/program-rules.md states their arithmetic.
//
// Code is a flat list in which each operation gives one 32-bit value, once. There are no branches:
// both sides are computed, and `select` keeps one by a mask. Only loops remain.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "program/interface.hpp"
#include "program/sampler.hpp"

/// X(name, number of operands) for each operation that depends on one lane's operands alone.
// clang-format off
#define TOUCHSTONE_ARITHMETIC(X)                                                                  \
  X(copy, 1) X(select, 3)                                                                         \
  /* Floats. */                                                                                   \
  X(add, 2) X(subtract, 2) X(multiply, 2) X(divide, 2) X(square_root, 1) X(negate, 1)             \
  X(absolute, 1) X(minimum, 2) X(maximum, 2) X(floor, 1) X(round_even, 1) X(canonical, 1)         \
  X(sine, 1) X(cosine, 1) X(arc_tangent, 2) X(exp2, 1) X(log2, 1)                                 \
  X(less, 2) X(less_equal, 2) X(equal, 2)                                                         \
  /* Integers and masks. */                                                                       \
  X(add_words, 2) X(subtract_words, 2) X(multiply_words, 2) X(divide_unsigned, 2)                 \
  X(bit_and, 2) X(bit_and_not, 2) X(bit_or, 2) X(bit_xor, 2)                                      \
  X(shift_left, 2) X(shift_right_unsigned, 2) X(shift_right_signed, 2)                            \
  X(less_signed, 2) X(less_unsigned, 2) X(equal_words, 2)                                         \
  /* Conversions. */                                                                              \
  X(from_signed, 1) X(from_unsigned, 1) X(to_signed, 1) X(to_unsigned, 1)                         \
  X(from_half, 1) X(to_half, 1)                                                                   \
  /* Several of the above in one step, still rounded after each. Only `fuse` makes these. */      \
  X(multiply_add, 3) X(multiply_subtract, 3) X(dot2, 4) X(dot3, 6) X(clamp, 3)
// clang-format on

namespace touchstone::program {

enum class Op : std::uint8_t {
#define TOUCHSTONE_NAME(name, operands) name,
  TOUCHSTONE_ARITHMETIC(TOUCHSTONE_NAME)
#undef TOUCHSTONE_NAME
  // The rest are not arithmetic.
  constant,    ///< The immediate.
  input,       ///< The input whose number is the immediate.
  uniform,     ///< The word of the uniforms whose number is the immediate.
  uniform_at,  ///< The word of the uniforms at the immediate plus the operand; 0 past their end.
  derivative,  ///< Of operand 0, where operand 1 is the active mask. The immediate is a Derivative.
  look_up,     ///< Code::look_ups[immediate], on the arguments that it has. Only `texel` uses it.
  texel,       ///< The result of a `look_up` whose number is the immediate.
  loop,        ///< Starts a loop. Its `carry` operations follow at once.
  carry,       ///< Operand 0 on a loop's first turn, and then operand 1 of the turn before.
  repeat,      ///< Ends a loop, which turns again if the operand is set in any lane.
};

constexpr bool is_arithmetic(Op op) { return op < Op::constant; }
inline constexpr std::size_t most_operands = 6;  ///< Of arithmetic.

/// A quad's lanes are its top left, top right, bottom left and bottom right pixels.
enum class Derivative : std::uint8_t { fine_x, fine_y, coarse_x, coarse_y };

/// The two lanes of a quad whose difference is a derivative.
struct LanePair {
  unsigned from, to;
};

constexpr LanePair lanes_of(Derivative kind, unsigned lane) {
  const unsigned step = kind == Derivative::fine_x || kind == Derivative::coarse_x ? 1 : 2;
  const unsigned from = kind == Derivative::fine_x || kind == Derivative::fine_y ? lane & ~step : 0;
  return {from, from + step};
}

/// An operation's place in its Code, which also names its result. After a loop, a value from inside
/// it is that of the last turn.
using Value = std::uint32_t;

/// All code starts with these two constants. The first is also 0 and 0.0.
inline constexpr Value no_lanes = 0;
inline constexpr Value all_lanes = 1;

struct Operation {
  Op op = Op::constant;
  Word immediate = 0;
  std::vector<Value> operands;  ///< Earlier values, but for the second of a `carry`.

  bool operator==(const Operation&) const = default;
};

/// What the source says of an operation. It changes no bit, and only the ranges read it.
struct Origin {
  std::uint32_t line = 0;   ///< 0 if the module does not say.
  bool is_relaxed = false;  ///< Whether it is `mediump` anywhere that it is used.
};

struct Code {
  std::vector<Operation> operations;
  std::vector<Origin> origins;  ///< One for each operation.
  std::vector<LookUp> look_ups;
  std::vector<Value> outputs;  ///< One for each of Interface::outputs.
  Value overrun = no_lanes;    ///< The lanes that were stopped at limits::turns.
};

}  // namespace touchstone::program
