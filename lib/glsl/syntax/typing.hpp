// Makes expressions from their operands, by GLSL's rules of types. Each throws Error for a misfit.
#pragma once

#include <span>

#include "glsl/tree.hpp"

namespace touchstone::glsl {

using Expressions = std::vector<Expression>;

/// Braces would copy them.
template <typename... Parts>
Expressions list_of(Parts&&... parts) {
  Expressions list;
  (list.push_back(std::forward<Parts>(parts)), ...);
  return list;
}

/// It is constant and pure if its operands are, and its kind can be.
Expression node(Expression::Kind kind, const Type& type, Expressions operands);
Expression apply(Instruction instruction, const Type& type, Expressions operands);
Expression literal(const Type& type, Words words);
Expression reference(Variable& variable);

/// Whether a value of one type may stand where the other is wanted.
bool converts(const Language& language, const Type& from, const Type& to);
Expression converted(const Language& language, Expression value, const Type& to);
void expect_boolean(const Expression& condition);
/// Refuses an array whose length is not known yet, and notes that all of any other is used.
void use_whole(const Expression& value);
/// Refuses what cannot be assigned to, and notes that its variable is.
void use_as_target(const Language& language, const Expression& target);

Expression unary(const Language& language, std::string_view symbol, Expression operand);
Expression binary(const Language& language, std::string_view symbol, Expression a, Expression b);
/// For = and the likes of +=.
Expression assignment(const Language& language, std::string_view symbol, Expression target,
                      Expression value);
/// For ++ and --.
Expression step(const Language& language, std::string_view symbol, Expression target, bool postfix);
Expression conditional(const Language& language, Expression condition, Expression a, Expression b);

Expression indexed(const Language& language, Expression whole, Expression index);
/// A structure's field, or a swizzle.
Expression selected(Expression whole, std::string_view name);
Expression constructed(const Language& language, Type type, Expressions arguments);

/// The types of `arguments`, for a message.
std::string described(std::span<const Expression> arguments);

/// Whether any built-in function has this name.
bool is_built_in_function(const Language& language, std::string_view name);
/// None if no built-in function takes these. It moves from `arguments` only if one does.
std::optional<Expression> built_in_call(const Language& language, std::string_view name,
                                        Expressions& arguments);

// The same for the texture functions, which the two above include.
bool is_texture_function(const Language& language, std::string_view name);
std::optional<Expression> texture_call(const Language& language, std::string_view text,
                                       Expressions& arguments);

/// Converts them if each of `arguments` fits its type in `wanted`, and returns whether they do.
bool fit(const Language& language, Expressions& arguments, std::span<const Type> wanted);

}  // namespace touchstone::glsl
