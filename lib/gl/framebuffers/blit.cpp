// glBlitFramebuffer.
#include <cmath>

#include "gl/context/context.hpp"
#include "gl/draw/draw.hpp"
#include "gl/framebuffers/framebuffer.hpp"

namespace touchstone::gl {
namespace {

Edges edges(double x0, double y0, double x1, double y1) { return {{x0, x1}, {y0, y1}}; }

std::array<double, 2> sides(const Edges& edges) {
  return {std::abs(edges.x[1] - edges.x[0]), std::abs(edges.y[1] - edges.y[0])};
}

bool hold_the_same(const Layer& source, const Layer& destination) {
  const Precision& from = source.format().precision;
  const Precision& to = destination.format().precision;
  if (!is_color(from.texels)) return from.type == to.type && from.bits == to.bits;
  return from.texels == to.texels || (!is_integer(from.texels) && !is_integer(to.texels));
}

// The draw buffers that the read buffer goes to.
std::vector<Layer*> color_destinations(const FramebufferView& read, const FramebufferView& draw,
                                       GLenum filter) {
  std::vector<Layer*> destinations;
  const Layer* source = read.colors[0];
  for (Layer* destination : draw.colors) {
    if (source == nullptr || destination == nullptr) continue;
    require(hold_the_same(*source, *destination), GL_INVALID_OPERATION,
            "the color buffers do not hold the same kind of number");
    require(filter == GL_NEAREST || !is_integer(source->format().texels()), GL_INVALID_OPERATION,
            "integers cannot be filtered");
    destinations.push_back(destination);
  }
  return destinations;
}

}  // namespace

void glBlitFramebuffer(Context& c, GLint srcX0, GLint srcY0, GLint srcX1, GLint srcY1, GLint dstX0,
                       GLint dstY0, GLint dstX1, GLint dstY1, GLbitfield mask, GLenum filter) {
  constexpr GLbitfield unfiltered = GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
  const FramebufferView read = complete_view(c, Use::read);
  const FramebufferView draw = complete_view(c, Use::draw);
  require_enum(is_one_of(filter, GL_NEAREST, GL_LINEAR), filter);
  require((mask & ~(GL_COLOR_BUFFER_BIT | unfiltered)) == 0, GL_INVALID_VALUE,
          "the mask names an unknown buffer");
  require(filter == GL_NEAREST || (mask & unfiltered) == 0, GL_INVALID_OPERATION,
          "depth and stencil cannot be filtered");
  const Stretch stretch{read.flipped(edges(srcX0, srcY0, srcX1, srcY1)),
                        draw.flipped(edges(dstX0, dstY0, dstX1, dstY1)),
                        draw.flipped(scissored(c, draw)),
                        filter == GL_LINEAR ? TexelFilter::linear : TexelFilter::nearest};
  require((read.samples == 1 && draw.samples == 1) || sides(stretch.from) == sides(stretch.to),
          GL_INVALID_OPERATION, "multisampled buffers cannot be stretched");
  const DepthStencilParts parts{
      (mask & GL_DEPTH_BUFFER_BIT) != 0 && read.depth != nullptr && draw.depth != nullptr,
      (mask & GL_STENCIL_BUFFER_BIT) != 0 && read.stencil != nullptr && draw.stencil != nullptr};
  require(!parts.depth || hold_the_same(*read.depth, *draw.depth), GL_INVALID_OPERATION,
          "the depth formats differ");
  std::vector<Layer*> destinations;
  if ((mask & GL_COLOR_BUFFER_BIT) != 0) destinations = color_destinations(read, draw, filter);
  if (srcX0 == srcX1 || srcY0 == srcY1 || !is_rasterizing(c)) return;

  for (Layer* destination : destinations) {
    copy_colors(c, *read.colors[0], *destination, stretch, framebuffer_srgb(c));
    draw.note_change(*destination);
  }
  if (parts.depth || parts.stencil) {
    const TextureRef source = read.depth_or_stencil()->target();
    copy_nearest(source, draw.depth_or_stencil()->target(), stretch, parts);
  }
}

}  // namespace touchstone::gl
