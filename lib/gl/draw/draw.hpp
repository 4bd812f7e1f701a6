// The draw path's services to the pixel chapters.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "gl/draw/surface.hpp"

namespace touchstone::gl {

/// The scissor, stencil, depth, blend, logic operation, masks and occlusion query, for `surface`.
/// The alpha test is not among them: it comes with the shading.
State fragment_state(Context& c, const DrawSurface& surface);

/// For an enum from GL_NEVER to GL_ALWAYS.
Compare comparison(GLenum function);

/// A box in OpenGL's window coordinates, in those of the surface's targets.
Rect target_rect(const DrawSurface& surface, const std::array<GLint, 4>& box);

/// The name of a draw that is made now: its call's number and name, and its debug groups.
std::string draw_name(Context& c);

/// False while fragments go nowhere: in selection or feedback, with GL_RASTERIZER_DISCARD, or where
/// conditional rendering says so.
bool is_rasterizing(Context& c);

/// A vertex after the vertex stage, as the raster position and feedback hold it.
struct WindowVertex {
  Vec4 position{0, 0, 0, 1};  ///< Window x, y and z, and clip w.
  Vec4 color{1, 1, 1, 1};
  Vec4 secondary_color{0, 0, 0, 1};
  float fog_coordinate = 0;
  std::array<Vec4, max_texture_coords> texture_coordinates{};
};

/// Runs the vertex stage on `position` and the current attributes. None if it is clipped.
std::optional<WindowVertex> transform_point(Context& c, const Vec4& position);

/// In feedback, writes `token` and the vertex. With GL_NONE, it notes a hit in selection instead.
void feed_back_point(Context& c, GLenum token, const WindowVertex& vertex);

/// A rectangle of fragments, in window coordinates.
struct PixelRectangle {
  float left = 0;
  float bottom = 0;
  float right = 0;
  float top = 0;
  float depth = 0;
  Vec4 color{};
};

/// Draws them through the current fragment stage, with the other attributes of `raster`.
void draw_rectangles(Context& c, std::span<const PixelRectangle> rectangles,
                     const WindowVertex& raster);

}  // namespace touchstone::gl
