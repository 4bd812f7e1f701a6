#include "gl/pixels/internal_formats.hpp"

#include <algorithm>

#include "core/invariant.hpp"
#include "gl/context/context.hpp"

namespace touchstone::gl {
namespace {

using enum Swizzle;

constexpr BaseFormat kept_as_seen(GLenum name, const Swizzles& channels, ColorMask drawn) {
  return {name, channels, channels, channels, drawn};
}

constexpr ColorMask only_red{true, false, false, false};
constexpr BaseFormat alpha{GL_ALPHA,
                           {one, one, one, a},
                           {zero, zero, zero, a},
                           {zero, zero, zero, a},
                           {false, false, false, true}};
constexpr BaseFormat luminance{
    GL_LUMINANCE, {r, r, r, one}, {r, r, r, one}, {r, zero, zero, one}, only_red};
constexpr BaseFormat luminance_alpha{
    GL_LUMINANCE_ALPHA, {r, r, r, a}, {r, r, r, a}, {r, zero, zero, a}, {true, false, false, true}};
constexpr BaseFormat intensity{
    GL_INTENSITY, {r, r, r, r}, {r, r, r, r}, {r, zero, zero, one}, only_red};
constexpr BaseFormat red = kept_as_seen(GL_RED, {r, zero, zero, one}, only_red);
constexpr BaseFormat rg = kept_as_seen(GL_RG, {r, g, zero, one}, {true, true, false, false});
constexpr BaseFormat rgb = kept_as_seen(GL_RGB, {r, g, b, one}, {true, true, true, false});
constexpr BaseFormat rgba = kept_as_seen(GL_RGBA, unswizzled, {true, true, true, true});
constexpr BaseFormat depth = kept_as_seen(GL_DEPTH_COMPONENT, unswizzled, {});
constexpr BaseFormat stencil = kept_as_seen(GL_STENCIL_INDEX, unswizzled, {});
constexpr BaseFormat depth_stencil = kept_as_seen(GL_DEPTH_STENCIL, unswizzled, {});

constexpr std::array base_formats{
    &alpha, &luminance, &luminance_alpha, &intensity, &red,          &rg,
    &rgb,   &rgba,      &depth,           &stencil,   &depth_stencil};

// A format gets at least the bits that it asks for, and reports those that it gets.
constexpr Precision bytes{TexelFormat::rgba8, GL_UNSIGNED_NORMALIZED, 8};
constexpr Precision srgb{TexelFormat::srgba8, GL_UNSIGNED_NORMALIZED, 8};
constexpr Precision shorts{TexelFormat::rgba16, GL_UNSIGNED_NORMALIZED, 16};
constexpr Precision halves{TexelFormat::rgba16f, GL_FLOAT, 16};
constexpr Precision floats{TexelFormat::rgba32f, GL_FLOAT, 32};
constexpr Precision depths{TexelFormat::depth32f, GL_UNSIGNED_NORMALIZED, 24};
constexpr Precision stencil_values{TexelFormat::depth32f, GL_UNSIGNED_INT, 8};

// clang-format off
constexpr InternalFormat internal_formats[]{
    {GL_RGBA, rgba, bytes}, {GL_RGBA8, rgba, bytes}, {4, rgba, bytes}, {GL_RGBA2, rgba, bytes},
    {GL_RGBA4, rgba, bytes}, {GL_RGB5_A1, rgba, bytes}, {GL_COMPRESSED_RGBA, rgba, bytes},
    {GL_RGB10_A2, rgba, shorts}, {GL_RGBA12, rgba, shorts}, {GL_RGBA16, rgba, shorts},
    {GL_RGBA16F, rgba, halves}, {GL_RGBA32F, rgba, floats},

    {GL_RGB, rgb, bytes}, {GL_RGB8, rgb, bytes}, {3, rgb, bytes}, {GL_R3_G3_B2, rgb, bytes},
    {GL_RGB4, rgb, bytes}, {GL_RGB5, rgb, bytes}, {GL_RGB565, rgb, bytes},
    {GL_COMPRESSED_RGB, rgb, bytes}, {GL_RGB10, rgb, shorts}, {GL_RGB12, rgb, shorts},
    {GL_RGB16, rgb, shorts}, {GL_RGB16F, rgb, halves}, {GL_RGB32F, rgb, floats},

    {GL_RG, rg, bytes}, {GL_RG8, rg, bytes}, {GL_COMPRESSED_RG, rg, bytes}, {GL_RG16, rg, shorts},
    {GL_RG16F, rg, halves}, {GL_RG32F, rg, floats},
    {GL_RED, red, bytes}, {GL_R8, red, bytes}, {GL_COMPRESSED_RED, red, bytes},
    {GL_R16, red, shorts}, {GL_R16F, red, halves}, {GL_R32F, red, floats},

    {GL_ALPHA, alpha, bytes}, {GL_ALPHA4, alpha, bytes}, {GL_ALPHA8, alpha, bytes},
    {GL_COMPRESSED_ALPHA, alpha, bytes}, {GL_ALPHA12, alpha, shorts}, {GL_ALPHA16, alpha, shorts},
    {GL_ALPHA16F_ARB, alpha, halves}, {GL_ALPHA32F_ARB, alpha, floats},

    {GL_LUMINANCE, luminance, bytes}, {1, luminance, bytes}, {GL_LUMINANCE4, luminance, bytes},
    {GL_LUMINANCE8, luminance, bytes}, {GL_COMPRESSED_LUMINANCE, luminance, bytes},
    {GL_LUMINANCE12, luminance, shorts}, {GL_LUMINANCE16, luminance, shorts},
    {GL_LUMINANCE16F_ARB, luminance, halves}, {GL_LUMINANCE32F_ARB, luminance, floats},

    {GL_LUMINANCE_ALPHA, luminance_alpha, bytes}, {2, luminance_alpha, bytes},
    {GL_LUMINANCE4_ALPHA4, luminance_alpha, bytes}, {GL_LUMINANCE6_ALPHA2, luminance_alpha, bytes},
    {GL_LUMINANCE8_ALPHA8, luminance_alpha, bytes},
    {GL_COMPRESSED_LUMINANCE_ALPHA, luminance_alpha, bytes},
    {GL_LUMINANCE12_ALPHA4, luminance_alpha, shorts},
    {GL_LUMINANCE12_ALPHA12, luminance_alpha, shorts},
    {GL_LUMINANCE16_ALPHA16, luminance_alpha, shorts},
    {GL_LUMINANCE_ALPHA16F_ARB, luminance_alpha, halves},
    {GL_LUMINANCE_ALPHA32F_ARB, luminance_alpha, floats},

    {GL_INTENSITY, intensity, bytes}, {GL_INTENSITY4, intensity, bytes},
    {GL_INTENSITY8, intensity, bytes}, {GL_COMPRESSED_INTENSITY, intensity, bytes},
    {GL_INTENSITY12, intensity, shorts}, {GL_INTENSITY16, intensity, shorts},
    {GL_INTENSITY16F_ARB, intensity, halves}, {GL_INTENSITY32F_ARB, intensity, floats},

    {GL_SRGB, rgb, srgb}, {GL_SRGB8, rgb, srgb}, {GL_COMPRESSED_SRGB, rgb, srgb},
    {GL_SRGB_ALPHA, rgba, srgb}, {GL_SRGB8_ALPHA8, rgba, srgb},
    {GL_COMPRESSED_SRGB_ALPHA, rgba, srgb},
    {GL_SLUMINANCE, luminance, srgb}, {GL_SLUMINANCE8, luminance, srgb},
    {GL_COMPRESSED_SLUMINANCE, luminance, srgb},
    {GL_SLUMINANCE_ALPHA, luminance_alpha, srgb}, {GL_SLUMINANCE8_ALPHA8, luminance_alpha, srgb},
    {GL_COMPRESSED_SLUMINANCE_ALPHA, luminance_alpha, srgb},

    {GL_DEPTH_COMPONENT, depth, depths}, {GL_DEPTH_COMPONENT16, depth, depths},
    {GL_DEPTH_COMPONENT24, depth, depths}, {GL_DEPTH_COMPONENT32, depth, depths},
    {GL_DEPTH_STENCIL, depth_stencil, depths}, {GL_DEPTH24_STENCIL8, depth_stencil, depths},
    {GL_STENCIL_INDEX, stencil, stencil_values}, {GL_STENCIL_INDEX1, stencil, stencil_values},
    {GL_STENCIL_INDEX4, stencil, stencil_values}, {GL_STENCIL_INDEX8, stencil, stencil_values},
    {GL_STENCIL_INDEX16, stencil, stencil_values},

    {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, rgb, bytes, BlockFormat::bc1_opaque},
    {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, rgba, bytes, BlockFormat::bc1},
    {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, rgba, bytes, BlockFormat::bc2},
    {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, rgba, bytes, BlockFormat::bc3},
    {GL_COMPRESSED_SRGB_S3TC_DXT1_EXT, rgb, srgb, BlockFormat::bc1_opaque},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT, rgba, srgb, BlockFormat::bc1},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT, rgba, srgb, BlockFormat::bc2},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, rgba, srgb, BlockFormat::bc3},
};
// clang-format on

