// Places a camera so that its subject fills the picture.
#pragma once

#include "touchstone/camera.hpp"
#include "touchstone/model.hpp"
#include "touchstone/view.hpp"

namespace touchstone {

/// Where the subject's own x, y (down) and z (its nose) lie in the world.
Mat3 upright_axes(const View& view);

/// The orientation of a camera that sees an upright subject from `angles`. Throws Error if they are
/// not finite.
Mat3 orbit(ViewAngles angles);

/// The scale at which a model has radius 1.
float unit_scale(const Model& model);

/// The camera for a model that stands at the origin, at its unit scale.
Camera studio_camera(const Model& model, Size size, const View& view);

}  // namespace touchstone
