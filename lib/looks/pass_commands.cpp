#include "looks/pass_commands.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

#include "core/commands.hpp"
#include "core/triangles.hpp"
#include "looks/checks.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::looks {
namespace {

constexpr std::size_t varyings_per_vertex = sizeof(SceneVaryings) / sizeof(float);

float tiling_of(const Draw& draw) { return draw.state.stage2 ? draw.state.stage2->tiling : 0; }

Buffer<float> make_varyings(const Draw& draw) {
  static constexpr auto levels = [] {
    std::array<float, 256> table{};
    for (std::size_t i = 0; i < table.size(); ++i) table.at(i) = static_cast<float>(i) / 255;
    return table;
  }();
  const auto channels = [](std::uint32_t argb) {
    const Rgba8 color = from_argb(argb);
    return Float4{levels[color.r], levels[color.g], levels[color.b], levels[color.a]};
  };
  const Buffer<SurfacePoint>& surface = enhancements_of(draw).surface;
  const float tiling = tiling_of(draw);
  const std::size_t count = draw.vertices.size() * varyings_per_vertex;
  const std::shared_ptr<float[]> all(new float[count]);  // NOLINT(*-c-arrays): it is not zeroed.
  for (std::size_t i = 0; i < draw.vertices.size(); ++i) {
    const Vertex& vertex = draw.vertices[i];
    const SurfacePoint point = surface.empty() ? SurfacePoint{} : surface[i];
    const Uv uv{clean(vertex.u), clean(vertex.v)};
    const Uv uv2 = draw.uv2.empty() ? Uv{uv.u * tiling, uv.v * tiling} : draw.uv2[i];
    const SceneVaryings values{channels(vertex.color),
                               channels(vertex.specular),
                               uv,
                               {clean(uv2.u), clean(uv2.v)},
                               point.position,
                               point.normal,
                               rgb_of(channels(point.tint))};
    std::memcpy(all.get() + i * varyings_per_vertex, &values, sizeof values);
  }
  return {all, {all.get(), count}};
}

// The inputs of the scene shader's vertex stage.
std::vector<Attribute> attributes_of(const Draw& draw, const Buffer<float>& varyings) {
  std::vector<float> corners;
  for (const Vertex& vertex : draw.vertices) {
    const bool has_perspective = vertex.rhw > 0 && std::isfinite(vertex.rhw);
    corners.insert(corners.end(),
                   {vertex.x, vertex.y, vertex.z,
                    has_perspective ? std::clamp(vertex.rhw, least_rhw, greatest_rhw) : 1});
  }
  const Buffer<std::int32_t> layers{draw.state.texture ? 0 : -1, draw.state.stage2 ? 0 : -1};
  const auto varying = [&](std::uint32_t location, std::size_t offset, int components) {
    return Attribute{location, bytes_from(varyings, offset), sizeof(SceneVaryings), components};
  };
  return {float_attribute(0, 4, std::move(corners)),
          varying(1, offsetof(SceneVaryings, color), 4),
          varying(2, offsetof(SceneVaryings, specular), 4),
          varying(3, offsetof(SceneVaryings, uv), 4),
          {4, bytes_from(layers), 0, 2, AttributeType::int32},
          varying(5, offsetof(SceneVaryings, position), 3),
          varying(6, offsetof(SceneVaryings, normal), 3),
          varying(7, offsetof(SceneVaryings, tint), 3)};
}

}  // namespace

// Lit draws have most of a scene's vertices, so they are prepared ahead, on all threads.
PassCommands::PassCommands(const LookContext& context, const PassLook& look,
                           std::span<const Command> commands)
    : context_(context), look_(look) {
  std::vector<std::pair<const Draw*, VertexData*>> lit;
  for (const Command& command : commands) {
    const auto* draw = std::get_if<Draw>(&command);
    if (draw == nullptr || !is_lit(*draw, look.settings)) continue;
    const auto [place, is_new] = vertex_data_.try_emplace(key_of(*draw));
    if (is_new) lit.emplace_back(draw, &place->second);
  }
  context.threads.for_each(lit.size(), [&](std::size_t i, int /*worker*/) {
    const auto [draw, data] = lit[i];
    *data = {make_varyings(*draw), extent_of(draw->enhancements->surface.span())};
  });
}

void PassCommands::draw(Draw draw) {
  std::optional<DrawShading> shading =
      shade(context_, look_, draw, vertex_data_[key_of(draw)].extent);
  if (shading && context_.shaders.scene.vertex) {
    return draw_by_vertex_stage(draw, *std::move(shading));
  }
  if (shading) {
    draw.varyings = varyings_of(draw);
    draw.state = std::move(shading->state);
    draw.program = std::move(shading->program);
    draw.uv2 = {};
  }
  draw.enhancements = nullptr;
  if (look_.target_size != look_.size) scale(draw);
  context_.frame.draw(std::move(draw));
}

