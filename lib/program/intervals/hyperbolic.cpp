#include "program/intervals/hyperbolic.hpp"

#include <initializer_list>
#include <utility>

namespace touchstone::intervals {

std::optional<Hyperbolic> find_hyperbolic(const program::Code& code, program::Value value) {
  using enum program::Op;
  using enum Hyperbolic::Function;
  using Found = std::optional<program::Value>;
  using Path = std::initializer_list<std::pair<program::Op, std::size_t>>;
  // Each step goes from such an operation to that operand of it.
  const auto follow = [&](Found at, Path path) -> Found {
    for (const auto& [op, index] : path) {
      if (!at || code.operations[*at].op != op) return std::nullopt;
      at = code.operations[*at].operands[index];
    }
    return at;
  };
  const Found twice =
      follow(value, {{subtract, 1}, {divide, 1}, {add, 0}, {exp2, 0}, {multiply, 0}});
  Found x = follow(twice, {{add, 0}});
  if (x && x == follow(twice, {{add, 1}})) return Hyperbolic{tanh, *x};

  const Found sum = follow(value, {{negate, 0}, {multiply, 0}, {log2, 0}});
  for (std::size_t i = 0; i < 2; ++i) {
    x = follow(value, {{add, 1}, {multiply, i}, {square_root, 0}, {subtract, 0}});
    if (x && x == follow(value, {{add, 0}})) return Hyperbolic{acosh, *x};
    x = follow(sum, {{add, i}, {absolute, 0}});
    if (x && x == follow(sum, {{add, 1 - i}, {square_root, 0}, {add, 0}, {multiply, 0}})) {
      return Hyperbolic{asinh, *x};
    }
  }
  return std::nullopt;
}

}  // namespace touchstone::intervals