// A sized format of ES, and a client's format and type that it takes.
struct EsFormat {
  GLenum format;
  GLenum type;
  GLenum sized;
};

constexpr EsFormat es_formats[]{
    {GL_RGBA, GL_UNSIGNED_BYTE, GL_RGBA8},
    {GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, GL_RGBA4},
    {GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1, GL_RGB5_A1},
    {GL_RGBA, GL_HALF_FLOAT_OES, GL_RGBA16F},
    {GL_RGBA, GL_FLOAT, GL_RGBA32F},
    {GL_BGRA, GL_UNSIGNED_BYTE, GL_RGBA8},
    {GL_SRGB_ALPHA, GL_UNSIGNED_BYTE, GL_SRGB8_ALPHA8},
    {GL_RGB, GL_UNSIGNED_BYTE, GL_RGB8},
    {GL_RGB, GL_UNSIGNED_SHORT_5_6_5, GL_RGB565},
    {GL_RGB, GL_HALF_FLOAT_OES, GL_RGB16F},
    {GL_RGB, GL_FLOAT, GL_RGB32F},
    {GL_SRGB, GL_UNSIGNED_BYTE, GL_SRGB8},
    {GL_RG, GL_UNSIGNED_BYTE, GL_RG8},
    {GL_RG, GL_HALF_FLOAT_OES, GL_RG16F},
    {GL_RG, GL_FLOAT, GL_RG32F},
    {GL_RED, GL_UNSIGNED_BYTE, GL_R8},
    {GL_RED, GL_HALF_FLOAT_OES, GL_R16F},
    {GL_RED, GL_FLOAT, GL_R32F},
    {GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, GL_LUMINANCE8_ALPHA8},
    {GL_LUMINANCE_ALPHA, GL_HALF_FLOAT_OES, GL_LUMINANCE_ALPHA16F_ARB},
    {GL_LUMINANCE_ALPHA, GL_FLOAT, GL_LUMINANCE_ALPHA32F_ARB},
    {GL_LUMINANCE, GL_UNSIGNED_BYTE, GL_LUMINANCE8},
    {GL_LUMINANCE, GL_HALF_FLOAT_OES, GL_LUMINANCE16F_ARB},
    {GL_LUMINANCE, GL_FLOAT, GL_LUMINANCE32F_ARB},
    {GL_ALPHA, GL_UNSIGNED_BYTE, GL_ALPHA8},
    {GL_ALPHA, GL_HALF_FLOAT_OES, GL_ALPHA16F_ARB},
    {GL_ALPHA, GL_FLOAT, GL_ALPHA32F_ARB},
    {GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, GL_DEPTH_COMPONENT16},
    {GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, GL_DEPTH_COMPONENT24},
    {GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, GL_DEPTH24_STENCIL8},
};

