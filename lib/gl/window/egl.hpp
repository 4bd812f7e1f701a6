// What the files of the EGL vendor share.
#pragma once

#include "core/float_environment.hpp"
#include "gl/window/drawable.hpp"
#include "gl/window/vendor.hpp"

#include "gl/window/x11.hpp"

#include <glvnd/libeglabi.h>

namespace touchstone::gl::egl {

struct Surface {
  DrawableRef drawable;
  int config_id = 0;
  ::Drawable native = 0;  ///< Its window or pixmap.
};

struct RenderingContext {
  std::shared_ptr<Context> context;
  int config_id = 0;  ///< 0 if it has none.
};

struct Connection {
  EGLenum platform = 0;
  void* native = nullptr;  ///< As the program gave it.
  Display* x11 = nullptr;
  bool is_initialized = false;
  std::vector<WindowFormat> formats{};
  std::vector<Config> configs{};  ///< One for each format. A config's handle and id count from 1.
  Handles<Surface> surfaces{};
  Handles<RenderingContext> contexts{};
  Handles<bool> fences{};
};

struct Failure {
  EGLint code;
};

inline void check(bool holds, EGLint code) {
  if (!holds) throw Failure{code};
}

/// libglvnd's own functions.
const __EGLapiExports& dispatcher();

void set_error(EGLint code);

/// Runs an entry point's `body` under the lock. If it fails, this sets the error and returns 0.
template <typename Body>
auto guarded(const Body& body) -> decltype(body()) {
  const FloatEnvironment environment;
  const std::lock_guard lock(driver_mutex());
  set_error(EGL_SUCCESS);
  try {
    return body();
  } catch (const Failure& failure) {
    set_error(failure.code);
  } catch (...) {
    take_error(nullptr);
    set_error(EGL_BAD_ALLOC);
  }
  return {};
}

/// Each throws Failure for a bad handle; the first also for a display that is not initialized.
Connection& connection_of(EGLDisplay display);
int config_id(const Connection& connection, EGLConfig config);
Surface& surface_of(Connection& connection, EGLSurface surface);

/// Hands over a query's answer.
template <typename Number>
EGLBoolean give(Number* out, Number value) {
  check(out != nullptr, EGL_BAD_PARAMETER);
  *out = value;
  return EGL_TRUE;
}

std::span<const NamedProcedure> surface_procedures();
std::span<const NamedProcedure> context_procedures();

}  // namespace touchstone::gl::egl
