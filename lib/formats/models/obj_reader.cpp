// Sorts an OBJ file's elements into objects and materials, and welds their corners into vertices.
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "formats/models/asset.hpp"
#include "formats/models/obj_file.hpp"
#include "formats/models/obj_materials.hpp"
#include "model/polygons.hpp"
#include "scene/vector_math.hpp"

namespace touchstone {
namespace {

using Corner = tinyobj::index_t;

std::span<Corner> corners_of(ObjFile& obj, const ObjElement& element) {
  return std::span(obj.corners).subspan(element.first, element.count);
}

void list_positions(std::span<const Corner> corners, std::vector<std::uint32_t>& positions) {
  positions.clear();
  for (const Corner& corner : corners) positions.push_back(corner.vertex_index);
}

// A face outside any smoothing group is flat; within one, faces share the normal at each position.
void add_missing_normals(ObjFile& obj) {
  const auto given = static_cast<int>(obj.normals.size());
  const auto lacks_one = [&](const Corner& corner) {
    return corner.normal_index < 0 ||
           (corner.normal_index < given && obj.normals[corner.normal_index] == Vec3{});
  };
  std::unordered_map<std::uint64_t, int> smoothed;
  std::vector<std::uint32_t> positions;
  for (const ObjElement& face : obj.elements) {
    const std::span<Corner> corners = corners_of(obj, face);
    if (face.topology != Topology::triangles || std::ranges::none_of(corners, lacks_one)) continue;
    list_positions(corners, positions);
    const Vec3 normal = polygon_normal(obj.positions, positions);
    if (face.smoothing_group == 0) obj.normals.push_back(normal);
    for (Corner& corner : corners) {
      if (!lacks_one(corner)) continue;
      const auto count = static_cast<int>(obj.normals.size());
      if (face.smoothing_group == 0) {
        corner.normal_index = count - 1;
        continue;
      }
      const std::uint64_t key = std::uint64_t{face.smoothing_group} << 32 | corner.vertex_index;
      corner.normal_index = smoothed.try_emplace(key, count).first->second;
      if (corner.normal_index == count) obj.normals.emplace_back();
      obj.normals[corner.normal_index] = obj.normals[corner.normal_index] + normal;
    }
  }
}

// OBJ has no word for sides. An object is given backs unless it is closed and faces outward: each
// edge is then also walked the other way, so that a hash of the edges cancels.
class Enclosure {
 public:
  void add(const ObjFile& obj, std::span<const Corner> face) {
    const Vec3 first = obj.positions[face.front().vertex_index];
    if (!origin_) origin_ = first;
    for (std::size_t i = 0; i < face.size(); ++i) {
      const int from = face[i].vertex_index;
      const int to = face[i + 1 == face.size() ? 0 : i + 1].vertex_index;
      open_edges_ += hash(from, to) - hash(to, from);
      volume_ +=
          dot(first - *origin_, cross(obj.positions[from] - first, obj.positions[to] - first));
    }
  }

  [[nodiscard]] bool is_solid() const { return open_edges_ == 0 && volume_ > 0; }

 private:
  static std::uint64_t hash(std::uint64_t from, std::uint64_t to) {
    std::uint64_t bits = (from << 32 | to) * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93;
    return bits ^ bits >> 32;
  }

  std::optional<Vec3> origin_;
  std::uint64_t open_edges_ = 0;
  double volume_ = 0;
};

// Gives equal corners of one primitive the same vertex.
class Welder {
 public:
  explicit Welder(std::size_t positions) : latest_(positions, none) {}

  void start_primitive() {
    for (const Made& made : made_) latest_[made.corner.vertex_index] = none;
    made_.clear();
  }

  // Only the latest few at a position are compared, so that a pole of many faces stays quick.
  std::uint32_t vertex_for(const Corner& corner) {
    std::uint32_t& latest = latest_[corner.vertex_index];
    std::uint32_t at = latest;
    for (int tries = 0; at != none && tries < 8; ++tries, at = made_[at].earlier) {
      const Corner& made = made_[at].corner;
      if (made.normal_index == corner.normal_index &&
          made.texcoord_index == corner.texcoord_index) {
        return at;
      }
    }
    made_.push_back({corner, latest});
    return latest = static_cast<std::uint32_t>(made_.size() - 1);
  }

  [[nodiscard]] std::size_t size() const { return made_.size(); }
  [[nodiscard]] const Corner& corner(std::size_t vertex) const { return made_[vertex].corner; }

