// Finds the MTL files that an OBJ file names, and turns their materials into an asset's.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/obj/mtl_file.hpp"
#include "formats/obj/obj_file.hpp"
#include "model/asset/asset_material.hpp"

namespace touchstone {

struct ObjMaterial {
  AssetMaterial material{};
  std::optional<MtlPlacing> placing{};  ///< Of all its pictures, if it has any.
};

/// A material for each of `obj.materials`. A library or a material that is missing adds a warning,
/// and is plain gray. The maps of the enhanced look are sought only if `with_maps`.
std::vector<ObjMaterial> read_obj_materials(const std::filesystem::path& file, const ObjFile& obj,
                                            bool with_maps, std::vector<std::string>& warnings);

}  // namespace touchstone
