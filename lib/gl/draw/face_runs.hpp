// Front and back faces that have different polygon modes need different draws. This keeps those in
// the order of the triangles.
#pragma once

#include <vector>

#include "gl/draw/primitives.hpp"

namespace touchstone::gl {

/// `triangles`, cut wherever one is wound the other way from the one before it.
std::vector<PrimitiveList> face_runs(Context& c, const VertexSource& source,
                                     const PrimitiveList& triangles);

}  // namespace touchstone::gl
