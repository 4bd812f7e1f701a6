// Textures and their mip chains, and the targets that passes draw to.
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

enum class TextureKind : std::uint8_t {
  picture,       ///< It holds its own texels.
  color_target,  ///< RGBA8, which starts opaque black.
  depth_target,  ///< A float depth and an 8-bit stencil value, which start at 0.
};

struct BlockChain;  // compressed.hpp
class Texture;

/// Draws, frames and devices share a texture; it is never copied.
using TextureRef = std::shared_ptr<const Texture>;

/// An immutable chain of RGBA8 levels, or a target: a name for contents that each device holds for
/// itself, and that passes draw.
class TOUCHSTONE_API Texture {
 public:
  /// Throws Error if `picture` is empty.
  static TextureRef create(Image picture, Mips mips = Mips::box);

  /// Uses a chain as it is; it may stop short of 1x1. `blocks`, if given, is what the levels were
  /// decoded from, and goes to a GPU in their place. Throws Error if a level has the wrong size.
  static TextureRef from_levels(std::vector<Image> levels,
                                std::shared_ptr<const BlockChain> blocks = nullptr);

  /// With Mips::box, its smaller levels follow from level 0 after every pass that draws to it.
  /// Throws Error for Mips::linear_light, or unless each side is from 1 to max_side.
  static TextureRef color_target(Size size, Mips mips = Mips::none);
  /// Passes test it and copy it; no draw samples it.
  static TextureRef depth_target(Size size);

  [[nodiscard]] TextureKind kind() const { return kind_; }
  [[nodiscard]] bool is_target() const { return kind_ != TextureKind::picture; }
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int level_count() const { return level_count_; }
  /// Empty for a target.
  [[nodiscard]] std::span<const Image> levels() const { return levels_; }
  [[nodiscard]] const std::shared_ptr<const BlockChain>& blocks() const { return blocks_; }
  /// The bytes of all levels, decoded.
  [[nodiscard]] std::uint64_t texel_bytes() const;

 private:
  Texture(TextureKind kind, Size size, int level_count);

  TextureKind kind_;
  Size size_;
  int level_count_;
  std::vector<Image> levels_;
  std::shared_ptr<const BlockChain> blocks_;
};

}  // namespace touchstone
