#include "program/schedule.hpp"

#include <algorithm>
#include <bit>

#include "program/limits.hpp"
#include "program/optimize.hpp"

namespace touchstone::program {
namespace {

/// Testing a mask costs about one step, so fewer than this many are not worth jumping over.
constexpr std::size_t least_skipped = 6;
constexpr Word other_users = ~Word{0};

class Scheduler {
 public:
  Scheduler(const Code& code, Optimization optimization)
      : code_(code),
        count_(static_cast<Value>(code.operations.size())),
        shared_(find_shared(code)),
        guards_(count_, all_lanes),
        skip_ends_(count_),
        last_use_(count_),
        slots_(count_),
        variants_(count_),
        gradient_users_(count_),
        freed_after_(count_ + 1) {
    if (optimization == Optimization::full) {
      guards_ = find_guards(code);
    } else {
      for (Value value = 0; value < count_; ++value) {
        if (!code.operations[value].operands.empty()) shared_[value] = false;
      }
    }
  }

  Schedule run(std::size_t input_count) && {
    find_skips();
    find_last_uses();
    note_look_ups();
    hoist_shared();
    place_inputs(input_count);
    std::size_t skip = 0;
    Value skip_end = 0;
    for (Value value = 0; value < count_; ++value) {
      if (skip_ends_[value] != 0) {
        skip = jump_if_none(guards_[value]);
        skip_end = skip_ends_[value];
      }
      if (!shared_[value]) add_steps(value);
      if (value + 1 == skip_end) land(skip);
      release(value);
    }
    for (const Value output : code_.outputs) result_.outputs.push_back(in_register(output, count_));
    if (code_.overrun != no_lanes) result_.overrun = in_register(code_.overrun, count_);
    result_.look_ups = code_.look_ups;
    return std::move(result_);
  }

 private:
  struct Loop {
    Value start;
    std::size_t first_step;
  };

  [[nodiscard]] Op op_of(Value value) const { return code_.operations[value].op; }
  [[nodiscard]] bool takes_no_step(Value value) const {
    return shared_[value] || op_of(value) == Op::input || op_of(value) == Op::texel;
  }

  /// Marks the start of each run of operations that have one guard and are worth jumping over.
  void find_skips() {
    for (Value start = 0, end = 0; start < count_; start = std::max(end, start + 1)) {
      if (guards_[start] == all_lanes || takes_no_step(start)) continue;
      std::size_t cost = 0;
      for (end = start; end < count_ && op_of(end) != Op::carry; ++end) {
        if (takes_no_step(end)) continue;
        if (guards_[end] != guards_[start]) break;
        const Op op = op_of(end);
        cost += op == Op::look_up || (op >= Op::sine && op <= Op::log2) ? least_skipped : 1;
      }
      if (cost >= least_skipped) skip_ends_[start] = end;
    }
  }

  void find_last_uses() {
    std::vector<Value> loop_ends(count_);
    std::vector<Value> open;
    for (Value value = 0; value < count_; ++value) {
      if (op_of(value) == Op::loop) open.push_back(value);
      if (op_of(value) != Op::repeat) continue;
      loop_ends[open.back()] = value;
      open.pop_back();
    }
    const auto use = [&](Value used, Value at) {
      // What comes from before a loop is needed on each of its turns.
      const auto outermost = std::upper_bound(open.begin(), open.end(), used);
      last_use_[used] =
          std::max({last_use_[used], at, outermost == open.end() ? at : loop_ends[*outermost]});
    };
    for (Value value = 0; value < count_; ++value) {
      if (shared_[value]) continue;
      if (op_of(value) == Op::loop) open.push_back(value);
      use(value, op_of(value) == Op::carry ? loop_ends[open.back()] : value);
      const std::vector<Value>& operands = code_.operations[value].operands;
      for (const Value operand : operands) use(operand, value);
      if (op_of(value) == Op::carry) use(operands[1], loop_ends[open.back()]);
      if (skip_ends_[value] != 0) use(guards_[value], value);
      if (op_of(value) == Op::repeat) open.pop_back();
    }
    for (const Value output : code_.outputs) use(output, count_);
    use(code_.overrun, count_);
    use(no_lanes, count_);
    // A look-up's four registers are freed together.
    for (Value value = 0; value < count_; ++value) {
      if (op_of(value) == Op::texel) use(code_.operations[value].operands[0], last_use_[value]);
    }
  }

