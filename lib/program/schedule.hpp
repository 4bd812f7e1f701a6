// Code as the evaluator runs it: steps on registers, and apart from them the work for each draw.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "program/builder.hpp"
#include "program/operations.hpp"

namespace touchstone::program {

/// The most vertices or fragments that run at once. A register has a word for each.
inline constexpr std::size_t block_lanes = 256;
/// Blocks run in whole multiples of this, which is two of the widest vectors.
inline constexpr std::size_t lane_group = 32;

/// A register, or a shared value, which is stored only `lane_group` times.
struct Slot {
  std::uint32_t first = 0;   ///< Its place among an evaluator's words.
  std::uint32_t stride = 1;  ///< 1 for a register and 0 for a shared value.
};

struct Step {
  enum class Kind : std::uint8_t {
    arithmetic,    ///< Slots: the result, then the operands.
    derivative,    ///< The same.
    uniform_at,    ///< The same, and the operand is a register.
    look_up,       ///< Slots: four results, then the arguments, all of them registers.
    jump_if_none,  ///< Goes to the step `immediate` if its one slot is zero in every lane.
  };

  Kind kind = Kind::arithmetic;
  Op op = Op::copy;
  Word immediate = 0;
  std::uint32_t slots = 0;  ///< Where its own start in Schedule::slots.
};

struct Schedule {
  /// What runs once a draw, on one lane. Its operands are places in this list.
  std::vector<Operation> prologue;
  /// The results of the prologue that steps use. Number i is at the word i * lane_group.
  std::vector<Value> shared;
  std::vector<Step> steps;
  std::vector<Slot> slots;
  std::vector<LookUp> look_ups;
  std::vector<std::optional<Slot>> inputs;  ///< None for one that no output depends on.
  std::vector<Slot> outputs;                ///< Registers.
  std::optional<Slot> overrun;
  std::size_t words = 0;  ///< Of shared values and registers together.
};

Schedule schedule(const Code& code, std::size_t input_count, Optimization optimization);

}  // namespace touchstone::program
