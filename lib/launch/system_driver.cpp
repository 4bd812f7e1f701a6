// Asks this machine's own OpenGL driver for its name. The library links to no part of OpenGL, so
// the few calls and numbers that this takes are spelled out.
#include <dlfcn.h>
#include <fmt/core.h>

#include <future>

#include "touchstone/error.hpp"
#include "touchstone/opengl.hpp"

namespace touchstone {
namespace {

constexpr unsigned surfaceless_platform = 0x31DD;
constexpr unsigned opengl_api = 0x30A2;
constexpr unsigned renderer_string = 0x1F01;
constexpr unsigned version_string = 0x1F02;

template <typename Result, typename... Arguments>
Result call(void* egl, const char* name, Arguments... arguments) {
  const auto find = reinterpret_cast<void* (*)(const char*)>(::dlsym(egl, "eglGetProcAddress"));
  const auto function = reinterpret_cast<Result (*)(Arguments...)>(find(name));
  const Result result = function != nullptr ? function(arguments...) : Result{};
  if (result == Result{}) {
    throw DeviceUnavailable(
        fmt::format("this machine has no headless OpenGL driver: {} failed", name));
  }
  return result;
}

std::string ask_driver() {
  void* const egl = ::dlopen("libEGL.so.1", RTLD_LAZY | RTLD_LOCAL);
  if (egl == nullptr)
    throw DeviceUnavailable("this machine has no OpenGL driver: libEGL.so.1 is missing");
  void* const none = nullptr;
  void* const display = call<void*>(egl, "eglGetPlatformDisplay", surfaceless_platform, none, none);
  call<unsigned>(egl, "eglInitialize", display, none, none);
  call<unsigned>(egl, "eglBindAPI", opengl_api);
  void* const context = call<void*>(egl, "eglCreateContext", display, none, none, none);
  call<unsigned>(egl, "eglMakeCurrent", display, none, none, context);
  std::string name =
      fmt::format("{}, OpenGL {}", call<const char*>(egl, "glGetString", renderer_string),
                  call<const char*>(egl, "glGetString", version_string));
  call<unsigned>(egl, "eglMakeCurrent", display, none, none, none);
  call<unsigned>(egl, "eglDestroyContext", display, context);
  if (name.starts_with("Touchstone")) {
    throw DeviceUnavailable(
        "this process's OpenGL leads to Touchstone, and not to the machine's own driver");
  }
  return name;
}

}  // namespace

// On a thread of its own, so that the caller's context stays current.
std::string system_driver() { return std::async(std::launch::async, ask_driver).get(); }

}  // namespace touchstone
