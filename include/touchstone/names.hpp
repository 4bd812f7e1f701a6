// The names that files, reports and the command line give to enumerators and colors.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "touchstone/color.hpp"
#include "touchstone/device.hpp"
#include "touchstone/export.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/state.hpp"

namespace touchstone {

/// An enumeration that counts from 0 is named by an overload of `enum_names`, in the same order.
template <std::size_t count>
using Names = std::array<std::string_view, count>;

constexpr Names<5> enum_names(Primitive /*tag*/) {
  return {"triangles", "strip", "fan", "lines", "points"};
}
constexpr Names<2> enum_names(TexelFilter /*tag*/) { return {"linear", "nearest"}; }
constexpr Names<3> enum_names(MipFilter /*tag*/) { return {"nearest", "linear", "none"}; }
constexpr Names<4> enum_names(Address /*tag*/) { return {"wrap", "clamp", "mirror", "border"}; }
constexpr Names<8> enum_names(Compare /*tag*/) {
  return {"always", "never",     "less",          "less_equal",
          "equal",  "not_equal", "greater_equal", "greater"};
}
constexpr Names<15> enum_names(BlendFactor /*tag*/) {
  return {"zero",
          "one",
          "source_color",
          "inverse_source_color",
          "source_alpha",
          "inverse_source_alpha",
          "destination_color",
          "inverse_destination_color",
          "destination_alpha",
          "inverse_destination_alpha",
          "constant_color",
          "inverse_constant_color",
          "constant_alpha",
          "inverse_constant_alpha",
          "source_alpha_saturate"};
}
constexpr Names<5> enum_names(BlendEquation /*tag*/) {
  return {"add", "subtract", "reverse_subtract", "min", "max"};
}
constexpr Names<16> enum_names(LogicOp /*tag*/) {
  return {"clear",         "and",         "and_reverse", "copy",       "and_inverted", "no_op",
          "xor",           "or",          "nor",         "equivalent", "invert",       "or_reverse",
          "copy_inverted", "or_inverted", "nand",        "set"};
}
constexpr Names<8> enum_names(StencilOp /*tag*/) {
  return {"keep",      "zero",   "replace",        "increment",
          "decrement", "invert", "increment_wrap", "decrement_wrap"};
}
constexpr Names<2> enum_names(Winding /*tag*/) { return {"counter_clockwise", "clockwise"}; }
constexpr Names<3> enum_names(Shading /*tag*/) { return {"smooth", "flat_first", "flat_last"}; }
constexpr Names<3> enum_names(PolygonMode /*tag*/) { return {"fill", "lines", "points"}; }
constexpr Names<3> enum_names(Convention /*tag*/) { return {"opengl", "direct3d", "vulkan"}; }
constexpr Names<3> enum_names(Cull /*tag*/) { return {"none", "clockwise", "counter_clockwise"}; }
constexpr Names<5> enum_names(Combine /*tag*/) {
  return {"modulate", "modulate2x", "add", "texture_alpha", "detail"};
}
constexpr Names<3> enum_names(Mips /*tag*/) { return {"none", "box", "linear_light"}; }
constexpr Names<12> enum_names(TexelFormat /*tag*/) {
  return {"rgba8",   "srgba8",  "rgb565",  "rg11b10f", "rgba16",  "rgba16f",
          "rgba32f", "rgba32i", "rgba32u", "depth32f", "depth16", "stencil8"};
}
constexpr Names<3> enum_names(Resolve /*tag*/) { return {"mean", "mean_in_any_light", "any_mix"}; }
constexpr Names<4> enum_names(TextureShape /*tag*/) { return {"plane", "array", "cube", "volume"}; }
constexpr Names<6> enum_names(Swizzle /*tag*/) { return {"r", "g", "b", "a", "0", "1"}; }
constexpr Names<3> enum_names(ShaderStage /*tag*/) { return {"vertex", "fragment", "geometry"}; }
constexpr Names<2> enum_names(DeviceKind /*tag*/) { return {"software", "vulkan"}; }
constexpr Names<3> enum_names(Look /*tag*/) { return {"reference", "enhanced", "classic"}; }

template <typename Enum>
constexpr std::string_view name_of(Enum value) {
  return enum_names(Enum{}).at(static_cast<std::size_t>(value));
}

template <typename Enum>
constexpr std::optional<Enum> from_name(std::string_view name) {
  constexpr auto names = enum_names(Enum{});
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

/// Reads "#rrggbb" or "#rrggbbaa", in either case.
TOUCHSTONE_API std::optional<Rgba8> parse_color(std::string_view text);

/// "#rrggbb" if it is opaque, else "#rrggbbaa".
TOUCHSTONE_API std::string format_color(Rgba8 color);

}  // namespace touchstone
