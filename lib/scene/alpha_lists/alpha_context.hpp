// Joins the alpha-list policy to the frame that is being drawn.
#pragma once

#include <vector>

#include "scene/layers/layers.hpp"

namespace touchstone::pipeline {

struct AlphaContext {
  const Stage& stage;
  Worker& worker;
  Painter& painter;
  SceneReport& report;
  std::vector<ShadowCaster>& casters;
};

/// Runs the policy's steps, submits the world's meshes and flushes. Returns its other objects.
std::vector<SceneObject> draw_with_alpha_lists(const AlphaPolicy& policy,
                                               const AlphaContext& context);

}  // namespace touchstone::pipeline
