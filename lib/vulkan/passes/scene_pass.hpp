// Records one Vulkan render pass of draws and clears.
#pragma once

#include <span>

#include "vulkan/passes/joined_draws.hpp"
#include "vulkan/recording/recorder.hpp"
#include "vulkan/triangles/geometry.hpp"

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
  Attachments target{};          ///< It may be smaller than the frame, which is then scaled to fit.
  bool has_fresh_color = false;  ///< Whether it must be given its starting value, like the next.
  bool has_fresh_depth = false;
  PassLook look{};
  Surroundings surroundings{};
};

/// The pixels of a picture of size `to` that stand for `box` of one of size `from`.
Box scaled_box(const Box& box, Size from, Size to);

/// Returns the number of draw calls.
std::size_t record_scene_pass(Recorder& recorder, const ScenePass& pass, const Geometry& geometry,
                              std::span<const PassOperation> operations);

}  // namespace touchstone::vulkan
