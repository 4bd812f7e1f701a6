// Animation clips: keys that change nodes over time, and the values between them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "touchstone/buffer.hpp"
#include "touchstone/space.hpp"

namespace touchstone {

enum class Interpolation : std::uint8_t { linear, step, cubic };

/// What a channel changes. A rotation is a quaternion, x, y, z and w; visibility is 0 or not.
enum class NodeProperty : std::uint8_t { translation, rotation, scale, weights, visible };

struct Channel {
  std::size_t node = 0;
  NodeProperty property = NodeProperty::translation;
  Interpolation interpolation = Interpolation::linear;
  Buffer<float> times{};  ///< At least one, in order.
  /// For each time, a value of one or more numbers. A cubic one stands between the slopes with
  /// which it is reached and left.
  Buffer<float> values{};

  [[nodiscard]] std::vector<double> value_at(float time) const;
};

struct Clip {
  std::string name{};
  std::vector<Channel> channels{};
  std::optional<std::string> fault{};  ///< Why it cannot be played. The model is whole without it.
};

using Quaternion = std::array<double, 4>;

/// The quaternion may be of any length.
Mat3 rotation_matrix(const Quaternion& rotation);

}  // namespace touchstone
