#include "workloads/patterns.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "workloads/shapes.hpp"

namespace touchstone::bench {
namespace {

using Field = BasicImage<float>;

// The two lattice points on either side of a texel, and the eased share of the second.
struct Between {
  int first;
  int second;
  float share;
};

Between locate(int texel, int texels, int cells) {
  const int cell = texel * cells / texels;
  const float t = static_cast<float>(texel * cells % texels) / static_cast<float>(texels);
  return {cell, (cell + 1) % cells, t * t * (3 - 2 * t)};
}

void add_octave(Random& random, Field& field, int cells, float amplitude) {
  Field lattice({cells, cells});
  for (float& value : lattice.pixels()) value = random.between(0, amplitude);
  std::vector<Between> columns(field.width());
  for (int x = 0; x < field.width(); ++x) columns[x] = locate(x, field.width(), cells);
  for (int y = 0; y < field.height(); ++y) {
    const Between row = locate(y, field.height(), cells);
    for (int x = 0; x < field.width(); ++x) {
      const auto along = [&, column = columns[x]](int j) {
        return mix(lattice.at(column.first, j), lattice.at(column.second, j), column.share);
      };
      field.at(x, y) += mix(along(row.first), along(row.second), row.share);
    }
  }
}

// Five octaves of value noise, stretched to 0..1.
Field noise(Random& random, Size size) {
  Field field(size);
  float amplitude = 1;
  for (int cells = 4; cells <= 64; cells *= 2) {
    add_octave(random, field, cells, amplitude);
    amplitude *= 0.6F;
  }
  const auto [low, high] = std::ranges::minmax(field.pixels());
  for (float& value : field.pixels()) value = (value - low) / (high - low);
  return field;
}

float opacity(Pattern pattern, Uv uv, float cloud) {
  if (pattern == Pattern::leaf) return 8 * cloud - 3.5F;
  if (pattern != Pattern::glow) return 1;
  return (1 - 2 * std::hypot(uv.u - 0.5F, uv.v - 0.5F)) * mix(0.4F, 1, cloud);
}

}  // namespace

TextureRef make_texture(Random& random, Pattern pattern, Size size) {
  const Field clouds = noise(random, size);
  const Color tint = random_color(random, {0.55F, 0.55F, 0.55F, 1}, {1, 1, 1, 1});
  const auto center = [](int texel, int texels) {
    return (static_cast<float>(texel) + 0.5F) / static_cast<float>(texels);
  };
  auto picture = Image::uninitialized(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const bool seam = x % (size.width / 8) < 2 || y % (size.height / 8) < 2;
      const float cloud = clouds.at(x, y);
      const float light = mix(0.25F, 1, cloud) * (pattern == Pattern::panel && seam ? 0.35F : 1);
      const float alpha = opacity(pattern, {center(x, size.width), center(y, size.height)}, cloud);
      picture.at(x, y) = from_argb(pack({tint.r * light, tint.g * light, tint.b * light, alpha}));
    }
  }
  return Texture::create(std::move(picture));
}

}  // namespace touchstone::bench
