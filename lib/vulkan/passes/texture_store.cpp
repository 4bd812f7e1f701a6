#include "vulkan/passes/texture_store.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "core/commands.hpp"
#include "core/mips.hpp"
#include "touchstone/compressed.hpp"

namespace touchstone::vulkan {
namespace {

constexpr std::size_t staging_budget = std::size_t{64} << 20;
constexpr std::size_t copy_alignment = 16;  // The largest block.

VkFormat format_of(BlockFormat format) {
  constexpr std::array formats{VK_FORMAT_R16G16_UNORM,        VK_FORMAT_BC1_RGBA_UNORM_BLOCK,
                               VK_FORMAT_BC1_RGB_UNORM_BLOCK, VK_FORMAT_BC2_UNORM_BLOCK,
                               VK_FORMAT_BC3_UNORM_BLOCK,     VK_FORMAT_BC5_UNORM_BLOCK,
                               VK_FORMAT_BC7_UNORM_BLOCK};
  return formats.at(static_cast<std::size_t>(format));
}

// The texture's blocks, if it has some that the GPU can filter.
const BlockChain* usable_blocks(const Gpu& gpu, const Texture& texture) {
  const BlockChain* blocks = texture.blocks().get();
  if (blocks == nullptr) return nullptr;
  const bool enabled =
      blocks->format == BlockFormat::rg16 || gpu.adapter().features.textureCompressionBC == VK_TRUE;
  return enabled && gpu.filters(format_of(blocks->format)) ? blocks : nullptr;
}

VkFormat stored_format(const Gpu& gpu, const Texture& texture) {
  const BlockChain* blocks = usable_blocks(gpu, texture);
  return blocks != nullptr ? format_of(blocks->format) : vulkan::format_of(texture.format());
}

// One level of one layer, as blocks or else as words.
struct Piece {
  int layer = 0;
  int level = 0;
  Size size{};
  std::span<const std::uint8_t> blocks{};
  std::span<const std::uint32_t> words{};

