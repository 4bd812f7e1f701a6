// What a scene gives the enhanced look: per-pixel lights, shadow casters and things to reflect.
#pragma once

#include <vector>

#include "scene/layers/stage.hpp"

namespace touchstone::pipeline {

struct SplitLights {
  std::vector<PixelLight> per_pixel;
  std::vector<Light> per_vertex;  ///< Unhidden, from the last added to the first.
};

/// Under per-pixel lighting the device takes directional lights, and then the point lights nearest
/// the camera, up to its limit.
SplitLights split_lights(const Scene& scene, const LookSettings& look);

ShadowView shadow_view(const Projection& view);

/// Adds what an object of the stage's layer casts, at its current level, in view or not.
void add_casters(const MeshObject& object, const Stage& stage, std::vector<ShadowCaster>& casters);

/// Copies of the objects marked reflected, without lights or depth.
Scene reflected_scene(const Scene& scene);

/// Turns a reflected scene's camera from `camera` to a face of the cube, with no streaks.
void face_cube_side(Scene& reflected, const Camera& camera, const CubeFace& face);

}  // namespace touchstone::pipeline
