// Which small draws from arrays may wait and be drawn as one, as primitives from glBegin are.
#pragma once

#include "gl/vertices/attribute_array.hpp"

namespace touchstone::gl {

/// Whether one instance of `count` vertices is worth joining to its neighbors, and nothing could
/// tell that it was. Call it once for each such draw.
bool may_join(Context& c, const VertexSource& source, GLsizei count);

}  // namespace touchstone::gl
