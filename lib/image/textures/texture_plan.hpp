// What a batch of textures needs done, worked out from its files' headers. Files and textures that
// several entries name appear once.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "image/textures/texture_chains.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone {

enum class Role : std::uint8_t { color, normal, material, emissive };
inline constexpr std::size_t role_count = 4;

/// How one texture is made.
struct Recipe {
  Role role = Role::color;
  MaterialSources sources{};             ///< Other roles than the material have only the first.
  std::optional<Mips> mips{};            ///< For Role::color.
  std::optional<std::size_t> normals{};  ///< For Role::material: the recipe of its normal map.

  [[nodiscard]] Size size() const { return material_size(sources); }
  friend bool operator==(const Recipe&, const Recipe&) = default;
};

struct SetPlan {
  std::array<std::optional<std::size_t>, role_count> recipes{};  ///< By role.
  std::vector<std::string> warnings{};
};

class TexturePlan {
 public:
  /// Reads the files. Throws Error if one is unreadable, or the batch is past a limit.
  TexturePlan(std::span<const TextureFiles> batch, const TextureOptions& options);

  [[nodiscard]] const std::vector<Recipe>& recipes() const { return recipes_; }
  [[nodiscard]] const std::vector<SetPlan>& sets() const { return sets_; }
  [[nodiscard]] std::uint64_t texel_bytes() const { return texel_bytes_; }

 private:
  const PictureSource* open(const std::optional<PictureFile>& file);
  SetPlan plan_set(const TextureFiles& files);
  std::size_t add(const Recipe& recipe);

  const TextureOptions& options_;
  std::map<std::tuple<std::string, const std::uint8_t*, std::size_t>, PictureSource> sources_;
  std::vector<Recipe> recipes_;
  /// The indices of the recipes that have the same sources and normals.
  std::map<std::tuple<const void*, const void*, const void*, std::optional<std::size_t>>,
           std::vector<std::size_t>>
      by_sources_;
  std::vector<SetPlan> sets_;
  std::uint64_t texel_bytes_ = 0;
};

}  // namespace touchstone
