// Draws a layer: picks its objects in order, turns them into batches on several threads, and
// paints those in order again.
#pragma once

#include <span>
#include <vector>

#include "core/thread_pool.hpp"
#include "scene/layers/painter.hpp"
#include "scene/meshes/mesh_pipeline.hpp"

namespace touchstone::pipeline {

/// One thread's memory.
struct Worker {
  MeshPipeline meshes;
  Arena arena;
  Arena scratch;  ///< For the batches of copies, until they are joined.
};

/// What lasts from frame to frame.
struct Workshop {
  Workshop(int threads, const Limits& frame_limits)
      : pool(threads), workers(pool.threads()), limits(frame_limits) {}

  ThreadPool pool;
  std::vector<Worker> workers;  ///< The first is the calling thread's.
  Sorter sorter;
  Limits limits;
};

/// Processes `objects` from the last to the first, and then draws what they left to be sorted.
/// Throws Error, before taking memory for them, if they take the stage's counter past its limit.
void draw_layer(std::span<const SceneObject> objects, const Stage& stage, Workshop& workshop,
                Painter& painter, SceneReport& report);

}  // namespace touchstone::pipeline
