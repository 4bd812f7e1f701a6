// How far a GPU's own vertex stage may be from ours, found by running the program on ranges.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "geometry/shaded_primitives.hpp"
#include "geometry/vertex_inputs.hpp"
#include "geometry/vertex_outputs.hpp"
#include "program/evaluator.hpp"
#include "program/intervals/range_evaluator.hpp"

namespace touchstone::geometry {

/// Gives an evaluator that has been started the `count` vertices that `inputs` has selected.
void fill_ranges(intervals::RangeEvaluator& evaluator, const Program& vertex,
                 const VertexInputs& inputs, std::size_t count);

/// It keeps its memory from one draw to the next.
class VertexErrors {
 public:
  /// Starts a draw, with no vertices yet.
  void start(const BoundProgram& vertex);
  /// Adds the `count` vertices that `inputs` has selected, and that `exact` has just run.
  void add(const VertexInputs& inputs, const VertexOutputs& outputs,
           const program::Evaluator& exact, std::size_t count);

  /// Starts a draw with all of those vertices, which have their ranges.
  void take(const ShadedPrimitives& shaded, const VertexOutputs& outputs);

  /// As GivenDraw has them. Where a GPU may get anything, an error is infinite.
  [[nodiscard]] std::span<const float> positions() const { return positions_; }
  [[nodiscard]] std::span<const float> varyings() const { return varyings_; }
  [[nodiscard]] std::span<const VertexMark> marks() const { return marks_; }

 private:
  /// One output of some vertices: ours, and the range of a GPU's.
  struct Lanes {
    std::span<const program::Word> own;
    intervals::OutputRanges range;
  };
  using LanesOf = std::function<Lanes(std::size_t output)>;

  void clear();
  void add(const VertexOutputs& outputs, const LanesOf& lanes_of, std::size_t count);
  void add_marks(const VertexOutputs& outputs, const LanesOf& lanes_of, std::size_t count);

  intervals::RangeEvaluator evaluator_;
  BoundProgram bound_;  // That `ranges_` is of.
  std::optional<intervals::DrawRanges> ranges_;
  std::vector<float> positions_;
  std::vector<float> varyings_;
  std::vector<VertexMark> marks_;
};

}  // namespace touchstone::geometry
