#include "gl/draw/shaded_vertices.hpp"

#include <algorithm>
#include <utility>

#include "geometry/vertex_inputs.hpp"
#include "gl/draw/vertex_feed.hpp"
#include "program/evaluator.hpp"
#include "program/textures/texture_sampler.hpp"

namespace touchstone::gl {

ShadedVertices::ShadedVertices(Context& c, const ShadingRequest& request,
                               const VertexSource& source, const PrimitiveList& primitives,
                               std::uint32_t instances) {
  ProgramDraw draw{.instances = instances};
  const VertexFeed feed(c, source, primitives, shade(c, request, draw), draw);
  geometry::VertexInputs inputs(draw);
  program_ = draw.vertex.program();
  indices_ = inputs.indices();
  per_instance_ = inputs.per_instance();

  const program::DrawValues values(*program_, draw.vertex.uniforms().span());
  program::TextureSampler sampler(draw.vertex, nullptr);
  program::Evaluator evaluator;
  evaluator.start(values);
  const std::size_t each = program_->interface.outputs.size();
  words_.resize(inputs.count() * each);
  for (std::size_t first = 0; first < inputs.count(); first += program::block_lanes) {
    const std::size_t count = std::min(program::block_lanes, inputs.count() - first);
    inputs.select(first, count);
    for (std::size_t input = 0; input < program_->interface.inputs.size(); ++input) {
      if (const auto lanes = evaluator.input(input); !lanes.empty()) inputs.read(input, lanes);
    }
    evaluator.run(count, sampler);
    for (std::size_t output = 0; output < each; ++output) {
      const auto lanes = evaluator.output(output);
      for (std::size_t i = 0; i < count; ++i) words_[(first + i) * each + output] = lanes[i];
    }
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
  const std::size_t vertex = instance * per_instance_ + (indices_ ? (*indices_)[place] : place);
  const std::size_t each = program_->interface.outputs.size();
  return std::span(words_).subspan(vertex * each, each);
}

}  // namespace touchstone::gl
