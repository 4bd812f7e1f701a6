#include "geometry/command_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>

#include "core/commands.hpp"
#include "core/primitives.hpp"
#include "core/size_check.hpp"
#include "core/state_fields.hpp"
#include "core/triangles.hpp"
#include "geometry/program_checks.hpp"
#include "touchstone/error.hpp"
#include "touchstone/names.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::geometry {
namespace {

// Devices number a draw's vertices and triangles in 32 bits.
constexpr std::size_t most_vertices = std::numeric_limits<std::int32_t>::max();

template <AnyDraw DrawType>
void check_indices(const DrawType& draw) {
  const std::size_t count = std::max(draw.vertices.size(), corner_count(draw));
  if (count > most_vertices) {
    throw Error(
        fmt::format("expected at most {} vertices or indices, found {}", most_vertices, count));
  }
  if (!draw.indices) return;
  const auto* bad = std::ranges::find_if(
      *draw.indices, [size = draw.vertices.size()](std::uint32_t index) { return index >= size; });
  if (bad != draw.indices->end()) {
    throw Error(fmt::format("indices[{}]: expected an index below the vertex count, {}, found {}",
                            bad - draw.indices->begin(), draw.vertices.size(), *bad));
  }
}

void check_per_vertex(std::string_view key, std::string_view item, std::size_t count,
                      std::size_t vertices) {
  if (count != 0 && count != vertices) {
    throw Error(fmt::format("{}: expected {} for each of the {} vertices, found {}", key, item,
                            vertices, count));
  }
}

template <AnyDraw DrawType>
void check_draw(const DrawType& draw, const CommandPlace& place) {
  check_shading(draw.primitive, draw.state, draw.program, place);
  check_indices(draw);
  check_per_vertex("stage2.uv", "a pair", draw.uv2.size(), draw.vertices.size());
  check_varyings(draw.program, draw.varyings.size(), draw.vertices.size());
}

bool is_valid(const VertexMark& mark) {
  const auto is_error = [](float error) { return error >= 0 && error <= coordinate_limit; };
  return is_error(mark.position_error) && is_error(mark.depth_error) &&
         is_error(std::abs(mark.depth_steps)) && is_error(mark.uv_error);
}

void check_target(std::string_view key, const TextureRef& target, TextureKind kind,
                  const RenderPass& pass, const Limits& limits) {
  if (!target) return;
  if (target->kind() != kind) {
    const std::string_view other = target->kind() == TextureKind::stack ? "a stack" : "a picture";
    throw Error(fmt::format("pass.{}: expected a {} target, found {}", key,
                            kind == TextureKind::depth_target ? "depth" : "color",
                            target->is_target() ? "the other kind" : other));
  }
  check_size("target size", target->size(), limits);
  const Texture& first = *first_target(pass);
  if (target->size() != first.size()) {
    throw Error(fmt::format("pass.{}: expected the color target's size, {}x{}, found {}x{}", key,
                            first.size().width, first.size().height, target->size().width,
                            target->size().height));
  }
  if (target->samples() != first.samples()) {
    throw Error(fmt::format("pass.{}: expected the color target's samples, {}, found {}", key,
                            first.samples(), target->samples()));
  }
}

}  // namespace

void check_not_drawn_to(std::string_view key, const TextureRef& texture, const RenderPass& pass) {
  for_each_target(pass, [&](const TextureRef& target) {
    if (texture != target) return;
    throw Error(fmt::format(
        "{}: expected a texture that this pass does not draw to; copy it in another pass first",
        key));
  });
}

void check_shading(Primitive primitive, const State& state, const BoundProgram& program,
                   const CommandPlace& place) {
  if (primitive > Primitive::points) {
    throw Error(fmt::format("primitive: expected one of its named values, found {}",
                            static_cast<int>(primitive)));
  }
  check_state(state);
  check_not_drawn_to("texture", state.texture, place.pass);
  if (state.stage2) check_not_drawn_to("stage2.texture", state.stage2->texture, place.pass);
  if (program) {
    check_fragment_program(program, state, place.pass);
  } else if (place.pass.color && is_integer(place.pass.color->format())) {
    throw Error("expected a program, since the fixed stages draw no integers");
  }
  if (!place.in_overlay) return;
  if (state.depth_test != Compare::always || state.depth_write) {
    throw Error("expected no depth_test or depth_write after the overlay mark");
  }
  if (state.stencil || state.stencil_back)
    throw Error("expected no stencil after the overlay mark");
}

void check(const Draw& draw, const CommandPlace& place) {
  check_draw(draw, place);
  if (!draw.varying_errors.empty() && draw.varying_errors.size() != draw.varyings.size()) {
    throw Error(fmt::format("varying_errors: expected one for each of the {} varyings, found {}",
                            draw.varyings.size(), draw.varying_errors.size()));
  }
  if (!std::ranges::all_of(draw.varying_errors, [](float error) { return error >= 0; })) {
    throw Error("varying_errors: expected numbers from 0 up");
  }
  check_per_vertex("marks", "one", draw.marks.size(), draw.vertices.size());
  if (const auto* bad = std::ranges::find_if_not(draw.marks, is_valid); bad != draw.marks.end()) {
    throw Error(
        fmt::format("marks[{}]: expected errors from 0 to 2^24, and as many steps either way",
                    bad - draw.marks.begin()));
  }
}

