#include "geometry/vertex_outputs.hpp"

#include <fmt/core.h>

#include <utility>

#include "geometry/varyings.hpp"
#include "touchstone/error.hpp"

namespace touchstone::geometry {
namespace {

using program::BuiltIn;
using program::Port;

Output find_output(const Program& vertex, BuiltIn built_in, std::uint32_t location,
                   std::uint32_t component) {
  const std::vector<Port>& outputs = vertex.interface.outputs;
  for (std::uint32_t index = 0; index < outputs.size(); ++index) {
    const Port& port = outputs[index];
    if (port.built_in == built_in && port.location == location && port.component == component) {
      return index;
    }
  }
  return std::nullopt;
}

// gl_PerVertex declares every built-in output, set or not.
Output find_built_in(const Program& vertex, BuiltIn built_in, std::uint32_t component) {
  const Output output = find_output(vertex, built_in, 0, component);
  return output && vertex.code.outputs[*output] != program::no_lanes ? output : std::nullopt;
}

Output find_varying(const Program& vertex, const Program& fragment, std::size_t varying) {
  const Port& input = varying_port(fragment, varying);
  if (input.built_in != BuiltIn::none) return std::nullopt;
  const Output output = find_output(vertex, BuiltIn::none, input.location, input.component);
  const bool is_read = fragment.schedule.inputs[fragment.varyings[varying]].has_value();
  if (is_read && (!output || vertex.interface.outputs[*output].type != input.type)) {
    throw Error(fmt::format("{}: `{}`: expected {} to have an output of its type at location {}",
                            fragment.name, input.name, vertex.name, input.location));
  }
  return is_read ? output : std::nullopt;
}

}  // namespace

VertexOutputs::VertexOutputs(ProgramRef vertex_program, ProgramRef fragment_program)
    : vertex(std::move(vertex_program)),
      fragment(std::move(fragment_program)),
      point_size(find_built_in(*vertex, BuiltIn::point_size, 0)) {
  for (std::uint32_t i = 0; i < position.size(); ++i) {
    position[i] = find_built_in(*vertex, BuiltIn::position, i);
  }
  for (std::uint32_t i = 0; i < clip_distances.size(); ++i) {
    clip_distances[i] = find_built_in(*vertex, BuiltIn::clip_distance, i);
  }
  if (fragment) {
    for (std::size_t i = 0; i < fragment->varyings.size(); ++i) {
      varyings.push_back(find_varying(*vertex, *fragment, i));
    }
    return;
  }
  for (std::uint32_t i = 0; i < 16; ++i) {
    const Output output = members[i / 4][i % 4] = find_output(*vertex, BuiltIn::none, i / 4, i % 4);
    if (output && vertex->interface.outputs[*output].type != program::Scalar::real) {
      throw Error(fmt::format("{}: `{}`: expected floats, for the fixed stages", vertex->name,
                              vertex->interface.outputs[*output].name));
    }
  }
}

}  // namespace touchstone::geometry
