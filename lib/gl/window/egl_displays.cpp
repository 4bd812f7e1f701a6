// The EGL vendor's start, its one device, displays and configs.
#include <list>
#include <utility>

#include "gl/window/session.hpp"

#include "gl/window/egl.hpp"

namespace touchstone::gl::egl {
namespace {

const __EGLapiExports* exports = nullptr;
__EGLvendorInfo* vendor = nullptr;
thread_local EGLint last_error = EGL_SUCCESS;
char the_device = 0;

std::list<Connection>& connections() {
  static auto* const all = new std::list<Connection>;  // A display's handle never ends.
  return *all;
}

Connection& any_connection(EGLDisplay display) {
  for (Connection& connection : connections()) {
    if (&connection == display) return connection;
  }
  throw Failure{EGL_BAD_DISPLAY};
}

Config make_config(const WindowFormat& format, int id, int visual) {
  using enum Match;
  const int apis = EGL_OPENGL_BIT | EGL_OPENGL_ES2_BIT | EGL_OPENGL_ES3_BIT;
  const int alpha = format.alpha ? 8 : 0;
  return {{EGL_CONFIG_ID, id, exactly},
          {EGL_BUFFER_SIZE, 24 + alpha, at_least},
          {EGL_RED_SIZE, 8, at_least},
          {EGL_GREEN_SIZE, 8, at_least},
          {EGL_BLUE_SIZE, 8, at_least},
          {EGL_ALPHA_SIZE, alpha, at_least},
          {EGL_LUMINANCE_SIZE, 0, at_least},
          {EGL_ALPHA_MASK_SIZE, 0, at_least},
          {EGL_DEPTH_SIZE, format.depth ? 24 : 0, at_least},
          {EGL_STENCIL_SIZE, format.stencil ? 8 : 0, at_least},
          {EGL_SAMPLE_BUFFERS, format.samples > 0 ? 1 : 0, at_least},
          {EGL_SAMPLES, format.samples, at_least},
          {EGL_COLOR_BUFFER_TYPE, EGL_RGB_BUFFER, exactly},
          {EGL_CONFIG_CAVEAT, EGL_NONE, exactly},
          {EGL_CONFORMANT, apis, all_bits},
          // Programs ask for ES 1's bit and then make an OpenGL context. One for ES 1 is refused.
          {EGL_RENDERABLE_TYPE, apis | EGL_OPENGL_ES_BIT, all_bits},
          {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT | (visual != 0 ? EGL_WINDOW_BIT | EGL_PIXMAP_BIT : 0),
           all_bits, visual != 0 ? EGL_WINDOW_BIT : 0},
          {EGL_LEVEL, 0, exactly},
          {EGL_BIND_TO_TEXTURE_RGB, EGL_FALSE, exactly},
          {EGL_BIND_TO_TEXTURE_RGBA, EGL_FALSE, exactly},
          {EGL_MAX_PBUFFER_WIDTH, max_side, ignored},
          {EGL_MAX_PBUFFER_HEIGHT, max_side, ignored},
          {EGL_MAX_PBUFFER_PIXELS, max_side * max_side, ignored},
          {EGL_MIN_SWAP_INTERVAL, 0, exactly},
          {EGL_MAX_SWAP_INTERVAL, 1, exactly},
          {EGL_NATIVE_RENDERABLE, EGL_FALSE, exactly},
          {EGL_NATIVE_VISUAL_ID, visual, ignored},
          {EGL_NATIVE_VISUAL_TYPE, visual != 0 ? TrueColor : EGL_NONE, exactly},
          {EGL_TRANSPARENT_TYPE, EGL_NONE, exactly},
          {EGL_TRANSPARENT_RED_VALUE, 0, ignored},
          {EGL_TRANSPARENT_GREEN_VALUE, 0, ignored},
          {EGL_TRANSPARENT_BLUE_VALUE, 0, ignored}};
}

// The default display is X11's if there is a server, and otherwise has only pbuffers.
EGLDisplay get_platform_display(EGLenum platform, void* native, const EGLAttrib* /*attributes*/) {
  return guarded([&]() -> EGLDisplay {
    if (platform == EGL_NONE && native != nullptr) platform = EGL_PLATFORM_X11_KHR;
    check(is_one_of(platform, EGL_NONE, EGL_PLATFORM_X11_KHR) ||
              (platform == EGL_PLATFORM_SURFACELESS_MESA && native == nullptr) ||
              (platform == EGL_PLATFORM_DEVICE_EXT && native == &the_device),
          EGL_BAD_PARAMETER);
    for (Connection& connection : connections()) {
      if (connection.platform == platform && connection.native == native) return &connection;
    }
    return &connections().emplace_back(Connection{platform, native});
  });
}

void open(Connection& connection) {
  if (is_one_of(connection.platform, EGL_NONE, EGL_PLATFORM_X11_KHR) && connection.x11 == nullptr) {
    connection.x11 = connection.native != nullptr ? static_cast<Display*>(connection.native)
                                                  : XOpenDisplay(nullptr);
    check(connection.x11 != nullptr || connection.platform == EGL_NONE, EGL_NOT_INITIALIZED);
  }
  std::vector<XVisualInfo> visuals;
  if (connection.x11 != nullptr)
    visuals = true_color_visuals(connection.x11, DefaultScreen(connection.x11));
  connection.formats.clear();
  connection.configs.clear();
  for (const WindowFormat& format : window_formats()) {
    if (format.accumulation || format.srgb || !format.double_buffered) continue;
    connection.formats.push_back(format);
    connection.configs.push_back(
        make_config(format, static_cast<int>(connection.formats.size()),
                    visuals.empty() ? 0 : static_cast<int>(visuals[0].visualid)));
  }
  connection.is_initialized = true;
}

EGLBoolean initialize(EGLDisplay display, EGLint* major, EGLint* minor) {
  return guarded([&] {
    Connection& connection = any_connection(display);
    if (!connection.is_initialized) open(connection);
    if (major != nullptr) *major = 1;
    if (minor != nullptr) *minor = 4;
    return EGL_TRUE;
  });
}

EGLBoolean terminate(EGLDisplay display) {
  return guarded([&] {
    Connection& connection = any_connection(display);
    connection.is_initialized = false;
    // One that is current lives on, and the X display may be closed next.
    for (const auto& each : connection.surfaces.all()) each.second.drawable->presenter.reset();
    connection.surfaces.clear();
    connection.contexts.clear();
    connection.fences.clear();
    return EGL_TRUE;
  });
}

const char* query_string(EGLDisplay display, EGLint name) {
  return guarded([&] {
    if (display == EGL_NO_DISPLAY && name == EGL_EXTENSIONS) {
      return "EGL_EXT_client_extensions EGL_EXT_device_base EGL_EXT_device_enumeration "
             "EGL_EXT_device_query EGL_EXT_platform_base EGL_KHR_client_get_all_proc_addresses";
    }
    connection_of(display);
    if (name == EGL_VENDOR) return "Touchstone";
    if (name == EGL_VERSION) return "1.4 Touchstone";
    if (name == EGL_CLIENT_APIS) return "OpenGL OpenGL_ES";
    check(name == EGL_EXTENSIONS, EGL_BAD_PARAMETER);
    return "EGL_KHR_create_context EGL_KHR_fence_sync EGL_KHR_get_all_proc_addresses "
           "EGL_KHR_gl_colorspace EGL_KHR_no_config_context EGL_KHR_surfaceless_context "
           "EGL_KHR_wait_sync";
  });
}

EGLBoolean list_configs(const Connection& connection, const AttributeList& wishes,
                        EGLConfig* configs, EGLint room, EGLint* count) {
  give(count, 0);
  for (std::uintptr_t id = 1; id <= connection.configs.size(); ++id) {
    if (!satisfies(connection.configs[id - 1], wishes, EGL_CONFIG_ID)) continue;
    if (configs != nullptr && *count >= room) break;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (configs != nullptr) configs[*count] = reinterpret_cast<EGLConfig>(id);
    ++*count;
  }
  return EGL_TRUE;
}

EGLBoolean get_configs(EGLDisplay display, EGLConfig* configs, EGLint room, EGLint* count) {
  return guarded([&] { return list_configs(connection_of(display), {}, configs, room, count); });
}

EGLBoolean choose_config(EGLDisplay display, const EGLint* attributes, EGLConfig* configs,
                         EGLint room, EGLint* count) {
  return guarded([&] {
    const Connection& connection = connection_of(display);
    const AttributeList wishes(attributes, EGL_NONE);
    for (const auto& [name, value] : wishes.values) {
      check(attribute_of(connection.configs[0], name) || name == EGL_MATCH_NATIVE_PIXMAP,
            EGL_BAD_ATTRIBUTE);
    }
    return list_configs(connection, wishes, configs, room, count);
  });
}

EGLBoolean get_config_attribute(EGLDisplay display, EGLConfig config, EGLint name, EGLint* value) {
  return guarded([&] {
    const Connection& connection = connection_of(display);
    const auto found = attribute_of(connection.configs[config_id(connection, config) - 1], name);
    check(found.has_value(), EGL_BAD_ATTRIBUTE);
    return give(value, *found);
  });
}

EGLBoolean query_devices(EGLint room, EGLDeviceEXT* devices, EGLint* count) {
  return guarded([&] {
    check(devices == nullptr || room > 0, EGL_BAD_PARAMETER);
    if (devices != nullptr) *devices = &the_device;
    return give(count, 1);
  });
}

const char* query_device_string(EGLDeviceEXT device, EGLint name) {
  return guarded([&] {
    check(device == &the_device, EGL_BAD_DEVICE_EXT);
    check(name == EGL_EXTENSIONS, EGL_BAD_PARAMETER);
    return "";
  });
}

EGLBoolean query_device_attribute(EGLDeviceEXT device, EGLint /*name*/, EGLAttrib* /*value*/) {
  set_error(device == &the_device ? EGL_BAD_ATTRIBUTE : EGL_BAD_DEVICE_EXT);
  return EGL_FALSE;
}

EGLBoolean query_display_attribute(EGLDisplay display, EGLint name, EGLAttrib* value) {
  return guarded([&] {
    connection_of(display);
    check(name == EGL_DEVICE_EXT, EGL_BAD_ATTRIBUTE);
    return give(value, reinterpret_cast<EGLAttrib>(&the_device));
  });
}

EGLint get_error() { return std::exchange(last_error, EGL_SUCCESS); }

void* find_egl_procedure(const char* name) {
  static const NamedProcedure own[]{named("eglInitialize", initialize),
                                    named("eglTerminate", terminate),
                                    named("eglQueryString", query_string),
                                    named("eglGetConfigs", get_configs),
                                    named("eglChooseConfig", choose_config),
                                    named("eglGetConfigAttrib", get_config_attribute),
                                    named("eglGetError", get_error),
                                    named("eglQueryDevicesEXT", query_devices),
                                    named("eglQueryDeviceStringEXT", query_device_string),
                                    named("eglQueryDeviceAttribEXT", query_device_attribute),
                                    named("eglQueryDisplayAttribEXT", query_display_attribute)};
  for (const auto table :
       {std::span<const NamedProcedure>(own), surface_procedures(), context_procedures()}) {
    if (void* found = find_in(table, name)) return found;
  }
  return nullptr;
}

}  // namespace

const __EGLapiExports& dispatcher() { return *exports; }

// An extension's function is called with no stub of libglvnd's before it, which must then be told
// whom to ask for the error.
void set_error(EGLint code) {
  last_error = code;
  exports->setLastVendor(vendor);
}

Connection& connection_of(EGLDisplay display) {
  Connection& connection = any_connection(display);
  check(connection.is_initialized, EGL_NOT_INITIALIZED);
  return connection;
}

int config_id(const Connection& connection, EGLConfig config) {
  const auto id = reinterpret_cast<std::uintptr_t>(config);
  check(id >= 1 && id <= connection.configs.size(), EGL_BAD_CONFIG);
  return static_cast<int>(id);
}

}  // namespace touchstone::gl::egl

