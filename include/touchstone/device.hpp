// The interface that the software and Vulkan devices share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "touchstone/export.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/image.hpp"

namespace touchstone {

/// The software device's bytes change only when this does.
inline constexpr int pixel_rules_version = 2;

enum class DeviceKind : std::uint8_t { software, vulkan };

/// Every device draws each of these. docs/guides/looks.md describes them.
enum class Look : std::uint8_t { reference, enhanced, classic };

struct DeviceInfo {
  DeviceKind kind = DeviceKind::software;
  std::string name{};    ///< The GPU, or the SIMD target.
  std::string driver{};  ///< Empty for the software device.
};

struct Rendering {
  Image image{};
  DepthImage depth{};         ///< Empty unless the device was made to keep it.
  std::uint64_t dropped = 0;  ///< Primitives with a corner that is too far or not finite.
  std::vector<std::string> warnings{};
};

/// What a target holds: a color, or else a depth and a stencil value, for each pixel. Several
/// samples are resolved, as by a Copy.
struct TargetContents {
  Image color{};  ///< For the 8-bit formats.
  DepthImage depth{};
  StencilImage stencil{};
  Texels texels{};  ///< For the other color formats.
};

struct DrawCounts {
  std::uint64_t dropped = 0;  ///< As in Rendering.
  std::uint64_t passed = 0;   ///< The samples of `counted` draws that passed every test.
};

/// Turns frames into images. Use each device from one thread at a time; separate devices may
/// render at once.
class TOUCHSTONE_API Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  /// Draws `frame` from fresh targets. It neither sees nor changes those that go_on() left.
  /// Throws Error, having drawn nothing, if the frame needs something that this device lacks.
  Rendering render(const Frame& frame) {
    Rendering rendering;
    render_into(frame, rendering);
    return rendering;
  }

  /// The same, replacing all of `rendering` but reusing its memory where the size allows.
  virtual void render_into(const Frame& frame, Rendering& rendering) = 0;

  /// Draws `frame` over what earlier calls left in its targets, and holds the results until each
  /// target's last TextureRef is gone. Throws Error,
  /// having drawn nothing, for a frame with another look or shaders. A device of your own that
  /// only renders whole frames can leave this and read() as they are: they throw Error.
  virtual DrawCounts go_on(const Frame& frame);

  /// What go_on() has left in `rect` of `target`, or in all of it.
  /// Throws Error unless it is a target, and `rect` has pixels and lies within it.
  [[nodiscard]] virtual TargetContents read(const TextureRef& target,
                                            const std::optional<Rect>& rect = {});

  [[nodiscard]] virtual DeviceInfo info() const = 0;
};

}  // namespace touchstone
