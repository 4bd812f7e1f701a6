// Defining, changing and reading the images of textures.
#include <algorithm>

#include "gl/context/chapter.hpp"
#include "gl/framebuffers/framebuffer.hpp"
#include "gl/pixels/transfer.hpp"
#include "gl/textures/texture.hpp"

namespace touchstone::gl {
namespace {

// The image that a command names, which need not exist yet.
class NamedImage {
 public:
  enum class Proxy : std::uint8_t { refused, allowed };

  // With `dimensions` of 0, it may have any.
  NamedImage(Context& c, int dimensions, GLenum target, GLint level, Proxy proxy = Proxy::refused)
      : context_(c), target_(find_image_target(c, target)), level_(level) {
    require_enum(dimensions == 0 || dimensions == target_.target->dimensions, target);
    require_enum(proxy == Proxy::allowed || !target_.is_proxy, target);
    require_level(*target_.target, level);
  }

  [[nodiscard]] TextureImage* find() const { return texture().image(target_.face, level_); }

  // A new image for this place. Null for a proxy that cannot have it.
  [[nodiscard]] std::unique_ptr<TextureImage> make(GLenum name, const InternalFormat& format,
                                                   Extent whole, GLint border) const;

  // The image, which must have the part of `size` at `offset`.
  [[nodiscard]] TextureImage& holding(TexelOffset offset, Extent size) const;

  [[nodiscard]] bool is_proxy() const { return target_.is_proxy; }

  void define(std::unique_ptr<TextureImage> image) const {
    texture().set_image(target_.face, level_, std::move(image));
    note_change();
  }

  void note_change() const {
    const TextureParameters& parameters = texture().parameters;
    if (parameters.generates_mips && level_ == parameters.base_level) {
      generate_mips(context_, texture(), target_.face);
    }
  }

 private:
  [[nodiscard]] TextureObject& texture() const { return texture_of(context_, target_); }

