// The mesh objects of a model's parts, cloaked or not.
#pragma once

#include <string>

#include "touchstone/model_instance.hpp"

namespace touchstone {

/// Its own name, or else one from its index.
std::string part_name(const Part& part, std::size_t index);

/// Without a name. Lit, hiding the sun, and at the level that `state` was last drawn at.
MeshObject part_object(const Part& part, const PartState& state, const Place& place, float scale);

/// Blends every first pass of `hull`, at an alpha of 1 less `strength`.
void make_see_through(MeshObject& hull, float strength);

/// The sheen that is added over a cloaked `hull`.
MeshObject shimmer_over(const MeshObject& hull, Rgb color, const TextureRef& texture);

}  // namespace touchstone
