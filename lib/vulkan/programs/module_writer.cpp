#include "vulkan/programs/module_writer.hpp"

#include <bit>
#include <cstring>
#include <string_view>

#include "vulkan/recording/shader_interface.hpp"

namespace touchstone::vulkan {
namespace {

Words joined(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Words text(std::string_view letters) {
  Words words(letters.size() / sizeof(Word) + 1);
  std::memcpy(words.data(), letters.data(), letters.size());
  return words;
}

void append(Words& to, Word opcode, const Words& operands) {
  to.push_back(static_cast<Word>(operands.size() + 1) << spv::WordCountShift | opcode);
  to.insert(to.end(), operands.begin(), operands.end());
}

}  // namespace

ModuleWriter::ModuleWriter(Word version, Id first_id)
    : version_(version), next_id_(first_id), glsl_(new_id()) {
  add(Section::capabilities, spv::OpCapability, {spv::CapabilityShader});
  add(Section::imports, spv::OpExtInstImport, joined({glsl_}, text("GLSL.std.450")));
}

void ModuleWriter::add(Section section, Word opcode, const Words& operands) {
  append(sections_.at(static_cast<std::size_t>(section)), opcode, operands);
  if (section != Section::globals || opcode != spv::OpVariable) return;
  const bool is_port =
      operands[2] == spv::StorageClassInput || operands[2] == spv::StorageClassOutput;
  if (is_port || version_ >= spirv_1_4) listed_.push_back(operands[1]);
}

void ModuleWriter::decorate(Id id, const Words& decoration) {
  add(Section::decorations, spv::OpDecorate, joined({id}, decoration));
}

Id ModuleWriter::type(spv::Op opcode, const Words& operands) {
  if (!types_.contains({opcode, operands})) add_type(opcode, joined({new_id()}, operands));
  return types_.at({opcode, operands});
}

void ModuleWriter::add_type(Word opcode, const Words& id_and_operands) {
  add(Section::globals, opcode, id_and_operands);
  types_.try_emplace({opcode, {id_and_operands.begin() + 1, id_and_operands.end()}},
                     id_and_operands[0]);
}

Id ModuleWriter::block(Id scalar, Word count, spv::Decoration kind) {
  const Id id = new_id();
  add(Section::globals, spv::OpTypeStruct, joined({id}, Words(count, scalar)));
  decorate(id, {kind});
  for (Word member = 0; member < count; ++member) {
    add(Section::decorations, spv::OpMemberDecorate,
        {id, member, spv::DecorationOffset, member * Word{sizeof(Word)}});
  }
  return id;
}

Id ModuleWriter::global(spv::Op opcode, Id of, const Words& operands) {
  const Id id = new_id();
  add(Section::globals, opcode, joined({of, id}, operands));
  return id;
}

Id ModuleWriter::real(float value) {
  return global(spv::OpConstant, real(), {std::bit_cast<Word>(value)});
}

Id ModuleWriter::variable(spv::StorageClass storage, Id of, const Words& decoration) {
  const Id id = global(spv::OpVariable, pointer(storage, of), {storage});
  if (!decoration.empty()) decorate(id, decoration);
  return id;
}

Id ModuleWriter::op(spv::Op opcode, Id of, const Words& operands) {
  const Id id = new_id();
  run(opcode, joined({of, id}, operands));
  return id;
}

Id ModuleWriter::glsl(GLSLstd450 function, Id of, const Words& operands) {
  return op(spv::OpExtInst, of, joined({glsl_, function}, operands));
}

void ModuleWriter::when(Id condition, const std::function<void()>& body) {
  const Id inside = new_id();
  const Id after = new_id();
  run(spv::OpSelectionMerge, {after, spv::SelectionControlMaskNone});
  run(spv::OpBranchConditional, {condition, inside, after});
  run(spv::OpLabel, {inside});
  if (body) {
    body();
    run(spv::OpBranch, {after});
  } else {
    run(spv::OpKill);
  }
  run(spv::OpLabel, {after});
}

void ModuleWriter::discard_if(Id condition) { when(condition, nullptr); }

void ModuleWriter::function(Id id, const std::function<void()>& body) {
  const Id nothing = type(spv::OpTypeVoid);
  run(spv::OpFunction,
      {nothing, id, spv::FunctionControlMaskNone, type(spv::OpTypeFunction, {nothing})});
  run(spv::OpLabel, {new_id()});
  body();
  run(spv::OpReturn);
  run(spv::OpFunctionEnd);
}

Id ModuleWriter::draw_constant(std::size_t offset) {
  constexpr spv::StorageClass storage = spv::StorageClassPushConstant;
  if (draw_constants_ == 0) {
    draw_constants_ = variable(
        storage, block(real(), sizeof(DrawConstants) / sizeof(float), spv::DecorationBlock));
  }
  const Id member = whole(static_cast<Word>(offset / sizeof(float)));
  return op(spv::OpLoad, real(),
            {op(spv::OpAccessChain, pointer(storage, real()), {draw_constants_, member})});
}

Words ModuleWriter::finish(spv::ExecutionModel stage, Id main,
                           std::span<const spv::ExecutionMode> modes) {
  Words& before_decorations = sections_.at(static_cast<std::size_t>(Section::imports));
  append(before_decorations, spv::OpMemoryModel,
         {spv::AddressingModelLogical, spv::MemoryModelGLSL450});
  append(before_decorations, spv::OpEntryPoint,
         joined(joined({stage, main}, text("main")), listed_));
  for (const spv::ExecutionMode mode : modes) {
    append(before_decorations, spv::OpExecutionMode, {main, mode});
  }
  Words module{spv::MagicNumber, version_, 0, next_id_, 0};
  for (const Words& section : sections_) module = joined(std::move(module), section);
  return module;
}

}  // namespace touchstone::vulkan
