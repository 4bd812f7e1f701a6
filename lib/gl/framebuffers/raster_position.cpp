#include "gl/framebuffers/raster_position.hpp"

#include "gl/context/chapter.hpp"
#include "gl/draw/fragment_state.hpp"
#include "gl/fixed/coloring.hpp"
#include "gl/vertices/attributes.hpp"

namespace touchstone::gl {
namespace {

const WindowVertex& raster(Context& c) { return c.state<RasterPosition>().vertex; }

Values texture_coordinates(Context& c) {
  require(c.active_texture < max_texture_coords, GL_INVALID_OPERATION,
          "the active texture unit has no coordinates");
  return raster(c).texture_coordinates[c.active_texture];
}

const Chapter raster_chapter{{
    .values = {value<&RasterPosition::is_valid>(GL_CURRENT_RASTER_POSITION_VALID),
               {GL_CURRENT_RASTER_POSITION, [](Context& c) { return Values(raster(c).position); }},
               {GL_CURRENT_RASTER_DISTANCE,
                [](Context& c) { return Values(raster(c).fog_coordinate); }},
               {GL_CURRENT_RASTER_COLOR, [](Context& c) { return as_color(raster(c).color); }},
               {GL_CURRENT_RASTER_SECONDARY_COLOR,
                [](Context& c) { return as_color(raster(c).secondary_color); }},
               {GL_CURRENT_RASTER_TEXTURE_COORDS, texture_coordinates},
               constant<1>(GL_CURRENT_RASTER_INDEX)},
    .groups = {saved<RasterPosition>(GL_CURRENT_BIT)},
}};

void set_position(Context& c, const std::optional<WindowVertex>& vertex) {
  auto& position = c.state<RasterPosition>();
  position.is_valid = vertex.has_value();
  if (!vertex) return;
  position.vertex = *vertex;
  feed_back_point(c, GL_NONE, *vertex);
}

}  // namespace

void glRasterPos(Context& c, const Numbers& v) { set_position(c, transform_point(c, v.vec4())); }

void glWindowPos(Context& c, const Numbers& v) {
  const Vec4 given = v.vec4();
  const auto [near_depth, far_depth] = c.state<ViewportState>().depth_range;
  const auto depth =
      static_cast<float>(near_depth + clamp_unit(given[2]) * (far_depth - near_depth));
  WindowVertex vertex{{given[0], given[1], depth, 1},
                      clamped_color(current_value(c, Attribute::color)),
                      clamped_color(current_value(c, Attribute::secondary_color))};
  if (c.state<FogState>().source == GL_FOG_COORD) {
    vertex.fog_coordinate = current_value(c, Attribute::fog_coordinate)[0];
  }
  for (int unit = 0; unit < max_texture_coords; ++unit) {
    vertex.texture_coordinates[unit] = current_value(c, Attribute::texture_coordinates + unit);
  }
  set_position(c, vertex);
}

}  // namespace touchstone::gl
