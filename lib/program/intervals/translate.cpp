#include "program/intervals/translate.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "core/invariant.hpp"
#include "program/intervals/hyperbolic.hpp"
#include "program/optimize.hpp"

namespace touchstone::intervals {
namespace {

using program::Argument;
using program::LookUp;
using program::Op;
using program::Operation;
using program::Scalar;
using program::Value;

/// The rule that stands for an operation, and the types on each side of it.
struct Translation {
  Op op;
  Rule rule;
  bool takes_floats;
  bool gives_float;
};

#define TOUCHSTONE_SAME(name, takes, gives) \
  Translation { Op::name, Rule::name, takes, gives }
#define TOUCHSTONE_FLOATS(name) TOUCHSTONE_SAME(name, true, true)
#define TOUCHSTONE_WORDS(name) TOUCHSTONE_SAME(name, false, false)
// clang-format off
constexpr std::array translations{
    TOUCHSTONE_FLOATS(add), TOUCHSTONE_FLOATS(subtract), TOUCHSTONE_FLOATS(multiply),
    TOUCHSTONE_FLOATS(square_root), TOUCHSTONE_FLOATS(negate), TOUCHSTONE_FLOATS(absolute),
    TOUCHSTONE_FLOATS(minimum), TOUCHSTONE_FLOATS(maximum), TOUCHSTONE_FLOATS(floor),
    TOUCHSTONE_FLOATS(round_even), TOUCHSTONE_FLOATS(sine), TOUCHSTONE_FLOATS(cosine),
    TOUCHSTONE_FLOATS(arc_tangent), TOUCHSTONE_FLOATS(exp2), TOUCHSTONE_FLOATS(log2),
    Translation{Op::divide, Rule::multiply, true, true},
    Translation{Op::canonical, Rule::copy, true, true},
    TOUCHSTONE_SAME(less, true, false), TOUCHSTONE_SAME(less_equal, true, false),
    TOUCHSTONE_SAME(equal, true, false), TOUCHSTONE_SAME(to_signed, true, false),
    TOUCHSTONE_SAME(to_unsigned, true, false), TOUCHSTONE_SAME(to_half, true, false),
    TOUCHSTONE_SAME(from_signed, false, true), TOUCHSTONE_SAME(from_unsigned, false, true),
    TOUCHSTONE_SAME(from_half, false, true),
    TOUCHSTONE_WORDS(add_words), TOUCHSTONE_WORDS(subtract_words), TOUCHSTONE_WORDS(multiply_words),
    TOUCHSTONE_WORDS(divide_unsigned), TOUCHSTONE_WORDS(bit_and), TOUCHSTONE_WORDS(bit_and_not),
    TOUCHSTONE_WORDS(bit_or), TOUCHSTONE_WORDS(bit_xor), TOUCHSTONE_WORDS(shift_left),
    TOUCHSTONE_WORDS(shift_right_unsigned), TOUCHSTONE_WORDS(shift_right_signed),
    TOUCHSTONE_WORDS(less_signed), TOUCHSTONE_WORDS(less_unsigned), TOUCHSTONE_WORDS(equal_words),
    TOUCHSTONE_WORDS(constant), TOUCHSTONE_WORDS(uniform_at), TOUCHSTONE_WORDS(loop),
    TOUCHSTONE_WORDS(repeat),
};
// clang-format on
#undef TOUCHSTONE_WORDS
#undef TOUCHSTONE_FLOATS
#undef TOUCHSTONE_SAME

const Translation* translation_of(Op op) {
  const auto found = std::ranges::find(translations, op, &Translation::op);
  return found == translations.end() ? nullptr : &*found;
}

HalfPrecision half_precision(Op op) {
  if (op == Op::divide || op == Op::square_root) return HalfPrecision::quotient;
  return op >= Op::sine && op <= Op::log2 ? HalfPrecision::function : HalfPrecision::rounded;
}

/// The argument that is a look-up's operand number `index`.
Argument argument_at(const LookUp& what, std::size_t index) {
  std::uint32_t left = what.arguments;
  for (; index > 0; --index) left &= left - 1;
  return static_cast<Argument>(std::countr_zero(left));
}

/// The nodes that stand for one value. Those that nothing uses are dropped at the end.
struct Versions {
  NodeId as_float = 0;
  NodeId as_word = 0;
  NodeId reciprocal = 0;
  NodeId as_guard = everywhere;  ///< It is empty wherever the value's own guard is.
  bool is_never_minus_zero = false;
  bool is_plainly_zero = false;  ///< A GPU's compiler can tell that it is 0.
  /// It comes of a division by such a zero. A compiler may drop all that follows, even a `clamp`.
  bool is_undefined = false;
};

/// One of the two products in a mix. A factor that is missing is 1.
struct Weighted {
  std::optional<Value> end;
  std::optional<Value> weight;
};

class Translator {
 public:
  Translator(const Program& program, bool relaxes)
      : interface_(program.interface),
        code_(program.code),
        all_(code_.operations),
        relaxes_(relaxes),
        guards_(program::find_guards(code_)),
        versions_(all_.size()),
        read_as_float_(all_.size()) {}

