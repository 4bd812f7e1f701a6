// The types of operators, and the instructions that they become.
#include <algorithm>
#include <array>
#include <bit>
#include <spirv/unified1/spirv.hpp>

#include "glsl/refuse.hpp"
#include "glsl/syntax/typing.hpp"

namespace touchstone::glsl {
namespace {

using Kind = Expression::Kind;

struct Operator {
  enum class Family : std::uint8_t { arithmetic, bits, shift, order };

  std::string_view symbol;
  Family family;
  spv::Op on_floats, on_signed, on_unsigned;
};

using Family = Operator::Family;

constexpr std::array<Operator, 14> operators{{
    {"+", Family::arithmetic, spv::OpFAdd, spv::OpIAdd, spv::OpIAdd},
    {"-", Family::arithmetic, spv::OpFSub, spv::OpISub, spv::OpISub},
    {"*", Family::arithmetic, spv::OpFMul, spv::OpIMul, spv::OpIMul},
    {"/", Family::arithmetic, spv::OpFDiv, spv::OpSDiv, spv::OpUDiv},
    {"%", Family::bits, spv::OpNop, spv::OpSRem, spv::OpUMod},
    {"&", Family::bits, spv::OpNop, spv::OpBitwiseAnd, spv::OpBitwiseAnd},
    {"|", Family::bits, spv::OpNop, spv::OpBitwiseOr, spv::OpBitwiseOr},
    {"^", Family::bits, spv::OpNop, spv::OpBitwiseXor, spv::OpBitwiseXor},
    {"<<", Family::shift, spv::OpNop, spv::OpShiftLeftLogical, spv::OpShiftLeftLogical},
    {">>", Family::shift, spv::OpNop, spv::OpShiftRightArithmetic, spv::OpShiftRightLogical},
    {"<", Family::order, spv::OpFOrdLessThan, spv::OpSLessThan, spv::OpULessThan},
    {">", Family::order, spv::OpFOrdGreaterThan, spv::OpSGreaterThan, spv::OpUGreaterThan},
    {"<=", Family::order, spv::OpFOrdLessThanEqual, spv::OpSLessThanEqual, spv::OpULessThanEqual},
    {">=", Family::order, spv::OpFOrdGreaterThanEqual, spv::OpSGreaterThanEqual,
     spv::OpUGreaterThanEqual},
}};

Precision precision_from(Kind kind, std::span<const Expression> operands) {
  if (kind == Kind::sequence) return operands.back().precision;
  const bool follows_first = kind == Kind::part || kind == Kind::look_up || kind == Kind::assign ||
                             kind == Kind::update || kind == Kind::post_update;
  return highest_precision(follows_first ? operands.first(1) : operands);
}

[[noreturn]] void misfit(std::string_view symbol, const Type& a, const Type& b) {
  refuse("`{}` does not take {} and {}", symbol, a.name(), b.name());
}

/// Converts the one that can be converted to the other's kind of scalar.
void balance(const Language& language, Expression& a, Expression& b) {
  for (const auto& [from, to] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    if (!from->type.is_basic() || !to->type.is_basic()) return;
    const Type wanted = from->type.with_base(to->type.base);
    if (converts(language, from->type, wanted))
      *from = converted(language, std::move(*from), wanted);
  }
}

Expression linear_product(Expression a, Expression b) {
  const Type x = a.type;
  const Type y = b.type;
  if ((x.is_vector() ? x.rows : x.columns) != y.rows) misfit("*", x, y);
  const auto product = [&](spv::Op opcode, const Type& type) {
    return apply({.opcode = opcode, .spreads = false}, type, list_of(std::move(a), std::move(b)));
  };
  if (x.is_vector()) return product(spv::OpVectorTimesMatrix, {Base::real, y.columns});
  return product(y.is_vector() ? spv::OpMatrixTimesVector : spv::OpMatrixTimesMatrix,
                 {Base::real, x.rows, y.columns});
}

Expression numeric(const Language& language, const Operator& op, Expression a, Expression b) {
  if (op.on_floats == spv::OpNop) {
    language.require(glsl_130, fmt::format("operator `{}`", op.symbol));
    if (!a.type.is_integral() || !b.type.is_integral()) misfit(op.symbol, a.type, b.type);
  }
  balance(language, a, b);
  const Type x = a.type;
  const Type y = b.type;
  if (!x.is_numeric() || !y.is_numeric() || (x.base != y.base && op.family != Family::shift)) {
    misfit(op.symbol, x, y);
  }
  const bool scalar = x.is_scalar() || y.is_scalar();
  if (op.symbol == "*" && !scalar && (x.is_matrix() || y.is_matrix())) {
    return linear_product(std::move(a), std::move(b));
  }
  if ((!scalar && x.with_base(y.base) != y) ||
      (op.family == Family::shift && x.is_scalar() && !y.is_scalar()) ||
      (op.family == Family::order && !(x.is_scalar() && y.is_scalar()))) {
    misfit(op.symbol, x, y);
  }
  const Type type = op.family == Family::order ? bool_type
                    : x.is_scalar()            ? y.with_base(x.base)
                                               : x;
  const spv::Op opcode = x.base == Base::real      ? op.on_floats
                         : x.base == Base::integer ? op.on_signed
                                                   : op.on_unsigned;
  return apply({opcode}, type, list_of(std::move(a), std::move(b)));
}

/// Whole values of this type may be assigned, compared or chosen.
void expect_value(const Language& language, const Expression& value) {
  use_whole(value);
  if (value.type.is_array() || (language.version.es && value.type.contains_array())) {
    language.require(glsl_120, "operators on whole arrays");
  }
  if (value.type.samplers() > 0) refuse("a sampler can only be indexed, or passed to a function");
}

Expression equality(const Language& language, std::string_view symbol, Expression a, Expression b) {
  balance(language, a, b);
  if (a.type != b.type || a.type.base == Base::none) misfit(symbol, a.type, b.type);
  expect_value(language, a);
  expect_value(language, b);
  Expression equal = node(Kind::equal, bool_type, list_of(std::move(a), std::move(b)));
  return symbol == "==" ? std::move(equal) : unary(language, "!", std::move(equal));
}

}  // namespace

Expression node(Kind kind, const Type& type, Expressions operands) {
  const bool acts = kind == Kind::assign || kind == Kind::update || kind == Kind::post_update ||
                    kind == Kind::call || kind == Kind::emit_vertex || kind == Kind::end_primitive;
  Expression made{.kind = kind, .type = type, .operands = std::move(operands)};
  made.pure = !acts;
  made.constant = !acts && kind != Kind::look_up;
  for (const Expression& operand : made.operands) {
    made.constant &= operand.constant;
    made.pure &= operand.pure;
    made.depth = std::max(made.depth, operand.depth + 1);
  }
  if (type.base != Base::boolean) made.precision = precision_from(kind, made.operands);
  limits::expression_depth.check(made.depth);
  return made;
}

Expression apply(Instruction instruction, const Type& type, Expressions operands) {
  Expression made = node(Kind::instruction, type, std::move(operands));
  made.instruction = instruction;
  return made;
}

Expression literal(const Type& type, Words words) {
  return {.kind = Kind::literal, .type = type, .words = std::move(words), .constant = true};
}

Expression reference(Variable& variable) {
  const bool constant = variable.storage == Storage::constant;
  if (constant && variable.type.is_basic()) return literal(variable.type, variable.value);
  return {.kind = Kind::variable,
          .type = variable.type,
          .variable = &variable,
          .precision = variable.precision,
          .constant = constant};
}

bool converts(const Language& language, const Type& from, const Type& to) {
  return from == to ||
         (language.has({120, never}) && from.is_integral() && from.with_base(Base::real) == to);
}

Expression converted(const Language& language, Expression value, const Type& to) {
  if (!converts(language, value.type, to)) {
    refuse("expected {}, found {}", to.name(), value.type.name());
  }
  use_whole(value);
  if (value.type == to) return value;
  return node(Kind::construct, to, list_of(std::move(value)));
}

void expect_boolean(const Expression& condition) {
  if (condition.type != bool_type) refuse("expected bool, found {}", condition.type.name());
}

void use_whole(const Expression& value) {
  if (value.type.length == Type::unsized || value.type.has_unsized_field()) {
    refuse("an array without a size can only be indexed");
  }
  if (value.kind == Kind::variable) value.variable->elements = Variable::all_elements;
}

void use_as_target(const Language& language, const Expression& target) {
  const Expression* root = &target;
  for (; root->kind == Kind::part || root->kind == Kind::swizzle; root = &root->operands[0]) {
    if (std::set(root->words.begin(), root->words.end()).size() < root->words.size()) {
      refuse("a swizzle that repeats a component cannot be assigned to");
    }
  }
  if (root->kind != Kind::variable) refuse("expected a variable to assign to, found a value");
  Variable& variable = *root->variable;
  if (variable.read_only && !(language.privileged && variable.storage == Storage::input)) {
    refuse("`{}` is read-only", variable.name);
  }
  use_whole(target);
  variable.assigned = true;
}

Expression unary(const Language& language, std::string_view symbol, Expression operand) {
  const Type type = operand.type;
  if (symbol == "~") language.require(glsl_130, "operator `~`");
  if (symbol == "!"   ? type != bool_type
      : symbol == "~" ? !type.is_integral()
                      : !type.is_numeric()) {
    refuse("`{}` does not take {}", symbol, type.name());
  }
  const spv::Op opcode = symbol == "+"             ? spv::OpCopyObject
                         : symbol == "!"           ? spv::OpLogicalNot
                         : symbol == "~"           ? spv::OpNot
                         : type.base == Base::real ? spv::OpFNegate
                                                   : spv::OpSNegate;
  return apply({opcode}, type, list_of(std::move(operand)));
}

Expression binary(const Language& language, std::string_view symbol, Expression a, Expression b) {
  const auto op = std::ranges::find(operators, symbol, &Operator::symbol);
  if (op != operators.end()) return numeric(language, *op, std::move(a), std::move(b));
  if (symbol == "==" || symbol == "!=")
    return equality(language, symbol, std::move(a), std::move(b));
  if (a.type != bool_type || b.type != bool_type) misfit(symbol, a.type, b.type);
  if (symbol == "^^") return equality(language, "!=", std::move(a), std::move(b));
  return symbol == "&&"
             ? conditional(language, std::move(a), std::move(b), literal(bool_type, {0}))
             : conditional(language, std::move(a), literal(bool_type, {1}), std::move(b));
}

Expression assignment(const Language& language, std::string_view symbol, Expression target,
                      Expression value) {
  use_as_target(language, target);
  expect_value(language, target);
  const Type type = target.type;
  if (symbol == "=") {
    return node(Kind::assign, type,
                list_of(std::move(target), converted(language, std::move(value), type)));
  }
  const Type given = value.type;
  Expression result =
      binary(language, symbol.substr(0, symbol.size() - 1), std::move(target), std::move(value));
  if (result.type != type) misfit(symbol, type, given);
  Expression made = node(Kind::update, type, std::move(result.operands));
  made.instruction = result.instruction;
  return made;
}

Expression step(const Language& language, std::string_view symbol, Expression target,
                bool postfix) {
  if (!target.type.is_numeric()) refuse("`{}` does not take {}", symbol, target.type.name());
  const Base base = target.type.base;
  Expression made =
      assignment(language, symbol == "++" ? "+=" : "-=", std::move(target),
                 literal({base}, {base == Base::real ? std::bit_cast<Word>(1.F) : 1}));
  if (postfix) made.kind = Kind::post_update;
  return made;
}

Expression conditional(const Language& language, Expression condition, Expression a, Expression b) {
  expect_boolean(condition);
  balance(language, a, b);
  if (a.type != b.type) misfit("?:", a.type, b.type);
  expect_value(language, a);
  expect_value(language, b);
  const Type type = a.type;
  return node(Kind::conditional, type, list_of(std::move(condition), std::move(a), std::move(b)));
}

}  // namespace touchstone::glsl
