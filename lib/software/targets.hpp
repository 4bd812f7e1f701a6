// What a software device holds for each target.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "core/box.hpp"
#include "touchstone/device.hpp"

namespace touchstone::software {

/// One kind of value, for each pixel of a target. Nothing is written to it until it has to be.
template <typename Pixel>
struct HeldPlane {
  /// Once, makes room for the pixels. They hold nothing of use until `is_fresh` is cleared.
  BasicImage<Pixel>& room(Size size) {
    if (image.size() != size) image = BasicImage<Pixel>::uninitialized(size);
    return image;
  }

  BasicImage<Pixel> image;
  bool is_fresh = true;  ///< Every pixel has its starting value, whatever `image` holds.
};

/// Images of one size. Those that are null hold their starting values.
struct PlaneViews {
  const Image* color = nullptr;
  const DepthImage* depth = nullptr;
  const StencilImage* stencil = nullptr;
};

struct HeldTarget {
  [[nodiscard]] PlaneViews views() const;
  /// A copy of the pixels in `box`.
  [[nodiscard]] TargetContents read(TextureKind kind, const Box& box) const;

  HeldPlane<Rgba8> color;
  HeldPlane<float> depth;
  HeldPlane<std::uint8_t> stencil;

  /// The levels after `color`, if the target has them and has been sampled.
  std::vector<Image> mips;
  /// The pixels of `color` that have changed since it was last sampled.
  Box changed;
};

class HeldTargets {
 public:
  /// Lets go of targets whose last TextureRef is gone.
  void drop_unreachable();
  /// Makes every target fresh. Those of `frame` keep their memory.
  void reset_for(const Frame& frame);

  /// A fresh one if there is none yet. Threads may call this at once.
  const std::shared_ptr<HeldTarget>& operator[](const TextureRef& target);

 private:
  struct Slot {
    std::weak_ptr<const Texture> target;
    std::shared_ptr<HeldTarget> held;
  };

  std::unordered_map<const Texture*, Slot> slots_;
  std::mutex mutex_;
};

}  // namespace touchstone::software
