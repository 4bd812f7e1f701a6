// A rectangle of pixels, from wherever it lies to wherever it goes, a row at a time.
#pragma once

#include <functional>
#include <optional>

#include "gl/pixels/client_image.hpp"
#include "gl/pixels/texel_block.hpp"

namespace touchstone::gl {

/// Row 0 is OpenGL's bottom one.
struct PixelSource {
  /// Colors whose channels are plain bytes, which can go to other bytes without becoming Pixels.
  struct Bytes {
    std::function<const std::byte*(int y)> row;
    int per_pixel;
    Swizzles channels;  ///< The byte that gives each channel, as r for the first.
  };
  /// Likewise, RGBA or depths as floats.
  struct Floats {
    std::function<const std::byte*(int y)> row;
    int per_pixel;
  };

  PixelKind kind = PixelKind::color;
  Size size{};
  std::function<void(int y, std::span<Pixel> row)> read{};
  std::optional<Bytes> bytes{};
  std::optional<Floats> floats{};
};

/// Layer 0 of `image`, which must have pixels.
PixelSource client_pixels(const ClientImage& image);
PixelSource color_pixels(const TexelRows& texels, const Swizzles& channels);
/// At least one of the two is given.
PixelSource depth_stencil_pixels(const std::optional<TexelRows>& depths,
                                 const std::optional<TexelRows>& stencil_values);

/// `source`, with `change` applied to each row as it is read.
PixelSource changed(PixelSource source, std::function<void(std::span<Pixel>)> change);
/// After the context's pixel transfer.
PixelSource transferred(Context& c, PixelSource source);
/// The given columns and rows of `source`, which may repeat.
PixelSource selected(PixelSource source, std::vector<int> columns, std::vector<int> rows);

TexelBlock to_texels(const PixelSource& source, TexelFormat format,
                     const Swizzles& channels = unswizzled);
/// Into layer 0 of `image`, which has its size.
void pack(const PixelSource& source, const ClientImage& image);

}  // namespace touchstone::gl
