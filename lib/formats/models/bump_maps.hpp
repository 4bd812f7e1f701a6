// Bump maps: pictures that may hold normals or heights, since MTL has one keyword for both.
#pragma once

#include <span>

#include "model/asset/asset_material.hpp"

namespace touchstone {

/// Makes each material's `bump`, which must exist, its normal map. Heights are turned into normals.
void settle_bump_maps(std::span<AssetMaterial> materials, TextureOptions options);

}  // namespace touchstone
