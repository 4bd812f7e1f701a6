#include <algorithm>
#include <bit>

#include "gl/window/x11.hpp"

namespace touchstone::gl {
namespace {

struct Geometry {
  Size size;
  unsigned depth;
};

std::optional<Geometry> geometry_of(Display* display, ::Drawable target) {
  Window root = 0;
  int x = 0;
  int y = 0;
  unsigned width = 0;
  unsigned height = 0;
  unsigned border = 0;
  unsigned depth = 0;
  if (XGetGeometry(display, target, &root, &x, &y, &width, &height, &border, &depth) == 0) {
    return std::nullopt;
  }
  return Geometry{{static_cast<int>(width), static_cast<int>(height)}, depth};
}

// It holds nothing on the server, so it may outlive its window or display.
class X11Presenter final : public Presenter {
 public:
  X11Presenter(Display* display, ::Drawable target, const Geometry& geometry)
      : display_(display), target_(target), geometry_(geometry) {}

  Size size() override {
    geometry_ = geometry_of(display_, target_).value_or(geometry_);
    return geometry_.size;
  }

  void show(const Image& picture) override {
    XVisualInfo visual{};
    if (XMatchVisualInfo(display_, DefaultScreen(display_), static_cast<int>(geometry_.depth),
                         TrueColor, &visual) == 0) {
      return;
    }
    XImage* image = XCreateImage(display_, visual.visual, geometry_.depth, ZPixmap, 0, nullptr,
                                 picture.width(), picture.height(), 32, 0);
    if (image == nullptr) throw std::bad_alloc();
    words_.resize(static_cast<std::size_t>(image->bytes_per_line / 4) * picture.height());
    image->data = reinterpret_cast<char*>(words_.data());
    fill(*image, picture);
    GC context = XCreateGC(display_, target_, 0, nullptr);
    XPutImage(display_, target_, context, image, 0, 0, 0, 0, picture.width(), picture.height());
    XFreeGC(display_, context);
    XFlush(display_);
    image->data = nullptr;
    XDestroyImage(image);
  }

 private:
  void fill(XImage& image, const Image& picture) {
    if (image.bits_per_pixel == 32 && image.red_mask == 0xFF0000 && image.blue_mask == 0xFF) {
      image.byte_order = LSBFirst;
      std::ranges::transform(picture.pixels(), words_.begin(), to_argb);
      return;
    }
    const auto part = [](std::uint8_t channel, unsigned long mask) {
      return channel * (mask >> std::countr_zero(mask)) / 255 << std::countr_zero(mask);
    };
    for (int y = 0; y < picture.height(); ++y) {
      for (int x = 0; x < picture.width(); ++x) {
        const Rgba8 pixel = picture.at(x, y);
        XPutPixel(&image, x, y,
                  part(pixel.r, image.red_mask) | part(pixel.g, image.green_mask) |
                      part(pixel.b, image.blue_mask));
      }
    }
  }

  Display* display_;
  ::Drawable target_;
  Geometry geometry_;
  std::vector<std::uint32_t> words_;
};

}  // namespace

std::vector<XVisualInfo> true_color_visuals(Display* display, int screen) {
  Visual* const usual = DefaultVisual(display, screen);
  XVisualInfo wanted{};
  wanted.screen = screen;
  wanted.depth = usual->c_class == TrueColor ? DefaultDepth(display, screen) : 24;
  wanted.c_class = TrueColor;
  int count = 0;
  XVisualInfo* found = XGetVisualInfo(display, VisualScreenMask | VisualDepthMask | VisualClassMask,
                                      &wanted, &count);
  std::vector<XVisualInfo> visuals(found, found + count);
  XFree(found);
  std::stable_partition(visuals.begin(), visuals.end(),
                        [&](const XVisualInfo& each) { return each.visual == usual; });
  return visuals;
}

DrawableRef make_x11_drawable(Display* display, ::Drawable target, const WindowFormat& format) {
  const std::optional<Geometry> geometry =
      target != 0 ? geometry_of(display, target) : std::nullopt;
  if (!geometry) return nullptr;
  return std::make_shared<Drawable>(format, geometry->size,
                                    std::make_unique<X11Presenter>(display, target, *geometry));
}

}  // namespace touchstone::gl
