// Which vertices a ProgramDraw shades, and what its vertex program reads for each.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/primitives.hpp"
#include "program/evaluator.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::geometry {

/// The shaded vertices are numbered from 0, one instance after another.
class VertexInputs {
 public:
  /// Throws Error for an input without an attribute, or an attribute that does not reach.
  explicit VertexInputs(const ProgramDraw& draw);

  [[nodiscard]] std::size_t per_instance() const { return per_instance_; }
  [[nodiscard]] std::size_t count() const { return per_instance_ * draw_.instances; }
  /// Less lowest_index(), they lead to the first instance's shaded vertices. Without them, those
  /// are in the order of their use.
  [[nodiscard]] const std::optional<Buffer<std::uint32_t>>& indices() const;
  [[nodiscard]] std::uint32_t lowest_index() const { return indices() ? used_.lowest : 0; }

  /// Makes up to block_lanes shaded vertices those that read() is about.
  void select(std::size_t first, std::size_t count);
  /// Fills a lane for each with one of the program's inputs, which some output depends on.
  void read(std::size_t input, std::span<program::Word> lanes) const;
  /// Whether such an input is a float, and its attribute holds numbers of another type.
  [[nodiscard]] bool is_converted(std::size_t input) const;
  /// Selects them, and gives an evaluator that has been started all their inputs.
  void fill(program::Evaluator& evaluator, std::size_t first, std::size_t count);

 private:
  [[nodiscard]] const Attribute* attribute_of(const program::Port& port) const;
  /// As read() does, from the selected vertex `first` on.
  void read_from(std::size_t first, std::size_t input, std::span<program::Word> lanes) const;
  /// Fills some first lanes of all the inputs that an attribute feeds, and returns how many.
  [[nodiscard]] std::size_t fetch(const Attribute& attribute, program::Evaluator& evaluator) const;

  const ProgramDraw& draw_;
  const Program& program_;
  IndexRange used_;
  bool is_sparse_;  // Each index then has a shaded vertex of its own.
  std::size_t per_instance_;
  std::uint32_t last_vertex_;

  // These two have room for a group of lanes past those that are selected.
  using Numbers = std::array<std::uint32_t, program::block_lanes + program::lane_group>;
  std::size_t selected_ = 0;
  Numbers vertices_;
  Numbers instances_;
};

}  // namespace touchstone::geometry
