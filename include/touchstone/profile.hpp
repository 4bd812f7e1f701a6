// The freedoms that a correct GPU has, as data. docs/guides/checking-gpu-output.md explains each.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "touchstone/export.hpp"
#include "touchstone/names.hpp"

namespace touchstone {

/// Which edges of a triangle hold the pixel centers that lie exactly on them, seen top row first.
enum class FillRule : std::uint8_t {
  either,       ///< One of the next two, throughout a picture. OpenGL and Vulkan allow both.
  top_left,     ///< The reference's rule, and Direct3D's.
  bottom_left,  ///< What OpenGL usually draws, since its rows run upward.
};

constexpr Names<3> enum_names(FillRule /*tag*/) { return {"either", "top_left", "bottom_left"}; }

/// The defaults suit an ordinary engine on a desktop GPU. A step is 1/255 of a channel's range.
struct Profile {
  std::string name = "default";

  int subpixel_bits = 8;  ///< 4 to 12. At 4, corners are snapped as the reference snaps them.
  /// How far, in sub-pixel steps, a corner may move before it is snapped, besides the rounding of
  /// floats as large as the target. 0 means that it is snapped exactly.
  double snap_error = 0.015625;
  double guard_band = 0;  ///< How many pixels outside the target a corner escapes clipping.
  /// Unless 0, the guard band ends at a square of this many pixels, centered on the target.
  int viewport_side = 0;
  /// How many pixels beyond the reference's parallelogram a line may light. 0 means that lines and
  /// points follow the reference's own rule.
  double line_error = 0.25;

  double lod_below = 0.25;         ///< How far log2(rho) may lie below the reference's.
  double lod_above = 0.49;         ///< Under a half, so that a texture drawn 1:1 stays on level 0.
  double texel_error = 0.0078125;  ///< Of coordinates, in texels of the level read.
  double shading_error = 1;        ///< In steps.
  double blend_error = 0.55;       ///< In steps, of each product in a blend.
  double block_error = 0.03;       ///< Of a BC1 to BC5 decoder, as a share of a block's own range.

  double depth_error = 2e-6;
  int depth_bits = 24;  ///< 8 to 32, where 32 is floating point.

  FillRule fill_rule = FillRule::either;

  double filter_error = 1;  ///< In steps, of a program's look-up in an 8-bit texture.
  int mediump_bits = 32;    ///< 32, or 16 if a fragment program's `mediump` may have so few.

  friend bool operator==(const Profile&, const Profile&) = default;
};

/// "default"; "direct3d", which takes only the top-left fill rule; "spec", the least that Vulkan
/// requires; "phone", which may compute `mediump` in 16 bits; or "vulkan", for this library's own
/// device.
TOUCHSTONE_API std::optional<Profile> built_in_profile(std::string_view name);

/// The built-in profile of that name, or else the profile file at that path. Throws Error if it is
/// neither, or the file is not valid.
TOUCHSTONE_API Profile load_profile(const std::filesystem::path& name_or_file);

/// Throws Error, naming the member, for a value outside its range.
TOUCHSTONE_API void check_profile(const Profile& profile);

}  // namespace touchstone
