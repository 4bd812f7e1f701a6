// Declarations of variables.
#include "glsl/refuse.hpp"
#include "glsl/spirv/fold.hpp"
#include "glsl/syntax/parser.hpp"

namespace touchstone::glsl {
namespace {

bool is_port(Storage storage) { return storage == Storage::input || storage == Storage::output; }

bool may_be_invariant(const Language& language, Storage storage) {
  if (language.version == Version{300, true}) return storage == Storage::output;
  return is_varying(language.stage, storage) ||
         (storage == Storage::output && language.has({130, 100}));
}

}  // namespace

/// Returns a block of what initializes its variables.
Statement Parser::declaration() {
  Statement initializers;
  if (accept("precision")) {
    default_precision();
    return initializers;
  }
  if (peek().text == "invariant" && peek().kind == Token::Kind::keyword &&
      peek(1).kind == Token::Kind::name && !type_at(peek(1))) {
    declare_invariant();
    return initializers;
  }
  const Qualifiers given = qualifiers();
  if (!given.storage.empty() && peek().text == ";") {
    default_layout(given);
    take();
    return initializers;
  }
  if (!given.storage.empty() && peek().kind == Token::Kind::name && peek(1).text == "{") {
    interface_block(given);
    return initializers;
  }
  const Type base = type_specifier();
  if (accept(";")) {
    if (given.precision != Precision::none) static_cast<void>(precision_of(base, given.precision));
    return initializers;
  }
  for (std::string_view name = new_name();; name = new_name()) {
    if (initializers.body.empty() && peek().text == "(") {
      function(given, base, name);
      return initializers;
    }
    initializers.body.push_back(declarator(given, base, name));
    if (!accept(",")) break;
  }
  expect(";");
  std::erase_if(initializers.body, [](const Statement& one) { return !one.expression; });
  return initializers;
}

void Parser::declare_invariant() {
  take();
  do {
    const std::string_view name = new_name();
    const Symbol* const symbol = find(name);
    Variable* const variable = symbol != nullptr ? symbol->variable : nullptr;
    if (variable == nullptr || !at_top() || !may_be_invariant(language_, variable->storage) ||
        (name == "gl_FrontFacing" && language_.version.es)) {
      refuse("`{}` cannot be made invariant here", name);
    }
    if (variable->used) refuse("`{}` is made invariant after its use", name);
    variable->invariant = true;
  } while (accept(","));
  expect(";");
}

Storage Parser::storage_of(const Qualifiers& qualifiers, const Type& type) const {
  const std::string_view word = qualifiers.storage;
  if (type.samplers() > 0 && word != "uniform")
    refuse("a sampler must be a uniform or a parameter");
  if (word.empty()) return at_top() ? Storage::global : Storage::local;
  if (word == "const") return Storage::constant;
  if (!at_top()) refuse("a variable in a function cannot be `{}`", word);
  if (word == "uniform") return Storage::uniform;
  if (word == "varying") {
    return language_.stage == ShaderStage::fragment ? Storage::input : Storage::output;
  }
  if (word == "attribute") {
    if (language_.stage != ShaderStage::vertex) refuse("only a vertex shader has attributes");
    return Storage::input;
  }
  if (!language_.has(Extension::explicit_attrib_location) &&
      !language_.has(Extension::fragment_coord_conventions)) {
    language_.require(glsl_130, "`in` and `out` variables");
  }
  return word == "in" ? Storage::input : Storage::output;
}

void Parser::check_port(const Variable& variable, const Qualifiers& qualifiers) const {
  const Type& type = variable.type;
  const bool varying = is_varying(language_.stage, variable.storage);
  if (qualifiers.invariant && !may_be_invariant(language_, variable.storage)) {
    refuse("`{}` cannot be invariant", variable.name);
  }
  if ((qualifiers.centroid && !varying) ||
      (qualifiers.interpolation && (!varying || qualifiers.storage == "varying"))) {
    refuse("`{}` cannot say how it is interpolated", variable.name);
  }
  Layout allowed_layout{};
  if (is_port(variable.storage) && !varying && qualifiers.storage != "attribute")
    allowed_layout.location = variable.location;
  if (allowed_layout.location && variable.storage == Storage::output && variable.index <= 1) {
    allowed_layout.index = variable.index;
  }
  if (variable.coordinates) allowed_layout.coordinates = *variable.coordinates;
  if (qualifiers.layout != allowed_layout) refuse("`{}` cannot have this layout", variable.name);
  if (!is_port(variable.storage) || language_.privileged) return;
  const bool integral = type.contains(Base::integer) || type.contains(Base::unsigned_integer);
  bool allowed = !type.contains(Base::boolean) && (!integral || language_.has(glsl_130));
  if (type.structure != nullptr) {
    allowed &= varying && language_.has({150, 300}) &&
               !(language_.version.es && (type.contains_array() || type.structure->depth > 1));
  } else if (!varying) {
    allowed &= variable.storage == Storage::input ? !type.is_array() || language_.has({150, never})
                                                  : type.columns == 1;
  }
  if (!allowed) refuse("`{}` {} cannot be {}", qualifiers.storage, variable.name, type.name());
  if (integral && varying && variable.interpolation != Interpolation::flat &&
      (language_.stage == ShaderStage::fragment || language_.version.es)) {
    refuse("`{}` holds integers, so it must be flat", variable.name);
  }
}

Variable Parser::declared(const Qualifiers& qualifiers, const Type& type,
                          std::string_view name) const {
  if (type.base == Base::none) refuse("`{}` cannot be void", name);
  Variable made{.name = std::string(name),
                .type = type,
                .storage = storage_of(qualifiers, type),
                .precision = precision_of(type, qualifiers.precision),
                .interpolation = qualifiers.interpolation,
                .centroid = qualifiers.centroid,
                .invariant = qualifiers.invariant,
                .built_in = in_prelude(),
                .location = qualifiers.layout.location,
                .index = qualifiers.layout.index};
  made.read_only = made.storage == Storage::constant || made.storage == Storage::input ||
                   made.storage == Storage::uniform;
  made.invariant |= language_.all_invariant && made.storage == Storage::output;
  if (name == "gl_FragCoord" && !in_prelude()) made.coordinates = qualifiers.layout.coordinates;
  check_port(made, qualifiers);
  return made;
}

/// Reads what follows a variable's name. Returns what initializes it at run time, if anything.
Statement Parser::declarator(const Qualifiers& qualifiers, const Type& base,
                             std::string_view name) {
  const Type type = with_brackets(base);
  Variable made = declared(qualifiers, type, name);
  size_input(made);
  if (!accept("=")) {
    if (made.storage == Storage::constant) refuse("the constant `{}` needs a value", name);
    if (type.length == Type::unsized && language_.version.es) refuse("`{}` needs a length", name);
    if (!redeclare(made)) add(std::move(made), name);
    return {};
  }
  // The name is not in scope until its initializer has been read.
  Expression value = assigning_expression();
  if (type.is_array()) language_.require(glsl_120, "initializers of arrays");
  if (type.length == Type::unsized && value.type.is_array()) made.type.length = value.type.length;
  value = converted(language_, std::move(value), made.type);
  return initialize(redeclare(made) ? *find(name)->variable : add(made, name), std::move(value));
}

Statement Parser::initialize(Variable& variable, Expression value) {
  const Storage storage = variable.storage;
  if (is_port(storage) || variable.built_in != in_prelude() || variable.type.samplers() > 0) {
    refuse("`{}` cannot have an initializer", variable.name);
  }
  if (storage == Storage::uniform) language_.require({120, never}, "initializers of uniforms");
  variable.assigned = true;
  variable.elements = Variable::all_elements;
  if (storage != Storage::local && value.constant) {
    variable.value = fold(value);
    return {};
  }
  if (storage != Storage::local && (storage != Storage::global || language_.version.es)) {
    refuse("the initializer of `{}` must be constant", variable.name);
  }
  if (storage == Storage::global) {
    variable.has_computed_initializer = true;
    function_->globals.insert(&variable);
  }
  return {Statement::Kind::expression, node(Expression::Kind::assign, variable.type,
                                            list_of(reference(variable), std::move(value)))};
}

/// A second declaration may give an array its length, or a built-in color its interpolation.
/// Returns whether this is one.
bool Parser::redeclare(const Variable& declared) {
  const Symbol* const symbol = find(declared.name);
  if (symbol == nullptr || symbol->variable == nullptr) return false;
  Variable& earlier = *symbol->variable;
  if (!scopes_.back().symbols.contains(declared.name) && !(earlier.built_in && at_top()))
    return false;
  const bool sizes = earlier.type.length == Type::unsized && declared.type.is_array() &&
                     earlier.type.part(0) == declared.type.part(0);
  const bool interpolates = earlier.built_in && earlier.name.ends_with("Color") &&
                            is_varying(language_.stage, earlier.storage) &&
                            language_.has(glsl_130) && earlier.type == declared.type;
  const bool places = declared.coordinates && earlier.type == declared.type &&
                      (!earlier.used || earlier.coordinates) &&
                      language_.has({150, never}, Extension::fragment_coord_conventions);
  const bool repeats = language_.stage == ShaderStage::geometry &&
                       earlier.storage == Storage::input && earlier.type == declared.type;
  if ((!sizes && !interpolates && !places && !repeats) || earlier.storage != declared.storage ||
      symbol->is_member) {
    refuse("`{}` is already declared", declared.name);
  }
  if (is_per_vertex(earlier)) {
    if (shader_.per_vertex.contains(Storage::output)) {
      refuse("`{}` is declared outside gl_PerVertex", declared.name);
    }
    has_loose_member_ = true;
  }
  requalify(earlier, declared);
  return true;
}

void Parser::requalify(Variable& earlier, const Variable& declared) {
  agree(earlier.coordinates, declared.coordinates, earlier.name);
  if (declared.type.length > 0) {
    if (declared.type.length <= earlier.highest_index) {
      refuse("`{}` has been used with the index {}", earlier.name, earlier.highest_index);
    }
    if (earlier.built_in) limits::built_in_elements.check(declared.type.length);
  }
  earlier.type = declared.type;
  earlier.interpolation = declared.interpolation;
  earlier.centroid = declared.centroid;
  earlier.invariant |= declared.invariant;
}

/// For a variable. `name` must outlive the parser.
Parser::Symbol& Parser::new_symbol(std::string_view name) {
  check_name(name);
  Symbol& symbol = scopes_.back().symbols[name];
  if (symbol.variable != nullptr || symbol.structure != nullptr || symbol.is_block ||
      (!symbol.functions.empty() && language_.has({120, 100}))) {
    refuse("`{}` is already declared", name);
  }
  return symbol;
}

Variable& Parser::add(Variable variable, std::string_view name) {
  Symbol& symbol = new_symbol(name);
  symbol.variable = &shader_.variables.emplace_back(std::move(variable));
  if (at_top()) shader_.globals.push_back(symbol.variable);
  return *symbol.variable;
}

}  // namespace touchstone::glsl
