// GLX, and EGL's windows, on an X server.
#include <unistd.h>

#include <cstdlib>

#include "gl/context.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <GL/glx.h>
#include <GL/glxext.h>

namespace touchstone::test {
namespace {

class X11 : public testing::Test {
 protected:
  X11() {
    if (x == nullptr) throw std::runtime_error("there is no X server");
    window = XCreateSimpleWindow(x, DefaultRootWindow(x), 0, 0, 16, 16, 0, 0, 0);
    XMapWindow(x, window);
    XSync(x, False);
  }
  ~X11() override {
    glXMakeCurrent(x, None, nullptr);
    XCloseDisplay(x);
  }

  void use_glx(std::vector<int> wishes) {
    wishes.insert(wishes.end(), {GLX_RGBA, None});
    XVisualInfo* visual = glXChooseVisual(x, DefaultScreen(x), wishes.data());
    ASSERT_NE(visual, nullptr);
    ASSERT_TRUE(glXMakeCurrent(x, window, glXCreateContext(x, visual, nullptr, True)));
    XFree(visual);
    ASSERT_STREQ(reinterpret_cast<const char*>(glGetString(GL_VENDOR)), "Touchstone");
  }

  // As 0xRRGGBB, with y counted from the top.
  unsigned long shown(int column, int row) {
    XImage* image = XGetImage(x, window, column, row, 1, 1, AllPlanes, ZPixmap);
    const unsigned long color = XGetPixel(image, 0, 0) & 0xFFFFFF;
    XDestroyImage(image);
    return color;
  }

  static void draw_red_top_half() {
    glClear(GL_COLOR_BUFFER_BIT);
    glColor3f(1, 0, 0);
    glRecti(-1, 0, 1, 1);
  }

