// What every reader of a frame's commands needs.
#pragma once

#include <utility>
#include <variant>

#include "core/box.hpp"
#include "touchstone/frame.hpp"

namespace touchstone {

template <typename... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};

/// Calls the handler that takes the command. A kind that has none does not compile, so a new one
/// cannot be passed over in silence.
template <typename... Handlers>
decltype(auto) visit(const Command& command, Handlers... handlers) {
  return std::visit(Overloaded<Handlers...>{std::move(handlers)...}, command);
}

/// Calls `action` with a picture or target, or with each part of a stack.
template <typename Action>
void for_each_part(const TextureRef& texture, const Action& action) {
  if (texture->kind() != TextureKind::stack) action(texture);
  for (const std::vector<TextureRef>& level : texture->parts()) {
    for (const TextureRef& part : level) action(part);
  }
}

/// Calls `action` with each picture and target that a program, if there is one, may read.
template <typename Action>
void for_each_texture(const BoundProgram& program, const Action& action) {
  if (!program) return;
  for (const SampledTexture& each : program.textures()) {
    if (each.texture) for_each_part(each.texture, action);
  }
}

template <typename Action>
void for_each_texture(const Draw& draw, const Action& action) {
  if (draw.state.texture) action(draw.state.texture);
  if (draw.state.stage2) action(draw.state.stage2->texture);
  for_each_texture(draw.program, action);
}

/// Calls `action` with each picture and target that the command reads.
template <typename Action>
void for_each_texture(const Command& command, const Action& action) {
  visit(
      command, [&](const Draw& draw) { for_each_texture(draw, action); },
      [&](const Copy& copy) { action(copy.source); }, [](const Clear&) {},
      [](const OverlayMark&) {}, [](const RenderPass&) {});
}

/// Calls `action` with each target of the pass, the depth target last.
template <typename Action>
void for_each_target(const RenderPass& pass, const Action& action) {
  if (pass.color) action(pass.color);
  for (const TextureRef& target : pass.more_colors) {
    if (target) action(target);
  }
  if (pass.depth) action(pass.depth);
}

/// The target that stands for a pass, and gives its size and samples: its first color target, if it
/// has one.
inline const TextureRef& first_target(const RenderPass& pass) {
  return pass.color ? pass.color : pass.depth;
}

/// The target of a program's output at `location`. It may be null.
inline const Texture* color_target(const RenderPass& pass, std::size_t location) {
  if (location == 0) return pass.color.get();
  return location <= pass.more_colors.size() ? pass.more_colors[location - 1].get() : nullptr;
}

/// Which values of a pass's targets something reads or writes.
struct PlaneSet {
  bool color = false;
  bool depth = false;
  bool stencil = false;

  PlaneSet& operator|=(PlaneSet other) {
    return *this = {color || other.color, depth || other.depth, stencil || other.stencil};
  }
};

PlaneSet copied_planes(const Copy& copy);

/// The pixels that a Copy sets. The target's (x, y) comes from the source's (x + dx, y + dy).
struct CopiedPixels {
  Box box;
  int dx = 0;
  int dy = 0;
};

CopiedPixels copied_pixels(const Copy& copy, Size target);

/// The pixels of a target that Device::read is asked for. Throws Error as that does.
Box pixels_to_read(const TextureRef& target, const std::optional<Rect>& rect);

}  // namespace touchstone
