// Chooses a file's reader, and has what it finds assembled.
#include "touchstone/model_file.hpp"

#include <malloc.h>

#include <set>
#include <utility>

#include "core/files.hpp"
#include "core/float_environment.hpp"
#include "core/naming_file.hpp"
#include "formats/models/linked_files.hpp"
#include "formats/models/readers.hpp"
#include "model/asset/assembly.hpp"

namespace touchstone {
namespace {

// The reader has counted the first that is built of each mesh. Morph targets take time and not
// memory, which counting them bounds too.
void count_further_meshes(const Asset& asset, ModelBudget& budget) {
  for (const std::size_t mesh : meshes_built_again(asset)) {
    const auto deformers = asset.deformers.find(mesh);
    for (std::size_t i = 0; i < asset.meshes[mesh].size(); ++i) {
      PrimitiveSize size = asset.meshes[mesh][i].size();
      if (deformers != asset.deformers.end())
        size.attributes += deformers->second[i].targets.size();
      budget.count_stored(size);
    }
  }
}

void make_lean_from(std::uint64_t least_triangles, Asset& asset) {
  std::uint64_t triangles = 0;
  for (const AssetMesh& mesh : asset.meshes) {
    for (const AssetPrimitive& primitive : mesh) triangles += primitive.size().count;
  }
  for (AssetMesh& mesh : asset.meshes) {
    for (AssetPrimitive& primitive : mesh) primitive.lean = triangles >= least_triangles;
  }
}

// Reading a large file leaves holes in the heap, which the large arrays of a frame cannot use.
void return_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

Asset read_asset(const std::filesystem::path& file, const ImportOptions& options) {
  if (!is_model_file(file)) throw Error("expected a .gltf, .glb or .obj file");
  refuse_lfs_pointer(file);
  ModelBudget budget(options.textures.limits);
  const auto read = lowercase_extension(file) == ".obj" ? read_obj : read_gltf;
  Asset asset = read(file, options, budget);
  count_further_meshes(asset, budget);
  if (options.lean_from) make_lean_from(*options.lean_from, asset);
  return asset;
}

}  // namespace

bool is_model_file(const std::filesystem::path& file) {
  const std::string extension = lowercase_extension(file);
  return extension == ".gltf" || extension == ".glb" || extension == ".obj";
}

ImportedModel import_model(const std::filesystem::path& file, const ImportOptions& options) {
  const FloatEnvironment environment;
  return naming_file(file, [&] {
    Asset asset = read_asset(file, options);
    std::vector<Material> materials = load_materials(asset, options);
    const std::vector<std::string> warnings = std::exchange(asset.warnings, {});
    ImportedModel model = assemble(std::move(asset), std::move(materials), options.markers);
    if (options.lean_from && model.triangles >= *options.lean_from) return_freed_memory();
    std::set<std::string_view> said;
    for (const std::string& warning : warnings) {
      if (said.insert(warning).second) model.warnings.push_back(with_file_name(file, warning));
    }
    return model;
  });
}

ModelRef load_model(const std::filesystem::path& file, const ImportOptions& options) {
  return naming_file(file, [&] { return Model::create(import_model(file, options).data); });
}

}  // namespace touchstone
