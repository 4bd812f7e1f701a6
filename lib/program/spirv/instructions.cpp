#include "program/spirv/instructions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

#include "program/spirv/formulas.hpp"

namespace touchstone::program::spirv {
namespace {

/// The operands start at the word `first`. A scalar among them serves every component.
Scalars each_component(State& state, const Instruction& in, const Formula& formula,
                       std::size_t first) {
  std::vector<Scalars> operands;
  std::size_t count = 1;
  for (std::size_t i = 0; i < formula.operands; ++i) {
    count = std::max(count, operands.emplace_back(state.scalars(in[first + i])).size());
  }
  state.spend(count * 8);
  Scalars results;
  Scalars seconds;
  for (std::size_t k = 0; k < count; ++k) {
    std::array<Component, 4> components{};
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (operands[i].size() > 1) expect_scalars(count, operands[i].size());
      components[i] = {{&state.builder, operands[i][operands[i].size() > 1 ? k : 0]}};
    }
    results.push_back(formula.first(components));
    if (formula.second != nullptr) seconds.push_back(formula.second(components));
  }
  // A second result goes through a pointer, if there is one, and otherwise into a struct.
  if (!seconds.empty() && in.size() > first + formula.operands) {
    state.store(state.pointer(in[first + formula.operands]), seconds);
  } else {
    results.insert(results.end(), seconds.begin(), seconds.end());
  }
  return results;
}

/// The scalars of `composite` that the literal indices from the word `first` on lead to.
std::span<Value> part_of(Object& composite, const Instruction& in, std::size_t first) {
  const Type* type = composite.type;
  std::size_t start = 0;
  for (std::size_t i = first; i < in.size(); ++i) {
    start += type->start_of(in[i]);
    type = &type->part(in[i]);
  }
  return std::span(composite.scalars).subspan(start, type->scalars);
}

Scalars joined(State& state, const Instruction& in, std::size_t first, std::size_t end) {
  Scalars all;
  for (std::size_t i = first; i < end; ++i) {
    const Scalars part = state.scalars(in[i]);
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

Scalars shuffle(State& state, const Instruction& in) {
  const Scalars both = joined(state, in, 3, 5);
  Scalars chosen;
  for (const Word index : in.words.subspan(5)) {
    if (index != whole && index >= both.size()) {
      damaged(fmt::format("a component under {}", both.size()), std::to_string(index));
    }
    chosen.push_back(index == whole ? no_lanes : both[index]);
  }
  return chosen;
}

/// OpVectorExtractDynamic and OpVectorInsertDynamic.
Scalars at_component(State& state, const Instruction& in) {
  const bool inserts = in.opcode() == spv::OpVectorInsertDynamic;
  Scalars vector = state.scalars(in[3]);
  const Bits index{&state.builder, state.scalar(in[inserts ? 5 : 4])};
  Value found = vector[0];
  for (Word i = 0; i < vector.size(); ++i) {
    const Value here = (i + 1 < vector.size() ? index == i : ~below(index, index.with(i))).value;
    if (inserts) {
      vector[i] = state.builder.select(here, state.scalar(in[4]), vector[i]);
    } else {
      found = state.builder.select(here, vector[i], found);
    }
  }
  return inserts ? vector : Scalars{found};
}

Scalars reduce(State& state, Id vector, Op op, Value result) {
  for (const Value value : state.scalars(vector)) result = state.builder.emit(op, {result, value});
  return {result};
}

Scalars bit_cast(State& state, Id operand) {
  Scalars values = state.scalars(operand);
  if (state.object(operand).type->scalar != Scalar::real) return values;
  for (Value& value : values) value = state.builder.emit(Op::canonical, {value});
  return values;
}

/// The instructions that only name or move scalars.
std::optional<Scalars> moving(State& state, const Instruction& in) {
  switch (in.opcode()) {
    case spv::OpConstant:
    case spv::OpSpecConstant:
      return Scalars{state.builder.constant(in[3])};
    case spv::OpConstantTrue:
    case spv::OpSpecConstantTrue:
      return Scalars{all_lanes};
    case spv::OpConstantFalse:
    case spv::OpSpecConstantFalse:
    case spv::OpConstantNull:
    case spv::OpUndef:
      return Scalars(state.module.type(in[1]).scalars, no_lanes);
    case spv::OpConstantComposite:
    case spv::OpSpecConstantComposite:
    case spv::OpCompositeConstruct:
      return joined(state, in, 3, in.size());
    case spv::OpCopyLogical:
    case spv::OpImage:
      return state.scalars(in[3]);
    case spv::OpSampledImage:
      return Scalars{state.scalars(in[3], 2)[0], state.scalars(in[4], 2)[1]};
    case spv::OpLoad:
      return state.load(state.pointer(in[3]));
    case spv::OpCompositeExtract: {
      Object composite = state.object(in[3]);
      const std::span<Value> part = part_of(composite, in, 4);
      return Scalars(part.begin(), part.end());
    }
    case spv::OpCompositeInsert: {
      Object composite = state.object(in[4]);
      const std::span<Value> part = part_of(composite, in, 5);
      const Scalars values = state.scalars(in[3], part.size());
      std::copy(values.begin(), values.end(), part.begin());
      return composite.scalars;
    }
    case spv::OpVectorShuffle:
      return shuffle(state, in);
    case spv::OpVectorExtractDynamic:
    case spv::OpVectorInsertDynamic:
      return at_component(state, in);
    case spv::OpBitcast:
      return bit_cast(state, in[3]);
    case spv::OpAny:
      return reduce(state, in[3], Op::bit_or, no_lanes);
    case spv::OpAll:
      return reduce(state, in[3], Op::bit_and, all_lanes);
    default:
      return std::nullopt;
  }
}

Scalars result_of(State& state, const Instruction& in) {
  if (in.opcode() == spv::OpExtInst) {
    if (const Formula* formula = glsl_formula(in[4])) return each_component(state, in, *formula, 5);
    if (auto result = glsl_on_vectors(state, in)) return *std::move(result);
    unsupported(fmt::format("instruction {} of GLSL.std.450", in[4]));
  }
  for (const auto family : {moving, linear_algebra, sampling}) {
    if (auto result = family(state, in)) return *std::move(result);
  }
  if (const Formula* formula = core_formula(in.opcode()))
    return each_component(state, in, *formula, 3);
  unsupported(name_of("Op", in.opcode()));
}

}  // namespace

void run_instruction(State& state, const Instruction& in) {
  switch (in.opcode()) {
    case spv::OpStore:
      return state.store(state.pointer(in[1]), state.scalars(in[2]));
    case spv::OpCopyMemory:
      return state.store(state.pointer(in[1]), state.load(state.pointer(in[2])));
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain:
      return state.define(in[2], state.access(in));
    case spv::OpSpecConstantOp: {
      // It wraps an ordinary instruction, whose opcode is word 3.
      std::vector<Word> words{in[3], in[1], in[2]};
      words.insert(words.end(), in.words.begin() + 4, in.words.end());
      return state.define(in[2], {&state.module.type(in[1]), result_of(state, {words})});
    }
    case spv::OpCopyObject:
      return state.define(in[2], state.object(in[3]));
    default: {
      Scalars result = result_of(state, in);
      state.define(in[2], {&state.module.type(in[1]), std::move(result)});
    }
  }
}

}  // namespace touchstone::program::spirv
