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

/// Calls `action` with each texture that the command reads. It may be a target.
template <typename Action>
void for_each_texture(const Command& command, const Action& action) {
  visit(
      command,
      [&](const Draw& draw) {
        if (draw.state.texture) action(draw.state.texture);
        if (draw.state.stage2) action(draw.state.stage2->texture);
      },
      [&](const Copy& copy) { action(copy.source); }, [](const Clear&) {},
      [](const OverlayMark&) {}, [](const RenderPass&) {});
}

/// The target that stands for a pass, and gives its size: its color target, if it has one.
inline const TextureRef& first_target(const RenderPass& pass) {
  return pass.color ? pass.color : pass.depth;
}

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
