// Draws points and lines wider than a pixel, for frames that are supersampled.
#pragma once

#include "scene/arena.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::pipeline {

/// Turns a draw of points or lines into triangles: the squares or parallelograms of the pixel
/// rules, but `width` pixels across.
void widen(Draw& draw, int width, Arena& arena);

}  // namespace touchstone::pipeline
