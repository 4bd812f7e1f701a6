// What another driver may draw in place of one of our draws. Only a captured frame keeps it, for
// the bounds: docs/reference/opengl-bounds.md.
#pragma once

#include <optional>

#include "gl/draw/primitives.hpp"
#include "gl/draw/shading.hpp"

namespace touchstone::gl {

struct OtherDraw {
  Liberty liberty;
  ProgramDraw draw;
};

/// `draw` has been shaded for `request`, and fed with `primitives`. None if drivers agree on it.
std::optional<OtherDraw> other_way(Context& c, const ShadingRequest& request,
                                   const PrimitiveList& primitives, const ProgramDraw& draw);

}  // namespace touchstone::gl
