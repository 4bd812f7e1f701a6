// Images in a program's memory or in a pixel buffer, as glPixelStore lays them out.
#pragma once

#include "gl/lists/kept_image.hpp"
#include "gl/pixels/client_format.hpp"

namespace touchstone::gl {

enum class Direction : std::uint8_t {
  unpack,  ///< From the program.
  pack,    ///< To it.
};

/// Row 0 comes first in memory, and is OpenGL's bottom one.
class ClientImage {
 public:
  /// Raises the errors of a bad size, format or type, and of a pixel buffer that is mapped or too
  /// small.
  ClientImage(Context& c, Direction direction, const ImageArgument& image);

  [[nodiscard]] const ClientFormat& format() const { return format_; }
  [[nodiscard]] Extent size() const { return size_; }
  /// False for a null pointer, and for an empty image.
  [[nodiscard]] bool has_pixels() const { return first_row_ != nullptr; }

  /// A rectangle of one layer, which must lie in it.
  [[nodiscard]] ClientImage part(const Rect& rect, int layer = 0) const;
  [[nodiscard]] ClientImage layer(int layer) const {
    return part({0, 0, size_.width, size_.height}, layer);
  }

  /// These take a whole row of layer 0.
  void read(int y, std::span<Pixel> pixels) const {
    format_.decode(first_row_ + y * row_stride_, first_pixel_, pixels);
  }
  void write(int y, std::span<const Pixel> pixels) const {
    format_.encode(pixels, first_row_ + y * row_stride_, first_pixel_);
  }
  /// The bytes that hold any of a row.
  [[nodiscard]] std::span<std::byte> row(int y) const;
  /// The bits before a row's first pixel in its first byte.
  [[nodiscard]] int first_bit() const;

 private:
  ClientFormat format_;
  Extent size_;
  std::byte* first_row_ = nullptr;
  std::size_t first_pixel_ = 0;
  std::size_t row_stride_ = 0;
  std::size_t layer_stride_ = 0;
};

/// The `count` bytes at `pointer`, or at that offset in the bound pixel buffer. Null for a null
/// pointer. Raises GL_INVALID_OPERATION if the buffer is mapped or too small, or if the offset is
/// not a multiple of `alignment`.
std::byte* client_bytes(Context& c, Direction direction, const void* pointer, std::size_t count,
                        int alignment = 1);

}  // namespace touchstone::gl
