// The presets of the looks, and what each feature needs.
#include "touchstone/enhancements.hpp"

#include <fmt/core.h>

#include <cmath>
#include <memory>
#include <utility>

#include "core/float_environment.hpp"
#include "core/frame_access.hpp"
#include "core/invariant.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

void check_ranges(const LookSettings& settings) {
  const int samples = settings.samples;
  if (samples != 1 && samples != 2 && samples != 4 && samples != 8) {
    throw Error(fmt::format("samples: expected 1, 2, 4 or 8, found {}", samples));
  }
  const bool is_share = settings.frame_share > 0 && settings.frame_share <= 1;
  if (!is_share) {
    throw Error(fmt::format("frame_share: expected a number above 0 and at most 1, found {}",
                            settings.frame_share));
  }
  if (!std::isfinite(settings.brightness)) {
    throw Error(fmt::format("brightness: expected a finite number, found {}", settings.brightness));
  }
}

}  // namespace

LookSettings look_settings(Look look) {
  switch (look) {
    case Look::enhanced:
      return {.samples = 4,
              .filtering = Filtering::crisp,
              .pixel_lighting = true,
              .linear_light = true,
              .materials = true,
              .reflections = true,
              .shadows = ShadowQuality::high,
              .cockpit_shadows = true,
              .bloom = true,
              .dither = true};
    case Look::classic:
      return {.dither = true, .sixteen_bit = true};
    case Look::reference:
      return {};
  }
  unreachable();
}

LookSettings effective(LookSettings settings) {
  const FloatEnvironment environment;
  check_ranges(settings);
  settings.dither |= settings.sixteen_bit;
  settings.linear_light &= !settings.sixteen_bit;
  settings.half_float_frame &= settings.linear_light;
  settings.easing |= !settings.linear_light;
  settings.materials &= settings.pixel_lighting;
  settings.reflections &= settings.materials && settings.linear_light;
  if (!settings.pixel_lighting) settings.shadows = ShadowQuality::off;
  settings.cockpit_shadows &= settings.shadows != ShadowQuality::off;
  return settings;
}

bool needs_other_look(const Frame& frame) {
  if (!frame.enhancements()) return false;
  LookSettings settings = effective(frame.enhancements()->settings);
  settings.brightness = 1;  // Renderings are taken before the ramp.
  return settings != LookSettings{};
}

Frame with_enhancements(const Frame& frame, FrameEnhancements enhancements) {
  return FrameAccess::enhanced(frame, std::make_shared<FrameEnhancements>(std::move(enhancements)));
}

Frame with_look(const Frame& frame, const LookSettings& settings) {
  FrameEnhancements enhancements;
  if (frame.enhancements()) enhancements = *frame.enhancements();
  enhancements.settings = settings;
  return with_enhancements(frame, std::move(enhancements));
}

}  // namespace touchstone
