// Which lights reach an object, and what they are in its own frame.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "touchstone/scene_objects.hpp"

namespace touchstone::pipeline {

constexpr bool reaches(const Light& light, std::uint32_t light_mask) {
  return (light.mask & light_mask) == 0 && light_mask != 0xFFFFFFFF;
}

/// A directional or point light in an object's frame.
struct LocalLight {
  bool is_point;
  Vec3 vector;  ///< A point light's position, or else its direction times its intensity.
  Rgb color;
  float intensity;
  float reach;  ///< A point light's.
};

struct Lighting {
  Color base{0, 0, 0, 0};  ///< The object's color and the ambient lights.
  std::vector<LocalLight> lights{};
  float scale = 1;      ///< The object's, by which positions are multiplied.
  bool capped = false;  ///< Whether each channel ends at most 1.

  /// `scene_lights` are unhidden, and in the order in which they add. `mesh` is the chosen level,
  /// and `place` the position of the object or of a copy.
  void aim_at(const MeshObject& object, Vec3 place, const Mesh& mesh,
              std::span<const Light> scene_lights);
};

}  // namespace touchstone::pipeline
