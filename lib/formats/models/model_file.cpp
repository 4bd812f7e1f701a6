// Chooses a file's reader, and turns its nodes into parts and attachments.
#include "touchstone/model_file.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "core/files.hpp"
#include "core/float_environment.hpp"
#include "core/naming_file.hpp"
#include "formats/models/asset.hpp"
#include "formats/models/markers.hpp"
#include "model/placing.hpp"

namespace touchstone {
namespace {

// From the file's frame to ours, and back.
constexpr Mat3 half_turn{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}};

// The scale of a matrix that does no more than turn and scale evenly.
std::optional<float> even_scale(const Mat3& matrix) {
  const float scale = length(matrix.x);
  if (!std::isnormal(scale) || mirrors(matrix)) return std::nullopt;
  const Mat3 axes = matrix * (1 / scale);
  const Mat3 products = transpose(axes) * axes;
  const Mat3 identity;
  const float error = length(products.x - identity.x) + length(products.y - identity.y) +
                      length(products.z - identity.z);
  return error < 1e-4F ? std::optional(scale) : std::nullopt;
}

// A node's matrix, shared between its mesh's vertices and its part.
struct Placing {
  Mat3 baked{};
  Mat3 orientation{};
  float scale = 1;
};

// Nodes that only turn and scale a mesh evenly share it; any other transform is baked in.
Placing placing_of(const AssetNode& node) {
  const Mat3 matrix = half_turn * node.transform.orientation;
  const std::optional<float> scale = even_scale(matrix);
  return scale ? Placing{half_turn, matrix * half_turn * (1 / *scale), *scale} : Placing{matrix};
}

// One of the asset's meshes, and the bits of the matrix that is baked into it.
using MeshKey = std::pair<std::size_t, std::array<std::uint32_t, 9>>;

MeshKey key_of(const AssetNode& node, const Placing& placing) {
  return {*node.mesh, std::bit_cast<MeshKey::second_type>(placing.baked)};
}

// The reader has counted the first that is built of each mesh.
void count_further_meshes(const Asset& asset, ModelBudget& budget) {
  std::set<MeshKey> keys;
  std::set<std::size_t> meshes;
  for (const AssetNode& node : asset.nodes) {
    if (!node.mesh || !keys.insert(key_of(node, placing_of(node))).second) continue;
    if (meshes.insert(*node.mesh).second) continue;
    for (const AssetPrimitive& primitive : asset.meshes[*node.mesh]) {
      budget.count_stored(primitive.size());
    }
  }
}

class Assembler {
 public:
  Assembler(const Asset& asset, std::vector<Material> materials, bool markers)
      : asset_(asset), materials_(std::move(materials)), markers_(markers) {}

  ImportedModel assemble() && {
    for (const AssetNode& node : asset_.nodes) {
      try {
        add(node);
      } catch (const Error& error) {
        throw Error(fmt::format("\"{}\": {}", node.name, error.what()));
      }
    }
    if (data_.parts.empty()) throw Error("the file holds nothing to draw");
    for (auto& [owner, attachment] : attachments_) {
      Part& part = data_.parts[owner.value_or(0)];
      attachment.place.position = attachment.place.position - part.origin;
      part.attachments.push_back(std::move(attachment));
    }
    return {std::move(data_), triangles_};
  }

 private:
  using PartIndex = std::optional<std::size_t>;

  void add(const AssetNode& node) {
    const PartIndex above = node.parent ? nearest_part_[*node.parent] : std::nullopt;
    nearest_part_.push_back(above);
    if (!is_finite(node.transform.position) || !is_finite(node.transform.orientation)) {
      throw Error("its transform is past the range of a float");
    }
    const bool has_geometry = node.mesh && !asset_.meshes[*node.mesh].empty();
    const bool may_mark = markers_ && (has_geometry || node.leaf);
    if (const auto marker = may_mark ? parse_marker(node.name) : std::nullopt) {
      if (marker->kind) attachments_.emplace_back(above, attachment_for(*marker, node));
    } else if (has_geometry) {
      nearest_part_.back() = data_.parts.size();
      data_.parts.push_back(part_for(node, above));
      for (const AssetPrimitive& primitive : asset_.meshes[*node.mesh]) {
        if (primitive.topology == Topology::triangles) triangles_ += primitive.indices.size() / 3;
      }
    }
  }

  Part part_for(const AssetNode& node, PartIndex parent) {
    const Placing placing = placing_of(node);
    MeshRef& mesh = meshes_[key_of(node, placing)];
    if (!mesh) mesh = build_mesh(asset_.meshes[*node.mesh], placing.baked, materials_);
    return {.name = node.name,
            .parent = parent,
            .origin = half_turn * node.transform.position,
            .levels = {{mesh}},
            .mesh_orientation = placing.orientation,
            .mesh_scale = placing.scale};
  }

  // Its position is still in the model's frame.
  [[nodiscard]] Attachment attachment_for(const Marker& marker, const AssetNode& node) const {
    BoxBuilder box;
    const auto add_point = [&](Vec3 point) {
      box.add(half_turn * within(node.transform, {point}).position);
    };
    if (node.mesh && !asset_.meshes[*node.mesh].empty()) {
      for (const AssetPrimitive& primitive : asset_.meshes[*node.mesh]) {
        for (const Vec3 position : primitive.positions) add_point(position);
      }
    } else {
      for (int corner = 0; corner < 8; ++corner) {
        const auto side = [&](int axis) { return (corner >> axis & 1) != 0 ? 1.0F : -1.0F; };
        add_point({side(0), side(1), side(2)});
      }
    }
    Attachment attachment{
        .kind = *marker.kind, .id = marker.id, .size = box.half_extents(), .place = {box.middle()}};
    if (attachment.kind == AttachmentKind::glow) attachment.size.z = -attachment.size.z;
    return attachment;
  }

  const Asset& asset_;
  std::vector<Material> materials_;
  bool markers_;
  ModelData data_;
  std::uint64_t triangles_ = 0;
  std::vector<PartIndex> nearest_part_;  // For each node so far: itself, or an ancestor.
  std::vector<std::pair<PartIndex, Attachment>> attachments_;
  std::map<MeshKey, MeshRef> meshes_;
};

Asset read_asset(const std::filesystem::path& file, const ImportOptions& options) {
  if (!is_model_file(file)) throw Error("expected a .gltf, .glb or .obj file");
  ModelBudget budget(options.textures.limits);
  const auto read = lowercase_extension(file) == ".obj" ? read_obj : read_gltf;
  Asset asset = read(file, options, budget);
  count_further_meshes(asset, budget);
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
    ImportedModel model =
        Assembler(asset, load_materials(asset, options), options.markers).assemble();
    std::set<std::string_view> said;
    for (const std::string& warning : asset.warnings) {
      if (!said.insert(warning).second) continue;
      model.warnings.push_back(with_file_name(file, warning));
    }
    return model;
  });
}

ModelRef load_model(const std::filesystem::path& file, const ImportOptions& options) {
  return naming_file(file, [&] { return Model::create(import_model(file, options).data); });
}

}  // namespace touchstone
