#include "llvmpipe/textures.hpp"

#include <array>
#include <vector>

#include "core/mips.hpp"

namespace touchstone::bench {
namespace {

struct Format {
  GLenum internal;
  GLenum channels;
  GLenum type;
};

Format format_of(TexelFormat format) {
  // In the order of TexelFormat.
  constexpr std::array<Format, 11> formats{
      {{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
       {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
       {GL_RGB565, GL_RGB, GL_UNSIGNED_SHORT_5_6_5},
       {GL_R11F_G11F_B10F, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV},
       {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT},
       {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
       {GL_RGBA32F, GL_RGBA, GL_FLOAT},
       {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT},
       {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
       {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
       {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_FLOAT}}};
  return formats.at(static_cast<std::size_t>(format));
}

GLenum target_of(const Texture& texture) {
  constexpr std::array<GLenum, 4> by_shape{GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP,
                                           GL_TEXTURE_3D};
  if (texture.samples() > 1) return GL_TEXTURE_2D_MULTISAMPLE;
  return by_shape.at(static_cast<std::size_t>(texture.shape()));
}

void upload(GLuint name, const Texture& texture, int level, int layer, Size size,
            std::span<const std::uint32_t> words) {
  const auto [internal, channels, type] = format_of(texture.format());
  std::vector<std::uint16_t> halves;
  if (type == GL_UNSIGNED_SHORT_5_6_5) halves.assign(words.begin(), words.end());
  const void* texels = halves.empty() ? static_cast<const void*>(words.data()) : halves.data();
  glPixelStorei(GL_UNPACK_ALIGNMENT, 2);
  if (texture.shape() == TextureShape::plane) {
    glTextureSubImage2D(name, level, 0, 0, size.width, size.height, channels, type, texels);
  } else {
    glTextureSubImage3D(name, level, 0, 0, layer, size.width, size.height, 1, channels, type,
                        texels);
  }
}

}  // namespace

GLenum internal_format(TexelFormat format) { return format_of(format).internal; }

GLuint create_texture(const Texture& texture, GLenum format) {
  GLuint name = 0;
  const GLenum target = target_of(texture);
  glCreateTextures(target, 1, &name);
  Size size = texture.size();
  if (texture.samples() > 1) {
    glTextureStorage2DMultisample(name, texture.samples(), format, size.width, size.height,
                                  GL_TRUE);
  } else if (target == GL_TEXTURE_2D || target == GL_TEXTURE_CUBE_MAP) {
    glTextureStorage2D(name, texture.level_count(), format, size.width, size.height);
  } else {
    glTextureStorage3D(name, texture.level_count(), format, size.width, size.height,
                       static_cast<GLsizei>(texture.parts()[0].size()));
  }
  for (int level = 0; level < texture.level_count(); ++level, size = halved(size)) {
    if (texture.kind() == TextureKind::picture) {
      upload(name, texture, level, 0, size, texture.words(level));
    } else if (texture.kind() == TextureKind::stack) {
      for (int layer = 0; const TextureRef& part : texture.parts()[level]) {
        upload(name, texture, level, layer++, size, part->words(0));
      }
    }
  }
  return name;
}

}  // namespace touchstone::bench
