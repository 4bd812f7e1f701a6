// The entry point, and what it shares with the pipeline: inputs, outputs and uniforms.
#include <algorithm>

#include "glsl/spirv/emitter.hpp"
#include "glsl/spirv/fold.hpp"
#include "program/spirv/translate.hpp"

namespace touchstone::glsl {
namespace {

struct BuiltInPort {
  std::string_view name;
  spv::BuiltIn built_in;
};

constexpr std::array<BuiltInPort, 14> built_in_ports{{
    {"gl_PrimitiveID", spv::BuiltInPrimitiveId},
    {"gl_PrimitiveIDIn", spv::BuiltInPrimitiveId},
    {"gl_Layer", spv::BuiltInLayer},
    {"gl_InstanceIDARB", spv::BuiltInInstanceIndex},
    {"gl_VertexID", spv::BuiltInVertexIndex},
    {"gl_InstanceID", spv::BuiltInInstanceIndex},
    {"gl_Position", spv::BuiltInPosition},
    {"gl__point_size", spv::BuiltInPointSize},
    {"gl__clip_distances", spv::BuiltInClipDistance},
    {"gl_FragCoord", spv::BuiltInFragCoord},
    {"gl_FrontFacing", spv::BuiltInFrontFacing},
    {"gl__point_coord", spv::BuiltInPointCoord},
    {"gl_FragDepth", spv::BuiltInFragDepth},
    {"gl_FragDepthEXT", spv::BuiltInFragDepth},
}};

std::map<std::pair<int, int>, Wires> by_location(const Wires& wires) {
  std::map<std::pair<int, int>, Wires> groups;
  for (const Wire& wire : wires) groups[{wire.location, wire.blend_index}].push_back(wire);
  return groups;
}

void add_samplers(Resources& into, const Global& uniform, const Type& type, int slot) {
  if (type.samplers() == 0) return;
  if (type.parts() == 0) {
    program::limits::samplers.check(into.samplers.size() + 1);
    into.samplers.push_back({&uniform, slot, type.sampler});
  }
  for (int i = 0; i < type.parts(); slot += type.part(i++).slots()) {
    add_samplers(into, uniform, type.part(i), slot);
  }
}

bool names_level(const Expression& expression) {
  const std::vector<Expression>& operands = expression.operands;
  const LookUp::Kind kind = expression.look_up.kind;
  if (kind != LookUp::Kind::sample && operands[0].type.sampler.has_levels()) {
    const Expression& level = operands[kind == LookUp::Kind::fetch ? 2 : 1];
    if (level.kind != Expression::Kind::literal || level.words[0] != 0) return true;
  }
  return std::ranges::any_of(operands, names_level);
}

bool holds_named_level(const Statement& statement) {
  return (statement.expression && names_level(*statement.expression)) ||
         std::ranges::any_of(statement.body, holds_named_level);
}

/// Where each buffer starts, and the last ends. None holds more than GPUs allow, unless one uniform
/// or block does.
std::vector<int> buffer_edges(const Resources& resources) {
  constexpr int most_slots = capacity::block_bytes / 16;
  std::vector<int> edges{0};
  for (const auto& [uniform, first, slots] : resources.uniforms) {
    const int each = uniform->is_block() ? uniform->type.with_length(0).slots() : slots;
    for (int start = first; start < first + slots; start += each) {
      if (start > edges.back() && start + each - edges.back() > most_slots) edges.push_back(start);
    }
  }
  edges.push_back(resources.slots);
  return edges;
}

/// From the library's masks to 0 and 1.
void mend_booleans(const Type& type, std::span<Word> words) {
  if (type == bool_type) words[0] &= 1;
  for (int i = 0; i < type.parts(); words = words.subspan(type.part(i++).scalars())) {
    mend_booleans(type.part(i), words);
  }
}

}  // namespace

Resources resources_of(const LinkedStage& stage) {
  std::vector<const Global*> uniforms;
  for (const Global& global : stage.globals) {
    if (global.storage == Storage::uniform && global.active) uniforms.push_back(&global);
  }
  // Blocks are large and seldom change, so two draws' uniforms most often differ before them.
  std::ranges::stable_sort(uniforms, {}, &Global::is_block);
  Resources all;
  all.names_levels = std::ranges::any_of(
      stage.functions, [](const Function* function) { return holds_named_level(*function->body); });
  for (const Global* const uniform : uniforms) {
    const Global& global = *uniform;
    add_samplers(all, global, global.type, 0);
    if (global.type.base == Base::sampler) continue;
    const bool partly = global.type.is_array() && global.elements != Variable::all_elements;
    const int slots =
        (partly ? global.type.with_length(global.highest_index + 1) : global.type).slots();
    all.uniforms.push_back({uniform, all.slots, slots});
    all.slots += slots;
    program::limits::uniform_words.check(static_cast<std::uint64_t>(all.slots) * 4);
  }
  return all;
}

void Emitter::declare_uniforms() {
  declare_samplers();
  if (resources_.slots == 0) return;
  for (const UniformPlace& one : resources_.uniforms) {
    Place& place = places_[one.uniform];
    place.type = one.uniform->type;
    place.slot = {one.first_slot};
  }
  const std::vector<int> edges = buffer_edges(resources_);
  std::set<Id> decorated;
  for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
    // An unsigned length keeps this array apart from any of the shader's, which have no stride.
    const Result length =
        code_.constant({Base::unsigned_integer}, Words{static_cast<Word>(edges[i + 1] - edges[i])});
    const Id array =
        code_.declare_type(spv::OpTypeArray, {code_.type({Base::unsigned_integer, 4}), length.id});
    const Id block = code_.declare_type(spv::OpTypeStruct, {array});
    if (decorated.insert(block).second) {
      code_.decorate(array, spv::DecorationArrayStride, {16});
      code_.decorate(block, spv::DecorationBlock);
      code_.decorate_member(block, 0, spv::DecorationOffset, 0);
    }
    const Id buffer = uniform_buffers_[edges[i]] = code_.variable(spv::StorageClassUniform, block);
    code_.decorate(buffer, spv::DecorationDescriptorSet, {static_cast<Word>(i)});
    code_.decorate(buffer, spv::DecorationBinding, {0});
  }
}