  Nodes run() && {
    find_float_readers();
    emit(Rule::constant, {}, false, ~0U);
    std::vector<std::pair<Value, NodeId>> made;
    std::vector<std::pair<Value, NodeId>> carries;
    for (Value value = 0; value < all_.size(); ++value) {
      guard_ = versions_[guards_[value]].as_guard;
      line_ = code_.origins[value].line;
      is_relaxed_ = is_relaxed(value);
      made.emplace_back(value, translate(value));
      if (all_[value].op == Op::carry) carries.push_back(made.back());
      // Nothing may come between a loop and its carries.
      if (value + 1 < all_.size() && all_[value + 1].op == Op::carry) continue;
      for (const auto& [original, node] : made) add_versions(original, node);
      made.clear();
    }
    for (const auto& [value, node] : carries) {
      nodes_[node].operands[1] = as(nodes_[node].is_float, all_[value].operands[1]);
    }
    guard_ = everywhere;
    for (Word i = 0; i < code_.outputs.size(); ++i) {
      const bool real = interface_.outputs[i].type == Scalar::real;
      emit(Rule::output, {as(real, code_.outputs[i])}, real, i);
    }
    emit(Rule::output, {as(false, code_.overrun)}, false, static_cast<Word>(code_.outputs.size()));
    return std::move(nodes_);
  }

 private:
  /// A `select` or `carry` has no type of its own, and takes that of what reads it.
  [[nodiscard]] bool takes_float(Value value, std::size_t index) const {
    const Operation& operation = all_[value];
    const Op op = operation.op;
    if (const Translation* known = translation_of(op)) return known->takes_floats;
    if (op == Op::derivative) return index == 0;
    if (op == Op::look_up) {
      const LookUp& what = code_.look_ups[operation.immediate];
      return is_float(argument_at(what, index), what);
    }
    return read_as_float_[value] && op != Op::texel && (op != Op::select || index > 0);
  }

  void find_float_readers() {
    for (std::size_t i = 0; i < code_.outputs.size(); ++i) {
      if (interface_.outputs[i].type == Scalar::real) read_as_float_[code_.outputs[i]] = true;
    }
    std::vector<Value> waiting(all_.size());
    for (Value value = 0; value < all_.size(); ++value) waiting[value] = value;
    while (!waiting.empty()) {
      const Value value = waiting.back();
      waiting.pop_back();
      for (std::size_t i = 0; i < all_[value].operands.size(); ++i) {
        const Value operand = all_[value].operands[i];
        if (read_as_float_[operand] || !takes_float(value, i)) continue;
        read_as_float_[operand] = true;
        waiting.push_back(operand);
      }
    }
  }

  [[nodiscard]] bool is_relaxed(Value value) const {
    return relaxes_ && code_.origins[value].is_relaxed;
  }

  NodeId emit(Rule rule, std::vector<NodeId> operands, bool real, Word immediate = 0) {
    const bool shared = rule < Rule::carry && std::ranges::all_of(operands, [&](NodeId operand) {
                          return nodes_[operand].is_shared;
                        });
    const bool unguarded = shared || rule == Rule::carry || rule == Rule::input;
    nodes_.push_back({rule, immediate, std::move(operands), real, shared,
                      unguarded ? everywhere : guard_, line_});
    return static_cast<NodeId>(nodes_.size() - 1);
  }

