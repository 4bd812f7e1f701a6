// The attributes of a vertex, and their current values.
#pragma once

#include <array>
#include <cstdint>

#include "gl/context/types.hpp"

namespace touchstone::gl {

enum class Attribute : std::uint8_t {
  position,  ///< Also generic attribute 0, which the others follow.
  normal = max_vertex_attribs,
  color,
  secondary_color,
  fog_coordinate,
  color_index,
  edge_flag,
  texture_coordinates,  ///< Of unit 0, which the others follow.
  // glMaterial may be called between vertices, so materials are attributes too. The back's follows
  // each front's.
  material_ambient = texture_coordinates + max_texture_coords,
  material_diffuse = material_ambient + 2,
  material_specular = material_diffuse + 2,
  material_emission = material_specular + 2,
  material_shininess = material_emission + 2,
};

inline constexpr int attribute_count = static_cast<int>(Attribute::material_shininess) + 2;

/// As in `Attribute::texture_coordinates + unit`.
constexpr Attribute operator+(Attribute first, int steps) {
  return static_cast<Attribute>(static_cast<int>(first) + steps);
}

/// A bit for each attribute.
using AttributeSet = std::uint64_t;

constexpr AttributeSet bit(Attribute attribute) {
  return AttributeSet{1} << static_cast<int>(attribute);
}

/// After glVertexAttribI, the floats hold the integers' bits.
const Vec4& current_value(Context& c, Attribute attribute);
/// It may be called between vertices. There, setting the position makes a vertex.
void set_current_value(Context& c, Attribute attribute, const Vec4& value);

}  // namespace touchstone::gl
