#include "software/texture_cache.hpp"

#include <algorithm>
#include <utility>

#include "core/mips.hpp"

namespace touchstone::software {
namespace {

std::uint64_t key_of(const Border& border) {
  return std::uint64_t{to_argb(border.color)} << 2 | (border.across ? 2 : 0) |
         (border.down ? 1 : 0);
}

// Level 0, if it is not among `later`, and then those.
std::vector<const Image*> chain_of(const Image* first, std::span<const Image> later) {
  std::vector<const Image*> levels;
  if (first != nullptr) levels.push_back(first);
  for (const Image& level : later) levels.push_back(&level);
  return levels;
}

}  // namespace

void TextureCache::begin_frame() {
  const bool crowded = bytes_ > budget_ / 2;
  std::erase_if(slots_, [&](const auto& item) {
    const Slot& slot = item.second;
    const bool stale = slot.texels.expired() || (crowded && slot.last_frame != frame_);
    if (stale) bytes_ -= slot.prepared->bytes();
    return stale;
  });
  ++frame_;
}

PreparedTexture& TextureCache::find(const TextureRef& texture, const Border& border,
                                    HeldTargets& targets) {
  const std::lock_guard lock(mutex_);
  const std::shared_ptr<HeldTarget> held = texture->is_target() ? targets[texture] : nullptr;
  if (held) bring_up_to_date(*held, *texture);
  const Key key{held ? static_cast<const void*>(held.get()) : texture.get(), key_of(border)};
  auto found = slots_.find(key);
  if (found == slots_.end()) {
    // No texture takes more than half of the room, so late ones still get their small levels.
    auto prepared = std::make_unique<PreparedTexture>(
        held ? chain_of(&held->values.colors, held->mips) : chain_of(nullptr, texture->levels()),
        border, (budget_ - bytes_) / 2);
    bytes_ += prepared->bytes();
    const std::shared_ptr<const void> owner = held ? std::shared_ptr<const void>(held) : texture;
    found = slots_.emplace(key, Slot{owner, std::move(prepared)}).first;
  }
  found->second.last_frame = frame_;
  return *found->second.prepared;
}

const std::uint32_t* TextureCache::words(const TextureRef& target, int level,
                                         HeldTargets& targets) {
  const std::lock_guard lock(mutex_);
  HeldTarget& held = *targets[target];
  bring_up_to_date(held, *target);
  return static_cast<const std::uint32_t*>(level == 0 ? held.values.room()
                                                      : held.mips[level - 1].pixels().data());
}

// The work is in proportion to the pixels that have changed.
void TextureCache::bring_up_to_date(HeldTarget& held, const Texture& target) {
  if (held.values.write_out()) held.changed = clip_box(target.size());
  if (held.changed.empty()) return;
  Size size = target.size();
  Box box = held.changed;
  held.mips.resize(target.level_count() - 1);
  const Image* above = &held.values.colors;
  for (Image& level : held.mips) {
    size = halved(size);
    box = halved(box, size);
    if (level.empty()) level = Image::uninitialized(size);
    update_box_level(*std::exchange(above, &level), level, box);
  }
  for (auto slot = slots_.lower_bound({&held, 0});
       slot != slots_.end() && slot->first.texels == &held; ++slot) {
    slot->second.prepared->refresh(held.changed);
  }
  held.changed = {};
}

}  // namespace touchstone::software