  NodeId rounded(NodeId node, HalfPrecision precision = HalfPrecision::rounded) {
    const bool rounds = is_relaxed_ && nodes_[node].is_float && nodes_[node].rule != Rule::relaxed;
    return rounds ? emit(Rule::relaxed, {node}, true, static_cast<Word>(precision)) : node;
  }

  [[nodiscard]] NodeId as(bool real, Value value) const {
    return real ? versions_[value].as_float : versions_[value].as_word;
  }

  /// A division by such a zero has a known sign, as in a `smoothstep` whose width is an `fwidth`.
  [[nodiscard]] bool is_never_minus_zero(const Operation& operation) const {
    const auto& [op, immediate, x] = operation;
    const auto is = [&](std::size_t i) {
      return versions_[operation.operands[i]].is_never_minus_zero;
    };
    if (op == Op::constant) return std::bit_cast<float>(immediate) > 0;
    if (op == Op::add) return is(0) || is(1);
    if (op == Op::subtract || op == Op::square_root) return is(0);
    if (op != Op::multiply) return op == Op::absolute;
    return x[0] == x[1] || (is(0) && is(1) && all_[x[1]].op == Op::constant);
  }

  [[nodiscard]] bool is_plainly_zero(const Operation& operation) const {
    const auto& [op, immediate, x] = operation;
    if (op == Op::constant) return std::bit_cast<float>(immediate) == 0;
    if (op == Op::subtract) return x[0] == x[1];
    return (op == Op::multiply || op == Op::negate || op == Op::absolute) &&
           any_is(x, &Versions::is_plainly_zero);
  }

  [[nodiscard]] bool any_is(const std::vector<Value>& values, bool Versions::*fact) const {
    return std::ranges::any_of(values, [&](Value value) { return versions_[value].*fact; });
  }

  void add_versions(Value value, NodeId node) {
    Versions& versions = versions_[value];
    const bool real = nodes_[node].is_float;
    const NodeId cast = emit(real ? Rule::float_as_bits : Rule::bits_as_float, {node}, !real);
    const Op op = all_[value].op;
    is_relaxed_ = is_relaxed(value);
    versions.as_float = rounded(real ? node : cast, half_precision(op));
    versions.as_word = real ? cast : node;
    const std::vector<Value>& operands = all_[value].operands;
    versions.is_plainly_zero = is_plainly_zero(all_[value]);
    versions.is_never_minus_zero = !versions.is_plainly_zero && is_never_minus_zero(all_[value]);
    versions.is_undefined = any_is(operands, &Versions::is_undefined) ||
                            (op == Op::divide && versions_[operands[1]].is_plainly_zero);
    versions.reciprocal =
        emit(Rule::reciprocal, {versions.as_float}, true, versions.is_never_minus_zero ? 1 : 0);
    if (value == program::all_lanes) return;
    const NodeId outer = std::exchange(guard_, everywhere);
    versions.as_guard = outer == everywhere || nodes_[node].is_shared
                            ? versions.as_word
                            : emit(Rule::bit_and, {outer, versions.as_word}, false);
  }

