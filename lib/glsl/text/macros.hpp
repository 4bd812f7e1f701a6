// The preprocessor's macros, and its arithmetic.
#pragma once

#include <deque>
#include <span>
#include <unordered_map>

#include "glsl/text/tokens.hpp"

namespace touchstone::glsl {

/// It keeps the text of the tokens that it makes, so it must outlive them.
class Macros {
 public:
  /// `definition` is what follows "#define".
  void define(std::span<const Token> definition);
  void define(std::string_view name, int value);
  void undefine(std::string_view name) { macros_.erase(name); }
  [[nodiscard]] bool is_defined(std::string_view name) const;

  /// In a `condition`, `defined` is an operator.
  Tokens expanded(std::span<const Token> input, bool condition = false);

  /// Of the last macro that was expanded.
  [[nodiscard]] const Position& position() const { return position_; }

 private:
  struct Macro {
    bool has_parameters = false;
    std::vector<std::string_view> parameters;
    Tokens body;
    bool expanding = false;
  };

  /// What is still to be read, with the next token last. An `end` token closes the macro it names.
  using Pending = Tokens;

  Token made(std::string text, Position position);
  void close_macros(Pending& pending);
  Token take(Pending& pending);
  Token test_defined(Pending& pending, Position position);
  std::vector<Tokens> take_arguments(Pending& pending, const Token& name, const Macro& macro);
  Tokens substituted(const Macro& macro, const std::vector<Tokens>& arguments, bool condition);

  std::unordered_map<std::string_view, Macro> macros_;
  std::deque<std::string> texts_;
  Position position_;
  std::size_t tokens_ = 0;
  int depth_ = 0;
};

/// Reads one integer expression from the front of `tokens`, whose macros are expanded. A name is
/// an error if `strict`, and otherwise 0.
std::int64_t evaluate(std::span<const Token>& tokens, bool strict);

/// How tightly a binary operator binds, from 1 for ||. 0 for any other text.
int precedence(std::string_view symbol);

}  // namespace touchstone::glsl
