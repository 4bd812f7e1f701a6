// An OpenGL window that needs no display, and its screenshot.
#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

#include <array>
#include <touchstone/error.hpp>
#include <touchstone/image.hpp>

inline void open_headless_window(touchstone::Size size) {
  const std::array wanted{EGL_SURFACE_TYPE,
                          EGL_PBUFFER_BIT,
                          EGL_RENDERABLE_TYPE,
                          EGL_OPENGL_BIT,
                          EGL_RED_SIZE,
                          8,
                          EGL_ALPHA_SIZE,
                          8,
                          EGL_DEPTH_SIZE,
                          24,
                          EGL_STENCIL_SIZE,
                          8,
                          EGL_NONE};
  const std::array sides{EGL_WIDTH, size.width, EGL_HEIGHT, size.height, EGL_NONE};
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  EGLConfig config = nullptr;
  EGLint found = 0;
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  eglChooseConfig(display, wanted.data(), &config, 1, &found);
  if (found == 0) throw touchstone::Error("expected a headless OpenGL driver, found none");
  EGLSurface surface = eglCreatePbufferSurface(display, config, sides.data());
  eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, nullptr, nullptr));
}

// OpenGL gives the bottom row first.
inline touchstone::Image screenshot(touchstone::Size size) {
  touchstone::Image shot(size);
  for (int y = 0; y < size.height; ++y) {
    glReadPixels(0, size.height - 1 - y, size.width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                 shot.row(y).data());
  }
  return shot;
}
