// How far another driver's texels may be from ours. Only a captured frame keeps that, for the
// bounds: docs/reference/opengl-bounds.md. Errors are as in TextureMarks, of 8-bit texels.
#pragma once

#include "gl/pixels/internal_formats.hpp"
#include "gl/pixels/texel_block.hpp"
#include "touchstone/texture.hpp"

namespace touchstone::gl {

/// What each stored channel has on a driver that gives no more than the format's name asks for, or
/// 0 where that is all that we hold.
std::array<std::uint8_t, 4> least_bits(const InternalFormat& format);

/// Those of texels that have never been set.
Image undefined_errors(const InternalFormat& format, Size size);

/// Who made the blocks, if the format is compressed.
enum class Compressor : std::uint8_t { program, driver };

/// `errors`, which may be empty, with what the format itself leaves open. Empty if all are 0.
Image with_format_errors(Image errors, const TexelRows& texels, const InternalFormat& format,
                         Compressor compressor);

/// Those of a level that was generated from `above`, whose own may be empty.
Image generated_errors(const TexelRows& level, const TexelRows& above, const Image& above_errors);

}  // namespace touchstone::gl
