// The planes that a pass draws to. Its color targets are numbered from 0, as a program's outputs
// are, and depth and stencil follow them.
#pragma once

#include <array>
#include <bitset>
#include <optional>

#include "core/commands.hpp"
#include "software/targets.hpp"

namespace touchstone::software {

inline constexpr std::size_t depth_attachment = max_color_targets;
inline constexpr std::size_t stencil_attachment = depth_attachment + 1;
inline constexpr std::size_t attachment_count = stencil_attachment + 1;

using AttachmentSet = std::bitset<attachment_count>;

constexpr AttachmentSet attachments_of(PlaneSet planes) {
  return (planes.color ? (1U << depth_attachment) - 1 : 0) |
         (planes.depth ? 1U << depth_attachment : 0) |
         (planes.stencil ? 1U << stencil_attachment : 0);
}

class Attachments {
 public:
  Attachments(const FramePass& pass, HeldTargets& targets);
  Attachments(const Attachments&) = delete;

  /// Null for a color target that the pass lacks.
  [[nodiscard]] HeldPlane* operator[](std::size_t attachment) const { return planes_[attachment]; }
  [[nodiscard]] Size size() const { return planes_[depth_attachment]->layout.size; }
  [[nodiscard]] int samples() const { return planes_[depth_attachment]->layout.samples; }
  /// As program::shades_in_floats() has it.
  [[nodiscard]] bool shades_in_floats() const { return shades_in_floats_; }

  /// Notes that the colors in `box` are about to change.
  void will_change(const Box& box) const;

 private:
  std::array<HeldTarget*, max_color_targets> colors_{};
  std::array<HeldPlane*, attachment_count> planes_{};
  std::optional<HeldTarget> own_depth_;  // For a pass that names no depth target.
  bool shades_in_floats_;
};

/// Sets an attachment of a tile. The tile's pixel (x, y) is the source's (x + dx, y + dy).
struct Paste {
  /// Of all that `plane` holds.
  static Paste of(HeldPlane& plane, std::size_t attachment);

  TexelView source;
  std::size_t attachment = 0;
  int dx = 0;
  int dy = 0;
  /// Whether it is a picture's depths or stencil values, which may lie outside a target's range.
  bool is_raw = false;
  std::optional<Texel> fill{};  ///< For every pixel, in place of the source's.
};

}  // namespace touchstone::software
