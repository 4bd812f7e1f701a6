#include "program/spirv/variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <spirv/unified1/spirv.hpp>

#include "program/limits.hpp"

namespace touchstone::program::spirv {
namespace {

struct KnownBuiltIn {
  Word theirs;
  BuiltIn ours;
  std::uint32_t most_scalars;
};

constexpr std::array<KnownBuiltIn, 12> built_ins{{
    {spv::BuiltInVertexIndex, BuiltIn::vertex_index, 1},
    {spv::BuiltInInstanceIndex, BuiltIn::instance_index, 1},
    {spv::BuiltInPosition, BuiltIn::position, 4},
    {spv::BuiltInPointSize, BuiltIn::point_size, 1},
    {spv::BuiltInClipDistance, BuiltIn::clip_distance, 8},
    {spv::BuiltInFragCoord, BuiltIn::frag_coord, 4},
    {spv::BuiltInFrontFacing, BuiltIn::front_facing, 1},
    {spv::BuiltInPointCoord, BuiltIn::point_coord, 2},
    {spv::BuiltInHelperInvocation, BuiltIn::helper_invocation, 1},
    {spv::BuiltInFragDepth, BuiltIn::frag_depth, 1},
    {spv::BuiltInPrimitiveId, BuiltIn::primitive_index, 1},
    {spv::BuiltInLayer, BuiltIn::layer, 1},
}};

/// A part of an input or output, with the decorations that it inherits.
struct PortPart {
  const Type* type;
  Port port;
  std::optional<Word> location{};
  std::optional<Word> built_in{};
};

PortPart decorated(const Module& module, PortPart part, Id id, Word member) {
  const auto find = [&](Word which) { return module.decoration(id, which, member); };
  Port& port = part.port;
  part.location = find(spv::DecorationLocation);
  part.built_in = find(spv::DecorationBuiltIn);
  port.component = find(spv::DecorationComponent).value_or(port.component);
  port.blend_index = find(spv::DecorationIndex).value_or(port.blend_index);
  if (find(spv::DecorationNoPerspective)) port.interpolation = Interpolation::no_perspective;
  if (find(spv::DecorationFlat)) port.interpolation = Interpolation::flat;
  if (find(spv::DecorationCentroid)) port.centroid = true;
  return part;
}

using Ports = std::vector<std::optional<Port>>;

void add_built_in(const Module& module, const PortPart& part, Ports& ports) {
  // gl_PerVertex declares both kinds of distance, used or not. Using one takes a capability.
  if (part.built_in == spv::BuiltInCullDistance ||
      (part.built_in == spv::BuiltInClipDistance && !module.has_clip_distances)) {
    return ports.resize(ports.size() + part.type->scalars);
  }
  const auto known = std::find_if(built_ins.begin(), built_ins.end(),
                                  [&](const auto& one) { return one.theirs == part.built_in; });
  if (known == built_ins.end()) unsupported(name_of("BuiltIn", *part.built_in));
  Limit{known->most_scalars, "scalars in this built-in"}.check(part.type->scalars);
  for (std::uint32_t i = 0; i < part.type->scalars; ++i) {
    ports.push_back(Port{.name = part.port.name,
                         .built_in = known->ours,
                         .component = i,
                         .type = part.type->scalar});
  }
}

/// One for each scalar of a variable; none for those that cannot be used.
Ports ports_of(State& state, Id variable, const Type& type) {
  const Module& module = state.module;
  limits::ports.check(type.scalars);
  Ports ports;
  std::optional<Word> location;
  std::vector waiting{decorated(module, {&type, {module.name(variable)}}, variable, whole)};
  while (!waiting.empty()) {
    PortPart part = std::move(waiting.back());
    waiting.pop_back();
    state.spend(16);
    if (part.location) location = part.location;
    const Type& shape = *part.type;
    if (part.built_in) {
      add_built_in(module, part, ports);
    } else if (shape.kind == Type::Kind::scalar || shape.kind == Type::Kind::vector) {
      if (!location) damaged("a location", fmt::format("none for %{}", variable));
      limits::locations.check(std::uint64_t{*location} + 1);
      Limit{4, "components"}.check(std::uint64_t{part.port.component} + shape.scalars);
      part.port.location = (*location)++;
      part.port.type = shape.scalar;
      for (Word i = 0; i < shape.scalars; ++i, ++part.port.component) ports.push_back(part.port);
    } else {
      for (Word i = shape.count; i-- > 0;) {
        waiting.push_back(decorated(module, {&shape.part(i), part.port}, shape.id, i));
      }
    }
  }
  expect_scalars(type.scalars, ports.size());
  return ports;
}

void check_stage(const State& state, const Port& port, bool is_output) {
  const bool is_geometry = state.interface.stage == ShaderStage::geometry;
  const bool is_fragment_input = state.interface.stage == ShaderStage::fragment && !is_output;
  if (port.built_in == BuiltIn::primitive_index && !is_geometry && !is_fragment_input) {
    unsupported("gl_PrimitiveID, other than in the geometry stage or as a fragment's input");
  }
  if (port.built_in == BuiltIn::layer && !is_geometry)
    unsupported("gl_Layer outside the geometry stage");
  if (port.built_in == BuiltIn::clip_distance && is_fragment_input)
    unsupported("gl_ClipDistance as a fragment's input");
}

// The geometry stage's inputs are arrays, with an element for each vertex.
Place declare_input(State& state, Id variable, const Type& type) {
  const Place place{&type, Place::Space::read_only, state.read_only.size()};
  const bool is_geometry = state.interface.stage == ShaderStage::geometry;
  const bool is_arrayed = is_geometry && type.kind == Type::Kind::array;
  const std::uint32_t vertices = is_arrayed ? type.count : 1;
  if (is_arrayed) expect_scalars(state.interface.geometry.corners_taken, vertices);
  const Ports ports = ports_of(state, variable, is_arrayed ? *type.element : type);
  std::vector<Port>& inputs = state.interface.inputs;
  for (std::uint32_t vertex = 0; vertex < vertices; ++vertex) {
    for (const std::optional<Port>& port : ports) {
      const auto index = static_cast<Word>(inputs.size());
      state.read_only.push_back(port ? state.builder.emit(Op::input, {}, index) : no_lanes);
      if (!port) continue;
      check_stage(state, *port, false);
      inputs.emplace_back(*port).vertex = vertex;
    }
  }
  limits::ports.check(inputs.size() /
                      (is_geometry ? std::max(state.interface.geometry.corners_taken, 1U) : 1));
  return place;
}

std::vector<std::uint32_t> declare_output(State& state, Id variable, const Place& place) {
  std::vector<std::uint32_t> cells;
  auto cell = static_cast<std::uint32_t>(place.first);
  for (const std::optional<Port>& port : ports_of(state, variable, *place.type)) {
    if (port) {
      if (state.interface.stage == ShaderStage::fragment)
        limits::color_outputs.check(port->location + 1);
      check_stage(state, *port, true);
      state.interface.outputs.push_back(*port);
      cells.push_back(cell);
    }
    ++cell;
  }
  limits::ports.check(state.interface.outputs.size());
  return cells;
}

Binding binding_of(const Module& module, Id variable) {
  return {module.decoration(variable, spv::DecorationDescriptorSet).value_or(0),
          module.decoration(variable, spv::DecorationBinding).value_or(0)};
}

Place declare_resource(State& state, Id variable, const Type& type) {
  const Type& handle = type.kind == Type::Kind::array ? *type.element : type;
  if (handle.kind != Type::Kind::handle) unsupported("a uniform outside a block");
  const Place place{&type, Place::Space::read_only, state.read_only.size()};
  std::vector<Resource>& all = state.interface.resources;
  const auto count_but = [&](Resource::Kind kind) {
    return std::count_if(all.begin(), all.end(), [&](const auto& one) { return one.kind != kind; });
  };
  for (Word element = 0; element < type.scalars / handle.scalars; ++element) {
    const Value index = state.builder.constant(static_cast<Word>(all.size()));
    state.read_only.insert(state.read_only.end(), {index, index});
    Resource& resource = all.emplace_back(handle.resource);
    resource.name = state.module.name(variable);
    resource.binding = binding_of(state.module, variable);
    resource.element = element;
    limits::samplers.check(count_but(Resource::Kind::texture));
    limits::textures.check(count_but(Resource::Kind::sampler));
  }
  return place;
}

/// Of a scalar, vector or matrix, or an array of them.
Uniform describe(const State& state, const Place& place, std::string name) {
  const bool array = place.type->kind == Type::Kind::array;
  const Type& type = array ? *place.type->element : *place.type;
  if (type.kind == Type::Kind::handle) damaged("numbers in a block", "a texture or sampler");
  const std::uint32_t columns = type.kind == Type::Kind::matrix ? type.count : 1;
  const std::uint32_t elements = array ? place.type->count : 1;
  const std::uint64_t stride = elements > 1 ? state.part_of(place, 1).first - place.first : 0;
  limits::uniform_words.check(place.first + stride * (elements - 1));
  return {.name = std::move(name),
          .type = type.scalar,
          .rows = type.scalars / columns,
          .columns = columns,
          .elements = elements,
          .first = static_cast<std::uint32_t>(place.first),
          .row_stride = place.row_stride,
          .column_stride = place.column_stride,
          .element_stride = static_cast<std::uint32_t>(stride)};
}

Place declare_block(State& state, const Type& type, std::optional<Binding> binding) {
  if (type.kind != Type::Kind::structure) unsupported("an array of uniform blocks");
  if (state.module.decoration(type.id, spv::DecorationBufferBlock)) unsupported("a storage buffer");
  std::uint32_t& end = state.interface.uniform_words;
  const Place start{&type, Place::Space::uniforms, end};
  UniformBlock block{state.module.name(type.id), binding, end, 0, {}};
  std::size_t named = 0;
  for (const UniformBlock& other : state.interface.blocks) named += other.members.size();
  for (std::vector waiting{std::pair(start, std::string())}; !waiting.empty();) {
    const auto [place, name] = std::move(waiting.back());
    waiting.pop_back();
    limits::name_bytes.check(name.size());
    const Type& shape = *place.type;
    const bool nested =
        shape.kind == Type::Kind::array &&
        (shape.element->kind == Type::Kind::array || !shape.element->members.empty());
    if (shape.kind == Type::Kind::structure || nested) {
      state.spend(shape.count * (16 + name.size()));
      for (Word i = shape.count; i-- > 0;) {
        waiting.emplace_back(state.part_of(place, i), nested ? fmt::format("{}[{}]", name, i)
                                                             : name + (name.empty() ? "" : ".") +
                                                                   state.module.name(shape.id, i));
      }
      continue;
    }
    const Uniform& one = block.members.emplace_back(describe(state, place, name));
    limits::uniforms.check(named + block.members.size());
    end = std::max(end, one.first + (one.elements - 1) * one.element_stride +
                            (one.columns - 1) * one.column_stride +
                            (one.rows - 1) * one.row_stride + 1);
    limits::uniform_words.check(end);
  }
  block.words = end - block.first;
  state.interface.blocks.push_back(std::move(block));
  return start;
}

}  // namespace

std::vector<std::uint32_t> declare_variable(State& state, const Instruction& variable) {
  const Type& pointer = state.module.type(variable[1]);
  if (pointer.kind != Type::Kind::pointer || pointer.element->scalars == 0) {
    damaged("a pointer to data", fmt::format("%{}", pointer.id));
  }
  const Type& type = *pointer.element;
  const Id id = variable[2];
  Place place;
  switch (variable[3]) {
    case spv::StorageClassInput:
      place = declare_input(state, id, type);
      break;
    case spv::StorageClassUniformConstant:
      place = declare_resource(state, id, type);
      break;
    case spv::StorageClassUniform:
      place = declare_block(state, type, binding_of(state.module, id));
      break;
    case spv::StorageClassPushConstant:
      place = declare_block(state, type, std::nullopt);
      break;
    case spv::StorageClassOutput:
    case spv::StorageClassPrivate:
    case spv::StorageClassFunction:
      place = {&type, Place::Space::cells, state.add_cells(type.scalars)};
      break;
    default:
      unsupported(name_of("StorageClass", variable[3]));
  }
  const Object object{&pointer, {no_lanes}, place};
  if (variable.size() > 4) state.store(object, state.scalars(variable[4]));
  state.define(id, object);
  if (variable[3] != spv::StorageClassOutput) return {};
  return declare_output(state, id, place);
}

}  // namespace touchstone::program::spirv
