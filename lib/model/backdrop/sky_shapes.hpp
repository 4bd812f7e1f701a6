// The backdrop's geometry, at its size for a near plane at 100.
#pragma once

#include <vector>

#include "touchstone/image.hpp"
#include "touchstone/random.hpp"
#include "touchstone/scene_objects.hpp"

namespace touchstone {

inline constexpr Size dome_image_size{256, 256};
inline constexpr Size star_map_size{360, 360};
inline constexpr int star_field_side = 36;

/// The way to a point of the dome's image; `u` and `v` run from 0 to 1.
Vec3 dome_direction(double u, double v);

MeshObject dome_object(const Image& image);

/// It lies around +z, and reaches `half_angle` degrees each way.
MeshObject nebula_object(TextureRef texture, double half_angle);

/// The fields that hold a star, in row order.
std::vector<StarField> star_fields(const Image& map);

StarField dust_field(Random random);

}  // namespace touchstone
