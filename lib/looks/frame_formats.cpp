#include "looks/frame_formats.hpp"

#include <algorithm>

#include "core/state_tables.hpp"

namespace touchstone::looks {
namespace {

// The packed formats have no alpha.
TexelFormat color_format(const LookSettings& settings, bool has_alpha) {
  if (settings.linear_light) {
    return has_alpha || settings.half_float_frame ? TexelFormat::rgba16f : TexelFormat::rg11b10f;
  }
  return settings.sixteen_bit && !has_alpha ? TexelFormat::rgb565 : TexelFormat::rgba8;
}

int share_of(int side, float share) {
  return std::max(static_cast<int>(side * double{share} + 0.5), 1);  // NOLINT(*-roundings)
}

}  // namespace

FrameFormats choose_formats(const Frame& frame, const LookSettings& settings) {
  const Size size = frame.size();
  const bool has_alpha = std::ranges::any_of(frame.commands(), writes_alpha);
  FrameFormats formats{.color = color_format(settings, has_alpha),
                       .samples = settings.samples,
                       .scene_size = {share_of(size.width, settings.frame_share),
                                      share_of(size.height, settings.frame_share)},
                       .size = size,
                       .channels = {.a = has_alpha}};
  if (settings.dither) formats.dither_levels = {255, 255, 255};
  if (settings.sixteen_bit) {
    formats.depth = TexelFormat::depth16;
    formats.finished = formats.color;
    formats.dither_levels = {31, 63, 31};
  }
  return formats;
}

}  // namespace touchstone::looks
