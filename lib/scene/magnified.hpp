// Pass::point_if_magnified: keeps pixel art sharp from near, and lets it use its mips from afar.
#pragma once

#include "scene/layers/batch.hpp"
#include "touchstone/material.hpp"

namespace touchstone::pipeline {

/// Gives the point filter to each pass that asks for it, unless it is minified on most of its area.
void point_sample_if_magnified(Batch& batch, const Material& material);

}  // namespace touchstone::pipeline
