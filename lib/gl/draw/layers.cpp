#include "gl/draw/layers.hpp"

#include "core/commands.hpp"
#include "geometry/vertex_stage.hpp"
#include "gl/context/context.hpp"
#include "gl/draw/stream.hpp"
#include "gl/window/session.hpp"

namespace touchstone::gl {

void draw_to_layers(Context& c, const DrawSurface& surface, const ProgramDraw& draw,
                    const ClipSpace& space) {
  auto& stage = c.state<geometry::VertexStage>();
  const geometry::Destination destination{surface.samples > 1, is_capturing(), Limits().triangles};
  const auto all =
      geometry::shade_primitives(draw, destination.most_triangles, destination.makes_marks);
  for (auto& [layer, primitives] : geometry::by_layer(all, draw.state.shading)) {
    if (layer >= static_cast<std::uint32_t>(surface.layers)) break;
    const RenderPass pass = draw_surface(c, static_cast<int>(layer)).pass;
    if (!first_target(pass)) continue;
    commands_for(pass).draw(
        stage.run(draw, std::move(primitives), {space, first_target(pass)->size()}, destination));
  }
}

}  // namespace touchstone::gl
