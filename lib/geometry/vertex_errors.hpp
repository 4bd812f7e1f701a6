// How far a GPU's own vertex stage may be from ours, found by running the program on ranges.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "geometry/vertex_inputs.hpp"
#include "geometry/vertex_outputs.hpp"
#include "program/evaluator.hpp"
#include "program/intervals/range_evaluator.hpp"

namespace touchstone::geometry {

/// It keeps its memory from one draw to the next.
class VertexErrors {
 public:
  /// Starts a draw, with no vertices yet.
  void start(const BoundProgram& vertex);
  /// Adds the `count` vertices that `inputs` has selected, and that `exact` has just run.
  void add(const VertexInputs& inputs, const VertexOutputs& outputs,
           const program::Evaluator& exact, std::size_t count);

  /// As GivenDraw has them. Where a GPU may get anything, an error is infinite.
  [[nodiscard]] std::span<const float> positions() const { return positions_; }
  [[nodiscard]] std::span<const float> varyings() const { return varyings_; }

 private:
  void append(std::span<const Output> outputs, const program::Evaluator& exact, std::size_t count,
              std::vector<float>& errors) const;

  intervals::RangeEvaluator evaluator_;
  BoundProgram bound_;  // That `ranges_` is of.
  std::optional<intervals::DrawRanges> ranges_;
  std::vector<float> positions_;
  std::vector<float> varyings_;
};

}  // namespace touchstone::geometry
