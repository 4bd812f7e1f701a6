// Morph targets and skins: what moves a primitive's vertices apart from one another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/asset/primitives.hpp"
#include "touchstone/model.hpp"

namespace touchstone {

/// What is added to each vertex at weight 1. Either array may be empty.
struct MorphTarget {
  std::vector<Vec3> positions{};
  std::vector<Vec3> normals{};
};

struct Influence {
  std::uint32_t joint = 0;  ///< Any number, if the weight is 0.
  float weight = 0;
};

struct Deformer {
  std::vector<MorphTarget> targets{};
  std::vector<Influence> influences{};  ///< Equally many for each vertex, side by side.
};

/// Morphs the primitive, skins it if there are `joints`, which go from the mesh to the file's
/// frame, and mends its normals. Throws Error for an influence past the joints.
void deform(AssetPrimitive& primitive, const Deformer& deformer, std::span<const float> weights,
            std::span<const Place> joints);

/// Gives a triangle's own normal to each of its corners that has no usable one.
void mend_normals(AssetPrimitive& primitive);

}  // namespace touchstone