  NodeId translate(Value value) {
    const auto& [op, immediate, operands] = all_[value];
    if (op == Op::input) {
      const bool real = interface_.inputs[immediate].type == Scalar::real;
      return emit(Rule::input, {}, real, immediate);
    }
    if (op == Op::uniform) return emit(Rule::uniform_at, {as(false, 0)}, false, immediate);
    if (op == Op::texel) {
      const bool real = gives_floats(code_.look_ups[all_[operands[0]].immediate], interface_);
      return emit(Rule::texel, {as(false, operands[0])}, real, immediate);
    }
    const bool real = read_as_float_[value];
    if (op == Op::carry) return emit(Rule::carry, {as(real, operands[0]), 0}, real);
    std::vector<NodeId> x;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      x.push_back(as(takes_float(value, i), operands[i]));
    }
    if (op == Op::look_up) return emit(Rule::look_up, x, false, immediate);
    if (op == Op::select) {
      return emit(real ? Rule::choose : Rule::choose_words, {x[1], x[2], x[0]}, real);
    }
    if (op == Op::copy || op == Op::canonical) return x[0];
    if (op == Op::divide) {
      x[1] = versions_[operands[1]].reciprocal;
      nodes_[x[1]].line = line_;
    }
    const bool alike = x.size() == 2 && x[0] == x[1];
    for (NodeId& operand : x) operand = rounded(operand);
    if (op == Op::derivative) {
      const Word apart = lanes_of(static_cast<program::Derivative>(immediate), 0).to;
      return emit(Rule::derivative, x, true, apart);
    }
    if (alike && op == Op::multiply) return emit(Rule::square, {x[0]}, true);
    if (alike && op == Op::equal) return emit(Rule::is_number, {x[0]}, false);
    if (const auto node = idiom(all_[value], x)) return *node;
    const Translation* const known = translation_of(op);
    invariant(known != nullptr);
    const NodeId node = emit(known->rule, x, known->gives_float, immediate);
    const std::optional<Hyperbolic> call = find_hyperbolic(code_, value);
    return call ? emit(Rule::unstable, {node, error_of(*call)}, true) : node;
  }

  /// Operand `index` of the value, if that is an `op`.
  [[nodiscard]] std::optional<Value> part(Value value, Op op, std::size_t index) const {
    return all_[value].op == op ? std::optional(all_[value].operands[index]) : std::nullopt;
  }

  [[nodiscard]] bool is_constant(std::optional<Value> value, float number) const {
    return value && all_[*value].op == Op::constant &&
           all_[*value].immediate == std::bit_cast<Word>(number);
  }

  std::optional<NodeId> idiom(const Operation& operation, const std::vector<NodeId>& x) {
    if (x.size() != 2) return std::nullopt;
    const Op op = operation.op;
    const Value a = operation.operands[0];
    const Value b = operation.operands[1];
    if (op == Op::subtract && part(b, Op::floor, 0) == a) return emit(Rule::fraction, x, true);
    if (op == Op::minimum && all_[a].op == Op::maximum && !versions_[a].is_undefined) {
      const std::vector<Value>& inner = all_[a].operands;
      const NodeId raised = emit(Rule::maximum, {as(true, inner[0]), as(true, inner[1])}, true, 1);
      return emit(Rule::minimum, {raised, x[1]}, true);
    }
    for (const auto& [first, second] : {std::pair(a, b), std::pair(b, a)}) {
      if (op == Op::equal) {
        if (const auto node = unchanged_by_clamp(first, second)) return node;
      } else if (op == Op::multiply) {
        if (const auto node = ease(first, second)) return node;
      } else if (op == Op::add) {
        if (const auto node = mix(first, second, x)) return node;
      }
    }
    return std::nullopt;
  }

  /// x == clamp(x, low, high).
  std::optional<NodeId> unchanged_by_clamp(Value x, Value clamped) {
    const auto raised = part(clamped, Op::minimum, 0);
    if (!raised || part(*raised, Op::maximum, 0) != x || is_relaxed_) return std::nullopt;
    const NodeId low = as(true, all_[*raised].operands[1]);
    const NodeId high = as(true, all_[clamped].operands[1]);
    // With limits in the wrong order it is undefined.
    const NodeId above = emit(Rule::less_equal, {low, as(true, x)}, false);
    return emit(Rule::bit_and, {above, emit(Rule::less_equal, {as(true, x), high}, false)}, false);
  }

  /// t * t * (3 - t * 2), where t is clamp(x, 0, 1).
  std::optional<NodeId> ease(Value squared, Value rest) {
    const auto t = part(squared, Op::multiply, 0);
    const auto twice = part(rest, Op::subtract, 1);
    if (!t || !twice || is_relaxed_ || versions_[*t].is_undefined) return std::nullopt;
    const auto raised = part(*t, Op::minimum, 0);
    const bool matches =
        part(squared, Op::multiply, 1) == t && is_constant(part(rest, Op::subtract, 0), 3) &&
        part(*twice, Op::multiply, 0) == t && is_constant(part(*twice, Op::multiply, 1), 2) &&
        is_constant(part(*t, Op::minimum, 1), 1) && is_constant(part(*raised, Op::maximum, 1), 0);
    return matches ? std::optional(emit(Rule::eased, {as(true, *t)}, true)) : std::nullopt;
  }

