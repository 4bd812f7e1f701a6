// The compressed formats, all of which are rows of blocks of 4x4 texels.
#pragma once

#include <span>

#include "gl/pixels/pixel_source.hpp"

namespace touchstone::gl {

struct Codec {
  static constexpr int side = 4;

  /// Of an image. The blocks at its far edges may be partly used.
  [[nodiscard]] constexpr std::size_t bytes(Size size) const {
    return Size{(size.width + side - 1) / side, (size.height + side - 1) / side}.area() *
           block_bytes;
  }

  std::size_t block_bytes;
  /// The result may refer to `blocks`.
  PixelSource (*decode)(Size size, std::span<const std::uint8_t> blocks);
  /// Null for a format that a program must compress for itself.
  Buffer<std::uint8_t> (*encode)(const PixelSource& pixels) = nullptr;
};

namespace codec {
extern const Codec dxt1, dxt1_with_alpha, dxt3, dxt5;
extern const Codec rgtc1, rgtc1_signed, rgtc2, rgtc2_signed;
extern const Codec etc2, etc2_with_holes, etc2_with_alpha;
extern const Codec eac1, eac1_signed, eac2, eac2_signed;
}  // namespace codec

}  // namespace touchstone::gl
