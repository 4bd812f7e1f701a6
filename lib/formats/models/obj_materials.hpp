// Reads the MTL files that an OBJ file names.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "formats/models/asset.hpp"
#include "formats/models/obj_file.hpp"

namespace touchstone {

struct ObjMaterial {
  AssetMaterial material{};
  Vec2 uv_scale{1, 1};  ///< These two place all of its pictures, while v still runs up.
  Vec2 uv_offset{};
};

/// A material for each of `obj.materials`. A library or a material that is missing adds a warning,
/// and is plain gray. Maps beside a picture are sought only if `with_maps`.
std::vector<ObjMaterial> read_obj_materials(const std::filesystem::path& file, const ObjFile& obj,
                                            bool with_maps, std::vector<std::string>& warnings);

}  // namespace touchstone
