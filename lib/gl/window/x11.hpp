// Showing pictures in X11 windows. Include it last: Xlib defines many short macros.
#pragma once

#include "gl/window/drawable.hpp"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace touchstone::gl {

/// The visual that windows should have: the screen's default, if that is true color.
std::optional<XVisualInfo> true_color_visual(Display* display, int screen);

/// Null if `target` is no window or pixmap.
DrawableRef make_x11_drawable(Display* display, ::Drawable target, const WindowFormat& format);

}  // namespace touchstone::gl
