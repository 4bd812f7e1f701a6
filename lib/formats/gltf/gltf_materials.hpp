// Reads a glTF material, and its textures' samplers and coordinates.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "formats/gltf/gltf_file.hpp"
#include "model/asset/asset_material.hpp"

namespace touchstone::gltf {

/// Where a texture's coordinates come from: a set of the primitive's, transformed.
struct UvMapping {
  int set = 0;
  Vec2 across{1, 0};  ///< What a step in u becomes.
  Vec2 down{0, 1};    ///< Likewise for v.
  Vec2 offset{};

  friend bool operator==(const UvMapping&, const UvMapping&) = default;
};

struct ReadMaterial {
  AssetMaterial material{};
  bool double_sided = false;
  std::array<std::optional<UvMapping>, 2> mappings{};  ///< For the surface and the emission.
};

/// The enhanced look's maps are looked at only if `with_maps`. What is left out adds a warning.
ReadMaterial read_material(File& file, std::size_t index, bool with_maps,
                           std::vector<std::string>& warnings);

}  // namespace touchstone::gltf
