// Qualifiers, precisions, structures and the lengths of arrays.
#include <algorithm>
#include <array>

#include "glsl/refuse.hpp"
#include "glsl/syntax/parser.hpp"

namespace touchstone::glsl {
namespace {

/// The type whose default precision serves `type`. Empty if it can have no precision.
std::string precision_family(const Type& type) {
  if (type.base == Base::real) return "float";
  if (type.base == Base::integer || type.base == Base::unsigned_integer) return "int";
  return type.base == Base::sampler ? type.with_length(0).name() : "";
}

}  // namespace

std::optional<Type> Parser::type_at(const Token& token) const {
  if (token.kind == Token::Kind::keyword) return type_named(token.text);
  const Symbol* const symbol = token.kind == Token::Kind::name ? find(token.text) : nullptr;
  if (symbol == nullptr || symbol->structure == nullptr) return std::nullopt;
  return Type{.base = Base::structure, .structure = symbol->structure};
}

bool Parser::starts_declaration() const {
  if (!type_at(peek())) {
    return peek().kind == Token::Kind::keyword && peek().text != "true" && peek().text != "false";
  }
  // Otherwise it is a constructor, which may be an array's.
  std::size_t ahead = 1;
  for (int open = 0; (open > 0 || peek(ahead).text == "[") && peek(ahead).kind != Token::Kind::end;
       ++ahead) {
    open += peek(ahead).text == "[" ? 1 : peek(ahead).text == "]" ? -1 : 0;
  }
  return peek(ahead).text != "(";
}

Parser::Qualifiers Parser::qualifiers() {
  Qualifiers found;
  if (accept("layout")) layout(found.layout);
  found.invariant = accept("invariant");
  if (accept("smooth")) {
    found.interpolation = Interpolation::perspective;
  } else if (accept("flat")) {
    found.interpolation = Interpolation::flat;
  } else if (accept("noperspective")) {
    found.interpolation = Interpolation::no_perspective;
  }
  found.centroid = accept("centroid");
  for (const std::string_view word : {"const", "attribute", "varying", "uniform", "in", "out"}) {
    if (found.storage.empty() && accept(word)) found.storage = word;
  }
  found.precision = precision_keyword();
  return found;
}

Precision Parser::precision_keyword() {
  if (accept("lowp")) return Precision::low;
  if (accept("mediump")) return Precision::medium;
  return accept("highp") ? Precision::high : Precision::none;
}

// Precisions change no result of ours. The bounds read them, and ES compares them between stages.
Precision Parser::precision_of(const Type& type, Precision given) const {
  if (given == Precision::none && !language_.version.es) return given;
  const std::string family = precision_family(type);
  if (family.empty()) {
    if (given != Precision::none) refuse("{} can have no precision", type.name());
    return given;
  }
  if (!language_.version.es) return Precision::none;
  if (given != Precision::none) return given;
  for (std::size_t depth = scopes_.size(); depth-- > 0;) {
    const auto& precisions = scopes_[depth].precisions;
    if (precisions.contains(family)) return precisions.at(family);
  }
  if (family == "sampler2D" || family == "samplerCube") return Precision::low;
  const bool vertex = language_.stage != ShaderStage::fragment;
  if (family == "int") return vertex ? Precision::high : Precision::medium;
  if (family != "float" || !vertex) refuse("{} has no default precision here", family);
  return Precision::high;
}

void Parser::default_precision() {
  const Precision precision = precision_keyword();
  if (precision == Precision::none) expected("lowp, mediump or highp");
  const Type type = type_specifier();
  if (precision_family(type) != type.name()) {
    refuse("only float, int and samplers have a default precision, found {}", type.name());
  }
  scopes_.back().precisions[type.name()] = precision;
  expect(";");
}

Type Parser::type_specifier() {
  std::optional<Type> type = type_at(peek());
  if (type) {
    take();
  } else if (accept("struct")) {
    type = structure();
  } else {
    expected("a type");
  }
  if (peek().text == "[") language_.require({120, 100}, "array types");
  return with_brackets(*type);
}

Type Parser::structure() {
  const Nested nested(structures_);
  if (structures_ > 1 && language_.has({120, 100})) {
    refuse("a structure cannot be defined inside another");
  }
  const std::string_view name = peek().text == "{" ? "" : new_name();
  check_name(name);
  Structure made{std::string(name), {}};
  expect("{");
  do {
    const Precision given = precision_keyword();
    const Type base = type_specifier();
    const Precision precision = precision_of(base, given);
    do {
      Field field{std::string(new_name()), with_brackets(base), precision};
      check_name(field.name);
      if (field.type.length == Type::unsized) refuse("the field `{}` needs a length", field.name);
      made.add(std::move(field));
    } while (accept(","));
    expect(";");
  } while (!accept("}"));
  const Structure& kept = shader_.structures.emplace_back(std::move(made));
  if (!name.empty() && !scopes_.back().symbols.emplace(name, Symbol{.structure = &kept}).second) {
    refuse("`{}` is already declared", name);
  }
  return {.base = Base::structure, .structure = &kept};
}

Type Parser::with_brackets(Type type) {
  while (accept("[")) {
    if (type.is_array() || type.base == Base::none)
      refuse("there are no arrays of {}", type.name());
    if (accept("]")) {
      type.length = Type::unsized;
      continue;
    }
    const int length = constant_integer();
    if (length <= 0) refuse("expected an array's length to be above 0, found {}", length);
    program::limits::type_scalars.check(static_cast<std::uint64_t>(length) * type.scalars());
    type.length = length;
    expect("]");
  }
  return type;
}

}  // namespace touchstone::glsl
