#include "gl/pixels/polygon_stipple.hpp"

#include "gl/context/chapter.hpp"
#include "gl/pixels/client_image.hpp"

namespace touchstone::gl {
namespace {

constexpr int side = 32;

const Chapter stipple_chapter{{.groups = {saved<PolygonStipple>(GL_POLYGON_STIPPLE_BIT)}}};

}  // namespace

void glPolygonStipple(Context& c, const GLubyte* mask) {
  const ClientImage image(c, Direction::unpack, {.width = side, .height = side, .pixels = mask});
  if (!image.has_pixels()) return;
  std::array<Pixel, side> pixels;
  for (int y = 0; std::uint32_t & row : c.state<PolygonStipple>().rows) {
    image.read(y++, pixels);
    row = 0;
    for (int x = 0; x < side; ++x) row |= index_bits(pixels[x][0]) << x;
  }
}

void glGetPolygonStipple(Context& c, GLubyte* mask) {
  const ClientImage image(c, Direction::pack, {.width = side, .height = side, .pixels = mask});
  if (!image.has_pixels()) return;
  std::array<Pixel, side> pixels{};
  for (int y = 0; const std::uint32_t row : c.state<PolygonStipple>().rows) {
    for (int x = 0; x < side; ++x) pixels[x][0] = row >> x & 1;
    image.write(y++, pixels);
  }
}

}  // namespace touchstone::gl
