// The built-in profiles, and the check on any other.
#include "touchstone/profile.hpp"

#include <fmt/core.h>

#include "core/profile_fields.hpp"
#include "touchstone/error.hpp"

namespace touchstone {

std::optional<Profile> built_in_profile(std::string_view name) {
  if (name == "default") return Profile{};
  if (name == "direct3d") return Profile{.name = "direct3d", .fill_rule = FillRule::top_left};
  if (name == "spec") {
    // Four bits of sub-pixel, sub-texel and mip precision, and any legal estimate of rho.
    return Profile{.name = "spec",
                   .subpixel_bits = 4,
                   .snap_error = 1,
                   .line_error = 1,
                   .lod_below = 0.5625,
                   .lod_above = 1.0625,
                   .texel_error = 0.0625,
                   .shading_error = 2,
                   .blend_error = 1,
                   .depth_bits = 16,
                   .filter_error = 2,
                   .mediump_bits = 16};
  }
  if (name == "phone") return Profile{.name = "phone", .mediump_bits = 16};
  if (name == "vulkan") {
    return Profile{.name = "vulkan",
                   .subpixel_bits = 4,
                   .snap_error = 0,
                   .guard_band = 2048,
                   .viewport_side = 16384,
                   .line_error = 0,
                   .lod_below = 0.01,
                   .lod_above = 0.01,
                   .depth_bits = 32,
                   .fill_rule = FillRule::top_left};
  }
  return std::nullopt;
}

void check_profile(const Profile& profile) {
  for (const ProfileField& field : profile_fields) {
    const double value =
        std::visit([&](auto member) -> double { return profile.*member; }, field.member);
    if (!(value >= field.least && value <= field.most)) {
      throw Error(fmt::format("{}: expected {} to {}, found {}", field.name, field.least,
                              field.most, value));
    }
  }
  if (profile.mediump_bits != 16 && profile.mediump_bits != 32) {
    throw Error(fmt::format("mediump_bits: expected 16 or 32, found {}", profile.mediump_bits));
  }
}

}  // namespace touchstone
