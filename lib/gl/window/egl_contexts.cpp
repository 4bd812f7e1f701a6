// EGL's contexts and fences.
#include "gl/vertices/immediate.hpp"
#include "gl/window/egl.hpp"

namespace touchstone::gl::egl {
namespace {

RenderingContext& context_of(Connection& connection, EGLContext context) {
  RenderingContext* found = connection.contexts.find(context);
  check(found != nullptr, EGL_BAD_CONTEXT);
  return *found;
}

ContextRequest read_request(const EGLint* attributes) {
  const AttributeList list(
      attributes, EGL_NONE,
      {EGL_CONTEXT_MAJOR_VERSION, EGL_CONTEXT_MINOR_VERSION, EGL_CONTEXT_FLAGS_KHR,
       EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_DEBUG,
       EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE, EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY});
  check(list.is_known, EGL_BAD_ATTRIBUTE);
  const int flags = list.get(EGL_CONTEXT_FLAGS_KHR, 0);
  constexpr int debug = EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR;
  constexpr int forward = EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR;
  check((flags & ~(debug | forward | EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR)) == 0,
        EGL_BAD_ATTRIBUTE);
  check((flags & ~(debug | forward)) == 0, EGL_BAD_MATCH);
  const int profile =
      list.get(EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT);
  const ContextRequest request{
      .es = dispatcher().getCurrentApi() == EGL_OPENGL_ES_API,
      .major = list.get(EGL_CONTEXT_MAJOR_VERSION, 1),
      .minor = list.get(EGL_CONTEXT_MINOR_VERSION, 0),
      .core = profile == EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
      .forward_compatible = list.get(EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE, flags & forward) != 0,
      .debug = list.get(EGL_CONTEXT_OPENGL_DEBUG, flags & debug) != 0};
  check(!request.es ||
            (!request.forward_compatible && !list.values.contains(EGL_CONTEXT_OPENGL_PROFILE_MASK)),
        EGL_BAD_ATTRIBUTE);
  check(std::pair(request.major, request.minor) < std::pair(3, 2) || request.core ||
            profile == EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
        EGL_BAD_MATCH);
  return request;
}

EGLContext create(EGLDisplay display, EGLConfig config, EGLContext share,
                  const EGLint* attributes) {
  return guarded([&] {
    Connection& connection = connection_of(display);
    const int id = config != EGL_NO_CONFIG_KHR ? config_id(connection, config) : 0;
    const Context* sharing =
        share != EGL_NO_CONTEXT ? context_of(connection, share).context.get() : nullptr;
    const auto context = create_context(read_request(attributes), sharing);
    check(context != nullptr, EGL_BAD_MATCH);
    return connection.contexts.add({context, id});
  });
}

EGLBoolean destroy(EGLDisplay display, EGLContext context) {
  return guarded([&] {
    Connection& connection = connection_of(display);
    context_of(connection, context);
    connection.contexts.erase(context);
    return EGL_TRUE;
  });
}

EGLBoolean make_current(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext handle) {
  return guarded([&] {
    check((draw == EGL_NO_SURFACE) == (read == EGL_NO_SURFACE), EGL_BAD_MATCH);
    if (handle == EGL_NO_CONTEXT) {
      check(draw == EGL_NO_SURFACE, EGL_BAD_MATCH);
      bind_context(nullptr, nullptr, nullptr);
      return EGL_TRUE;
    }
    Connection& connection = connection_of(display);
    const std::shared_ptr<Context> context = context_of(connection, handle).context;
    check(!is_busy(*context), EGL_BAD_ACCESS);
    const auto drawable_of = [&](EGLSurface surface) {
      return surface != EGL_NO_SURFACE ? surface_of(connection, surface).drawable : nullptr;
    };
    bind_context(context, drawable_of(draw), drawable_of(read));
    return EGL_TRUE;
  });
}

EGLBoolean query(EGLDisplay display, EGLContext handle, EGLint name, EGLint* value) {
  const bool has_surface = dispatcher().getCurrentContext() == handle &&
                           dispatcher().getCurrentSurface(EGL_DRAW) != nullptr;
  return guarded([&] {
    const auto& [context, id] = context_of(connection_of(display), handle);
    if (name == EGL_CONFIG_ID) return give(value, id);
    if (name == EGL_RENDER_BUFFER) return give(value, has_surface ? EGL_BACK_BUFFER : EGL_NONE);
    if (name == EGL_CONTEXT_CLIENT_VERSION) return give(value, 3);
    check(name == EGL_CONTEXT_CLIENT_TYPE, EGL_BAD_ATTRIBUTE);
    return give(value, context->is_es() ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  });
}

// Puts the current context's commands in the one order, after which nothing has to wait for them.
EGLBoolean wait() {
  return guarded([&] {
    if (Context* c = current_context()) {
      draw_waiting_vertices(*c);
      show_front_buffer(*c);
    }
    return EGL_TRUE;
  });
}

EGLBoolean succeed() {
  return guarded([] { return EGL_TRUE; });
}

EGLSync create_fence(EGLDisplay display, EGLenum type, const EGLint* attributes) {
  wait();
  return guarded([&] {
    Connection& connection = connection_of(display);
    check(type == EGL_SYNC_FENCE && (attributes == nullptr || *attributes == EGL_NONE),
          EGL_BAD_ATTRIBUTE);
    check(current_context() != nullptr, EGL_BAD_MATCH);
    return connection.fences.add(true);
  });
}

void check_fence(EGLDisplay display, EGLSync fence) {
  check(connection_of(display).fences.find(fence) != nullptr, EGL_BAD_PARAMETER);
}

EGLBoolean destroy_fence(EGLDisplay display, EGLSync fence) {
  return guarded([&] {
    check_fence(display, fence);
    connection_of(display).fences.erase(fence);
    return EGL_TRUE;
  });
}

EGLint client_wait(EGLDisplay display, EGLSync fence, EGLint /*flags*/, EGLTime /*timeout*/) {
  return guarded([&] {
    check_fence(display, fence);
    return EGL_CONDITION_SATISFIED;
  });
}

EGLint server_wait(EGLDisplay display, EGLSync fence, EGLint flags) {
  return guarded([&] {
    check_fence(display, fence);
    check(flags == 0, EGL_BAD_PARAMETER);
    check(current_context() != nullptr, EGL_BAD_MATCH);
    return EGL_TRUE;
  });
}

EGLBoolean fence_attribute(EGLDisplay display, EGLSync fence, EGLint name, EGLint* value) {
  return guarded([&] {
    check_fence(display, fence);
    if (name == EGL_SYNC_TYPE) return give(value, EGL_SYNC_FENCE);
    if (name == EGL_SYNC_STATUS) return give(value, EGL_SIGNALED);
    check(name == EGL_SYNC_CONDITION, EGL_BAD_ATTRIBUTE);
    return give(value, EGL_SYNC_PRIOR_COMMANDS_COMPLETE);
  });
}

EGLBoolean release_thread() {
  return make_current(EGL_NO_DISPLAY, nullptr, nullptr, EGL_NO_CONTEXT);
}

}  // namespace

std::span<const NamedProcedure> context_procedures() {
  static const NamedProcedure all[]{named("eglCreateContext", create),
                                    named("eglDestroyContext", destroy),
                                    named("eglMakeCurrent", make_current),
                                    named("eglQueryContext", query),
                                    named("eglReleaseThread", release_thread),
                                    named("eglWaitClient", wait),
                                    named("eglWaitGL", wait),
                                    named("eglWaitNative", succeed),
                                    named("eglCreateSyncKHR", create_fence),
                                    named("eglDestroySyncKHR", destroy_fence),
                                    named("eglClientWaitSyncKHR", client_wait),
                                    named("eglWaitSyncKHR", server_wait),
                                    named("eglGetSyncAttribKHR", fence_attribute)};
  return all;
}

}  // namespace touchstone::gl::egl
