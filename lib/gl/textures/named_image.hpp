// The checks that the commands on a texture's images share.
#pragma once

#include "gl/textures/texture.hpp"

namespace touchstone::gl {

/// The image of an ordinary texture that a command names. It need not exist yet.
class NamedImage {
 public:
  enum class Proxy : std::uint8_t { refused, allowed };

  NamedImage(Context& c, int dimensions, GLenum target, GLint level, Proxy proxy = Proxy::refused);

  [[nodiscard]] bool is_proxy() const { return target_.is_proxy; }
  /// Null if there is none.
  [[nodiscard]] TextureImage* find() const { return texture().image(target_.face, level_); }
  /// The image, which must have the part of `size` at `offset`.
  [[nodiscard]] TextureImage& holding(TexelOffset offset, Extent size) const;

  /// As make_image(), for this place.
  [[nodiscard]] std::unique_ptr<TextureImage> make(GLenum name, const InternalFormat& format,
                                                   Extent size, GLint border) const;
  void define(std::unique_ptr<TextureImage> image) const;
  /// Call it when some of its texels have changed.
  void note_change() const;

 private:
  [[nodiscard]] TextureObject& texture() const { return texture_of(context_, target_); }

  Context& context_;
  ImageTarget target_;
  GLint level_;
};

/// What a command asks of a new image.
struct ImageRequest {
  GLenum name;  ///< Of the format, as it was given.
  const InternalFormat& format;
  Extent size;
  GLint level = 0;
  GLint border = 0;
};

/// Raises the error of an image that the target's texture cannot have. For a proxy that only lacks
/// the room, it returns null.
std::unique_ptr<TextureImage> make_image(Context& c, const ImageTarget& target,
                                         const ImageRequest& request);

/// Raises GL_INVALID_VALUE unless the part of `size` at `offset` lies in the image.
void require_part(const TextureImage& image, TexelOffset offset, Extent size);

/// Raises `error` unless textures can have this internal format.
const InternalFormat& texture_format(const Context& c, GLenum name, GLenum error);
/// Raises GL_INVALID_OPERATION unless both hold colors, or integers, or depths.
void require_same_kind(PixelKind image, PixelKind other);

}  // namespace touchstone::gl
