// Code as the ranges need it: each value is known to be a float or a word, and the idioms whose
// ranges are narrower than their parts' are single operations.
#pragma once

#include <cstdint>
#include <vector>

#include "program/program.hpp"

namespace touchstone::intervals {

using program::Word;

/// X(name) for each rule that gives a float, and is close to linear in its first one or two
/// operands.
// clang-format off
#define TOUCHSTONE_SMOOTH_RULES(X)                                                              \
  X(add) X(subtract) X(multiply) X(minimum) X(maximum)                                          \
  X(fraction) /* x - floor(x), given both. */                                                   \
  X(choose)   /* Of two floats, by a mask. */                                                   \
  X(square) X(reciprocal) X(square_root) X(negate) X(absolute)                                  \
  X(sine) X(cosine) X(exp2) X(log2)                                                             \
  X(mixed)    /* x * (1 - a) + y * a, given that, x, y and a. A GPU has other formulas. */      \
  X(eased)    /* t * t * (3 - 2 * t), of a t from 0 to 1. */                                    \
  X(unstable) /* A value, and how far off a GPU's formula may be. From 1 on, it fails. */       \
  X(relaxed)  /* What a float may become in 16 bits. */

/// X(name) for each other rule that depends on one lane's operands alone.
#define TOUCHSTONE_OTHER_RULES(X)                                                               \
  X(arc_tangent) X(floor) X(round_even) X(less) X(less_equal) X(equal) X(is_number)             \
  X(bits_as_float) X(float_as_bits) X(from_signed) X(from_unsigned) X(to_signed)                \
  X(to_unsigned) X(from_half) X(to_half)                                                        \
  X(choose_words) X(add_words) X(subtract_words) X(multiply_words) X(divide_unsigned)           \
  X(bit_and) X(bit_and_not) X(bit_or) X(bit_xor) X(shift_left) X(shift_right_unsigned)          \
  X(shift_right_signed) X(less_signed) X(less_unsigned) X(equal_words)                          \
  X(constant) X(uniform_at) X(copy)                                                             \
  X(carry) /* See Plan. */
// clang-format on

/// Most are the Op of the same name.
enum class Rule : std::uint8_t {
#define TOUCHSTONE_NAME(name) name,
  TOUCHSTONE_SMOOTH_RULES(TOUCHSTONE_NAME) TOUCHSTONE_OTHER_RULES(TOUCHSTONE_NAME)
#undef TOUCHSTONE_NAME
      input,
  output,
  derivative,  ///< The immediate is how many lanes apart its two pixels are.
  look_up,
  texel,
  loop,
  repeat,
  jump_if_none,  ///< Only a Plan has it.
};

/// How many of a rule's first operands pass their error terms on to it.
constexpr std::size_t smooth_operands(Rule rule) {
  return rule < Rule::square ? 2 : rule < Rule::arc_tangent ? 1 : 0;
}

/// What Vulkan lets an operation lose in 16 bits: the immediate of the `relaxed` after it.
enum class HalfPrecision : std::uint8_t { rounded, quotient, function };

/// A place in Nodes.
using NodeId = std::uint32_t;

/// The constant mask of all lanes.
inline constexpr NodeId everywhere = 0;

struct Node {
  Rule rule = Rule::constant;
  /// As the operation's. For a `reciprocal`, whether a zero is +0; for a `maximum`, whether it
  /// drops a NaN in its first operand.
  Word immediate = 0;
  std::vector<NodeId> operands{};
  bool is_float = false;
  bool is_shared = false;         ///< It depends only on constants and uniforms.
  NodeId guard = everywhere;      ///< An earlier mask, outside which it matters to no output.
  std::uint32_t line = 0;         ///< In the source; 0 if it is not known.
  NodeId loop_end = 0;            ///< The `repeat` of the innermost loop around it, if any.
  bool feeds_number = false;      ///< Whether an output other than a mask depends on it.
  bool feeds_derivative = false;  ///< And so matters in helpers too.
};

/// An `output` comes last for each of Interface::outputs, and then one for Code::overrun.
using Nodes = std::vector<Node>;

/// With `relaxes`, what the source calls `mediump` may be computed in 16 bits.
Nodes to_nodes(const Program& program, bool relaxes);

/// Whether a look-up gives floats, and whether an argument of it is one.
bool gives_floats(const program::LookUp& what, const program::Interface& interface);
bool is_float(program::Argument argument, const program::LookUp& what);

}  // namespace touchstone::intervals
