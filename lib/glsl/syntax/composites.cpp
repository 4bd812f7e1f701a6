// The types of constructors, and of the parts of values.
#include <algorithm>

#include "glsl/refuse.hpp"
#include "glsl/spirv/fold.hpp"
#include "glsl/syntax/typing.hpp"

namespace touchstone::glsl {
namespace {

using Kind = Expression::Kind;

/// The block that `whole` is, or is an element of. Null for any other value.
Variable* block_of(const Expression& whole) {
  Variable* const owner = whole.kind == Kind::part ? whole.operands[0].variable : whole.variable;
  return owner != nullptr && owner->is_block() && owner->type.structure == whole.type.structure
             ? owner
             : nullptr;
}

/// Checks a constant index, and notes it where an array without a size will need it.
void use_index(const Expression& whole, int index) {
  const bool is_member = whole.kind == Kind::part && whole.type.is_array();
  Variable* const owner = is_member ? block_of(whole.operands[0]) : whole.variable;
  int most = whole.type.parts();
  if (whole.type.length == Type::unsized) {
    most = static_cast<int>(owner->built_in ? limits::built_in_elements.most
                                            : program::limits::type_scalars.most /
                                                  static_cast<Word>(whole.type.scalars()));
  }
  if (index < 0 || index >= most) {
    refuse("expected an index from 0 to {}, found {}", most - 1, index);
  }
  if (owner == nullptr) return;
  int& highest =
      is_member ? owner->members.at(owner->type.structure->fields[whole.operands[1].words[0]].name)
                : owner->highest_index;
  highest = std::max(highest, index);
}

Expression swizzled(Expression vector, std::string_view name) {
  for (const std::string_view set : {"xyzw", "rgba", "stpq"}) {
    const std::string_view letters = set.substr(0, vector.type.rows);
    if (name.size() > 4 || name.find_first_not_of(letters) != std::string::npos) continue;
    const Type type{vector.type.base, static_cast<int>(name.size())};
    Expression made = node(Kind::swizzle, type, list_of(std::move(vector)));
    for (const char letter : name) made.words.push_back(static_cast<Word>(letters.find(letter)));
    return made;
  }
  refuse("{} has no components `{}`", vector.type.name(), name);
}

void check_components(const Language& language, const Type& type, const Expressions& arguments) {
  int given = 0;
  for (const Expression& argument : arguments) {
    if (!argument.type.is_basic())
      refuse("{} cannot be made of {}", type.name(), argument.type.name());
    if (given >= type.scalars()) refuse("too many arguments for {}", type.name());
    given += argument.type.scalars();
    if (type.is_matrix() && argument.type.is_matrix()) {
      language.require({120, 100}, "matrices that are made of matrices");
      if (arguments.size() > 1) refuse("a matrix that is made of a matrix takes nothing else");
      return;
    }
  }
  if (given != 1 && given < type.scalars()) {
    refuse("expected {} components for {}, found {}", type.scalars(), type.name(), given);
  }
}

}  // namespace

Expression indexed(const Language& language, Expression whole, Expression index) {
  const Type type = whole.type;
  if (!type.is_array() && !type.is_vector() && !type.is_matrix()) {
    refuse("{} cannot be indexed", type.name());
  }
  if (!index.type.is_scalar() || !index.type.is_integral()) {
    refuse("expected an integer as an index, found {}", index.type.name());
  }
  std::uint32_t elements = Variable::all_elements;
  if (index.constant) {
    index = literal(int_type, fold(index));
    const auto number = static_cast<int>(index.words[0]);
    use_index(whole, number);
    if (number < 32) elements = 1U << number;
  } else if (type.length == Type::unsized) {
    refuse("an array without a size needs a constant index");
  } else if ((type.base == Base::sampler && language.has(glsl_130)) ||
             (whole.variable && whole.variable->is_block() &&
              whole.variable->storage == Storage::uniform)) {
    refuse("an array of samplers or of uniform blocks needs a constant index");
  }
  if (whole.variable) whole.variable->elements |= elements;
  return node(Kind::part, type.part(0), list_of(std::move(whole), std::move(index)));
}

Expression selected(Expression whole, std::string_view name) {
  const Type type = whole.type;
  if (type.is_vector()) return swizzled(std::move(whole), name);
  for (int i = 0; type.structure != nullptr && !type.is_array() && i < type.parts(); ++i) {
    if (type.structure->fields[i].name != name) continue;
    if (Variable* const block = block_of(whole)) block->members.emplace(name, -1);
    Expression field = node(Kind::part, type.part(i),
                            list_of(std::move(whole), literal(int_type, {static_cast<Word>(i)})));
    field.precision = type.structure->fields[i].precision;
    return field;
  }
  refuse("{} has no field `{}`", type.name(), name);
}

Expression constructed(const Language& language, Type type, Expressions arguments) {
  if (type.base == Base::none || type.samplers() > 0) refuse("{} has no constructor", type.name());
  if (arguments.empty()) refuse("expected arguments for {}, found none", type.name());
  const auto count = static_cast<int>(arguments.size());
  if (type.is_basic()) {
    check_components(language, type, arguments);
  } else {
    if (type.length == Type::unsized) type.length = count;
    program::limits::type_scalars.check(std::uint64_t{1} * std::max(type.length, 1) *
                                        type.with_length(0).scalars());
    if (count != type.parts()) {
      refuse("expected {} arguments for {}, found {}", type.parts(), type.name(), count);
    }
    for (int i = 0; i < count; ++i) {
      arguments[i] = converted(language, std::move(arguments[i]), type.part(i));
    }
  }
  return node(Kind::construct, type, std::move(arguments));
}

std::string described(std::span<const Expression> arguments) {
  std::string text;
  for (const Expression& argument : arguments) {
    text += (text.empty() ? "" : ", ") + argument.type.name();
  }
  return text;
}

bool fit(const Language& language, Expressions& arguments, std::span<const Type> wanted) {
  const auto fits = [&](const Expression& a, const Type& b) {
    return converts(language, a.type, b);
  };
  if (!std::ranges::equal(arguments, wanted, fits)) return false;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    arguments[i] = converted(language, std::move(arguments[i]), wanted[i]);
  }
  return true;
}

}  // namespace touchstone::glsl
