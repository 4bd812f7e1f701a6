// EGL's windows, pixmaps and pbuffers.
#include "gl/draw/stream.hpp"
#include "gl/vertices/immediate.hpp"
#include "gl/window/egl.hpp"

namespace touchstone::gl::egl {
namespace {

WindowFormat surface_format(const Connection& connection, int id, const AttributeList& attributes) {
  const int space = attributes.get(EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_LINEAR);
  check(attributes.is_known && is_one_of(space, EGL_GL_COLORSPACE_LINEAR, EGL_GL_COLORSPACE_SRGB),
        EGL_BAD_ATTRIBUTE);
  WindowFormat format = connection.formats[id - 1];
  format.srgb = space == EGL_GL_COLORSPACE_SRGB;
  return format;
}

// For a window, or else a pixmap, which has only one buffer.
template <bool is_window, typename Attribute = EGLint>
EGLSurface create_native_surface(EGLDisplay display, EGLConfig config, ::Drawable native,
                                 const Attribute* attributes) {
  constexpr EGLint bad_native = is_window ? EGL_BAD_NATIVE_WINDOW : EGL_BAD_NATIVE_PIXMAP;
  return guarded([&] {
    Connection& connection = connection_of(display);
    check(connection.x11 != nullptr, bad_native);
    const int id = config_id(connection, config);
    WindowFormat format = surface_format(
        connection, id,
        {attributes,
         EGL_NONE,
         {EGL_RENDER_BUFFER, EGL_GL_COLORSPACE, EGL_VG_COLORSPACE, EGL_VG_ALPHA_FORMAT}});
    format.double_buffered = is_window;
    const DrawableRef drawable = make_x11_drawable(connection.x11, native, format);
    check(drawable != nullptr, bad_native);
    check(std::ranges::none_of(connection.surfaces.all(),
                               [&](const auto& each) { return each.second.native == native; }),
          EGL_BAD_ALLOC);
    return connection.surfaces.add({drawable, id, native});
  });
}

template <bool is_window, typename Attribute>
EGLSurface create_platform_surface(EGLDisplay display, EGLConfig config, const ::Drawable* native,
                                   const Attribute* attributes) {
  return create_native_surface<is_window>(display, config, native != nullptr ? *native : 0,
                                          attributes);
}

EGLSurface create_pbuffer_surface(EGLDisplay display, EGLConfig config, const EGLint* attributes) {
  return guarded([&] {
    Connection& connection = connection_of(display);
    const int id = config_id(connection, config);
    const AttributeList list(
        attributes, EGL_NONE,
        {EGL_WIDTH, EGL_HEIGHT, EGL_LARGEST_PBUFFER, EGL_TEXTURE_FORMAT, EGL_TEXTURE_TARGET,
         EGL_MIPMAP_TEXTURE, EGL_GL_COLORSPACE, EGL_VG_COLORSPACE, EGL_VG_ALPHA_FORMAT});
    const WindowFormat format = surface_format(connection, id, list);
    check(list.get(EGL_TEXTURE_FORMAT, EGL_NO_TEXTURE) == EGL_NO_TEXTURE, EGL_BAD_MATCH);
    const Size wanted{list.get(EGL_WIDTH, 0), list.get(EGL_HEIGHT, 0)};
    check(wanted.width >= 0 && wanted.height >= 0, EGL_BAD_PARAMETER);
    const Size size{std::min(wanted.width, max_side), std::min(wanted.height, max_side)};
    check(size == wanted || list.get(EGL_LARGEST_PBUFFER, EGL_FALSE) != EGL_FALSE, EGL_BAD_ALLOC);
    return connection.surfaces.add({std::make_shared<Drawable>(format, size), id});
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
      return surface.drawable->format.double_buffered ? EGL_BACK_BUFFER : EGL_SINGLE_BUFFER;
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
    case EGL_GL_COLORSPACE:
      return surface.drawable->format.srgb ? EGL_GL_COLORSPACE_SRGB : EGL_GL_COLORSPACE_LINEAR;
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

EGLBoolean copy_buffers(EGLDisplay display, EGLSurface surface, Pixmap pixmap) {
  return guarded([&] {
    Connection& connection = connection_of(display);
    const Drawable& from = *surface_of(connection, surface).drawable;
    const DrawableRef to = connection.x11 != nullptr
                               ? make_x11_drawable(connection.x11, pixmap, from.format)
                               : nullptr;
    check(to != nullptr, EGL_BAD_NATIVE_PIXMAP);
    if (Context* c = current_context()) draw_waiting_vertices(*c);
    to->presenter->show(read_target(window_picture(*from.buffers, false)).color);
    return EGL_TRUE;
  });
}

// For the commands on other APIs' buffers and on bound textures, which no config allows.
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
      named("eglCreateWindowSurface", create_native_surface<true>),
      named("eglCreatePlatformWindowSurface", create_platform_surface<true, EGLAttrib>),
      named("eglCreatePlatformWindowSurfaceEXT", create_platform_surface<true, EGLint>),
      named("eglCreatePbufferSurface", create_pbuffer_surface),
      named("eglDestroySurface", destroy_surface),
      named("eglQuerySurface", query_surface),
      named("eglSurfaceAttrib", set_surface_attribute),
      named("eglSwapBuffers", swap_buffers),
      named("eglSwapInterval", swap_interval),
      named("eglCreatePixmapSurface", create_native_surface<false>),
      named("eglCreatePlatformPixmapSurface", create_platform_surface<false, EGLAttrib>),
      named("eglCreatePlatformPixmapSurfaceEXT", create_platform_surface<false, EGLint>),
      named("eglCreatePbufferFromClientBuffer", mismatch<EGLSurface>),
      named("eglCopyBuffers", copy_buffers),
      named("eglBindTexImage", mismatch<EGLBoolean>),
      named("eglReleaseTexImage", mismatch<EGLBoolean>)};
  return all;
}

}  // namespace touchstone::gl::egl
