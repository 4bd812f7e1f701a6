// The targets that Device::go_on leaves on the GPU.
#pragma once

#include <memory>
#include <unordered_map>

#include "touchstone/texture.hpp"
#include "vulkan/driver/resources.hpp"

namespace touchstone::vulkan {

/// The image that passes draw a target in, and what it holds.
struct TargetImage {
  GpuImage* image = nullptr;
  bool is_fresh = true;     ///< It stands for the target's starting value, and holds anything.
  bool has_changed = true;  ///< Since its mips were made.
};

class HeldTargets {
 public:
  explicit HeldTargets(const Gpu& gpu) : gpu_(gpu) {}

  /// Lets go of targets whose last TextureRef is gone. Call it first: a new target may have the
  /// address of one of them.
  void drop_unreachable();
  /// A fresh one of that shape, if it has none yet.
  TargetImage& hold(const TextureRef& target, const ImageShape& shape);

 private:
  struct Held {
    std::weak_ptr<const Texture> target;
    std::unique_ptr<GpuImage> image;
    TargetImage state;
  };

  const Gpu& gpu_;
  std::unordered_map<const Texture*, Held> held_;
};

}  // namespace touchstone::vulkan
