#include "software/targets.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_set>
#include <utility>

#include "core/commands.hpp"
#include "program/textures/texel_value.hpp"

namespace touchstone::software {
namespace {

template <typename Pixel>
void* room_in(BasicImage<Pixel>& image, Size size) {
  if (image.size() != size) image = BasicImage<Pixel>::uninitialized(size);
  return image.pixels().data();
}

}  // namespace

Texel starting_texel(TexelFormat format) {
  return is_color(format) ? program::clear_texel({.color = opaque_black}, format)
                          : program::FourWords{};
}

void* HeldPlane::room() {
  if (layout.samples == 1 && is_8_bit(layout.format)) return room_in(colors, layout.size);
  if (layout.samples == 1 && !is_color(layout.format) && layout.format != TexelFormat::stencil8) {
    return room_in(depths, layout.size);
  }
  if (!others) others = make_large_array<std::byte>(layout.offset(0, 0, layout.samples));
  return others.get();
}

bool HeldPlane::write_out() {
  if (!is_fresh) return false;
  auto* bytes = static_cast<std::byte*>(room());
  const auto texel = starting_texel(layout.format);
  for (int x = 0; x < layout.size.width; ++x) {
    std::memcpy(bytes + layout.offset(x, 0, 0), texel.data(), layout.texel_bytes);
  }
  for (int y = 1; y < layout.size.height * layout.samples; ++y) {
    std::memcpy(bytes + layout.offset(0, y, 0), bytes, layout.offset(0, 1, 0));
  }
  is_fresh = false;
  fills.clear();
  return true;
}

void HeldTargets::drop_unreachable() {
  std::erase_if(slots_, [](const auto& item) { return item.second.target.expired(); });
}

void HeldTargets::reset_for(const Frame& frame) {
  drop_unreachable();
  std::unordered_set<const Texture*> drawn;
  for (const FramePass& each : frame.passes()) {
    for_each_target(each.pass, [&](const TextureRef& target) { drawn.insert(target.get()); });
  }
  std::erase_if(slots_, [&](const auto& item) { return !drawn.contains(item.first); });
  for (auto& [target, slot] : slots_) {
    slot.held->values.is_fresh = slot.held->stencil.is_fresh = true;
  }
}

const std::shared_ptr<HeldTarget>& HeldTargets::operator[](const TextureRef& target) {
  const std::lock_guard lock(mutex_);
  auto found = slots_.find(target.get());
  if (found == slots_.end()) {
    auto held = std::make_shared<HeldTarget>(target->format(), target->size(), target->samples());
    found = slots_.emplace(target.get(), Slot{target, std::move(held)}).first;
  }
  return found->second.held;
}

}  // namespace touchstone::software
