// What each command must be, on its own and within its pass. Each check throws Error.
#pragma once

#include "touchstone/frame.hpp"

namespace touchstone::geometry {

/// Where a command stands.
struct CommandPlace {
  const RenderPass& pass;
  bool in_overlay;
};

void check(const Draw& draw, const CommandPlace& place);
void check(const ClipDraw& draw, const CommandPlace& place);
void check(const Clear& clear, const CommandPlace& place);
void check(const Copy& copy, const CommandPlace& place);
void check(const RenderPass& pass, const Limits& limits);

}  // namespace touchstone::geometry
