// Walks face records into polygons and groups, and gives levels their morph targets.
#include "touchstone/faces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/float_environment.hpp"
#include "model/placing.hpp"

namespace touchstone {
namespace {

constexpr float least_fan_cosine = 0.999F;

// Without its texture.
Pass first_pass(FaceMode mode) {
  switch (mode) {
    case FaceMode::solid:
    case FaceMode::wire:
      return {.uv = UvSource::none};
    case FaceMode::solid_added:
      return {.uv = UvSource::none, .blend = blend::add};
    case FaceMode::unlit:
      return {.lit = false};
    case FaceMode::unlit_added:
      return {.lit = false, .blend = blend::add};
    case FaceMode::unlit_blended:
      return {.lit = false, .blend = blend::alpha};
    case FaceMode::light_mapped:
    case FaceMode::highlighted:
      return {};
    case FaceMode::lit_added:
    case FaceMode::lit_added_too:
      return {.blend = blend::add};
  }
  return {.uv = UvSource::none, .lit = false};
}

Material material_of(const Face& face, std::span<const FaceMaterial> materials,
                     FaceOptions options) {
  Material material{.first = first_pass(face.mode)};
  if (material.first.uv == UvSource::none) return material;
  if (face.material >= materials.size()) {
    throw Error(fmt::format("expected one of {} materials, found material {}", materials.size(),
                            face.material));
  }
  const FaceMaterial& source = materials[face.material];
  if (!source.texture) throw Error(fmt::format("material {} has no texture", face.material));
  material.first.texture = source.texture;
  material.maps = source.maps;
  if (!options.light_maps) return material;

  if (face.mode == FaceMode::highlighted) {
    material.second = {.texture = highlight_texture(face.sub_mode & 7),
                       .uv = UvSource::generated,
                       .blend = blend::add};
  } else if (face.mode == FaceMode::light_mapped && options.light_mapped) {
    if (!source.light_map) throw Error(fmt::format("material {} has no light map", face.material));
    material.second = {.texture = source.light_map, .lit = false, .blend = blend::add};
  }
  return material;
}

PolygonKind kind_of(FaceEncoding encoding) {
  constexpr std::array kinds{PolygonKind::plain, PolygonKind::fan, PolygonKind::strip_even,
                             PolygonKind::strip_odd};
  return kinds.at(static_cast<std::size_t>(encoding));
}

class FaceWalker {
 public:
  FaceWalker(const FaceLevel& level, FaceOptions options) : level_(level), options_(options) {}

  MeshData walk() && {
    mesh_.positions = level_.positions;
    mesh_.normals = level_.normals;
    mesh_.groups.clear();
    for (; at_ < level_.faces.size(); ++at_) {
      try {
        add_face();
      } catch (const Error& error) {
        throw Error(fmt::format("faces[{}]: {}", at_, error.what()));
      }
    }
    // Past the last group they are never drawn, but the budget counts them.
    mesh_.polygons.insert(mesh_.polygons.end(), wire_triangles_.begin(), wire_triangles_.end());
    mesh_.uv[1] = mesh_.uv[0];
    return std::move(mesh_);
  }

 private:
  void add_face() {
    const Face& face = level_.faces[at_];
    join_or_start_group(face);
    Polygon polygon{.first = corner_count(), .bias = face.bias / 3, .flags = face.flags};
    for (std::size_t corner = 0; corner < 3; ++corner) add_corner(face, corner);

    if (face.mode == FaceMode::wire) return add_wires(face, polygon);
    if (starts_flat_fan()) {
      for (std::uint32_t i = 0; i < face.remaining; ++i) add_corner(level_.faces[++at_], 2);
      polygon.count += face.remaining;
    } else {
      polygon.kind = kind_of(face.encoding);
      polygon.continues = face.remaining;
    }
    add_polygon(polygon);
  }

  void join_or_start_group(const Face& face) {
    const auto key = std::tuple(face.mode, face.sub_mode, face.material);
    if (group_key_ == key) return;
    group_key_ = key;
    mesh_.groups.push_back({material_of(face, level_.materials, options_), 0});
  }

