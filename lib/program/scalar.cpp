#include "program/scalar.hpp"

#include <limits>
#include <utility>

#include "core/invariant.hpp"
#include "program/one_lane.hpp"

namespace touchstone::program {
namespace {

#include "program/arithmetic-inl.hpp"

template <auto function, std::size_t... i>
Word call(const Operands& operands, std::index_sequence<i...>) {
  return function(operands[i]...);
}

}  // namespace

Word compute(Op op, const Operands& operands) {
#define TOUCHSTONE_FUNCTION(name, count)                                          \
  +[](const Operands& x) {                                                        \
    return call<Arithmetic<OneLane>::name>(x, std::make_index_sequence<count>()); \
  },
  static constexpr std::array functions{TOUCHSTONE_ARITHMETIC(TOUCHSTONE_FUNCTION)};
#undef TOUCHSTONE_FUNCTION
  invariant(is_arithmetic(op));
  return functions[static_cast<std::size_t>(op)](operands);
}

}  // namespace touchstone::program
