// Copies a program's SPIR-V into a new module, as a function that our own entry point calls.
//
// Its arithmetic, branches and look-ups stay as they are. Its inputs and outputs become private
// variables. Its blocks, push constants included, and then its sampler variables get the bindings
// from 0 up in set 0. And what would harm a GPU or differ on it gets the reference's meaning:
// variables start at 0, an index out of range is the last, and `mediump` is `highp`.
#pragma once

#include <optional>
#include <vector>

#include "program/program.hpp"
#include "vulkan/programs/module_writer.hpp"

namespace touchstone::vulkan {

class EmbeddedProgram {
 public:
  /// An input or output. In turn, their scalars are the ports of the program's Interface.
  struct Variable {
    Id id;
    const program::spirv::Type* type;
  };

  /// With `counts_turns`, each turn of a loop calls turn_function(), which the caller must write.
  EmbeddedProgram(const Program& program, bool counts_turns);

  ModuleWriter& writer() { return out_; }
  [[nodiscard]] Id main() const { return main_; }
  [[nodiscard]] std::optional<Id> turn_function() const { return turn_function_; }
  [[nodiscard]] const std::vector<Variable>& inputs() const { return inputs_; }
  [[nodiscard]] const std::vector<Variable>& outputs() const { return outputs_; }
  /// The first that the program does not use.
  [[nodiscard]] Word free_binding() const { return next_resource_; }
  [[nodiscard]] Word version() const { return words_[1]; }
  [[nodiscard]] bool needs(spv::Capability capability) const;

 private:
  using Instruction = program::spirv::Instruction;

  void find_entry_point(const Program& program);
  void copy_declaration(const Instruction& instruction);
  void copy_global_variable(Words operands);
  void copy_code(const Instruction& instruction);
  void start_at_zero(Words& variable);
  void clamp_indices(Words& chain);

  program::spirv::Module module_;
  Words words_;
  ModuleWriter out_;
  Id main_ = 0;
  std::optional<Id> turn_function_;
  Words ports_;  ///< The variables that the entry point names.
  std::vector<Variable> inputs_;
  std::vector<Variable> outputs_;
  Word next_block_ = 0;
  Word next_resource_;
  Words capabilities_;
  Words block_types_;
  Words debug_sets_;
  std::map<Id, Word> constants_;
  std::map<Id, Id> types_;  ///< Of results.
};

}  // namespace touchstone::vulkan
