// Expressions.
#include <algorithm>

#include "core/invariant.hpp"
#include "glsl/spirv/emitter.hpp"

namespace touchstone::glsl {
namespace {

using Kind = Expression::Kind;

Words ids_of(std::span<const Result> results) {
  Words ids;
  for (const Result& result : results) ids.push_back(result.id);
  return ids;
}

}  // namespace

Result Emitter::value(const Expression& expression) {
  const std::vector<Expression>& operands = expression.operands;
  switch (expression.kind) {
    case Kind::literal:
      return code_.constant(expression.type, expression.words);
    case Kind::variable:
      if (expression.constant) return code_.constant(expression.type, expression.variable->value);
      return load(place_of(*expression.variable));
    case Kind::part:
      return read_part(expression);
    case Kind::swizzle:
      return swizzle(value(operands[0]), expression.words);
    case Kind::construct:
      return construct(expression.type, values(operands));
    case Kind::instruction:
      return operate(expression, values(operands));
    case Kind::equal: {
      const Results both = values(operands);
      return equal(both[0], both[1]);
    }
    case Kind::conditional:
      return conditional(expression);
    case Kind::sequence:
      return values(operands).back();
    case Kind::assign:
    case Kind::update:
    case Kind::post_update:
      return assign(expression);
    case Kind::call:
      return call(expression);
    case Kind::look_up:
      return look_up(expression);
    case Kind::emit_vertex:
      code_.add(spv::OpFunctionCall, Type{}, {give_outputs_});
      code_.add(spv::OpEmitVertex, {});
      return {};
    case Kind::end_primitive:
      code_.add(spv::OpEndPrimitive, {});
      return {};
  }
  unreachable();
}

Results Emitter::values(std::span<const Expression> expressions) {
  Results all;
  for (const Expression& expression : expressions) all.push_back(value(expression));
  return all;
}

Result Emitter::part(const Result& whole, int index) {
  return code_.add(spv::OpCompositeExtract, whole.type.part(index),
                   {whole.id, static_cast<Word>(index)});
}

Results Emitter::scalars(const Result& whole) {
  if (whole.type.parts() == 0) return {whole};
  Results all;
  for (int i = 0; i < whole.type.parts(); ++i) {
    const Results some = scalars(part(whole, i));
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

/// Of the first of `scalars`, which have the right types.
Result Emitter::compose(const Type& type, std::span<const Result> scalars) {
  if (type.parts() == 0) return scalars[0];
  Words parts;
  for (int i = 0; i < type.parts(); ++i) {
    parts.push_back(compose(type.part(i), scalars).id);
    scalars = scalars.subspan(type.part(i).scalars());
  }
  return code_.add(spv::OpCompositeConstruct, type, std::move(parts));
}

Result Emitter::spread(const Result& scalar, int rows) {
  return compose({scalar.type.base, rows}, Results(rows, scalar));
}

/// For a scalar or vector.
Result Emitter::convert(const Result& from, Base to) {
  const Base base = from.type.base;
  const Type type = from.type.with_base(to);
  if (base == to) return from;
  if (base == Base::boolean) {
    const Word one = to == Base::real ? 0x3f800000 : 1;
    return code_.add(
        spv::OpSelect, type,
        {from.id, code_.constant(type, Words(type.rows, one)).id, code_.zero(type).id});
  }
  if (to == Base::boolean) {
    return code_.add(base == Base::real ? spv::OpFUnordNotEqual : spv::OpINotEqual, type,
                     {from.id, code_.zero(from.type).id});
  }
  spv::Op opcode = spv::OpBitcast;
  if (base == Base::real) opcode = to == Base::integer ? spv::OpConvertFToS : spv::OpConvertFToU;
  if (to == Base::real) opcode = base == Base::integer ? spv::OpConvertSToF : spv::OpConvertUToF;
  return code_.add(opcode, type, {from.id});
}

Result Emitter::construct(const Type& type, const Results& arguments) {
  if (!type.is_basic()) return code_.add(spv::OpCompositeConstruct, type, ids_of(arguments));
  const Type first = arguments[0].type;
  if (first.with_base(type.base) == type) return convert(arguments[0], type.base);
  Results given;
  for (const Result& argument : arguments) {
    for (const Result& scalar : scalars(argument)) given.push_back(convert(scalar, type.base));
  }
  if (!type.is_matrix() || (given.size() > 1 && !first.is_matrix())) {
    return given.size() == 1 ? spread(given[0], type.rows) : compose(type, given);
  }
  Results matrix;
  for (int column = 0; column < type.columns; ++column) {
    for (int row = 0; row < type.rows; ++row) {
      if (first.is_matrix() && column < first.columns && row < first.rows) {
        matrix.push_back(given[column * first.rows + row]);
      } else {
        matrix.push_back(row != column       ? code_.real(0)
                         : first.is_matrix() ? code_.real(1)
                                             : given[0]);
      }
    }
  }
  return compose(type, matrix);
}

Result Emitter::apply(const Instruction& instruction, const Type& type, Results operands) {
  for (Result& operand : operands) {
    if (instruction.spreads && operand.type.is_scalar()) operand = spread(operand, type.rows);
  }
  if (instruction.spreads && type.is_matrix()) {
    Words columns;
    for (int i = 0; i < type.columns; ++i) {
      Results parts = operands;
      for (Result& one : parts) one = one.type.is_matrix() ? part(one, i) : one;
      columns.push_back(apply(instruction, type.part(i), std::move(parts)).id);
    }
    return code_.add(spv::OpCompositeConstruct, type, std::move(columns));
  }
  if (instruction.extended) return code_.add_extended(instruction.opcode, type, ids_of(operands));
  return code_.add(static_cast<spv::Op>(instruction.opcode), type, ids_of(operands));
}

/// Marks where a GPU may use 16 bits. A value that no arithmetic touches keeps all of its own, such
/// as a varying that goes straight to a look-up.
Result Emitter::operate(const Expression& expression, Results operands) {
  const Precision precision = highest_precision(expression.operands);
  if (stage_.stage != ShaderStage::fragment || precision == Precision::none ||
      precision == Precision::high) {
    return apply(expression.instruction, expression.type, std::move(operands));
  }
  const auto relaxed = [&](const Result& result) {
    if (result.type.base == Base::real) code_.decorate(result.id, spv::DecorationRelaxedPrecision);
    return result;
  };
  for (Result& operand : operands) {
    if (operand.type.base != Base::real) continue;
    operand = relaxed(code_.add(spv::OpCopyObject, operand.type, {operand.id}));
  }
  return relaxed(apply(expression.instruction, expression.type, std::move(operands)));
}

Result Emitter::swizzle(const Result& vector, const Words& components) {
  if (components.size() == 1) return part(vector, static_cast<int>(components[0]));
  Words operands = components;
  operands.insert(operands.begin(), 2, vector.id);
  return code_.add(spv::OpVectorShuffle,
                   Type{vector.type.base, static_cast<int>(components.size())},
                   std::move(operands));
}

Result Emitter::equal(const Result& a, const Result& b) {
  const Results left = scalars(a);
  const Results right = scalars(b);
  Result all;
  for (std::size_t i = 0; i < left.size(); ++i) {
    const Base base = left[i].type.base;
    const spv::Op opcode = base == Base::real      ? spv::OpFOrdEqual
                           : base == Base::boolean ? spv::OpLogicalEqual
                                                   : spv::OpIEqual;
    const Result same = code_.add(opcode, bool_type, {left[i].id, right[i].id});
    all = i == 0 ? same : code_.add(spv::OpLogicalAnd, bool_type, {all.id, same.id});
  }
  return all;
}

Result Emitter::conditional(const Expression& expression) {
  const Type& type = expression.type;
  const Result test = value(expression.operands[0]);
  const auto sides = std::span(expression.operands).subspan(1);
  if (sides[0].pure && sides[1].pure && (type.is_scalar() || type.is_vector())) {
    const Results both = values(sides);
    return apply({spv::OpSelect}, type, {test, both[0], both[1]});
  }
  const bool has_value = type.base != Base::none;
  const Place chosen = has_value ? temporary(type) : Place{};
  const std::array labels{code_.new_id(), code_.new_id(), code_.new_id()};
  start_selection(test, labels[0], labels[1], labels[2]);
  for (const std::size_t side : {0, 1}) {
    const Result result = value(sides[side]);
    if (has_value) store(chosen, result);
    code_.end_block(spv::OpBranch, {labels[2]});
    code_.start_block(labels[side + 1]);
  }
  return has_value ? load(chosen) : Result{};
}

Result Emitter::call(const Expression& expression) {
  const Function& function = *stage_.definitions.at(expression.function);
  Words operands{functions_.at(&function)};
  std::vector<std::pair<Target, Place>> copies_back;
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    const Place copy = temporary(parameter.variable->type);
    operands.push_back(copy.pointer);
    if (parameter.out) {
      const Target& destination =
          copies_back.emplace_back(target(expression.operands[i]), copy).first;
      if (parameter.in) store(copy, load(destination));
    } else {
      store(copy, value(expression.operands[i]));
    }
  }
  const Result result = code_.add(spv::OpFunctionCall, expression.type, std::move(operands));
  for (const auto& [destination, copy] : copies_back) {
    store(destination, convert(load(copy), destination.type.base));
  }
  return result;
}

}  // namespace touchstone::glsl
