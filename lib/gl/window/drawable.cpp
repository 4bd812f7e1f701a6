#include "gl/window/drawable.hpp"

#include <algorithm>
#include <utility>

#include "gl/context/debug.hpp"
#include "gl/draw/fragment_state.hpp"
#include "gl/draw/stream.hpp"
#include "gl/entry/dispatch.hpp"
#include "gl/vertices/immediate.hpp"
#include "gl/window/session.hpp"

namespace touchstone::gl {
namespace {

// How a context is current.
struct Binding {
  std::shared_ptr<Context> self;  // It may be destroyed by name meanwhile.
  DrawableRef draw;
  DrawableRef read;
  bool has_had_window = false;
};

Size buffer_size(Size size) {
  return {std::clamp(size.width, 1, max_side), std::clamp(size.height, 1, max_side)};
}

// The latest version that can stand in for the one that is asked for.
std::optional<Api> api_for(const ContextRequest& request) {
  const auto [es, major, minor, core, forward_compatible, debug] = request;
  if (!is_defined(request) || major > 3) return std::nullopt;
  if (es) return major > 1 && minor == 0 ? std::optional(Api::es) : std::nullopt;
  return major == 3 && (minor >= 2 ? core : forward_compatible) ? Api::core : Api::compatibility;
}

}  // namespace

Drawable::Drawable(const WindowFormat& its_format, Size its_size,
                   std::unique_ptr<Presenter> shown_by)
    : format(its_format),
      size(its_size),
      buffers(make_window_buffers(format, buffer_size(size))),
      presenter(std::move(shown_by)) {}

void Drawable::follow_size() {
  if (!presenter) return;
  const Size now = presenter->size();
  if (std::exchange(size, now) == now) return;
  resize_window_buffers(*buffers, buffer_size(size));
  count_revision();
}

void Drawable::swap() {
  if (Context* c = current_context()) draw_waiting_vertices(*c);
  const TextureRef picture = window_picture(*buffers, !format.double_buffered);
  note_swap(picture);
  if (presenter) presenter->show(read_target(picture).color);
  if (format.double_buffered) swap_window_buffers(*buffers);
  start_commands();
  take_front_change(*buffers);
  follow_size();
  size_is_fresh = false;
  count_revision();
}

std::span<const WindowFormat> window_formats() {
  static const auto* const formats = [] {
    auto* all = new std::vector<WindowFormat>;
    for (const bool alpha : {false, true}) {
      for (const bool double_buffered : {false, true}) {
        for (const int samples : {0, 4}) {
          for (const int planes : {0, 1, 2}) {
            for (const bool accumulation : {false, true}) {
              all->push_back(
                  {alpha, planes >= 1, planes == 2, accumulation, double_buffered, samples});
            }
          }
        }
      }
    }
    for (WindowFormat format : std::vector(*all)) {
      format.srgb = true;
      all->push_back(format);
    }
    return all;
  }();
  return *formats;
}

bool is_defined(const ContextRequest& request) {
  const std::vector last_minors = request.es ? std::vector{1, 0, 2} : std::vector{5, 1, 3, 6};
  return request.major >= (request.forward_compatible ? 3 : 1) &&
         request.major <= std::ssize(last_minors) && request.minor >= 0 &&
         request.minor <= last_minors[request.major - 1];
}

std::shared_ptr<Context> create_context(const ContextRequest& request, const Context* sharing) {
  const std::optional<Api> api = api_for(request);
  if (!api) return nullptr;
  auto context = std::make_shared<Context>(*api, sharing);
  context->state<ContextFlags>() = {request.debug, request.forward_compatible};
  return context;
}

bool is_busy(Context& context) {
  return context.state<Binding>().self && &context != current_context();
}

void bind_context(const std::shared_ptr<Context>& context, const DrawableRef& draw,
                  const DrawableRef& read) {
  for (const DrawableRef& drawable : {draw, read}) {
    if (drawable) drawable->follow_size();
  }
  if (Context* earlier = current_context()) {
    draw_waiting_vertices(*earlier);
    show_front_buffer(*earlier);
    make_current(nullptr);
    bind_window_buffers(*earlier, nullptr, nullptr);
    Binding& binding = earlier->state<Binding>();
    binding.draw = binding.read = nullptr;
    const std::shared_ptr<Context> maybe_the_last = std::move(binding.self);
  }
  if (!context) return;
  Binding& binding = context->state<Binding>();
  if (draw && !binding.has_had_window) {
    const std::array<GLint, 4> whole{0, 0, draw->size.width, draw->size.height};
    context->state<ViewportState>().box = context->state<ScissorState>().box = whole;
  }
  binding = {context, draw, read, draw || binding.has_had_window};
  bind_window_buffers(*context, draw ? draw->buffers : nullptr, read ? read->buffers : nullptr);
  make_current(context.get());
  note_context();
}

void show_front_buffer(Context& c) {
  const DrawableRef& draw = c.state<Binding>().draw;
  if (!draw || !draw->presenter || !take_front_change(*draw->buffers)) return;
  const TextureRef picture = window_picture(*draw->buffers, true);
  note_front_buffer(picture);
  draw->presenter->show(read_target(picture).color);
  draw->size_is_fresh = false;
  count_revision();
}

void expect_window_size(Context& c, Size size) {
  const DrawableRef& draw = c.state<Binding>().draw;
  if (draw && draw->size != size && !std::exchange(draw->size_is_fresh, true)) draw->follow_size();
}

}  // namespace touchstone::gl
