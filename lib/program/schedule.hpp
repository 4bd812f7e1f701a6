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

/// A register, or a shared value. Each starts with one group of lanes, which holds its value while
/// that is *even*: the same in every lane. A shared value always is. A register has a whole block
/// of lanes after that, for other values.
struct Slot {
  std::uint32_t group = 0;  ///< Its place among an evaluator's groups of lanes.

  [[nodiscard]] std::size_t even_word() const { return group * lane_group; }
  [[nodiscard]] std::size_t first_word() const { return even_word() + lane_group; }
  bool operator==(const Slot&) const = default;
};

struct Step {
  enum class Kind : std::uint8_t {
    arithmetic,    ///< Slots: the result, then the operands.
    derivative,    ///< The same.
    gradient,      ///< A derivative that only the look-up `immediate` takes.
    uniform_at,    ///< The same.
    select,        ///< The same.
    look_up,       ///< Slots: four results, then the arguments, all of them registers.
    jump_if_none,  ///< Goes to the step `immediate` if its one slot is zero in every lane.
  };

  Kind kind = Kind::arithmetic;
  Op op = Op::copy;
  /// Of a derivative or gradient, its Derivative. Of a look-up, a bit for each result that is used.
  std::uint8_t variant = 0;
  Word immediate = 0;
  std::uint32_t slots = 0;  ///< Where its own start in Schedule::slots.
};

struct Schedule {
  /// What runs once a draw, on one lane. Its operands are places in this list.
  std::vector<Operation> prologue;
  /// The results of the prologue that steps use. Number i has the slot of group i.
  std::vector<Value> shared;
  std::vector<Step> steps;
  std::vector<Slot> slots;
  std::vector<LookUp> look_ups;
  std::vector<std::optional<Slot>> inputs;  ///< None for one that no output depends on.
  std::vector<Slot> outputs;                ///< Registers.
  std::optional<Slot> overrun;
  bool has_derivatives = false;      ///< Besides the steps that are gradients.
  std::vector<Word> gradient_users;  ///< The look-ups that those steps are for.
  std::uint32_t groups = 0;          ///< Of shared values and registers together.
};

Schedule schedule(const Code& code, std::size_t input_count, Optimization optimization);

}  // namespace touchstone::program
