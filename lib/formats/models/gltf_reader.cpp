// Walks a glTF file's default scene, and reads the meshes and materials that it uses.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "formats/models/asset.hpp"
#include "formats/models/gltf_nodes.hpp"
#include "formats/models/gltf_primitives.hpp"
#include "model/placing.hpp"

namespace touchstone {
namespace {

// About what a part takes, between the file and the frame.
constexpr std::uint64_t part_bytes = 1024;

// Nodes with the same mesh, skin and weights have the same vertices.
using MeshKey = std::tuple<int, int, std::vector<double>>;

MeshKey key_of(const tinygltf::Node& node) { return {node.mesh, node.skin, node.weights}; }

class GltfReader {
 public:
  GltfReader(const std::filesystem::path& path, const ImportOptions& options, ModelBudget& budget)
      : options_(options),
        budget_(budget),
        file_(path, options.textures.limits, budget),
        document_(file_.document()),
        accessors_(file_, budget),
        tree_(read_node_tree(document_)) {}

  Asset read() && {
    check_limits();
    std::vector<std::optional<std::size_t>> added(document_.nodes.size());
    for (const std::size_t i : tree_.shown) {
      added[i] = asset_.nodes.size();
      const std::optional<std::size_t> parent = tree_.parents[i];
      at_entry("nodes", i, [&] { add_node(i, parent ? added[*parent] : std::nullopt); });
    }
    return std::move(asset_);
  }

 private:
  template <typename Visit>
  void for_each_primitive(int mesh, Visit visit) {
    const auto& primitives = gltf_entry(document_.meshes, "meshes", mesh).primitives;
    for (std::size_t i = 0; i < primitives.size(); ++i) {
      try {
        // The format says to leave out a primitive that has no positions.
        if (primitives[i].attributes.contains("POSITION")) visit(primitives[i]);
      } catch (const Error& error) {
        rethrow_from(error, fmt::format("meshes[{}].primitives", mesh), i);
      }
    }
  }

  [[nodiscard]] std::span<const double> morph_weights(const tinygltf::Node& node) const {
    return node.weights.empty() ? document_.meshes[node.mesh].weights : node.weights;
  }

  void check_limits() {
    std::set<MeshKey> counted;
    for (const std::size_t i : tree_.shown) {
      const tinygltf::Node& node = document_.nodes[i];
      if (node.mesh < 0) continue;
      at_entry("nodes", i, [&] {
        count_copies(node);
        if (counted.insert(key_of(node)).second) count_mesh(node);
      });
    }
  }

  PrimitiveSize measure(const tinygltf::Primitive& source) {
    PrimitiveSize size = measure_primitive(accessors_, source);
    size.double_sided = source.material >= 0 &&
                        gltf_entry(document_.materials, "materials", source.material).doubleSided;
    return size;
  }

  void count_copies(const tinygltf::Node& node) {
    const std::uint64_t copies = std::max<std::size_t>(Instances(accessors_, node).size(), 1);
    for_each_primitive(node.mesh, [&](const tinygltf::Primitive& source) {
      const PrimitiveSize size = measure(source);
      budget_.count_triangles(size.topology, size.count * copies);
      budget_.count_drawn(size, copies);
      budget_.count_memory(copies, node.name.size());
    });
    budget_.count_memory(copies, part_bytes + 4 * node.name.size());
  }

  // Morph targets and joints take more time than memory; counting them bounds both.
  void count_mesh(const tinygltf::Node& node) {
    if (node.skin >= 0) {
      budget_.count_memory(gltf_entry(document_.skins, "skins", node.skin).joints.size(),
                           sizeof(Place));
    }
    const std::span<const double> weights = morph_weights(node);
    for_each_primitive(node.mesh, [&](const tinygltf::Primitive& source) {
      const std::span used = weights.first(std::min(weights.size(), source.targets.size()));
      budget_.count_memory(used.size(), sizeof(double));
      PrimitiveSize size = measure(source);
      size.attributes += used.size() - std::ranges::count(used, 0.0);
      budget_.count_stored(size);
    });
  }

  void add_node(std::size_t index, std::optional<std::size_t> parent) {
    const tinygltf::Node& node = document_.nodes[index];
    AssetNode added{.name = node.name.empty() ? fmt::format("nodes[{}]", index) : node.name,
                    .parent = parent,
                    .transform = tree_.transforms[index],
                    .leaf = node.children.empty()};
    const Instances instances(accessors_, node);
    if (node.mesh < 0 || instances.size() == 0) return asset_.nodes.push_back(std::move(added));

    added.mesh = mesh_of(node);
    // A skinned mesh is placed by its joints alone.
    const Place place = node.skin >= 0 ? Place{} : added.transform;
    for (std::size_t i = 0; i < instances.size(); ++i) {
      added.transform = within(place, instances.at(i));
      asset_.nodes.push_back(added);
    }
  }

  std::size_t mesh_of(const tinygltf::Node& node) {
    const auto [entry, is_new] = meshes_.try_emplace(key_of(node), asset_.meshes.size());
    if (!is_new) return entry->second;

    std::vector<Place> joints;
    if (node.skin >= 0) {
      joints = joint_transforms(accessors_, gltf_entry(document_.skins, "skins", node.skin), tree_);
    }
    const Deformation deformation{morph_weights(node), joints};
    AssetMesh& mesh = asset_.meshes.emplace_back();
    for_each_primitive(node.mesh, [&](const tinygltf::Primitive& source) {
      const UsedMaterial& used = material(source.material);
      AssetPrimitive primitive =
          read_gltf_primitive(accessors_, source, used.read, deformation, asset_.warnings);
      primitive.material = used.index;
      if (!primitive.indices.empty()) mesh.push_back(std::move(primitive));
    });
    return entry->second;
  }

  struct UsedMaterial {
    std::size_t index;  // Among the asset's.
    GltfMaterial read;
  };

  const UsedMaterial& material(int index) {
    if (const auto found = materials_.find(index); found != materials_.end()) return found->second;
    GltfMaterial read;
    if (index >= 0) {
      const tinygltf::Material& source = gltf_entry(document_.materials, "materials", index);
      read = at_entry("materials", index, [&] {
        return read_gltf_material(file_, source, options_.material_maps, asset_.warnings);
      });
    }
    asset_.materials.push_back(read.material);
    return materials_[index] = {asset_.materials.size() - 1, std::move(read)};
  }

  const ImportOptions& options_;
  ModelBudget& budget_;
  GltfFile file_;
  const tinygltf::Model& document_;
  Accessors accessors_;
  NodeTree tree_;
  Asset asset_;
  std::map<MeshKey, std::size_t> meshes_;
  std::map<int, UsedMaterial> materials_;
};

}  // namespace

Asset read_gltf(const std::filesystem::path& file, const ImportOptions& options,
                ModelBudget& budget) {
  return GltfReader(file, options, budget).read();
}

}  // namespace touchstone
