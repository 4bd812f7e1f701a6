#include "gl/draw/shaded_vertices.hpp"

#include <utility>

#include "geometry/shaded_primitives.hpp"
#include "gl/draw/vertex_feed.hpp"

namespace touchstone::gl {

ShadedVertices::ShadedVertices(Context& c, const ShadingRequest& request,
                               const VertexSource& source, const PrimitiveList& primitives,
                               std::uint32_t instances) {
  ProgramDraw draw{.instances = instances};
  const VertexFeed feed(c, source, primitives, shade(c, request, draw), draw);
  draw.primitive = Primitive::points;  // Each corner counts alike.
  draw.edge_flags = {};
  geometry::ShadedPrimitives shaded = geometry::shade_primitives(draw, Limits().triangles);
  program_ = shaded.program;
  indices_ = std::move(shaded.indices);
  per_instance_ = primitives.size();
  words_.reserve(shaded.vertex_count * shaded.outputs.size());
  for (std::size_t vertex = 0; vertex < shaded.vertex_count; ++vertex) {
    for (const std::vector<program::Word>& output : shaded.outputs)
      words_.push_back(output[vertex]);
  }
}

std::optional<std::size_t> ShadedVertices::find(program::BuiltIn built_in, int location,
                                                int component) const {
  const std::vector<program::Port>& ports = program_->interface.outputs;
  for (std::size_t i = 0; i < ports.size(); ++i) {
    if (ports[i].built_in == built_in && std::cmp_equal(ports[i].location, location) &&
        std::cmp_equal(ports[i].component, component)) {
      return i;
    }
  }
  return std::nullopt;
}

std::span<const program::Word> ShadedVertices::outputs(std::size_t place,
                                                       std::uint32_t instance) const {
  const std::size_t vertex = indices_[instance * per_instance_ + place];
  const std::size_t each = program_->interface.outputs.size();
  return std::span(words_).subspan(vertex * each, each);
}

}  // namespace touchstone::gl
