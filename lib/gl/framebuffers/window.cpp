// The buffers of a window, pixmap or pbuffer.
#include <algorithm>
#include <utility>

#include "gl/context/context.hpp"
#include "gl/draw/stream.hpp"
#include "gl/framebuffers/framebuffer.hpp"
#include "gl/window/session.hpp"

namespace touchstone::gl {
namespace {

WindowBuffers buffers_for(const WindowFormat& format, Size size) {
  size = {std::clamp(size.width, 1, max_side), std::clamp(size.height, 1, max_side)};
  const int samples = format.samples > 0 ? multisample_count : 1;
  const InternalFormat& color =
      internal_format(format.srgb ? (format.alpha ? GL_SRGB8_ALPHA8 : GL_SRGB8)
                                  : (format.alpha ? GL_RGBA8 : GL_RGB8));
  return {format,
          {color, size, samples},
          {color, size, samples},
          {internal_format(GL_DEPTH24_STENCIL8), size, samples},
          {internal_format(GL_RGBA32F), size}};
}

}  // namespace

std::shared_ptr<WindowBuffers> make_window_buffers(const WindowFormat& format, Size size) {
  return std::make_shared<WindowBuffers>(buffers_for(format, size));
}

void resize_window_buffers(WindowBuffers& buffers, Size size) {
  WindowBuffers resized = buffers_for(buffers.format, size);
  if (resized.front.size() != buffers.front.size()) buffers = std::move(resized);
}

void bind_window_buffers(Context& c, std::shared_ptr<WindowBuffers> draw,
                         std::shared_ptr<WindowBuffers> read) {
  auto& bindings = c.state<FramebufferBindings>();
  if (draw && !std::exchange(bindings.has_had_window, true)) {
    Framebuffer& framebuffer = *bindings.default_framebuffer;
    framebuffer.read_buffer = draw->format.double_buffered || c.is_es() ? GL_BACK : GL_FRONT;
    framebuffer.draw_buffers = {framebuffer.read_buffer};
  }
  bindings.windows = {std::move(draw), std::move(read)};
}

void swap_window_buffers(WindowBuffers& buffers) {
  if (!buffers.format.double_buffered) return;
  // A capture is easier to follow, and to bound, if its frames all draw to one target.
  if (is_capturing()) return copy_into(buffers.front.target(), {.source = buffers.back.target()});
  std::swap(buffers.front, buffers.back);
  start_and_copy(buffers.back.target(), buffers.front.target());
}

TextureRef window_picture(WindowBuffers& buffers, bool front) {
  Layer& layer = front || !buffers.format.double_buffered ? buffers.front : buffers.back;
  const TextureRef& stored = layer.target(layer.size(), TexelFormat::rgba8);
  return layer.samples() > 1 ? snapshot(stored, layer.whole()) : stored;
}

bool take_front_change(WindowBuffers& buffers) {
  return std::exchange(buffers.front_changed, false);
}

}  // namespace touchstone::gl
