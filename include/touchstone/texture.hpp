// Textures and their mip chains, and the targets that passes draw to.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "touchstone/export.hpp"
#include "touchstone/image.hpp"
#include "touchstone/texels.hpp"

namespace touchstone {

/// How a picture's smaller levels are made. Each halves the sides, rounding down, to 1x1.
enum class Mips : std::uint8_t {
  none,          ///< Level 0 alone.
  box,           ///< The mean of 2x2 stored texels.
  linear_light,  ///< Their mean in linear light, weighted by alpha.
};

enum class TextureKind : std::uint8_t {
  picture,       ///< It holds its own texels.
  color_target,  ///< It starts opaque black.
  depth_target,  ///< A depth and an 8-bit stencil value, which start at 0.
  stack,         ///< Pictures and targets, as the levels and layers of one texture for programs.
};

enum class TextureShape : std::uint8_t {
  plane,   ///< One layer.
  array,   ///< Every level has the same number of layers.
  cube,    ///< Square faces, in sixes: +x, -x, +y, -y, +z, -z.
  volume,  ///< The number of layers halves from level to level, as the sides do.
};

struct BlockChain;  // compressed.hpp
class Texture;

/// Draws, frames and devices share a texture; it is never copied.
using TextureRef = std::shared_ptr<const Texture>;

/// The layers of each level of a stack.
using TextureParts = std::vector<std::vector<TextureRef>>;
/// What a GPU may make of a pixel's samples.
enum class Resolve : std::uint8_t {
  mean,
  mean_in_any_light,  ///< Or their mean in linear light, as if they were sRGB.
  any_mix,            ///< It may have other samples, and so give anything that lies among ours.
};

/// How far a GPU's texture may be from ours, where its driver has a say. Only the bounds read
/// these.
struct TextureMarks {
  /// For a picture of 8 bits, such as one whose levels the driver made: by how many steps each
  /// channel of each texel may be off. A level that is exact has an empty image, or none.
  std::vector<Image> errors{};
  /// For a target: the fewest bits that each channel may have, or 0. A depth has the first.
  std::array<std::uint8_t, 4> bits{};
  Resolve resolve = Resolve::mean;

  friend bool operator==(const TextureMarks&, const TextureMarks&) = default;
};

inline constexpr int max_layers = 2048;

/// A picture, which is an immutable chain of levels; a target, which is a name for contents that
/// each device holds for itself, and that passes draw; or a stack of those. The fixed stages sample
/// only pictures and targets with one sample of RGBA8.
class TOUCHSTONE_API Texture {
 public:
  /// Throws Error if `picture` is empty.
  static TextureRef create(Image picture, Mips mips = Mips::box);

  /// Uses a chain as it is; it may stop short of 1x1. `blocks`, if given, is what the levels were
  /// decoded from, and goes to a GPU in their place. Throws Error if a level has the wrong size.
  static TextureRef from_levels(std::vector<Image> levels,
                                std::shared_ptr<const BlockChain> blocks = nullptr);

  /// A picture of any format. Throws Error as above, or if the levels differ in format or have the
  /// wrong number of words.
  static TextureRef from_texels(std::vector<Texels> levels);

  /// RGBA8. With Mips::box, its smaller levels follow from level 0 after every pass that draws to
  /// it. Throws Error for Mips::linear_light, or unless each side is from 1 to max_side.
  static TextureRef color_target(Size size, Mips mips = Mips::none);
  /// With 32-bit depth.
  static TextureRef depth_target(Size size);
  /// A color or depth target of one level. Throws Error unless `samples` is 1, 2, 4 or 8.
  static TextureRef target(Size size, TexelFormat format, int samples = 1);

  /// Takes level 0 of each part, and shares it: to draw to a cube's face, draw to that part. Throws
  /// Error unless all are pictures or targets of one format and one sample, and fit the shape.
  static TextureRef stack(TextureShape shape, TextureParts parts);
  /// A new picture or target like `texture`. Throws Error for marks that do not fit it.
  static TextureRef marked(const Texture& texture, TextureMarks marks);

  [[nodiscard]] TextureKind kind() const { return kind_; }
  [[nodiscard]] bool is_target() const {
    return kind_ == TextureKind::color_target || kind_ == TextureKind::depth_target;
  }
  [[nodiscard]] TexelFormat format() const { return format_; }
  [[nodiscard]] TextureShape shape() const { return shape_; }
  [[nodiscard]] int samples() const { return samples_; }
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int level_count() const { return level_count_; }
  /// Empty unless it is a picture of an 8-bit format.
  [[nodiscard]] std::span<const Image> levels() const { return levels_; }
  /// The texels of a level of a picture, of any format.
  [[nodiscard]] std::span<const std::uint32_t> words(int level) const;
  /// Empty unless it is a stack.
  [[nodiscard]] const TextureParts& parts() const { return parts_; }
  [[nodiscard]] const std::shared_ptr<const BlockChain>& blocks() const { return blocks_; }
  [[nodiscard]] const TextureMarks& marks() const { return marks_; }
  /// The bytes of all levels, decoded. A stack has none of its own.
  [[nodiscard]] std::uint64_t texel_bytes() const;

 private:
  Texture(TextureKind kind, TexelFormat format, Size size, int level_count);

  TextureKind kind_;
  TexelFormat format_;
  TextureShape shape_ = TextureShape::plane;
  int samples_ = 1;
  Size size_;
  int level_count_;
  std::vector<Image> levels_;
  std::vector<Texels> other_levels_;
  TextureParts parts_;
  std::shared_ptr<const BlockChain> blocks_;
  TextureMarks marks_;
};

}  // namespace touchstone
