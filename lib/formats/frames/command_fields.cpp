#include "formats/frames/command_fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "formats/texture_fields.hpp"

namespace touchstone {
namespace {

template <std::size_t count>
std::array<float, count> read_floats(const Field& field) {
  std::array<float, count> values{};
  std::ranges::transform(field.elements(count), values.begin(), &Field::finite_float);
  return values;
}

TexelFormat usual_format(bool is_depth) {
  return is_depth ? TexelFormat::depth32f : TexelFormat::rgba8;
}

// `fourth` names the last of its coordinates.
template <typename VertexType>
VertexType read_any_vertex(const Field& field, std::string_view fourth) {
  constexpr std::size_t fewest = 5;
  constexpr std::size_t most = 8;
  const std::vector<Field> parts = field.is_array() ? field.elements() : std::vector<Field>();
  if (parts.size() < fewest || parts.size() > most) {
    field.expected(fmt::format(
        "[x, y, z, {}, color, u, v, specular], of which the last three are optional", fourth));
  }
  VertexType vertex{parts[0].finite_float(), parts[1].finite_float(), parts[2].finite_float(),
                    parts[3].finite_float(), to_argb(read_color(parts[4]))};
  if (parts.size() > 5) vertex.u = parts[5].finite_float();
  if (parts.size() > 6) vertex.v = parts[6].finite_float();
  if (parts.size() > 7) vertex.specular = to_argb(read_color(parts[7]));
  return vertex;
}

}  // namespace

TextureRef read_target(const Field& field, Size size) {
  const bool is_depth = field["target"].one_of({"color", "depth"}) == 1;
  field.check_keys({"target", "size", "mips", "format", "samples"});
  field.read("size", size, read_size);
  TexelFormat format = usual_format(is_depth);
  field.read("format", format, &Field::choice<TexelFormat>);
  if (is_color(format) == is_depth)
    field["format"].expected(is_depth ? "a depth format" : "a color format");
  int samples = 1;
  field.read("samples", samples, [](const Field& count) { return count.integer(); });
  const std::optional<Field> given = field.find("mips");
  const Mips mips = given ? read_mips(*given).value_or(Mips::box) : Mips::none;
  if (mips != Mips::none && (format != TexelFormat::rgba8 || samples != 1)) {
    given->expected(is_depth ? "none for a depth target"
                             : "none, unless it has one sample of rgba8");
  }
  return field.blame([&] {
    return mips == Mips::none ? Texture::target(size, format, samples)
                              : Texture::color_target(size, mips);
  });
}

Json write_target(const Texture& target) {
  const bool is_depth = target.kind() == TextureKind::depth_target;
  Json object = Json::object({{"target", is_depth ? "depth" : "color"}, {"size", target.size()}});
  if (target.level_count() > 1) object.add("mips", true);
  if (target.format() != usual_format(is_depth)) object.add("format", target.format());
  if (target.samples() > 1) object.add("samples", target.samples());
  return object;
}

RenderPass read_pass(const Field& field, const RenderPass& main,
                     const TextureFinder& find_texture) {
  if (!field.is_object()) {
    if (!field.is_string() || field.text() != "main") {
      field.expected(R"("main", or {"name", "color", "depth"})");
    }
    return main;
  }
  field.check_keys({"name", "color", "depth", "more_colors"});
  RenderPass pass;
  field.read("name", pass.name, &Field::text);
  field.read("color", pass.color, find_texture);
  field.read("depth", pass.depth, find_texture);
  for (const Field& name : field.elements_of("more_colors")) {
    pass.more_colors.push_back(name.kind() == Field::Kind::null ? nullptr : find_texture(name));
  }
  return pass;
}

Json write_pass(const RenderPass& pass, const TextureNamer& name_texture) {
  Json object = Json::object();
  if (!pass.name.empty()) object.add("name", pass.name);
  if (pass.color) object.add("color", name_texture(pass.color));
  if (pass.depth) object.add("depth", name_texture(pass.depth));
  Json more = Json::array();
  for (const TextureRef& target : pass.more_colors)
    more.push(target ? Json(name_texture(target)) : Json());
  if (!pass.more_colors.empty()) object.add("more_colors", more);
  return object;
}

Clear read_clear(const Field& field) {
  field.check_keys({"color", "depth", "stencil", "rect", "undefined", "name"});
  Clear clear;
  field.read("name", clear.name, &Field::text);
  if (const auto color = field.find("color"); color && color->is_array()) {
    std::ranges::transform(color->elements(4), clear.value.emplace().begin(), &Field::number);
  } else if (color) {
    clear.color = read_color(*color);
  }
  field.read("depth", clear.depth, [](const Field& depth) { return depth.float_in(0, 1); });
  field.read("stencil", clear.stencil,
             [](const Field& value) { return value.integer<std::uint8_t>(); });
  field.read("rect", clear.rect, read_rect);
  field.read("undefined", clear.undefined, &Field::boolean);
  return clear;
}

Json write_clear(const Clear& clear) {
  Json object = Json::object();
  if (!clear.name.empty()) object.add("name", clear.name);
  if (clear.value) {
    // JSON has no infinity, but a number that no float holds comes to the same.
    Json channels = Json::array();
    for (const double channel : *clear.value) channels.push(std::clamp(channel, -1e300, 1e300));
    object.add("color", channels);
  } else if (clear.color) {
    object.add("color", format_color(*clear.color));
  }
  if (clear.depth) object.add("depth", *clear.depth);
  if (clear.stencil) object.add("stencil", *clear.stencil);
  if (clear.rect) object.add("rect", write_rect(*clear.rect));
  if (clear.undefined) object.add("undefined", true);
  return object;
}

Copy read_copy(const Field& field, const TextureFinder& find_texture) {
  field.check_keys({"source", "rect", "to", "depth", "stencil", "name"});
  Copy copy{.source = find_texture(field["source"])};
  field.read("name", copy.name, &Field::text);
  field.read("rect", copy.rect, read_rect);
  field.read("depth", copy.depth, &Field::boolean);
  field.read("stencil", copy.stencil, &Field::boolean);
  if (const auto to = field.find("to")) {
    const std::vector<Field> axes = to->elements(2);
    copy.to = {axes[0].integer(), axes[1].integer()};
  }
  return copy;
}

Json write_copy(const Copy& copy, const TextureNamer& name_texture) {
  Json object = Json::object({{"source", name_texture(copy.source)}});
  if (!copy.name.empty()) object.add("name", copy.name);
  if (copy.rect) object.add("rect", write_rect(*copy.rect));
  if (copy.to != PixelPosition{}) object.add("to", Json::array({copy.to.x, copy.to.y}));
  if (!copy.depth) object.add("depth", false);
  if (!copy.stencil) object.add("stencil", false);
  return object;
}

ClipSpace read_clip_space(const Field& field) {
  if (!field.is_object()) return {.convention = field.choice<Convention>()};
  field.check_keys({"convention", "viewport", "depth_range", "clip_planes", "clamp_depth"});
  ClipSpace space{.convention = field["convention"].choice<Convention>()};
  if (const auto viewport = field.find("viewport")) {
    const auto [x, y, width, height] = read_floats<4>(*viewport);
    space.viewport = {x, y, width, height};
  }
  if (const auto range = field.find("depth_range")) {
    const std::vector<Field> depths = range->elements(2);
    space.depth_range = {depths[0].float_in(0, 1), depths[1].float_in(0, 1)};
  }
  if (const auto planes = field.find("clip_planes")) {
    for (const Field& plane : planes->elements(0, max_clip_planes)) {
      space.clip_planes.push_back(read_floats<4>(plane));
    }
  }
  field.read("clamp_depth", space.clamp_depth, &Field::boolean);
  return space;
}

Vertex read_vertex(const Field& field) { return read_any_vertex<Vertex>(field, "rhw"); }
ClipVertex read_clip_vertex(const Field& field) { return read_any_vertex<ClipVertex>(field, "w"); }

VertexMark read_mark(const Field& field) {
  const std::vector<Field> parts = field.elements(7);
  VertexMark mark{parts[0].finite_float(), parts[1].finite_float(), parts[2].finite_float(),
                  parts[3].integer<std::uint16_t>(), parts[4].integer<std::uint16_t>()};
  std::ranges::transform(parts[5].elements(4), mark.color_errors.begin(),
                         [](const Field& error) { return error.integer<std::uint16_t>(); });
  mark.uv_error = parts[6].finite_float();
  return mark;
}

Json write_item(const Vertex& vertex) {
  Json parts = Json::array(
      {vertex.x, vertex.y, vertex.z, vertex.rhw, format_color(from_argb(vertex.color))});
  const bool has_specular = vertex.specular != Vertex().specular;
  if (has_specular || vertex.u != 0 || vertex.v != 0) parts.push(vertex.u).push(vertex.v);
  if (has_specular) parts.push(format_color(from_argb(vertex.specular)));
  return parts;
}

Json write_item(const VertexMark& mark) {
  const auto [r, g, b, a] = mark.color_errors;
  return Json::array({mark.position_error, mark.depth_error, mark.depth_steps, mark.clipped,
                      mark.back, Json::array({r, g, b, a}), mark.uv_error});
}

Json write_item(Uv uv) { return Json::array({uv.u, uv.v}); }
Json write_item(float value) { return value; }
Json write_item(std::uint32_t index) { return index; }

}  // namespace touchstone
