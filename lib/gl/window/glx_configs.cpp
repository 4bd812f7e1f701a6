// GLX's visuals, configs and strings.
#include <atomic>
#include <cstdlib>

#include "gl/window/glx.hpp"

namespace touchstone::gl::glx {
namespace {

// That of a window with the screen's default visual.
const WindowFormat& usual_format() { return window_formats()[id_of({.accumulation = true}) - 1]; }

// Each format has a visual of its own. On a server with too few, the default one serves them all,
// and stands for the format that the program chose last.
class Visuals {
 public:
  Visuals(Display* display, int screen) : all_(true_color_visuals(display, screen)) {
    if (are_enough()) std::swap(all_[0], all_[id_of(usual_format()) - 1]);
  }

  [[nodiscard]] const XVisualInfo* visual_of(const WindowFormat& format) const {
    return all_.empty() ? nullptr : &all_[are_enough() ? id_of(format) - 1 : 0];
  }

  [[nodiscard]] const WindowFormat* format_of(VisualID visual) const {
    const std::size_t index =
        std::ranges::find(all_, visual, &XVisualInfo::visualid) - all_.begin();
    if (index >= std::min(all_.size(), window_formats().size())) return nullptr;
    if (are_enough()) return &window_formats()[index];
    return chosen != nullptr ? chosen.load() : &usual_format();
  }

  static inline std::atomic<const WindowFormat*> chosen = nullptr;

 private:
  [[nodiscard]] bool are_enough() const { return all_.size() >= window_formats().size(); }

