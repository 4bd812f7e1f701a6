#include "software/targets.hpp"

#include <algorithm>
#include <unordered_set>

namespace touchstone::software {
namespace {

template <typename Pixel>
const BasicImage<Pixel>* view_of(const HeldPlane<Pixel>& plane) {
  return plane.is_fresh ? nullptr : &plane.image;
}

template <typename Pixel>
BasicImage<Pixel> read_plane(const HeldPlane<Pixel>& plane, const Box& box, Pixel starting) {
  const Size size{box.width(), box.height()};
  if (plane.is_fresh) return BasicImage<Pixel>(size, starting);
  auto image = BasicImage<Pixel>::uninitialized(size);
  for (int y = 0; y < size.height; ++y) {
    std::copy_n(&plane.image.at(box.left, box.top + y), size.width, &image.at(0, y));
  }
  return image;
}

}  // namespace

PlaneViews HeldTarget::views() const { return {view_of(color), view_of(depth), view_of(stencil)}; }

TargetContents HeldTarget::read(TextureKind kind, const Box& box) const {
  if (kind == TextureKind::color_target) return {.color = read_plane(color, box, opaque_black)};
  return {.depth = read_plane(depth, box, 0.0F),
          .stencil = read_plane(stencil, box, std::uint8_t{})};
}

void HeldTargets::drop_unreachable() {
  std::erase_if(slots_, [](const auto& item) { return item.second.target.expired(); });
}

void HeldTargets::reset_for(const Frame& frame) {
  drop_unreachable();
  std::unordered_set<const Texture*> drawn;
  for (const FramePass& each : frame.passes()) {
    drawn.insert({each.pass.color.get(), each.pass.depth.get()});
  }
  std::erase_if(slots_, [&](const auto& item) { return !drawn.contains(item.first); });
  for (auto& [target, slot] : slots_) {
    HeldTarget& held = *slot.held;
    held.color.is_fresh = held.depth.is_fresh = held.stencil.is_fresh = true;
  }
}

const std::shared_ptr<HeldTarget>& HeldTargets::operator[](const TextureRef& target) {
  const std::lock_guard lock(mutex_);
  auto found = slots_.find(target.get());
  if (found == slots_.end()) {
    found = slots_.emplace(target.get(), Slot{target, std::make_shared<HeldTarget>()}).first;
  }
  return found->second.held;
}

}  // namespace touchstone::software
