// Front and back faces that have different polygon modes need different draws. This keeps those in
// the order of the triangles.
#pragma once

#include <span>
#include <vector>

#include "geometry/shaded_primitives.hpp"
#include "gl/draw/primitives.hpp"

namespace touchstone::gl {

/// For each triangle, the number of its run. A new one starts wherever the winding changes.
std::vector<std::uint32_t> face_runs(const geometry::ShadedPrimitives& triangles);

/// A list for each of those runs, which may go through `triangles` once for each instance.
std::vector<PrimitiveList> cut_into_runs(const PrimitiveList& triangles,
                                         std::span<const std::uint32_t> runs);

}  // namespace touchstone::gl