  Context& context_;
  ImageTarget target_;
  GLint level_;
};

std::unique_ptr<TextureImage> NamedImage::make(GLenum name, const InternalFormat& format,
                                               Extent whole, GLint border) const {
  const TextureTarget& target = *target_.target;
  require(border == 0 || (border == 1 && context_.is_legacy() && target.has_mips), GL_INVALID_VALUE,
          "the border is out of range");
  const std::array sides{whole.width, whole.height, whole.depth};
  const auto [least, most] = std::ranges::minmax(std::span(sides).first(target.dimensions));
  require(least >= 2 * border, GL_INVALID_VALUE, "the size is negative, or less than the border's");
  require(target.shape != TextureShape::cube || whole.width == whole.height, GL_INVALID_VALUE,
          "a cube's face is not square");
  require(has_color(format.kind()) || target.shape != TextureShape::volume, GL_INVALID_OPERATION,
          "a volume cannot hold depths");
  if (format.blocks) {
    require_enum(target.dimensions == 2 && target.has_mips, name);
    require(border == 0, GL_INVALID_OPERATION, "a compressed image cannot have a border");
  }
  const bool fits = most - 2 * border <= target.max_side >> level_;
  if (is_proxy() && !(fits && fits_in_memory(format, whole))) return nullptr;
  require(fits, GL_INVALID_VALUE, "the image is too large");
  require_memory(format, whole);
  // Where the choice of compression is ours, there is none.
  if (format.leaves_compression_open()) name = format.base.name;
  return std::make_unique<TextureImage>(name, format, whole, border, target.dimensions);
}

TextureImage& NamedImage::holding(TexelOffset offset, Extent size) const {
  TextureImage* image = find();
  require(image != nullptr, GL_INVALID_OPERATION, "the texture has no such image");
  const int block = image->format.blocks ? block_side(*image->format.blocks) : 1;
  const auto check = [&](std::int64_t first, int count, int side, int border, int unit) {
    require(count >= 0 && first >= -border && first + count <= side + border, GL_INVALID_VALUE,
            "the part does not lie in the image");
    require(first % unit == 0 && (count % unit == 0 || first + count == side), GL_INVALID_OPERATION,
            "the part is not made of whole blocks");
  };
  check(offset.x, size.width, image->size.width, image->border.x, block);
  check(offset.y, size.height, image->size.height, image->border.y, block);
  check(offset.z, size.depth, image->size.depth, image->border.z, 1);
  return *image;
}

const InternalFormat& texture_format(const Context& c, GLenum name, GLenum error) {
  const InternalFormat* format = find_internal_format(c, name);
  if (format == nullptr || format->kind() == PixelKind::stencil) {
    fail(error, "no texture has the format " + enum_name(name));
  }
  return *format;
}

void require_same_kind(const InternalFormat& format, const ClientImage& client) {
  const PixelKind kind = client.format().kind();
  require_enum(kind != PixelKind::stencil, GL_STENCIL_INDEX);
  require(has_color(kind) == has_color(format.kind()), GL_INVALID_OPERATION,
          "one format has colors, and the other depths");
}

void upload(Context& c, const ClientImage& client, TextureImage& image, TexelOffset to) {
  if (!client.has_pixels()) return;
  for (int z = 0; z < client.size().depth; ++z) {
    image.write(transferred(c, client_pixels(client.layer(z))), {to.x, to.y, to.z + z});
  }
}

Extent extent_of(const ImageArgument& given) { return {given.width, given.height, given.depth}; }

TexelOffset corner_of(const TextureImage& image) {
  return {-image.border.x, -image.border.y, -image.border.z};
}

void define_image(Context& c, GLenum target, GLint level, GLenum name, GLint border,
                  ImageArgument given) {
  const NamedImage named(c, given.dimensions, target, level, NamedImage::Proxy::allowed);
  const Extent whole = extent_of(given);
  if (named.is_proxy()) given.width = 0;  // It reads nothing.
  const ClientImage client(c, Direction::unpack, given);
  const InternalFormat& format = c.is_es() ? es_internal_format(c, name, given.format, given.type)
                                           : texture_format(c, name, GL_INVALID_VALUE);
  require_same_kind(format, client);
  std::unique_ptr<TextureImage> image = named.make(name, format, whole, border);
  if (image) upload(c, client, *image, corner_of(*image));
  named.define(std::move(image));
}

void change_image(Context& c, GLenum target, GLint level, TexelOffset offset,
                  const ImageArgument& given) {
  const NamedImage named(c, given.dimensions, target, level);
  const ClientImage client(c, Direction::unpack, given);
  TextureImage& image = named.holding(offset, extent_of(given));
  require_same_kind(image.format, client);
  if (c.is_es()) {
    const InternalFormat& format = es_internal_format(c, given.format, given.format, given.type);
    require(&format.base == &image.format.base && !image.format.blocks, GL_INVALID_OPERATION,
            "the format is not the image's");
  }
  upload(c, client, image, offset);
  if (client.has_pixels()) named.note_change();
}

// Pixels from outside the read buffer leave their texels as they are.
void copy_from_buffer(Context& c, const Rect& from, TextureImage& image, TexelOffset to) {
  const InternalFormat& format = image.format;
  const PixelKind kind = format.kind();
  const FramebufferView view = view_to_read(c, kind);
  Layer& source = *view.layer_of(kind);
  const ColorMask needed = format.base.drawn;
  const ColorMask found = source.format().base.drawn;
  require(!c.is_es() || (has_color(kind) && needed.g <= found.g && needed.b <= found.b &&
                         needed.a <= found.a),
          GL_INVALID_OPERATION, "the read buffer lacks a channel of the image's");
  const Box box = clip_box(view.size, from);
  if (box.empty()) return;
  to.x += box.left - from.x;
  to.y += box.top - from.y;
  if (format.blocks || !image.bordered.empty() || transfer_changes(c, kind)) {
    const int block = format.blocks ? block_side(*format.blocks) : 1;
    if (to.x % block != 0 || to.y % block != 0) return;  // It starts outside the buffer.
    image.write(transferred(c, view.read(box, kind)), to);
    return;
  }
  Layer& destination = image.layers[to.z];
  const Stretch stretch{view.flipped(edges_of(rect_of(box))),
                        edges_of({to.x, to.y, box.width(), box.height()}),
                        clip_box(destination.size())};
  if (has_color(kind)) {
    copy_colors(c, source, destination, stretch, Srgb::as_stored);
  } else {
    const TextureRef depths = source.target();
    copy_nearest(depths, destination.target(), stretch, {.stencil = has_stencil(kind)});
  }
}

void define_by_copy(Context& c, int dimensions, GLenum target, GLint level, GLenum name,
                    const Rect& from, GLint border) {
  const NamedImage named(c, dimensions, target, level);
  require_enum(name > 4, name);
  std::unique_ptr<TextureImage> image =
      named.make(name, texture_format(c, name, GL_INVALID_ENUM), {from.width, from.height}, border);
  copy_from_buffer(c, from, *image, corner_of(*image));
  named.define(std::move(image));
}

void change_by_copy(Context& c, int dimensions, GLenum target, GLint level, TexelOffset offset,
                    const Rect& from) {
  const NamedImage named(c, dimensions, target, level);
  copy_from_buffer(c, from, named.holding(offset, {from.width, from.height}), offset);
  named.note_change();
}

const InternalFormat& compressed_format(const Context& c, GLenum name) {
  const InternalFormat* format = find_internal_format(c, name);
  require_enum(format != nullptr && format->blocks, name);
  return *format;
}

// Empty for a null pointer.
std::span<const std::uint8_t> given_blocks(Context& c, const InternalFormat& format, Size size,
                                           GLsizei count, const void* data) {
  require(std::cmp_equal(count, level_bytes(*format.blocks, size)), GL_INVALID_VALUE,
          "the number of bytes does not fit the size");
  const std::byte* bytes = client_bytes(c, Direction::unpack, data, count);
  return array_argument(count, reinterpret_cast<const std::uint8_t*>(bytes));
}

// Those that suit any picture, which the sRGB ones do not.
constexpr std::array<GLenum, 4> listed_compressed_formats{
    GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_COMPRESSED_RGBA_S3TC_DXT1_EXT,
    GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT};

const Chapter images_chapter{{
    .values = {constant<listed_compressed_formats>(GL_COMPRESSED_TEXTURE_FORMATS),
               constant<listed_compressed_formats.size()>(GL_NUM_COMPRESSED_TEXTURE_FORMATS)},
}};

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

void glCopyTexImage1D(Context& c, GLenum target, GLint level, GLenum internalformat, GLint x,
                      GLint y, GLsizei width, GLint border) {
  define_by_copy(c, 1, target, level, internalformat, {x, y, width, 1}, border);
}

void glCopyTexImage2D(Context& c, GLenum target, GLint level, GLenum internalformat, GLint x,
                      GLint y, GLsizei width, GLsizei height, GLint border) {
  define_by_copy(c, 2, target, level, internalformat, {x, y, width, height}, border);
}

void glCopyTexSubImage1D(Context& c, GLenum target, GLint level, GLint xoffset, GLint x, GLint y,
                         GLsizei width) {
  change_by_copy(c, 1, target, level, {xoffset}, {x, y, width, 1});
}

void glCopyTexSubImage2D(Context& c, GLenum target, GLint level, GLint xoffset, GLint yoffset,
                         GLint x, GLint y, GLsizei width, GLsizei height) {
  change_by_copy(c, 2, target, level, {xoffset, yoffset}, {x, y, width, height});
}

void glCopyTexSubImage3D(Context& c, GLenum target, GLint level, GLint xoffset, GLint yoffset,
                         GLint zoffset, GLint x, GLint y, GLsizei width, GLsizei height) {
  change_by_copy(c, 3, target, level, {xoffset, yoffset, zoffset}, {x, y, width, height});
}

void glCompressedTexImage2D(Context& c, GLenum target, GLint level, GLenum internalformat,
                            GLsizei width, GLsizei height, GLint border, GLsizei imageSize,
                            const void* data) {
  const NamedImage named(c, 2, target, level, NamedImage::Proxy::allowed);
  const InternalFormat& format = compressed_format(c, internalformat);
  std::unique_ptr<TextureImage> image = named.make(internalformat, format, {width, height}, border);
  if (!named.is_proxy()) {
    const std::span blocks = given_blocks(c, format, {width, height}, imageSize, data);
    if (!blocks.empty()) image->write_blocks(blocks, {width, height}, {});
  }
  named.define(std::move(image));
}

void glCompressedTexSubImage2D(Context& c, GLenum target, GLint level, GLint xoffset, GLint yoffset,
                               GLsizei width, GLsizei height, GLenum format, GLsizei imageSize,
                               const void* data) {
  const NamedImage named(c, 2, target, level);
  const InternalFormat& given = compressed_format(c, format);
  TextureImage& image = named.holding({xoffset, yoffset}, {width, height});
  require(&given == &image.format, GL_INVALID_OPERATION, "the format is not the image's");
  const std::span blocks = given_blocks(c, given, {width, height}, imageSize, data);
  if (blocks.empty()) return;
  image.write_blocks(blocks, {width, height}, {xoffset, yoffset});
  named.note_change();
}

// Every compressed format is for two dimensions.
void glCompressedTexImage1D(Context&, GLenum, GLint, GLenum internalformat, GLsizei, GLint, GLsizei,
                            const void*) {
  bad_enum(internalformat);
}

void glCompressedTexImage3D(Context&, GLenum, GLint, GLenum internalformat, GLsizei, GLsizei,
                            GLsizei, GLint, GLsizei, const void*) {
  bad_enum(internalformat);
}

void glCompressedTexSubImage1D(Context&, GLenum, GLint, GLint, GLsizei, GLenum format, GLsizei,
                               const void*) {
  bad_enum(format);
}

void glCompressedTexSubImage3D(Context&, GLenum, GLint, GLint, GLint, GLint, GLsizei, GLsizei,
                               GLsizei, GLenum format, GLsizei, const void*) {
  bad_enum(format);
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
  require_same_kind(image->format, client);
  require(!has_stencil(kind) || has_stencil(image->format.kind()), GL_INVALID_OPERATION,
          "the image has no stencil values");
  if (!client.has_pixels()) return;
  for (int z = 0; z < size.depth; ++z) pack(image->read(z, kind), client.layer(z));
}

void glGetCompressedTexImage(Context& c, GLenum target, GLint level, void* img) {
  TextureImage* image = NamedImage(c, 0, target, level).find();
  require(image != nullptr && image->format.blocks, GL_INVALID_OPERATION,
          "the image is not compressed");
  image->blocks.resize(level_bytes(*image->format.blocks, image->size.plane()));
  std::byte* bytes = client_bytes(c, Direction::pack, img, image->blocks.size());
  if (bytes != nullptr) std::ranges::copy(std::as_bytes(std::span(image->blocks)), bytes);
}

}  // namespace touchstone::gl
