#include "software/prepared_texture.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/mips.hpp"

namespace touchstone::software {
namespace {

static_assert(std::endian::native == std::endian::little);

int pitch(const Image& level) { return level.width() + 2; }
// With one pair to spare: a sample of the last loads, and ignores, its right neighbor.
std::int32_t pair_count(const Image& level) { return pitch(level) * (level.height() + 2) + 1; }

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
  if (finest < finest_filled_) {
    const std::lock_guard lock(filling_);
    for (; finest < finest_filled_; --finest_filled_) {
      fill(finest_filled_ - 1, clip_box(levels_[finest_filled_ - 1]->size()));
    }
  }
  return pairs_.get();
}

void PreparedTexture::refresh(Box changed) {
  if (changed == clip_box(size())) finest_filled_ = last_level() + 1;
  for (int level = 0; level <= last_level(); ++level) {
    if (level > 0) changed = halved(changed, levels_[level]->size());
    if (level >= finest_filled_ && !changed.empty()) fill(level, changed);
  }
}

void PreparedTexture::fill(int level, const Box& texels) {
  const Image& image = *levels_[level];
  const auto fill_row = [&](int y) {
    TexelPair* row = &pairs_[starts_[level] + y * pitch(image)];
    if (y > 0 && y < image.height()) {
      const Rgba8* upper = &image.at(texels.left, y - 1);
      std::transform(upper, upper + texels.width(), &image.at(texels.left, y),
                     row + 1 + texels.left, make_pair);
    } else {
      for (int x = texels.left + 1; x <= texels.right; ++x) row[x] = pair_at(image, x, y);
    }
    for (const int x : {0, image.width() + 1}) row[x] = pair_at(image, x, y);
  };
  for (int y = texels.top; y <= texels.bottom; ++y) fill_row(y);
  for (const int y : {0, image.height(), image.height() + 1}) fill_row(y);
  pairs_[ends_[level] - 1] = 0;
}

}  // namespace touchstone::software
