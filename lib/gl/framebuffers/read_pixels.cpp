// glReadPixels.
#include "gl/context/chapter.hpp"
#include "gl/entry/dispatch.hpp"
#include "gl/fixed/coloring.hpp"
#include "gl/framebuffers/framebuffer.hpp"
#include "gl/window/session.hpp"

namespace touchstone::gl {
namespace {

// The type that ES reads the read buffer in, besides unsigned bytes.
GLenum own_type(Context& c) {
  const Layer& color = *view_to_read(c, PixelKind::color).colors[0];
  const InternalFormat& format = color.format();
  if (format.name == GL_RGB10_A2) return GL_UNSIGNED_INT_2_10_10_10_REV;
  return format.precision.type == GL_UNSIGNED_NORMALIZED ? GL_UNSIGNED_BYTE : format.precision.type;
}

GLenum own_format(Context& c) {
  return is_one_of(own_type(c), GL_INT, GL_UNSIGNED_INT) ? GL_RGBA_INTEGER : GL_RGBA;
}

const Chapter reading_chapter{{
    .values = {{GL_IMPLEMENTATION_COLOR_READ_FORMAT,
                [](Context& c) { return Values(own_format(c)); }},
               {GL_IMPLEMENTATION_COLOR_READ_TYPE, [](Context& c) { return Values(own_type(c)); }}},
}};

// What is done to colors after the pixel transfer.
PixelSource finished(Context& c, PixelSource colors, const Layer& buffer,
                     const ClientFormat& format) {
  const GLenum clamping = c.state<ClampState>().read;
  const bool clamps =
      clamping == GL_TRUE || (clamping == GL_FIXED_ONLY && !is_float(buffer.format().texels()));
  const bool may_leave_range = !colors.bytes || format.has_luminance();
  if (format.has_luminance()) {
    colors = changed(std::move(colors), [](std::span<Pixel> row) {
      for (Pixel& pixel : row) pixel[0] += pixel[1] + pixel[2];
    });
  }
  if (!clamps || !may_leave_range || !format.is_float()) return colors;
  return changed(std::move(colors), [](std::span<Pixel> row) {
    for (Pixel& pixel : row) std::ranges::transform(pixel, pixel.begin(), clamp_unit<double>);
  });
}

// A program that never swaps has the last color buffer that it read as its picture.
void offer_as_picture(Context& c, const FramebufferView& view) {
  Layer picture(internal_format(GL_RGBA8), view.size);
  const Edges whole = edges_of(picture.whole());
  copy_colors(c, *view.colors[0], picture, {whole, whole, clip_box(view.size)}, Srgb::as_stored);
  const Framebuffer& read = bound_framebuffer(c, Use::read);
  const bool is_drawn_to = &read == &bound_framebuffer(c, Use::draw);
  note_read_back(picture.target(), view.window != nullptr,
                 is_drawn_to ? c.state<CallState>().current.number : read.last_drawn_call);
}

}  // namespace

void glReadPixels(Context& c, GLint x, GLint y, GLsizei width, GLsizei height, GLenum format,
                  GLenum type, void* pixels) {
  const ClientImage client(c, Direction::pack, {2, width, height, 1, format, type, {}, pixels});
  const PixelKind kind = client.format().kind();
  require(kind != PixelKind::color_index, GL_INVALID_OPERATION, "there is no buffer of indices");
  const FramebufferView view = view_to_read(c, kind);
  require(!c.is_es() || (is_one_of(format, own_format(c), GL_BGRA) &&
                         is_one_of(type, GL_UNSIGNED_BYTE, own_type(c))),
          GL_INVALID_OPERATION, "pixels cannot be read in this format and type");
  require(!has_color(kind) || kind == view.colors[0]->format().kind(), GL_INVALID_OPERATION,
          "only one of the format and the read buffer has integers");
  const Box box = clip_box(view.size, Rect{x, y, width, height});
  if (box.empty() || !client.has_pixels()) return;

  PixelSource source = transferred(c, view.read(box, kind));
  if (kind == PixelKind::color)
    source = finished(c, std::move(source), *view.colors[0], client.format());
  pack(source, client.part({box.left - x, box.top - y, box.width(), box.height()}));
  if (kind == PixelKind::color && wants_read_backs()) offer_as_picture(c, view);
}

}  // namespace touchstone::gl
