// The shaders that the driver puts around a stage's `main`, for what OpenGL does before and after
// it and the library does not.
#pragma once

#include <string>

#include "gl/context/types.hpp"
#include "gl/shaders/locations.hpp"

namespace touchstone::gl {

/// Of the last stage before rasterization.
struct VertexEntry {
  bool clamps_colors = false;
  std::uint8_t clip_planes = 0;  ///< A bit for each that is enabled.
  bool sizes_points = false;     ///< Whether gl_PointSize counts.
  bool rounds_points = false;
  // A texture that replaces the color is one that modulates white.
  bool white_rgb = false;
  bool white_alpha = false;

  auto operator<=>(const VertexEntry&) const = default;
};

struct FragmentEntry {
  bool two_sided = false;
  bool flat_colors = false;
  bool is_point = false;
  bool flips_point = false;             ///< Whether gl_PointCoord runs up the target's rows.
  std::uint8_t sprite_coordinates = 0;  ///< A bit for each unit whose coordinates it replaces.
  bool smooth_point = false;
  bool smooth_line = false;
  bool fades_line_ends = false;
  bool line_stipple = false;
  bool polygon_stipple = false;
  bool clamps_colors = false;
  bool clamps_depth = false;  ///< To the depth range.
  bool alpha_to_one = false;
  GLenum alpha_test = GL_ALWAYS;
  /// The numbers that each color target holds. The first color is wanted even without a target.
  std::array<glsl::Base, max_draw_buffers> targets{glsl::Base::real};
  /// The format that each color is rounded to, where its target could hold more. Else GL_NONE.
  std::array<GLenum, max_draw_buffers> rounded_to{};

  /// Whether it does more to a fragment than the library's fixed stages can.
  [[nodiscard]] bool needs_a_program() const {
    return two_sided || sprite_coordinates != 0 || smooth_point || smooth_line || line_stipple ||
           polygon_stipple || clamps_colors || clamps_depth || alpha_to_one ||
           alpha_test != GL_ALWAYS || targets != FragmentEntry{}.targets;
  }
  auto operator<=>(const FragmentEntry&) const = default;
};

// Privileged GLSL, to be linked with `stage`.
std::string shader_text(const VertexEntry& entry, const glsl::LinkedStage& stage);
std::string shader_text(const FragmentEntry& entry, const glsl::LinkedStage& stage,
                        const Locations& outputs);

}  // namespace touchstone::gl
