#include "c/commands.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <vector>

#include "c/handles.hpp"
#include "c/sized.hpp"
#include "c/state.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::c {
namespace {

static_assert(sizeof(TouchstoneVertex) == sizeof(Vertex));
static_assert(sizeof(TouchstoneClipVertex) == sizeof(ClipVertex));

struct Range {
  std::size_t first;
  std::size_t count;
};

// The caller's array need not be aligned.
template <typename Element>
std::vector<Element> copy_of(std::string_view name, const void* array, Range range) {
  static_assert(std::is_trivially_copyable_v<Element>);
  if (range.count == 0) return {};
  const auto* bytes = static_cast<const std::byte*>(required(name, array));
  std::vector<Element> copy(range.count);
  std::memcpy(copy.data(), bytes + range.first * sizeof(Element), range.count * sizeof(Element));
  return copy;
}

std::vector<std::uint32_t> indices_of(const TouchstoneDraw& draw) {
  const Range all{0, draw.index_count};
  if (draw.index_bits == 16) {
    const auto narrow = copy_of<std::uint16_t>("indices", draw.indices, all);
    return {narrow.begin(), narrow.end()};
  }
  if (draw.index_bits != 0 && draw.index_bits != 32) {
    throw Error(fmt::format("index_bits: expected 16 or 32, found {}", draw.index_bits));
  }
  return copy_of<std::uint32_t>("indices", draw.indices, all);
}

// Makes the indices count from the first vertex in use. Bad ones are left for the builder to name.
Range rebase(std::vector<std::uint32_t>& indices, std::size_t vertex_count) {
  if (indices.empty()) return {0, 0};
  const auto [lowest, highest] = std::ranges::minmax(indices);
  if (highest >= vertex_count) return {0, vertex_count};
  for (std::uint32_t& index : indices) index -= lowest;
  return {lowest, std::size_t{highest} - lowest + 1};
}

template <typename DrawType>
DrawType with_state(const TouchstoneDraw& draw) {
  constexpr std::uint64_t most = 3 * Limits{}.triangles;
  check_at_most("vertex_count", draw.vertex_count, most);
  check_at_most("index_count", draw.index_count, most);
  return {.name = text_or(draw.name, ""),
          .primitive = to_enum<Primitive>("primitive", draw.primitive),
          .state = to_state(draw)};
}

template <typename DrawType, typename VertexType>
DrawType to_draw(const TouchstoneDraw& draw, std::string_view vertices_name, const void* vertices) {
  auto result = with_state<DrawType>(draw);
  Range used{0, draw.vertex_count};
  if (draw.indices != nullptr || draw.index_count != 0) {
    std::vector<std::uint32_t> indices = indices_of(draw);
    used = rebase(indices, draw.vertex_count);
    result.indices = std::move(indices);
  }
  result.vertices = copy_of<VertexType>(vertices_name, vertices, used);
  if (const float* uv2 = read_options("stage2", draw.stage2).uv; uv2 != nullptr) {
    result.uv2 = copy_of<Uv>("stage2.uv", uv2, used);
  }
  result.program = program_of("program", draw.program);
  if (draw.varyings != nullptr) {
    if (!result.program) throw Error("varyings: expected null, since the draw has no program");
    const std::size_t each = varying_count(*result.program.program());
    result.varyings =
        copy_of<float>("varyings", draw.varyings, {used.first * each, used.count * each});
  }
  return result;
}

// The builder keeps none of its bytes, so they need no copy.
Attribute to_attribute(const TouchstoneAttribute& attribute) {
  const auto* bytes = static_cast<const std::uint8_t*>(attribute.data);
  if (attribute.data_size != 0) required("an attribute's data", bytes);
  return {.location = attribute.location,
          .bytes = {nullptr, {bytes, attribute.data_size}},
          .stride = attribute.stride,
          .components = attribute.components,
          .type = to_enum<AttributeType>("an attribute's type", attribute.type),
          .normalized = attribute.normalized != 0,
          .divisor = attribute.divisor};
}

ProgramDraw to_program_draw(const TouchstoneDraw& draw) {
  constexpr std::size_t most_attributes = 32;
  if (draw.vertices != nullptr || draw.clip_vertices != nullptr || draw.varyings != nullptr ||
      read_options("stage2", draw.stage2).uv != nullptr) {
    throw Error("expected no vertices, varyings or stage2.uv in a draw that has a vertex_stage");
  }
  const TouchstoneVertexStage stage = read_struct("vertex_stage", draw.vertex_stage);
  check_at_most("vertex_stage.attribute_count", stage.attribute_count, most_attributes);
  auto result = with_state<ProgramDraw>(draw);
  result.vertex = program_of("vertex_stage.program", stage.program);
  result.fragment = program_of("program", draw.program);
  for (const TouchstoneAttribute& attribute :
       read_structs("vertex_stage.attributes", stage.attributes, stage.attribute_count)) {
    result.attributes.push_back(to_attribute(attribute));
  }
  result.vertex_count = static_cast<std::uint32_t>(draw.vertex_count);
  if (draw.indices != nullptr || draw.index_count != 0) result.indices = indices_of(draw);
  result.first_vertex = static_cast<std::uint32_t>(stage.first_vertex);
  if (stage.instances != nullptr) result.instances = *stage.instances;
  result.geometry = program_of("vertex_stage.geometry", stage.geometry);
  if (stage.layer != nullptr) result.layer = *stage.layer;
  result.rectangular_lines = stage.rectangular_lines != 0;
  return result;
}

ClipSpace to_clip_space(const TouchstoneClipSpace& space) {
  check_at_most("clip_space.clip_plane_count", space.clip_plane_count, max_clip_planes);
  ClipSpace result{.convention = to_enum<Convention>("clip_space.convention", space.convention),
                   .clip_planes = copy_of<ClipPlane>("clip_space.clip_planes", space.clip_planes,
                                                     {0, space.clip_plane_count}),
                   .clamp_depth = space.clamp_depth != 0};
  if (const float* view = space.viewport; view != nullptr) {
    result.viewport = {view[0], view[1], view[2], view[3]};
  }
  if (const float* range = space.depth_range; range != nullptr) {
    result.depth_range = {range[0], range[1]};
  }
  return result;
}

}  // namespace

