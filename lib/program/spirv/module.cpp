#include "program/spirv/module.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <spirv/unified1/spirv.hpp>

#include "core/byte_order.hpp"
#include "program/limits.hpp"
#include "touchstone/error.hpp"

namespace touchstone::program::spirv {
namespace {

constexpr std::size_t header_words = 5;
constexpr Word most_ids = 4194303;  // SPIR-V's own limit.

constexpr std::array<Word, 13> capabilities{spv::CapabilityMatrix,
                                            spv::CapabilityGeometry,
                                            spv::CapabilityGeometryPointSize,
                                            spv::CapabilityShader,
                                            spv::CapabilityClipDistance,
                                            spv::CapabilitySampled1D,
                                            spv::CapabilitySampledCubeArray,
                                            spv::CapabilityImageQuery,
                                            spv::CapabilityImageGatherExtended,
                                            spv::CapabilityDerivativeControl,
                                            spv::CapabilityDemoteToHelperInvocation,
                                            spv::CapabilitySampledImageArrayDynamicIndexing,
                                            spv::CapabilityUniformBufferArrayDynamicIndexing};

std::vector<Word> words_of(std::span<const std::uint8_t> bytes) {
  limits::module_bytes.check(bytes.size());
  if (bytes.size() % 4 != 0 || bytes.size() < header_words * 4) {
    damaged("a header and whole 32-bit words", fmt::format("{} bytes", bytes.size()));
  }
  std::vector<Word> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] == with_bytes_reversed(spv::MagicNumber)) {
    for (Word& word : words) word = with_bytes_reversed(word);
  }
  if (words[0] != spv::MagicNumber) {
    damaged("the magic number 0x07230203", fmt::format("{:#010x}", words[0]));
  }
  if (words[1] < 0x10000 || words[1] > 0x10600) {
    unsupported(fmt::format("SPIR-V {}.{}", words[1] >> 16, words[1] >> 8 & 0xff));
  }
  if (words[3] > most_ids) damaged("at most 4194303 ids", std::to_string(words[3]));
  return words;
}

void check_id(Id id, Word bound) {
  if (id >= bound) damaged(fmt::format("an id under {}", bound), std::to_string(id));
}

}  // namespace

const Type& Type::part(Word index) const {
  if (index >= count) damaged(fmt::format("an index under {}", count), std::to_string(index));
  return kind == Kind::structure ? *members[index] : *element;
}

std::uint32_t Type::start_of(Word index) const {
  const Type& type = part(index);
  return kind == Kind::structure ? starts[index] : index * type.scalars;
}

Module::Module(std::span<const std::uint8_t> bytes) : words_(words_of(bytes)) {
  std::uint32_t line = 0;
  for (std::uint32_t place = header_words; place < words_.size();) {
    const std::size_t size = words_[place] >> 16;
    const std::size_t left = words_.size() - place;
    const Instruction instruction{
        std::span(words_).subspan(place, std::clamp<std::size_t>(size, 1, left)), place, line};
    try {
      if (size != instruction.size()) {
        damaged(fmt::format("an instruction of 1 to {} words", left), std::to_string(size));
      }
      const Word opcode = instruction.opcode();
      if (opcode == spv::OpLine) line = instruction[2];
      if (opcode == spv::OpNoLine || opcode == spv::OpFunctionEnd) line = 0;
      if (opcode != spv::OpLine && opcode != spv::OpNoLine) add(instruction);
    } catch (const Error& error) {
      instruction.blame(error.what());
    }
    place += static_cast<std::uint32_t>(size);
  }
  if (open_function_ != nullptr) damaged("OpFunctionEnd", "the end of the module");
}

const Type& Module::type(Id id) const {
  const auto found = types_.find(id);
  if (found == types_.end()) damaged("a type", fmt::format("%{}", id));
  return found->second;
}

