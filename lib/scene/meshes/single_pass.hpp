// Folds a material's second pass into a second texture stage of its first.
#pragma once

#include "scene/layers/arena.hpp"
#include "scene/layers/stage.hpp"

namespace touchstone::pipeline {

/// Does so only where the picture is the same but for rounding; otherwise leaves `batch` alone.
void fold_second_pass(DrawBatch& batch, const Stage& stage, Arena& arena);

}  // namespace touchstone::pipeline