  /// Finds the results of each look-up that are used, and the derivatives that only it takes.
  void note_look_ups() {
    constexpr std::uint32_t before_gradients = (1U << static_cast<int>(Argument::x_by_x)) - 1;
    constexpr std::uint32_t up_to_gradients = (2U << static_cast<int>(Argument::z_by_y)) - 1;
    for (const auto& [op, immediate, operands] : code_.operations) {
      if (op == Op::texel) variants_[operands[0]] |= static_cast<std::uint8_t>(1U << immediate);
      const std::uint32_t given = op == Op::look_up ? code_.look_ups[immediate].arguments : 0;
      for (int i = 0; i < static_cast<int>(operands.size()); ++i) {
        const bool is_gradient = i >= std::popcount(given & before_gradients) &&
                                 i < std::popcount(given & up_to_gradients);
        std::optional<Word>& user = gradient_users_[operands[i]];
        user = is_gradient && user.value_or(immediate) == immediate ? immediate : other_users;
      }
    }
    for (const Value output : code_.outputs) gradient_users_[output] = other_users;
  }

  void hoist_shared() {
    std::vector<Value> moved(count_);
    for (Value value = 0; value < count_; ++value) {
      if (!shared_[value]) continue;
      moved[value] = static_cast<Value>(result_.prologue.size());
      result_.prologue.push_back(code_.operations[value]);
      for (Value& operand : result_.prologue.back().operands) operand = moved[operand];
      if (last_use_[value] == 0) continue;
      slots_[value] = {{result_.groups++}};
      result_.shared.push_back(moved[value]);
    }
  }

  /// Inputs keep their registers, so a caller need not write again those that stay the same.
  void place_inputs(std::size_t input_count) {
    result_.inputs.resize(input_count);
    for (Value value = 0; value < count_; ++value) {
      if (op_of(value) != Op::input) continue;
      std::optional<Slot>& input = result_.inputs[code_.operations[value].immediate];
      if (!input) input = take_register(count_);
      slots_[value] = {*input};
    }
  }

  Slot take_register(Value last_use) {
    if (free_.empty()) {
      limits::registers.check(++registers_);
      free_.push_back({result_.groups});
      result_.groups += 1 + block_lanes / lane_group;
    }
    freed_after_[last_use].push_back(free_.back());
    free_.pop_back();
    return freed_after_[last_use].back();
  }

  /// Makes `slot` the next to be taken, if it is free. A select into its own operand may cost
  /// nothing.
  void prefer(Slot slot) {
    const auto recent = free_.end() - std::min<std::ptrdiff_t>(std::ssize(free_), most_operands);
    const auto found = std::find(recent, free_.end(), slot);
    if (found != free_.end()) std::swap(*found, free_.back());
  }

  void release(Value value) {
    for (const Slot slot : freed_after_[value]) free_.push_back(slot);
    freed_after_[value].clear();
  }

  [[nodiscard]] Slot slot_of(Value value) const { return slots_[value].front(); }

  void add_step(Step step, const std::vector<Slot>& slots) {
    step.slots = static_cast<std::uint32_t>(result_.slots.size());
    result_.steps.push_back(step);
    result_.has_derivatives |= step.kind == Step::Kind::derivative;
    std::vector<Word>& users = result_.gradient_users;
    if (step.kind == Step::Kind::gradient && std::ranges::count(users, step.immediate) == 0) {
      users.push_back(step.immediate);
    }
    result_.slots.insert(result_.slots.end(), slots.begin(), slots.end());
  }

  Slot copy_of(Value value, Value last_use) {
    const Slot copy = take_register(last_use);
    add_step({}, {copy, slot_of(value)});
    return copy;
  }

