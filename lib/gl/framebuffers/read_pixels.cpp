// glReadPixels.
#include "gl/context/chapter.hpp"
#include "gl/fixed/coloring.hpp"
#include "gl/framebuffers/framebuffer.hpp"

namespace touchstone::gl {
namespace {

// The type that ES reads the read buffer in, besides unsigned bytes.
GLenum own_type(Context& c) {
  const Layer& color = *view_to_read(c, PixelKind::color).colors[0];
  return is_float(color.format().texels()) ? GL_FLOAT : GL_UNSIGNED_BYTE;
}

const Chapter reading_chapter{{
    .values = {constant<GL_RGBA>(GL_IMPLEMENTATION_COLOR_READ_FORMAT),
               {GL_IMPLEMENTATION_COLOR_READ_TYPE, [](Context& c) { return Values(own_type(c)); }}},
}};

// What is done to colors after the pixel transfer.
PixelSource finished(Context& c, PixelSource colors, const Layer& buffer,
                     const ClientFormat& format) {
  const GLenum clamping = c.state<ClampState>().read;
  const bool clamps =
      clamping == GL_TRUE || (clamping == GL_FIXED_ONLY && !is_float(buffer.format().texels()));
  if (format.has_luminance()) {
    colors = changed(std::move(colors), [](std::span<Pixel> row) {
      for (Pixel& pixel : row) pixel[0] += pixel[1] + pixel[2];
    });
  }
  if (!clamps || !format.is_float()) return colors;
  return changed(std::move(colors), [](std::span<Pixel> row) {
    for (Pixel& pixel : row) std::ranges::transform(pixel, pixel.begin(), clamp_unit<double>);
  });
}

}  // namespace

void glReadPixels(Context& c, GLint x, GLint y, GLsizei width, GLsizei height, GLenum format,
                  GLenum type, void* pixels) {
  const ClientImage client(c, Direction::pack, {2, width, height, 1, format, type, {}, pixels});
  const PixelKind kind = client.format().kind();
  require(kind != PixelKind::color_index, GL_INVALID_OPERATION, "there is no buffer of indices");
  const FramebufferView view = view_to_read(c, kind);
  require(!c.is_es() || (is_one_of(format, GL_RGBA, GL_BGRA) &&
                         is_one_of(type, GL_UNSIGNED_BYTE, own_type(c))),
          GL_INVALID_OPERATION, "pixels cannot be read in this format and type");
  const Box box = clip_box(view.size, Rect{x, y, width, height});
  if (box.empty() || !client.has_pixels()) return;

  PixelSource source = transferred(c, view.read(box, kind));
  if (has_color(kind)) source = finished(c, std::move(source), *view.colors[0], client.format());
  pack(source, client.part({box.left - x, box.top - y, box.width(), box.height()}));
}

}  // namespace touchstone::gl
