// Runs a draw's vertex program, and hands what it gives to the primitive stage.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "geometry/given_draw.hpp"
#include "geometry/shaded_primitives.hpp"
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
  /// The same, for primitives that the draw's geometry program has given already.
  Draw run(const ProgramDraw& draw, ShadedPrimitives shaded, const ViewVolume& volume,
           const Destination& destination);

 private:
  [[nodiscard]] GivenDraw as_given(const ProgramDraw& draw, std::size_t count,
                                   const std::optional<Buffer<std::uint32_t>>& indices,
                                   const ViewVolume& volume) const;
  /// `last` is the program whose outputs the fragments get.
  void link(const ProgramRef& last, const ProgramDraw& draw);
  void start(const BoundProgram& vertex);
  void make_room(Primitive primitive, const State& state, std::size_t count);
  /// Takes the first `count` lanes of `block_`, for the vertices from `first` on.
  void keep_outputs(std::size_t first, std::size_t count);
  void keep_members(std::size_t first, std::size_t count);

  program::Evaluator evaluator_;
  BoundProgram bound_;  // That `values_` is of.
  std::optional<program::DrawValues> values_;
  std::optional<VertexOutputs> outputs_;
  std::vector<const program::Word*> block_;  // The lanes of each output.
  std::optional<VertexErrors> errors_;       // Only if the destination has marks.

  std::vector<ClipVertex> vertices_;
  std::vector<Uv> uv2_;
  std::vector<float> varyings_;
  std::vector<float> point_sizes_;
  std::vector<std::array<float, max_clip_planes>> clip_distances_;
};

}  // namespace touchstone::geometry
