// Uploading the images of textures, and reading them back.
#include "gl/context/context.hpp"
#include "gl/pixels/es_formats.hpp"
#include "gl/textures/named_image.hpp"

namespace touchstone::gl {
namespace {

void upload(Context& c, const ClientImage& client, TextureImage& image, TexelOffset to) {
  if (!client.has_pixels()) return;
  for (int z = 0; z < client.size().depth; ++z) {
    image.write(transferred(c, client_pixels(client.layer(z))), {to.x, to.y, to.z + z});
  }
}

Extent extent_of(const ImageArgument& given) { return {given.width, given.height, given.depth}; }

void define_image(Context& c, GLenum target, GLint level, GLenum name, GLint border,
                  ImageArgument given) {
  const NamedImage named(c, given.dimensions, target, level, NamedImage::Proxy::allowed);
  const Extent size = extent_of(given);
  if (named.is_proxy()) given.width = 0;  // It reads nothing.
  const ClientImage client(c, Direction::unpack, given);
  const InternalFormat& format = c.is_es() ? es_internal_format(c, name, {given.format, given.type})
                                           : texture_format(c, name, GL_INVALID_VALUE);
  require_same_kind(format.kind(), client.format().kind());
  std::unique_ptr<TextureImage> image = named.make(name, format, size, border);
  if (image) upload(c, client, *image, image->corner());
  named.define(std::move(image));
}

void change_image(Context& c, GLenum target, GLint level, TexelOffset offset,
                  const ImageArgument& given) {
  const NamedImage named(c, given.dimensions, target, level);
  const ClientImage client(c, Direction::unpack, given);
  TextureImage& image = named.holding(offset, extent_of(given));
  require_same_kind(image.format.kind(), client.format().kind());
  if (c.is_es()) require_es_update(image.format, {given.format, given.type});
  upload(c, client, image, offset);
  if (client.has_pixels()) named.note_change();
}

const TextureObject& named_texture(Context& c, GLuint name, GLint level) {
  const std::shared_ptr<TextureObject> texture = c.shared<Names<TextureObject>>().find(name);
  require(texture != nullptr, GL_INVALID_VALUE, "there is no such texture");
  require_level(texture->target, level);
  return *texture;
}

}  // namespace

void glTexImage1D(Context& c, GLenum target, GLint level, GLint internalformat, GLsizei width,
                  GLint border, GLenum format, GLenum type, const void* pixels) {
  define_image(c, target, level, internalformat, border,
               {1, width, 1, 1, format, type, {}, pixels});
}

void glTexImage2D(Context& c, GLenum target, GLint level, GLint internalformat, GLsizei width,
                  GLsizei height, GLint border, GLenum format, GLenum type, const void* pixels) {
  define_image(c, target, level, internalformat, border,
               {2, width, height, 1, format, type, {}, pixels});
}

void glTexImage3D(Context& c, GLenum target, GLint level, GLint internalformat, GLsizei width,
                  GLsizei height, GLsizei depth, GLint border, GLenum format, GLenum type,
                  const void* pixels) {
  define_image(c, target, level, internalformat, border,
               {3, width, height, depth, format, type, {}, pixels});
}

void glTexSubImage1D(Context& c, GLenum target, GLint level, GLint xoffset, GLsizei width,
                     GLenum format, GLenum type, const void* pixels) {
  change_image(c, target, level, {xoffset}, {1, width, 1, 1, format, type, {}, pixels});
}

void glTexSubImage2D(Context& c, GLenum target, GLint level, GLint xoffset, GLint yoffset,
                     GLsizei width, GLsizei height, GLenum format, GLenum type,
                     const void* pixels) {
  change_image(c, target, level, {xoffset, yoffset},
               {2, width, height, 1, format, type, {}, pixels});
}

void glTexSubImage3D(Context& c, GLenum target, GLint level, GLint xoffset, GLint yoffset,
                     GLint zoffset, GLsizei width, GLsizei height, GLsizei depth, GLenum format,
                     GLenum type, const void* pixels) {
  change_image(c, target, level, {xoffset, yoffset, zoffset},
               {3, width, height, depth, format, type, {}, pixels});
}

// Images keep their texels, so that a picture never depends on what was invalidated.
void glInvalidateTexImage(Context& c, GLuint texture, GLint level) {
  named_texture(c, texture, level);
}

void glInvalidateTexSubImage(Context& c, GLuint texture, GLint level, GLint xoffset, GLint yoffset,
                             GLint zoffset, GLsizei width, GLsizei height, GLsizei depth) {
  const TextureObject& named = named_texture(c, texture, level);
  const TextureImage* image = named.image(0, level);
  if (image == nullptr) return;
  const bool is_cube = named.target.faces() > 1;  // Its faces count as layers.
  require(!is_cube || (zoffset >= 0 && depth >= 0 && depth <= cube_faces - zoffset),
          GL_INVALID_VALUE, "a cube has six faces");
  require_part(*image, {xoffset, yoffset, is_cube ? 0 : zoffset},
               {width, height, is_cube ? 1 : depth});
}

void glGetTexImage(Context& c, GLenum target, GLint level, GLenum format, GLenum type,
                   void* pixels) {
  const int dimensions = find_image_target(c, target).target->dimensions;
  TextureImage* image = NamedImage(c, dimensions, target, level).find();
  const Extent size = image != nullptr ? image->whole() : Extent{};
  const ClientImage client(
      c, Direction::pack,
      {dimensions, size.width, size.height, size.depth, format, type, {}, pixels});
  const PixelKind kind = client.format().kind();
  require_enum(kind != PixelKind::color_index, format);
  if (image == nullptr) return;
  require_same_kind(image->format.kind(), kind);
  require(!has_stencil(kind) || has_stencil(image->format.kind()), GL_INVALID_OPERATION,
          "the image has no stencil values");
  if (!client.has_pixels()) return;
  for (int z = 0; z < size.depth; ++z) pack(image->read(z, kind), client.layer(z));
}

}  // namespace touchstone::gl
