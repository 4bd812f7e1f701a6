// Reads the vertices and the triangles, lines or points of one glTF primitive.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/gltf/gltf_materials.hpp"
#include "formats/gltf/gltf_primitive_source.hpp"
#include "model/asset/deformation.hpp"

namespace touchstone::gltf {

/// Its vertices are an upper bound. Checks the accessors that decide it, but reads no element.
PrimitiveSize measure_primitive(const PrimitiveSource& source);

/// What the nodes and clips that use a mesh can do to its vertices.
struct MeshUses {
  bool morphed = false;
  bool skinned = false;
};

struct ReadPrimitive {
  AssetPrimitive primitive{};  ///< Its normals are not mended, and its material is not set.
  Deformer deformer{};
};

/// For one that measures at least one triangle, line or point.
ReadPrimitive read_primitive(const PrimitiveSource& source, const ReadMaterial& material,
                             MeshUses uses, std::vector<std::string>& warnings);

}  // namespace touchstone::gltf
