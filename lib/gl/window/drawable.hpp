// What EGL and GLX share: contexts, and the windows and buffers that they draw to. The caller of
// each function holds the driver's lock.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "gl/context/context.hpp"
#include "gl/draw/surface.hpp"

namespace touchstone::gl {

/// Somewhere outside the driver that shows a drawable's picture.
class Presenter {
 public:
  virtual ~Presenter() = default;
  /// Its size now.
  virtual Size size() = 0;
  virtual void show(const Image& picture) = 0;
};

struct Drawable {
  /// Without a presenter it is a pbuffer.
  Drawable(const WindowFormat& its_format, Size its_size, std::unique_ptr<Presenter> shown_by = {});

  /// Takes the presenter's size.
  void follow_size();
  void swap();

  WindowFormat format;
  Size size;  ///< A side may be 0.
  std::shared_ptr<WindowBuffers> buffers;
  std::unique_ptr<Presenter> presenter;
  bool size_is_fresh = false;  ///< Whether a viewport has had it checked since the last picture.
};

using DrawableRef = std::shared_ptr<Drawable>;

/// The formats on offer, each before those with more buffers.
std::span<const WindowFormat> window_formats();

struct ContextRequest {
  bool es = false;
  int major = 1;
  int minor = 0;
  bool core = true;  ///< From version 3.2 on.
  bool forward_compatible = false;
  bool debug = false;
};

/// Whether any specification has such a version.
bool is_defined(const ContextRequest& request);

/// Null if the driver has no such version.
std::shared_ptr<Context> create_context(const ContextRequest& request, const Context* sharing);

/// Whether it is current on another thread.
bool is_busy(Context& context);

/// Makes `context`, or none, current on this thread, which then keeps all three alive.
void bind_context(const std::shared_ptr<Context>& context, const DrawableRef& draw,
                  const DrawableRef& read);

/// Shows what has been drawn to the front buffer of the context's window.
void show_front_buffer(Context& c);

/// A program sets its viewport when its window has been resized.
void expect_window_size(Context& c, Size size);

}  // namespace touchstone::gl
