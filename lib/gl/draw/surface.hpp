// What drawing and the window systems need of framebuffers. The framebuffer chapters define it.
#pragma once

#include <array>
#include <memory>

#include "gl/context/types.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::gl {

/// Where draws go.
struct DrawSurface {
  RenderPass pass{};
  Size size{};
  /// Whether row 0 of the targets is OpenGL's top row, as in a window. In a texture it is the
  /// bottom one, so that t = 0 is v = 0, and draws are turned over.
  bool top_first = true;
  int depth_bits = 0;  ///< 0 if there is no such buffer, like the next two.
  int stencil_bits = 0;
  int samples = 0;
  /// The most that an attachment has, or 0 unless the framebuffer is layered.
  int layers = 0;
  /// Whether the first color target holds an intensity, whose red is also its alpha.
  bool alpha_is_red = false;
  /// The channels that each color target has. One without alpha must hold 1 there.
  std::array<ColorMask, max_draw_buffers> channels{};
  /// The format of each that holds less than its target could, and GL_NONE for the others.
  std::array<GLenum, max_draw_buffers> coarse_formats{};
};

/// Raises GL_INVALID_FRAMEBUFFER_OPERATION if the draw framebuffer is not complete. `layer` is 0,
/// or below DrawSurface::layers.
DrawSurface draw_surface(Context& c, int layer = 0);

struct WindowFormat {
  bool alpha = true;
  bool depth = true;    ///< 24 bits.
  bool stencil = true;  ///< 8 bits.
  bool accumulation = false;
  bool double_buffered = true;
  int samples = 0;
  bool srgb = false;  ///< Whether GL_FRAMEBUFFER_SRGB acts on it.

  friend bool operator==(const WindowFormat&, const WindowFormat&) = default;
};

/// The buffers of a window, pixmap or pbuffer, which any context may use.
struct WindowBuffers;

std::shared_ptr<WindowBuffers> make_window_buffers(const WindowFormat& format, Size size);
void resize_window_buffers(WindowBuffers& buffers, Size size);
/// Makes them the context's framebuffer 0. Both are null in a context without a surface.
void bind_window_buffers(Context& c, std::shared_ptr<WindowBuffers> draw,
                         std::shared_ptr<WindowBuffers> read);
/// The front buffer takes the back buffer's pixels, which stay.
void swap_window_buffers(WindowBuffers& buffers);
/// The front or back buffer as an RGBA8 target of one sample, top row first.
TextureRef window_picture(WindowBuffers& buffers, bool front);
/// Whether the front buffer has been drawn to since this was last asked; glFlush then shows it.
bool take_front_change(WindowBuffers& buffers);

}  // namespace touchstone::gl
