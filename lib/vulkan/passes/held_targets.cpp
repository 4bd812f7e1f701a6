#include "vulkan/passes/held_targets.hpp"

#include <utility>

namespace touchstone::vulkan {

void HeldTargets::drop_unreachable() {
  std::erase_if(held_, [](const auto& item) { return item.second.target.expired(); });
}

TargetImage& HeldTargets::hold(const TextureRef& target, const ImageShape& shape) {
  auto found = held_.find(target.get());
  if (found == held_.end()) {
    auto image = std::make_unique<GpuImage>(gpu_, shape);
    const TargetImage state{image.get()};
    found = held_.emplace(target.get(), Held{target, std::move(image), state}).first;
  }
  return found->second.state;
}

}  // namespace touchstone::vulkan
