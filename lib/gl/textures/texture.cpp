#include "gl/textures/texture.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/box.hpp"
#include "image/blocks/blocks.hpp"

namespace touchstone::gl {
namespace {

std::vector<int> counting(int first, int end) {
  std::vector<int> numbers(end - first);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

}  // namespace

TextureImage::TextureImage(GLenum given_name, const InternalFormat& internal, Extent whole,
                           int border_width, int dimensions)
    : format_name(given_name),
      format(internal),
      border{border_width, dimensions > 1 ? border_width : 0, dimensions > 2 ? border_width : 0},
      size{whole.width - 2 * border.x, whole.height - 2 * border.y, whole.depth - 2 * border.z},
      layers(size.depth, Layer(format, size.plane())),
      bordered(border_width > 0 ? whole.depth : 0, Layer(format, whole.plane())) {}

void TextureImage::write(const PixelSource& pixels, TexelOffset to) {
  if (format.blocks) {
    const TexelBlock texels = to_texels(pixels, format.texels(), format.base.stored);
    write_blocks(encode_s3tc(*format.blocks, texels.image()).span(), pixels.size, {to.x, to.y});
    return;
  }
  if (bordered.empty()) {
    layers[to.z].write(pixels, {to.x, to.y});
    return;
  }
  bordered[to.z + border.z].write(pixels, {to.x + border.x, to.y + border.y});
  const Box within =
      clip_box(size.plane(), Rect{to.x, to.y, pixels.size.width, pixels.size.height});
  if (within.empty() || to.z < 0 || to.z >= size.depth) return;
  layers[to.z].write(selected(pixels, counting(within.left - to.x, within.right - to.x),
                              counting(within.top - to.y, within.bottom - to.y)),
                     {within.left, within.top});
}

void TextureImage::write_blocks(std::span<const std::uint8_t> bytes, Size part, PixelPosition to) {
  const BlockFormat kind = *format.blocks;
  const std::size_t stride = level_bytes(kind, {size.width, 1});
  const std::size_t length = level_bytes(kind, {part.width, 1});
  blocks.resize(level_bytes(kind, size.plane()));
  const std::size_t first = level_bytes(kind, {size.width, to.y}) + level_bytes(kind, {to.x, 1});
  for (std::size_t row = 0; row * length < bytes.size(); ++row) {
    std::ranges::copy(bytes.subspan(row * length, length), &blocks[first + row * stride]);
  }
  layers[0].write(TexelBlock(format.texels(), decode_blocks(kind, part, bytes)), to);
}

PixelSource TextureImage::read(int z, PixelKind kind) {
  const int inner_z = z - border.z;
  if (!bordered.empty() && !size.empty() && inner_z >= 0 && inner_z < size.depth) {
    Layer& inner = layers[inner_z];  // It may have been drawn to.
    bordered[z].write(inner.read(inner.whole(), format.kind()), {border.x, border.y});
  }
  Layer& layer = bordered.empty() ? layers[z] : bordered[z];
  return layer.read(layer.whole(), kind);
}

TextureObject::TextureObject(const TextureTarget& kind) : target(kind) {
  if (target.has_mips) return;
  parameters.min_filter = GL_LINEAR;
  parameters.wraps.fill(GL_CLAMP_TO_EDGE);
}

TextureImage* TextureObject::image(int face, int level) const {
  const std::size_t index = std::size_t{1} * level * target.faces() + face;
  return index < images.size() ? images[index].get() : nullptr;
}

void TextureObject::set_image(int face, int level, std::unique_ptr<TextureImage> image) {
  const std::size_t index = level * target.faces() + face;
  if (index >= images.size()) images.resize(index + 1);
  images[index] = std::move(image);
  stack = nullptr;
}

int TextureObject::last_level(int face) const {
  const Extent size = image(face, parameters.base_level)->size;
  const auto longest = static_cast<unsigned>(std::max({size.width, size.height, size.depth}));
  return std::min(parameters.base_level + static_cast<int>(std::bit_width(longest)) - 1,
                  parameters.max_level);
}

bool TextureObject::has_chain(int first, int last) const {
  const TextureImage* base = image(0, first);
  if (base == nullptr || base->size.empty() || last < first) return false;
  Extent size = base->size;
  for (int level = first; level <= last; ++level, size = next_level(size)) {
    for (int face = 0; face < target.faces(); ++face) {
      const TextureImage* part = image(face, level);
      if (part == nullptr || part->size != size || part->border.x != base->border.x ||
          &part->format.base != &base->format.base ||
          part->format.texels() != base->format.texels()) {
        return false;
      }
    }
  }
  return true;
}

Extent next_level(Extent size) {
  return {std::max(size.width / 2, 1), std::max(size.height / 2, 1), std::max(size.depth / 2, 1)};
}

}  // namespace touchstone::gl
