// An MTL file's materials, as it has them.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "touchstone/space.hpp"

namespace touchstone {

/// Where a picture lies on the texture coordinates, while v still runs up.
struct MtlPlacing {
  Vec2 scale{1, 1};
  Vec2 offset{};
  bool clamp = false;

  friend bool operator==(const MtlPlacing&, const MtlPlacing&) = default;
};

struct MtlPicture {
  std::string name{};  ///< Empty if there is none.
  MtlPlacing placing{};
  float bump_scale = 1;
};

struct MtlMaterial {
  std::filesystem::path library{};
  std::optional<Rgb> diffuse{};
  std::optional<Rgb> emission{};
  std::optional<float> dissolve{};      ///< `d`: 1 is opaque.
  std::optional<float> transparency{};  ///< `Tr`: 0 is opaque.
  std::optional<float> shininess{};
  std::optional<float> roughness{};
  std::optional<float> metalness{};
  MtlPicture diffuse_map{};
  MtlPicture opacity_map{};
  MtlPicture emission_map{};
  MtlPicture normal_map{};
  MtlPicture bump_map{};
  MtlPicture roughness_map{};
  MtlPicture metalness_map{};
};

/// The materials that are wanted, by name, each empty until a library gives it.
using MtlCatalog = std::map<std::string, std::optional<MtlMaterial>, std::less<>>;

/// Fills in the catalog's empty entries that the file has, and passes over its other materials.
/// What cannot be shown adds a warning. Throws Error for a color or an opacity that is malformed.
void read_mtl_file(const std::filesystem::path& file, MtlCatalog& catalog,
                   std::vector<std::string>& warnings);

}  // namespace touchstone
