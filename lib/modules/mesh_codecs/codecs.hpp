// The two decoders of this module. Their libraries undo the compression, which is exact. Turning
// whole numbers into floats is done here, as the libraries round differently on different CPUs.
#pragma once

#include <cmath>

#include "core/vector_math.hpp"
#include "formats/gltf/mesh_codecs.hpp"

namespace touchstone {

DracoGeometry decode_draco(std::span<const std::uint8_t> bytes);
std::vector<std::uint8_t> decode_meshopt(const MeshoptStream& stream);
/// Fills `elements` from a stream of attributes whose first byte says that it is of version 1.
void decode_meshopt_version_1(const MeshoptStream& stream, std::span<std::uint8_t> elements);

inline constexpr const char* damaged_meshopt =
    "the meshopt data is damaged, or of a version that is not supported";

/// The direction at (x, y) of an octahedron that is unfolded into a square from -1 to 1, with +z in
/// the middle and -z at the corners.
inline Vec3 octahedral_direction(float x, float y) {
  const float z = 1 - std::abs(x) - std::abs(y);
  const float fold = z < 0 ? -z : 0;
  return unit({x < 0 ? x + fold : x - fold, y < 0 ? y + fold : y - fold, z});
}

}  // namespace touchstone
