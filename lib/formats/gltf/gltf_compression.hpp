// Geometry that is compressed with Draco or meshopt. Their module is loaded when a file needs it.
#pragma once

#include <optional>

#include "formats/gltf/gltf_file.hpp"
#include "formats/gltf/mesh_codecs.hpp"

namespace touchstone::gltf {

/// The meshopt extension of a buffer or a buffer view, under either of its names.
std::optional<Field> find_meshopt(const Field& object);

/// Each throws Error at `extension`, which describes `bytes`.
Bytes decode_meshopt(const Field& extension, const Bytes& bytes, ModelBudget& budget);
/// Several threads may call this at once.
DracoGeometry decode_draco(const Field& extension, const Bytes& bytes);

}  // namespace touchstone::gltf