  std::vector<XVisualInfo> all_;
};

Config make_config(const WindowFormat& format, VisualID visual, int screen) {
  using enum Match;
  const int alpha = format.alpha ? 8 : 0;
  const int accumulation = format.accumulation ? 16 : 0;
  return {{GLX_FBCONFIG_ID, id_of(format), exactly},
          {GLX_BUFFER_SIZE, 24 + alpha, at_least},
          {GLX_LEVEL, 0, exactly},
          {GLX_DOUBLEBUFFER, format.double_buffered ? 1 : 0, exactly},
          {GLX_STEREO, 0, exactly},
          {GLX_AUX_BUFFERS, 0, at_least},
          {GLX_RED_SIZE, 8, at_least},
          {GLX_GREEN_SIZE, 8, at_least},
          {GLX_BLUE_SIZE, 8, at_least},
          {GLX_ALPHA_SIZE, alpha, at_least},
          {GLX_DEPTH_SIZE, format.depth ? 24 : 0, at_least},
          {GLX_STENCIL_SIZE, format.stencil ? 8 : 0, at_least},
          {GLX_ACCUM_RED_SIZE, accumulation, at_least},
          {GLX_ACCUM_GREEN_SIZE, accumulation, at_least},
          {GLX_ACCUM_BLUE_SIZE, accumulation, at_least},
          {GLX_ACCUM_ALPHA_SIZE, accumulation, at_least},
          {GLX_SAMPLE_BUFFERS, format.samples > 0 ? 1 : 0, at_least},
          {GLX_SAMPLES, format.samples, at_least},
          {GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB, format.srgb ? 1 : 0, at_least},
          {GLX_RENDER_TYPE, GLX_RGBA_BIT, all_bits},
          {GLX_DRAWABLE_TYPE, GLX_WINDOW_BIT | GLX_PIXMAP_BIT | GLX_PBUFFER_BIT, all_bits},
          {GLX_X_RENDERABLE, 1, exactly},
          {GLX_X_VISUAL_TYPE, GLX_TRUE_COLOR, exactly},
          {GLX_CONFIG_CAVEAT, GLX_NONE, exactly},
          {GLX_TRANSPARENT_TYPE, GLX_NONE, exactly},
          {GLX_TRANSPARENT_INDEX_VALUE, 0, ignored},
          {GLX_TRANSPARENT_RED_VALUE, 0, ignored},
          {GLX_TRANSPARENT_GREEN_VALUE, 0, ignored},
          {GLX_TRANSPARENT_BLUE_VALUE, 0, ignored},
          {GLX_TRANSPARENT_ALPHA_VALUE, 0, ignored},
          {GLX_MAX_PBUFFER_WIDTH, max_side, ignored},
          {GLX_MAX_PBUFFER_HEIGHT, max_side, ignored},
          {GLX_MAX_PBUFFER_PIXELS, max_side * max_side, ignored},
          {GLX_VISUAL_ID, static_cast<int>(visual), ignored},
          {GLX_SCREEN, screen, ignored},
          {GLX_USE_GL, 1, ignored},
          {GLX_RGBA, 1, ignored}};
}

std::vector<const WindowFormat*> matching_formats(const AttributeList& wishes) {
  std::vector<const WindowFormat*> formats;
  for (const WindowFormat& format : window_formats()) {
    if (satisfies(make_config(format, 0, 0), wishes, GLX_FBCONFIG_ID)) formats.push_back(&format);
  }
  return formats;
}

// The program frees it with XFree.
template <typename Element>
Element* allocated_copy(std::span<const Element> elements) {
  auto* copy =
      elements.empty() ? nullptr : static_cast<Element*>(std::malloc(elements.size_bytes()));
  if (copy != nullptr) std::ranges::copy(elements, copy);
  return copy;
}

XVisualInfo* visual_for(Display* display, int screen, const WindowFormat& format) {
  const Visuals visuals(display, screen);
  const XVisualInfo* visual = visuals.visual_of(format);
  Visuals::chosen = &format;
  return visual != nullptr ? allocated_copy<XVisualInfo>({visual, 1}) : nullptr;
}

XVisualInfo* choose_visual(Display* display, int screen, const int* list) {
  AttributeList wishes;
  wishes.values[GLX_DOUBLEBUFFER] = 0;
  while (list != nullptr && *list != None) {
    const int name = *list++;
    const bool is_bare = is_one_of(name, GLX_USE_GL, GLX_RGBA, GLX_DOUBLEBUFFER, GLX_STEREO);
    wishes.values[name] = is_bare ? 1 : *list++;
  }
  const std::vector<const WindowFormat*> formats = matching_formats(wishes);
  if (formats.empty() || wishes.get(GLX_RGBA, 0) == 0) return nullptr;
  return visual_for(display, screen, *formats[0]);
}

GLXFBConfig* choose_configs(Display* /*display*/, int /*screen*/, const int* list, int* count) {
  std::vector<GLXFBConfig> configs;
  for (const WindowFormat* format : matching_formats({list, None})) {
    configs.push_back(reinterpret_cast<GLXFBConfig>(const_cast<WindowFormat*>(format)));
  }
  if (count != nullptr) *count = static_cast<int>(configs.size());
  return allocated_copy<GLXFBConfig>(configs);
}

GLXFBConfig* get_configs(Display* display, int screen, int* count) {
  return choose_configs(display, screen, nullptr, count);
}

int give_attribute(const Config& config, int name, int* value) {
  const std::optional<int> found = attribute_of(config, name);
  if (!found) return GLX_BAD_ATTRIBUTE;
  if (value != nullptr) *value = *found;
  return Success;
}

int get_visual_attribute(Display* display, XVisualInfo* visual, int name, int* value) {
  if (visual == nullptr) return GLX_BAD_VISUAL;
  if (const WindowFormat* format = format_of_visual(display, visual->screen, visual->visualid)) {
    return give_attribute(make_config(*format, visual->visualid, visual->screen), name, value);
  }
  return name == GLX_USE_GL ? give_attribute({{name, 0, Match::ignored}}, name, value)
                            : GLX_BAD_VISUAL;
}

int get_config_attribute(Display* display, GLXFBConfig config, int name, int* value) {
  return guarded(display, X_GLXGetFBConfigs, [&] {
    const int screen = DefaultScreen(display);
    const Visuals visuals(display, screen);
    const XVisualInfo* visual = visuals.visual_of(format_of(config));
    return give_attribute(
        make_config(format_of(config), visual != nullptr ? visual->visualid : 0, screen), name,
        value);
  });
}

XVisualInfo* get_config_visual(Display* display, GLXFBConfig config) {
  return guarded(display, X_GLXGetFBConfigs,
                 [&] { return visual_for(display, DefaultScreen(display), format_of(config)); });
}

const char* extensions_string() {
  return "GLX_ARB_create_context GLX_ARB_create_context_profile GLX_ARB_get_proc_address "
         "GLX_ARB_framebuffer_sRGB GLX_EXT_framebuffer_sRGB "
         "GLX_ARB_multisample GLX_EXT_create_context_es2_profile GLX_EXT_create_context_es_profile "
         "GLX_EXT_swap_control GLX_EXT_visual_info GLX_EXT_visual_rating GLX_SGI_swap_control ";
}

const char* client_string(Display* /*display*/, int name) {
  if (name == GLX_VENDOR) return "Touchstone";
  if (name == GLX_VERSION) return "1.4";
  return name == GLX_EXTENSIONS ? extensions_string() : nullptr;
}

const char* server_string(Display* display, int /*screen*/, int name) {
  return client_string(display, name);
}

}  // namespace

const WindowFormat& format_of(GLXFBConfig config) {
  for (const WindowFormat& format : window_formats()) {
    if (static_cast<const void*>(&format) == config) return format;
  }
  throw Failure{GLXBadFBConfig, true};
}

int id_of(const WindowFormat& format) {
  const std::span<const WindowFormat> formats = window_formats();
  return static_cast<int>(std::ranges::find(formats, format) - formats.begin()) + 1;
}

const WindowFormat* format_of_visual(Display* display, int screen, VisualID visual) {
  return Visuals(display, screen).format_of(visual);
}

const WindowFormat& format_of_window(Display* display, Window window) {
  XWindowAttributes found{};
  if (XGetWindowAttributes(display, window, &found) == 0) return usual_format();
  const WindowFormat* format = format_of_visual(display, XScreenNumberOfScreen(found.screen),
                                                XVisualIDFromVisual(found.visual));
  return format != nullptr ? *format : usual_format();
}

std::span<const NamedProcedure> config_procedures() {
  static const NamedProcedure all[]{named("glXChooseVisual", choose_visual),
                                    named("glXChooseFBConfig", choose_configs),
                                    named("glXGetFBConfigs", get_configs),
                                    named("glXGetConfig", get_visual_attribute),
                                    named("glXGetFBConfigAttrib", get_config_attribute),
                                    named("glXGetVisualFromFBConfig", get_config_visual),
                                    named("glXQueryExtensionsString", extensions_string),
                                    named("glXGetClientString", client_string),
                                    named("glXQueryServerString", server_string)};
  return all;
}

}  // namespace touchstone::gl::glx
