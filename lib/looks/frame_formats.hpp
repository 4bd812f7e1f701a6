// The formats and sizes of a frame's targets under its look.
#pragma once

#include "looks/shader_interface.hpp"

namespace touchstone::looks {

struct FrameFormats {
  TexelFormat color = TexelFormat::rgba8;  ///< Of the scene, like the next three.
  TexelFormat depth = TexelFormat::depth32f;
  int samples = 1;
  Size scene_size{};
  TexelFormat finished = TexelFormat::rgba8;  ///< Of the picture that the overlay is drawn on.
  Size size{};                                ///< Of that, and of the frame.
  Float3 dither_levels{};                     ///< For that; zero without dither.
  ColorMask channels{};                       ///< With alpha only if the frame writes any.
};

/// `settings` are effective.
FrameFormats choose_formats(const Frame& frame, const LookSettings& settings);

}  // namespace touchstone::looks