  Slot in_register(Value value, Value last_use) {
    return shared_[value] ? copy_of(value, last_use) : slot_of(value);
  }

  std::size_t jump_if_none(Value mask, std::size_t target = 0) {
    add_step({.kind = Step::Kind::jump_if_none, .immediate = static_cast<Word>(target)},
             {slot_of(mask)});
    return result_.steps.size() - 1;
  }

  void land(std::size_t jump) {
    result_.steps[jump].immediate = static_cast<Word>(result_.steps.size());
  }

  void add_steps(Value value) {
    const auto& [op, immediate, operands] = code_.operations[value];
    if (op == Op::input) return;
    if (op == Op::texel) {
      slots_[value] = {slots_[operands[0]][immediate]};
    } else if (op == Op::loop) {
      loops_.push_back({value, result_.steps.size()});
    } else if (op == Op::carry) {
      slots_[value] = {copy_of(operands[0], last_use_[value])};
      loops_.back().first_step = result_.steps.size();
    } else if (op == Op::repeat) {
      end_loop(value);
    } else if (op == Op::look_up) {
      for (int i = 0; i < 4; ++i) slots_[value].push_back(take_register(last_use_[value]));
      std::vector<Slot> slots = slots_[value];
      for (const Value operand : operands) slots.push_back(in_register(operand, value));
      add_step({Step::Kind::look_up, op, variants_[value], immediate}, slots);
    } else {
      release(value);  // The result may overwrite an operand.
      if (op == Op::select) prefer(slot_of(operands[1]));
      slots_[value] = {take_register(last_use_[value])};
      std::vector<Slot> slots = slots_[value];
      for (const Value operand : operands) slots.push_back(slot_of(operand));
      add_step(step_for(value), slots);
    }
  }

  [[nodiscard]] Step step_for(Value value) const {
    const auto& [op, immediate, operands] = code_.operations[value];
    if (op == Op::uniform_at) return {Step::Kind::uniform_at, op, 0, immediate};
    if (op == Op::select) return {Step::Kind::select, op};
    if (op != Op::derivative) return {Step::Kind::arithmetic, op};
    const Word user = gradient_users_[value].value_or(other_users);
    return {user == other_users ? Step::Kind::derivative : Step::Kind::gradient, op,
            static_cast<std::uint8_t>(immediate), user};
  }

  void end_loop(Value repeat) {
    const Loop loop = loops_.back();
    loops_.pop_back();
    const std::size_t leave = jump_if_none(code_.operations[repeat].operands[0]);
    // All carries change at once, so one that feeds another is first set aside.
    std::vector<std::vector<Slot>> copies;
    for (Value carry = loop.start + 1; op_of(carry) == Op::carry; ++carry) {
      const Value next = code_.operations[carry].operands[1];
      if (next == carry) continue;
      copies.push_back(
          {slot_of(carry), op_of(next) == Op::carry ? copy_of(next, repeat) : slot_of(next)});
    }
    for (const std::vector<Slot>& slots : copies) add_step({}, slots);
    jump_if_none(no_lanes, loop.first_step);
    land(leave);
  }

  const Code& code_;
  Value count_;
  std::vector<bool> shared_;
  std::vector<Value> guards_;
  std::vector<Value>
      skip_ends_;                ///< For the first of a run to jump over, the value after its last.
  std::vector<Value> last_use_;  ///< 0 for a shared value that no step uses.
  std::vector<std::vector<Slot>> slots_;  ///< One for each value, and four for a look-up.
  std::vector<std::uint8_t> variants_;    ///< For each look-up.
  /// For each value that is used, the look-up that takes it as a gradient, or else `other_users`.
  std::vector<std::optional<Word>> gradient_users_;
  std::vector<std::vector<Slot>> freed_after_;
  std::vector<Slot> free_;
  std::size_t registers_ = 0;
  std::vector<Loop> loops_;
  Schedule result_;
};

}  // namespace

Schedule schedule(const Code& code, std::size_t input_count, Optimization optimization) {
  return Scheduler(code, optimization).run(input_count);
}

}  // namespace touchstone::program
