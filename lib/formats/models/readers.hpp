// The readers of model files, and the loading of their pictures.
#pragma once

#include <filesystem>
#include <vector>

#include "formats/models/model_budget.hpp"
#include "model/asset/asset.hpp"
#include "touchstone/model_file.hpp"

namespace touchstone {

/// These count one mesh for each of the asset's, and all that it draws.
Asset read_gltf(const std::filesystem::path& file, const ImportOptions& options,
                ModelBudget& budget);
Asset read_obj(const std::filesystem::path& file, const ImportOptions& options,
               ModelBudget& budget);

/// Takes the asset's materials out of it, and loads all their pictures in one batch.
std::vector<Material> load_materials(Asset& asset, const ImportOptions& options);

}  // namespace touchstone
