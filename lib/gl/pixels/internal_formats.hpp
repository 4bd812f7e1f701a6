// The formats of textures and renderbuffers, and how the library holds each.
#pragma once

#include "gl/context/types.hpp"
#include "gl/pixels/pixel.hpp"

namespace touchstone::gl {

struct Codec;

/// Which channels a format has. The library's texels always have four.
struct BaseFormat {
  GLenum name;
  /// From a color to a texel. A channel that the format lacks holds what GL_MODULATE would multiply
  /// by, so that the fixed stages can sample it as it is.
  Swizzles stored;
  Swizzles sampled;    ///< From a texel to what a shader sees.
  Swizzles read_back;  ///< And to what glGetTexImage and glReadPixels give.
  ColorMask drawn;     ///< The channels that drawing may change.

  /// Whether it is one of those that the core profile dropped.
  [[nodiscard]] constexpr bool is_legacy() const {
    return name == GL_ALPHA || name == GL_LUMINANCE || name == GL_LUMINANCE_ALPHA ||
           name == GL_INTENSITY;
  }
};

/// The numbers that a format's channels hold.
struct Precision {
  TexelFormat texels;
  GLenum type;  ///< Such as GL_UNSIGNED_NORMALIZED.
  std::array<int, 4> bits;
};

struct InternalFormat {
  GLenum name;
  const BaseFormat& base;
  Precision precision;
  const Codec* blocks = nullptr;  ///< If it is compressed.

  [[nodiscard]] TexelFormat texels() const { return precision.texels; }
  [[nodiscard]] PixelKind kind() const;
  /// `channel` is GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA, GL_LUMINANCE, GL_INTENSITY, GL_DEPTH or
  /// GL_STENCIL. 0 if the format lacks it.
  [[nodiscard]] int bits(GLenum channel) const;
  /// Whether its name says how many bits it has, or how it is compressed.
  [[nodiscard]] bool is_sized() const;
  /// Whether it is such as GL_COMPRESSED_RGB.
  [[nodiscard]] bool leaves_compression_open() const;
  /// Whether it is too vague for a renderbuffer.
  [[nodiscard]] bool is_for_textures_only(const Context& c) const;
  /// Whether what a draw leaves in its texels is valid for it.
  [[nodiscard]] bool is_drawable() const;
  /// Whether its texels can hold colors that it cannot. Uploads then go through rounded().
  [[nodiscard]] bool is_coarser_than_texels() const;
  [[nodiscard]] Pixel rounded(Pixel pixel) const;
  /// Whether a framebuffer may have it attached.
  [[nodiscard]] bool is_renderable(const Context& c) const;
};

/// `name` must be a base format's.
const BaseFormat& base_format(GLenum name);
/// `name` must be an internal format's.
const InternalFormat& internal_format(GLenum name);
/// Null unless this kind of context has it.
const InternalFormat* find_internal_format(const Context& c, GLenum name);

}  // namespace touchstone::gl
