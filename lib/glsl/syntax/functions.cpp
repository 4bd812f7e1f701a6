// Declarations and calls of functions.
#include <algorithm>

#include "glsl/refuse.hpp"
#include "glsl/syntax/parser.hpp"
#include "glsl/syntax/prelude.hpp"

namespace touchstone::glsl {
namespace {

bool has_the_same_qualifiers(const Parameter& a, const Parameter& b) {
  return a.in == b.in && a.out == b.out && a.variable->read_only == b.variable->read_only &&
         a.variable->precision == b.variable->precision;
}

/// The one whose parameters are exactly these, or else the only one that they can be converted to.
const Function* best_of(const Language& language, std::span<Function* const> functions,
                        const Expressions& arguments) {
  const auto is_exact = [](const Parameter& a, const Expression& b) {
    return a.variable->type == b.type;
  };
  const auto fits = [&](const Parameter& a, const Expression& b) {
    return (!a.in || converts(language, b.type, a.variable->type)) &&
           (!a.out || converts(language, a.variable->type, b.type));
  };
  std::vector<const Function*> fitting;
  for (const Function* const function : functions) {
    if (std::ranges::equal(function->parameters, arguments, is_exact)) return function;
    if (std::ranges::equal(function->parameters, arguments, fits)) fitting.push_back(function);
  }
  if (fitting.size() > 1)
    refuse("more than one `{}` takes ({})", fitting[0]->name, described(arguments));
  return fitting.empty() ? nullptr : fitting[0];
}

}  // namespace

void Parser::function(const Qualifiers& qualifiers, const Type& result, std::string_view name) {
  const bool nested = !at_top();
  check_name(name);
  if (nested && language_.has({120, 100})) refuse("`{}` is declared inside a function", name);
  if (!qualifiers.only_precision()) refuse("the result of `{}` can have no qualifier", name);
  if (result.contains_array()) language_.require(glsl_120, "arrays as results");
  if (result.length == Type::unsized || result.samplers() > 0) {
    refuse("`{}` cannot return {}", name, result.name());
  }
  Function declared{.name = std::string(name),
                    .result = result,
                    .precision = precision_of(result, qualifiers.precision),
                    .built_in = in_prelude()};
  expect("(");
  if (peek().text == "void" && peek(1).text == ")") take();
  while (!accept(")")) {
    if (!declared.parameters.empty()) expect(",");
    declared.parameters.push_back(parameter());
    program::Limit{255, "parameters"}.check(declared.parameters.size());
  }
  if (name == "main" && (result.base != Base::none || !declared.parameters.empty())) {
    refuse("expected `void main()`");
  }
  Function& function = declare_function(declared, name);
  if (nested || peek().text != "{") return expect(";");

  if (function.body) refuse("`{}` is already defined", name);
  function.parameters = declared.parameters;
  function_ = &function;
  has_return_ = false;
  scopes_.emplace_back();
  for (const Parameter& one : function.parameters) {
    const std::string& own = one.variable->name;
    if (!own.empty() && !scopes_.back().symbols.emplace(own, Symbol{one.variable}).second) {
      refuse("there are two parameters `{}`", own);
    }
  }
  function.body = language_.version == Version{100, true} ? scoped_statement() : block();
  scopes_.pop_back();
  function_ = &shader_.initializer;
  if (result.base != Base::none && !has_return_) refuse("`{}` returns nothing", name);
}

Parameter Parser::parameter() {
  const bool constant = accept("const");
  const bool both = accept("inout");
  const bool out = !both && accept("out");
  if (!both && !out) accept("in");
  const Precision precision = precision_keyword();
  Type type = type_specifier();
  std::string_view name;
  if (peek().kind == Token::Kind::name) {
    check_name(name = new_name());
    type = with_brackets(type);
  }
  if (type.base == Base::none || type.length == Type::unsized) {
    refuse("a parameter cannot be {}", type.name());
  }
  if (both || out) {
    if (constant || type.samplers() > 0) refuse("a constant or sampler cannot be `out`");
    if (type.is_array()) language_.require({120, 100}, "arrays as `out` parameters");
  }
  shader_.variables.push_back({.name = std::string(name),
                               .type = type,
                               .precision = precision_of(type, precision),
                               .read_only = constant});
  return {&shader_.variables.back(), !out, both || out};
}

Function& Parser::declare_function(Function declared, std::string_view name) {
  if (language_.version.es && is_built_in_function(language_, name)) {
    Expressions arguments;
    for (const Parameter& one : declared.parameters) arguments.push_back(reference(*one.variable));
    if (language_.has(glsl_130) || built_in_call(language_, name, arguments)) {
      refuse("the built-in function `{}` cannot be declared again", name);
    }
  }
  Symbol& symbol = scopes_[global_scope_].symbols[name];
  if (symbol.structure != nullptr || symbol.is_block ||
      (symbol.variable != nullptr && language_.has({120, 100}))) {
    refuse("`{}` is already declared", name);
  }
  for (Function* const earlier : symbol.functions) {
    if (!earlier->takes_the_same(declared)) continue;
    if (earlier->result != declared.result || earlier->precision != declared.precision ||
        !std::ranges::equal(earlier->parameters, declared.parameters, has_the_same_qualifiers)) {
      refuse("`{}` was declared with another result or other qualifiers", name);
    }
    if (language_.version == Version{100, true} && peek().text != "{" && !earlier->body) {
      refuse("`{}` is already declared", name);
    }
    return *earlier;
  }
  program::Limit{1024, "functions of one name"}.check(symbol.functions.size() + 1);
  return *symbol.functions.emplace_back(&shader_.functions.emplace_back(std::move(declared)));
}

Expressions Parser::arguments() {
  Expressions all;
  expect("(");
  if (peek().text == "void" && peek(1).text == ")") take();
  while (!accept(")")) {
    if (!all.empty() && !accept(",")) expected("`,` or `)`");
    all.push_back(assigning_expression());
  }
  return all;
}

Expression Parser::call(std::string_view name) {
  Expressions given = arguments();
  const Symbol* const nearest = find(name);
  if (nearest != nullptr && nearest->functions.empty() && language_.has({120, 100})) {
    refuse("`{}` is no function", name);
  }
  bool declared = false;
  for (std::size_t scope = global_scope_ + 1; scope-- > 0;) {
    const auto found = scopes_[scope].symbols.find(name);
    if (found == scopes_[scope].symbols.end() || found->second.functions.empty()) continue;
    if (const Function* const best = best_of(language_, found->second.functions, given)) {
      return call_of(*best, std::move(given));
    }
    declared = true;
  }
  if (language_.stage == ShaderStage::geometry && given.empty()) {
    if (name == "EmitVertex") return node(Expression::Kind::emit_vertex, {}, {});
    if (name == "EndPrimitive") return node(Expression::Kind::end_primitive, {}, {});
  }
  // Before GLSL 130, a shader's own function hides the built-in ones of its name.
  if (!declared || language_.has({130, 100})) {
    if (std::optional<Expression> made = built_in_call(language_, name, given)) {
      if (name != "dFdy" || made->constant) return *std::move(made);
      return binary(language_, "*", *std::move(made), variable_named(y_direction));
    }
  }
  if (!declared && !is_built_in_function(language_, name)) refuse("`{}` is not declared", name);
  refuse("no `{}` takes ({})", name, described(given));
}

Expression Parser::call_of(const Function& function, Expressions arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    if (!parameter.out) {
      arguments[i] = converted(language_, std::move(arguments[i]), parameter.variable->type);
      continue;
    }
    use_as_target(language_, arguments[i]);
  }
  function_->callees.push_back(&function);
  Expression made = node(Expression::Kind::call, function.result, std::move(arguments));
  made.function = &function;
  made.precision = function.precision;
  return made;
}

}  // namespace touchstone::glsl