void add_draw(FrameBuilder& builder, const TouchstoneDraw& draw) {
  if (draw.vertex_stage != nullptr) {
    builder.draw(to_program_draw(draw), to_clip_space(read_options("clip_space", draw.clip_space)));
    return;
  }
  if (draw.clip_vertices == nullptr && draw.clip_space == nullptr) {
    builder.draw(to_draw<Draw, Vertex>(draw, "vertices", draw.vertices));
    return;
  }
  if (draw.vertices != nullptr) {
    throw Error("vertices: expected null in a draw that has clip_vertices or a clip_space");
  }
  builder.draw(to_draw<ClipDraw, ClipVertex>(draw, "clip_vertices", draw.clip_vertices),
               to_clip_space(read_options("clip_space", draw.clip_space)));
}

Clear to_clear(const TouchstoneClear& clear) {
  return {.color = if_given(clear.color, from_argb),
          .depth = if_given(clear.depth, [](float depth) { return depth; }),
          .rect = if_given(clear.rect, to_rect),
          .stencil = if_given(clear.stencil,
                              [](std::uint32_t value) { return to_byte("clear.stencil", value); }),
          .value = if_given(clear.value,
                            [](const double& first) {
                              const double* all = &first;
                              return std::array{all[0], all[1], all[2], all[3]};
                            }),
          .undefined = clear.undefined != 0};
}

Copy to_copy(const TouchstoneCopy& copy) {
  return {.source = texture_of("copy.source", copy.source),
          .rect = if_given(copy.rect, to_rect),
          .to = {copy.to_x, copy.to_y},
          .depth = copy.no_depth == 0,
          .stencil = copy.no_stencil == 0};
}

RenderPass to_pass(const TouchstonePass& pass) {
  check_at_most("pass.more_color_count", pass.more_color_count, max_color_targets - 1);
  RenderPass result{.name = text_or(pass.name, ""),
                    .color = texture_or_none("pass.color", pass.color),
                    .depth = texture_or_none("pass.depth", pass.depth)};
  for (std::size_t i = 0; i < pass.more_color_count; ++i) {
    result.more_colors.push_back(
        texture_or_none("pass.more_colors", required("pass.more_colors", pass.more_colors)[i]));
  }
  return result;
}

}  // namespace touchstone::c