void PassCommands::clear(Clear clear) {
  if (clear.rect) clear.rect = scaled(*clear.rect);
  context_.frame.clear(clear);
}

void PassCommands::paste(const Copy& copy) {
  const CopiedPixels pixels = copied_pixels(copy, look_.size);
  const Box& box = pixels.box;
  if (box.empty()) return;
  const Float2 source = as_floats(copy.source->size());
  const auto corner = [&](int x, int y) {
    return scaled(Vertex{.x = static_cast<float>(x) - 0.5F,
                         .y = static_cast<float>(y) - 0.5F,
                         .u = static_cast<float>(x + pixels.dx) / source[0],
                         .v = static_cast<float>(y + pixels.dy) / source[1]});
  };
  context_.frame.draw({.name = "copy",
                       .primitive = Primitive::fan,
                       .state = {.texture = copy.source,
                                 .filter = Filter::point,
                                 .address = {Address::clamp},
                                 .color_mask = {.a = true}},
                       .vertices = {corner(box.left, box.top), corner(box.right, box.top),
                                    corner(box.right, box.bottom), corner(box.left, box.bottom)}});
}

Rect PassCommands::scaled(const Rect& rect) const {
  const Size from = look_.size;
  const Size to = look_.target_size;
  const auto x = [&](int edge) { return (edge * to.width + from.width / 2) / from.width; };
  const auto y = [&](int edge) { return (edge * to.height + from.height / 2) / from.height; };
  const Box box = clip_box(from, rect);
  if (box.empty()) return {};
  return {x(box.left), y(box.top), x(box.right) - x(box.left), y(box.bottom) - y(box.top)};
}

Vertex PassCommands::scaled(Vertex vertex) const {
  vertex.x =
      static_cast<float>((vertex.x + 0.5) * look_.target_size.width / look_.size.width - 0.5);
  vertex.y =
      static_cast<float>((vertex.y + 0.5) * look_.target_size.height / look_.size.height - 0.5);
  return vertex;
}

void PassCommands::scale_state(State& state) const {
  const float share = as_floats(look_.target_size)[0] / as_floats(look_.size)[0];
  if (state.scissor) state.scissor = scaled(*state.scissor);
  for (float* width : {&state.point_size, &state.line_width}) {
    *width = std::max(*width * share, 0.125F);
  }
}

void PassCommands::scale(Draw& draw) {
  scale_state(draw.state);
  Buffer<Vertex>& made = scaled_vertices_[{draw.vertices.data(), draw.vertices.size()}];
  if (made.empty()) {
    std::vector<Vertex> vertices;
    for (const Vertex& vertex : draw.vertices) vertices.push_back(scaled(vertex));
    made = std::move(vertices);
  }
  draw.vertices = made;
}

PassCommands::VertexKey PassCommands::key_of(const Draw& draw) {
  return {draw.vertices.data(), draw.vertices.size(), draw.uv2.data(),
          enhancements_of(draw).surface.data(), tiling_of(draw)};
}

Buffer<float> PassCommands::varyings_of(const Draw& draw) {
  Buffer<float>& made = vertex_data_[key_of(draw)].varyings;
  if (made.empty()) made = make_varyings(draw);
  return made;
}

// The viewport is far larger than any target, so that it cuts nothing that could be seen.
void PassCommands::draw_by_vertex_stage(const Draw& draw, DrawShading shading) {
  constexpr float side = 4 * max_side;
  const TargetBlock target{as_floats(look_.size), 2 / side};
  const Float2 scaled_size = as_floats(look_.target_size);
  const float x = scaled_size[0] / target.size[0];
  const float y = scaled_size[1] / target.size[1];
  const Viewport viewport{x * (std::floor(target.size[0] / 2) - side / 2),
                          y * (std::floor(target.size[1] / 2) - side / 2), x * side, y * side};
  scale_state(shading.state);
  context_.frame.draw(
      ProgramDraw{.name = draw.name,
                  .primitive = draw.primitive,
                  .state = std::move(shading.state),
                  .vertex = context_.binder.bind(context_.shaders.scene.vertex->program(),
                                                 {bytes_of_block(target)}),
                  .fragment = std::move(shading.program),
                  .attributes = attributes_of(draw, varyings_of(draw)),
                  .vertex_count = u32(draw.vertices.size()),
                  .indices = draw.indices},
      {.convention = Convention::vulkan, .viewport = viewport, .clamp_depth = true});
}

}  // namespace touchstone::looks
