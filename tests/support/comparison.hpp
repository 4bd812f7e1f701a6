// The eight comparisons, for the specification and the model.
#pragma once

#include <cstdlib>

#include "touchstone/state.hpp"

namespace touchstone {

template <typename Value>
bool holds(Compare compare, Value left, Value right) {
  switch (compare) {
    case Compare::always:
      return true;
    case Compare::never:
      return false;
    case Compare::less:
      return left < right;
    case Compare::less_equal:
      return left <= right;
    case Compare::equal:
      return left == right;
    case Compare::not_equal:
      return left != right;
    case Compare::greater_equal:
      return left >= right;
    case Compare::greater:
      return left > right;
  }
  std::abort();
}

}  // namespace touchstone
