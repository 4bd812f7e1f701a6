#include "bounds/target_bounds.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

#include "bounds/textures.hpp"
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

// The system provides each page when it is first touched. This is no LargeArray, whose blocks are
// aligned, and are kept for use again.
std::shared_ptr<Word[]> make_zeros(std::size_t count) {
  std::shared_ptr<Word[]> words(static_cast<Word*>(std::calloc(count, sizeof(Word))), std::free);
  if (!words) throw std::bad_alloc();
  return words;
}

// Puts one end of one sample of a tile among the rows of its target. `from` is null for a tile in
// which every texel is `start`.
void put_in_rows(const Word* from, const FourWords& start, const Box& box, const Texture& target,
                 Word* rows) {
  const std::size_t words = texel_words(target.format());
  for (int y = box.top; y < box.bottom; ++y) {
    Word* to = rows + (Size{target.size().width, y}.area() + box.left) * words;
    int x = box.left;
    if (words == 1 && from == nullptr) {
      std::fill_n(to, box.width(), start[0]);
      continue;
    }
    for (; words == 1 && x + block_side <= box.right; x += block_side, to += block_side) {
      std::memcpy(to, from + slot_of(x, y), block_side * sizeof(Word));
    }
    for (; x < box.right; ++x) {
      for (std::size_t i = 0; i < words; ++i) {
        *to++ = from != nullptr ? from[i * tile_pixels + slot_of(x, y)] : start[i];
      }
    }
  }
}

}  // namespace

void include(DepthPlanes& planes, const DepthPlanes& other) {
  for (int slot = 0; slot < tile_pixels; ++slot) {
    planes.depth_low[slot] = std::min(planes.depth_low[slot], other.depth_low[slot]);
    planes.depth_high[slot] = std::max(planes.depth_high[slot], other.depth_high[slot]);
    if (planes.depth_key[slot] != other.depth_key[slot]) planes.depth_key[slot] = no_depth_key;
    planes.stencil_low[slot] &= other.stencil_low[slot];
    planes.stencil_high[slot] |= other.stencil_high[slot];
  }
}

TexelRanges::TexelRanges(const StoredTiles<TexelPlanes>& tiles, const Texture& target,
                         const Profile& profile, ThreadPool& pool)
    : target_(target) {
  const std::size_t sample_words = target.size().area() * texel_words(target.format());
  // A shadow map is large and mostly empty, and its empty pages then take no memory.
  const bool is_sparse = !is_color(target.format());
  bytes_ = is_sparse ? 0 : 2 * target.texel_bytes();
  for (const auto& tile : tiles) bytes_ += is_sparse && tile ? tile->bytes() : 0;
  for (int end = 0; end < 2; ++end) {
    if (is_like_picture(target)) {
      Image& image = (end == 0 ? low_ : high_).emplace_back(Image::uninitialized(target.size()));
      ends_[end] = reinterpret_cast<Word*>(image.pixels().data());
    } else {
      const std::size_t count = sample_words * target.samples();
      other_ends_[end] =
          is_sparse ? make_zeros(count) : std::shared_ptr<Word[]>(make_large_array<Word>(count));
      ends_[end] = other_ends_[end].get();
    }
  }
  const TileGrid grid(target.size());
  const FourWords start = starting_texel(target.format()).low;
  pool.for_each(grid.count(), [&](std::size_t index, int) {
    const TexelPlanes* tile = tile_of(tiles, index);
    if (is_sparse && tile == nullptr) return;
    for (int sample = 0; sample < target.samples(); ++sample) {
      put_in_rows(tile != nullptr ? tile->low(sample) : nullptr, start, grid.box(index), target,
                  ends_[0] + sample * sample_words);
      put_in_rows(tile != nullptr ? tile->high(sample) : nullptr, start, grid.box(index), target,
                  ends_[1] + sample * sample_words);
    }
  });
  if (low_.empty()) return;
  // A renderer that does its own geometry exactly makes its own mips too.
  const bool is_box = profile.snap_error == 0;
  add_mips(low_, target.level_count(), -1, is_box);
  add_mips(high_, target.level_count(), 1, is_box);
}

intervals::LevelRanges TexelRanges::level(int index) const {
  if (index == 0) return {ends_[0], ends_[1]};
  return {words_of(low_[index]), words_of(high_[index])};
}

ValueRange TexelRanges::at(Pixel texel) const {
  const std::size_t words = texel_words(target_.format());
  const std::size_t first = (Size{target_.size().width, texel.y}.area() + texel.x) * words;
  TexelRange range;
  std::copy_n(ends_[0] + first, words, range.low.begin());
  std::copy_n(ends_[1] + first, words, range.high.begin());
  return {target_.format(), range};
}

}  // namespace touchstone::bounds
