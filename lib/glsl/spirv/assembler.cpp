#include "glsl/spirv/assembler.hpp"

#include <bit>

namespace touchstone::glsl {
namespace {

Words joined(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Words words_of(std::string_view text) {
  Words words(text.size() / 4 + 1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    words[i / 4] |= Word{static_cast<unsigned char>(text[i])} << (i % 4 * 8);
  }
  return words;
}

}  // namespace

void Assembler::append(Words& section, spv::Op opcode, const Words& operands) {
  program::limits::module_bytes.check(size_ += (operands.size() + 1) * sizeof(Word));
  section.push_back(static_cast<Word>(operands.size() + 1) << spv::WordCountShift | opcode);
  section.insert(section.end(), operands.begin(), operands.end());
}

/// `type` is 0 for an instruction that has none.
Id Assembler::declare(spv::Op opcode, Id type, const Words& operands) {
  Id& id = declared_[joined({opcode, type}, operands)];
  if (id == 0) {
    id = new_id();
    append(declarations_, opcode, joined(type == 0 ? Words{id} : Words{type, id}, operands));
  }
  return id;
}

Id Assembler::declare_type(spv::Op opcode, const Words& operands) {
  return declare(opcode, 0, operands);
}

Id Assembler::type(const Type& of) {
  if (of.is_array())
    return declare_type(spv::OpTypeArray, {type(of.part(0)), integer(of.length).id});
  if (of.is_vector() || of.is_matrix()) {
    return declare_type(of.is_matrix() ? spv::OpTypeMatrix : spv::OpTypeVector,
                        {type(of.part(0)), static_cast<Word>(of.parts())});
  }
  if (of.base == Base::none) return declare_type(spv::OpTypeVoid, {});
  if (of.base == Base::boolean) return declare_type(spv::OpTypeBool, {});
  if (of.base == Base::real) return declare_type(spv::OpTypeFloat, {32});
  if (of.base != Base::structure) {
    return declare_type(spv::OpTypeInt, {32, of.base == Base::unsigned_integer ? 0U : 1U});
  }
  Id& id = structures_[of.structure];
  if (id == 0) {
    Words members;
    for (const Field& field : of.structure->fields) members.push_back(type(field.type));
    id = declare_type(spv::OpTypeStruct, members);
  }
  return id;
}

Result Assembler::constant(const Type& of, std::span<const Word> words) {
  if (of == bool_type) {
    return {declare(words[0] != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, type(of), {}), of};
  }
  if (of.parts() == 0) {
    const Id id = declare(spv::OpConstant, type(of), {words[0]});
    if (of.base != Base::real) integers_[id] = static_cast<int>(words[0]);
    return {id, of};
  }
  Words parts;
  for (int i = 0; i < of.parts(); ++i) {
    parts.push_back(constant(of.part(i), words).id);
    words = words.subspan(of.part(i).scalars());
  }
  return {declare(spv::OpConstantComposite, type(of), parts), of};
}

Result Assembler::integer(int value) { return constant(int_type, Words{static_cast<Word>(value)}); }
Result Assembler::real(float value) {
  return constant(float_type, Words{std::bit_cast<Word>(value)});
}
Result Assembler::zero(const Type& of) { return {declare(spv::OpConstantNull, type(of), {}), of}; }

std::optional<int> Assembler::known(Id id) const {
  const auto found = integers_.find(id);
  return found == integers_.end() ? std::nullopt : std::optional(found->second);
}

Id Assembler::variable(spv::StorageClass storage, Id pointee, Id initializer) {
  const Id id = new_id();
  Words operands{pointer(storage, pointee), id, storage};
  if (initializer != 0) operands.push_back(initializer);
  append(storage == spv::StorageClassFunction ? functions_ : declarations_, spv::OpVariable,
         operands);
  if (storage == spv::StorageClassInput || storage == spv::StorageClassOutput) ports_.push_back(id);
  return id;
}

void Assembler::name(Id id, std::string_view text) {
  append(names_, spv::OpName, joined({id}, words_of(text.substr(0, 256))));
}

void Assembler::decorate(Id id, spv::Decoration decoration, const Words& values) {
  append(decorations_, spv::OpDecorate, joined({id, decoration}, values));
}

void Assembler::decorate_member(Id structure, Word member, spv::Decoration decoration, Word value) {
  append(decorations_, spv::OpMemberDecorate, {structure, member, decoration, value});
}

Words Assembler::start_function(Id id, const Type& result, const Words& parameter_types) {
  const Id signature = declare_type(spv::OpTypeFunction, joined({type(result)}, parameter_types));
  Words ids;
  append(functions_, spv::OpFunction, {type(result), id, spv::FunctionControlMaskNone, signature});
  for (const Id parameter : parameter_types) {
    append(functions_, spv::OpFunctionParameter, {parameter, ids.emplace_back(new_id())});
  }
  append(functions_, spv::OpLabel, {new_id()});
  in_block_ = true;
  return ids;
}

void Assembler::end_function() {
  functions_ = joined(std::move(functions_), body_);
  body_.clear();
  append(functions_, spv::OpFunctionEnd, {});
}

void Assembler::start_block(Id label) {
  add(spv::OpLabel, {label});
  in_block_ = true;
}

void Assembler::end_block(spv::Op opcode, const Words& operands) {
  if (in_block_) add(opcode, operands);
  in_block_ = false;
}

void Assembler::add(spv::Op opcode, const Words& operands) { append(body_, opcode, operands); }

Id Assembler::add(spv::Op opcode, Id result_type, Words operands) {
  operands.insert(operands.begin(), {result_type, new_id()});
  add(opcode, operands);
  return operands[1];
}

Result Assembler::add(spv::Op opcode, const Type& of, Words operands) {
  return {add(opcode, type(of), std::move(operands)), of};
}

Result Assembler::add_extended(Word instruction, const Type& of, Words operands) {
  operands.insert(operands.begin(), {glsl_instructions, instruction});
  return add(spv::OpExtInst, of, std::move(operands));
}

std::vector<Word> Assembler::finish(ShaderStage stage, Id entry) {
  Words module{spv::MagicNumber, 0x10000, 0, next_id_, 0};
  for (const spv::Capability one : capabilities_) append(module, spv::OpCapability, {one});
  append(module, spv::OpExtInstImport, joined({glsl_instructions}, words_of("GLSL.std.450")));
  append(module, spv::OpMemoryModel, {spv::AddressingModelLogical, spv::MemoryModelGLSL450});
  const Word model = stage == ShaderStage::fragment   ? spv::ExecutionModelFragment
                     : stage == ShaderStage::geometry ? spv::ExecutionModelGeometry
                                                      : spv::ExecutionModelVertex;
  append(module, spv::OpEntryPoint, joined(joined({model, entry}, words_of("main")), ports_));
  for (const auto& [mode, values] : modes_)
    append(module, spv::OpExecutionMode, joined({entry, mode}, values));
  for (const Words* const section : {&names_, &decorations_, &declarations_, &functions_}) {
    module = joined(std::move(module), *section);
  }
  return module;
}

}  // namespace touchstone::glsl
