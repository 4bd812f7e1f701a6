#include "looks/target_pool.hpp"

#include <algorithm>
#include <utility>

#include "core/commands.hpp"

namespace touchstone::looks {

void TargetPool::next_frame(const Frame& frame) {
  spare_ = std::exchange(taken_, {});
  // The frame may itself have been made from an earlier result.
  for (const FramePass& each : frame.passes()) {
    for_each_target(each.pass, [&](const TextureRef& target) { std::erase(spare_, target); });
  }
}

TextureRef TargetPool::take(Size size, TexelFormat format, int samples) {
  const auto found = std::ranges::find_if(spare_, [&](const TextureRef& target) {
    return target->size() == size && target->format() == format && target->samples() == samples;
  });
  if (found == spare_.end()) return taken_.emplace_back(Texture::target(size, format, samples));
  taken_.push_back(*found);
  spare_.erase(found);
  return taken_.back();
}

}  // namespace touchstone::looks