const InternalFormat* find(GLenum name) {
  const auto* found = std::ranges::find(internal_formats, name, &InternalFormat::name);
  return found != std::end(internal_formats) ? found : nullptr;
}

}  // namespace

PixelKind InternalFormat::kind() const {
  if (&base == &depth) return PixelKind::depth;
  if (&base == &stencil) return PixelKind::stencil;
  if (&base == &depth_stencil) return PixelKind::depth_stencil;
  return PixelKind::color;
}

int InternalFormat::bits(GLenum channel) const {
  const auto if_base = [&](auto... names) {
    return is_one_of(base.name, names...) ? precision.bits : 0;
  };
  switch (channel) {
    case GL_RED:
      return if_base(GL_RED, GL_RG, GL_RGB, GL_RGBA);
    case GL_GREEN:
      return if_base(GL_RG, GL_RGB, GL_RGBA);
    case GL_BLUE:
      return if_base(GL_RGB, GL_RGBA);
    case GL_ALPHA:
      return if_base(GL_ALPHA, GL_LUMINANCE_ALPHA, GL_RGBA);
    case GL_LUMINANCE:
      return if_base(GL_LUMINANCE, GL_LUMINANCE_ALPHA);
    case GL_INTENSITY:
      return if_base(GL_INTENSITY);
    case GL_DEPTH:
      return if_base(GL_DEPTH_COMPONENT, GL_DEPTH_STENCIL);
    default:
      return has_stencil(kind()) ? stencil_values.bits : 0;
  }
}

bool InternalFormat::leaves_compression_open() const {
  return (name >= GL_COMPRESSED_ALPHA && name <= GL_COMPRESSED_RGBA) ||
         (name >= GL_COMPRESSED_SRGB && name <= GL_COMPRESSED_SLUMINANCE_ALPHA) ||
         is_one_of(name, GL_COMPRESSED_RED, GL_COMPRESSED_RG);
}

bool InternalFormat::is_for_textures_only(const Context& c) const {
  return name <= 4 || (c.is_es() && name == base.name) || leaves_compression_open();
}

bool InternalFormat::is_renderable(const Context& c) const {
  return !blocks && (c.is_legacy() || !base.is_legacy());
}

const BaseFormat& base_format(GLenum name) {
  const auto* found = std::ranges::find(base_formats, name, &BaseFormat::name);
  invariant(found != base_formats.end());
  return **found;
}

const InternalFormat& internal_format(GLenum name) {
  const InternalFormat* found = find(name);
  invariant(found != nullptr);
  return *found;
}

const InternalFormat* find_internal_format(const Context& c, GLenum name) {
  const bool is_count = name >= 1 && name <= 4;
  return (is_count ? c.is_legacy() : c.has_enum(name)) ? find(name) : nullptr;
}

const InternalFormat& es_internal_format(const Context& c, GLenum name, GLenum format,
                                         GLenum type) {
  const auto* found = std::ranges::find_if(es_formats, [&](const EsFormat& row) {
    return row.format == format && row.type == type &&
           (name == format || (name == row.sized && c.has_enum(name)));
  });
  require(found != std::end(es_formats), GL_INVALID_OPERATION,
          "the internal format, format and type do not go together");
  return internal_format(found->sized);
}

}  // namespace touchstone::gl
