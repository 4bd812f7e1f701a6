#include "formats/models/bump_maps.hpp"

#include <cstdint>
#include <map>
#include <vector>

#include "core/vector_math.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone {
namespace {

// Normals point, on average, straight out: (128, 128, 255). A two-channel format has no blue.
bool holds_normals(const Image& image) {
  Rgba<std::uint64_t> sum{};
  for (const Rgba8 texel : image.pixels())
    sum = {sum.r + texel.r, sum.g + texel.g, sum.b + texel.b, 0};
  const std::uint64_t texels = image.size().area();
  const auto is_centered = [&](std::uint64_t total) {
    return total >= 96 * texels && total <= 160 * texels;
  };
  return is_centered(sum.r) && is_centered(sum.g) && (sum.b >= 192 * texels || sum.b == 0);
}

// White stands a hundredth of the picture's width above black, and the picture repeats.
Image normals_of_heights(const Image& heights) {
  const int width = heights.width();
  const int height = heights.height();
  const auto at = [&](int x, int y) {
    const Rgba8 texel = heights.at((x + width) % width, (y + height) % height);
    return static_cast<float>(texel.r + texel.g + texel.b) / (3 * 255);
  };
  const auto sample = [](float component) {
    return static_cast<std::uint8_t>(component * 127.5F + 128);
  };
  const float steepness = static_cast<float>(width) / 100 / 2;  // Neighbors are two texels apart.
  Image normals = Image::uninitialized(heights.size());
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      // Green is up, and rows run down.
      const Vec3 normal = unit({(at(x - 1, y) - at(x + 1, y)) * steepness,
                                (at(x, y + 1) - at(x, y - 1)) * steepness, 1});
      normals.at(x, y) = {sample(normal.x), sample(normal.y), sample(normal.z), 255};
    }
  }
  return normals;
}

}  // namespace

void settle_bump_maps(std::span<AssetMaterial> materials, TextureOptions options) {
  std::vector<TextureFiles> batch;
  for (const AssetMaterial& material : materials) {
    if (material.bump) batch.push_back({.color = material.bump, .mips = Mips::none});
  }
  if (batch.empty()) return;
  options.compress = false;
  const std::vector<TextureSet> loaded = load_textures(batch, options);

  std::map<TextureRef, PictureFile> normal_maps;
  auto next = loaded.begin();
  for (AssetMaterial& material : materials) {
    if (!material.bump) continue;
    const auto [entry, is_new] = normal_maps.try_emplace((next++)->color, *material.bump);
    const Image& picture = entry->first->levels().front();
    if (is_new && !holds_normals(picture))
      entry->second.bytes = encode_png(normals_of_heights(picture));
    material.maps.normal = entry->second;
  }
}

}  // namespace touchstone
