#include "vulkan/programs/embedded_program.hpp"
#include "core/byte_order.hpp"

#include <algorithm>

namespace touchstone::vulkan {
namespace {

using program::spirv::Type;
using Section = ModuleWriter::Section;

constexpr std::size_t header_words = 5;

bool holds(const Words& words, Word word) { return std::ranges::count(words, word) > 0; }

std::span<const std::uint8_t> bytes_of(const Words& words) {
  return {reinterpret_cast<const std::uint8_t*>(words.data()), words.size() * sizeof(Word)};
}

Words in_our_byte_order(Words words) {
  if (words[0] == spv::MagicNumber) return words;
  for (Word& word : words) word = with_bytes_reversed(word);
  return words;
}

Word new_storage(Word storage) {
  if (storage == spv::StorageClassPushConstant) return spv::StorageClassUniform;
  const bool is_port = storage == spv::StorageClassInput || storage == spv::StorageClassOutput;
  return is_port ? Word{spv::StorageClassPrivate} : storage;
}

bool is_kept(Word decoration) {
  return holds({spv::DecorationOffset, spv::DecorationArrayStride, spv::DecorationMatrixStride,
                spv::DecorationRowMajor, spv::DecorationColMajor, spv::DecorationNoContraction},
               decoration);
}

}  // namespace

EmbeddedProgram::EmbeddedProgram(const Program& program, bool counts_turns)
    : module_(bytes_of(program.spirv)),
      words_(in_our_byte_order(program.spirv)),
      out_(words_[1], words_[3]),
      next_resource_(static_cast<Word>(program.interface.blocks.size())) {
  find_entry_point(program);
  if (counts_turns) turn_function_ = out_.new_id();
  bool in_code = false;
  for (auto rest = std::span<const Word>(words_).subspan(header_words); !rest.empty();) {
    const Instruction instruction{rest.first(rest[0] >> spv::WordCountShift)};
    rest = rest.subspan(instruction.size());
    const Word opcode = instruction.opcode();
    if (opcode == spv::OpLine || opcode == spv::OpNoLine || opcode == spv::OpNop ||
        (opcode == spv::OpExtInst && holds(debug_sets_, instruction[3]))) {
      continue;
    }
    if (const auto result = instruction.typed_result()) types_[*result] = instruction[1];
    in_code |= opcode == spv::OpFunction;
    in_code ? copy_code(instruction) : copy_declaration(instruction);
  }
}

bool EmbeddedProgram::needs(spv::Capability capability) const {
  return holds(capabilities_, capability);
}

void EmbeddedProgram::find_entry_point(const Program& program) {
  for (const Instruction& entry : module_.entry_points) {
    const std::string name = entry.text(3);
    if (entry[1] != spv::ExecutionModelFragment) continue;
    if (!program.entry_point.empty() && name != program.entry_point) continue;
    main_ = entry[2];
    const auto listed = entry.words.subspan(4 + name.size() / sizeof(Word));
    ports_.assign(listed.begin(), listed.end());
  }
}

// What it does not name is debug information, or is written anew.
void EmbeddedProgram::copy_declaration(const Instruction& in) {
  const Word opcode = in.opcode();
  Words operands(in.words.begin() + 1, in.words.end());
  if (opcode == spv::OpCapability) {
    // Clip distances and gl_PrimitiveID are private now, and no array of blocks gets this far.
    if (in[1] == spv::CapabilityClipDistance || in[1] == spv::CapabilityGeometry ||
        in[1] == spv::CapabilityUniformBufferArrayDynamicIndexing) {
      return;
    }
    capabilities_.push_back(in[1]);
    out_.add(Section::capabilities, opcode, operands);
  } else if (opcode == spv::OpExtension) {
    if (in.text(1).ends_with("_invocation")) out_.add(Section::extensions, opcode, operands);
  } else if (opcode == spv::OpExtInstImport) {
    if (in.text(2).starts_with("NonSemantic.")) return debug_sets_.push_back(in[1]);
    out_.add(Section::imports, opcode, operands);
  } else if (opcode == spv::OpDecorate || opcode == spv::OpMemberDecorate) {
    if (is_kept(in[opcode == spv::OpDecorate ? 2 : 3])) {
      out_.add(Section::decorations, opcode, operands);
    }
  } else if (opcode >= spv::OpTypeVoid && opcode <= spv::OpTypeFunction) {
    if (opcode == spv::OpTypePointer) operands[1] = new_storage(operands[1]);
    out_.add_type(opcode, operands);
  } else if (opcode == spv::OpVariable) {
    copy_global_variable(std::move(operands));
  } else if (in.typed_result()) {
    if (opcode == spv::OpConstant) constants_[in[2]] = in[3];
    out_.add(Section::globals, opcode, operands);
  }
}

void EmbeddedProgram::copy_global_variable(Words operands) {
  const Variable variable{operands[1], module_.type(operands[0]).element};
  if (holds(ports_, variable.id)) {
    if (operands[2] == spv::StorageClassInput) inputs_.push_back(variable);
    if (operands[2] == spv::StorageClassOutput) outputs_.push_back(variable);
  }
  const Word storage = operands[2] = new_storage(operands[2]);
  if (storage == spv::StorageClassPrivate) {
    start_at_zero(operands);
  } else {
    const bool is_block = storage == spv::StorageClassUniform;
    out_.decorate(variable.id, {spv::DecorationDescriptorSet, 0});
    out_.decorate(variable.id,
                  {spv::DecorationBinding, is_block ? next_block_++ : next_resource_++});
    if (is_block && !holds(block_types_, variable.type->id)) {
      out_.decorate(block_types_.emplace_back(variable.type->id), {spv::DecorationBlock});
    }
  }
  out_.add(Section::globals, spv::OpVariable, operands);
}

void EmbeddedProgram::copy_code(const Instruction& in) {
  const Word opcode = in.opcode();
  Words operands(in.words.begin() + 1, in.words.end());
  if (opcode == spv::OpVariable) start_at_zero(operands);
  if (opcode == spv::OpAccessChain || opcode == spv::OpInBoundsAccessChain) clamp_indices(operands);
  if (opcode == spv::OpLoopMerge && turn_function_) out_.call(*turn_function_);
  out_.add(Section::code, opcode, operands);
}

void EmbeddedProgram::start_at_zero(Words& variable) {
  const Type& type = *module_.type(variable[0]).element;
  if (variable.size() > 3 || type.kind == Type::Kind::handle) return;
  variable.push_back(out_.global(spv::OpConstantNull, type.id));
}

void EmbeddedProgram::clamp_indices(Words& chain) {
  const Type* type = module_.type(types_.at(chain[2])).element;
  for (Word& index : std::span(chain).subspan(3)) {
    const auto known = constants_.find(index);
    if (type->kind == Type::Kind::structure) {
      type = &type->part(known == constants_.end() ? 0 : known->second);
      continue;
    }
    if (known == constants_.end() || known->second >= type->count) {
      const bool is_whole = types_.at(index) == out_.whole();
      const Id bits = is_whole ? index : out_.op(spv::OpBitcast, out_.whole(), {index});
      index = out_.glsl(GLSLstd450UMin, out_.whole(), {bits, out_.whole(type->count - 1)});
    }
    type = type->element;
  }
}

}  // namespace touchstone::vulkan
