// What a software device holds for each target.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "core/box.hpp"
#include "core/large_memory.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::software {

/// The words of one texel.
using Texel = std::array<std::uint32_t, 4>;

/// How texels lie in memory: in rows, with all of one sample's before the next's.
struct TexelLayout {
  TexelFormat format = TexelFormat::rgba8;
  Size size;
  int samples = 1;
  std::size_t texel_bytes = texel_words(format) * sizeof(std::uint32_t);

  /// In bytes.
  [[nodiscard]] std::size_t offset(int x, int y, int sample) const {
    return (size.area() * sample + Size{size.width, y}.area() + x) * texel_bytes;
  }
};

struct TexelView {
  TexelLayout layout;
  const void* texels = nullptr;  ///< Null if all have their starting value.

  [[nodiscard]] const std::byte* at(int x, int y, int sample) const {
    return static_cast<const std::byte*>(texels) + layout.offset(x, y, sample);
  }
};

/// The colors, depths or stencil values of a target. Nothing is written to it until it has to be.
struct HeldPlane {
  explicit HeldPlane(const TexelLayout& given) : layout(given) {}

  [[nodiscard]] TexelView view() { return {layout, is_fresh ? nullptr : room()}; }
  /// Makes room for the texels, once. They hold nothing of use until `is_fresh` is cleared.
  void* room();
  /// Writes the starting values, if it is fresh. Returns whether it was.
  bool write_out();

  TexelLayout layout;
  bool is_fresh = true;  ///< Every texel has its starting value, whatever the memory holds.
  /// For each tile, row by row, the texel that its memory is known to be filled with. A clear to
  /// the same texel then has nothing to write. It is empty until a pass has drawn to the plane.
  std::vector<std::optional<Texel>> fills;
  // One of these is the memory. A rendering takes the first two over without a copy.
  Image colors;       ///< For one sample of an 8-bit format.
  DepthImage depths;  ///< For one sample of depth.
  LargeArray<std::byte> others;
};

struct HeldTarget {
  HeldTarget(TexelFormat format, Size size, int samples)
      : values({format, size, samples}), stencil({TexelFormat::stencil8, size, samples, 1}) {}

  HeldPlane values;  ///< Colors or depths.
  HeldPlane stencil;

  /// The levels after the first, if the target has them and has been sampled.
  std::vector<Image> mips;
  /// The colors that have changed since it was last sampled.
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

/// The texel that a fresh target has.
Texel starting_texel(TexelFormat format);

}  // namespace touchstone::software
