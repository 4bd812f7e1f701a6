// What comparisons and blend factors mean, as tables that every device and check reads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "touchstone/state.hpp"

namespace touchstone {

/// The orderings of a fragment's value against the other that pass a comparison.
struct Orderings {
  bool less;
  bool equal;
  bool greater;
};

constexpr Orderings passing(Compare compare) {
  constexpr std::array<Orderings, 8> table{{{true, true, true},
                                            {false, false, false},
                                            {true, false, false},
                                            {true, true, false},
                                            {false, true, false},
                                            {true, false, true},
                                            {false, true, true},
                                            {false, false, true}}};
  return table[static_cast<std::size_t>(compare)];
}

enum class BlendOperand : std::uint8_t {
  zero,
  source_color,
  source_alpha,
  destination_color,
  destination_alpha,
};

/// A blend factor is its operand, or one minus it.
struct FactorTerm {
  BlendOperand operand;
  bool inverted;
};

/// BlendFactor lists each operand and then its inverse.
constexpr FactorTerm term(BlendFactor factor) {
  const int index = static_cast<int>(factor);
  return {static_cast<BlendOperand>(index / 2), index % 2 == 1};
}

/// The blend of the alpha channel.
inline Blend alpha_blend(const State& state) { return state.blend_alpha.value_or(state.blend); }

}  // namespace touchstone
