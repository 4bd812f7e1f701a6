// Texture objects, their images and parameters, and the units that they are bound to.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "gl/context/objects.hpp"
#include "gl/pixels/layer.hpp"
#include "gl/textures/sampler.hpp"
#include "gl/vertices/buffers.hpp"

namespace touchstone::gl {

inline constexpr int cube_faces = 6;

/// What a kind of texture is made of.
enum class TextureStorage : std::uint8_t {
  levels,     ///< A mip chain.
  one_level,  ///< A rectangle, whose coordinates do not wrap.
  samples,    ///< One multisampled level.
  buffer,     ///< A buffer object's bytes.
};

struct TextureTarget {
  GLenum name;
  GLenum proxy;
  int dimensions;  ///< Of an image, as commands give its size. An array's layers are the last.
  TextureShape shape;
  TextureStorage storage = TextureStorage::levels;

  [[nodiscard]] bool has_mips() const { return storage == TextureStorage::levels; }
  /// Whether it is filtered, and its texels can be uploaded and read back.
  [[nodiscard]] bool is_ordinary() const { return storage <= TextureStorage::one_level; }
  [[nodiscard]] int faces() const { return shape == TextureShape::cube ? cube_faces : 1; }
  /// The dimensions along which it is filtered.
  [[nodiscard]] int axes() const { return dimensions - (shape == TextureShape::array ? 1 : 0); }
  [[nodiscard]] int longest_side() const {
    return shape == TextureShape::volume ? max_layers : max_side;
  }
  /// From the size that commands give an image to that of its layers and their number, and back.
  [[nodiscard]] Extent layered(Extent size) const;
  /// For such a size.
  [[nodiscard]] Extent next_level(Extent size) const;
};

inline constexpr std::array<TextureTarget, 10> texture_targets{{
    {GL_TEXTURE_2D, GL_PROXY_TEXTURE_2D, 2, TextureShape::plane},
    {GL_TEXTURE_1D, GL_PROXY_TEXTURE_1D, 1, TextureShape::plane},
    {GL_TEXTURE_3D, GL_PROXY_TEXTURE_3D, 3, TextureShape::volume},
    {GL_TEXTURE_CUBE_MAP, GL_PROXY_TEXTURE_CUBE_MAP, 2, TextureShape::cube},
    {GL_TEXTURE_1D_ARRAY, GL_PROXY_TEXTURE_1D_ARRAY, 2, TextureShape::array},
    {GL_TEXTURE_2D_ARRAY, GL_PROXY_TEXTURE_2D_ARRAY, 3, TextureShape::array},
    {GL_TEXTURE_RECTANGLE, GL_PROXY_TEXTURE_RECTANGLE, 2, TextureShape::plane,
     TextureStorage::one_level},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_PROXY_TEXTURE_2D_MULTISAMPLE, 2, TextureShape::plane,
     TextureStorage::samples},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_PROXY_TEXTURE_2D_MULTISAMPLE_ARRAY, 3, TextureShape::array,
     TextureStorage::samples},
    {GL_TEXTURE_BUFFER, GL_NONE, 1, TextureShape::plane, TextureStorage::buffer},
}};

/// A place in an image as commands give it: from its first texel within the border.
struct TexelOffset {
  int x = 0;
  int y = 0;
  int z = 0;
};

/// One level of a texture, or of a cube's face.
struct TextureImage {
  /// `given_size` is as commands give it, with the border.
  TextureImage(const TextureTarget& kind, GLenum given_name, const InternalFormat& internal,
               Extent given_size, int border_width = 0);

  /// As commands give it.
  [[nodiscard]] Extent whole() const;
  [[nodiscard]] TexelOffset corner() const { return {-border.x, -border.y, -border.z}; }

  /// `pixels` must fit and, if the format is compressed, start at a block's corner.
  void write(const PixelSource& pixels, TexelOffset to);
  /// Likewise, for the blocks of a rectangle of `part` texels.
  void write_blocks(std::span<const std::uint8_t> bytes, Size part, TexelOffset to);
  /// A whole slice with its border. `z` counts from the border's.
  PixelSource read(int z, PixelKind kind);
  /// What its layers were decoded from, if it is compressed.
  std::span<std::uint8_t> blocks();

  const TextureTarget& target;
  GLenum format_name;  ///< As the program gave it.
  const InternalFormat& format;
  TexelOffset border;  ///< Its width along each axis.
  Extent size;         ///< Of a layer within the border, and the number of layers.
  std::vector<Layer> layers;
  /// If it has a border, all that was uploaded. Only `layers` are drawn to and sampled.
  std::vector<Layer> bordered;
  bool fixed_sample_locations = true;

 private:
  void write_layer(const PixelSource& pixels, TexelOffset to);
  PixelSource read_layer(int z, PixelKind kind);

  std::vector<std::uint8_t> blocks_;
};

/// What glTexParameter sets.
struct TextureParameters {
  SamplerParameters sampler{};
  GLint base_level = 0;
  GLint max_level = 1000;
  GLenum depth_mode = GL_LUMINANCE;
  std::array<GLenum, 4> swizzle{GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA};
  bool generates_mips = false;
  float priority = 1;
};

/// What a buffer texture reads.
struct BufferTexels {
  BufferRef buffer{};
  const InternalFormat* format = &internal_format(GL_R8);
  std::vector<std::byte> bytes{};  ///< What the buffer held when `picture` was made.
  TextureRef picture{};

  /// How many it has now.
  [[nodiscard]] int count() const;
  /// Those, as a picture. There must be some.
  const TextureRef& texels(const Context& c);
};

struct TextureObject : Object {
  explicit TextureObject(const TextureTarget& kind);

  /// Null if it has none.
  [[nodiscard]] TextureImage* image(int face, int level) const;
  /// Null takes the image away.
  void set_image(int face, int level, std::unique_ptr<TextureImage> image);
  [[nodiscard]] int base_level() const;
  /// The level that a full chain from the base level ends with. The base image must exist.
  [[nodiscard]] int last_level(int face = 0) const;
  /// Whether every face has these levels, in one format and of the sizes of a mip chain.
  [[nodiscard]] bool has_chain(int first, int last) const;

  const TextureTarget& target;
  TextureParameters parameters;
  std::vector<std::unique_ptr<TextureImage>> images;  ///< The faces of each level.
  int immutable_levels = 0;                           ///< What glTexStorage gave it.
  BufferTexels buffer_texels;
  TextureRef stack;  ///< The last that was made of its images.
};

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

/// Makes the levels after the base level from it, if it has texels that can be filtered.
void generate_mips(Context& c, TextureObject& texture, int face);

}  // namespace touchstone::gl