 private:
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
  struct Made {
    Corner corner;
    std::uint32_t earlier;
  };
  std::vector<std::uint32_t> latest_;
  std::vector<Made> made_;
};

class PrimitiveBuilder {
 public:
  explicit PrimitiveBuilder(ObjFile& obj) : obj_(obj), welder_(obj.positions.size()) {}

  AssetPrimitive build(std::span<const ObjElement* const> elements, const ObjMaterial& material) {
    AssetPrimitive primitive{.topology = elements.front()->topology,
                             .material = elements.front()->material};
    welder_.start_primitive();
    for (const ObjElement* element : elements) {
      try {
        add_indices(*element, primitive.indices);
      } catch (const Error& error) {
        throw Error(fmt::format("line {}: {}", element->line, error.what()));
      }
    }
    add_vertices(primitive, material);
    return primitive;
  }

 private:
  void add_indices(const ObjElement& element, std::vector<std::uint32_t>& indices) {
    const std::span<const Corner> corners = corners_of(obj_, element);
    const auto add = [&](std::size_t i) { indices.push_back(welder_.vertex_for(corners[i])); };
    if (element.topology == Topology::triangles) {
      list_positions(corners, positions_);
      triangulate(obj_.positions, positions_, triangles_);
      for (const std::uint32_t corner : triangles_) add(corner);
      return;
    }
    for (std::size_t i = 0; i < corners.size(); ++i) {
      if (element.topology == Topology::lines && i >= 2) add(i - 1);
      add(i);
    }
  }

  void add_vertices(AssetPrimitive& primitive, const ObjMaterial& source) const {
    const AssetMaterial& material = source.material;
    const bool textured = material.surface.picture || material.opacity || material.emission ||
                          material.maps.normal || material.maps.roughness || material.maps.metallic;
    primitive.positions.reserve(welder_.size());
    for (std::size_t i = 0; i < welder_.size(); ++i) {
      const Corner& corner = welder_.corner(i);
      primitive.positions.push_back(obj_.positions[corner.vertex_index]);
      if (primitive.topology == Topology::triangles) {
        primitive.normals.push_back(obj_.normals[corner.normal_index]);
      }
      if (!obj_.colors.empty()) {
        const Vec3 color = obj_.colors[corner.vertex_index];
        primitive.tints.push_back({color.x, color.y, color.z, 1});
      }
      if (!textured) continue;
      const Uv uv = corner.texcoord_index < 0 ? Uv{} : obj_.uv[corner.texcoord_index];
      primitive.uv[0].push_back({uv.u * source.uv_scale.x + source.uv_offset.x,
                                 1 - (uv.v * source.uv_scale.y + source.uv_offset.y)});
    }
    if (material.emission) primitive.uv[1] = primitive.uv[0];
  }

  ObjFile& obj_;
  Welder welder_;
  std::vector<std::uint32_t> positions_;
  std::vector<std::uint32_t> triangles_;
};

}  // namespace

Asset read_obj(const std::filesystem::path& file, const ImportOptions& options,
               ModelBudget& budget) {
  ObjFile obj = read_obj_file(file, budget);
  add_missing_normals(obj);
  Asset asset{.meshes = std::vector<AssetMesh>(obj.objects.size()),
              .warnings = std::move(obj.warnings)};
  const std::vector<ObjMaterial> materials =
      read_obj_materials(file, obj, options.material_maps, asset.warnings);

  std::map<std::tuple<std::uint32_t, std::uint32_t, Topology>, std::vector<const ObjElement*>> runs;
  std::vector<Enclosure> enclosures(obj.objects.size());
  for (const ObjElement& element : obj.elements) {
    runs[{element.object, element.material, element.topology}].push_back(&element);
    if (element.topology == Topology::triangles) {
      enclosures[element.object].add(obj, corners_of(obj, element));
    }
  }
  PrimitiveBuilder builder(obj);
  for (const auto& [key, elements] : runs) {
    const ObjElement& first = *elements.front();
    AssetMesh& mesh = asset.meshes[first.object];
    mesh.push_back(builder.build(elements, materials[first.material]));
    mesh.back().double_sided = !enclosures[first.object].is_solid();
    budget.count_stored(mesh.back().size());
    budget.count_drawn(mesh.back().size(), 1);
    budget.count_memory(1, obj.objects[first.object].size());
  }

  for (std::size_t i = 0; i < obj.objects.size(); ++i) {
    if (asset.meshes[i].empty()) continue;
    asset.nodes.push_back({.name = obj.objects[i], .transform = {obj.origin}, .mesh = i});
  }
  for (const ObjMaterial& material : materials) asset.materials.push_back(material.material);
  return asset;
}

}  // namespace touchstone
