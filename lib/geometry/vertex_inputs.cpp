#include "geometry/vertex_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "core/primitives.hpp"
#include "geometry/attributes.hpp"
#include "touchstone/error.hpp"

namespace touchstone::geometry {

using program::BuiltIn;

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): select() fills the lanes.
VertexInputs::VertexInputs(const ProgramDraw& draw)
    : draw_(draw), program_(*draw.vertex.program()) {
  const std::uint32_t last_vertex = choose_vertices();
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
                                    ? last_vertex
                                    : (draw.instances - 1) / attribute->divisor);
  }
}

const Attribute* VertexInputs::attribute_of(const program::Port& port) const {
  const auto found = std::ranges::find(draw_.attributes, port.location, &Attribute::location);
  return found != draw_.attributes.end() ? &*found : nullptr;
}

std::uint32_t VertexInputs::choose_vertices() {
  IndexRange range{0, draw_.vertex_count};
  if (draw_.indices) range = range_of(draw_.indices->span());
  lowest_ = range.lowest + draw_.first_vertex;
  per_instance_ = range.count;
  constexpr std::uint32_t most = std::numeric_limits<std::uint32_t>::max();
  const auto last =
      static_cast<std::uint32_t>(std::min<std::size_t>(lowest_ + range.count - 1, most));
  if (!draw_.indices) return last;
  is_sparse_ = range.count > 2 * draw_.indices->size();
  if (is_sparse_) {
    per_instance_ = draw_.indices->size();
  } else {
    std::vector<std::uint32_t> indices(draw_.indices->size());
    std::ranges::transform(*draw_.indices, indices.begin(),
                           [&](std::uint32_t index) { return index - range.lowest; });
    indices_ = std::move(indices);
  }
  return last;
}

void VertexInputs::select(std::size_t first, std::size_t count) {
  selected_ = count;
  auto instance = static_cast<std::uint32_t>(first / per_instance_);
  auto place = static_cast<std::uint32_t>(first % per_instance_);
  for (std::size_t lane = 0; lane < count; ++lane) {
    vertices_[lane] = is_sparse_ ? (*draw_.indices)[place] + draw_.first_vertex : lowest_ + place;
    instances_[lane] = instance;
    if (++place == per_instance_) {
      place = 0;
      ++instance;
    }
  }
}

void VertexInputs::fill(program::Evaluator& evaluator, std::size_t first, std::size_t count) {
  select(first, count);
  for (std::size_t input = 0; input < program_.interface.inputs.size(); ++input) {
    if (const std::span<program::Word> lanes = evaluator.input(input); !lanes.empty())
      read(input, lanes);
  }
}

void VertexInputs::read(std::size_t input, std::span<program::Word> lanes) const {
  const program::Port& port = program_.interface.inputs[input];
  lanes = lanes.first(selected_);
  if (port.built_in != BuiltIn::none) {
    const auto& numbers = port.built_in == BuiltIn::instance_index ? instances_ : vertices_;
    std::copy_n(numbers.begin(), selected_, lanes.begin());
    return;
  }
  const Attribute& attribute = *attribute_of(port);
  if (attribute.divisor == 0) {
    return read_attribute(attribute, port, std::span(vertices_).first(selected_), lanes);
  }
  std::transform(instances_.begin(), instances_.begin() + selected_, lanes.begin(),
                 [&](std::uint32_t instance) { return instance / attribute.divisor; });
  read_attribute(attribute, port, lanes, lanes);
}

bool VertexInputs::is_converted(std::size_t input) const {
  const program::Port& port = program_.interface.inputs[input];
  return port.type == program::Scalar::real && attribute_of(port)->type > AttributeType::float16;
}

}  // namespace touchstone::geometry
