#include "gl/textures/texture.hpp"

#include <algorithm>
#include <numeric>

#include "core/mips.hpp"
#include "gl/pixels/codecs.hpp"

namespace touchstone::gl {
namespace {

std::vector<int> counting(int first, int end) {
  std::vector<int> numbers(end - first);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

}  // namespace

Extent TextureTarget::layered(Extent size) const {
  return name == GL_TEXTURE_1D_ARRAY ? Extent{size.width, size.depth, size.height} : size;
}

Extent TextureTarget::next_level(Extent size) const {
  const auto [width, height] = halved(size.plane());
  return {width, height, shape == TextureShape::volume ? std::max(size.depth / 2, 1) : size.depth};
}

TextureImage::TextureImage(const TextureTarget& kind, GLenum given_name,
                           const InternalFormat& internal, Extent given_size, int border_width)
    : target(kind),
      format_name(given_name),
      format(internal),
      border{border_width, kind.axes() > 1 ? border_width : 0, kind.axes() > 2 ? border_width : 0} {
  const Extent all = target.layered(given_size);
  size = {all.width - 2 * border.x, all.height - 2 * border.y, all.depth - 2 * border.z};
  const int samples = target.storage == TextureStorage::samples ? multisample_count : 1;
  layers.assign(size.depth, Layer(format, size.plane(), samples));
  if (border_width > 0) bordered.assign(all.depth, Layer(format, all.plane()));
}

Extent TextureImage::whole() const {
  return target.layered(
      {size.width + 2 * border.x, size.height + 2 * border.y, size.depth + 2 * border.z});
}

void TextureImage::write(const PixelSource& pixels, TexelOffset to) {
  if (format.blocks != nullptr) {
    require(format.blocks->encode != nullptr, GL_INVALID_OPERATION,
            "the format takes only blocks that are compressed already");
    write_blocks(format.blocks->encode(pixels).span(), pixels.size, to);
    layers[to.z].note_compressed_by_driver();
  } else if (target.name == GL_TEXTURE_1D_ARRAY) {
    const std::vector<int> columns = counting(0, pixels.size.width);
    for (int y = 0; y < pixels.size.height; ++y) {
      write_layer(selected(pixels, columns, {y}), {to.x, 0, to.y + y});
    }
  } else {
    write_layer(pixels, to);
  }
}

void TextureImage::write_layer(const PixelSource& pixels, TexelOffset to) {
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

std::span<std::uint8_t> TextureImage::blocks() {
  blocks_.resize(format.blocks->bytes(size.plane()) * size.depth);
  return blocks_;
}

void TextureImage::write_blocks(std::span<const std::uint8_t> bytes, Size part, TexelOffset to) {
  const Codec& codec = *format.blocks;
  const std::size_t stride = codec.bytes({size.width, 1});
  const std::size_t length = codec.bytes({part.width, 1});
  std::uint8_t* first = blocks().data() + to.z * codec.bytes(size.plane()) +
                        codec.bytes({size.width, to.y}) + codec.bytes({to.x, 1});
  for (std::size_t row = 0; row * length < bytes.size(); ++row) {
    std::ranges::copy(bytes.subspan(row * length, length), first + row * stride);
  }
  write_layer(codec.decode(part, bytes), to);
}

PixelSource TextureImage::read(int z, PixelKind kind) {
  if (target.name != GL_TEXTURE_1D_ARRAY) return read_layer(z, kind);
  return {kind, whole().plane(),
          [this, kind](int y, std::span<Pixel> row) { read_layer(y, kind).read(0, row); }};
}

PixelSource TextureImage::read_layer(int z, PixelKind kind) {
  const int inner_z = z - border.z;
  if (!bordered.empty() && !size.empty() && inner_z >= 0 && inner_z < size.depth) {
    Layer& inner = layers[inner_z];  // It may have been drawn to.
    bordered[z].write(inner.read(inner.whole(), format.kind()), {border.x, border.y});
  }
  Layer& layer = bordered.empty() ? layers[z] : bordered[z];
  return layer.read(layer.whole(), kind);
}

TextureObject::TextureObject(const TextureTarget& kind) : target(kind) {
  if (target.has_mips()) return;
  parameters.sampler.min_filter = parameters.sampler.mag_filter =
      target.is_ordinary() ? GL_LINEAR : GL_NEAREST;
  parameters.sampler.wraps.fill(GL_CLAMP_TO_EDGE);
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

int TextureObject::base_level() const {
  if (immutable_levels == 0) return parameters.base_level;
  return std::min(parameters.base_level, immutable_levels - 1);
}

int TextureObject::last_level(int face) const {
  const int first = base_level();
  const Extent size = image(face, first)->size;
  const int depth = target.shape == TextureShape::volume ? size.depth : 0;
  const int count = full_level_count({size.width, std::max(size.height, depth)});
  if (immutable_levels > 0) return std::clamp(parameters.max_level, first, immutable_levels - 1);
  return std::min(first + count - 1, parameters.max_level);
}

bool TextureObject::has_chain(int first, int last) const {
  const TextureImage* base = image(0, first);
  if (base == nullptr || base->size.empty() || last < first) return false;
  Extent size = base->size;
  for (int level = first; level <= last; ++level, size = target.next_level(size)) {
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

}  // namespace touchstone::gl
