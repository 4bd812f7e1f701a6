// Reads a glTF file's nodes and animations, and the meshes and materials of its default scene.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "formats/gltf/gltf_clips.hpp"
#include "formats/gltf/gltf_nodes.hpp"
#include "formats/gltf/gltf_primitives.hpp"
#include "formats/models/readers.hpp"

namespace touchstone::gltf {
namespace {

// Those that we read, or that change nothing that can be seen. A texture that offers only Basis or
// AVIF has a warning of its own.
constexpr auto known_extensions = std::to_array<std::string_view>(
    {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_avif", "EXT_texture_webp",
     "KHR_animation_pointer", "KHR_draco_mesh_compression", "KHR_materials_emissive_strength",
     "KHR_materials_pbrSpecularGlossiness", "KHR_materials_sheen", "KHR_materials_transmission",
     "KHR_materials_unlit", "KHR_mesh_quantization", "KHR_meshopt_compression",
     "KHR_node_visibility", "KHR_texture_basisu", "KHR_texture_transform", "KHR_xmp",
     "KHR_xmp_json_ld", "MSFT_texture_dds"});

// One of the file's meshes that the scene shows.
struct ShownMesh {
  std::uint64_t copies = 0;
  std::uint64_t name_bytes = 0;  // Of all its nodes. Each of their draws holds the name.
  MeshUses uses{};
  std::vector<PrimitiveSource> sources{};
};

class Reader {
 public:
  Reader(const std::filesystem::path& path, const ImportOptions& options, ModelBudget& budget)
      : options_(options),
        budget_(budget),
        file_(path, options.textures.limits, budget),
        accessors_(file_, budget) {}

  Asset read() && {
    for (const std::string_view key : {"extensionsUsed", "extensionsRequired"}) {
      for (const Field& name : file_.root.elements_of(key)) warn_if_unknown(name.text());
    }
    budget_.count_materials(file_.materials.size());
    Nodes nodes = read_nodes(file_, accessors_, budget_, asset_.warnings);
    asset_.nodes = std::move(nodes.nodes);
    asset_.skins = std::move(nodes.skins);
    asset_.clips = read_clips(file_, accessors_, nodes.by_file_index, budget_, asset_.warnings);

    std::map<std::size_t, ShownMesh> shown = find_shown_meshes();
    open_primitives(shown);
    for (const auto& [index, mesh] : shown) count(mesh);
    asset_.meshes.resize(file_.meshes.size());
    for (auto& [index, mesh] : shown) read_mesh(index, std::exchange(mesh, {}));
    return std::move(asset_);
  }

 private:
  void warn_if_unknown(std::string_view extension) {
    if (std::ranges::find(known_extensions, extension) != known_extensions.end()) return;
    asset_.warnings.push_back(
        fmt::format("{} is not supported, so the model is drawn without it", extension));
  }

  [[nodiscard]] std::map<std::size_t, ShownMesh> find_shown_meshes() const {
    const std::vector<AssetNode>& nodes = asset_.nodes;
    std::vector<bool> morphed;
    for (const AssetNode& node : nodes) {
      morphed.push_back(
          std::ranges::any_of(node.weights, [](float weight) { return weight != 0; }));
    }
    for (const Clip& clip : asset_.clips) {
      for (const Channel& channel : clip.channels) {
        if (channel.property == NodeProperty::weights) morphed[channel.node] = true;
      }
    }
    std::map<std::size_t, ShownMesh> shown;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (!nodes[i].mesh) continue;
      ShownMesh& mesh = shown[*nodes[i].mesh];
      ++mesh.copies;
      mesh.name_bytes += nodes[i].name.size();
      if (morphed[nodes[i].is_copy ? *nodes[i].parent : i]) mesh.uses.morphed = true;
      if (nodes[i].skin) mesh.uses.skinned = true;
    }
    return shown;
  }

  void open_primitives(std::map<std::size_t, ShownMesh>& shown) {
    std::vector<PrimitiveSource*> all;
    for (auto& [index, mesh] : shown) {
      for (const Field& primitive : file_.meshes[index].elements_of("primitives")) {
        // The format says to leave out a primitive that has no positions.
        if (find_reference(primitive["attributes"], "POSITION")) {
          mesh.sources.emplace_back(primitive, file_, accessors_);
        }
      }
      for (PrimitiveSource& source : mesh.sources) all.push_back(&source);
    }
    PrimitiveSource::decompress(all, options_.textures.threads, budget_);
  }

  void count(const ShownMesh& mesh) {
    for (const PrimitiveSource& source : mesh.sources) {
      source.json().blame([&] {
        PrimitiveSize size = measure_primitive(source);
        size.double_sided = material_of(source).read.double_sided;
        budget_.count_triangles(size.topology, size.count * mesh.copies);
        budget_.count_drawn(size, mesh.copies);
        budget_.count_memory(1, mesh.name_bytes);
        if (mesh.uses.morphed) size.attributes += source.json().elements_of("targets").size();
        budget_.count_stored(size);
      });
    }
  }

  void read_mesh(std::size_t index, const ShownMesh& mesh) {
    for (const PrimitiveSource& source : mesh.sources) {
      if (measure_primitive(source).count == 0) continue;
      const UsedMaterial& material = material_of(source);
      auto [primitive, deformer] =
          read_primitive(source, material.read, mesh.uses, asset_.warnings);
      primitive.material = material.index;
      if (mesh.uses.morphed || mesh.uses.skinned) {
        asset_.deformers[index].push_back(std::move(deformer));
      } else {
        mend_normals(primitive);
      }
      asset_.meshes[index].push_back(std::move(primitive));
    }
  }

  struct UsedMaterial {
    std::size_t index;  // Among the asset's.
    ReadMaterial read;
  };

  const UsedMaterial& material_of(const PrimitiveSource& source) {
    std::optional<std::size_t> index;
    if (const auto reference = find_reference(source.json(), "material")) {
      index = file_.materials.index_of(*reference);
    }
    return cached(materials_, index, [&] {
      ReadMaterial read;
      if (index) {
        read = read_material(file_, *index, options_.material_maps, asset_.warnings);
        // Not every writer lists the extensions that it uses.
        const std::optional<Field> extensions = file_.materials[*index].find("extensions");
        if (extensions && extensions->is_object()) {
          for (const Member& extension : extensions->members()) warn_if_unknown(extension.key);
        }
      }
      asset_.materials.push_back(read.material);
      return UsedMaterial{asset_.materials.size() - 1, std::move(read)};
    });
  }

  const ImportOptions& options_;
  ModelBudget& budget_;
  File file_;
  Accessors accessors_;
  Asset asset_;
  std::map<std::optional<std::size_t>, UsedMaterial> materials_;  // By the file's index.
};

}  // namespace
}  // namespace touchstone::gltf

namespace touchstone {

Asset read_gltf(const std::filesystem::path& file, const ImportOptions& options,
                ModelBudget& budget) {
  return gltf::Reader(file, options, budget).read();
}

}  // namespace touchstone
