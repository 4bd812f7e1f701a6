// Writes Code, and as it goes leaves out what cannot change a bit.
#pragma once

#include <optional>
#include <unordered_map>

#include "program/operations.hpp"

namespace touchstone::program {

/// Both give the same bits. `none` is for tests of that.
enum class Optimization : std::uint8_t { none, full };

class Builder {
 public:
  explicit Builder(Optimization optimization);

  /// A value equal to the operation's, which may be an earlier one or a constant.
  Value emit(Op op, std::vector<Value> operands, Word immediate = 0);
  Value constant(Word bits) { return emit(Op::constant, {}, bits); }
  Value select(Value mask, Value yes, Value no) { return emit(Op::select, {mask, yes, no}); }
  Value look_up(const LookUp& what, std::vector<Value> arguments);
  /// Completes a `carry`, which is emitted with its first operand twice.
  void set_next(Value carry, Value next) { code_.operations[carry].operands[1] = next; }

  /// Of the operations that are emitted from now on.
  void set_origin(Origin origin) { origin_ = origin; }
  void relax(Value value) { code_.origins[value].is_relaxed = true; }

  /// A value that equals `value` in the lanes of `mask`, and may be simpler.
  [[nodiscard]] Value within(Value mask, Value value) const;
  [[nodiscard]] std::optional<Word> known(Value value) const;
  [[nodiscard]] bool optimizes() const { return optimization_ == Optimization::full; }
  [[nodiscard]] std::size_t size() const { return code_.operations.size(); }

  Code finish(std::vector<Value> outputs, Value overrun) &&;

 private:
  Value append(Operation operation);
  [[nodiscard]] std::optional<Word> folded(const Operation& operation) const;
  [[nodiscard]] std::optional<Value> simplified(const Operation& operation) const;
  [[nodiscard]] std::optional<Value> united(Value a, Value b) const;
  [[nodiscard]] bool implies(Value a, Value b) const;

  Optimization optimization_;
  Code code_;
  Origin origin_;
  std::unordered_multimap<std::uint64_t, Value> by_hash_;
};

}  // namespace touchstone::program
