// What comparisons, blend factors and masks mean, as tables that every device and check reads.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "core/commands.hpp"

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
  constant_color,
  constant_alpha,
  saturated_alpha,  ///< That of BlendFactor::source_alpha_saturate.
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

/// Whether the operation sets a bit that is as given in the fragment and in the pixel. Each
/// LogicOp's number is its own truth table.
constexpr bool sets_bit(LogicOp operation, bool source, bool destination) {
  return (static_cast<int>(operation) >> ((source ? 0 : 2) + (destination ? 0 : 1)) & 1) != 0;
}

/// The bits of an RGBA8 pixel that a draw changes.
inline std::int32_t written_bits(ColorMask mask) {
  const auto byte = [](bool written) -> std::uint8_t { return written ? 255 : 0; };
  return std::bit_cast<std::int32_t>(Rgba8{byte(mask.r), byte(mask.g), byte(mask.b), byte(mask.a)});
}

/// Whether the command can leave a pixel anything but opaque.
inline bool writes_alpha(const Command& command) {
  return visit(
      command, [](const Draw& draw) { return draw.state.color_mask.a; },
      [](const Clear& clear) { return clear.color && clear.color->a != opaque_black.a; },
      [](const Copy& copy) { return copy.source->kind() == TextureKind::picture; },
      [](const OverlayMark&) { return false; }, [](const RenderPass&) { return false; });
}

}  // namespace touchstone
