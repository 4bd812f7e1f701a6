// The GLX vendor's start, its contexts and drawables.
#include "gl/context/state_tables.hpp"
#include "gl/vertices/immediate.hpp"
#include "gl/window/glx.hpp"

#include <X11/Xlibint.h>
#undef min
#undef max

namespace touchstone::gl::glx {
namespace {

struct RenderingContext {
  std::shared_ptr<Context> context;
  WindowFormat format;
  int screen;
};

struct Surface {
  DrawableRef drawable;
  std::optional<int> config_id{};  // Of a pixmap, which may lack its config's back buffer.
  unsigned long event_mask = 0;
  int swap_interval = 1;  // No swap waits, whatever it says.
};

struct Registry {
  Handles<RenderingContext> contexts;
  // By display and id. A GLXWindow has its window's id, and the others that of a small pixmap.
  std::map<std::pair<Display*, XID>, Surface> surfaces;
};

thread_local Display* display_of_context = nullptr;

Registry& registry() {
  static auto* const the_registry = new Registry;  // A program may still draw while it exits.
  return *the_registry;
}

RenderingContext& context_of(GLXContext handle) {
  RenderingContext* found = registry().contexts.find(handle);
  check(found != nullptr, {GLXBadContext, true});
  return *found;
}

Surface* find_surface(Display* display, XID id) {
  const auto found = registry().surfaces.find({display, id});
  return found != registry().surfaces.end() ? &found->second : nullptr;
}

void forget_surface(Display* display, XID id) {
  if (Surface* surface = find_surface(display, id)) surface->drawable->presenter.reset();
  registry().surfaces.erase({display, id});
}

int forget_display(Display* display, XExtCodes* /*codes*/) {
  const std::lock_guard lock(driver_mutex());
  auto& surfaces = registry().surfaces;
  for (auto next = surfaces.begin(); next != surfaces.end();) {
    const auto [owner, id] = (next++)->first;
    if (owner == display) forget_surface(display, id);
  }
  return 0;
}

Surface& add_surface(Display* display, XID id, const DrawableRef& drawable) {
  check(drawable != nullptr, {GLXBadDrawable, true});
  auto& surfaces = registry().surfaces;
  if (std::ranges::none_of(surfaces,
                           [&](const auto& each) { return each.first.first == display; })) {
    XESetCloseDisplay(display, XAddExtension(display)->extension, forget_display);
  }
  return surfaces[{display, id}] = {drawable};
}

// A plain window gets its buffers when it is first used.
Surface& surface_of(Display* display, XID id, const WindowFormat* format = nullptr) {
  if (Surface* found = find_surface(display, id)) return *found;
  return add_surface(
      display, id,
      make_x11_drawable(display, id, format != nullptr ? *format : format_of_window(display, id)));
}

XID add_with_new_id(Display* display, const DrawableRef& drawable) {
  check(drawable != nullptr, {BadPixmap});
  const XID id = XCreatePixmap(display, DefaultRootWindow(display), 1, 1, 1);
  add_surface(display, id, drawable);
  return id;
}

GLXContext add_context(const ContextRequest& request, const WindowFormat& format, int screen,
                       GLXContext share) {
  const Context* sharing = share != nullptr ? context_of(share).context.get() : nullptr;
  const std::shared_ptr<Context> context = create_context(request, sharing);
  if (!is_defined(request)) throw request.es ? Failure{GLXBadProfileARB, true} : Failure{BadMatch};
  check(context != nullptr, {GLXBadFBConfig, true});
  return static_cast<GLXContext>(registry().contexts.add({context, format, screen}));
}

const WindowFormat& checked_format(Display* display, const XVisualInfo* visual) {
  const WindowFormat* format =
      visual != nullptr ? format_of_visual(display, visual->screen, visual->visualid) : nullptr;
  check(format != nullptr, {BadValue});
  return *format;
}

GLXContext create_for_visual(Display* display, XVisualInfo* visual, GLXContext share,
                             Bool /*direct*/) {
  return guarded(display, X_GLXCreateContext, [&] {
    const WindowFormat& format = checked_format(display, visual);
    return add_context({}, format, visual->screen, share);
  });
}

GLXContext create_for_config(Display* display, GLXFBConfig config, int type, GLXContext share,
                             Bool /*direct*/) {
  return guarded(display, X_GLXCreateNewContext, [&] {
    check(type == GLX_RGBA_TYPE, {BadValue});
    return add_context({}, format_of(config), DefaultScreen(display), share);
  });
}

ContextRequest read_request(const int* attributes) {
  const AttributeList list(
      attributes, None,
      {GLX_CONTEXT_MAJOR_VERSION_ARB, GLX_CONTEXT_MINOR_VERSION_ARB, GLX_CONTEXT_FLAGS_ARB,
       GLX_CONTEXT_PROFILE_MASK_ARB, GLX_RENDER_TYPE, GLX_SCREEN});
  constexpr int debug = GLX_CONTEXT_DEBUG_BIT_ARB;
  constexpr int forward = GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB;
  const int flags = list.get(GLX_CONTEXT_FLAGS_ARB, 0);
  check(list.is_known && (flags & ~(debug | forward)) == 0, {BadValue});
  const int type = list.get(GLX_RENDER_TYPE, GLX_RGBA_TYPE);
  check(type != GLX_COLOR_INDEX_TYPE, {BadMatch});
  check(type == GLX_RGBA_TYPE, {BadValue});
  const int profile = list.get(GLX_CONTEXT_PROFILE_MASK_ARB, GLX_CONTEXT_CORE_PROFILE_BIT_ARB);
  check(is_one_of(profile, GLX_CONTEXT_CORE_PROFILE_BIT_ARB,
                  GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB, GLX_CONTEXT_ES_PROFILE_BIT_EXT),
        {GLXBadProfileARB, true});
  return {.es = profile == GLX_CONTEXT_ES_PROFILE_BIT_EXT,
          .major = list.get(GLX_CONTEXT_MAJOR_VERSION_ARB, 1),
          .minor = list.get(GLX_CONTEXT_MINOR_VERSION_ARB, 0),
          .core = profile == GLX_CONTEXT_CORE_PROFILE_BIT_ARB,
          .forward_compatible = (flags & forward) != 0,
          .debug = (flags & debug) != 0};
}

GLXContext create_with_attributes(Display* display, GLXFBConfig config, GLXContext share,
                                  Bool /*direct*/, const int* attributes) {
  return guarded(display, X_GLXCreateContextAttribsARB, [&] {
    return add_context(read_request(attributes), format_of(config), DefaultScreen(display), share);
  });
}

void destroy_context(Display* display, GLXContext context) {
  guarded(display, X_GLXDestroyContext, [&] {
    context_of(context);
    registry().contexts.erase(context);
    return True;
  });
}

void copy_context(Display* display, GLXContext source, GLXContext destination, unsigned long mask) {
  guarded(display, X_GLXCopyContext, [&] {
    Context& from = *context_of(source).context;
    Context& to = *context_of(destination).context;
    check(!is_busy(from) && !is_busy(to) && &to != current_context(), {BadAccess});
    draw_waiting_vertices(from);
    for (const GroupRow& row : state_tables().groups) {
      if ((row.group & mask) != 0) row.save(from)(to);
    }
    return True;
  });
}

Bool make_context_current(Display* display, GLXDrawable draw, GLXDrawable read, GLXContext handle) {
  return guarded(display, X_GLXMakeContextCurrent, [&] {
    if (handle == nullptr) {
      bind_context(nullptr, nullptr, nullptr);
      return True;
    }
    const RenderingContext found = context_of(handle);
    check(!is_busy(*found.context), {BadAccess});
    check((draw == None) == (read == None), {BadMatch});
    const auto drawable_of = [&](XID id) {
      return id != None ? surface_of(display, id, &found.format).drawable : nullptr;
    };
    bind_context(found.context, drawable_of(draw), drawable_of(read));
    display_of_context = display;
    return True;
  });
}

Bool make_current(Display* display, GLXDrawable drawable, GLXContext context) {
  return make_context_current(display, drawable, drawable, context);
}

Bool is_direct(Display* display, GLXContext context) {
  return guarded(display, X_GLXIsDirect,
                 [&] { return context_of(context).context ? True : False; });
}

int query_context(Display* display, GLXContext handle, int name, int* value) {
  return guarded(display, X_GLXQueryContext, [&] {
    const RenderingContext& context = context_of(handle);
    if (!is_one_of(name, GLX_FBCONFIG_ID, GLX_RENDER_TYPE, GLX_SCREEN)) return GLX_BAD_ATTRIBUTE;
    if (value == nullptr) return GLX_BAD_VALUE;
    *value = name == GLX_RENDER_TYPE ? GLX_RGBA_TYPE : context.screen;
    if (name == GLX_FBCONFIG_ID) *value = id_of(context.format);
    return Success;
  });
}

GLXWindow create_window(Display* display, GLXFBConfig config, Window window,
                        const int* /*unused*/) {
  return guarded(display, X_GLXCreateWindow, [&] {
    add_surface(display, window, make_x11_drawable(display, window, format_of(config)));
    return window;
  });
}

void destroy_window(Display* display, GLXWindow window) {
  const std::lock_guard lock(driver_mutex());
  forget_surface(display, window);
}

GLXPixmap add_pixmap(Display* display, WindowFormat format, Pixmap pixmap) {
  const int config_id = id_of(format);
  format.double_buffered = false;
  const XID id = add_with_new_id(display, make_x11_drawable(display, pixmap, format));
  find_surface(display, id)->config_id = config_id;
  return id;
}

GLXPixmap create_pixmap(Display* display, GLXFBConfig config, Pixmap pixmap,
                        const int* /*unused*/) {
  return guarded(display, X_GLXCreatePixmap,
                 [&] { return add_pixmap(display, format_of(config), pixmap); });
}

GLXPixmap create_visual_pixmap(Display* display, XVisualInfo* visual, Pixmap pixmap) {
  return guarded(display, X_GLXCreateGLXPixmap,
                 [&] { return add_pixmap(display, checked_format(display, visual), pixmap); });
}

GLXPbuffer create_pbuffer(Display* display, GLXFBConfig config, const int* attributes) {
  return guarded(display, X_GLXCreatePbuffer, [&] {
    const AttributeList list(attributes, None);
    const Size wanted{list.get(GLX_PBUFFER_WIDTH, 0), list.get(GLX_PBUFFER_HEIGHT, 0)};
    const Size size{std::clamp(wanted.width, 0, max_side), std::clamp(wanted.height, 0, max_side)};
    check(size == wanted || list.get(GLX_LARGEST_PBUFFER, False) != False, {BadAlloc});
    return add_with_new_id(display, std::make_shared<Drawable>(format_of(config), size));
  });
}

// For a pixmap or pbuffer.
void destroy_drawable(Display* display, GLXDrawable id) {
  guarded(display, X_GLXDestroyPixmap, [&] {
    check(find_surface(display, id) != nullptr, {GLXBadDrawable, true});
    forget_surface(display, id);
    return XFreePixmap(display, id);
  });
}

void query_drawable(Display* display, GLXDrawable id, int name, unsigned* value) {
  guarded(display, X_GLXGetDrawableAttributes, [&] {
    // Asking about a plain window must not settle its format.
    const Surface* known = find_surface(display, id);
    const Surface surface =
        known != nullptr ? *known
                         : Surface{make_x11_drawable(display, id, format_of_window(display, id))};
    check(surface.drawable != nullptr, {GLXBadDrawable, true});
    surface.drawable->follow_size();
    const std::map<int, int> answers{
        {GLX_WIDTH, surface.drawable->size.width},
        {GLX_HEIGHT, surface.drawable->size.height},
        {GLX_FBCONFIG_ID, surface.config_id.value_or(id_of(surface.drawable->format))},
        {GLX_PRESERVED_CONTENTS, True},
        {GLX_LARGEST_PBUFFER, False},
        {GLX_SWAP_INTERVAL_EXT, surface.swap_interval},
        {GLX_MAX_SWAP_INTERVAL_EXT, 1}};
    if (value != nullptr && answers.contains(name)) *value = answers.at(name);
    return True;
  });
}

void select_event(Display* display, GLXDrawable id, unsigned long mask) {
  guarded(display, X_GLXChangeDrawableAttributes,
          [&] { return surface_of(display, id).event_mask = mask; });
}

void get_selected_event(Display* display, GLXDrawable id, unsigned long* mask) {
  const unsigned long selected = guarded(display, X_GLXGetDrawableAttributes,
                                         [&] { return surface_of(display, id).event_mask; });
  if (mask != nullptr) *mask = selected;
}

void swap_buffers(Display* display, GLXDrawable id) {
  guarded(display, X_GLXSwapBuffers, [&] {
    surface_of(display, id).drawable->swap();
    return True;
  });
}

void set_swap_interval(Display* display, GLXDrawable id, int interval) {
  guarded(display, X_GLXVendorPrivate, [&] {
    check(interval >= 0, {BadValue});
    if (Surface* surface = find_surface(display, id))
      surface->swap_interval = std::min(interval, 1);
    return True;
  });
}

int set_current_swap_interval(int interval) { return interval > 0 ? Success : GLX_BAD_VALUE; }

void wait_for_gl() { find_procedure("glFinish")(); }

void wait_for_x() { XSync(current_display(), False); }

void* find_glx_procedure(const GLubyte* name) {
  static const NamedProcedure own[]{named("glXCreateContext", create_for_visual),
                                    named("glXCreateNewContext", create_for_config),
                                    named("glXCreateContextAttribsARB", create_with_attributes),
                                    named("glXDestroyContext", destroy_context),
                                    named("glXCopyContext", copy_context),
                                    named("glXMakeCurrent", make_current),
                                    named("glXMakeContextCurrent", make_context_current),
                                    named("glXIsDirect", is_direct),
                                    named("glXQueryContext", query_context),
                                    named("glXCreateWindow", create_window),
                                    named("glXDestroyWindow", destroy_window),
                                    named("glXCreatePixmap", create_pixmap),
                                    named("glXCreateGLXPixmap", create_visual_pixmap),
                                    named("glXCreatePbuffer", create_pbuffer),
                                    named("glXDestroyPixmap", destroy_drawable),
                                    named("glXDestroyGLXPixmap", destroy_drawable),
                                    named("glXDestroyPbuffer", destroy_drawable),
                                    named("glXQueryDrawable", query_drawable),
                                    named("glXSelectEvent", select_event),
                                    named("glXGetSelectedEvent", get_selected_event),
                                    named("glXSwapBuffers", swap_buffers),
                                    named("glXSwapIntervalEXT", set_swap_interval),
                                    named("glXSwapIntervalSGI", set_current_swap_interval),
                                    named("glXWaitGL", wait_for_gl),
                                    named("glXWaitX", wait_for_x),
                                    named("glXUseXFont", use_font)};
  const auto* text = reinterpret_cast<const char*>(name);
  void* found = find_in(own, text);
  return found != nullptr ? found : find_in(config_procedures(), text);
}

}  // namespace

Display* current_display() { return display_of_context; }

void send_error(Display* display, int request, const Failure& failure) {
  int extension = 0;
  int first_event = 0;
  int first_error = 0;
  XQueryExtension(display, GLX_EXTENSION_NAME, &extension, &first_event, &first_error);
  xError error{};
  error.errorCode = static_cast<BYTE>(failure.code + (failure.is_glx ? first_error : 0));
  error.majorCode = static_cast<CARD8>(extension);
  error.minorCode = static_cast<CARD16>(request);
  LockDisplay(display);
  error.sequenceNumber = static_cast<CARD16>(display->request);
  _XError(display, &error);
  UnlockDisplay(display);
}

}  // namespace touchstone::gl::glx

extern "C" [[gnu::visibility("default")]] Bool __glx_Main(std::uint32_t version,
                                                          const __GLXapiExports* /*exports*/,
                                                          __GLXvendorInfo* /*vendor*/,
                                                          __GLXapiImports* imports) {
  namespace gl = touchstone::gl;
  if (GLX_VENDOR_ABI_GET_MAJOR_VERSION(version) != GLX_VENDOR_ABI_MAJOR_VERSION) return False;
  imports->isScreenSupported = [](Display*, int) { return True; };
  imports->getProcAddress = [](const GLubyte* name) {
    const std::string_view text = reinterpret_cast<const char*>(name);
    if (text.starts_with("glX")) return gl::glx::find_glx_procedure(name);
    return reinterpret_cast<void*>(gl::find_procedure(text));
  };
  imports->getDispatchAddress = gl::glx::find_glx_procedure;
  imports->setDispatchIndex = [](const GLubyte*, int) {};
  return True;
}
