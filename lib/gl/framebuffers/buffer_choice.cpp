// Which color buffers are drawn to, and which is read.
#include <algorithm>
#include <utility>

#include "gl/context/chapter.hpp"
#include "gl/framebuffers/framebuffer.hpp"

namespace touchstone::gl {
namespace {

// Raises the error of a buffer that the bound framebuffer cannot have.
void check_buffer(Context& c, Use use, GLenum buffer) {
  if (buffer == GL_NONE) return;
  const bool is_attachment = buffer >= GL_COLOR_ATTACHMENT0 && buffer <= GL_COLOR_ATTACHMENT31;
  require_enum(is_attachment || (buffer >= GL_FRONT_LEFT && buffer <= GL_AUX3), buffer);
  bool exists = is_attachment && buffer - GL_COLOR_ATTACHMENT0 < max_color_attachments;
  if (bound_framebuffer(c, use).name == 0) {
    const WindowBuffers* window = bound_window(c, use);
    const bool has_back = window == nullptr || window->format.double_buffered;
    exists = is_one_of(buffer, GL_FRONT, GL_FRONT_LEFT, GL_LEFT, GL_FRONT_AND_BACK) ||
             (has_back && is_one_of(buffer, GL_BACK, GL_BACK_LEFT));
    if (c.is_es()) exists = buffer == GL_BACK;
  }
  require(exists, GL_INVALID_OPERATION, "the framebuffer has no such buffer");
}

template <int index>
Values draw_buffer(Context& c) {
  return bound_framebuffer(c, Use::draw).draw_buffers[index];
}

template <Use use, auto member>
Replay save_choice(Context& c) {
  const auto& framebuffer = c.state<FramebufferBindings>().bound[static_cast<std::size_t>(use)];
  return [framebuffer, choice = *framebuffer.*member](Context&) { *framebuffer.*member = choice; };
}

const Chapter choice_chapter{{
    .values = {{GL_DRAW_BUFFER, draw_buffer<0>},
               {GL_DRAW_BUFFER0, draw_buffer<0>},
               {GL_DRAW_BUFFER1, draw_buffer<1>},
               {GL_DRAW_BUFFER2, draw_buffer<2>},
               {GL_DRAW_BUFFER3, draw_buffer<3>},
               {GL_DRAW_BUFFER4, draw_buffer<4>},
               {GL_DRAW_BUFFER5, draw_buffer<5>},
               {GL_DRAW_BUFFER6, draw_buffer<6>},
               {GL_DRAW_BUFFER7, draw_buffer<7>},
               {GL_READ_BUFFER,
                [](Context& c) { return Values(bound_framebuffer(c, Use::read).read_buffer); }},
               constant<max_draw_buffers>(GL_MAX_DRAW_BUFFERS)},
    .groups = {{GL_COLOR_BUFFER_BIT, save_choice<Use::draw, &Framebuffer::draw_buffers>},
               {GL_PIXEL_MODE_BIT, save_choice<Use::read, &Framebuffer::read_buffer>}},
}};

}  // namespace

void glDrawBuffer(Context& c, GLenum buf) {
  check_buffer(c, Use::draw, buf);
  bound_framebuffer(c, Use::draw).draw_buffers = {buf};
}

void glDrawBuffers(Context& c, GLsizei n, const GLenum* bufs) {
  require(n <= max_draw_buffers, GL_INVALID_VALUE, "there are not so many draw buffers");
  Framebuffer& framebuffer = bound_framebuffer(c, Use::draw);
  std::array<GLenum, max_draw_buffers> chosen{};
  for (GLenum i = 0; const GLenum buffer : array_argument(n, bufs)) {
    require_enum(
        buffer < GL_FRONT || buffer > GL_FRONT_AND_BACK || (c.is_es() && buffer == GL_BACK),
        buffer);
    check_buffer(c, Use::draw, buffer);
    if (buffer != GL_NONE) {
      require(std::ranges::count(chosen, buffer) == 0, GL_INVALID_OPERATION,
              "a buffer is named twice");
      require(!c.is_es() || framebuffer.name == 0 || buffer == GL_COLOR_ATTACHMENT0 + i,
              GL_INVALID_OPERATION, "an attachment is out of its place");
    }
    chosen[i++] = buffer;
  }
  require(!c.is_es() || framebuffer.name != 0 || n == 1, GL_INVALID_OPERATION,
          "a window has one draw buffer");
  framebuffer.draw_buffers = chosen;
}

void glReadBuffer(Context& c, GLenum src) {
  check_buffer(c, Use::read, src);
  bound_framebuffer(c, Use::read).read_buffer = src;
}

}  // namespace touchstone::gl
