// The numbers in a profile, by name, for the code that checks them and the code that reads them.
#pragma once

#include <array>
#include <string_view>
#include <variant>

#include "touchstone/profile.hpp"

namespace touchstone {

inline constexpr std::array<std::string_view, 5> built_in_profile_names{"default", "direct3d",
                                                                        "spec", "phone", "vulkan"};

struct ProfileField {
  std::string_view name;
  std::variant<int Profile::*, double Profile::*> member;
  double least;
  double most;
};

inline constexpr std::array<ProfileField, 15> profile_fields{{
    {"subpixel_bits", &Profile::subpixel_bits, 4, 12},
    {"snap_error", &Profile::snap_error, 0, 4},
    {"guard_band", &Profile::guard_band, 0, 0x1p24},
    {"viewport_side", &Profile::viewport_side, 0, 0x1p24},
    {"line_error", &Profile::line_error, 0, 1},
    {"lod_below", &Profile::lod_below, 0, 16},
    {"lod_above", &Profile::lod_above, 0, 16},
    {"texel_error", &Profile::texel_error, 0, 0.25},
    {"shading_error", &Profile::shading_error, 0, 64},
    {"blend_error", &Profile::blend_error, 0.5, 64},
    {"block_error", &Profile::block_error, 0, 1},
    {"depth_error", &Profile::depth_error, 0, 1},
    {"depth_bits", &Profile::depth_bits, 8, 32},
    {"filter_error", &Profile::filter_error, 0, 64},
    {"mediump_bits", &Profile::mediump_bits, 16, 32},
}};

}  // namespace touchstone
