// Textures and their mip chains.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "touchstone/export.hpp"
#include "touchstone/image.hpp"

namespace touchstone {

/// How a picture's smaller levels are made. Each halves the sides, rounding down, to 1x1.
enum class Mips : std::uint8_t {
  none,          ///< Level 0 alone.
  box,           ///< The mean of 2x2 stored texels.
  linear_light,  ///< Their mean in linear light, weighted by alpha.
};

struct BlockChain;  // compressed.hpp
class Texture;

/// Draws, frames and devices share a texture; it is never copied.
using TextureRef = std::shared_ptr<const Texture>;

/// An immutable chain of RGBA8 levels.
class TOUCHSTONE_API Texture {
 public:
  /// Throws Error if `picture` is empty.
  static TextureRef create(Image picture, Mips mips = Mips::box);

  /// Uses a chain as it is; it may stop short of 1x1. `blocks`, if given, is what the levels were
  /// decoded from, and goes to a GPU in their place. Throws Error if a level has the wrong size.
  static TextureRef from_levels(std::vector<Image> levels,
                                std::shared_ptr<const BlockChain> blocks = nullptr);

  [[nodiscard]] Size size() const { return levels_.front().size(); }
  [[nodiscard]] std::span<const Image> levels() const { return levels_; }
  [[nodiscard]] const std::shared_ptr<const BlockChain>& blocks() const { return blocks_; }
  /// The bytes of all decoded levels.
  [[nodiscard]] std::uint64_t texel_bytes() const;

 private:
  Texture(std::vector<Image> levels, std::shared_ptr<const BlockChain> blocks);

  std::vector<Image> levels_;
  std::shared_ptr<const BlockChain> blocks_;
};

}  // namespace touchstone
