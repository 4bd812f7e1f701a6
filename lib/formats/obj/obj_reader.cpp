// Sorts an OBJ file's elements into objects and materials, and welds their corners into vertices.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "core/vector_math.hpp"
#include "formats/models/readers.hpp"
#include "formats/obj/obj_file.hpp"
#include "formats/obj/obj_materials.hpp"
#include "model/asset/polygons.hpp"

namespace touchstone {
namespace {

constexpr std::uint32_t none = ObjCorner::none;

void list_positions(std::span<const ObjCorner> corners, std::vector<std::uint32_t>& positions) {
  positions.clear();
  for (const ObjCorner& corner : corners) positions.push_back(corner.position);
}

// A face outside any smoothing group is flat; within one, faces share the normal at each position.
class NormalMaker {
 public:
  explicit NormalMaker(ObjFile& obj) : obj_(obj), given_(obj.normals.size()) {}

  void add_missing(std::span<ObjCorner> face, std::uint32_t smoothing_group) {
    const auto lacks_one = [&](const ObjCorner& corner) {
      return corner.normal == none ||
             (corner.normal < given_ && obj_.normals[corner.normal] == Vec3{});
    };
    if (std::ranges::none_of(face, lacks_one)) return;
    list_positions(face, positions_);
    const Vec3 normal = polygon_normal(obj_.positions, positions_);
    const std::uint32_t flat = smoothing_group == 0 ? append(normal) : none;
    for (ObjCorner& corner : face) {
      if (!lacks_one(corner)) continue;
      corner.normal = flat;
      if (smoothing_group == 0) continue;
      std::uint32_t& shared = shared_at(corner.position, smoothing_group);
      if (shared == none) shared = append({});
      corner.normal = shared;
      obj_.normals[shared] = obj_.normals[shared] + normal;
    }
  }

 private:
  struct Shared {
    std::uint32_t group = 0;
    std::uint32_t normal = none;
  };

  std::uint32_t append(Vec3 normal) {
    obj_.normals.push_back(normal);
    return static_cast<std::uint32_t>(obj_.normals.size() - 1);
  }

  std::uint32_t& shared_at(std::uint32_t position, std::uint32_t group) {
    first_groups_.resize(obj_.positions.size());
    Shared& first = first_groups_[position];
    if (first.group == 0) first.group = group;
    if (first.group == group) return first.normal;
    return other_groups_.try_emplace(std::uint64_t{group} << 32 | position, none).first->second;
  }

