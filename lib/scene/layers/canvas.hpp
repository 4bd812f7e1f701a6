// What a frame starts and ends with: the background, and the alpha of a transparent one.
#pragma once

#include "scene/layers/stage.hpp"

namespace touchstone::pipeline {

/// Clears color and depth, and draws the background picture in `viewport`, which is in pixels.
void start_canvas(const Stage& stage, const Sides& viewport, FrameBuilder& frame);

/// Turns a transparent frame's alpha from the share that is uncovered into coverage.
void finish_canvas(const Stage& stage, FrameBuilder& frame);

}  // namespace touchstone::pipeline
