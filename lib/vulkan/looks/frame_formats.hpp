// The formats and sizes of a frame's pictures under its look.
#pragma once

#include "touchstone/enhancements.hpp"
#include "vulkan/recording/pipelines.hpp"
#include "vulkan/recording/shader_interface.hpp"

namespace touchstone::vulkan {

inline constexpr VkFormat output_format = VK_FORMAT_R8G8B8A8_UNORM;
inline constexpr VkFormat depth_stencil_format = VK_FORMAT_D32_SFLOAT_S8_UINT;

struct FrameFormats {
  PassFormat scene{};
  Size scene_size{};
  bool is_float = false;                        ///< Whether the scene can hold values past 1.
  bool has_alpha = false;                       ///< Whether it can be anything but opaque.
  VkFormat finished = output_format;            ///< Of the picture that the overlay is drawn on.
  Size size{};                                  ///< Of that picture, and the output.
  Float3 dither_levels{};                       ///< For that picture; zero without dither.
  VkFormat other_depth = VK_FORMAT_D32_SFLOAT;  ///< Of the passes that the look does not apply to.
};

/// `settings` are effective. Depth has a stencil value beside it only if `with_stencil`.
FrameFormats choose_formats(const Gpu& gpu, const Frame& frame, const LookSettings& settings,
                            bool with_stencil);

}  // namespace touchstone::vulkan
