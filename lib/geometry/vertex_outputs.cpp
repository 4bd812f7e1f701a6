#include "geometry/vertex_outputs.hpp"

#include <fmt/core.h>

#include <utility>

#include "program/program.hpp"
#include "touchstone/error.hpp"

namespace touchstone::geometry {

using program::BuiltIn;
using program::Port;

Output find_output(const Program& program, BuiltIn built_in, std::uint32_t location,
                   std::uint32_t component) {
  const std::vector<Port>& outputs = program.interface.outputs;
  for (std::uint32_t index = 0; index < outputs.size(); ++index) {
    const Port& port = outputs[index];
    if (port.built_in != built_in || port.location != location || port.component != component)
      continue;
    // gl_PerVertex declares every built-in output, set or not.
    const bool is_unset = built_in != BuiltIn::none &&
                          program.interface.stage == ShaderStage::vertex &&
                          program.code.outputs[index] == program::no_lanes;
    return is_unset ? std::nullopt : Output(index);
  }
  return std::nullopt;
}

Output find_source(const Program& earlier, const Program& later, std::size_t input) {
  if (!later.schedule.inputs[input]) return std::nullopt;
  const Port& port = later.interface.inputs[input];
  const Output output = find_output(earlier, port.built_in, port.location, port.component);
  if (port.built_in == BuiltIn::none &&
      (!output || earlier.interface.outputs[*output].type != port.type)) {
    throw Error(fmt::format("{}: `{}`: expected {} to have an output of its type at location {}",
                            later.name, port.name, earlier.name, port.location));
  }
  return output;
}

VertexOutputs::VertexOutputs(ProgramRef vertex_program, ProgramRef fragment_program)
    : vertex(std::move(vertex_program)),
      fragment(std::move(fragment_program)),
      point_size(find_output(*vertex, BuiltIn::point_size, 0, 0)) {
  for (std::uint32_t i = 0; i < position.size(); ++i) {
    position[i] = find_output(*vertex, BuiltIn::position, 0, i);
  }
  for (std::uint32_t i = 0; i < clip_distances.size(); ++i) {
    clip_distances[i] = find_output(*vertex, BuiltIn::clip_distance, 0, i);
  }
  if (fragment) {
    for (const auto& varying : fragment->varyings) {
      varyings.push_back(find_source(*vertex, *fragment, varying));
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
