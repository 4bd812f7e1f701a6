// How clip-space vertices reach the screen. docs/guides/geometry.md has the rules.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace touchstone {

enum class Convention : std::uint8_t {
  opengl,    ///< y runs up, z from -w to w, and the viewport's y counts up from the bottom.
  direct3d,  ///< y runs up, z from 0 to w, and the viewport's y counts down from the top.
  vulkan,    ///< y runs down, z from 0 to w, and the viewport's y counts down from the top.
};

/// In pixels, from the target's corner, as the convention's own API takes it. A negative height
/// turns the picture over, as in Vulkan.
struct Viewport {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;

  friend bool operator==(const Viewport&, const Viewport&) = default;
};

/// The depths of the near and far planes, each from 0 to 1.
struct DepthRange {
  float near_depth = 0;
  float far_depth = 1;

  friend bool operator==(const DepthRange&, const DepthRange&) = default;
};

/// {a, b, c, d} keeps the points with a * x + b * y + c * z + d * w >= 0, in clip space.
using ClipPlane = std::array<float, 4>;

inline constexpr std::size_t max_clip_planes = 8;

struct ClipSpace {
  Convention convention = Convention::opengl;
  std::optional<Viewport> viewport{};  ///< By default, the whole target.
  DepthRange depth_range{};
  std::vector<ClipPlane> clip_planes{};
  bool clamp_depth = false;  ///< Leaves out the near and far planes. Depth still stays in 0..1.

  friend bool operator==(const ClipSpace&, const ClipSpace&) = default;
};

}  // namespace touchstone
