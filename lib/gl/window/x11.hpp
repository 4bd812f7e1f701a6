// Showing pictures in X11 windows. Include it last: Xlib defines many short macros.
#pragma once

#include "gl/window/drawable.hpp"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace touchstone::gl {

/// The visuals that windows can have. The screen's default comes first, if that is true color.
std::vector<XVisualInfo> true_color_visuals(Display* display, int screen);

/// Null if `target` is no window or pixmap.
DrawableRef make_x11_drawable(Display* display, ::Drawable target, const WindowFormat& format);

}  // namespace touchstone::gl
