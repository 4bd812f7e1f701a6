#include "program/optimize.hpp"

#include <algorithm>
#include <optional>

#include "program/builder.hpp"

namespace touchstone::program {
namespace {

std::vector<Value> roots_of(const Code& code) {
  std::vector<Value> roots = code.outputs;
  roots.insert(roots.end(), {no_lanes, all_lanes, code.overrun});
  for (Value value = 0; value < code.operations.size(); ++value) {
    const Op op = code.operations[value].op;
    if (op == Op::loop || op == Op::repeat) roots.push_back(value);
  }
  return roots;
}

Code without_dead(Code code) {
  std::vector<bool> needed(code.operations.size());
  for (std::vector<Value> waiting = roots_of(code); !waiting.empty();) {
    const Value value = waiting.back();
    waiting.pop_back();
    if (needed[value]) continue;
    needed[value] = true;
    for (const Value operand : code.operations[value].operands) waiting.push_back(operand);
  }
  std::vector<Value> moved(needed.size());
  std::vector<Operation> kept;
  for (Value value = 0; value < needed.size(); ++value) {
    moved[value] = static_cast<Value>(kept.size());
    if (!needed[value]) continue;
    code.origins[kept.size()] = code.origins[value];
    kept.push_back(std::move(code.operations[value]));
  }
  code.origins.resize(kept.size());
  for (Operation& operation : kept) {
    for (Value& operand : operation.operands) operand = moved[operand];
  }
  for (Value& output : code.outputs) output = moved[output];
  code.overrun = moved[code.overrun];
  code.operations = std::move(kept);
  return code;
}

/// Rewrites `operation` if it can take in an operand that `alone` says nothing else needs.
template <typename Alone>
void fuse_into(Operation& operation, const std::vector<Operation>& all, const Alone& alone) {
  const std::vector<Value> x = operation.operands;
  const auto join = [&](Op op, Value first, const std::vector<Value>& rest) {
    operation = {op, 0, all[first].operands};
    for (const Value value : rest) operation.operands.push_back(value);
  };
  if (operation.op == Op::minimum && alone(x[0], Op::maximum)) {
    join(Op::clamp, x[0], {x[1]});
  } else if (operation.op == Op::subtract && alone(x[1], Op::multiply)) {
    join(Op::multiply_subtract, x[1], {x[0]});
  } else if (operation.op == Op::add) {
    const bool first = alone(x[0], Op::multiply);
    const Value product = x[first ? 0 : 1];
    const Value other = x[first ? 1 : 0];
    if (!alone(product, Op::multiply)) return;
    if (alone(other, Op::multiply)) {
      join(Op::dot2, product, all[other].operands);
    } else if (alone(other, Op::dot2)) {
      join(Op::dot3, product, all[other].operands);
    } else {
      join(Op::multiply_add, product, {other});
    }
  }
}

bool narrows(Op op) { return op == Op::bit_and || op == Op::bit_and_not; }

/// A mask before `limit` that holds both `a` and `b`.
Value common_mask(const Code& code, Value a, Value b, Value limit) {
  for (int steps = 0; steps < 64 && a > all_lanes && b > all_lanes; ++steps) {
    if (a == b && a < limit) return a;
    Value& later = a > b ? a : b;
    const Operation& source = code.operations[later];
    later = narrows(source.op) ? source.operands[0] : all_lanes;
  }
  return all_lanes;
}

}  // namespace

Code simplify(const Code& code) {
  Builder builder(Optimization::full);
  std::vector<Value> moved(code.operations.size());
  std::vector<Value> carries;
  for (Value value = 0; value < moved.size(); ++value) {
    const auto& [op, immediate, operands] = code.operations[value];
    builder.set_origin(code.origins[value]);
    if (op == Op::carry) {
      const Value first = moved[operands[0]];
      const bool changes = operands[1] != value && operands[1] != operands[0];
      moved[value] = changes ? builder.emit(op, {first, first}) : first;
      if (changes) carries.push_back(value);
      continue;
    }
    std::vector<Value> now = operands;
    for (Value& operand : now) operand = moved[operand];
    moved[value] = op == Op::look_up ? builder.look_up(code.look_ups[immediate], std::move(now))
                                     : builder.emit(op, std::move(now), immediate);
  }
  for (const Value carry : carries) {
    builder.set_next(moved[carry], moved[code.operations[carry].operands[1]]);
  }
  std::vector<Value> outputs = code.outputs;
  for (Value& output : outputs) output = moved[output];
  return without_dead(std::move(builder).finish(std::move(outputs), moved[code.overrun]));
}

Code fuse(Code code) {
  const std::vector<bool> shared = find_shared(code);
  std::vector<int> uses(shared.size());
  for (const Value root : roots_of(code)) ++uses[root];
  for (const Operation& operation : code.operations) {
    for (const Value operand : operation.operands) ++uses[operand];
  }
  const auto alone = [&](Value value, Op op) {
    return code.operations[value].op == op && uses[value] == 1 && !shared[value];
  };
  for (Operation& operation : code.operations) fuse_into(operation, code.operations, alone);
  return without_dead(std::move(code));
}

std::vector<bool> find_shared(const Code& code) {
  std::vector<bool> shared;
  for (const auto& [op, immediate, operands] : code.operations) {
    const bool pure =
        is_arithmetic(op) || op == Op::constant || op == Op::uniform || op == Op::uniform_at;
    shared.push_back(pure && std::all_of(operands.begin(), operands.end(),
                                         [&](Value operand) { return shared[operand]; }));
  }
  return shared;
}

std::vector<Value> find_guards(const Code& code) {
  const auto count = static_cast<Value>(code.operations.size());
  std::vector<std::optional<Value>> found(count);
  for (const Value root : roots_of(code)) found[root] = all_lanes;
  for (const Operation& operation : code.operations) {
    if (operation.op != Op::carry) continue;
    for (const Value operand : operation.operands) found[operand] = all_lanes;
  }
  std::vector<Value> guards(count);
  for (Value value = count; value-- > 0;) {
    const auto& [op, immediate, operands] = code.operations[value];
    guards[value] = found[value].value_or(all_lanes);
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const Value operand = operands[i];
      Value mask = guards[value];
      if (i == 1 && (op == Op::select || narrows(op))) {
        const Value own = common_mask(code, operands[0], operands[0], operand);
        if (own != all_lanes) mask = own;
      }
      found[operand] = common_mask(code, mask, found[operand].value_or(mask), operand);
    }
  }
  return guards;
}

}  // namespace touchstone::program
