// The driver's own draws, which fill a rectangle of a target from a texture or with one color.
#pragma once

#include <array>

#include "core/box.hpp"
#include "gl/pixels/layer.hpp"

namespace touchstone::gl {

/// The edges of a rectangle of a texture or target, in pixels from the corner of its row 0. Where
/// the second is less than the first, it is mirrored.
struct Edges {
  std::array<double, 2> x{};
  std::array<double, 2> y{};
};

Edges edges_of(const Rect& rect);
Rect rect_of(const Box& box);
Rgba8 to_rgba8(const Vec4& color);

/// A rectangle of one texture, stretched over one of another.
struct Stretch {
  Edges from{};
  Edges to{};
  Box clip{};  ///< Of the destination.
  TexelFilter filter = TexelFilter::nearest;
  /// For the bounds: how many of the source's texels away another driver may sample.
  float slack = 0;
};

/// A color for each pixel: the source's, if there is one, times `scale`, plus `bias`.
struct Paint {
  TextureRef source{};  ///< Of one sample.
  Swizzles channels = unswizzled;
  float scale = 1;
  Vec4 bias{};
  float depth = 0;
};

/// Draws over `stretch.clip`, with the tests, blending and masks of `state`.
void paint(Context& c, const RenderPass& pass, const Paint& colors, const Stretch& stretch,
           State state);

/// What a copy between depth and stencil buffers takes.
struct DepthStencilParts {
  bool depth = true;
  bool stencil = true;
};

/// Copies the nearest pixels as they are, and leaves out those that would come from outside the
/// source. The two have one format, and may be the same.
void copy_nearest(TextureRef source, const TextureRef& target, const Stretch& stretch,
                  DepthStencilParts parts = {});

/// `rect` of `source`, as a new target of one sample.
TextureRef snapshot(const TextureRef& source, const Rect& rect);

/// Whether sRGB texels stand for linear light, or for the numbers that they hold.
enum class Srgb : std::uint8_t { as_stored, linear };

/// The format in which draws see the layer.
TexelFormat drawn_format(const Layer& layer, Srgb srgb);
/// The layer's colors as a shader would sample them, from a texture of one sample that is not
/// `destination`.
Paint colors_of(Layer& layer, Srgb srgb, const TextureRef& destination = nullptr);

/// Copies colors between layers, as copy_nearest() does or with a filter. If either holds
/// integers, both must hold the same kind.
void copy_colors(Context& c, Layer& source, Layer& destination, const Stretch& stretch, Srgb srgb);

}  // namespace touchstone::gl