extern "C" [[gnu::visibility("default")]] EGLBoolean __egl_Main(std::uint32_t version,
                                                                const __EGLapiExports* exports,
                                                                __EGLvendorInfo* vendor,
                                                                __EGLapiImports* imports) {
  namespace gl = touchstone::gl;
  if (EGL_VENDOR_ABI_GET_MAJOR_VERSION(version) != EGL_VENDOR_ABI_MAJOR_VERSION) return EGL_FALSE;
  gl::egl::exports = exports;
  gl::egl::vendor = vendor;
  imports->getPlatformDisplay = gl::egl::get_platform_display;
  imports->getSupportsAPI = [](EGLenum api) -> EGLBoolean {
    return api == EGL_OPENGL_API || api == EGL_OPENGL_ES_API;
  };
  imports->getVendorString = [](int name) -> const char* {
    if (name != __EGL_VENDOR_STRING_PLATFORM_EXTENSIONS) return nullptr;
    return "EGL_EXT_platform_device EGL_EXT_platform_x11 EGL_KHR_platform_x11 "
           "EGL_MESA_platform_surfaceless";
  };
  imports->getProcAddress = [](const char* name) {
    if (*name == 'e') return gl::egl::find_egl_procedure(name);
    return reinterpret_cast<void*>(gl::find_procedure(name));
  };
  imports->getDispatchAddress = gl::egl::find_egl_procedure;
  imports->setDispatchIndex = [](const char*, int) {};
  return EGL_TRUE;
}
