// A program as the range evaluator runs it: steps on registers.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "program/intervals/nodes.hpp"
#include "program/intervals/range_evaluator.hpp"

namespace touchstone::intervals {

/// Blocks run in whole multiples of this, which is the widest vector.
inline constexpr std::size_t lane_group = 16;

/// A pair of words for each lane, such as the ends of a range. Each group of lanes has its first
/// words together, and then its second ones.
struct Slot {
  std::uint32_t first = 0;  ///< Its place among an evaluator's words.
  bool is_shared = true;    ///< It has only one group, which serves for all.

  /// The place of a lane's first word in a slot that is not shared.
  static constexpr std::size_t offset(std::size_t lane) {
    return lane + lane / lane_group * lane_group;
  }
  [[nodiscard]] constexpr std::size_t mask() const { return is_shared ? lane_group - 1 : ~0ULL; }
  [[nodiscard]] constexpr std::size_t at(std::size_t lane) const {
    return first + (offset(lane) & mask());
  }
  friend bool operator==(const Slot&, const Slot&) = default;
};

inline constexpr std::uint32_t shared_words = 2 * lane_group;
inline constexpr std::uint32_t register_words = 2 * block_lanes;

/// The slots that every plan has.
namespace slots {
inline constexpr Slot zero{};                ///< Also stands for a form or term that is absent.
inline constexpr Slot unused{shared_words};  ///< Takes what nothing reads.
/// Which way each of a lane's decisions goes, a bit for each; and how many it has met.
inline constexpr Slot decisions{2 * shared_words, false};
inline constexpr std::uint32_t wanted = decisions.first + register_words;  ///< A plain row.
inline constexpr std::uint32_t end = wanted + block_lanes;
}  // namespace slots

/// One source's term in two operands, and in the result. Each uses the first words of its slot.
struct TermSlots {
  std::array<Slot, 2> operands{};
  Slot result = slots::unused;
  /// Whether it goes on as a term, or in a derivative whether it cancels. If not, it joins the
  /// rest.
  bool stays = false;
};

/// A value's form is its center, a term for each source of error that it keeps, and the rest: it
/// lies within `rest` of center + sum(term * e), for one e from -1 to 1 for each source.
struct FormSlots {
  std::array<Slot, 2> operands{};  ///< The center, and the rest.
  Slot result = slots::unused;
  std::vector<TermSlots> terms{};
  std::optional<Slot> own_term{};  ///< If the result is a source, its rest goes here.
  bool follows_operands = false;   ///< If not, the form is just that of the result's range.
};

struct LookUpSlots {
  program::LookUp what;
  std::array<std::optional<Slot>, program::argument_count> arguments{};
  std::array<Slot, 4> results{slots::unused, slots::unused, slots::unused, slots::unused};
  std::size_t channels = 0;  ///< One past the last result that is used.
  bool gives_floats = false;
  bool serves_helpers = false;
};

/// Most compute their rule. The others:
/// - `input` and `output` have the place of their rows as the immediate.
/// - `look_up` has its place in Plan::look_ups.
/// - `jump_if_none` goes to the step `immediate` if its mask is surely empty.
/// - `repeat` does too, or if the lanes in it are among those of its result, which are given up. It
///   adds to those the lanes that may or may not turn again.
/// - `carry` copies its first operand, but gives anything in the lanes that its second, the slot of
///   its loop, has given up.
struct Step {
  Rule rule = Rule::copy;
  bool is_float = false;
  bool decides = false;  ///< Whether a doubt in its result counts as a decision.
  program::Scalar port_type = program::Scalar::real;  ///< Of an input or output.
  Word immediate = 0;
  Slot result = slots::unused;
  std::array<Slot, 4> operands{};
  Slot guard{};
  std::uint32_t line = 0;
  std::optional<FormSlots> form{};
};

struct InputRows {
  std::uint32_t first = 0;  ///< Of the rows `low`, `high` and `step_error`, of block_lanes each.
  bool has_step_error = false;
};

struct OutputRows {
  std::uint32_t first = 0;  ///< Of the rows `low` and `high`.
  program::Scalar type = program::Scalar::real;
};

struct Plan {
  std::vector<Step> prologue;  ///< Runs once a draw, on one group, and fills shared slots.
  std::uint32_t prologue_words = 0;
  std::vector<Slot> shared;  ///< Those that `steps` read.
  std::vector<Step> steps;
  std::vector<LookUpSlots> look_ups;
  std::vector<std::optional<InputRows>> inputs;
  std::vector<OutputRows> outputs;  ///< The last is Code::overrun.
  bool has_derivatives = false;
  std::uint32_t words = 0;
};

/// Makes it only once for a program that is still in use. See to_nodes() for `relaxes`.
std::shared_ptr<const Plan> plan_for(const ProgramRef& program, bool relaxes);

}  // namespace touchstone::intervals
