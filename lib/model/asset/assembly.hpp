// Turns a file's nodes into a model's parts, attachments and rig.
#pragma once

#include <cstddef>
#include <vector>

#include "model/asset/asset.hpp"
#include "touchstone/model_file.hpp"

namespace touchstone {

/// The meshes that will be built more than once, in different shapes: an entry for each time after
/// the first.
std::vector<std::size_t> meshes_built_again(const Asset& asset);

/// `materials` stand for the asset's own. Leaves out its warnings. Throws Error if it has no mesh.
ImportedModel assemble(Asset asset, std::vector<Material> materials, bool markers);

}  // namespace touchstone
