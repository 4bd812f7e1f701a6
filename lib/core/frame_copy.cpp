#include "core/frame_copy.hpp"

#include <limits>
#include <utility>

namespace touchstone {

FrameBuilder copy_commands(const Frame& frame, const std::function<void(Draw&)>& change) {
  constexpr std::uint64_t any = std::numeric_limits<std::uint64_t>::max();
  FrameBuilder builder(frame.size(), {.draws = any, .triangles = any, .texel_bytes = any});
  for (Command command : frame.commands()) {
    if (auto* draw = std::get_if<Draw>(&command)) {
      if (change) change(*draw);
      builder.draw(std::move(*draw));
    } else if (const auto* clear = std::get_if<Clear>(&command)) {
      builder.clear(*clear);
    } else {
      builder.begin_overlay();
    }
  }
  return builder;
}

}  // namespace touchstone
