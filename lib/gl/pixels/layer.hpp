// Where the pixels of a texture's image, a renderbuffer or a window's buffer are kept.
#pragma once

#include <optional>
#include <span>

#include "gl/pixels/internal_formats.hpp"
#include "gl/pixels/pixel_source.hpp"
#include "gl/pixels/texel_errors.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::gl {

/// The samples of every multisampled image.
inline constexpr int multisample_count = 4;

/// Raises GL_OUT_OF_MEMORY for an image that fits_in_memory() refuses.
void require_memory(const InternalFormat& format, Extent size, int samples = 1);
/// Whether it takes at most 1 GiB. The answer is the same on every machine.
bool fits_in_memory(const InternalFormat& format, Extent size, int samples = 1);

/// A two-dimensional image, which starts as zeros and takes no memory until it is used. What is
/// uploaded stays in the driver's memory until a draw samples it as a picture. Drawing to it, or
/// changing a part of that picture, makes it a target.
class Layer {
 public:
  /// `size` may be empty, but then only the accessors may be called.
  Layer(const InternalFormat& format, Size size, int samples = 1)
      : format_(&format), size_(size), samples_(samples) {}

  [[nodiscard]] const InternalFormat& format() const { return *format_; }
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int samples() const { return samples_; }
  [[nodiscard]] Rect whole() const { return {0, 0, size_.width, size_.height}; }
  [[nodiscard]] bool is_target() const { return target_ != nullptr; }

  /// Whether the channels that its format lacks still hold what BaseFormat::stored puts there.
  [[nodiscard]] bool is_as_stored() const { return is_as_stored_; }
  /// Call it before a draw that may change the channels of `mask`.
  void note_drawing(ColorMask mask);

  // These three tell the bounds of a captured frame where another driver's texels may differ.
  void note_asked_samples(int count) { asked_samples_ = count; }
  void note_compressed_by_driver() { compressor_ = Compressor::driver; }
  void note_generated_from(Layer& above);

  /// `rect` must lie in it. Several samples are resolved.
  TexelRows read(const Rect& rect);
  /// The same as pixels of `kind`, which it must have, with the channels of BaseFormat::read_back.
  PixelSource read(const Rect& rect, PixelKind kind, bool turned_over = false);
  /// `block` must fit, and have its format or hold stencil values.
  void write(TexelBlock block, PixelPosition to);
  /// Whichever of colors, depths and stencil values both have.
  void write(const PixelSource& source, PixelPosition to);

  /// A picture or target with these pixels as its level 0.
  const TextureRef& texture();
  /// A picture of these pixels. Those of a target are read back, and may then leave it.
  TextureRef picture();
  const TextureRef& target();
  /// A target for the corner of `size` at (0, 0), and for `format`, which has the same bytes. If
  /// it is not the layer's own, it stands in for that until the layer is next used.
  const TextureRef& target(Size size, TexelFormat format);

  /// Whether `pass` has its target, or the one that stands in for that. Any use of the layer may
  /// take that away, and a draw that is still to be added to the pass would be lost.
  [[nodiscard]] bool is_drawn_by(const RenderPass& pass) const;
  /// Another layer with these pixels, which leaves this one as it is. It must be a target.
  [[nodiscard]] Layer target_copy() const;

  /// One picture with these as its levels. None of them is a target.
  static const TextureRef& chain(std::span<Layer* const> levels);

 private:
  [[nodiscard]] Pixel zero() const;
  TexelBlock take_block();
  void end_standing_in();
  [[nodiscard]] bool keeps_errors() const;
  void note_undefined();
  /// As TextureMarks has them, while no target holds the pixels.
  Image errors();
  [[nodiscard]] TextureRef new_target(Size size, TexelFormat format) const;

  const InternalFormat* format_;
  Size size_;
  int samples_;
  bool is_as_stored_ = true;
  // At most one of the next three holds the pixels.
  std::optional<TexelBlock> block_;
  TextureRef picture_;
  TextureRef target_;
  int picture_level_ = 0;
  TextureRef stand_in_;
  int asked_samples_ = multisample_count;
  Compressor compressor_ = Compressor::program;
  Image errors_;  // Besides those of its format.
};

/// A target with the format of `source`, and if it has as many samples, with its marks.
TextureRef target_like(const Texture& source, Size size, int samples);
/// A pass that draws only to `target`, whether that holds colors or depths.
RenderPass pass_for(const TextureRef& target);
/// Adds `copy` to the stream.
void copy_into(const TextureRef& target, const Copy& copy);

}  // namespace touchstone::gl
