// Runs a draw's vertex program, and hands what it gives to the primitive stage.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "geometry/given_draw.hpp"
#include "geometry/shaded_primitives.hpp"
#include "geometry/stage_memory.hpp"
#include "geometry/vertex_errors.hpp"
#include "geometry/vertex_outputs.hpp"
#include "program/evaluator.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::geometry {

/// It keeps its memory, and what it has worked out about the programs, from one draw to the next.
class VertexStage {
 public:
  /// The draw's state and programs have been checked, and the caller holds a FloatEnvironment.
  /// Throws Error if its attributes or programs do not fit each other, or a loop does not end.
  Draw run(const ProgramDraw& draw, const ViewVolume& volume, const Destination& destination);
  /// The same, for primitives that the draw's programs have given already.
  Draw run(const ProgramDraw& draw, ShadedPrimitives shaded, const ViewVolume& volume,
           const Destination& destination);

  /// Draws that skip this stage may use it too.
  [[nodiscard]] StageMemory& memory() { return memory_; }

 private:
  /// What one thread shades with.
  struct Worker {
    program::Evaluator evaluator;
    bool is_started = false;    // With `values_`.
    std::vector<Column> block;  // The lanes of each output.
    std::vector<Column> varyings;
  };
  class Room;

  /// `last` is the program whose outputs the fragments get.
  void link(const ProgramRef& last, const ProgramDraw& draw);
  void bind(const BoundProgram& vertex);
  /// Shades the vertices from `first` up to `end`, and returns all that any lies outside.
  Outside shade(Worker& worker, VertexInputs& inputs, program::Sampler& sampler, const Room& room,
                std::size_t first, std::size_t end);

  StageMemory memory_;
  BoundProgram bound_;  // That `values_` is of.
  std::unique_ptr<program::DrawValues> values_;
  std::optional<VertexOutputs> outputs_;
  std::vector<Worker> workers_;
  std::optional<VertexErrors> errors_;  // Only if the destination has marks.
};

}  // namespace touchstone::geometry
