// The sprite pipeline.
#pragma once

#include <vector>

#include "scene/layers/arena.hpp"
#include "scene/layers/stage.hpp"

namespace touchstone::pipeline {

/// A batch for each stretch of the set's visible sprites that shares a material.
std::vector<DrawBatch> sprite_batches(const SpriteSet& set, const Stage& stage, Arena& arena);

}  // namespace touchstone::pipeline