  ObjFile& obj_;
  std::size_t given_;
  std::vector<std::uint32_t> positions_;
  std::vector<Shared> first_groups_;  // Of each position; most are in no other.
  std::unordered_map<std::uint64_t, std::uint32_t> other_groups_;
};

// OBJ has no word for sides. An object is given backs unless it is closed and faces outward: each
// edge is then also walked the other way, so that a hash of the edges cancels.
class Enclosure {
 public:
  void add(std::span<const Vec3> positions, std::span<const ObjCorner> face) {
    const Vec3 first = positions[face.front().position];
    if (!origin_) origin_ = first;
    for (std::size_t i = 0; i < face.size(); ++i) {
      const std::uint32_t from = face[i].position;
      const std::uint32_t to = face[i + 1 == face.size() ? 0 : i + 1].position;
      open_edges_ += hash(from, to) - hash(to, from);
      volume_ += dot(first - *origin_, cross(positions[from] - first, positions[to] - first));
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

// Gives every corner of a face its normal, and returns an Enclosure for each object.
std::vector<Enclosure> study_faces(ObjFile& obj) {
  NormalMaker normals(obj);
  std::vector<Enclosure> enclosures(obj.objects.size());
  for (const ObjSection& section : obj.sections) {
    if (section.style.topology != Topology::triangles) continue;
    for (const ObjElement& face : obj.elements_of(section)) {
      normals.add_missing(obj.corners_of(face), section.style.smoothing_group);
      enclosures[section.style.object].add(obj.positions, obj.corners_of(face));
    }
  }
  return enclosures;
}

// A primitive that has its indices, and for each vertex one of the file's corners.
struct Welded {
  std::uint32_t object = 0;
  AssetPrimitive primitive{};
  std::vector<std::uint32_t> corners{};
};

// Gives equal corners of one primitive the same vertex.
class Welder {
 public:
  explicit Welder(ObjFile& obj) : obj_(obj), latest_(obj.positions.size(), none) {}

  Welded weld(std::span<const ObjSection* const> sections) {
    const ObjStyle& style = sections.front()->style;
    Welded welded{style.object, {.topology = style.topology, .material = style.material}};
    for (const ObjSection* section : sections) {
      for (const ObjElement& element : obj_.elements_of(*section)) add(element, welded);
    }
    for (const std::uint32_t corner : welded.corners) latest_[obj_.corners[corner].position] = none;
    earlier_.clear();
    return welded;
  }

 private:
  void add(const ObjElement& element, Welded& welded) {
    const auto add_corner = [&](std::uint32_t i) {
      welded.primitive.indices.push_back(vertex_for(element.first + i, welded.corners));
    };
    const Topology topology = welded.primitive.topology;
    if (topology == Topology::triangles && element.count > 3) {
      list_positions(obj_.corners_of(element), positions_);
      try {
        triangulate(obj_.positions, positions_, triangles_);
      } catch (const Error& error) {
        throw Error(fmt::format("line {}: {}", element.line, error.what()));
      }
      std::ranges::for_each(triangles_, add_corner);
      return;
    }
    for (std::uint32_t i = 0; i < element.count; ++i) {
      if (topology == Topology::lines && i >= 2) add_corner(i - 1);
      add_corner(i);
    }
  }

  // Only the latest few at a position are compared, so that a pole of many faces stays quick.
  std::uint32_t vertex_for(std::uint32_t index, std::vector<std::uint32_t>& made) {
    const ObjCorner& corner = obj_.corners[index];
    std::uint32_t& latest = latest_[corner.position];
    std::uint32_t at = latest;
    for (int tries = 0; at != none && tries < 8; ++tries, at = earlier_[at]) {
      const ObjCorner& other = obj_.corners[made[at]];
      if (other.normal == corner.normal && other.uv == corner.uv) return at;
    }
    made.push_back(index);
    earlier_.push_back(latest);
    return latest = static_cast<std::uint32_t>(made.size() - 1);
  }

  ObjFile& obj_;
  std::vector<std::uint32_t> latest_;   // For each position, the last vertex made from it.
  std::vector<std::uint32_t> earlier_;  // For each vertex, the one made before from the same.
  std::vector<std::uint32_t> positions_;
  std::vector<std::uint32_t> triangles_;
};

// A primitive for each object, material and topology.
std::vector<Welded> weld_primitives(ObjFile& obj, ModelBudget& budget) {
  std::map<std::tuple<std::uint32_t, std::uint32_t, Topology>, std::vector<const ObjSection*>>
      sorted;
  for (const ObjSection& section : obj.sections) {
    const ObjStyle& style = section.style;
    sorted[{style.object, style.material, style.topology}].push_back(&section);
  }
  Welder welder(obj);
  std::vector<Welded> primitives;
  for (const auto& [key, sections] : sorted) {
    primitives.push_back(welder.weld(sections));
    budget.count_memory(1, obj.objects[primitives.back().object].size());
  }
  return primitives;
}

// One kind of value at a time, each freed once it is copied, so that no more is ever held twice.
void fill_vertices(ObjFile obj, std::span<const ObjMaterial> materials, std::span<Welded> all) {
  const auto fill = [&](const Welded& welded, auto& values, auto value_at) {
    values.reserve(welded.corners.size());
    for (const std::uint32_t i : welded.corners) values.push_back(value_at(obj.corners[i]));
  };
  obj.elements = std::vector<ObjElement>();
  for (const auto positions = std::move(obj.positions); Welded & welded : all) {
    fill(welded, welded.primitive.positions, [&](ObjCorner c) { return positions[c.position]; });
  }
  for (const auto normals = std::move(obj.normals); Welded & welded : all) {
    if (welded.primitive.topology != Topology::triangles) continue;
    fill(welded, welded.primitive.normals, [&](ObjCorner c) { return normals[c.normal]; });
  }
  for (const auto colors = std::move(obj.colors); Welded & welded : all) {
    if (colors.empty()) break;
    fill(welded, welded.primitive.tints, [&](ObjCorner c) {
      const auto [r, g, b] = colors[c.position];
      return Color{r, g, b, 1};
    });
  }
  for (Welded& welded : all) {
    const ObjMaterial& source = materials[welded.primitive.material];
    if (!source.placing) continue;
    const MtlPlacing placing = *source.placing;
    fill(welded, welded.primitive.uv[0], [&](ObjCorner c) {
      const Uv uv = c.uv == none ? Uv{} : obj.uv[c.uv];
      return Uv{uv.u * placing.scale.x + placing.offset.x,
                1 - (uv.v * placing.scale.y + placing.offset.y)};
    });
    if (source.material.emission) welded.primitive.uv[1] = welded.primitive.uv[0];
  }
}

}  // namespace

Asset read_obj(const std::filesystem::path& file, const ImportOptions& options,
               ModelBudget& budget) {
  ObjFile obj = read_obj_file(file, budget);
  Asset asset{.meshes = std::vector<AssetMesh>(obj.objects.size()),
              .warnings = std::move(obj.warnings)};
  const std::vector<ObjMaterial> materials =
      read_obj_materials(file, obj, options.material_maps, asset.warnings);
  for (const ObjMaterial& material : materials) asset.materials.push_back(material.material);

  const std::vector<Enclosure> enclosures = study_faces(obj);
  std::vector<Welded> primitives = weld_primitives(obj, budget);
  for (const Welded& welded : primitives) {
    if (!asset.nodes.empty() && asset.nodes.back().mesh == welded.object) continue;
    asset.nodes.push_back(
        {.name = obj.objects[welded.object], .transform = {obj.origin}, .mesh = welded.object});
  }
  fill_vertices(std::move(obj), materials, primitives);
  for (Welded& welded : primitives) {
    welded.primitive.double_sided = !enclosures[welded.object].is_solid();
    budget.count_stored(welded.primitive.size());
    budget.count_drawn(welded.primitive.size(), 1);
    asset.meshes[welded.object].push_back(std::move(welded.primitive));
  }
  return asset;
}

}  // namespace touchstone