  [[nodiscard]] std::size_t staged_bytes() const {
    return rounded_up(blocks.size() + words.size_bytes(), copy_alignment);
  }
};

std::vector<Piece> pieces_of(const Gpu& gpu, const Texture& texture, int first_layer) {
  std::vector<Piece> pieces;
  const BlockChain* blocks = usable_blocks(gpu, texture);
  Size size = texture.size();
  for (int level = 0; level < texture.level_count(); ++level, size = halved(size)) {
    if (blocks != nullptr) {
      pieces.push_back({first_layer, level, size, blocks->levels.at(level).span()});
    } else if (texture.kind() == TextureKind::picture) {
      pieces.push_back({first_layer, level, size, {}, texture.words(level)});
    } else {
      int layer = 0;
      for (const TextureRef& part : texture.parts()[level]) {
        pieces.push_back({layer++, level, size, {}, part->words(0)});
      }
    }
  }
  return pieces;
}

bool has_target(const TextureRef& texture) {
  bool found = false;
  for_each_part(texture, [&](const TextureRef& part) { found |= part->is_target(); });
  return found;
}

// As many layers as hold `texels` of level 0, from 1 to `most`, and a power of two.
int layers_for(std::size_t texels, Size size, std::size_t most) {
  return static_cast<int>(std::bit_floor(std::clamp<std::size_t>(texels / size.area(), 1, most)));
}

int first_layers(Size size) { return layers_for(1 << 20, size, 16); }

// Drivers limit the bytes of one image, so large textures get shorter arrays.
int most_layers(Size size) { return layers_for(1 << 26, size, 256); }

}  // namespace

ImageShape texture_shape(const Texture& texture, VkFormat format) {
  ImageShape shape{format, texture.size(), texture.level_count(), 1, 1, ImageUse::texture};
  if (!texture.parts().empty()) shape.layers = static_cast<int>(texture.parts()[0].size());
  if (texture.shape() == TextureShape::cube) shape.use = ImageUse::cube;
  if (texture.shape() == TextureShape::volume) shape.use = ImageUse::volume;
  return shape;
}

double TextureStore::update(std::span<const TextureRef> textures) {
  free_destroyed();
  std::vector<const Texture*> added;
  for (const TextureRef& texture : textures) {
    if (entries_.contains(texture.get()) || has_target(texture)) continue;
    entries_.emplace(texture.get(), reserve(texture));
    added.push_back(texture.get());
  }
  arrays_.remove_if([](const Array& array) { return std::ssize(array.freed) == array.used; });
  if (added.empty()) return 0;

  double milliseconds = 0;
  for (Array& array : arrays_) {
    if (const auto outgrown = make_room(array)) milliseconds += commands_.run();
  }
  return milliseconds + upload(added);
}

std::optional<TexturePlace> TextureStore::find(const TextureRef& texture) const {
  const auto found = entries_.find(texture.get());
  if (found == entries_.end()) return std::nullopt;
  return TexturePlace{found->second.array->image.get(), found->second.layer};
}

// This comes first, as a new texture may have the address of a destroyed one.
void TextureStore::free_destroyed() {
  std::erase_if(entries_, [](const auto& item) {
    const Entry& entry = item.second;
    const bool destroyed = entry.texture.expired();
    if (destroyed) entry.array->freed.push_back(entry.layer);
    return destroyed;
  });
}

TextureStore::Entry TextureStore::reserve(const TextureRef& texture) {
  const ImageShape shape = texture_shape(*texture, stored_format(gpu_, *texture));
  const bool is_stack = texture->kind() == TextureKind::stack;
  // Only the fixed stages join draws of different textures.
  const int most = is_stack || !is_8_bit(texture->format()) ? 1 : most_layers(shape.size);
  const auto found = std::ranges::find_if(arrays_, [&](const Array& array) {
    return array.layer_shape == shape && array.is_shared == (most > 1) &&
           (!array.freed.empty() || array.used < most);
  });
  Array& array = found != arrays_.end() ? *found : arrays_.emplace_back(Array{shape, most > 1});
  if (array.freed.empty()) return {texture, &array, array.used++};
  const int layer = array.freed.back();
  array.freed.pop_back();
  return {texture, &array, layer};
}

std::unique_ptr<GpuImage> TextureStore::make_room(Array& array) {
  if (array.image && array.image->shape().layers >= array.used) return nullptr;
  ImageShape shape = array.layer_shape;
  if (array.is_shared) {
    shape.layers =
        std::max(first_layers(shape.size), static_cast<int>(std::bit_ceil(u32(array.used))));
  }
  auto outgrown = std::exchange(array.image, std::make_unique<GpuImage>(gpu_, shape));
  commands_.initialize(*array.image);
  if (!outgrown) return nullptr;

  Size size = shape.size;
  for (int level = 0; level < shape.levels; ++level, size = halved(size)) {
    const VkImageSubresourceLayers layers{VK_IMAGE_ASPECT_COLOR_BIT, u32(level), 0,
                                          u32(outgrown->shape().layers)};
    const VkImageCopy copy{
        .srcSubresource = layers, .dstSubresource = layers, .extent = extent_of(size)};
    gpu_.vk().CmdCopyImage(commands_.open(), outgrown->handle(), image_layout,
                           array.image->handle(), image_layout, 1, &copy);
  }
  return outgrown;
}

double TextureStore::upload(std::span<const Texture* const> textures) {
  std::vector<std::pair<const GpuImage*, Piece>> pieces;
  std::size_t total = 0;
  std::size_t largest = 0;
  for (const Texture* texture : textures) {
    const Entry& entry = entries_.at(texture);
    for (const Piece& piece : pieces_of(gpu_, *texture, entry.layer)) {
      pieces.emplace_back(entry.array->image.get(), piece);
      total += piece.staged_bytes();
      largest = std::max(largest, piece.staged_bytes());
    }
  }
  const GpuBuffer staging(gpu_, std::max(largest, std::min(total, staging_budget)), Memory::upload);

  double milliseconds = 0;
  std::size_t offset = 0;
  for (const auto& [image, piece] : pieces) {
    if (offset + piece.staged_bytes() > staging.size()) {
      milliseconds += commands_.run();
      offset = 0;
    }
    if (piece.words.empty()) {
      std::memcpy(staging.data() + offset, piece.blocks.data(), piece.blocks.size());
    } else {
      to_gpu(image->shape().format, piece.words, staging.data() + offset);
    }
    const ImagePart part = image->part(piece.layer, piece.level);
    const VkBufferImageCopy copy{.bufferOffset = offset,
                                 .imageSubresource = part.layers,
                                 .imageOffset = part.offset,
                                 .imageExtent = extent_of(piece.size)};
    gpu_.vk().CmdCopyBufferToImage(commands_.open(), staging.handle(), image->handle(),
                                   image_layout, 1, &copy);
    offset += piece.staged_bytes();
  }
  return milliseconds + commands_.run();
}

}  // namespace touchstone::vulkan