  [[nodiscard]] bool starts_flat_fan() const {
    const std::span faces(level_.faces);
    const Face& face = faces[at_];
    if (face.encoding != FaceEncoding::fan || face.remaining >= faces.size() - at_) return false;
    if (at_ > 0 && faces[at_ - 1].remaining != 0) return false;
    return std::ranges::all_of(faces.subspan(at_ + 1, face.remaining), [&](const Face& follower) {
      return dot(follower.normal, face.normal) >= least_fan_cosine;
    });
  }

  void add_wires(const Face& face, const Polygon& triangle) {
    const Vec3 a = level_.positions[face.vertices[0]];
    Vec3 normal =
        unit(cross(level_.positions[face.vertices[1]] - a, level_.positions[face.vertices[2]] - a));
    if (face.encoding == FaceEncoding::strip_odd) normal = -normal;

    Polygon line = triangle;
    line.count = 2;
    line.kind = PolygonKind::lines;
    line.plane = Plane{normal, dot(normal, a)};
    for (std::size_t corner = 0; corner < 3; ++corner) {
      if ((face.edge_mask >> corner & 1) != 0) continue;
      line.first = corner_count();
      add_corner(face, corner);
      add_corner(face, (corner + 1) % 3);
      add_polygon(line);
    }
    wire_triangles_.push_back(triangle);
  }

  void add_corner(const Face& face, std::size_t corner) {
    const std::uint32_t vertex = face.vertices.at(corner);
    if (vertex >= level_.positions.size()) {
      throw Error(fmt::format("expected one of {} vertices, found vertex {}",
                              level_.positions.size(), vertex));
    }
    mesh_.indices.push_back(vertex);
    mesh_.uv[0].push_back(face.uv.at(corner));
  }

  void add_polygon(const Polygon& polygon) {
    mesh_.polygons.push_back(polygon);
    ++mesh_.groups.back().polygons;
  }

  [[nodiscard]] std::uint32_t corner_count() const {
    return static_cast<std::uint32_t>(mesh_.indices.size());
  }

  const FaceLevel& level_;
  FaceOptions options_;
  std::size_t at_ = 0;
  std::optional<std::tuple<FaceMode, std::uint8_t, std::uint32_t>> group_key_;
  MeshData mesh_;
  std::vector<Polygon> wire_triangles_;
};

MeshRef with_morph_targets(const Mesh& mesh, const FaceLevel& level, const MeshData& next) {
  if (level.counterparts.size() > level.positions.size()) {
    throw Error(fmt::format("expected at most {} counterparts, found {}", level.positions.size(),
                            level.counterparts.size()));
  }
  MeshData data = editable_copy(mesh);
  data.morph_positions = data.positions;
  data.morph_normals = data.normals;
  for (std::size_t i = 0; i < level.counterparts.size(); ++i) {
    const std::optional<std::uint32_t> match = level.counterparts[i];
    if (!match) continue;
    if (*match >= next.positions.size()) {
      throw Error(
          fmt::format("counterparts[{}]: expected one of the next level's {} vertices, found {}", i,
                      next.positions.size(), *match));
    }
    data.morph_positions[i] = next.positions[*match];
    data.morph_normals[i] = next.normals[*match];
  }
  return Mesh::create(std::move(data));
}

}  // namespace

std::vector<Level> build_levels(std::span<const FaceLevel> levels, FaceOptions options) {
  const FloatEnvironment environment;
  std::vector<Level> built(levels.size());
  for (std::size_t i = levels.size(); i-- > 0;) {
    try {
      MeshRef mesh = Mesh::create(FaceWalker(levels[i], options).walk());
      if (options.morph && i + 1 < levels.size()) {
        mesh = with_morph_targets(*mesh, levels[i], built[i + 1].mesh->data());
      }
      built[i] = {std::move(mesh), levels[i].until};
    } catch (const Error& error) {
      throw Error(fmt::format("levels[{}]: {}", i, error.what()));
    }
  }
  return built;
}

}  // namespace touchstone