void check(const OtherWay& other, const Draw& draw) {
  const auto textures_of = [](const Draw& each) {
    std::vector<const Texture*> textures;
    for_each_texture(each, [&](const TextureRef& texture) { textures.push_back(texture.get()); });
    return textures;
  };
  if (other.liberty > Liberty::smooth_polygons || other.draw.other_way ||
      textures_of(other.draw) != textures_of(draw)) {
    throw Error(
        "other_way: expected a named liberty, and a draw with the same textures and no other way");
  }
}

void check(const ClipDraw& draw, const CommandPlace& place) { check_draw(draw, place); }

std::size_t corners_of(const ProgramDraw& draw) {
  return draw.indices ? draw.indices->size() : draw.vertex_count;
}

void check(const ProgramDraw& draw, const CommandPlace& place) {
  check_shading(draw.primitive, draw.state, draw.fragment, place);
  check_geometry_programs(draw);
  const std::size_t corners = corners_of(draw);
  if (corners > most_vertices / 2 / std::max(draw.instances, 1U)) {
    throw Error(fmt::format("expected at most {} vertices or indices in all, found {} times {}",
                            most_vertices / 2, draw.instances, corners));
  }
  const std::size_t primitives = primitive_count(draw.primitive, corners);
  for (const auto& [key, count] : {std::pair("edge_flags", draw.edge_flags.size()),
                                   std::pair("primitive_ids", draw.primitive_ids.size()),
                                   std::pair("flat_sources", draw.flat_sources.size())}) {
    if (count == 0 || count == primitives) continue;
    throw Error(fmt::format("{}: expected one for each of the {} {}, found {}", key, primitives,
                            is_thin(draw.primitive) ? "primitives" : "triangles", count));
  }
  const auto is_primitive = [&](std::uint32_t number) { return number < primitives; };
  if (!draw.flat_sources.empty() &&
      (draw.geometry || !std::ranges::all_of(draw.flat_sources, is_primitive))) {
    throw Error(fmt::format("flat_sources: expected numbers under {}, and no geometry program",
                            primitives));
  }
}

void check(const Clear& clear, const CommandPlace& place) {
  if ((clear.color || clear.value) && !place.pass.color) {
    throw Error("clear.color: expected none, since this pass has no color target");
  }
  if (clear.value &&
      std::ranges::any_of(*clear.value, [](double each) { return std::isnan(each); })) {
    throw Error("clear.value: expected numbers, found NaN");
  }
  if (place.in_overlay && (clear.depth || clear.stencil)) {
    throw Error(fmt::format("clear.{}: expected none after the overlay mark",
                            clear.depth ? "depth" : "stencil"));
  }
  if (clear.depth && !(*clear.depth >= 0 && *clear.depth <= 1)) {
    throw Error(fmt::format("clear.depth: expected 0 to 1, found {}", *clear.depth));
  }
}

void check(const Copy& copy, const CommandPlace& place) {
  if (!copy.source) throw Error("copy.source: expected a texture, found none");
  check_not_drawn_to("copy.source", copy.source, place.pass);
  const Texture& source = *copy.source;
  if (source.kind() == TextureKind::stack) {
    throw Error(
        "copy.source: expected a picture or a target, found a stack; name one of its parts");
  }
  const bool is_depth = !is_color(source.format());
  const TextureRef& target = is_depth ? place.pass.depth : place.pass.color;
  if (!target) {
    throw Error(fmt::format("copy.source: this pass has no {} target to copy it to",
                            is_depth ? "depth" : "color"));
  }
  if (is_depth && place.in_overlay) {
    throw Error("copy.source: expected no depth target after the overlay mark");
  }
  if (source.format() != target->format() && source.format() != TexelFormat::stencil8 &&
      !(is_8_bit(source.format()) && is_8_bit(target->format()))) {
    throw Error(fmt::format("copy.source: expected the target's format, {}, found {}",
                            name_of(target->format()), name_of(source.format())));
  }
  if (source.samples() > 1 && target->samples() > 1 && source.samples() != target->samples()) {
    throw Error(fmt::format("copy.source: expected 1 sample or the target's {}, found {}",
                            target->samples(), source.samples()));
  }
}

void check(const RenderPass& pass, const Limits& limits) {
  if (!pass.color && !pass.depth) throw Error("pass: expected a color or depth target, found none");
  if (pass.more_colors.size() > (pass.color ? max_color_targets - 1 : 0)) {
    throw Error(fmt::format("pass.more_colors: expected at most {}, after a `color`, found {}",
                            max_color_targets - 1, pass.more_colors.size()));
  }
  check_target("color", pass.color, TextureKind::color_target, pass, limits);
  check_target("depth", pass.depth, TextureKind::depth_target, pass, limits);
  for (const TextureRef& target : pass.more_colors) {
    check_target("more_colors", target, TextureKind::color_target, pass, limits);
    if (target && (target == pass.color || std::ranges::count(pass.more_colors, target) > 1)) {
      throw Error("pass.more_colors: expected each target once");
    }
  }
}

}  // namespace touchstone::geometry
