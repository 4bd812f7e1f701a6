// What the files of the GLX vendor share.
#pragma once

#include "core/float_environment.hpp"
#include "gl/window/drawable.hpp"
#include "gl/window/vendor.hpp"

#include "gl/window/x11.hpp"

#include <X11/Xproto.h>
#include <glvnd/libglxabi.h>

#include <GL/glxproto.h>

namespace touchstone::gl::glx {

/// An error of the X protocol.
struct Failure {
  unsigned char code;
  bool is_glx = false;  ///< Whether the code counts from the extension's first.
};

inline void check(bool holds, const Failure& failure) {
  if (!holds) throw failure;
}

/// Hands it to the program's error handler, as if the server had answered `request` with it.
void send_error(Display* display, int request, const Failure& failure);

/// Runs an entry point's `body` under the lock. If it fails, this sends the error and returns 0.
template <typename Body>
auto guarded(Display* display, int request, const Body& body) -> decltype(body()) {
  Failure failure{BadAlloc};
  try {
    const FloatEnvironment environment;
    const std::lock_guard lock(driver_mutex());
    return body();
  } catch (const Failure& thrown) {
    failure = thrown;
  } catch (...) {
    take_error(nullptr);
  }
  send_error(display, request, failure);
  return {};
}

/// A config's handle is the address of one of window_formats(). Throws Failure for any other.
const WindowFormat& format_of(GLXFBConfig config);
/// Its GLX_FBCONFIG_ID.
int id_of(const WindowFormat& format);
/// The format that a visual of the screen stands for. Null if it is none of ours.
const WindowFormat* format_of_visual(Display* display, int screen, VisualID visual);
/// For a window that has no buffers yet.
const WindowFormat& format_of_window(Display* display, Window window);

std::span<const NamedProcedure> config_procedures();

/// That of the calling thread's context. libglvnd calls for it only where there is one.
Display* current_display();

/// glXUseXFont.
void use_font(Font font, int first, int count, int first_list);

}  // namespace touchstone::gl::glx
