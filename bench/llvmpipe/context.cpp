#include "llvmpipe/context.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <cstdlib>

#include "llvmpipe/gl.hpp"
#include "touchstone/error.hpp"

namespace touchstone::bench {
namespace {

EGLDisplay open_display(const PeerOptions& options) {
  if (!options.as_engine) {
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
  }
  setenv("LP_NUM_THREADS", std::to_string(options.threads).c_str(), 1);
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE) {
    throw Error("expected Mesa's surfaceless EGL platform, found none");
  }
  return display;
}

EGLContext create_context(EGLDisplay display) {
  constexpr std::array attributes{EGL_CONTEXT_MAJOR_VERSION,
                                  4,
                                  EGL_CONTEXT_MINOR_VERSION,
                                  5,
                                  EGL_CONTEXT_OPENGL_NO_ERROR_KHR,
                                  1,
                                  EGL_NONE};
  eglBindAPI(EGL_OPENGL_API);
  EGLContext context = eglCreateContext(display, nullptr, EGL_NO_CONTEXT, attributes.data());
  if (context == EGL_NO_CONTEXT) throw Error("expected OpenGL 4.5, found no such context");
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
  return context;
}

std::string text(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

}  // namespace

Context::Context(const PeerOptions& options)
    : display_(open_display(options)),
      context_(create_context(display_)),
      description_(text(GL_RENDERER) + ", OpenGL " + text(GL_VERSION)) {
  if (!options.as_engine && !description_.starts_with("llvmpipe"))
    throw Error("expected llvmpipe, found " + description_);
}

Context::~Context() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

}  // namespace touchstone::bench