  Display* x = XOpenDisplay(nullptr);
  Window window = 0;
};

TEST_F(X11, ASwapShowsThePictureUprightAndFollowsTheWindowsSize) {
  use_glx({GLX_DOUBLEBUFFER});
  draw_red_top_half();
  glFlush();
  EXPECT_EQ(shown(3, 3), 0U);
  glXSwapBuffers(x, window);
  EXPECT_EQ(shown(3, 3), 0xFF0000U);
  EXPECT_EQ(shown(3, 12), 0U);
  XResizeWindow(x, window, 40, 40);
  glViewport(0, 0, 40, 40);
  draw_red_top_half();
  glXSwapBuffers(x, window);
  EXPECT_EQ(shown(39, 19), 0xFF0000U);
}

TEST_F(X11, TheAccumulationBufferSumsScalesAndReturnsWithinTheScissor) {
  use_glx({GLX_ACCUM_RED_SIZE, 1});
  glClearAccum(0, -0.5F, 0.25F, 0);
  glClear(GL_ACCUM_BUFFER_BIT);
  draw_red_top_half();
  glAccum(GL_ACCUM, 0.5F);
  glAccum(GL_ADD, 0.25F);
  glAccum(GL_MULT, 0.4F);
  glEnable(GL_SCISSOR_TEST);
  glScissor(0, 0, 8, 16);
  glAccum(GL_RETURN, 2);
  glFlush();
  EXPECT_EQ(shown(3, 3), 0x990066U);
  EXPECT_EQ(shown(3, 12), 0x330066U);
  EXPECT_EQ(shown(12, 3), 0xFF0000U);
}

TEST_F(X11, EachVisualKeepsItsOwnBuffers) {
  std::array plain{GLX_RGBA, 0};
  std::array full{GLX_RGBA, GLX_STENCIL_SIZE, 1, GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB, 1, 0};
  XVisualInfo* first = glXChooseVisual(x, DefaultScreen(x), full.data());
  XVisualInfo* second = glXChooseVisual(x, DefaultScreen(x), plain.data());
  ASSERT_TRUE(glXMakeCurrent(x, window, glXCreateContext(x, first, nullptr, True)));
  EXPECT_EQ(integer_of(GL_STENCIL_BITS), 8);
  glEnable(GL_FRAMEBUFFER_SRGB);
  glClearColor(0.2F, 0, 1, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glFlush();
  EXPECT_EQ(shown(3, 3), 0x7C00FFU);
  int bits = -1;
  glXGetConfig(x, second, GLX_STENCIL_SIZE, &bits);
  EXPECT_EQ(bits, 0);
  XFree(first);
  XFree(second);
}

TEST_F(X11, AFlushShowsASingleBuffer) {
  use_glx({GLX_STENCIL_SIZE, 1});
  EXPECT_EQ(integer_of(GL_STENCIL_BITS), 8);
  draw_red_top_half();
  glFlush();
  EXPECT_EQ(shown(3, 3), 0xFF0000U);
}

TEST_F(X11, AFontBecomesListsOfBitmaps) {
  use_glx({});
  XFontStruct* font = XLoadQueryFont(x, "fixed");
  ASSERT_NE(font, nullptr);
  glXUseXFont(font->fid, 'L', 1, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glWindowPos2i(2, 3);
  glCallList(1);
  const std::vector<std::string> ours = letters();

  XGCValues values{};
  values.foreground = 0xFFFFFF;
  values.font = font->fid;
  GC context = XCreateGC(x, window, GCForeground | GCFont, &values);
  XDrawString(x, window, context, 2, 16 - 3, "L", 1);
  std::vector<std::string> servers(16);
  for (int i = 0; i < 16 * 16; ++i) servers[i / 16] += shown(i % 16, i / 16) != 0 ? 'w' : '.';
  EXPECT_THAT(servers, testing::Contains(testing::HasSubstr("www")));
  EXPECT_EQ(ours, servers);
  XFreeGC(x, context);
  XFreeFont(x, font);
}

TEST_F(X11, AVersionThatTheDriverLacksIsAnErrorOfTheProtocol) {
  static int code = 0;
  const auto earlier = XSetErrorHandler(
      [](Display*, XErrorEvent* event) -> int { return code = event->error_code; });
  int count = 0;
  GLXFBConfig* configs = glXChooseFBConfig(x, DefaultScreen(x), nullptr, &count);
  ASSERT_GT(count, 0);
  const auto create = reinterpret_cast<PFNGLXCREATECONTEXTATTRIBSARBPROC>(
      glXGetProcAddress(reinterpret_cast<const GLubyte*>("glXCreateContextAttribsARB")));
  const int version[]{GLX_CONTEXT_MAJOR_VERSION_ARB, 4, None};
  EXPECT_EQ(create(x, configs[0], nullptr, True, version), nullptr);
  int first_error = 0;
  glXQueryExtension(x, &first_error, nullptr);
  EXPECT_EQ(code, first_error + 9);  // GLXBadFBConfig.
  XFree(configs);
  XSetErrorHandler(earlier);
}

TEST_F(X11, AnExitHandlerMayCallTheDriverAfterAnErrorWithinASwap) {
  const auto fail_in_a_swap = [&] {
    ::alarm(30);
    use_glx({GLX_DOUBLEBUFFER});
    std::atexit([] { std::_Exit(glIsEnabled(GL_DITHER) ? 7 : 8); });
    glXSwapBuffers(x, window);  // libglvnd asks the server about the window only once.
    XMapWindow(x, None);
    glXSwapBuffers(x, window);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // The child needs its own connection.
  EXPECT_EXIT(fail_in_a_swap(), testing::ExitedWithCode(7), "BadWindow");
}

TEST_F(X11, EglShowsAWindow) {
  egl_display();
  EGLDisplay egl = eglGetDisplay(x);
  ASSERT_TRUE(eglInitialize(egl, nullptr, nullptr));
  EGLConfig config = nullptr;
  EGLint value = 0;
  eglChooseConfig(egl, nullptr, &config, 1, &value);
  eglGetConfigAttrib(egl, config, EGL_NATIVE_VISUAL_ID, &value);
  EXPECT_EQ(static_cast<VisualID>(value), XVisualIDFromVisual(DefaultVisual(x, DefaultScreen(x))));
  eglBindAPI(EGL_OPENGL_API);
  EGLSurface surface = eglCreateWindowSurface(egl, config, window, nullptr);
  ASSERT_TRUE(
      eglMakeCurrent(egl, surface, surface, eglCreateContext(egl, config, nullptr, nullptr)));
  draw_red_top_half();
  eglSwapBuffers(egl, surface);
  EXPECT_EQ(shown(3, 3), 0xFF0000U);
  eglMakeCurrent(egl, nullptr, nullptr, nullptr);
  eglTerminate(egl);
}

}  // namespace
}  // namespace touchstone::test
