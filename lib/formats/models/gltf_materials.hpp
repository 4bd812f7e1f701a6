// Turns a glTF material into the nearest passes.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "formats/models/asset.hpp"
#include "formats/models/gltf_file.hpp"

namespace touchstone {

/// Where a texture's coordinates come from: a set of the primitive's, transformed.
struct UvMapping {
  int set = 0;
  Vec2 across{1, 0};  ///< What a step in u becomes.
  Vec2 down{0, 1};    ///< Likewise for v.
  Vec2 offset{};

  friend bool operator==(const UvMapping&, const UvMapping&) = default;
};

struct GltfMaterial {
  AssetMaterial material{};
  bool double_sided = false;
  std::array<std::optional<UvMapping>, 2> mappings{};  ///< For the surface and the emission.
};

/// Maps are looked at only if `with_maps`; one that cannot be kept adds a warning.
GltfMaterial read_gltf_material(GltfFile& file, const tinygltf::Material& source, bool with_maps,
                                std::vector<std::string>& warnings);

/// A linear color, encoded; alpha is only held to 0..1.
Color encode_color(Color linear);

}  // namespace touchstone
