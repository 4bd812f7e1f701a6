// Statements.
#include <utility>

#include "glsl/refuse.hpp"
#include "glsl/spirv/fold.hpp"
#include "glsl/syntax/parser.hpp"

namespace touchstone::glsl {
namespace {

Statement holding(Statement::Kind kind, std::optional<Expression> expression, Statement first,
                  Statement second) {
  Statement made{kind, std::move(expression)};
  made.body.push_back(std::move(first));
  made.body.push_back(std::move(second));
  return made;
}

}  // namespace

Statement Parser::statement() {
  const Nested nested(depth_);
  if (peek().text == "{") return scoped_statement();
  if (accept(";")) return {};
  if (accept("if")) return branch();
  if (accept("for")) return loop(true);
  if (accept("while")) return loop(false);
  if (accept("do")) return do_loop();
  if (accept("switch")) return choice();
  for (const std::string_view word : {"break", "continue", "return", "discard"}) {
    if (peek().text == word) return jump();
  }
  if (starts_declaration()) return declaration();
  Statement made{Statement::Kind::expression, expression()};
  expect(";");
  return made;
}

Statement Parser::scoped_statement() {
  scopes_.emplace_back();
  Statement made = unscoped_statement();
  scopes_.pop_back();
  return made;
}

Statement Parser::unscoped_statement() { return peek().text == "{" ? block() : statement(); }

Statement Parser::block() {
  Statement made;
  expect("{");
  while (!accept("}")) {
    if (peek().kind == Token::Kind::end) expected("`}`");
    made.body.push_back(statement());
  }
  return made;
}

/// That of a loop, which may declare a variable.
Expression Parser::condition() {
  std::optional<Expression> made;
  if (starts_declaration()) {
    const Qualifiers given = qualifiers();
    const Type type = type_specifier();
    made = declarator(given, type, new_name()).expression;
    if (!made) expected("`=`");
  } else {
    made = expression();
  }
  expect_boolean(*made);
  return *std::move(made);
}

Statement Parser::branch() {
  expect("(");
  Expression test = expression();
  expect_boolean(test);
  expect(")");
  const bool constant = test.constant;
  const bool holds = constant && fold(test)[0] != 0;
  Statement yes = side(!constant || holds);
  Statement no = accept("else") ? side(!holds) : Statement{};
  if (constant) return holds ? std::move(yes) : std::move(no);
  return holding(Statement::Kind::branch, std::move(test), std::move(yes), std::move(no));
}

/// One that cannot run is checked, but what it names does not become active.
Statement Parser::side(bool can_run) {
  if (can_run) return scoped_statement();
  Function unused{.name = function_->name, .result = function_->result};
  Function* const own = std::exchange(function_, &unused);
  scoped_statement();
  function_ = own;
  for (const auto* const callees : {&unused.callees, &unused.idle_callees}) {
    own->idle_callees.insert(own->idle_callees.end(), callees->begin(), callees->end());
  }
  return {};
}

Statement Parser::loop(bool is_for) {
  scopes_.emplace_back();
  Statement start;
  Statement step;
  std::optional<Expression> test;
  expect("(");
  if (is_for && starts_declaration()) {
    start = declaration();
  } else if (is_for && !accept(";")) {
    start = {Statement::Kind::expression, expression()};
    expect(";");
  }
  if (!is_for || peek().text != ";") test = condition();
  if (is_for) {
    expect(";");
    if (peek().text != ")") step = {Statement::Kind::expression, expression()};
  }
  expect(")");
  ++loops_;
  Statement turns =
      holding(Statement::Kind::loop, std::move(test), unscoped_statement(), std::move(step));
  --loops_;
  scopes_.pop_back();
  return holding(Statement::Kind::block, std::nullopt, std::move(start), std::move(turns));
}

Statement Parser::do_loop() {
  ++loops_;
  Statement body = scoped_statement();
  --loops_;
  expect("while");
  expect("(");
  Expression test = expression();
  expect_boolean(test);
  expect(")");
  expect(";");
  return holding(Statement::Kind::do_loop, std::move(test), std::move(body), {});
}

Statement Parser::choice() {
  expect("(");
  Statement made{Statement::Kind::choice, expression()};
  const Type type = made.expression->type;
  if (!type.is_scalar() || !type.is_integral()) refuse("cannot switch on {}", type.name());
  expect(")");
  expect("{");
  scopes_.emplace_back();
  ++switches_;
  std::set<Words> labels;
  while (!accept("}")) {
    Statement label{Statement::Kind::label};
    if (accept("case")) {
      const Expression value = converted(language_, expression(), type);
      if (!value.constant) refuse("a label must be constant");
      label.expression = literal(type, fold(value));
    } else if (!accept("default")) {
      if (labels.empty()) expected("`case` or `default`");
      made.body.push_back(statement());
      continue;
    }
    if (!labels.insert(label.expression ? label.expression->words : Words{}).second) {
      refuse("this switch has the same label twice");
    }
    program::Limit{16383, "labels"}.check(labels.size());
    expect(":");
    if (peek().text == "}") expected("a statement");
    made.body.push_back(std::move(label));
  }
  --switches_;
  scopes_.pop_back();
  return made;
}

Statement Parser::jump() {
  Statement made;
  if (accept("break")) {
    if (loops_ + switches_ == 0) refuse("`break` is outside any loop");
    made.kind = Statement::Kind::break_;
  } else if (accept("continue")) {
    if (loops_ == 0) refuse("`continue` is outside any loop");
    made.kind = Statement::Kind::continue_;
  } else if (accept("discard")) {
    if (language_.stage != ShaderStage::fragment) refuse("only a fragment shader can discard");
    made.kind = Statement::Kind::discard;
  } else {
    take();
    made.kind = Statement::Kind::return_;
    has_return_ = true;
    if (peek().text != ";") made.expression = expression();
    const Type type = made.expression ? made.expression->type : Type{};
    if (type != function_->result || (made.expression && type.base == Base::none)) {
      refuse("`{}` returns {}, found a value of {}", function_->name, function_->result.name(),
             type.name());
    }
    if (made.expression) use_whole(*made.expression);
  }
  expect(";");
  return made;
}

}  // namespace touchstone::glsl
