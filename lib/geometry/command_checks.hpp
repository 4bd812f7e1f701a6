// What each command must be, on its own and within its pass. Each check throws Error.
#pragma once

#include <string_view>

#include "touchstone/frame.hpp"

namespace touchstone::geometry {

/// Where a command stands.
struct CommandPlace {
  const RenderPass& pass;
  bool in_overlay;
};

void check(const Draw& draw, const CommandPlace& place);
void check(const ClipDraw& draw, const CommandPlace& place);
void check(const ProgramDraw& draw, const CommandPlace& place);
/// Whether it can stand in for `draw`.
void check(const OtherWay& other, const Draw& draw);
void check(const Clear& clear, const CommandPlace& place);
void check(const Copy& copy, const CommandPlace& place);
void check(const RenderPass& pass, const Limits& limits);

/// Its indices, or else its vertices, in one instance.
std::size_t corners_of(const ProgramDraw& draw);

/// All that any kind of draw has in common. `program` is its fragment program, if it has one.
void check_shading(Primitive primitive, const State& state, const BoundProgram& program,
                   const CommandPlace& place);
void check_not_drawn_to(std::string_view key, const TextureRef& texture, const RenderPass& pass);

}  // namespace touchstone::geometry
