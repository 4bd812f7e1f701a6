// The integer expressions of #if and #line.
#include <array>

#include "glsl/refuse.hpp"
#include "glsl/text/macros.hpp"

namespace touchstone::glsl {
namespace {

using Integer = std::int64_t;

// Sums and products wrap.
Integer arithmetic(char symbol, Integer a, Integer b) {
  const auto x = static_cast<std::uint64_t>(a);
  const auto y = static_cast<std::uint64_t>(b);
  switch (symbol) {
    case '+':
      return static_cast<Integer>(x + y);
    case '-':
      return static_cast<Integer>(x - y);
    case '*':
      return static_cast<Integer>(x * y);
    case '/':
      return b == -1 ? static_cast<Integer>(0 - x) : a / b;
    case '%':
      return b == -1 ? 0 : a % b;
    case '&':
      return a & b;
    case '|':
      return a | b;
    case '^':
      return a ^ b;
    case '<':
      return a < b;
    default:
      return a > b;
  }
}

Integer combined(std::string_view symbol, Integer a, Integer b) {
  if (symbol == "||") return a != 0 || b != 0;
  if (symbol == "&&") return a != 0 && b != 0;
  if (symbol == "==") return a == b;
  if (symbol == "!=") return a != b;
  if (symbol == "<=") return a <= b;
  if (symbol == ">=") return a >= b;
  if (symbol == "<<") return a << (b & 63);
  if (symbol == ">>") return a >> (b & 63);
  if (symbol == "^^") refuse("the preprocessor has no `^^`");
  if ((symbol == "/" || symbol == "%") && b == 0) refuse("division by zero in a directive");
  return arithmetic(symbol[0], a, b);
}

/// An operand that is not `live` is one that && or || has made needless: it is only read.
struct Calculator {
  std::span<const Token>& tokens;
  bool strict;
  int depth = 0;

  Token take() {
    if (tokens.empty()) return {};
    const Token token = tokens[0];
    tokens = tokens.subspan(1);
    return token;
  }

  Integer operand(bool live) {
    const Nested nested(depth);
    const Token token = take();
    if (token.text == "+") return operand(live);
    if (token.text == "-") return arithmetic('-', 0, operand(live));
    if (token.text == "~") return ~operand(live);
    if (token.text == "!") return operand(live) == 0;
    if (token.text == "(") {
      const Integer value = expression(1, live);
      if (const Token last = take(); last.text != ")") {
        refuse("expected `)`, found {}", last.described());
      }
      return value;
    }
    if (token.kind == Token::Kind::name && !(strict && live)) return 0;
    if (token.kind != Token::Kind::number || read_number(token.text).base == Base::real) {
      refuse("expected an integer or a defined macro, found {}", token.described());
    }
    return read_number(token.text).bits;
  }

  Integer expression(int weakest, bool live) {
    Integer left = operand(live);
    while (!tokens.empty() && precedence(tokens[0].text) >= weakest) {
      const std::string_view symbol = take().text;
      const bool decided = (symbol == "||" && left != 0) || (symbol == "&&" && left == 0);
      const Integer right = expression(precedence(symbol) + 1, live && !decided);
      if (live) left = combined(symbol, left, right);
    }
    return left;
  }
};

}  // namespace

std::int64_t evaluate(std::span<const Token>& tokens, bool strict) {
  return Calculator{tokens, strict}.expression(1, true);
}

int precedence(std::string_view symbol) {
  static constexpr std::array<std::pair<std::string_view, int>, 19> levels{{
      {"*", 11}, {"/", 11}, {"%", 11}, {"+", 10}, {"-", 10}, {"<<", 9}, {">>", 9},
      {"<", 8},  {">", 8},  {"<=", 8}, {">=", 8}, {"==", 7}, {"!=", 7}, {"&", 6},
      {"^", 5},  {"|", 4},  {"&&", 3}, {"^^", 2}, {"||", 1},
  }};
  for (const auto& [text, level] : levels) {
    if (text == symbol) return level;
  }
  return 0;
}

}  // namespace touchstone::glsl
