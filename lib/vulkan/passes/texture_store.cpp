#include "vulkan/passes/texture_store.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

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
  return enabled && gpu.supports(format_of(blocks->format),
                                 VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT)
             ? blocks
             : nullptr;
}

std::vector<std::span<const std::byte>> stored_levels(const Gpu& gpu, const Texture& texture) {
  std::vector<std::span<const std::byte>> levels;
  const BlockChain* blocks = usable_blocks(gpu, texture);
  for (std::size_t level = 0; level < texture.levels().size(); ++level) {
    levels.push_back(blocks != nullptr ? std::as_bytes(blocks->levels.at(level).span())
                                       : std::as_bytes(texture.levels()[level].pixels()));
  }
  return levels;
}

std::size_t staged_bytes(const Gpu& gpu, const Texture& texture) {
  std::size_t bytes = 0;
  for (const auto level : stored_levels(gpu, texture))
    bytes += rounded_up(level.size(), copy_alignment);
  return bytes;
}

// As many layers as hold `texels` of level 0, from 1 to `most`, and a power of two.
int layers_for(std::size_t texels, Size size, std::size_t most) {
  return static_cast<int>(std::bit_floor(std::clamp<std::size_t>(texels / size.area(), 1, most)));
}

int first_layers(Size size) { return layers_for(1 << 20, size, 16); }

// Drivers limit the bytes of one image, so large textures get shorter arrays.
int most_layers(Size size) { return layers_for(1 << 26, size, 256); }

}  // namespace

double TextureStore::update(std::span<const TextureRef> textures) {
  free_destroyed();
  std::vector<const Texture*> added;
  for (const TextureRef& texture : textures) {
    if (entries_.contains(texture.get())) continue;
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

TexturePlace TextureStore::find(const TextureRef& texture) const {
  if (!texture) return {};
  const Entry& entry = entries_.at(texture.get());
  return {entry.array->image.get(), entry.layer};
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
  const BlockChain* blocks = usable_blocks(gpu_, *texture);
  const ImageShape shape{
      .format = blocks != nullptr ? format_of(blocks->format) : VK_FORMAT_R8G8B8A8_UNORM,
      .size = texture->size(),
      .levels = static_cast<int>(texture->levels().size()),
      .use = ImageUse::texture};
  const auto found = std::ranges::find_if(arrays_, [&](const Array& array) {
    return array.layer_shape == shape &&
           (!array.freed.empty() || array.used < most_layers(shape.size));
  });
  Array& array = found != arrays_.end() ? *found : arrays_.emplace_back(Array{shape});
  if (array.freed.empty()) return {texture, &array, array.used++};
  const int layer = array.freed.back();
  array.freed.pop_back();
  return {texture, &array, layer};
}

std::unique_ptr<GpuImage> TextureStore::make_room(Array& array) {
  if (array.image && array.image->shape().layers >= array.used) return nullptr;
  ImageShape shape = array.layer_shape;
  shape.layers =
      std::max(first_layers(shape.size), static_cast<int>(std::bit_ceil(u32(array.used))));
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
  std::size_t total = 0;
  std::size_t largest = 0;
  for (const Texture* texture : textures) {
    const std::size_t bytes = staged_bytes(gpu_, *texture);
    total += bytes;
    largest = std::max(largest, bytes);
  }
  const GpuBuffer staging(gpu_, std::max(largest, std::min(total, staging_budget)), Memory::upload);

  double milliseconds = 0;
  std::size_t offset = 0;
  for (const Texture* texture : textures) {
    if (offset + staged_bytes(gpu_, *texture) > staging.size()) {
      milliseconds += commands_.run();
      offset = 0;
    }
    const Entry& entry = entries_.at(texture);
    std::vector<VkBufferImageCopy> copies;
    for (const auto bytes : stored_levels(gpu_, *texture)) {
      const std::size_t level = copies.size();
      std::memcpy(staging.data() + offset, bytes.data(), bytes.size());
      copies.push_back(
          {.bufferOffset = offset,
           .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, u32(level), u32(entry.layer), 1},
           .imageExtent = extent_of(texture->levels()[level].size())});
      offset += rounded_up(bytes.size(), copy_alignment);
    }
    gpu_.vk().CmdCopyBufferToImage(commands_.open(), staging.handle(), entry.array->image->handle(),
                                   image_layout, u32(copies.size()), copies.data());
  }
  return milliseconds + commands_.run();
}

}  // namespace touchstone::vulkan
