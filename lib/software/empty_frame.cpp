#include "software/empty_frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "core/edges.hpp"

namespace touchstone::software {
namespace {

// Why one primitive, which made no fragment, made none.
std::string_view reason_for(const Draw& draw, std::size_t primitive, Size target) {
  const Assembled whole = assemble(draw, primitive, reference_subpixel_bits, Cull::none);
  if (whole.dropped) return "primitives were dropped for a corner that is too far or not finite";
  if (whole.count == 0) return "primitives have no area";
  if (assemble(draw, primitive).count == 0) return "triangles were culled by `cull`";
  const auto reaches = [&](const Box& clip) {
    return std::ranges::any_of(whole, [&](const Triangle& triangle) {
      return !pixel_bounds(triangle, reference_subpixel_bits, clip).empty();
    });
  };
  return reaches(clip_box(target)) && !reaches(clip_box(target, draw.state.scissor))
             ? "the scissor test rejected primitives"
             : "primitives cover no pixel center of the target";
}

std::vector<std::string_view> geometric_reasons(const Frame& frame) {
  // The first primitives tell the story; a huge frame is not assembled again for it.
  std::size_t budget = 10'000;
  std::vector<std::string_view> reasons;
  for (const FramePass& pass : frame.passes()) {
    for (const Command& command : pass.commands) {
      const Draw* draw = std::get_if<Draw>(&command);
      for (std::size_t i = 0; draw && i < primitive_count(*draw) && budget > 0; ++i, --budget) {
        const std::string_view reason = reason_for(*draw, i, pass.size);
        if (std::ranges::find(reasons, reason) == reasons.end()) reasons.push_back(reason);
      }
    }
  }
  if (reasons.empty()) {
    reasons.emplace_back("no draw has enough vertices for a primitive, or clipping left none");
  }
  return reasons;
}

}  // namespace

std::optional<std::string> empty_frame_warning(const Frame& frame, const FragmentFates& fates) {
  const auto is_draw = [](const Command& command) { return std::holds_alternative<Draw>(command); };
  if (fates.wrote || std::ranges::none_of(frame.commands(), is_draw)) return std::nullopt;
  std::vector<std::string_view> reasons;
  if (fates.discarded) reasons.emplace_back("a program discarded fragments");
  if (fates.uncovered) reasons.emplace_back("`alpha_to_coverage` left fragments no sample");
  if (fates.rejected_by_alpha)
    reasons.emplace_back("the alpha test (`alpha_test`) rejected fragments");
  if (fates.rejected_by_stencil) {
    reasons.emplace_back("the stencil test (`stencil`) rejected fragments (stencil starts at 0)");
  }
  if (fates.rejected_by_depth) {
    reasons.emplace_back(
        "the depth test (`depth_test`) rejected fragments (depth starts at 0, and nearer is "
        "greater)");
  }
  if (fates.masked) reasons.emplace_back("`color_mask` leaves no channel to write");
  if (reasons.empty()) reasons = geometric_reasons(frame);
  return fmt::format("the draws wrote no pixel: {}", fmt::join(reasons, "; "));
}

}  // namespace touchstone::software
