#include "formats/models/gltf_primitives.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "formats/models/polygons.hpp"
#include "scene/vector_math.hpp"

namespace touchstone {
namespace {

using Indices = std::vector<std::uint32_t>;

const Accessor& positions_of(Accessors& accessors, const tinygltf::Primitive& source) {
  return accessors.get(source.attributes.at("POSITION"), "POSITION", {3});
}

const Accessor* indices_of(Accessors& accessors, const tinygltf::Primitive& source) {
  if (source.indices < 0) return nullptr;
  const Accessor& indices = accessors.get(source.indices, "indices", {1});
  if (!indices.is_unsigned()) {
    throw Error(
        fmt::format("accessors[{}]: expected unsigned whole numbers as indices", source.indices));
  }
  return &indices;
}

Indices read_corners(const Accessor* indices, std::size_t vertices) {
  Indices corners(indices != nullptr ? indices->size() : vertices);
  std::iota(corners.begin(), corners.end(), 0);
  if (indices == nullptr) return corners;
  for (std::uint32_t& corner : corners) {
    corner = indices->whole(corner);
    if (corner >= vertices) {
      throw Error(fmt::format("index {} is past its {} vertices", corner, vertices));
    }
  }
  return corners;
}

// Strips, fans and loops as `count` separate triangles or lines.
Indices as_list(Indices corners, int mode, std::size_t count) {
  if (mode == TINYGLTF_MODE_POINTS) return corners;
  if (mode == TINYGLTF_MODE_LINE || mode == TINYGLTF_MODE_TRIANGLES) {
    corners.resize(count * (mode == TINYGLTF_MODE_LINE ? 2 : 3));
    return corners;
  }
  Indices list;
  for (std::size_t i = 0; i < count; ++i) {
    if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) {
      list.insert(list.end(), {corners[i], corners[i + 1 + i % 2], corners[i + 2 - i % 2]});
    } else if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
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

// Gives a face's own normal to each of its corners that has no usable one.
void mend_normals(AssetPrimitive& primitive) {
  primitive.normals.resize(primitive.positions.size());
  for (Vec3& normal : primitive.normals) {
    if (!is_finite(normal)) normal = {};
  }
  if (primitive.topology != Topology::triangles) return;
  for (std::size_t first = 0; first < primitive.indices.size(); first += 3) {
    const std::span corners = std::span(primitive.indices).subspan(first, 3);
    const auto lacks_one = [&](std::uint32_t vertex) {
      return primitive.normals[vertex] == Vec3{};
    };
    if (std::ranges::none_of(corners, lacks_one)) continue;
    const Vec3 normal = polygon_normal(primitive.positions, corners);
    for (const std::uint32_t vertex : corners) {
      if (lacks_one(vertex)) primitive.normals[vertex] = normal;
    }
  }
}

class VertexReader {
 public:
  VertexReader(Accessors& accessors, const tinygltf::Primitive& source, Indices vertices)
      : accessors_(accessors),
        source_(source),
        count_(positions_of(accessors, source).size()),
        vertices_(std::move(vertices)) {}

  // Empty if there is no such attribute.
  std::vector<Vec3> vectors(const std::string& name, std::span<const double> morph_weights) {
    const Accessor* base = find(source_.attributes, name, {3});
    if (base == nullptr) return {};
    std::vector<Vec3> values = each([&](std::uint32_t vertex) { return base->vec3(vertex); });
    for (std::size_t t = 0; t < std::min(morph_weights.size(), source_.targets.size()); ++t) {
      const auto weight = static_cast<float>(morph_weights[t]);
      const Accessor* target = weight != 0 ? find(source_.targets[t], name, {3}) : nullptr;
      for (std::size_t i = 0; target != nullptr && i < values.size(); ++i) {
        values[i] = values[i] + target->vec3(vertices_[i]) * weight;
      }
    }
    return values;
  }

  std::vector<Uv> coordinates(const UvMapping& mapping) {
    const Accessor* set = find(source_.attributes, fmt::format("TEXCOORD_{}", mapping.set), {2});
    if (set == nullptr) return {};
    return each([&](std::uint32_t vertex) {
      const Vec2 uv = mapping.across * set->number(vertex, 0) +
                      mapping.down * set->number(vertex, 1) + mapping.offset;
      return is_finite(uv) ? Uv{uv.x, uv.y} : Uv{};
    });
  }

  std::vector<Color> colors(bool with_alpha) {
    const Accessor* set = find(source_.attributes, "COLOR_0", {3, 4});
    if (set == nullptr) return {};
    return each([&](std::uint32_t vertex) {
      const Vec3 rgb = set->vec3(vertex);
      const float alpha = with_alpha && set->components() == 4 ? set->number(vertex, 3) : 1;
      return encode_color({rgb.x, rgb.y, rgb.z, alpha});
    });
  }

  void skin(std::span<const Place> joints, AssetPrimitive& primitive) {
    std::vector<std::pair<const Accessor*, const Accessor*>> sets;
    while (const Accessor* which =
               find(source_.attributes, fmt::format("JOINTS_{}", sets.size()), {4})) {
      const Accessor* weights =
          find(source_.attributes, fmt::format("WEIGHTS_{}", sets.size()), {4});
      if (weights == nullptr || !which->is_unsigned()) {
        throw Error("expected JOINTS of unsigned whole numbers, with WEIGHTS");
      }
      sets.emplace_back(which, weights);
    }
    for (std::size_t i = 0; i < vertices_.size(); ++i) {
      Blended blended;
      for (const auto& [which, weights] : sets) {
        for (int k = 0; k < 4; ++k) {
          blended.add(joints, which->whole(vertices_[i], k), weights->number(vertices_[i], k));
        }
      }
      if (blended.weight <= 0) continue;
      primitive.positions[i] =
          (blended.matrix * primitive.positions[i] + blended.offset) / blended.weight;
      if (primitive.normals.empty()) continue;
      primitive.normals[i] = normal_matrix(blended.matrix) * primitive.normals[i];
    }
  }

 private:
  struct Blended {
    Mat3 matrix{{}, {}, {}};
    Vec3 offset{};
    float weight = 0;

    void add(std::span<const Place> joints, std::uint32_t joint, float share) {
      if (!(share > 0)) return;
      if (joint >= joints.size()) {
        throw Error(fmt::format("joint {} is past its skin's {} joints", joint, joints.size()));
      }
      const Mat3 weighted = joints[joint].orientation * share;
      matrix = {matrix.x + weighted.x, matrix.y + weighted.y, matrix.z + weighted.z};
      offset = offset + joints[joint].position * share;
      weight += share;
    }
  };

  const Accessor* find(const std::map<std::string, int>& attributes, const std::string& name,
                       std::initializer_list<int> components) {
    const auto found = attributes.find(name);
    if (found == attributes.end()) return nullptr;
    return &accessors_.get(found->second, name, components, count_);
  }

  template <typename Read>
  [[nodiscard]] std::vector<std::invoke_result_t<Read, std::uint32_t>> each(Read read) const {
    std::vector<std::invoke_result_t<Read, std::uint32_t>> values(vertices_.size());
    std::ranges::transform(vertices_, values.begin(), read);
    return values;
  }

  Accessors& accessors_;
  const tinygltf::Primitive& source_;
  std::size_t count_;
  Indices vertices_;
};

PrimitiveSize count_primitives(int mode, std::size_t corners) {
  const auto beyond = [&](std::size_t first) { return corners - std::min(corners, first); };
  switch (mode) {
    case TINYGLTF_MODE_POINTS:
      return {Topology::points, corners};
    case TINYGLTF_MODE_LINE:
      return {Topology::lines, corners / 2};
    case TINYGLTF_MODE_LINE_LOOP:
      return {Topology::lines, corners > 2 ? corners : beyond(1)};
    case TINYGLTF_MODE_LINE_STRIP:
      return {Topology::lines, beyond(1)};
    case TINYGLTF_MODE_TRIANGLES:
      return {Topology::triangles, corners / 3};
    case TINYGLTF_MODE_TRIANGLE_STRIP:
    case TINYGLTF_MODE_TRIANGLE_FAN:
      return {Topology::triangles, beyond(2)};
    default:
      throw Error(fmt::format("expected a mode from 0 to 6, found {}", mode));
  }
}

// glTF asks for flat shading where there are no normals.
bool is_flat(Topology topology, const tinygltf::Primitive& source) {
  return topology == Topology::triangles && !source.attributes.contains("NORMAL");
}

}  // namespace

PrimitiveSize measure_primitive(Accessors& accessors, const tinygltf::Primitive& source) {
  const std::uint64_t vertices = positions_of(accessors, source).size();
  const Accessor* indices = indices_of(accessors, source);
  PrimitiveSize size =
      count_primitives(source.mode, indices != nullptr ? indices->size() : vertices);
  const std::uint64_t corners = size.count * corner_count(size.topology);
  size.vertices = is_flat(size.topology, source) ? corners : std::min(corners, vertices);
  size.attributes = source.attributes.size();
  return size;
}

AssetPrimitive read_gltf_primitive(Accessors& accessors, const tinygltf::Primitive& source,
                                   const GltfMaterial& material, const Deformation& deformation,
                                   std::vector<std::string>& warnings) {
  const PrimitiveSize size = measure_primitive(accessors, source);
  AssetPrimitive primitive{.topology = size.topology, .double_sided = material.double_sided};
  if (size.count == 0) return primitive;
  primitive.indices =
      as_list(read_corners(indices_of(accessors, source), positions_of(accessors, source).size()),
              source.mode, size.count);

  const bool flat = is_flat(size.topology, source);
  VertexReader reader(accessors, source, gather_vertices(primitive.indices, flat));
  primitive.positions = reader.vectors("POSITION", deformation.morph_weights);
  primitive.normals = reader.vectors("NORMAL", deformation.morph_weights);
  if (!deformation.joints.empty()) reader.skin(deformation.joints, primitive);
  if (!std::ranges::all_of(primitive.positions, [](Vec3 point) { return is_finite(point); })) {
    throw Error("a POSITION is not finite");
  }
  if (flat || !primitive.normals.empty()) mend_normals(primitive);

  const Pass& surface = material.material.surface.pass;
  primitive.tints = reader.colors(surface.blend != blend::off || surface.alpha_test);
  for (std::size_t pass = 0; pass < material.mappings.size(); ++pass) {
    const std::optional<UvMapping>& mapping = material.mappings.at(pass);
    if (!mapping) continue;
    primitive.uv.at(pass) = reader.coordinates(*mapping);
    if (primitive.uv.at(pass).empty()) {
      warnings.push_back(fmt::format("materials[{}] is used without the TEXCOORD_{} that it needs",
                                     source.material, mapping->set));
    }
  }
  return primitive;
}

}  // namespace touchstone
