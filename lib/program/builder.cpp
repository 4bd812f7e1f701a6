#include "program/builder.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "program/limits.hpp"
#include "program/scalar.hpp"

namespace touchstone::program {
namespace {

constexpr Word one = std::bit_cast<Word>(1.0F);

/// How far back a search through masks goes. It keeps the time for each operation constant.
constexpr std::size_t reach = 48;

std::uint64_t hash_of(const Operation& operation) {
  std::uint64_t hash = static_cast<std::uint64_t>(operation.op) << 32 | operation.immediate;
  for (const Value operand : operation.operands) {
    hash = std::rotl(hash * 0x9e3779b97f4a7c15, 29) + operand;
  }
  return std::rotl(hash * 0x9e3779b97f4a7c15, 29);
}

bool commutes(Op op) {
  return op == Op::add || op == Op::multiply || op == Op::add_words || op == Op::multiply_words;
}

/// Whether it is a power of two whose reciprocal is normal too.
bool has_exact_reciprocal(Word bits) {
  const Word exponent = bits >> 23 & 0xff;
  return (bits & 0x7fffff) == 0 && exponent >= 1 && exponent <= 253;
}

}  // namespace

Builder::Builder(Optimization optimization) : optimization_(optimization) {
  constant(0);
  constant(~0U);
}

Value Builder::emit(Op op, std::vector<Value> operands, Word immediate) {
  Operation operation{op, immediate, std::move(operands)};
  if (op == Op::loop || op == Op::carry || op == Op::repeat) return append(std::move(operation));
  if (optimizes() && is_arithmetic(op)) {
    std::vector<Value>& x = operation.operands;
    if (const auto bits = folded(operation)) return constant(*bits);
    if (op == Op::divide && has_exact_reciprocal(known(x[1]).value_or(0))) {
      return emit(Op::multiply, {x[0], constant(compute(Op::divide, {one, *known(x[1])}))});
    }
    if (const Operation& last = code_.operations[x.back()];
        op == Op::select && last.op == op && last.operands[0] == x[0]) {
      x[2] = last.operands[2];
    }
    // Constants go last, and other operands in order.
    const auto rank = [&](Value value) { return std::pair(known(value).has_value(), value); };
    if (commutes(op) && rank(x[1]) < rank(x[0])) std::swap(x[0], x[1]);
    if (const auto value = simplified(operation)) return *value;
  }
  if (!optimizes() && op != Op::constant) return append(std::move(operation));
  const std::uint64_t hash = hash_of(operation);
  for (auto [at, end] = by_hash_.equal_range(hash); at != end; ++at) {
    if (code_.operations[at->second] != operation) continue;
    if (origin_.is_relaxed) relax(at->second);
    return at->second;
  }
  return by_hash_.emplace(hash, append(std::move(operation)))->second;
}

Value Builder::look_up(const LookUp& what, std::vector<Value> arguments) {
  std::vector<LookUp>& all = code_.look_ups;
  const auto index = static_cast<Word>(std::find(all.begin(), all.end(), what) - all.begin());
  if (index == all.size()) all.push_back(what);
  return emit(Op::look_up, std::move(arguments), index);
}

Value Builder::within(Value mask, Value value) const {
  for (std::size_t i = 0; i < reach && optimizes(); ++i) {
    const Operation& source = code_.operations[value];
    if (source.op != Op::select || !implies(mask, source.operands[0])) break;
    value = source.operands[1];
  }
  return value;
}

std::optional<Word> Builder::known(Value value) const {
  const Operation& source = code_.operations[value];
  return source.op == Op::constant ? std::optional(source.immediate) : std::nullopt;
}

Code Builder::finish(std::vector<Value> outputs, Value overrun) && {
  code_.outputs = std::move(outputs);
  code_.overrun = overrun;
  return std::move(code_);
}

Value Builder::append(Operation operation) {
  limits::operations.check(size() + 1);
  code_.operations.push_back(std::move(operation));
  code_.origins.push_back(origin_);
  return static_cast<Value>(size() - 1);
}

std::optional<Word> Builder::folded(const Operation& operation) const {
  Operands words{};
  for (std::size_t i = 0; i < operation.operands.size(); ++i) {
    const std::optional<Word> bits = known(operation.operands[i]);
    if (!bits) return std::nullopt;
    words[i] = *bits;
  }
  return compute(operation.op, words);
}

// x + 0 and x * 0 are not here: they change a -0, and a NaN or an infinity.
std::optional<Value> Builder::simplified(const Operation& operation) const {
  const Op op = operation.op;
  const Value a = operation.operands.front();
  const Value b = operation.operands.back();
  if (op == Op::select) {
    const Value yes = operation.operands[1];
    if (known(a)) return a == no_lanes ? b : yes;
    if (yes == b) return b;
  } else if (op == Op::bit_and) {
    if (implies(a, b)) return a;
    if (implies(b, a)) return b;
  } else if (op == Op::bit_and_not) {
    const Operation& first = code_.operations[a];
    if (b == no_lanes || (first.op == op && first.operands[1] == b)) return a;
    if (implies(a, b)) return no_lanes;
  } else if (op == Op::bit_or) {
    if (const auto both = united(a, b)) return both;
    return united(b, a);
  } else if (op == Op::multiply) {
    if (known(b) == one) return a;
  } else if (op == Op::multiply_words) {
    if (known(b) == 1U) return a;
  } else if (op == Op::subtract || op == Op::add_words || op == Op::subtract_words) {
    if (b == no_lanes) return a;
  }
  return std::nullopt;
}

/// a | b, if `a` is within `b` or they are the two sides of one branch.
std::optional<Value> Builder::united(Value a, Value b) const {
  if (implies(a, b)) return b;
  const Operation& yes = code_.operations[a];
  const Operation& no = code_.operations[b];
  if (no.op != Op::bit_and_not) return std::nullopt;
  const bool sides = (yes.op == Op::bit_and && yes.operands == no.operands) ||
                     (no.operands[0] == all_lanes && no.operands[1] == a);
  return sides ? std::optional(no.operands[0]) : std::nullopt;
}

/// Whether every bit of `a` is sure to be set in `b`. A mask is narrowed as its first operand.
bool Builder::implies(Value a, Value b) const {
  if (b == all_lanes) return true;
  std::array<Value, reach + 2> unproven{a};
  std::size_t count = 1;
  for (std::size_t i = 0; i < reach && count > 0; ++i) {
    const Value value = unproven[--count];
    const Operation& source = code_.operations[value];
    if (value == b || value == no_lanes) continue;
    if (source.op == Op::bit_and && source.operands[1] == b) continue;
    if (source.op == Op::bit_or) {
      unproven[count++] = source.operands[1];
    } else if (source.op != Op::bit_and && source.op != Op::bit_and_not) {
      return false;
    }
    unproven[count++] = source.operands[0];
  }
  return count == 0;
}

}  // namespace touchstone::program
