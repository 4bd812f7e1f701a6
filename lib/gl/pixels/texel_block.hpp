// Texels of the library's formats, in the driver's own memory.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "gl/pixels/pixel.hpp"

namespace touchstone::gl {

constexpr std::size_t texel_bytes(TexelFormat format) { return 4 * texel_words(format); }

/// A rectangle of texels that something else holds.
struct TexelRows {
  TexelFormat format = TexelFormat::rgba8;
  Size size{};
  const std::byte* first = nullptr;
  std::ptrdiff_t stride = 0;
  std::shared_ptr<const void> owner{};  ///< Without one, use them before their holder changes.

  /// Rows with nothing between them.
  static TexelRows packed(TexelFormat format, Size size, const void* texels,
                          std::shared_ptr<const void> owner = nullptr);

  [[nodiscard]] const std::byte* row(int y) const { return first + y * stride; }
  [[nodiscard]] TexelRows part(const Rect& rect) const;
  [[nodiscard]] TexelRows turned_over() const;
};

/// Texels that can still be changed, and then become a picture.
class TexelBlock {
 public:
  /// For a caller who will write every texel.
  TexelBlock(TexelFormat format, Size size);
  TexelBlock(TexelFormat format, Size size, const Pixel& fill);
  explicit TexelBlock(const TexelRows& rows);
  /// `format` must have 8 bits.
  TexelBlock(TexelFormat format, Image image);

  [[nodiscard]] TexelFormat format() const { return format_; }
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] std::byte* row(int y);
  [[nodiscard]] TexelRows rows() const;
  /// Empty unless the format has 8 bits.
  [[nodiscard]] const Image& image() const { return image_; }
  /// `rows` must have its format, and fit.
  void put(const TexelRows& rows, PixelPosition to);

  /// A picture with these levels.
  static TextureRef chain(std::vector<TexelBlock> levels);
  TextureRef picture() &&;

 private:
  TexelFormat format_;
  Size size_;
  Image image_;  // For the 8-bit formats, as a picture takes this over without a copy.
  std::vector<std::uint32_t> words_;
};

/// Sets the channels that `format` has. An sRGB texel stays encoded, here and in the next.
void decode_texels(TexelFormat format, const std::byte* texels, std::span<Pixel> pixels);
void encode_texels(TexelFormat format, std::span<const Pixel> pixels, std::byte* texels);

}  // namespace touchstone::gl
