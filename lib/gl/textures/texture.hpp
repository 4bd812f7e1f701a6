// Texture objects, their images and parameters, and the units that they are bound to.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "gl/context/objects.hpp"
#include "gl/pixels/layer.hpp"

namespace touchstone::gl {

inline constexpr int cube_faces = 6;
inline constexpr float max_anisotropy = 16;
inline constexpr float max_level_bias = 16;

struct TextureTarget {
  GLenum name;
  GLenum proxy;
  int dimensions;
  TextureShape shape;
  int max_side;
  bool has_mips = true;

  [[nodiscard]] int faces() const { return shape == TextureShape::cube ? cube_faces : 1; }
};

inline constexpr std::array<TextureTarget, 5> texture_targets{{
    {GL_TEXTURE_1D, GL_PROXY_TEXTURE_1D, 1, TextureShape::plane, max_side},
    {GL_TEXTURE_2D, GL_PROXY_TEXTURE_2D, 2, TextureShape::plane, max_side},
    {GL_TEXTURE_3D, GL_PROXY_TEXTURE_3D, 3, TextureShape::volume, max_layers},
    {GL_TEXTURE_CUBE_MAP, GL_PROXY_TEXTURE_CUBE_MAP, 2, TextureShape::cube, max_side},
    {GL_TEXTURE_RECTANGLE, GL_PROXY_TEXTURE_RECTANGLE, 2, TextureShape::plane, max_side, false},
}};

/// A place in an image, from its first texel within the border.
struct TexelOffset {
  int x = 0;
  int y = 0;
  int z = 0;
};

/// One level of a texture, or of a cube's face.
struct TextureImage {
  /// `whole` includes the border, which lies along the first `dimensions` axes.
  TextureImage(GLenum given_name, const InternalFormat& internal, Extent whole, int border_width,
               int dimensions);

  /// `pixels` must fit and, if the format is compressed, start at a block's corner.
  void write(const PixelSource& pixels, TexelOffset to);
  /// Likewise, for the blocks of a rectangle of `part` texels.
  void write_blocks(std::span<const std::uint8_t> bytes, Size part, PixelPosition to);
  /// A whole layer with its border. `z` counts from the border's.
  PixelSource read(int z, PixelKind kind);

  [[nodiscard]] Extent whole() const {
    return {size.width + 2 * border.x, size.height + 2 * border.y, size.depth + 2 * border.z};
  }

  GLenum format_name;  ///< As the program gave it.
  const InternalFormat& format;
  TexelOffset border;  ///< Its width along each axis.
  Extent size;         ///< Within the border.
  std::vector<Layer> layers;
  /// If it has a border, all that was uploaded. Only `layers` are drawn to and sampled.
  std::vector<Layer> bordered;
  /// If it is compressed, what `layers` were decoded from. Empty until something is written.
  std::vector<std::uint8_t> blocks;
};

/// What glTexParameter sets.
struct TextureParameters {
  GLenum min_filter = GL_NEAREST_MIPMAP_LINEAR;
  GLenum mag_filter = GL_LINEAR;
  std::array<GLenum, 3> wraps{GL_REPEAT, GL_REPEAT, GL_REPEAT};
  Vec4 border_color{};
  float min_lod = -1000;
  float max_lod = 1000;
  float lod_bias = 0;
  float anisotropy = 1;
  GLenum compare_mode = GL_NONE;
  GLenum compare_function = GL_LEQUAL;

  GLint base_level = 0;
  GLint max_level = 1000;
  GLenum depth_mode = GL_LUMINANCE;
  std::array<GLenum, 4> swizzle{GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA};
  bool generates_mips = false;
  float priority = 1;
};

struct TextureObject : Object {
  explicit TextureObject(const TextureTarget& kind);

  /// Null if it has none.
  [[nodiscard]] TextureImage* image(int face, int level) const;
  /// Null takes the image away.
  void set_image(int face, int level, std::unique_ptr<TextureImage> image);
  /// The level that a full chain from the base level ends with. The base image must exist.
  [[nodiscard]] int last_level(int face = 0) const;
  /// Whether every face has these levels, in one format and of the sizes of a mip chain.
  [[nodiscard]] bool has_chain(int first, int last) const;

  const TextureTarget& target;
  TextureParameters parameters;
  std::vector<std::unique_ptr<TextureImage>> images;  ///< The faces of each level.
  TextureRef stack;                                   ///< The last that was made of them.
};

/// The size of the level after one of `size`.
Extent next_level(Extent size);

/// Raises GL_INVALID_ENUM unless `name` is a target that can be bound.
const TextureTarget& texture_target(const Context& c, GLenum name);
TextureObject& bound_texture(Context& c, const TextureTarget& target, int unit);

/// What a target that names an image stands for, such as a cube's face or a proxy.
struct ImageTarget {
  const TextureTarget* target;
  int face = 0;
  bool is_proxy = false;
};

/// Raises GL_INVALID_ENUM if `name` is not one.
ImageTarget find_image_target(const Context& c, GLenum name);
/// The proxy, or what the active unit has bound.
TextureObject& texture_of(Context& c, const ImageTarget& target);
/// Raises GL_INVALID_VALUE unless the target can have that level.
void require_level(const TextureTarget& target, GLint level);

/// Makes the levels after the base level from it, if it has texels.
void generate_mips(Context& c, TextureObject& texture, int face);

}  // namespace touchstone::gl
