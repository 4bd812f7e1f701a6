// Makes any valid State from the table of state, so that a new field is tested and fuzzed at once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "core/state_fields.hpp"
#include "touchstone/names.hpp"

namespace touchstone {

/// `Choices` has below(count), chance(probability), number(FieldRules), texture() and rect().
template <typename Value, typename Choices>
Value any_value(Choices& choices, const FieldRules& rules = {}) {
  const auto byte = [&] { return static_cast<std::uint8_t>(choices.below(256)); };
  if constexpr (is_optional<Value>) {
    return any_value<typename Value::value_type>(choices, rules);
  } else if constexpr (StateGroup<Value>) {
    if (!presets<Value>.empty() && choices.chance(0.5)) {
      return presets<Value>.at(choices.below(static_cast<int>(presets<Value>.size()))).value;
    }
    // A draw with too many states set would seldom write a pixel, or take a fast path.
    const double share = std::is_same_v<Value, State> ? 0.06 * (1 + choices.below(5)) : 0.6;
    Value group;
    for_each_field<Value>([&]<typename Member>(const StateField<Value, Member>& each) {
      const bool is_common = std::is_same_v<Member, TextureRef> && choices.chance(0.5);
      if (each.rules.required || is_common || choices.chance(share)) {
        group.*each.member = any_value<Member>(choices, each.rules);
      }
    });
    if constexpr (std::is_same_v<Value, Filter>) {
      group.max_level = std::max(group.min_level, group.max_level);
    }
    return group;
  } else if constexpr (std::is_enum_v<Value>) {
    return static_cast<Value>(choices.below(static_cast<int>(enum_names(Value{}).size())));
  } else if constexpr (std::is_same_v<Value, bool>) {
    return true;
  } else if constexpr (std::is_same_v<Value, std::uint8_t>) {
    // Small values let stencil tests go either way.
    return choices.chance(0.4) ? static_cast<std::uint8_t>(choices.below(4)) : byte();
  } else if constexpr (std::is_same_v<Value, float>) {
    return choices.number(rules);
  } else if constexpr (std::is_same_v<Value, Rgba8>) {
    return {byte(), byte(), byte(), byte()};
  } else if constexpr (std::is_same_v<Value, Rect>) {
    return choices.rect();
  } else if constexpr (std::is_same_v<Value, Addressing>) {
    return {any_value<Address>(choices), any_value<Address>(choices)};
  } else if constexpr (std::is_same_v<Value, ColorMask>) {
    return {choices.chance(0.8), choices.chance(0.8), choices.chance(0.8), choices.chance(0.8)};
  } else {
    return choices.texture();
  }
}

}  // namespace touchstone
