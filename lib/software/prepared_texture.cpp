#include "software/prepared_texture.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "core/mips.hpp"
#include "core/platform/process.hpp"

namespace touchstone::software {
namespace {

static_assert(std::endian::native == std::endian::little);

int pitch(const Image& level) { return level.width() + 2; }
// With one pair to spare: a sample of the last loads, and ignores, its right neighbor.
std::int32_t pair_count(const Image& level) { return pitch(level) * (level.height() + 2) + 1; }

constexpr int pairs_at_once = 8;

// With a fixed count and copies that nothing can overlap, compilers use vectors for this.
void make_pairs(const Rgba8* upper, const Rgba8* lower, TexelPair* pairs) {
  std::array<std::array<std::uint32_t, pairs_at_once>, 2> rows;
  std::memcpy(rows[0].data(), upper, sizeof rows[0]);
  std::memcpy(rows[1].data(), lower, sizeof rows[1]);
  std::array<std::array<std::uint32_t, 2>, pairs_at_once> words;
  for (int i = 0; i < pairs_at_once; ++i) {
    const auto [red_blue, green_alpha] = pair_words(rows[0][i], rows[1][i]);
    words[i][0] = red_blue;
    words[i][1] = green_alpha;
  }
  std::memcpy(pairs, words.data(), sizeof words);
}

}  // namespace

Border Border::of(Addressing address, Rgba8 color) {
  const bool across = address.u == Address::border;
  const bool down = address.v == Address::border;
  return {across, down, across || down ? color : Rgba8{}};
}

PreparedTexture::PreparedTexture(std::vector<const Image*> levels, const Border& border,
                                 std::uint64_t budget)
    : levels_(std::move(levels)),
      border_(border),
      finest_kept_(last_level() + 1),
      finest_filled_(finest_kept_) {
  std::int32_t end = 0;
  for (int level = last_level(); level >= 0; --level) {
    starts_[level] = end;
    end += pair_count(*levels_[level]);
    ends_[level] = end;
    if (end * sizeof(TexelPair) <= budget) {
      finest_kept_ = level;
      bytes_ = end * sizeof(TexelPair);
    }
  }
  for (int entry = 0; entry < most_levels; ++entry) {
    const int level = std::min(entry, last_level());
    const Image& image = *levels_[level];
    const std::uint32_t excess =
        (std::bit_cast<std::uint32_t>(texel_rounder) >> 8) * (pitch(image) + 1);
    table_.size[entry] = image.height() << 16 | image.width();
    table_.origin[entry] = static_cast<std::int32_t>(starts_[level] - excess);
  }
  pairs_ = make_large_array<TexelPair>(bytes_ / sizeof(TexelPair));
}

const TexelPair* PreparedTexture::pairs(int finest) {
  if (finest < finest_kept_) return nullptr;
  for (int level = finest_filled_ - 1; level >= finest; --level) help_to_fill(level);
  return pairs_.get();
}

void PreparedTexture::help_to_fill(int level) {
  const Image& image = *levels_[level];
  const int rows = image.height() + 2;
  const int band_rows = 1 + 32768 / image.width();
  const int bands = (rows + band_rows - 1) / band_rows;
  Progress& progress = progress_[level];
  for (int band = progress.taken++; band < bands; band = progress.taken++) {
    for (int y = band * band_rows; y < std::min(rows, (band + 1) * band_rows); ++y) {
      fill_row(level, y, clip_box(image.size()));
    }
    if (++progress.done < bands) continue;
    pairs_[ends_[level] - 1] = 0;
    finest_filled_ = level;
    platform::wake_all(finest_filled_);
  }
  platform::wait_while(finest_filled_, level + 1);
}

void PreparedTexture::refresh(Box changed) {
  if (changed == clip_box(size())) {
    finest_filled_ = last_level() + 1;
    for (Progress& progress : progress_) progress.taken = progress.done = 0;
  }
  for (int level = 0; level <= last_level(); ++level) {
    const Size size = levels_[level]->size();
    if (level > 0) changed = halved(changed, size);
    if (level < finest_filled_ || changed.empty()) continue;
    for (int y = changed.top; y <= changed.bottom; ++y) fill_row(level, y, changed);
    // The padding may repeat them.
    for (const int y : {0, size.height, size.height + 1}) fill_row(level, y, changed);
  }
}

void PreparedTexture::fill_row(int level, int y, const Box& texels) {
  const Image& image = *levels_[level];
  TexelPair* row = &pairs_[starts_[level] + y * pitch(image)];
  int x = texels.left;
  if (y > 0 && y < image.height()) {
    for (; x + pairs_at_once <= texels.right; x += pairs_at_once) {
      make_pairs(&image.at(x, y - 1), &image.at(x, y), row + 1 + x);
    }
  }
  for (; x < texels.right; ++x) row[x + 1] = pair_at(image, x + 1, y);
  for (const int end : {0, image.width() + 1}) row[end] = pair_at(image, end, y);
}

}  // namespace touchstone::software
