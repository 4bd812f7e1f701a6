// Draws the casters of a frame into its shadow maps.
#pragma once

#include <optional>

#include "vulkan/recording/recorder.hpp"
#include "vulkan/recording/shader_interface.hpp"

namespace touchstone::vulkan {

VkFormat shadow_format(const Gpu& gpu);

struct ShadowMaps {
  GpuImage* image = nullptr;
  ShadowBlock block{};
};

/// Nothing, if no shadow can fall on what the frame draws.
std::optional<ShadowMaps> record_shadow_maps(Recorder& recorder, const Program& program,
                                             const Frame& frame, const LookSettings& settings);

}  // namespace touchstone::vulkan
