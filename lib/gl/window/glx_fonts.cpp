// glXUseXFont: an X font's glyphs, as display lists of bitmaps.
#include "gl/window/glx.hpp"

namespace touchstone::gl::glx {
namespace {

// The lists are made as a program would make them.
template <typename... Arguments>
void call(const char* command, Arguments... arguments) {
  reinterpret_cast<void (*)(Arguments...)>(find_procedure(command))(arguments...);
}

// A row of bytes for each of its rows, from the bottom, with the leftmost pixel in the highest bit.
std::vector<GLubyte> draw_glyph(Display* display, Font font, XChar2b character,
                                const XCharStruct& box, Size size) {
  const int row_bytes = (size.width + 7) / 8;
  std::vector<GLubyte> bits(static_cast<std::size_t>(row_bytes) * size.height);
  if (bits.empty()) return bits;
  const Pixmap pixmap =
      XCreatePixmap(display, DefaultRootWindow(display), size.width, size.height, 1);
  GC context = XCreateGC(display, pixmap, 0, nullptr);
  XSetForeground(display, context, 0);
  XFillRectangle(display, pixmap, context, 0, 0, size.width, size.height);
  XSetForeground(display, context, 1);
  XSetFont(display, context, font);
  XDrawString16(display, pixmap, context, -box.lbearing, box.ascent, &character, 1);
  if (XImage* image = XGetImage(display, pixmap, 0, 0, size.width, size.height, 1, XYPixmap)) {
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        if (XGetPixel(image, x, size.height - 1 - y) == 0) continue;
        bits[y * row_bytes + x / 8] |= static_cast<GLubyte>(0x80 >> x % 8);
      }
    }
    XDestroyImage(image);
  }
  XFreeGC(display, context);
  XFreePixmap(display, pixmap);
  return bits;
}

}  // namespace

void use_font(Font font, int first, int count, int first_list) {
  Display* display = current_display();
  XFontStruct* metrics = XQueryFont(display, font);
  if (metrics == nullptr) return;
  call("glPushClientAttrib", GLbitfield{GL_CLIENT_PIXEL_STORE_BIT});
  call("glBindBuffer", GLenum{GL_PIXEL_UNPACK_BUFFER}, GLuint{0});
  for (const GLenum name :
       {GL_UNPACK_LSB_FIRST, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS}) {
    call("glPixelStorei", name, 0);
  }
  call("glPixelStorei", GLenum{GL_UNPACK_ALIGNMENT}, 1);
  for (int i = 0; i < count; ++i) {
    const XChar2b character{static_cast<unsigned char>((first + i) >> 8),
                            static_cast<unsigned char>(first + i)};
    int unused = 0;
    XCharStruct box{};
    XTextExtents16(metrics, &character, 1, &unused, &unused, &unused, &box);
    const Size size{std::max(box.rbearing - box.lbearing, 0),
                    std::max(box.ascent + box.descent, 0)};
    const std::vector<GLubyte> bits = draw_glyph(display, font, character, box, size);
    call("glNewList", static_cast<GLuint>(first_list + i), GLenum{GL_COMPILE});
    call("glBitmap", size.width, size.height, static_cast<GLfloat>(-box.lbearing),
         static_cast<GLfloat>(box.descent), static_cast<GLfloat>(box.width), 0.0F, bits.data());
    call("glEndList");
  }
  call("glPopClientAttrib");
  XFreeFontInfo(nullptr, metrics, 1);
}

}  // namespace touchstone::gl::glx
