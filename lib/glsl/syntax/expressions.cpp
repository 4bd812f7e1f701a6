// The grammar of expressions. typing.hpp has their meaning.
#include <algorithm>

#include "glsl/refuse.hpp"
#include "glsl/spirv/fold.hpp"
#include "glsl/syntax/parser.hpp"
#include "glsl/text/macros.hpp"

namespace touchstone::glsl {

Expression Parser::expression() {
  Expression first = assigning_expression();
  if (peek().text != ",") return first;
  Expressions all = list_of(std::move(first));
  while (accept(",")) all.push_back(assigning_expression());
  for (const Expression& one : all) use_whole(one);
  const Type type = all.back().type;
  Expression made = node(Expression::Kind::sequence, type, std::move(all));
  made.constant &= !language_.has(glsl_120);
  return made;
}

Expression Parser::assigning_expression() {
  const Nested nested(depth_);
  Expression left = conditional_expression();
  if (peek().kind != Token::Kind::symbol || !peek().text.ends_with('=')) return left;
  const std::string_view symbol = take().text;
  return assignment(language_, symbol, std::move(left), assigning_expression());
}

Expression Parser::conditional_expression() {
  Expression test = binary_expression(1);
  if (!accept("?")) return test;
  Expression yes = expression();
  expect(":");
  return conditional(language_, std::move(test), std::move(yes), assigning_expression());
}

Expression Parser::binary_expression(int weakest) {
  Expression left = unary_expression();
  while (precedence(peek().text) >= weakest) {
    const std::string_view symbol = take().text;
    const Nested nested(depth_);
    left = binary(language_, symbol, std::move(left), binary_expression(precedence(symbol) + 1));
  }
  return left;
}

Expression Parser::unary_expression() {
  for (const std::string_view symbol : {"+", "-", "!", "~", "++", "--"}) {
    if (!accept(symbol)) continue;
    const Nested nested(depth_);
    return symbol.size() == 1 ? unary(language_, symbol, unary_expression())
                              : step(language_, symbol, unary_expression(), false);
  }
  return postfix_expression();
}

Expression Parser::postfix_expression() {
  for (Expression made = primary_expression();;) {
    if (accept("[")) {
      made = indexed(language_, std::move(made), expression());
      expect("]");
    } else if (peek().text == "++" || peek().text == "--") {
      made = step(language_, take().text, std::move(made), true);
    } else if (!accept(".")) {
      return made;
    } else if (peek().text != "length" || peek(1).text != "(") {
      made = selected(std::move(made), new_name());
    } else {
      take();
      language_.require(glsl_120, "length()");
      if (!arguments().empty() || made.type.length <= 0) {
        refuse("length() is for an array that has one, and takes no argument");
      }
      Expression length = literal(int_type, {static_cast<Word>(made.type.length)});
      made = made.pure ? std::move(length)
                       : node(Expression::Kind::sequence, int_type,
                              list_of(std::move(made), std::move(length)));
    }
  }
}

Expression Parser::primary_expression() {
  if (accept("(")) {
    Expression made = expression();
    expect(")");
    return made;
  }
  if (accept("true")) return literal(bool_type, {1});
  if (accept("false")) return literal(bool_type, {0});
  if (peek().kind == Token::Kind::number) {
    const auto [base, bits] = read_number(take().text);
    if (base == Base::unsigned_integer) language_.require(glsl_130, "unsigned integers");
    return literal({base}, {bits});
  }
  if (type_at(peek())) {
    const Type type = type_specifier();
    if (type.is_array()) language_.require(glsl_120, "constructors of arrays");
    return constructed(language_, type, arguments());
  }
  if (peek().kind != Token::Kind::name) expected("an expression");
  const std::string_view name = take().text;
  return peek().text == "(" ? call(name) : variable_named(name);
}

Expression Parser::variable_named(std::string_view name) {
  for (std::size_t scope = scopes_.size(); scope-- > 0;) {
    const auto found = scopes_[scope].symbols.find(name);
    if (found == scopes_[scope].symbols.end() || found->second.variable == nullptr) continue;
    Variable& variable = *found->second.variable;
    variable.used = true;
    if (variable.storage == Storage::constant) {
      limits::constants.check(constants_ += variable.value.size());
    } else if (variable.storage != Storage::local) {
      function_->globals.insert(&variable);
    }
    return found->second.is_member ? selected(reference(variable), name) : reference(variable);
  }
  refuse("`{}` is not declared", name);
}

int Parser::constant_integer() {
  const Nested nested(depth_);
  const Expression value = conditional_expression();
  if (!value.type.is_scalar() || !value.type.is_integral() || !value.constant) {
    refuse("expected a constant integer, found {}{}", value.constant ? "" : "a variable ",
           value.type.name());
  }
  return static_cast<int>(fold(value)[0]);
}

}  // namespace touchstone::glsl
