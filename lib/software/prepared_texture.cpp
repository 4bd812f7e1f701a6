#include "software/prepared_texture.hpp"

#include <algorithm>
#include <bit>

namespace touchstone::software {
namespace {

static_assert(std::endian::native == std::endian::little);

int pitch(const Image& level) { return level.width() + 2; }
// With one pair to spare: a point sample of the last loads, and ignores, its right neighbor.
std::int32_t pair_count(const Image& level) { return pitch(level) * (level.height() + 2) + 1; }

}  // namespace

PreparedTexture::PreparedTexture(const Texture& texture, std::uint64_t budget)
    : texture_(texture), finest_kept_(last_level() + 1), finest_filled_(finest_kept_) {
  std::int32_t end = 0;
  for (int level = last_level(); level >= 0; --level) {
    starts_[level] = end;
    end += pair_count(texture.levels()[level]);
    ends_[level] = end;
    if (end * sizeof(TexelPair) <= budget) {
      finest_kept_ = level;
      bytes_ = end * sizeof(TexelPair);
    }
  }
  for (int entry = 0; entry < most_levels; ++entry) {
    const int level = std::min(entry, last_level());
    const Image& image = texture.levels()[level];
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
    for (; finest < finest_filled_; --finest_filled_) fill(finest_filled_ - 1);
  }
  return pairs_.get();
}

void PreparedTexture::fill(int level) {
  const Image& image = texture_.levels()[level];
  const int width = image.width();
  TexelPair* row = &pairs_[starts_[level]];
  for (int y = 0; y < image.height() + 2; ++y, row += pitch(image)) {
    const Rgba8* upper = image.row(wrapped(y, image.height())).data();
    const Rgba8* lower = image.row(wrapped(y + 1, image.height())).data();
    std::transform(upper, upper + width, lower, row + 1, make_pair);
    row[0] = row[width];
    row[width + 1] = row[1];
  }
  *row = 0;
}

void TextureCache::begin_frame() {
  const bool crowded = bytes_ > budget_ / 2;
  std::erase_if(slots_, [&](const auto& item) {
    const Slot& slot = item.second;
    const bool stale = slot.texture.expired() || (crowded && slot.last_frame != frame_);
    if (stale) bytes_ -= slot.prepared->bytes();
    return stale;
  });
  ++frame_;
}

PreparedTexture& TextureCache::find(const TextureRef& texture) {
  const std::lock_guard lock(mutex_);
  auto found = slots_.find(texture.get());
  if (found == slots_.end()) {
    // No texture takes more than half of the room, so late ones still get their small levels.
    auto prepared = std::make_unique<PreparedTexture>(*texture, (budget_ - bytes_) / 2);
    bytes_ += prepared->bytes();
    found = slots_.emplace(texture.get(), Slot{texture, std::move(prepared)}).first;
  }
  found->second.last_frame = frame_;
  return *found->second.prepared;
}

}  // namespace touchstone::software
