// Writes a SPIR-V module of one entry point, an instruction at a time and in any order of sections.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <vector>

#include "program/spirv/module.hpp"

namespace touchstone::vulkan {

using program::Word;
using program::spirv::Id;
using Words = std::vector<Word>;

inline constexpr Word spirv_1_0 = 0x10000;
inline constexpr Word spirv_1_4 = 0x10400;

class ModuleWriter {
 public:
  enum class Section : std::uint8_t {
    capabilities,
    extensions,
    imports,
    decorations,
    globals,
    code
  };

  /// The ids below `first_id` are left for instructions that come from another module.
  ModuleWriter(Word version, Id first_id);

  Id new_id() { return next_id_++; }
  void add(Section section, Word opcode, const Words& operands);
  void decorate(Id id, const Words& decoration);

  /// A type that SPIR-V allows only once is declared only once, so another module's come first.
  Id type(spv::Op opcode, const Words& operands = {});
  void add_type(Word opcode, const Words& id_and_operands);
  Id real() { return type(spv::OpTypeFloat, {32}); }
  Id whole() { return type(spv::OpTypeInt, {32, 0}); }
  Id boolean() { return type(spv::OpTypeBool); }
  Id four(Id scalar) { return type(spv::OpTypeVector, {scalar, 4}); }
  Id pointer(spv::StorageClass storage, Id to) { return type(spv::OpTypePointer, {storage, to}); }
  /// A block of `count` members of 32 bits.
  Id block(Id scalar, Word count, spv::Decoration kind);

  /// An instruction among the globals that has a type and a result.
  Id global(spv::Op opcode, Id of, const Words& operands = {});
  Id real(float value);
  Id whole(Word value) { return global(spv::OpConstant, whole(), {value}); }
  Id variable(spv::StorageClass storage, Id of, const Words& decoration = {});

  /// The rest add to the code. This is for an instruction without a result.
  void run(spv::Op opcode, const Words& operands = {}) { add(Section::code, opcode, operands); }
  Id op(spv::Op opcode, Id of, const Words& operands);
  Id glsl(GLSLstd450 function, Id of, const Words& operands);
  /// Runs `body` if `condition` holds.
  void when(Id condition, const std::function<void()>& body);
  void discard_if(Id condition);
  /// One of no parameters and no result.
  void function(Id id, const std::function<void()>& body);
  void call(Id function) { op(spv::OpFunctionCall, type(spv::OpTypeVoid), {function}); }
  /// The float at that offset in the push constants, which are a DrawConstants.
  Id draw_constant(std::size_t offset);

  /// Its entry point is named "main".
  Words finish(spv::ExecutionModel stage, Id main, std::span<const spv::ExecutionMode> modes = {});

 private:
  Word version_;
  Id next_id_;
  Id glsl_;
  Id draw_constants_ = 0;
  std::array<Words, 6> sections_{};
  std::map<std::pair<Word, Words>, Id> types_;
  Words listed_;  ///< The variables that the entry point names.
};

}  // namespace touchstone::vulkan
