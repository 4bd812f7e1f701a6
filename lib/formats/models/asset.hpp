// What the glTF and OBJ readers find in a file, still in the file's y-up frame.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/models/model_budget.hpp"
#include "touchstone/model_file.hpp"

namespace touchstone {

/// Geometry of one material. Each array is empty or has an entry for each position, and every
/// position is used. Triangles have normals.
struct AssetPrimitive {
  Topology topology = Topology::triangles;
  std::size_t material = 0;
  bool double_sided = false;
  std::vector<Vec3> positions{};
  std::vector<Vec3> normals{};
  std::array<std::vector<Uv>, 2> uv{};  ///< For the surface, and for its emission.
  std::vector<Color> tints{};           ///< Encoded.
  std::vector<std::uint32_t> indices{};

  [[nodiscard]] PrimitiveSize size() const;
};

using AssetMesh = std::vector<AssetPrimitive>;

/// A pass whose texture has yet to be loaded.
struct AssetPass {
  Pass pass{};
  std::optional<PictureFile> picture{};
  bool mipmapped = true;
};

struct AssetMaterial {
  AssetPass surface{};
  std::optional<PictureFile> opacity{};  ///< Its red replaces the alpha of the surface's picture.
  std::optional<AssetPass> emission{};
  bool emission_aligned = true;  ///< Whether its coordinates are the surface's.
  TextureFiles maps{};           ///< For the enhanced look. Its `color` is not read.
  std::optional<Color> sheen{};  ///< Added where light falls, unless there is emission.
  float roughness = 1;
  float metalness = 0;
};

struct AssetNode {
  std::string name{};
  std::optional<std::size_t> parent{};  ///< An earlier node.
  Place transform{};  ///< To the file's frame; its matrix may scale, shear and mirror.
  std::optional<std::size_t> mesh{};
  bool leaf = true;
};

struct Asset {
  std::vector<AssetNode> nodes{};
  std::vector<AssetMesh> meshes{};
  std::vector<AssetMaterial> materials{};
  std::vector<std::string> warnings{};
};

/// These count one mesh for each of the asset's, and all that it draws.
Asset read_gltf(const std::filesystem::path& file, const ImportOptions& options,
                ModelBudget& budget);
Asset read_obj(const std::filesystem::path& file, const ImportOptions& options,
               ModelBudget& budget);

/// `value` held to 0..1; NaN gives 0.
template <typename Number>
float fraction(Number value) {
  return value > 0 ? static_cast<float>(std::min<Number>(value, 1)) : 0;
}

/// A material for each of the asset's, with all their pictures loaded in one batch.
std::vector<Material> load_materials(Asset& asset, const ImportOptions& options);

/// Takes normals through `matrix`, to within a positive factor.
Mat3 normal_matrix(const Mat3& matrix);
/// Whether `matrix` turns windings round.
bool mirrors(const Mat3& matrix);

/// One mesh of the primitives, with `matrix` applied and their fronts kept.
MeshRef build_mesh(const AssetMesh& primitives, const Mat3& matrix,
                   std::span<const Material> materials);

}  // namespace touchstone
