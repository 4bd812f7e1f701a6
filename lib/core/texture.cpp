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

Texture::Texture(std::vector<Image> levels, std::shared_ptr<const BlockChain> blocks)
    : levels_(std::move(levels)), blocks_(std::move(blocks)) {}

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
  return TextureRef(new Texture(std::move(levels), std::move(blocks)));
}

std::uint64_t Texture::texel_bytes() const {
  std::uint64_t bytes = 0;
  for (const Image& level : levels_) bytes += level.pixels().size_bytes();
  return bytes;
}

}  // namespace touchstone