std::optional<Word> Module::decoration(Id id, Word which, Word member) const {
  const auto found = decorations_.find({id, member, which});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

std::string Module::name(Id id, Word member) const {
  const auto found = names_.find({id, member});
  return found == names_.end() ? "" : found->second;
}

std::span<const Instruction> Module::function(Id id) const {
  const auto found = functions_.find(id);
  if (found == functions_.end()) damaged("a function", fmt::format("%{}", id));
  return found->second;
}

void Module::add(const Instruction& in) {
  const Word opcode = in.opcode();
  if (const auto id = in.typed_result()) check_id(*id, words_[3]);
  if (opcode == spv::OpNop || (opcode == spv::OpExtInst && ignored_sets_.contains(in[3]))) return;
  if (opcode == spv::OpFunction) {
    if (open_function_ != nullptr) damaged("OpFunctionEnd", "OpFunction");
    open_function_ = &(functions_[in[2]] = {in});
  } else if (open_function_ == nullptr) {
    add_declaration(in);
  } else if (opcode == spv::OpFunctionEnd) {
    open_function_ = nullptr;
  } else {
    open_function_->push_back(in);
  }
}

void Module::add_declaration(const Instruction& in) {
  switch (in.opcode()) {
    case spv::OpCapability:
      if (std::find(capabilities.begin(), capabilities.end(), in[1]) == capabilities.end()) {
        unsupported(name_of("Capability", in[1]));
      }
      has_clip_distances |= in[1] == spv::CapabilityClipDistance;
      return;
    case spv::OpExtInstImport:
      check_id(in[1], words_[3]);
      if (in.text(2).starts_with("NonSemantic.")) {
        ignored_sets_.insert(in[1]);
      } else if (in.text(2) != "GLSL.std.450") {
        unsupported("the instruction set " + in.text(2));
      }
      return;
    case spv::OpEntryPoint:
      return entry_points.push_back(in);
    case spv::OpExecutionMode:
      return execution_modes.push_back(in);
    case spv::OpName:
      names_[{in[1], whole}] = in.text(2);
      return;
    case spv::OpMemberName:
      names_[{in[1], in[2]}] = in.text(3);
      return;
    case spv::OpDecorate:
      decorations_[{in[1], whole, in[2]}] = in.size() > 3 ? in[3] : 0;
      return;
    case spv::OpMemberDecorate:
      decorations_[{in[1], in[2], in[3]}] = in.size() > 4 ? in[4] : 0;
      return;
    case spv::OpConstant:
    case spv::OpSpecConstant:
      integers_[in[2]] = in[3];
      return globals.push_back(in);
    case spv::OpConstantTrue:
    case spv::OpConstantFalse:
    case spv::OpConstantComposite:
    case spv::OpConstantNull:
    case spv::OpSpecConstantTrue:
    case spv::OpSpecConstantFalse:
    case spv::OpSpecConstantComposite:
    case spv::OpSpecConstantOp:
    case spv::OpUndef:
    case spv::OpVariable:
      return globals.push_back(in);
    case spv::OpExtension:  // What one adds is refused where it is used.
    case spv::OpMemoryModel:
    case spv::OpSource:
    case spv::OpSourceContinued:
    case spv::OpSourceExtension:
    case spv::OpString:
    case spv::OpModuleProcessed:
    case spv::OpDecorateString:
    case spv::OpMemberDecorateString:
      return;
    default:
      return add_type(in);
  }
}

void Module::add_type(const Instruction& in) {
  Type made;
  switch (in.opcode()) {
    case spv::OpTypeVoid:
    case spv::OpTypeFunction:
      break;
    case spv::OpTypeBool:
      made = {.kind = Type::Kind::scalar, .scalar = Scalar::boolean, .scalars = 1};
      break;
    case spv::OpTypeInt:
    case spv::OpTypeFloat:
      if (in[2] != 32) unsupported(fmt::format("a number of {} bits", in[2]));
      made = {.kind = Type::Kind::scalar, .scalars = 1};
      if (in.opcode() == spv::OpTypeFloat) break;
      made.scalar = in[3] != 0 ? Scalar::signed_integer : Scalar::unsigned_integer;
      break;
    case spv::OpTypePointer:
      made = {.kind = Type::Kind::pointer, .scalars = 1, .element = &type(in[3])};
      break;
    case spv::OpTypeVector:
    case spv::OpTypeMatrix:
    case spv::OpTypeArray:
    case spv::OpTypeStruct:
      made = composite_type(in);
      break;
    case spv::OpTypeImage:
    case spv::OpTypeSampler:
    case spv::OpTypeSampledImage:
      made = handle_type(in);
      break;
    case spv::OpTypeRuntimeArray:
      unsupported("an array without a size, as in a storage buffer,");
    default:
      unsupported(name_of("Op", in.opcode()));
  }
  made.id = in[1];
  check_id(made.id, words_[3]);
  if (!types_.emplace(in[1], std::move(made)).second) {
    damaged("a new id", fmt::format("%{} again", in[1]));
  }
}

Type Module::composite_type(const Instruction& in) const {
  Type made;
  std::uint64_t scalars = 0;
  const auto part = [&](Id id) {
    const Type& found = type(id);
    if (found.scalars == 0 || found.kind == Type::Kind::pointer) {
      damaged("a type of data", fmt::format("%{}", id));
    }
    made.depth = std::max(made.depth, found.depth + 1);
    return &found;
  };
  if (in.opcode() == spv::OpTypeStruct) {
    made.kind = Type::Kind::structure;
    for (const Id member : in.words.subspan(std::min<std::size_t>(2, in.size()))) {
      made.members.push_back(part(member));
      made.starts.push_back(static_cast<std::uint32_t>(scalars));
      scalars += made.members.back()->scalars;
      ++made.count;
    }
  } else {
    made.element = part(in[2]);
    made.scalar = made.element->scalar;
    made.count = in[3];
    if (in.opcode() == spv::OpTypeArray) {
      made.kind = Type::Kind::array;
      if (!integers_.contains(in[3])) unsupported("an array whose length is an expression");
      made.count = integers_.at(in[3]);
    } else {
      const bool vector = in.opcode() == spv::OpTypeVector;
      made.kind = vector ? Type::Kind::vector : Type::Kind::matrix;
      if (made.element->kind != (vector ? Type::Kind::scalar : Type::Kind::vector) ||
          made.count < 2 || made.count > 4) {
        damaged(vector ? "2 to 4 scalars" : "2 to 4 vectors",
                fmt::format("{} of %{}", made.count, in[2]));
      }
    }
    scalars = std::uint64_t{made.count} * made.element->scalars;
  }
  if (scalars == 0) unsupported("an empty struct or array");
  limits::type_scalars.check(scalars);
  limits::nesting.check(made.depth);
  made.scalars = static_cast<std::uint32_t>(scalars);
  return made;
}

Type Module::handle_type(const Instruction& in) const {
  Type made{.kind = Type::Kind::handle, .scalars = 2};
  Resource& resource = made.resource;
  if (in.opcode() == spv::OpTypeSampler) {
    resource.kind = Resource::Kind::sampler;
  } else if (in.opcode() == spv::OpTypeSampledImage) {
    resource = type(in[2]).resource;
    resource.kind = Resource::Kind::both;
  } else {
    if (in[3] > spv::DimCube) unsupported(name_of("Dim", in[3]));
    if (in[7] == 2) unsupported("a storage image");
    resource.kind = Resource::Kind::texture;
    resource.type = type(in[2]).scalar;
    resource.shape = static_cast<Dimension>(in[3]);
    resource.layered = in[5] != 0;
    resource.multisampled = in[6] != 0;
  }
  return made;
}

}  // namespace touchstone::program::spirv
