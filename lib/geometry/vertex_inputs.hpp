// Which vertices a ProgramDraw shades, and what its vertex program reads for each.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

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
  /// Into the first instance's shaded vertices. They share nothing with the draw's own.
  [[nodiscard]] const std::optional<Buffer<std::uint32_t>>& indices() const { return indices_; }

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
  /// Returns the number of the last vertex that is used.
  std::uint32_t choose_vertices();

  const ProgramDraw& draw_;
  const Program& program_;
  std::size_t per_instance_ = 0;
  std::uint32_t lowest_ = 0;
  bool is_sparse_ = false;  // Each index then has a shaded vertex of its own.
  std::optional<Buffer<std::uint32_t>> indices_;

  std::size_t selected_ = 0;
  std::array<std::uint32_t, program::block_lanes> vertices_;
  std::array<std::uint32_t, program::block_lanes> instances_;
};

}  // namespace touchstone::geometry
