#include "core/commands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "touchstone/error.hpp"

namespace touchstone {

PlaneSet copied_planes(const Copy& copy) {
  const TexelFormat format = copy.source->format();
  if (is_color(format)) return {.color = true};
  const bool is_stencil = format == TexelFormat::stencil8;
  return {.depth = copy.depth && !is_stencil,
          .stencil = copy.stencil && (is_stencil || copy.source->is_target())};
}

CopiedPixels copied_pixels(const Copy& copy, Size target) {
  const Box from = clip_box(copy.source->size(), copy.rect);
  const Rect rect = copy.rect.value_or(Rect{});
  const std::int64_t dx = std::int64_t{rect.x} - copy.to.x;
  const std::int64_t dy = std::int64_t{rect.y} - copy.to.y;
  const auto within = [](std::int64_t value, int side) {
    return static_cast<int>(std::clamp<std::int64_t>(value, 0, side));
  };
  const Box box{within(from.left - dx, target.width), within(from.top - dy, target.height),
                within(from.right - dx, target.width), within(from.bottom - dy, target.height)};
  if (box.empty()) return {};
  return {box, static_cast<int>(dx), static_cast<int>(dy)};
}

Box pixels_to_read(const TextureRef& target, const std::optional<Rect>& rect) {
  if (!target || !target->is_target()) {
    throw Error(fmt::format("read: expected a target, found {}", target ? "a picture" : "none"));
  }
  const Box box = clip_box(target->size(), rect);
  if (rect && (box.empty() || box.width() != rect->width || box.height() != rect->height)) {
    throw Error(fmt::format("read: expected pixels of the {}x{} target, found {}x{} at ({}, {})",
                            target->size().width, target->size().height, rect->width, rect->height,
                            rect->x, rect->y));
  }
  return box;
}

}  // namespace touchstone
