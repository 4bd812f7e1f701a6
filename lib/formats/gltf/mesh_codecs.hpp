// What the module that decodes Draco and meshopt offers. Its functions throw std::runtime_error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace touchstone {

struct DracoAttribute {
  int components = 0;
  std::vector<float> numbers{};  ///< Vertex by vertex.
  bool whole = false;            ///< Whether they were stored as whole numbers.
};

struct DracoGeometry {
  std::map<std::uint32_t, DracoAttribute> attributes{};   ///< By their ids.
  std::optional<std::vector<std::uint32_t>> triangles{};  ///< None for a cloud of points.
};

enum class MeshoptMode : std::uint8_t { attributes, triangles, indices };
enum class MeshoptFilter : std::uint8_t { none, octahedral, quaternion, exponential, color };

struct MeshoptStream {
  std::span<const std::uint8_t> bytes{};
  std::size_t count = 0;
  std::size_t stride = 0;
  MeshoptMode mode = MeshoptMode::attributes;
  MeshoptFilter filter = MeshoptFilter::none;
};

struct MeshCodecs {
  DracoGeometry (*decode_draco)(std::span<const std::uint8_t> bytes);
  /// Gives `count` times `stride` bytes.
  std::vector<std::uint8_t> (*decode_meshopt)(const MeshoptStream& stream);
};

}  // namespace touchstone
