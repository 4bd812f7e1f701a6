#include "touchstone/texture.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/mips.hpp"
#include "core/size_check.hpp"
#include "touchstone/compressed.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

void check_blocks(const BlockChain& blocks, std::span<const Image> levels) {
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const std::size_t expected = level_bytes(blocks.format, levels[i].size());
    const std::size_t found = i < blocks.levels.size() ? blocks.levels[i].size() : 0;
    if (found != expected) {
      throw Error(fmt::format("texture level {}: expected {} bytes of blocks, found {}", i,
                              expected, found));
    }
  }
}

}  // namespace

Texture::Texture(TextureKind kind, Size size, int level_count)
    : kind_(kind), size_(size), level_count_(level_count) {}

TextureRef Texture::create(Image picture, Mips mips) {
  return from_levels(mip_chain(std::move(picture), mips));
}

TextureRef Texture::from_levels(std::vector<Image> levels,
                                std::shared_ptr<const BlockChain> blocks) {
  if (levels.empty()) throw Error("texture: expected at least one level, found none");
  check_size("texture size", levels.front().size());
  for (std::size_t i = 1; i < levels.size(); ++i) {
    if (levels[i - 1].size().area() == 1) {
      throw Error(fmt::format("texture level {}: expected the chain to end at 1x1", i));
    }
    const Size expected = halved(levels[i - 1].size());
    if (levels[i].size() != expected) {
      throw Error(fmt::format("texture level {}: expected {}x{}, found {}x{}", i, expected.width,
                              expected.height, levels[i].width(), levels[i].height()));
    }
  }
  if (blocks) check_blocks(*blocks, levels);
  Texture texture(TextureKind::picture, levels.front().size(), static_cast<int>(levels.size()));
  texture.levels_ = std::move(levels);
  texture.blocks_ = std::move(blocks);
  return std::make_shared<const Texture>(std::move(texture));
}

TextureRef Texture::color_target(Size size, Mips mips) {
  check_size("target size", size);
  if (mips == Mips::linear_light) {
    throw Error("a target's mips: expected none or box, found linear_light");
  }
  const int levels = mips == Mips::box ? full_level_count(size) : 1;
  return std::make_shared<const Texture>(Texture(TextureKind::color_target, size, levels));
}

TextureRef Texture::depth_target(Size size) {
  check_size("target size", size);
  return std::make_shared<const Texture>(Texture(TextureKind::depth_target, size, 1));
}

std::uint64_t Texture::texel_bytes() const {
  const std::size_t each = kind_ == TextureKind::depth_target ? sizeof(float) + 1 : sizeof(Rgba8);
  std::uint64_t bytes = 0;
  Size size = size_;
  for (int level = 0; level < level_count_; ++level, size = halved(size)) {
    bytes += size.area() * each;
  }
  return bytes;
}

}  // namespace touchstone
