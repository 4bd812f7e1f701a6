#include "gl/draw/shaded_draws.hpp"

#include "core/commands.hpp"
#include "geometry/vertex_stage.hpp"
#include "gl/context/context.hpp"
#include "gl/draw/stream.hpp"
#include "gl/window/session.hpp"

namespace touchstone::gl {

geometry::ShadedPrimitives shade_for_drawing(const ProgramDraw& draw) {
  return geometry::shade_primitives(draw, Limits().triangles, is_capturing());
}

void draw_shaded(Context& c, const DrawSurface& surface, const ProgramDraw& draw,
                 geometry::ShadedPrimitives shaded, const ClipSpace& space) {
  const auto add = [&](const RenderPass& pass, geometry::ShadedPrimitives primitives) {
    if (!first_target(pass)) return;
    commands_for(pass).draw(c.state<geometry::VertexStage>().run(
        draw, std::move(primitives), {space, first_target(pass)->size()},
        {surface.samples > 1, is_capturing(), Limits().triangles}));
  };
  if (surface.layers == 0) return add(surface.pass, std::move(shaded));
  for (auto& [layer, primitives] : geometry::by_layer(shaded, draw.state.shading)) {
    if (layer >= static_cast<std::uint32_t>(surface.layers)) break;
    add(draw_surface(c, static_cast<int>(layer)).pass, std::move(primitives));
  }
}

}  // namespace touchstone::gl
