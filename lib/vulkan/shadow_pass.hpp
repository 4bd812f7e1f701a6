// Draws the casters of a frame into its shadow maps.
#pragma once

#include <optional>

#include "vulkan/recorder.hpp"
#include "vulkan/shader_interface.hpp"

namespace touchstone::vulkan {

VkFormat shadow_format(const Gpu& gpu);

struct ShadowMaps {
  GpuImage* image = nullptr;
  ShadowBlock block{};
};

/// Nothing, if no caster reaches any map.
std::optional<ShadowMaps> record_shadow_maps(Recorder& recorder, const Program& program,
                                             const FrameEnhancements& frame,
                                             const LookSettings& settings);

}  // namespace touchstone::vulkan
