#include "program/spirv/translate.hpp"

#include <fmt/core.h>

#include <array>
#include <set>
#include <spirv/unified1/spirv.hpp>

#include "program/spirv/emitting.hpp"
#include "program/spirv/flow.hpp"
#include "program/spirv/instructions.hpp"
#include "program/spirv/variables.hpp"
#include "touchstone/error.hpp"
#include "touchstone/names.hpp"

namespace touchstone::program::spirv {
namespace {

const Instruction& find_entry_point(const Module& module, const ReadOptions& options) {
  const Word model = std::array{spv::ExecutionModelVertex, spv::ExecutionModelFragment,
                                spv::ExecutionModelGeometry}
                         .at(static_cast<std::size_t>(options.stage));
  std::vector<const Instruction*> found;
  for (const Instruction& entry : module.entry_points) {
    if (entry[1] != model) continue;
    if (options.entry_point.empty() || entry.text(3) == options.entry_point)
      found.push_back(&entry);
  }
  if (found.size() == 1) return *found[0];
  throw Error(fmt::format(
      "expected one entry point for the {} stage{}{}, found {}", touchstone::name_of(options.stage),
      options.entry_point.empty() ? "" : " named ", options.entry_point, found.size()));
}

void read_modes(State& state, Id function) {
  for (const Instruction& mode : state.module.execution_modes) {
    if (mode[1] != function || read_geometry_mode(state, mode)) continue;
    switch (mode[2]) {
      case spv::ExecutionModeEarlyFragmentTests:
        state.interface.early_fragment_tests = true;
        break;
      case spv::ExecutionModeOriginUpperLeft:
      case spv::ExecutionModeDepthReplacing:
      case spv::ExecutionModeDepthGreater:
      case spv::ExecutionModeDepthLess:
      case spv::ExecutionModeDepthUnchanged:
        break;
      default:
        unsupported(name_of("ExecutionMode", mode[2]));
    }
  }
}

/// Returns the cell of each output.
std::vector<std::uint32_t> read_globals(State& state, const Instruction& entry) {
  const auto listed = entry.words.subspan(4 + entry.text(3).size() / 4);
  const std::set<Id> ports(listed.begin(), listed.end());
  std::vector<std::uint32_t> outputs;
  for (const Instruction& global : state.module.globals) {
    try {
      if (global.opcode() != spv::OpVariable) {
        run_instruction(state, global);
      } else if (ports.contains(global[2]) ||
                 (global[3] != spv::StorageClassInput && global[3] != spv::StorageClassOutput)) {
        for (const std::uint32_t cell : declare_variable(state, global)) outputs.push_back(cell);
      }
    } catch (const Error& error) {
      global.blame(error.what());
    }
  }
  return outputs;
}

}  // namespace

Translation translate(std::span<const std::uint8_t> bytes, const ReadOptions& options) {
  const Module module(bytes);
  const Instruction& entry = find_entry_point(module, options);
  State state(module, options.optimization);
  state.interface.stage = options.stage;
  read_modes(state, entry[2]);
  std::vector<std::uint32_t> cells = read_globals(state, entry);
  if (options.stage == ShaderStage::geometry) make_room_to_emit(state, cells);
  const Ending ending = run_function(state, entry[2]);
  if (state.emitting) cells = finish_emitting(state);

  std::vector<Value> outputs;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Value value = state.cells[cells[i]];
    const bool real = state.interface.outputs[i].type == Scalar::real;
    outputs.push_back(real ? state.builder.emit(Op::canonical, {value}) : value);
  }
  if (ending.discarded != no_lanes) {
    state.interface.outputs.push_back(
        {.name = "discard", .built_in = BuiltIn::discarded, .type = Scalar::boolean});
    outputs.push_back(ending.discarded);
  }
  return {std::move(state.interface),
          std::move(state.builder).finish(std::move(outputs), ending.overrun)};
}

std::vector<Word> constant_result(std::span<const Word> words) {
  const Module module({reinterpret_cast<const std::uint8_t*>(words.data()), words.size_bytes()});
  const Instruction& entry = module.entry_points.at(0);
  State state(module, Optimization::full);
  read_globals(state, entry);
  std::vector<Word> result = run_function(state, entry[2]).result;
  for (Word& word : result) word = state.builder.known(word).value();
  return result;
}

}  // namespace touchstone::program::spirv
