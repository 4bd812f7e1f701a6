// Collects the instructions of a SPIR-V module, in its sections.
#pragma once

#include <map>
#include <set>
#include <span>
#include <spirv/unified1/spirv.hpp>

#include "glsl/tree.hpp"

namespace touchstone::glsl {

using Id = Word;

/// The result of an instruction. A sampler is an int, which is its place in Resources::samplers.
struct Result {
  Id id = 0;
  Type type{};
};

using Results = std::vector<Result>;

class Assembler {
 public:
  Id new_id() { return next_id_++; }

  // Types and constants are declared once each.
  Id declare_type(spv::Op opcode, const Words& operands);
  Id type(const Type& of);
  Id pointer(spv::StorageClass storage, Id pointee) {
    return declare_type(spv::OpTypePointer, {storage, pointee});
  }
  Result constant(const Type& of, std::span<const Word> words);
  Result integer(int value);
  Result real(float value);
  Result zero(const Type& of);
  /// The value of a constant integer.
  [[nodiscard]] std::optional<int> known(Id id) const;

  /// In the function being written, for StorageClassFunction.
  Id variable(spv::StorageClass storage, Id pointee, Id initializer = 0);
  void name(Id id, std::string_view text);
  void decorate(Id id, spv::Decoration decoration, const Words& values = {});
  void decorate_member(Id structure, Word member, spv::Decoration decoration, Word value);
  void need(spv::Capability capability) { capabilities_.insert(capability); }
  void set_mode(spv::ExecutionMode mode, Words values = {}) { modes_[mode] = std::move(values); }

  /// Returns the ids of its parameters.
  Words start_function(Id id, const Type& result, const Words& parameter_types);
  void end_function();
  void start_block(Id label);
  /// Whether the present block has not ended yet.
  [[nodiscard]] bool in_block() const { return in_block_; }
  /// Does nothing if the block has ended.
  void end_block(spv::Op opcode, const Words& operands = {});
  void add(spv::Op opcode, const Words& operands);
  Id add(spv::Op opcode, Id type, Words operands);
  Result add(spv::Op opcode, const Type& of, Words operands);
  Result add_extended(Word instruction, const Type& of, Words operands);

  std::vector<Word> finish(ShaderStage stage, Id entry);

 private:
  Id declare(spv::Op opcode, Id type, const Words& operands);
  void append(Words& section, spv::Op opcode, const Words& operands);

  static constexpr Id glsl_instructions = 1;
  Id next_id_ = 2;
  std::size_t size_ = 0;
  std::set<spv::Capability> capabilities_{spv::CapabilityShader};
  std::map<spv::ExecutionMode, Words> modes_;
  std::map<Words, Id> declared_;
  std::map<const Structure*, Id> structures_;
  std::map<Id, int> integers_;
  Words ports_;
  Words names_;
  Words decorations_;
  Words declarations_;
  Words functions_;  ///< Up to the last variable of the one being written.
  Words body_;       ///< The rest of that one.
  bool in_block_ = false;
};

}  // namespace touchstone::glsl
