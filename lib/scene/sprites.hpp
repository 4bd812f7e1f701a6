// The sprite pipeline.
#pragma once

#include <vector>

#include "scene/arena.hpp"
#include "scene/stage.hpp"

namespace touchstone::pipeline {

/// A batch for each stretch of the set's visible sprites that shares a material.
std::vector<Batch> sprite_batches(const SpriteSet& set, const Stage& stage, Arena& arena);

}  // namespace touchstone::pipeline
