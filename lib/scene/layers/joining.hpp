// Joins the batches of an object's copies into one, and leaves out the vertices that they do not
// use.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "scene/layers/arena.hpp"
#include "scene/layers/batch.hpp"

namespace touchstone::pipeline {

class BatchJoiner {
 public:
  /// Copies a batch, which must be of the same group as any that it holds.
  void add(const DrawBatch& batch);
  /// The batches added since the last call, as one; there must have been some.
  DrawBatch take(Arena& arena);

 private:
  struct PassVertices {
    std::vector<Vertex> vertices;
    std::vector<SurfacePoint> surface;
  };

  DrawBatch joined_;  // The first that was added, for its states.
  std::array<PassVertices, 2> passes_;
  std::vector<std::uint32_t> indices_;
  std::vector<IndexRun> runs_;
  std::vector<std::uint32_t> numbers_;  // For each vertex of the batch being added, its new index.
  std::vector<std::uint32_t> used_;     // Those that have one, in its order.
};

}  // namespace touchstone::pipeline
