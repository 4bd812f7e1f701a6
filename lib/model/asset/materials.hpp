// Turns a model file's materials, once their pictures are loaded, into the nearest passes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/asset/asset_material.hpp"
#include "touchstone/model_file.hpp"

namespace touchstone {

/// The textures of an AssetMaterial's pictures; null for those that it lacks.
struct MaterialTextures {
  TextureSet surface{};  ///< With its maps.
  TextureRef opacity{};
  TextureRef emission{};
  TextureRef specular{};
  TextureRef transmission{};
  TextureRef metalness{};  ///< Of the transmission.
};

/// `textures` has an entry for each of `sources`. Throws Error if the textures that must be made
/// pass the limit `texel_bytes`.
std::vector<Material> finish_materials(std::span<const AssetMaterial> sources,
                                       std::span<const MaterialTextures> textures,
                                       const ImportOptions& options,
                                       std::vector<std::string>& warnings);

}  // namespace touchstone
