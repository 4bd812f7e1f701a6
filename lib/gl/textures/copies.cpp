// Copying from the read buffer to the images of textures.
#include "gl/context/context.hpp"
#include "gl/framebuffers/framebuffer.hpp"
#include "gl/pixels/codecs.hpp"
#include "gl/pixels/transfer.hpp"
#include "gl/textures/named_image.hpp"

namespace touchstone::gl {
namespace {

void check_formats(const Context& c, const InternalFormat& format, const InternalFormat& source) {
  require_same_kind(format.kind(), source.kind());
  require(!is_integer(format.texels()) || format.texels() == source.texels(), GL_INVALID_OPERATION,
          "one format is of signed integers, and the other of unsigned ones");
  const ColorMask needed = format.base.drawn;
  const ColorMask found = source.base.drawn;
  require(!c.is_es() || (has_color(format.kind()) && format.blocks == nullptr &&
                         needed.g <= found.g && needed.b <= found.b && needed.a <= found.a),
          GL_INVALID_OPERATION, "the read buffer's format cannot be copied to the image's");
}

// Pixels from outside the read buffer leave their texels as they are.
void copy_from_buffer(Context& c, const Rect& from, TextureImage& image, TexelOffset to) {
  const InternalFormat& format = image.format;
  const PixelKind kind = format.kind();
  const FramebufferView view = view_to_read(c, kind);
  Layer& source = *view.layer_of(kind);
  check_formats(c, format, source.format());
  const Box box = clip_box(view.size, from);
  if (box.empty()) return;
  to.x += box.left - from.x;
  to.y += box.top - from.y;
  if (format.blocks != nullptr && (to.x % Codec::side != 0 || to.y % Codec::side != 0)) return;
  if (!format.is_drawable() || format.is_coarser_than_texels() || !image.bordered.empty() ||
      image.target.name == GL_TEXTURE_1D_ARRAY || transfer_changes(c, kind)) {
    source.target();  // What is read from a target is a copy, which writing leaves alone.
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
  copy_from_buffer(c, from, *image, image->corner());
  named.define(std::move(image));
}

void change_by_copy(Context& c, int dimensions, GLenum target, GLint level, TexelOffset offset,
                    const Rect& from) {
  const NamedImage named(c, dimensions, target, level);
  copy_from_buffer(c, from, named.holding(offset, {from.width, from.height}), offset);
  named.note_change();
}

}  // namespace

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

}  // namespace touchstone::gl
