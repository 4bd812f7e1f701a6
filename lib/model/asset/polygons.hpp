// Normals and triangles of polygons in space, which may be concave or not quite flat.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "touchstone/space.hpp"

namespace touchstone {

/// The unit normal of the side from which `corners` run counter-clockwise; zero if it has no area.
Vec3 polygon_normal(std::span<const Vec3> positions, std::span<const std::uint32_t> corners);

/// Replaces `triangles` with n - 2 triples of places in `corners`, wound as the polygon is. A
/// convex one becomes a fan from its first corner. Throws Error for one that would take too long.
void triangulate(std::span<const Vec3> positions, std::span<const std::uint32_t> corners,
                 std::vector<std::uint32_t>& triangles);

}  // namespace touchstone
