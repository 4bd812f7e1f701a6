#include "formats/gltf/gltf_primitives.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "core/vector_math.hpp"

namespace touchstone::gltf {
namespace {

using Indices = std::vector<std::uint32_t>;

Indices read_corners(const PrimitiveSource& source) {
  const Accessor* indices = source.indices();
  const std::size_t vertices = source.positions().count;
  Indices corners(indices != nullptr ? indices->count : vertices);
  std::iota(corners.begin(), corners.end(), 0);
  if (indices == nullptr) return corners;
  for (std::uint32_t& corner : corners) {
    corner = indices->whole(corner);
    if (corner >= vertices) {
      source.json().fail(fmt::format("index {} is past its {} vertices", corner, vertices));
    }
  }
  return corners;
}

PrimitiveSize count_primitives(Mode mode, std::size_t corners) {
  const auto beyond = [&](std::size_t first) { return corners - std::min(corners, first); };
  switch (mode) {
    case Mode::points:
      return {Topology::points, corners};
    case Mode::lines:
      return {Topology::lines, corners / 2};
    case Mode::line_loop:
      return {Topology::lines, corners > 2 ? corners : beyond(1)};
    case Mode::line_strip:
      return {Topology::lines, beyond(1)};
    case Mode::triangles:
      return {Topology::triangles, corners / 3};
    case Mode::strip:
    case Mode::fan:
      break;
  }
  return {Topology::triangles, beyond(2)};
}

// Strips, fans and loops as separate triangles or lines.
Indices as_list(Indices corners, Mode mode, const PrimitiveSize& size) {
  if (mode == Mode::points || mode == Mode::lines || mode == Mode::triangles) {
    corners.resize(size.count * corner_count(size.topology));
    return corners;
  }
  Indices list;
  list.reserve(size.count * corner_count(size.topology));
  for (std::size_t i = 0; i < size.count; ++i) {
    if (mode == Mode::strip) {
      list.insert(list.end(), {corners[i], corners[i + 1 + i % 2], corners[i + 2 - i % 2]});
    } else if (mode == Mode::fan) {
      list.insert(list.end(), {corners[i + 1], corners[i + 2], corners[0]});
    } else {
      list.insert(list.end(), {corners[i], corners[(i + 1) % corners.size()]});
    }
  }
  return list;
}

// Renumbers `indices` from 0, and returns the file's vertex for each new one. Primitives may share
// one huge accessor, so the work must stay in proportion to their own indices.
Indices gather_vertices(Indices& indices, bool unshared) {
  const auto [least, most] = std::ranges::minmax(indices);
  Indices vertices;
  if (unshared || most - least > 8 * indices.size()) {
    vertices = indices;
    std::iota(indices.begin(), indices.end(), 0);
    return vertices;
  }
  constexpr std::uint32_t unseen = std::numeric_limits<std::uint32_t>::max();
  Indices renumbered(std::size_t{most - least} + 1, unseen);
  for (std::uint32_t& index : indices) {
    std::uint32_t& number = renumbered[index - least];
    if (number == unseen) {
      number = static_cast<std::uint32_t>(vertices.size());
      vertices.push_back(index);
    }
    index = number;
  }
  return vertices;
}

// Reads attributes for the vertices that a primitive uses. One that is absent gives no values.
class VertexReader {
 public:
  VertexReader(const PrimitiveSource& source, Indices vertices)
      : source_(source), count_(source.positions().count), vertices_(std::move(vertices)) {}

  [[nodiscard]] std::vector<Vec3> vectors(std::string_view name) const {
    return vectors_of(source_.attribute({name, {3}, count_}));
  }

  [[nodiscard]] MorphTarget target(const Field& target) const {
    return {vectors_of(source_.attribute_in(target, {"POSITION", {3}, count_})),
            vectors_of(source_.attribute_in(target, {"NORMAL", {3}, count_}))};
  }

  [[nodiscard]] std::vector<Uv> coordinates(const UvMapping& mapping) const {
    const Accessor* set = source_.attribute({fmt::format("TEXCOORD_{}", mapping.set), {2}, count_});
    if (set == nullptr) return {};
    return each([&](std::uint32_t vertex) {
      const Vec2 uv = mapping.across * set->number(vertex, 0) +
                      mapping.down * set->number(vertex, 1) + mapping.offset;
      return is_finite(uv) ? Uv{uv.x, uv.y} : Uv{};
    });
  }

  [[nodiscard]] std::vector<Color> colors(bool with_alpha) const {
    const Accessor* found = source_.attribute({"COLOR_0", {3, 4}, count_});
    if (found == nullptr) return {};
    Accessor set = *found;
    set.type.normalized = true;  // Colors always are, though some writers forget to say so.
    return each([&](std::uint32_t vertex) {
      const Vec3 rgb = set.vec3(vertex);
      const float alpha = with_alpha && set.type.components == 4 ? set.number(vertex, 3) : 1;
      return encode_color({rgb.x, rgb.y, rgb.z, alpha});
    });
  }