/// `wires` are those of one location.
Emitter::Place Emitter::declare_location(spv::StorageClass storage, const Wires& wires,
                                         int length) {
  const Wire& first = wires[0];
  const Type type{first.base, std::ranges::max(wires, {}, &Wire::component).component + 1, 1,
                  length};
  const Id variable = code_.variable(storage, code_.type(type));
  std::string name = first.variable;
  for (std::size_t i = 1; i < wires.size(); ++i) {
    if (wires[i].variable != wires[i - 1].variable) name += '_' + wires[i].variable;
  }
  code_.name(variable, name);
  code_.decorate(variable, spv::DecorationLocation, {static_cast<Word>(first.location)});
  if (first.blend_index != 0) code_.decorate(variable, spv::DecorationIndex, {1});
  if (first.centroid) code_.decorate(variable, spv::DecorationCentroid);
  if (first.interpolation != Interpolation::perspective) {
    code_.decorate(variable, first.interpolation == Interpolation::flat
                                 ? spv::DecorationFlat
                                 : spv::DecorationNoPerspective);
  }
  return {type, variable, storage};
}

/// The same bits.
Result Emitter::as(const Result& scalar, Base base) {
  return scalar.type.base == base ? scalar : code_.add(spv::OpBitcast, Type{base}, {scalar.id});
}

void Emitter::read_inputs() {
  const int corners = stage_.geometry.input ? corners_of(*stage_.geometry.input) : 0;
  std::map<std::string, Results> filled;
  for (const auto& [location, wires] : by_location(wiring_.inputs)) {
    const Place port = declare_location(spv::StorageClassInput, wires, corners);
    const Results components = scalars(load(port));
    for (const Wire& wire : wires) {
      const Type& type = stage_.find(wire.variable)->type;
      Results& all = filled[wire.variable];
      if (all.empty()) all = scalars(code_.zero(type));
      for (int corner = 0; corner < std::max(corners, 1); ++corner) {
        Result& scalar = all.at(wire.scalar + corner * type.with_length(0).scalars());
        scalar = as(components[wire.component + corner * port.type.rows], scalar.type.base);
      }
    }
  }
  for (const auto& [name, all] : filled) {
    const Global& global = *stage_.find(name);
    store(place_of(global), compose(global.type, all));
  }
}

/// One for each wire.
Results Emitter::output_values(const Wires& wires) {
  std::map<const Global*, Results> loaded;
  Results values;
  for (const Wire& wire : wires) {
    const Global* const global = stage_.find(output_name(wire.variable));
    Results& all = loaded[global];
    if (all.empty() && global != nullptr && global->storage == Storage::output)
      all = scalars(load(place_of(*global)));
    values.push_back(wire.scalar < std::ssize(all) ? as(all[wire.scalar], wire.base)
                                                   : code_.zero({wire.base}));
  }
  return values;
}

