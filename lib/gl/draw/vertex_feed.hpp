// Gives a draw of the frame its attributes and indices.
#pragma once

#include <memory>
#include <optional>

#include "geometry/shaded_primitives.hpp"
#include "gl/draw/primitives.hpp"
#include "gl/draw/shading.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::gl {

/// Arrays are read in place where the library can. This holds the others, converted, so it must
/// live until the draw has been used.
class VertexFeed {
 public:
  /// `draw.instances` is set already.
  VertexFeed(Context& c, const VertexSource& source, const PrimitiveList& primitives,
             std::span<const ShadingInput> inputs, ProgramDraw& draw);

 private:
  AttributeArray readable(const AttributeArray& array, std::uint32_t first, std::uint32_t last);

  std::optional<GatheredVertices> gathered_;
  std::vector<std::unique_ptr<Vec4[]>> converted_;
};

/// What the vertex and geometry shaders give, for the chapters that hand it back to the program.
geometry::ShadedPrimitives shade_alone(Context& c, ShadingPurpose purpose,
                                       const VertexSource& source, const PrimitiveList& primitives,
                                       std::uint32_t instances = 1);

}  // namespace touchstone::gl