  [[nodiscard]] std::vector<Influence> influences() const {
    const auto find = [&](std::string_view name, std::size_t set) {
      return source_.attribute({fmt::format("{}_{}", name, set), {4}, count_});
    };
    std::vector<std::pair<const Accessor*, const Accessor*>> sets;
    while (const Accessor* joints = find("JOINTS", sets.size())) {
      const Accessor* weights = find("WEIGHTS", sets.size());
      if (weights == nullptr) source_.json().fail("expected WEIGHTS with each set of JOINTS");
      sets.emplace_back(joints, weights);
    }
    std::vector<Influence> influences;
    influences.reserve(vertices_.size() * sets.size() * 4);
    for (const std::uint32_t vertex : vertices_) {
      for (const auto& [joints, weights] : sets) {
        for (int k = 0; k < 4; ++k) {
          influences.push_back({joints->whole(vertex, k), weights->number(vertex, k)});
        }
      }
    }
    return influences;
  }

 private:
  template <typename Read>
  [[nodiscard]] std::vector<std::invoke_result_t<Read, std::uint32_t>> each(Read read) const {
    std::vector<std::invoke_result_t<Read, std::uint32_t>> values(vertices_.size());
    std::ranges::transform(vertices_, values.begin(), read);
    return values;
  }

  [[nodiscard]] std::vector<Vec3> vectors_of(const Accessor* accessor) const {
    if (accessor == nullptr) return {};
    return each([&](std::uint32_t vertex) { return accessor->vec3(vertex); });
  }

  const PrimitiveSource& source_;
  std::size_t count_;
  Indices vertices_;
};

// glTF asks for flat shading where there are no normals.
bool is_flat(Topology topology, const PrimitiveSource& source) {
  return topology == Topology::triangles && !find_reference(source.json()["attributes"], "NORMAL");
}

std::vector<MorphTarget> read_targets(const PrimitiveSource& source, const VertexReader& reader,
                                      std::vector<std::string>& warnings) {
  std::vector<MorphTarget> targets;
  for (const Field& target : source.json().elements_of("targets")) {
    targets.push_back(reader.target(target));
    for (const Member& member : target.members()) {
      if (!member.key.starts_with("COLOR_") && !member.key.starts_with("TEXCOORD_")) continue;
      warnings.push_back(fmt::format("morph targets do not change {}", member.key));
    }
  }
  return targets;
}

}  // namespace

PrimitiveSize measure_primitive(const PrimitiveSource& source) {
  const std::uint64_t vertices = source.positions().count;
  const Accessor* indices = source.indices();
  PrimitiveSize size =
      count_primitives(source.mode(), indices != nullptr ? indices->count : vertices);
  const std::uint64_t corners = size.count * corner_count(size.topology);
  size.vertices = is_flat(size.topology, source) ? corners : std::min(corners, vertices);
  size.attributes = source.json()["attributes"].members().size();
  return size;
}

ReadPrimitive read_primitive(const PrimitiveSource& source, const ReadMaterial& material,
                             MeshUses uses, std::vector<std::string>& warnings) {
  const PrimitiveSize size = measure_primitive(source);
  AssetPrimitive primitive{.topology = size.topology,
                           .double_sided = material.double_sided,
                           .indices = as_list(read_corners(source), source.mode(), size)};
  const VertexReader reader(source,
                            gather_vertices(primitive.indices, is_flat(size.topology, source)));
  primitive.positions = reader.vectors("POSITION");
  if (!std::ranges::all_of(primitive.positions, [](Vec3 point) { return is_finite(point); })) {
    source.json().fail("a POSITION is not finite");
  }
  primitive.normals = reader.vectors("NORMAL");
  primitive.tints = reader.colors(uses_alpha(material.material.surface.pass));
  for (std::size_t pass = 0; pass < material.mappings.size(); ++pass) {
    const std::optional<UvMapping>& mapping = material.mappings.at(pass);
    if (!mapping) continue;
    primitive.uv.at(pass) = reader.coordinates(*mapping);
    if (primitive.uv.at(pass).empty()) {
      warnings.push_back(
          fmt::format("material \"{}\" is used without the TEXCOORD_{} that it needs",
                      material.material.name, mapping->set));
    }
  }
  Deformer deformer;
  if (uses.morphed) deformer.targets = read_targets(source, reader, warnings);
  if (uses.skinned) deformer.influences = reader.influences();
  return {std::move(primitive), std::move(deformer)};
}

}  // namespace touchstone::gltf