void Emitter::write_outputs() {
  for (const auto& [location, wires] : by_location(wiring_.outputs)) {
    const Place port = declare_location(spv::StorageClassOutput, wires);
    const Results values = output_values(wires);
    Results components(port.type.rows, code_.zero({port.type.base}));
    for (std::size_t i = 0; i < wires.size(); ++i) components[wires[i].component] = values[i];
    store(port, compose(port.type, components));
  }
}

void Emitter::copy_built_ins(Storage direction) {
  for (const auto& [name, built_in] : built_in_ports) {
    const Global* const global = stage_.find(name);
    if (global == nullptr || global->storage != direction || !global->active) continue;
    const bool in = direction == Storage::input;
    const auto storage = in ? spv::StorageClassInput : spv::StorageClassOutput;
    const Place port{global->type, code_.variable(storage, code_.type(global->type)), storage};
    code_.name(port.pointer, name);
    code_.decorate(port.pointer, spv::DecorationBuiltIn, {built_in});
    if (built_in == spv::BuiltInPosition) code_.decorate(port.pointer, spv::DecorationInvariant);
    if (built_in == spv::BuiltInClipDistance) code_.need(spv::CapabilityClipDistance);
    if (built_in == spv::BuiltInPrimitiveId && stage_.stage == ShaderStage::fragment) {
      code_.need(spv::CapabilityGeometry);
      code_.decorate(port.pointer, spv::DecorationFlat);
    }
    if (built_in == spv::BuiltInFragDepth) code_.set_mode(spv::ExecutionModeDepthReplacing);
    const Place own = place_of(*global);
    store(in ? own : port, load(in ? port : own));
  }
}

void Emitter::set_modes() {
  if (stage_.stage == ShaderStage::fragment) code_.set_mode(spv::ExecutionModeOriginUpperLeft);
  if (stage_.stage != ShaderStage::geometry) return;
  // In the order of Topology.
  constexpr std::array modes{spv::ExecutionModeInputPoints,
                             spv::ExecutionModeInputLines,
                             spv::ExecutionModeInputLinesAdjacency,
                             spv::ExecutionModeTriangles,
                             spv::ExecutionModeInputTrianglesAdjacency,
                             spv::ExecutionModeOutputLineStrip,
                             spv::ExecutionModeOutputTriangleStrip};
  const auto& [input, output, max_vertices] = stage_.geometry;
  code_.need(spv::CapabilityGeometry);
  code_.set_mode(modes[static_cast<std::size_t>(*input)]);
  code_.set_mode(output == Topology::points ? spv::ExecutionModeOutputPoints
                                            : modes[static_cast<std::size_t>(*output)]);
  code_.set_mode(spv::ExecutionModeOutputVertices, {static_cast<Word>(*max_vertices)});
}

std::vector<Word> Emitter::write_stage() {
  const auto call = [&](Id function) { code_.add(spv::OpFunctionCall, Type{}, {function}); };
  const auto end_function = [&] {
    code_.end_block(spv::OpReturn);
    code_.end_function();
  };
  set_modes();
  declare_uniforms();
  for (const Function* const function : stage_.functions) write_function(*function);

  code_.start_function(give_outputs_, {}, {});
  if (stage_.after != nullptr) call(functions_.at(stage_.after));
  write_outputs();
  copy_built_ins(Storage::output);
  end_function();

  const Id entry = code_.new_id();
  code_.start_function(entry, {}, {});
  read_inputs();
  copy_built_ins(Storage::input);
  for (const Function* const function : stage_.entry) call(functions_.at(function));
  if (stage_.stage != ShaderStage::geometry) call(give_outputs_);
  end_function();
  return code_.finish(stage_.stage, entry);
}

std::vector<Word> Emitter::write_constant(const Expression& constant) {
  const Id entry = code_.new_id();
  code_.start_function(entry, constant.type, {});
  code_.end_block(spv::OpReturnValue, {value(constant).id});
  code_.end_function();
  return code_.finish(stage_.stage, entry);
}

std::vector<Word> write_spirv(const LinkedStage& stage, const Wiring& wiring) {
  return Emitter(stage, wiring).write_stage();
}

Words fold(const Expression& constant) {
  if (constant.kind == Expression::Kind::literal) return constant.words;
  Words words = program::spirv::constant_result(Emitter({}, {}).write_constant(constant));
  mend_booleans(constant.type, words);
  return words;
}

}  // namespace touchstone::glsl
