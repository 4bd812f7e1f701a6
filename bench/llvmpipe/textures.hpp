// Our textures and targets, as OpenGL's objects.
#pragma once

#include "llvmpipe/gl.hpp"
#include "touchstone/texture.hpp"

namespace touchstone::bench {

GLenum internal_format(TexelFormat format);

/// With the texels of a picture, or of a stack of pictures.
GLuint create_texture(const Texture& texture, GLenum format);

}  // namespace touchstone::bench
