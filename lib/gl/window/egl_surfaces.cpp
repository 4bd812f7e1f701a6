// EGL's windows and pbuffers.
#include "gl/window/egl.hpp"

namespace touchstone::gl::egl {
namespace {

EGLSurface create_window_surface(EGLDisplay display, EGLConfig config, EGLNativeWindowType window,
                                 const EGLint* attributes) {
  return guarded([&] {
    Connection& connection = connection_of(display);
    const int id = config_id(connection, config);
    check(connection.x11 != nullptr, EGL_BAD_NATIVE_WINDOW);
    check(AttributeList(attributes, EGL_NONE)
              .has_only({EGL_RENDER_BUFFER, EGL_VG_COLORSPACE, EGL_VG_ALPHA_FORMAT}),
          EGL_BAD_ATTRIBUTE);
    const DrawableRef drawable =
        make_x11_drawable(connection.x11, window, connection.formats[id - 1]);
    check(drawable != nullptr, EGL_BAD_NATIVE_WINDOW);
    return connection.surfaces.add({drawable, id});
  });
}

// Its attributes are only hints, and come in two widths.
EGLSurface create_platform_window_surface(EGLDisplay display, EGLConfig config, void* window,
                                          const void* /*attributes*/) {
  return create_window_surface(display, config,
                               window != nullptr ? *static_cast<Window*>(window) : 0, nullptr);
}

EGLSurface create_pbuffer_surface(EGLDisplay display, EGLConfig config, const EGLint* attributes) {
  return guarded([&] {
    Connection& connection = connection_of(display);
    const int id = config_id(connection, config);
    const AttributeList list(attributes, EGL_NONE);
    check(list.has_only({EGL_WIDTH, EGL_HEIGHT, EGL_LARGEST_PBUFFER, EGL_TEXTURE_FORMAT,
                         EGL_TEXTURE_TARGET, EGL_MIPMAP_TEXTURE, EGL_VG_COLORSPACE,
                         EGL_VG_ALPHA_FORMAT}),
          EGL_BAD_ATTRIBUTE);
    check(list.get(EGL_TEXTURE_FORMAT, EGL_NO_TEXTURE) == EGL_NO_TEXTURE, EGL_BAD_MATCH);
    const Size wanted{list.get(EGL_WIDTH, 0), list.get(EGL_HEIGHT, 0)};
    check(wanted.width >= 0 && wanted.height >= 0, EGL_BAD_PARAMETER);
    const Size size{std::min(wanted.width, max_side), std::min(wanted.height, max_side)};
    check(size == wanted || list.get(EGL_LARGEST_PBUFFER, EGL_FALSE) != EGL_FALSE, EGL_BAD_ALLOC);
    return connection.surfaces.add(
        {std::make_shared<Drawable>(connection.formats[id - 1], size), id});
  });
}

EGLBoolean destroy_surface(EGLDisplay display, EGLSurface surface) {
  return guarded([&] {
    Connection& connection = connection_of(display);
    surface_of(connection, surface).drawable->presenter.reset();  // Its window may go next.
    connection.surfaces.erase(surface);
    return EGL_TRUE;
  });
}

EGLint surface_attribute(const Surface& surface, EGLint name) {
  if (name == EGL_WIDTH || name == EGL_HEIGHT) surface.drawable->follow_size();
  switch (name) {
    case EGL_CONFIG_ID:
      return surface.config_id;
    case EGL_WIDTH:
      return surface.drawable->size.width;
    case EGL_HEIGHT:
      return surface.drawable->size.height;
    case EGL_RENDER_BUFFER:
      return EGL_BACK_BUFFER;
    case EGL_SWAP_BEHAVIOR:
      return EGL_BUFFER_PRESERVED;
    case EGL_MULTISAMPLE_RESOLVE:
      return EGL_MULTISAMPLE_RESOLVE_DEFAULT;
    case EGL_TEXTURE_FORMAT:
    case EGL_TEXTURE_TARGET:
      return EGL_NO_TEXTURE;
    case EGL_HORIZONTAL_RESOLUTION:
    case EGL_VERTICAL_RESOLUTION:
    case EGL_PIXEL_ASPECT_RATIO:
      return EGL_UNKNOWN;
    case EGL_VG_COLORSPACE:
      return EGL_VG_COLORSPACE_sRGB;
    case EGL_VG_ALPHA_FORMAT:
      return EGL_VG_ALPHA_FORMAT_NONPRE;
    default:
      check(is_one_of(name, EGL_LARGEST_PBUFFER, EGL_MIPMAP_TEXTURE, EGL_MIPMAP_LEVEL),
            EGL_BAD_ATTRIBUTE);
      return 0;
  }
}

EGLBoolean query_surface(EGLDisplay display, EGLSurface surface, EGLint name, EGLint* value) {
  return guarded([&] {
    return give(value, surface_attribute(surface_of(connection_of(display), surface), name));
  });
}

EGLBoolean set_surface_attribute(EGLDisplay display, EGLSurface surface, EGLint name,
                                 EGLint /*value*/) {
  return guarded([&] {
    surface_of(connection_of(display), surface);
    check(is_one_of(name, EGL_SWAP_BEHAVIOR, EGL_MULTISAMPLE_RESOLVE, EGL_MIPMAP_LEVEL),
          EGL_BAD_ATTRIBUTE);
    return EGL_TRUE;
  });
}

EGLBoolean swap_buffers(EGLDisplay display, EGLSurface surface) {
  return guarded([&] {
    surface_of(connection_of(display), surface).drawable->swap();
    return EGL_TRUE;
  });
}

EGLBoolean swap_interval(EGLDisplay display, EGLint /*interval*/) {
  return guarded([&] {
    connection_of(display);
    check(current_context() != nullptr, EGL_BAD_CONTEXT);
    return EGL_TRUE;
  });
}

// For the commands on pixmaps and bound textures, which no config allows.
template <typename Result>
Result mismatch(EGLDisplay display) {
  return guarded([&]() -> Result {
    connection_of(display);
    throw Failure{EGL_BAD_MATCH};
  });
}

}  // namespace

Surface& surface_of(Connection& connection, EGLSurface surface) {
  Surface* found = connection.surfaces.find(surface);
  check(found != nullptr, EGL_BAD_SURFACE);
  return *found;
}

std::span<const NamedProcedure> surface_procedures() {
  static const NamedProcedure all[]{
      named("eglCreateWindowSurface", create_window_surface),
      named("eglCreatePlatformWindowSurface", create_platform_window_surface),
      named("eglCreatePlatformWindowSurfaceEXT", create_platform_window_surface),
      named("eglCreatePbufferSurface", create_pbuffer_surface),
      named("eglDestroySurface", destroy_surface),
      named("eglQuerySurface", query_surface),
      named("eglSurfaceAttrib", set_surface_attribute),
      named("eglSwapBuffers", swap_buffers),
      named("eglSwapInterval", swap_interval),
      named("eglCreatePixmapSurface", mismatch<EGLSurface>),
      named("eglCreatePlatformPixmapSurface", mismatch<EGLSurface>),
      named("eglCreatePlatformPixmapSurfaceEXT", mismatch<EGLSurface>),
      named("eglCreatePbufferFromClientBuffer", mismatch<EGLSurface>),
      named("eglCopyBuffers", mismatch<EGLBoolean>),
      named("eglBindTexImage", mismatch<EGLBoolean>),
      named("eglReleaseTexImage", mismatch<EGLBoolean>)};
  return all;
}

}  // namespace touchstone::gl::egl
