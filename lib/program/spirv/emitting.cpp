#include "program/spirv/emitting.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <spirv/unified1/spirv.hpp>

#include "program/limits.hpp"

namespace touchstone::program::spirv {
namespace {

template <std::size_t count>
std::uint32_t corners_for(Word mode,
                          const std::array<std::pair<Word, std::uint32_t>, count>& table) {
  const auto found = std::ranges::find(table, mode, &std::pair<Word, std::uint32_t>::first);
  return found != table.end() ? found->second : 0;
}

State::Emitting& emitting(State& state) {
  if (!state.emitting) unsupported("emitting outside the geometry stage");
  return *state.emitting;
}

}  // namespace

bool read_geometry_mode(State& state, const Instruction& mode) {
  if (state.interface.stage != ShaderStage::geometry) return false;
  GeometryLayout& layout = state.interface.geometry;
  const std::uint32_t taken =
      corners_for<5>(mode[2], {{{spv::ExecutionModeInputPoints, 1},
                                {spv::ExecutionModeInputLines, 2},
                                {spv::ExecutionModeTriangles, 3},
                                {spv::ExecutionModeInputLinesAdjacency, 4},
                                {spv::ExecutionModeInputTrianglesAdjacency, 6}}});
  const std::uint32_t given =
      corners_for<3>(mode[2], {{{spv::ExecutionModeOutputPoints, 1},
                                {spv::ExecutionModeOutputLineStrip, 2},
                                {spv::ExecutionModeOutputTriangleStrip, 3}}});
  if (taken != 0) layout.corners_taken = taken;
  if (given != 0) layout.corners_given = given;
  if (mode[2] == spv::ExecutionModeOutputVertices) layout.most_vertices = mode[3];
  return taken != 0 || given != 0 || mode[2] == spv::ExecutionModeOutputVertices ||
         (mode[2] == spv::ExecutionModeInvocations && mode[3] == 1);
}

void make_room_to_emit(State& state, std::vector<std::uint32_t> declared) {
  GeometryLayout& layout = state.interface.geometry;
  if (layout.corners_taken == 0 || layout.corners_given == 0) {
    damaged("the primitives that the geometry stage takes and gives", "none");
  }
  std::vector<Port>& outputs = state.interface.outputs;
  outputs.push_back({.name = "strip", .built_in = BuiltIn::starts_strip, .type = Scalar::boolean});
  declared.push_back(state.add_cells(1));
  layout.outputs_each = static_cast<std::uint32_t>(outputs.size());
  limits::emitted_scalars.check(std::uint64_t{layout.outputs_each} * layout.most_vertices);
  const std::uint32_t first = state.add_cells(outputs.size() * std::max(layout.most_vertices, 1U));
  state.emitting = State::Emitting{std::move(declared), first, state.add_cells(1), 0};
}

void emit_vertex(State& state, bool repeats) {
  auto& [declared, first, counter, most_so_far] = emitting(state);
  const std::uint32_t room = state.interface.geometry.most_vertices;
  most_so_far = repeats ? room : std::min(most_so_far + 1, room);
  Builder& builder = state.builder;
  Scalars values;
  for (const std::uint32_t cell : declared) values.push_back(state.read_cells(cell, 1)[0]);
  const Value count = state.read_cells(counter, 1)[0];
  for (Word vertex = 0; vertex < most_so_far; ++vertex) {
    const Value is_next = builder.emit(Op::equal_words, {count, builder.constant(vertex)});
    if (is_next == no_lanes) continue;
    state.write_cells(first + vertex * values.size(), values,
                      builder.emit(Op::bit_and, {state.mask, is_next}));
  }
  state.write_cells(counter, {builder.emit(Op::add_words, {count, builder.constant(1)})},
                    state.mask);
  state.write_cells(declared.back(), {no_lanes}, state.mask);
}

void end_primitive(State& state) {
  state.write_cells(emitting(state).declared.back(), {all_lanes}, state.mask);
}

std::vector<std::uint32_t> finish_emitting(State& state) {
  const State::Emitting& emitted = emitting(state);
  state.interface.geometry.most_vertices = emitted.most_so_far;

  // One that emits nothing still has a vertex's ports, by which the next stage is matched.
  std::vector<Port>& outputs = state.interface.outputs;
  const std::vector<Port> each = outputs;
  for (std::uint32_t vertex = 1; vertex < emitted.most_so_far; ++vertex) {
    outputs.insert(outputs.end(), each.begin(), each.end());
  }
  std::vector<std::uint32_t> cells(outputs.size());
  std::iota(cells.begin(), cells.end(), emitted.first);
  outputs.push_back(
      {.name = "count", .built_in = BuiltIn::emitted, .type = Scalar::unsigned_integer});
  cells.push_back(emitted.counter);
  return cells;
}

}  // namespace touchstone::program::spirv
