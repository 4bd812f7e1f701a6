// Records a pass that draws a frame's commands: the scene, the overlay or a face of the cube.
#pragma once

#include <span>

#include "vulkan/batches.hpp"
#include "vulkan/geometry.hpp"
#include "vulkan/recorder.hpp"

namespace touchstone::vulkan {

/// What lit draws read. Where a frame has no such thing, a blank stands in.
struct Surroundings {
  VkDescriptorBufferInfo lights{};
  VkDescriptorBufferInfo shadows{};
  VkImageView shadow_maps = nullptr;
  VkImageView reflection = nullptr;
  VkImageView blank_array = nullptr;  ///< For textures that a draw does not have.
};

/// No lights, shadows or reflections.
Surroundings blank_surroundings(Recorder& recorder);

/// Adds the lights of a frame.
void add_lights(Recorder& recorder, const FrameEnhancements& frame, bool linear_light,
                Surroundings& surroundings);

struct ScenePass {
  Target target{};  ///< It may be smaller than the frame, which is then scaled to fit.
  Start start = Start::cleared;
  PassLook look{};
  Surroundings surroundings{};
};

/// Returns the number of batches.
std::size_t record_scene_pass(Recorder& recorder, const ScenePass& pass, const Geometry& geometry,
                              std::span<const Step> steps);

}  // namespace touchstone::vulkan
