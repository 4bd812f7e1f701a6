#include "bounds/target_bounds.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/mips.hpp"

namespace touchstone::bounds {
namespace {

constexpr std::array channels{&Rgba8::r, &Rgba8::g, &Rgba8::b, &Rgba8::a};

// The texels along one side of a level that go into texel `i` below it.
struct Sources {
  Sources(int i, int side, bool is_mean)
      : first(is_mean ? 2 * i : std::max(2 * i - 1, 0)),
        last(std::min(2 * i + (is_mean ? 1 : 2), side - 1)) {}

  int first;
  int last;
};

// One end of the range of a mip texel. `sign` is -1 for the low end, and 1 for the high.
Rgba8 reduced_texel(const Image& above, int column, int row, int sign, bool is_box) {
  // If either side is odd, each driver weighs the texels in its own way, along both.
  const auto halves = [](int side) { return side == 1 || side % 2 == 0; };
  const bool is_mean = is_box || (halves(above.width()) && halves(above.height()));
  const Sources across(column, above.width(), is_mean);
  const Sources down(row, above.height(), is_mean);
  Rgba8 texel{};
  for (const auto channel : channels) {
    int sum = 0;
    int least = 255;
    int most = 0;
    for (int y = down.first; y <= down.last; ++y) {
      for (int x = across.first; x <= across.last; ++x) {
        const int value = above.at(x, y).*channel;
        sum += value;
        least = std::min(least, value);
        most = std::max(most, value);
      }
    }
    const int count = (across.last - across.first + 1) * (down.last - down.first + 1);
    // A driver may round the mean either way, and an 8-bit filter rounds twice.
    const int mean = (sum + (sign > 0 ? count - 1 : 0)) / count + (is_box ? 0 : sign);
    const int end = is_mean ? mean : sign * 255;
    texel.*channel = static_cast<std::uint8_t>(std::clamp(end, least, most));
  }
  return texel;
}

void add_mips(std::vector<Image>& levels, int count, int sign, bool is_box) {
  while (static_cast<int>(levels.size()) < count) {
    const Image& above = levels.back();
    Image level = Image::uninitialized(halved(above.size()));
    for (int y = 0; y < level.height(); ++y) {
      for (int x = 0; x < level.width(); ++x) {
        level.at(x, y) = reduced_texel(above, x, y, sign, is_box);
      }
    }
    levels.push_back(std::move(level));
  }
}

}  // namespace

void include(ColorPlanes& planes, const ColorPlanes& other) {
  for (int slot = 0; slot < tile_pixels; ++slot) {
    const PixelBounds both =
        hull({planes.low[slot], planes.high[slot]}, {other.low[slot], other.high[slot]});
    planes.low[slot] = both.low;
    planes.high[slot] = both.high;
  }
}

void include(DepthPlanes& planes, const DepthPlanes& other) {
  for (int slot = 0; slot < tile_pixels; ++slot) {
    planes.depth_low[slot] = std::min(planes.depth_low[slot], other.depth_low[slot]);
    planes.depth_high[slot] = std::max(planes.depth_high[slot], other.depth_high[slot]);
    if (planes.depth_key[slot] != other.depth_key[slot]) planes.depth_key[slot] = no_depth_key;
    planes.stencil_low[slot] &= other.stencil_low[slot];
    planes.stencil_high[slot] |= other.stencil_high[slot];
  }
}

TexelRanges::TexelRanges(const StoredTiles<ColorPlanes>& tiles, const Texture& target,
                         const Profile& profile) {
  const TileGrid grid(target.size());
  low.emplace_back(target.size(), opaque_black);
  high.emplace_back(target.size(), opaque_black);
  for (std::size_t index = 0; index < tiles.size(); ++index) {
    if (!tiles[index]) continue;
    const Box box = grid.box(index);
    for (int y = box.top; y < box.bottom; ++y) {
      for (int x = box.left; x < box.right; ++x) {
        low[0].at(x, y) = tiles[index]->low[slot_of(x, y)];
        high[0].at(x, y) = tiles[index]->high[slot_of(x, y)];
      }
    }
  }
  // A renderer that does its own geometry exactly makes its own mips too.
  const bool is_box = profile.snap_error == 0;
  add_mips(low, target.level_count(), -1, is_box);
  add_mips(high, target.level_count(), 1, is_box);
}

}  // namespace touchstone::bounds
