// Reads one glTF primitive, in its default morph and its skin's rest pose.
#pragma once

#include <span>

#include "formats/models/asset.hpp"
#include "formats/models/gltf_accessor.hpp"
#include "formats/models/gltf_materials.hpp"

namespace touchstone {

/// Its vertices are an upper bound. Checks the accessors that decide it, but reads no element.
/// Here and below, `source` has a POSITION attribute.
PrimitiveSize measure_primitive(Accessors& accessors, const tinygltf::Primitive& source);

/// What a node does to its mesh's vertices.
struct Deformation {
  std::span<const double> morph_weights{};
  /// Each from the mesh to the file's frame; none without a skin.
  std::span<const Place> joints{};
};

/// Leaves `material` for the caller to set. A set of coordinates that is missing adds a warning.
AssetPrimitive read_gltf_primitive(Accessors& accessors, const tinygltf::Primitive& source,
                                   const GltfMaterial& material, const Deformation& deformation,
                                   std::vector<std::string>& warnings);

}  // namespace touchstone