  /// The ways to read a value as a product. The optimizer leaves out a factor of 1.
  [[nodiscard]] std::vector<Weighted> as_products(Value value) const {
    const std::vector<Value>& x = all_[value].operands;
    std::vector<Weighted> ways;
    if (all_[value].op == Op::multiply) ways = {{x[1], x[0]}, {x[0], x[1]}};
    ways.push_back({value, std::nullopt});
    ways.push_back({std::nullopt, value});
    return ways;
  }

  /// Whether the weights are 1 - a and a. The optimizer has worked out those of a constant share,
  /// which matters only above a half: up to there, the errors of the sum cover those of a mix.
  [[nodiscard]] bool are_ends_of_mix(const Weighted& from, const Weighted& to) const {
    if (!from.weight) return false;
    if (is_constant(part(*from.weight, Op::subtract, 0), 1)) {
      return part(*from.weight, Op::subtract, 1) == to.weight;
    }
    if (!from.end || !to.end || (to.weight && all_[*to.weight].op != Op::constant)) return false;
    const float share = to.weight ? std::bit_cast<float>(all_[*to.weight].immediate) : 1;
    return share > 0.5F && is_constant(from.weight, 1 - share);
  }

  /// x * (1 - a) + y * a.
  std::optional<NodeId> mix(Value first, Value second, const std::vector<NodeId>& products) {
    const auto factor = [&](std::optional<Value> value) {
      return value ? as(true, *value) : constant(1);
    };
    for (const Weighted& from : as_products(first)) {
      for (const Weighted& to : as_products(second)) {
        if (!are_ends_of_mix(from, to)) continue;
        return emit(Rule::mixed,
                    {rounded(emit(Rule::add, products, true)), factor(from.end), factor(to.end),
                     factor(to.weight)},
                    true);
      }
    }
    return std::nullopt;
  }

  NodeId constant(float number) {
    const NodeId bits = emit(Rule::constant, {}, false, std::bit_cast<Word>(number));
    return emit(Rule::bits_as_float, {bits}, true);
  }

  NodeId with_constant(Rule rule, NodeId x, float number) {
    return emit(rule, {x, constant(number)}, true);
  }

  /// What the formula that Vulkan allows may lose. It reaches 1 where that fails altogether.
  NodeId error_of(const Hyperbolic& call) {
    const NodeId x = as(true, call.x);
    const auto squared = [&](float scale) {
      return emit(Rule::square, {with_constant(Rule::multiply, x, scale)}, true);
    };
    switch (call.function) {
      case Hyperbolic::Function::acosh:  // In log(x + sqrt(x * x - 1)), the square overflows.
        return squared(is_relaxed_ ? 1.0F / 240 : 0x1p-63F);
      case Hyperbolic::Function::asinh:  // In log(x + sqrt(x * x + 1)), the sum cancels.
        return squared(is_relaxed_ ? 0x1p-2F : 0x1p-9F);
      case Hyperbolic::Function::tanh:  // In sinh(x) / cosh(x), both overflow.
        break;
    }
    const NodeId size = emit(Rule::absolute, {x}, true);
    const NodeId excess = with_constant(Rule::subtract, size, is_relaxed_ ? 10 : 87);
    return emit(Rule::exp2, {with_constant(Rule::multiply, excess, 32)}, true);
  }

  const program::Interface& interface_;
  const program::Code& code_;
  const std::vector<Operation>& all_;
  bool relaxes_;
  std::vector<Value> guards_;
  std::vector<Versions> versions_;
  std::vector<bool> read_as_float_;
  Nodes nodes_;
  // Of the operation that is being translated.
  NodeId guard_ = everywhere;
  std::uint32_t line_ = 0;
  bool is_relaxed_ = false;
};

}  // namespace

Nodes translate(const Program& program, bool relaxes) { return Translator(program, relaxes).run(); }

}  // namespace touchstone::intervals
