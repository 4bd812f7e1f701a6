#include "looks/target_pool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/commands.hpp"

namespace touchstone::looks {

void TargetPool::next_frame(const Frame& frame) {
  spare_ = std::exchange(taken_, {});
  taken_bytes_ = 0;
  // The frame may itself have been made from an earlier result.
  for (const FramePass& each : frame.passes()) {
    for_each_target(each.pass, [&](const TextureRef& target) { std::erase(spare_, target); });
  }
}

TextureRef TargetPool::take(Size size, TexelFormat format, int samples) {
  const auto found = std::ranges::find_if(spare_, [&](const TextureRef& target) {
    return target->size() == size && target->format() == format && target->samples() == samples;
  });
  TextureRef target = found != spare_.end() ? *found : Texture::target(size, format, samples);
  taken_bytes_ += target->texel_bytes();
  if (const std::uint64_t most = Limits().texel_bytes; taken_bytes_ > most) {
    throw Error(fmt::format(
        "the look's targets pass the limit `texel_bytes`: expected at most {}, found {}; draw a "
        "smaller frame, or with fewer samples",
        most, taken_bytes_));
  }
  std::erase(spare_, target);
  taken_.push_back(target);
  return target;
}

}  // namespace touchstone::looks
