#include "gl/textures/named_image.hpp"

#include <algorithm>

#include "gl/context/context.hpp"
#include "gl/pixels/codecs.hpp"

namespace touchstone::gl {

NamedImage::NamedImage(Context& c, int dimensions, GLenum target, GLint level, Proxy proxy)
    : context_(c), target_(find_image_target(c, target)), level_(level) {
  require_enum(dimensions == target_.target->dimensions && target_.target->is_ordinary(), target);
  require_enum(proxy == Proxy::allowed || !target_.is_proxy, target);
  require_level(*target_.target, level);
}

TextureImage& NamedImage::holding(TexelOffset offset, Extent size) const {
  TextureImage* image = find();
  require(image != nullptr, GL_INVALID_OPERATION, "the texture has no such image");
  require_part(*image, offset, size);
  const auto is_aligned = [](int first, int count, int side) {
    return first % Codec::side == 0 && (count % Codec::side == 0 || first + count == side);
  };
  require(
      image->format.blocks == nullptr || (is_aligned(offset.x, size.width, image->size.width) &&
                                          is_aligned(offset.y, size.height, image->size.height)),
      GL_INVALID_OPERATION, "the part is not made of whole blocks");
  return *image;
}

std::unique_ptr<TextureImage> NamedImage::make(GLenum name, const InternalFormat& format,
                                               Extent size, GLint border) const {
  return make_image(context_, target_, {name, format, size, level_, border});
}

void NamedImage::define(std::unique_ptr<TextureImage> image) const {
  texture().set_image(target_.face, level_, std::move(image));
  note_change();
}

void NamedImage::note_change() const {
  if (texture().parameters.generates_mips && level_ == texture().base_level()) {
    generate_mips(context_, texture(), target_.face);
  }
}

std::unique_ptr<TextureImage> make_image(Context& c, const ImageTarget& target,
                                         const ImageRequest& request) {
  const TextureTarget& kind = *target.target;
  const auto& [name, format, size, level, border] = request;
  require(border == 0 || (border == 1 && c.is_legacy() && kind.has_mips()), GL_INVALID_VALUE,
          "the border is out of range");
  const std::array sides{size.width, size.height, size.depth};
  const auto [least, most] = std::ranges::minmax(std::span(sides).first(kind.axes()));
  const int layers = kind.layered(size).depth;
  require(least >= 2 * border && layers >= 0, GL_INVALID_VALUE,
          "the size is negative, or less than the border's");
  require(kind.shape != TextureShape::cube || size.width == size.height, GL_INVALID_VALUE,
          "a cube's face is not square");
  if (format.blocks != nullptr) {
    require_enum(kind.dimensions > 1 && kind.has_mips(), name);
    require(kind.axes() == 2 && border == 0, GL_INVALID_OPERATION,
            "a compressed image has two dimensions and no border");
  }
  require(has_color(format.kind()) || kind.shape != TextureShape::volume, GL_INVALID_OPERATION,
          "a volume cannot hold depths");
  require(target.is_proxy || texture_of(c, target).immutable_levels == 0, GL_INVALID_OPERATION,
          "the texture is immutable");

  const int samples = kind.storage == TextureStorage::samples ? multisample_count : 1;
  const bool fits =
      most - 2 * border <= kind.longest_side() >> level && layers - 2 * border <= max_layers;
  if (target.is_proxy && !(fits && fits_in_memory(format, size, samples))) return nullptr;
  require(fits, GL_INVALID_VALUE, "the image is too large");
  require_memory(format, size, samples);
  // Where the choice of compression is ours, there is none.
  return std::make_unique<TextureImage>(
      kind, format.leaves_compression_open() ? format.base.name : name, format, size, border);
}

void require_part(const TextureImage& image, TexelOffset offset, Extent size) {
  const auto check = [](std::int64_t first, int count, int side, int border) {
    require(count >= 0 && first >= -border && first + count <= side - border, GL_INVALID_VALUE,
            "the part does not lie in the image");
  };
  const Extent whole = image.whole();
  check(offset.x, size.width, whole.width, image.border.x);
  check(offset.y, size.height, whole.height, image.border.y);
  check(offset.z, size.depth, whole.depth, image.border.z);
}

const InternalFormat& texture_format(const Context& c, GLenum name, GLenum error) {
  const InternalFormat* format = find_internal_format(c, name);
  if (format == nullptr || format->kind() == PixelKind::stencil) {
    fail(error, "no texture has the format " + enum_name(name));
  }
  return *format;
}

void require_same_kind(PixelKind image, PixelKind other) {
  require(other != PixelKind::stencil && has_color(image) == has_color(other) &&
              (image == PixelKind::integer) == (other == PixelKind::integer),
          GL_INVALID_OPERATION, "the formats do not both hold colors, integers or depths");
}

}  // namespace touchstone::gl
