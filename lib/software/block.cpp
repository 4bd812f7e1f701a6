#include "software/block.hpp"

#include <algorithm>
#include <bit>

#include "core/invariant.hpp"

namespace touchstone::software {
namespace {

using program::BuiltIn;
using program::Interpolation;
using program::Port;
using program::Word;

template <Word value>
const Word* constant_lanes() {
  static const PerLane<Word> lanes = [] {
    PerLane<Word> filled;
    filled.fill(value);
    return filled;
  }();
  return lanes.data();
}

Weighting weighting_of(const Port& port) {
  switch (port.interpolation) {
    case Interpolation::perspective:
      return port.centroid ? Weighting::centroid : Weighting::perspective;
    case Interpolation::no_perspective:
      return port.centroid ? Weighting::linear_centroid : Weighting::linear;
    case Interpolation::flat:
      return Weighting::flat;
  }
  unreachable();
}

Ports::Color undeclared_color(program::Scalar type) {
  const Word* zero = constant_lanes<0>();
  return {zero, zero, zero,
          type == program::Scalar::real ? constant_lanes<std::bit_cast<Word>(1.0F)>()
                                        : constant_lanes<1>()};
}

}  // namespace

Ports::Ports(const Program& program, program::Evaluator& evaluator) {
  const program::Interface& interface = program.interface;
  for (std::uint32_t index = 0; index < program.varyings.size(); ++index) {
    const std::uint32_t input = program.varyings[index];
    if (evaluator.input(input).empty()) continue;
    varyings.push_back(
        {evaluator.input(input).data(), index, weighting_of(interface.inputs[input])});
    weightings[static_cast<std::size_t>(varyings.back().weighting)] = true;
  }
  for (std::size_t i = 0; i < interface.inputs.size(); ++i) {
    const Port& port = interface.inputs[i];
    Word* lanes = evaluator.input(i).data();
    if (port.built_in == BuiltIn::frag_coord) frag_coord[port.component] = lanes;
    if (port.built_in == BuiltIn::front_facing) front_facing = lanes;
    if (port.built_in == BuiltIn::helper_invocation) helper = lanes;
  }
  weightings[static_cast<std::size_t>(Weighting::linear)] |= frag_coord[3] != nullptr;

  colors[0] = undeclared_color(program::Scalar::real);
  for (std::size_t i = 0; i < interface.outputs.size(); ++i) {
    const Port& port = interface.outputs[i];
    const Word* lanes = evaluator.output(i).data();
    if (port.built_in == BuiltIn::frag_depth && !interface.early_fragment_tests) depth = lanes;
    if (port.built_in == BuiltIn::discarded) discarded = lanes;
    if (port.built_in != BuiltIn::none) continue;
    if (port.blend_index != 0) {
      if (second[0] == nullptr) second = undeclared_color(port.type);
      second[port.component] = lanes;
      continue;
    }
    if (!has_color[port.location]) colors[port.location] = undeclared_color(port.type);
    has_color[port.location] = true;
    color_count = std::max<std::size_t>(color_count, port.location + 1);
    colors[port.location][port.component] = lanes;
  }
}

void Block::reset() {
  queue.clear();
  size = stamp_count = 0;
  pipeline = nullptr;
}

void Block::start(const Pipeline& next, bool packs) {
  const Shader& shader = *next.shader;
  pipeline = &next;
  is_packed = packs;
  plan = shader.plan;
  evaluator.start(shader.values);
  if (program == shader.bound.program()) return;
  ports = Ports(*shader.bound.program(), evaluator);
  program = shader.bound.program();
}

}  // namespace touchstone::software
