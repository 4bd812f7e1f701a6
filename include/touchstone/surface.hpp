// What alpha lists know of a mesh's groups. docs/reference/alpha-lists.md has the rules.
#pragma once

#include <cstdint>

namespace touchstone {

/// The bits of Surface::type.
namespace surface_type {
inline constexpr std::uint32_t clip_map = 0x4;      ///< Cut out by an alpha test, as leaves are.
inline constexpr std::uint32_t translucent = 0x10;  ///< Evenly see-through, by its `translucency`.
inline constexpr std::uint32_t alpha = 0x100;
inline constexpr std::uint32_t inverse = 0x200;
inline constexpr std::uint32_t additive = 0x10000;
}  // namespace surface_type

/// Its texture is that of the first pass of its group's material.
struct Surface {
  std::uint32_t type = 0;
  std::uint8_t stippling = 0;  ///< As though one of its front polygons had this byte.
  float translucency = 0;      ///< 0 to 1, for the type `translucent`.
  bool paletted = false;       ///< Lowers a clip map's threshold.
};

/// A byte from 1 to 127 marks the polygon's surface as stippled, unless this is a face's back.
struct Stippling {
  std::uint8_t byte = 0;
  bool back = false;
};

}  // namespace touchstone
