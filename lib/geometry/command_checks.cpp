#include "geometry/command_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>

#include "core/primitives.hpp"
#include "core/size_check.hpp"
#include "core/state_fields.hpp"
#include "core/triangles.hpp"
#include "touchstone/error.hpp"

namespace touchstone::geometry {
namespace {

template <AnyDraw DrawType>
void check_indices(const DrawType& draw) {
  // Devices number a draw's vertices and triangles in 32 bits.
  constexpr std::size_t most = std::numeric_limits<std::int32_t>::max();
  const std::size_t count = std::max(draw.vertices.size(), corner_count(draw));
  if (count > most) {
    throw Error(fmt::format("expected at most {} vertices or indices, found {}", most, count));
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

void check_not_drawn_to(std::string_view key, const TextureRef& texture, const RenderPass& pass) {
  if (texture && (texture == pass.color || texture == pass.depth)) {
    throw Error(fmt::format(
        "{}: expected a texture that this pass does not draw to; copy it in another pass first",
        key));
  }
}

template <AnyDraw DrawType>
void check_draw(const DrawType& draw, const CommandPlace& place) {
  if (draw.primitive > Primitive::points) {
    throw Error(fmt::format("primitive: expected one of its named values, found {}",
                            static_cast<int>(draw.primitive)));
  }
  check_indices(draw);
  check_per_vertex("stage2.uv", "a pair", draw.uv2.size(), draw.vertices.size());
  const State& state = draw.state;
  check_state(state);
  check_not_drawn_to("texture", state.texture, place.pass);
  if (state.stage2) check_not_drawn_to("stage2.texture", state.stage2->texture, place.pass);
  if (!place.in_overlay) return;
  if (state.depth_test != Compare::always || state.depth_write) {
    throw Error("expected no depth_test or depth_write after the overlay mark");
  }
  if (state.stencil || state.stencil_back)
    throw Error("expected no stencil after the overlay mark");
}

bool is_valid(const VertexMark& mark) {
  const auto is_error = [](float error) { return error >= 0 && error <= coordinate_limit; };
  return is_error(mark.position_error) && is_error(mark.depth_error) &&
         is_error(std::abs(mark.depth_steps));
}

void check_target(std::string_view key, const TextureRef& target, TextureKind kind,
                  const Limits& limits) {
  if (!target) return;
  if (target->kind() != kind) {
    throw Error(fmt::format("pass.{0}: expected a {0} target, found {1}", key,
                            target->is_target() ? "the other kind" : "a picture"));
  }
  check_size("target size", target->size(), limits);
}

}  // namespace

void check(const Draw& draw, const CommandPlace& place) {
  check_draw(draw, place);
  check_per_vertex("marks", "one", draw.marks.size(), draw.vertices.size());
  if (const auto* bad = std::ranges::find_if_not(draw.marks, is_valid); bad != draw.marks.end()) {
    throw Error(
        fmt::format("marks[{}]: expected errors from 0 to 2^24, and as many steps either way",
                    bad - draw.marks.begin()));
  }
}

void check(const ClipDraw& draw, const CommandPlace& place) { check_draw(draw, place); }

void check(const Clear& clear, const CommandPlace& place) {
  if (clear.color && !place.pass.color) {
    throw Error("clear.color: expected none, since this pass has no color target");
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
  const bool is_depth = copy.source->kind() == TextureKind::depth_target;
  if (!(is_depth ? place.pass.depth : place.pass.color)) {
    throw Error(fmt::format("copy.source: this pass has no {} target to copy it to",
                            is_depth ? "depth" : "color"));
  }
  if (is_depth && place.in_overlay) {
    throw Error("copy.source: expected no depth target after the overlay mark");
  }
}

void check(const RenderPass& pass, const Limits& limits) {
  if (!pass.color && !pass.depth) throw Error("pass: expected a color or depth target, found none");
  check_target("color", pass.color, TextureKind::color_target, limits);
  check_target("depth", pass.depth, TextureKind::depth_target, limits);
  if (pass.color && pass.depth && pass.color->size() != pass.depth->size()) {
    throw Error(fmt::format("pass.depth: expected the color target's size, {}x{}, found {}x{}",
                            pass.color->size().width, pass.color->size().height,
                            pass.depth->size().width, pass.depth->size().height));
  }
}

}  // namespace touchstone::geometry
