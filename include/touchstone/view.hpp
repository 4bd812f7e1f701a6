// From which side something is seen, by a camera that frames it. docs/guides/views.md has examples.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "touchstone/names.hpp"

namespace touchstone {

/// Where the camera stands around its subject, in degrees. Zero is the front.
struct ViewAngles {
  float yaw = 0;    ///< At 90 it has gone round to its own right.
  float pitch = 0;  ///< At 90 it looks straight down.

  friend bool operator==(const ViewAngles&, const ViewAngles&) = default;
};

enum class NamedView : std::uint8_t { front, right, back, left, top, bottom };

constexpr Names<6> enum_names(NamedView /*tag*/) {
  return {"front", "right", "back", "left", "top", "bottom"};
}

constexpr ViewAngles angles_of(NamedView name) {
  constexpr std::array<ViewAngles, 6> angles{
      {{0, 0}, {90, 0}, {180, 0}, {-90, 0}, {0, 90}, {0, -90}}};
  return angles.at(static_cast<std::size_t>(name));
}

/// An axis as a model file has it, where y is usually up.
enum class UpAxis : std::uint8_t { x, y, z, minus_x, minus_y, minus_z };

constexpr Names<6> enum_names(UpAxis /*tag*/) { return {"x", "y", "z", "-x", "-y", "-z"}; }

struct View {
  std::optional<ViewAngles> angles{};  ///< By default, the front three-quarters.
  std::optional<UpAxis> up{};          ///< By default, y.
  bool orthographic = false;

  friend bool operator==(const View&, const View&) = default;
};

}  // namespace touchstone
