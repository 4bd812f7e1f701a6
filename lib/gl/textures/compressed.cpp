// Uploading compressed images, and reading them back.
#include <algorithm>
#include <utility>

#include "gl/context/chapter.hpp"
#include "gl/pixels/codecs.hpp"
#include "gl/textures/named_image.hpp"

namespace touchstone::gl {
namespace {

// What a command gives.
struct GivenBlocks {
  int dimensions;
  Extent size;
  GLenum format;
  GLsizei count;
  const void* data;
};

const InternalFormat& compressed_format(const Context& c, GLenum name) {
  const InternalFormat* format = find_internal_format(c, name);
  require_enum(format != nullptr && format->blocks != nullptr, name);
  return *format;
}

void upload(Context& c, const GivenBlocks& given, TextureImage& image, TexelOffset to) {
  const std::size_t each = image.format.blocks->bytes(given.size.plane());
  require(std::cmp_equal(given.count, each * given.size.depth), GL_INVALID_VALUE,
          "the number of bytes does not fit the size");
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(
      client_bytes(c, Direction::unpack, given.data, given.count));
  for (int z = 0; z < given.size.depth && each > 0 && bytes != nullptr; ++z) {
    image.write_blocks({bytes + z * each, each}, given.size.plane(), {to.x, to.y, to.z + z});
  }
}

void define_image(Context& c, GLenum target, GLint level, GLint border, const GivenBlocks& given) {
  const NamedImage named(c, given.dimensions, target, level, NamedImage::Proxy::allowed);
  std::unique_ptr<TextureImage> image =
      named.make(given.format, compressed_format(c, given.format), given.size, border);
  if (!named.is_proxy()) upload(c, given, *image, {});
  named.define(std::move(image));
}

void change_image(Context& c, GLenum target, GLint level, TexelOffset offset,
                  const GivenBlocks& given) {
  const NamedImage named(c, given.dimensions, target, level);
  const InternalFormat& format = compressed_format(c, given.format);
  TextureImage& image = named.holding(offset, given.size);
  require(&format == &image.format, GL_INVALID_OPERATION, "the format is not the image's");
  upload(c, given, image, offset);
  named.note_change();
}

// Desktop contexts list only those that suit any picture.
std::vector<GLenum> listed_formats(const Context& c) {
  std::vector<GLenum> names{GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_COMPRESSED_RGBA_S3TC_DXT3_EXT,
                            GL_COMPRESSED_RGBA_S3TC_DXT5_EXT};
  if (c.is_es()) names.push_back(GL_COMPRESSED_RGBA_S3TC_DXT1_EXT);
  for (GLenum name = GL_COMPRESSED_R11_EAC; name <= GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC; ++name) {
    if (c.has_enum(name)) names.push_back(name);
  }
  return names;
}

const Chapter compressed_chapter{{
    .values = {{GL_COMPRESSED_TEXTURE_FORMATS,
                [](Context& c) { return Values(listed_formats(c)); }},
               {GL_NUM_COMPRESSED_TEXTURE_FORMATS,
                [](Context& c) { return Values(listed_formats(c).size()); }}},
}};

}  // namespace

void glCompressedTexImage1D(Context& c, GLenum target, GLint level, GLenum internalformat,
                            GLsizei width, GLint border, GLsizei imageSize, const void* data) {
  define_image(c, target, level, border, {1, {width, 1}, internalformat, imageSize, data});
}

void glCompressedTexImage2D(Context& c, GLenum target, GLint level, GLenum internalformat,
                            GLsizei width, GLsizei height, GLint border, GLsizei imageSize,
                            const void* data) {
  define_image(c, target, level, border, {2, {width, height}, internalformat, imageSize, data});
}

void glCompressedTexImage3D(Context& c, GLenum target, GLint level, GLenum internalformat,
                            GLsizei width, GLsizei height, GLsizei depth, GLint border,
                            GLsizei imageSize, const void* data) {
  define_image(c, target, level, border,
               {3, {width, height, depth}, internalformat, imageSize, data});
}

void glCompressedTexSubImage1D(Context& c, GLenum target, GLint level, GLint xoffset, GLsizei width,
                               GLenum format, GLsizei imageSize, const void* data) {
  change_image(c, target, level, {xoffset}, {1, {width, 1}, format, imageSize, data});
}

void glCompressedTexSubImage2D(Context& c, GLenum target, GLint level, GLint xoffset, GLint yoffset,
                               GLsizei width, GLsizei height, GLenum format, GLsizei imageSize,
                               const void* data) {
  change_image(c, target, level, {xoffset, yoffset}, {2, {width, height}, format, imageSize, data});
}

void glCompressedTexSubImage3D(Context& c, GLenum target, GLint level, GLint xoffset, GLint yoffset,
                               GLint zoffset, GLsizei width, GLsizei height, GLsizei depth,
                               GLenum format, GLsizei imageSize, const void* data) {
  change_image(c, target, level, {xoffset, yoffset, zoffset},
               {3, {width, height, depth}, format, imageSize, data});
}

void glGetCompressedTexImage(Context& c, GLenum target, GLint level, void* img) {
  const int dimensions = find_image_target(c, target).target->dimensions;
  TextureImage* image = NamedImage(c, dimensions, target, level).find();
  require(image != nullptr && image->format.blocks != nullptr, GL_INVALID_OPERATION,
          "the image is not compressed");
  const std::span blocks = std::as_bytes(image->blocks());
  std::byte* bytes = client_bytes(c, Direction::pack, img, blocks.size());
  if (bytes != nullptr) std::ranges::copy(blocks, bytes);
}

}  // namespace touchstone::gl
