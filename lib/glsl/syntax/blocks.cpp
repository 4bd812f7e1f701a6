// Interface blocks. Each is one variable of a structure's type, whether or not it has a name.
#include <algorithm>

#include "glsl/refuse.hpp"
#include "glsl/syntax/parser.hpp"

namespace touchstone::glsl {
namespace {

/// The same type, with its structures laid out by the rules of std140.
Type laid_out(Shader& shader, Type type, bool row_major) {
  type.row_major = row_major && type.columns > 1;
  if (type.structure == nullptr) return type;
  Structure copy{.name = type.structure->name, .fields = {}, .is_packed = true};
  for (const Field& field : type.structure->fields) {
    copy.add({field.name, laid_out(shader, field.type, row_major), field.precision});
  }
  type.structure = &shader.structures.emplace_back(std::move(copy));
  return type;
}

}  // namespace

/// Reads the declarations between a block's braces.
std::vector<Parser::Member> Parser::members(const Qualifiers& block) {
  std::vector<Member> all;
  expect("{");
  do {
    Qualifiers own = qualifiers();
    const bool defines_structure = peek().text == "struct" && language_.has({120, 100});
    if ((!own.storage.empty() && own.storage != block.storage) || defines_structure ||
        own.layout.has_packing || own.layout.location ||
        (own.layout.row_major && block.storage != "uniform")) {
      refuse("this cannot be a member of a block");
    }
    own.storage = block.storage;
    const bool row_major =
        own.layout.row_major.value_or(block.layout.row_major.value_or(row_major_));
    own.layout.row_major.reset();
    const Type base = type_specifier();
    do {
      const std::string_view name = new_name();
      Variable variable = declared(own, with_brackets(base), name);
      if (variable.type.samplers() > 0) refuse("a block cannot hold a sampler");
      if (variable.type.length == Type::unsized && language_.version.es) {
        refuse("`{}` needs a length", name);
      }
      limits::constants.check(constants_ += variable.type.scalars());
      if (variable.storage == Storage::uniform)
        variable.type = laid_out(shader_, variable.type, row_major);
      all.push_back({name, std::move(variable)});
      program::limits::uniforms.check(all.size());
    } while (accept(","));
    expect(";");
  } while (!accept("}"));
  return all;
}

void Parser::interface_block(const Qualifiers& given) {
  const std::string_view name = new_name();
  const bool uniform = given.storage == "uniform";
  if (uniform && !language_.has(Extension::uniform_buffer_object))
    language_.require({140, 300}, "uniform blocks");
  if (!uniform) language_.require({150, never}, "blocks of inputs and outputs");
  const Storage storage = storage_of(given, {});
  const Layout& layout = given.layout;
  if ((!uniform &&
       (!is_varying(language_.stage, storage) || layout.has_packing || layout.row_major)) ||
      given.storage == "varying" || given.interpolation || given.centroid || given.invariant ||
      layout.location) {
    refuse("the block `{}` cannot have these qualifiers", name);
  }
  std::vector<Member> all = members(given);
  const std::string_view instance = peek().text == ";" ? "" : new_name();
  if (name == "gl_PerVertex" && !uniform && !in_prelude())
    return redeclare_per_vertex(storage, all, instance);

  check_name(name);
  const Type type = structure_of(name, all);
  // Each uniform block of an array has a buffer of its own, so only one counts toward the limit.
  const int length = instance.empty() ? 0 : with_brackets(uniform ? float_type : type).length;
  Variable block{.name = block_variable(storage, name),
                 .type = type.with_length(length),
                 .storage = storage,
                 .read_only = storage != Storage::output,
                 .built_in = in_prelude(),
                 .has_instance_name = !instance.empty()};
  expect(";");
  size_input(block);
  if (uniform && block.type.length == Type::unsized) refuse("the block `{}` needs a length", name);
  // No other global may have a block's name.
  const auto [symbol, is_new] = scopes_.back().symbols.emplace(name, Symbol{.is_block = true});
  const auto same_name = [&](const Variable* other) { return other->name == block.name; };
  if ((!is_new && !symbol->second.is_block) || std::ranges::any_of(shader_.globals, same_name)) {
    refuse("`{}` is already declared", name);
  }
  Variable& kept = add(std::move(block), instance.empty() ? all[0].name : instance);
  for (int i = 0; instance.empty() && i < std::ssize(all); ++i) {
    Symbol& member = i == 0 ? scopes_.back().symbols[all[0].name] : new_symbol(all[i].name);
    member.variable = &kept;
    member.is_member = true;
  }
}

Type Parser::structure_of(std::string_view name, std::span<const Member> members) {
  Structure made{.name = std::string(name), .fields = {}, .is_packed = true};
  for (const auto& [own_name, variable] : members) {
    if (name != "gl_PerVertex") check_name(own_name);
    made.add({variable.name, variable.type, variable.precision,
              variable.interpolation.value_or(Interpolation::perspective), variable.centroid});
  }
  return {.base = Base::structure, .structure = &shader_.structures.emplace_back(std::move(made))};
}

/// It may leave members out, and give the others lengths and qualifiers.
void Parser::redeclare_per_vertex(Storage storage, std::span<const Member> members,
                                  std::string_view instance) {
  const bool in = storage == Storage::input;
  if (instance != (in ? "gl_in" : "") || language_.stage == ShaderStage::fragment ||
      shader_.per_vertex.contains(storage)) {
    refuse("gl_PerVertex cannot be declared like this");
  }
  if (!in && has_loose_member_) refuse("a member of gl_PerVertex is declared outside it");
  std::set<std::string>& kept = shader_.per_vertex[storage];
  for (const auto& [name, variable] : members) {
    const auto found = scopes_[0].symbols.find(name);
    const Variable* const known =
        found != scopes_[0].symbols.end() ? found->second.variable : nullptr;
    if (known == nullptr || !is_per_vertex(*known) ||
        known->type.with_length(0) != variable.type.with_length(0) ||
        known->type.is_array() != variable.type.is_array()) {
      refuse("gl_PerVertex has no {} `{}`", variable.type.name(), name);
    }
    kept.insert(variable.name);
    limits::built_in_elements.check(std::max(variable.type.length, 0));
    if (!in) requalify(*found->second.variable, variable);
  }
  if (in) {
    Variable& all = *find("gl_in")->variable;
    if (all.used) refuse("gl_PerVertex is declared after its use");
    all.type = with_brackets(structure_of("gl_PerVertex", members));
    size_input(all);
  }
  for (const Variable* const global : in ? std::vector<const Variable*>{} : shader_.globals) {
    if (!is_per_vertex(*global)) continue;
    if (global->used) refuse("gl_PerVertex is declared after its use");
    if (!kept.contains(global->name)) scopes_[0].symbols.erase(global->name);
  }
  expect(";");
}

}  // namespace touchstone::glsl
