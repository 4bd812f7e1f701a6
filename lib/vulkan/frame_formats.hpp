// The formats and sizes of a frame's pictures under its look.
#pragma once

#include "touchstone/enhancements.hpp"
#include "vulkan/pipelines.hpp"
#include "vulkan/shader_interface.hpp"

namespace touchstone::vulkan {

inline constexpr VkFormat output_format = VK_FORMAT_R8G8B8A8_UNORM;

struct FrameFormats {
  PassFormat scene{};
  Size scene_size{};
  bool is_float = false;              ///< Whether the scene can hold values past 1.
  bool has_alpha = false;             ///< Whether it can be anything but opaque.
  VkFormat finished = output_format;  ///< Of the picture that the overlay is drawn on.
  Size size{};                        ///< Of that picture, and the output.
  Float3 dither_levels{};             ///< For that picture; zero without dither.
};

/// `settings` are effective.
FrameFormats choose_formats(const Gpu& gpu, const Frame& frame, const LookSettings& settings);

}  // namespace touchstone::vulkan
