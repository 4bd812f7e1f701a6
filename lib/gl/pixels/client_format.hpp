// The formats and types of pixels in a program's memory.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "gl/context/types.hpp"
#include "gl/pixels/pixel.hpp"

namespace touchstone::gl {

struct ClientComponents;
struct ClientType;

/// How the bytes of an element, or the bits of a bitmap, are ordered.
struct ByteOrder {
  bool swap_bytes = false;
  bool lsb_first = false;
};

/// A format and a type that go together.
class ClientFormat {
 public:
  /// Raises GL_INVALID_ENUM or GL_INVALID_OPERATION unless the context takes the pair.
  ClientFormat(const Context& c, GLenum format, GLenum type, ByteOrder order);

  [[nodiscard]] PixelKind kind() const;
  [[nodiscard]] bool has_luminance() const;
  [[nodiscard]] bool is_float() const;
  /// Of one number, or of a whole packed pixel. A bitmap's is 1.
  [[nodiscard]] int element_bytes() const;
  [[nodiscard]] int pixel_bits() const;

  /// If each component is an unsigned byte: the byte, as r for the first, that gives each channel.
  [[nodiscard]] std::optional<Swizzles> bytes_to_channels() const;
  /// Likewise, the channel that gives each byte.
  [[nodiscard]] std::optional<Swizzles> channels_to_bytes() const;
  /// 4 for RGBA and 1 for depths, if they are this processor's floats; otherwise 0.
  [[nodiscard]] int plain_floats() const;

  /// Reads the pixels of `row` from number `first` on. Channels that it lacks are of (0, 0, 0, 1).
  void decode(const std::byte* row, std::size_t first, std::span<Pixel> pixels) const;
  /// Writes them, clamped or masked to the type's range. Luminance is red.
  void encode(std::span<const Pixel> pixels, std::byte* row, std::size_t first) const;

 private:
  const ClientComponents* components_;
  const ClientType* type_;
  ByteOrder order_;
};

}  // namespace touchstone::gl
