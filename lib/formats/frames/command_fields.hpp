// The parts of a frame file's commands, other than state and stored arrays, each read and written.
#pragma once

#include <string_view>

#include "formats/state_fields.hpp"
#include "touchstone/frame.hpp"

namespace touchstone {

/// What a file calls the picture's own targets.
inline constexpr std::string_view main_color_name = "@color";
inline constexpr std::string_view main_depth_name = "@depth";

/// {"target", "size", "mips"}. `size` is the default.
TextureRef read_target(const Field& field, Size size);
Json write_target(const Texture& target);

/// "main", or {"name", "color", "depth"}.
RenderPass read_pass(const Field& field, const RenderPass& main, const TextureFinder& find_texture);
Json write_pass(const RenderPass& pass, const TextureNamer& name_texture);

Clear read_clear(const Field& field);
Json write_clear(const Clear& clear);

Copy read_copy(const Field& field, const TextureFinder& find_texture);
Json write_copy(const Copy& copy, const TextureNamer& name_texture);

/// A convention, or {"convention", "viewport", "depth_range", "clip_planes"}.
ClipSpace read_clip_space(const Field& field);

// The items of arrays that are lists.
Vertex read_vertex(const Field& field);
ClipVertex read_clip_vertex(const Field& field);
VertexMark read_mark(const Field& field);
Json write_item(const Vertex& vertex);
Json write_item(const VertexMark& mark);
Json write_item(Uv uv);
Json write_item(float value);
Json write_item(std::uint32_t index);

}  // namespace touchstone
