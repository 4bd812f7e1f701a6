#include "geometry/vertex_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "geometry/attributes.hpp"
#include "geometry/vertex_kernels.hpp"
#include "touchstone/error.hpp"

namespace touchstone::geometry {
namespace {

// Whether an attribute of floats has the words that `port` takes.
bool holds_as_is(const Attribute& attribute, const program::Port& port) {
  return port.built_in == program::BuiltIn::none && port.location == attribute.location &&
         port.type == program::Scalar::real &&
         static_cast<int>(port.component) < attribute.components;
}

}  // namespace

using program::BuiltIn;
using program::lane_group;

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): select() fills the lanes.
VertexInputs::VertexInputs(const ProgramDraw& draw)
    : draw_(draw),
      program_(*draw.vertex.program()),
      used_(draw.indices ? range_of(draw.indices->span()) : IndexRange{0, draw.vertex_count}),
      is_sparse_(draw.indices && used_.count > 2 * draw.indices->size()),
      per_instance_(is_sparse_ ? draw.indices->size() : used_.count),
      last_vertex_(static_cast<std::uint32_t>(
          std::min<std::size_t>(used_.lowest + draw.first_vertex + used_.count - 1,
                                std::numeric_limits<std::uint32_t>::max()))) {
  if (count() == 0) return;
  const Attribute* checked = nullptr;
  for (std::size_t input = 0; input < program_.interface.inputs.size(); ++input) {
    const program::Port& port = program_.interface.inputs[input];
    if (port.built_in != BuiltIn::none || !program_.schedule.inputs[input]) continue;
    const Attribute* attribute = attribute_of(port);
    if (attribute == nullptr) {
      throw Error(fmt::format("{}: `{}`: expected an attribute at location {}, found none",
                              program_.name, port.name, port.location));
    }
    if (std::exchange(checked, attribute) == attribute) continue;
    check_attribute(*attribute, attribute->divisor == 0
                                    ? last_vertex_
                                    : (draw.instances - 1) / attribute->divisor);
  }
}

const Attribute* VertexInputs::attribute_of(const program::Port& port) const {
  const auto found = std::ranges::find(draw_.attributes, port.location, &Attribute::location);
  return found != draw_.attributes.end() ? &*found : nullptr;
}

const std::optional<Buffer<std::uint32_t>>& VertexInputs::indices() const {
  static const std::optional<Buffer<std::uint32_t>> none;
  return is_sparse_ ? none : draw_.indices;
}

void VertexInputs::select(std::size_t first, std::size_t count) {
  selected_ = count;
  auto instance = static_cast<std::uint32_t>(first / per_instance_);
  auto place = static_cast<std::uint32_t>(first % per_instance_);
  for (std::size_t lane = 0; lane < count;) {
    const std::size_t run = std::min({lane_group, count - lane, per_instance_ - place});
    // The compiler makes vectors of a loop over a whole group.
    const std::uint32_t start = used_.lowest + draw_.first_vertex + place;
    std::uint32_t* const vertices = &vertices_[lane];
    for (std::uint32_t i = 0; i < lane_group; ++i) vertices[i] = start + i;
    std::fill_n(&instances_[lane], lane_group, instance);
    for (std::size_t i = 0; is_sparse_ && i < run; ++i) {
      vertices[i] = (*draw_.indices)[place + i] + draw_.first_vertex;
    }
    lane += run;
    place += static_cast<std::uint32_t>(run);
    if (place == per_instance_) {
      place = 0;
      ++instance;
    }
  }
  std::fill_n(&vertices_[count], lane_group, std::uint32_t{vertices_[0]});
}

void VertexInputs::fill(program::Evaluator& evaluator, std::size_t first, std::size_t count) {
  select(first, count);
  const Attribute* attribute = nullptr;
  std::size_t fetched = 0;
  for (std::size_t input = 0; input < program_.interface.inputs.size(); ++input) {
    const std::span<program::Word> lanes = evaluator.input(input);
    if (lanes.empty()) continue;
    const program::Port& port = program_.interface.inputs[input];
    if (port.built_in == BuiltIn::none && (!attribute || attribute->location != port.location)) {
      attribute = attribute_of(port);
      fetched = fetch(*attribute, evaluator);
    }
    const std::size_t done = attribute && holds_as_is(*attribute, port) ? fetched : 0;
    if (done < count) read_from(done, input, lanes);
  }
}

std::size_t VertexInputs::fetch(const Attribute& attribute, program::Evaluator& evaluator) const {
  constexpr std::size_t fewest = 8;
  if (selected_ < fewest || attribute.type != AttributeType::float32 || attribute.divisor != 0 ||
      attribute.stride == 0) {
    return 0;
  }
  // Four words are loaded, which must not pass the end of the last element that is used.
  const std::size_t spare = (4 - attribute.components) * sizeof(float);
  const std::size_t too_near = (spare + attribute.stride - 1) / attribute.stride;
  if (too_near > last_vertex_) return 0;
  std::array<program::Word*, 4> columns{};
  for (std::size_t input = 0; input < program_.interface.inputs.size(); ++input) {
    const program::Port& port = program_.interface.inputs[input];
    if (!program_.schedule.inputs[input] || !holds_as_is(attribute, port)) continue;
    if (columns[port.component] != nullptr) return 0;
    columns[port.component] = evaluator.input(input).data();
  }
  constexpr std::size_t widest_vector = lane_group / 2;
  const std::size_t whole = (selected_ + widest_vector - 1) / widest_vector * widest_vector;
  return vertex_kernels().fetch(attribute.bytes.data(), attribute.stride,
                                std::span(vertices_).first(whole),
                                static_cast<std::uint32_t>(last_vertex_ - too_near + 1), columns);
}

void VertexInputs::read(std::size_t input, std::span<program::Word> lanes) const {
  read_from(0, input, lanes);
}

void VertexInputs::read_from(std::size_t first, std::size_t input,
                             std::span<program::Word> lanes) const {
  const program::Port& port = program_.interface.inputs[input];
  lanes = lanes.subspan(first, selected_ - first);
  const auto vertices = std::span(vertices_).subspan(first, lanes.size());
  const auto instances = std::span(instances_).subspan(first, lanes.size());
  if (port.built_in != BuiltIn::none) {
    std::ranges::copy(port.built_in == BuiltIn::instance_index ? instances : vertices,
                      lanes.begin());
    return;
  }
  const Attribute& attribute = *attribute_of(port);
  if (attribute.divisor == 0) return read_attribute(attribute, port, vertices, lanes);
  std::ranges::transform(instances, lanes.begin(),
                         [&](std::uint32_t instance) { return instance / attribute.divisor; });
  read_attribute(attribute, port, lanes, lanes);
}

bool VertexInputs::is_converted(std::size_t input) const {
  const program::Port& port = program_.interface.inputs[input];
  return port.type == program::Scalar::real && attribute_of(port)->type > AttributeType::float16;
}

}  // namespace touchstone::geometry
