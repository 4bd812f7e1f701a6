#include "gl/pixels/internal_formats.hpp"

#include <algorithm>

#include "core/invariant.hpp"
#include "gl/context/context.hpp"
#include "gl/context/numbers.hpp"
#include "gl/pixels/codecs.hpp"
#include "gl/pixels/shared_exponent.hpp"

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
constexpr BaseFormat depth_alone = kept_as_seen(GL_DEPTH_COMPONENT, unswizzled, {});
constexpr BaseFormat stencil = kept_as_seen(GL_STENCIL_INDEX, unswizzled, {});
constexpr BaseFormat depth_stencil = kept_as_seen(GL_DEPTH_STENCIL, unswizzled, {});

constexpr std::array base_formats{
    &alpha, &luminance, &luminance_alpha, &intensity, &red,          &rg,
    &rgb,   &rgba,      &depth_alone,     &stencil,   &depth_stencil};

constexpr Precision even(TexelFormat texels, GLenum type, int bits) {
  return {texels, type, {bits, bits, bits, bits}};
}

// A format gets the bits that it asks for where the specification requires that, and else more.
constexpr Precision plain_bytes = even(TexelFormat::rgba8, GL_UNSIGNED_NORMALIZED, 8);
constexpr Precision srgb_bytes = even(TexelFormat::srgba8, GL_UNSIGNED_NORMALIZED, 8);
constexpr Precision tens{TexelFormat::rgba16, GL_UNSIGNED_NORMALIZED, {10, 10, 10, 2}};
constexpr Precision shorts = even(TexelFormat::rgba16, GL_UNSIGNED_NORMALIZED, 16);
constexpr Precision shared_exponent = even(TexelFormat::rgba16f, GL_FLOAT, 9);
constexpr Precision small_floats{TexelFormat::rg11b10f, GL_FLOAT, {11, 11, 10}};
constexpr Precision halves = even(TexelFormat::rgba16f, GL_FLOAT, 16);
constexpr Precision full_floats = even(TexelFormat::rgba32f, GL_FLOAT, 32);
constexpr Precision whole_tens{TexelFormat::rgba32u, GL_UNSIGNED_INT, {10, 10, 10, 2}};
constexpr Precision snorm(int bits) {
  return even(TexelFormat::rgba32f, GL_SIGNED_NORMALIZED, bits);
}
constexpr Precision ints(int bits) { return even(TexelFormat::rgba32i, GL_INT, bits); }
constexpr Precision uints(int bits) { return even(TexelFormat::rgba32u, GL_UNSIGNED_INT, bits); }
// Depths are always held as floats, which the device tests fastest.
constexpr Precision short_depths = even(TexelFormat::depth32f, GL_UNSIGNED_NORMALIZED, 16);
constexpr Precision usual_depths = even(TexelFormat::depth32f, GL_UNSIGNED_NORMALIZED, 24);
constexpr Precision float_depths = even(TexelFormat::depth32f, GL_FLOAT, 32);
constexpr Precision stencil_bytes = even(TexelFormat::depth32f, GL_UNSIGNED_INT, 8);

// clang-format off
constexpr InternalFormat internal_formats[]{
    {GL_RGBA, rgba, plain_bytes}, {GL_RGBA8, rgba, plain_bytes}, {4, rgba, plain_bytes}, {GL_RGBA2, rgba, plain_bytes},
    {GL_RGBA4, rgba, plain_bytes}, {GL_RGB5_A1, rgba, plain_bytes}, {GL_COMPRESSED_RGBA, rgba, plain_bytes},
    {GL_RGB10_A2, rgba, tens}, {GL_RGBA12, rgba, shorts}, {GL_RGBA16, rgba, shorts},
    {GL_RGBA16F, rgba, halves}, {GL_RGBA32F, rgba, full_floats},

    {GL_RGB, rgb, plain_bytes}, {GL_RGB8, rgb, plain_bytes}, {3, rgb, plain_bytes}, {GL_R3_G3_B2, rgb, plain_bytes},
    {GL_RGB4, rgb, plain_bytes}, {GL_RGB5, rgb, plain_bytes}, {GL_RGB565, rgb, plain_bytes},
    {GL_COMPRESSED_RGB, rgb, plain_bytes}, {GL_RGB10, rgb, shorts}, {GL_RGB12, rgb, shorts},
    {GL_RGB16, rgb, shorts}, {GL_RGB16F, rgb, halves}, {GL_RGB32F, rgb, full_floats},
    {GL_R11F_G11F_B10F, rgb, small_floats}, {GL_RGB9_E5, rgb, shared_exponent},

    {GL_RG, rg, plain_bytes}, {GL_RG8, rg, plain_bytes}, {GL_COMPRESSED_RG, rg, plain_bytes}, {GL_RG16, rg, shorts},
    {GL_RG16F, rg, halves}, {GL_RG32F, rg, full_floats},
    {GL_RED, red, plain_bytes}, {GL_R8, red, plain_bytes}, {GL_COMPRESSED_RED, red, plain_bytes},
    {GL_R16, red, shorts}, {GL_R16F, red, halves}, {GL_R32F, red, full_floats},

    {GL_ALPHA, alpha, plain_bytes}, {GL_ALPHA4, alpha, plain_bytes}, {GL_ALPHA8, alpha, plain_bytes},
    {GL_COMPRESSED_ALPHA, alpha, plain_bytes}, {GL_ALPHA12, alpha, shorts}, {GL_ALPHA16, alpha, shorts},
    {GL_ALPHA16F_ARB, alpha, halves}, {GL_ALPHA32F_ARB, alpha, full_floats},

    {GL_LUMINANCE, luminance, plain_bytes}, {1, luminance, plain_bytes}, {GL_LUMINANCE4, luminance, plain_bytes},
    {GL_LUMINANCE8, luminance, plain_bytes}, {GL_COMPRESSED_LUMINANCE, luminance, plain_bytes},
    {GL_LUMINANCE12, luminance, shorts}, {GL_LUMINANCE16, luminance, shorts},
    {GL_LUMINANCE16F_ARB, luminance, halves}, {GL_LUMINANCE32F_ARB, luminance, full_floats},

    {GL_LUMINANCE_ALPHA, luminance_alpha, plain_bytes}, {2, luminance_alpha, plain_bytes},
    {GL_LUMINANCE4_ALPHA4, luminance_alpha, plain_bytes}, {GL_LUMINANCE6_ALPHA2, luminance_alpha, plain_bytes},
    {GL_LUMINANCE8_ALPHA8, luminance_alpha, plain_bytes},
    {GL_COMPRESSED_LUMINANCE_ALPHA, luminance_alpha, plain_bytes},
    {GL_LUMINANCE12_ALPHA4, luminance_alpha, shorts},
    {GL_LUMINANCE12_ALPHA12, luminance_alpha, shorts},
    {GL_LUMINANCE16_ALPHA16, luminance_alpha, shorts},
    {GL_LUMINANCE_ALPHA16F_ARB, luminance_alpha, halves},
    {GL_LUMINANCE_ALPHA32F_ARB, luminance_alpha, full_floats},

    {GL_INTENSITY, intensity, plain_bytes}, {GL_INTENSITY4, intensity, plain_bytes},
    {GL_INTENSITY8, intensity, plain_bytes}, {GL_COMPRESSED_INTENSITY, intensity, plain_bytes},
    {GL_INTENSITY12, intensity, shorts}, {GL_INTENSITY16, intensity, shorts},
    {GL_INTENSITY16F_ARB, intensity, halves}, {GL_INTENSITY32F_ARB, intensity, full_floats},

    {GL_SRGB, rgb, srgb_bytes}, {GL_SRGB8, rgb, srgb_bytes}, {GL_COMPRESSED_SRGB, rgb, srgb_bytes},
    {GL_SRGB_ALPHA, rgba, srgb_bytes}, {GL_SRGB8_ALPHA8, rgba, srgb_bytes},
    {GL_COMPRESSED_SRGB_ALPHA, rgba, srgb_bytes},
    {GL_SLUMINANCE, luminance, srgb_bytes}, {GL_SLUMINANCE8, luminance, srgb_bytes},
    {GL_COMPRESSED_SLUMINANCE, luminance, srgb_bytes},
    {GL_SLUMINANCE_ALPHA, luminance_alpha, srgb_bytes}, {GL_SLUMINANCE8_ALPHA8, luminance_alpha, srgb_bytes},
    {GL_COMPRESSED_SLUMINANCE_ALPHA, luminance_alpha, srgb_bytes},

    {GL_DEPTH_COMPONENT, depth_alone, usual_depths}, {GL_DEPTH_COMPONENT16, depth_alone, short_depths},
    {GL_DEPTH_COMPONENT24, depth_alone, usual_depths}, {GL_DEPTH_COMPONENT32, depth_alone, usual_depths},
    {GL_DEPTH_STENCIL, depth_stencil, usual_depths}, {GL_DEPTH24_STENCIL8, depth_stencil, usual_depths},
    {GL_DEPTH_COMPONENT32F, depth_alone, float_depths},
    {GL_DEPTH32F_STENCIL8, depth_stencil, float_depths},
    {GL_STENCIL_INDEX, stencil, stencil_bytes}, {GL_STENCIL_INDEX1, stencil, stencil_bytes},
    {GL_STENCIL_INDEX4, stencil, stencil_bytes}, {GL_STENCIL_INDEX8, stencil, stencil_bytes},
    {GL_STENCIL_INDEX16, stencil, stencil_bytes},

    {GL_RED_SNORM, red, snorm(8)}, {GL_R8_SNORM, red, snorm(8)}, {GL_R16_SNORM, red, snorm(16)},
    {GL_RG_SNORM, rg, snorm(8)}, {GL_RG8_SNORM, rg, snorm(8)}, {GL_RG16_SNORM, rg, snorm(16)},
    {GL_RGB_SNORM, rgb, snorm(8)}, {GL_RGB8_SNORM, rgb, snorm(8)}, {GL_RGB16_SNORM, rgb, snorm(16)},
    {GL_RGBA_SNORM, rgba, snorm(8)}, {GL_RGBA8_SNORM, rgba, snorm(8)},
    {GL_RGBA16_SNORM, rgba, snorm(16)},
    {GL_ALPHA_SNORM, alpha, snorm(8)}, {GL_ALPHA8_SNORM, alpha, snorm(8)},
    {GL_ALPHA16_SNORM, alpha, snorm(16)},
    {GL_LUMINANCE_SNORM, luminance, snorm(8)}, {GL_LUMINANCE8_SNORM, luminance, snorm(8)},
    {GL_LUMINANCE16_SNORM, luminance, snorm(16)},
    {GL_LUMINANCE_ALPHA_SNORM, luminance_alpha, snorm(8)},
    {GL_LUMINANCE8_ALPHA8_SNORM, luminance_alpha, snorm(8)},
    {GL_LUMINANCE16_ALPHA16_SNORM, luminance_alpha, snorm(16)},
    {GL_INTENSITY_SNORM, intensity, snorm(8)}, {GL_INTENSITY8_SNORM, intensity, snorm(8)},
    {GL_INTENSITY16_SNORM, intensity, snorm(16)},

    {GL_R8I, red, ints(8)}, {GL_R16I, red, ints(16)}, {GL_R32I, red, ints(32)},
    {GL_R8UI, red, uints(8)}, {GL_R16UI, red, uints(16)}, {GL_R32UI, red, uints(32)},
    {GL_RG8I, rg, ints(8)}, {GL_RG16I, rg, ints(16)}, {GL_RG32I, rg, ints(32)},
    {GL_RG8UI, rg, uints(8)}, {GL_RG16UI, rg, uints(16)}, {GL_RG32UI, rg, uints(32)},
    {GL_RGB8I, rgb, ints(8)}, {GL_RGB16I, rgb, ints(16)}, {GL_RGB32I, rgb, ints(32)},
    {GL_RGB8UI, rgb, uints(8)}, {GL_RGB16UI, rgb, uints(16)}, {GL_RGB32UI, rgb, uints(32)},
    {GL_RGBA8I, rgba, ints(8)}, {GL_RGBA16I, rgba, ints(16)}, {GL_RGBA32I, rgba, ints(32)},
    {GL_RGBA8UI, rgba, uints(8)}, {GL_RGBA16UI, rgba, uints(16)}, {GL_RGBA32UI, rgba, uints(32)},
    {GL_RGB10_A2UI, rgba, whole_tens},
    {GL_ALPHA8I_EXT, alpha, ints(8)}, {GL_ALPHA16I_EXT, alpha, ints(16)},
    {GL_ALPHA32I_EXT, alpha, ints(32)}, {GL_ALPHA8UI_EXT, alpha, uints(8)},
    {GL_ALPHA16UI_EXT, alpha, uints(16)}, {GL_ALPHA32UI_EXT, alpha, uints(32)},
    {GL_LUMINANCE8I_EXT, luminance, ints(8)}, {GL_LUMINANCE16I_EXT, luminance, ints(16)},
    {GL_LUMINANCE32I_EXT, luminance, ints(32)}, {GL_LUMINANCE8UI_EXT, luminance, uints(8)},
    {GL_LUMINANCE16UI_EXT, luminance, uints(16)}, {GL_LUMINANCE32UI_EXT, luminance, uints(32)},
    {GL_LUMINANCE_ALPHA8I_EXT, luminance_alpha, ints(8)},
    {GL_LUMINANCE_ALPHA16I_EXT, luminance_alpha, ints(16)},
    {GL_LUMINANCE_ALPHA32I_EXT, luminance_alpha, ints(32)},
    {GL_LUMINANCE_ALPHA8UI_EXT, luminance_alpha, uints(8)},
    {GL_LUMINANCE_ALPHA16UI_EXT, luminance_alpha, uints(16)},
    {GL_LUMINANCE_ALPHA32UI_EXT, luminance_alpha, uints(32)},
    {GL_INTENSITY8I_EXT, intensity, ints(8)}, {GL_INTENSITY16I_EXT, intensity, ints(16)},
    {GL_INTENSITY32I_EXT, intensity, ints(32)}, {GL_INTENSITY8UI_EXT, intensity, uints(8)},
    {GL_INTENSITY16UI_EXT, intensity, uints(16)}, {GL_INTENSITY32UI_EXT, intensity, uints(32)},

    {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, rgb, plain_bytes, &codec::dxt1},
    {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, rgba, plain_bytes, &codec::dxt1_with_alpha},
    {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, rgba, plain_bytes, &codec::dxt3},
    {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, rgba, plain_bytes, &codec::dxt5},
    {GL_COMPRESSED_SRGB_S3TC_DXT1_EXT, rgb, srgb_bytes, &codec::dxt1},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT, rgba, srgb_bytes, &codec::dxt1_with_alpha},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT, rgba, srgb_bytes, &codec::dxt3},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, rgba, srgb_bytes, &codec::dxt5},
    {GL_COMPRESSED_RED_RGTC1, red, plain_bytes, &codec::rgtc1},
    {GL_COMPRESSED_SIGNED_RED_RGTC1, red, snorm(8), &codec::rgtc1_signed},
    {GL_COMPRESSED_RG_RGTC2, rg, plain_bytes, &codec::rgtc2},
    {GL_COMPRESSED_SIGNED_RG_RGTC2, rg, snorm(8), &codec::rgtc2_signed},
    {GL_COMPRESSED_RGB8_ETC2, rgb, plain_bytes, &codec::etc2},
    {GL_COMPRESSED_SRGB8_ETC2, rgb, srgb_bytes, &codec::etc2},
    {GL_COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2, rgba, plain_bytes, &codec::etc2_with_holes},
    {GL_COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, rgba, srgb_bytes, &codec::etc2_with_holes},
    {GL_COMPRESSED_RGBA8_ETC2_EAC, rgba, plain_bytes, &codec::etc2_with_alpha},
    {GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, rgba, srgb_bytes, &codec::etc2_with_alpha},
    {GL_COMPRESSED_R11_EAC, red, shorts, &codec::eac1},
    {GL_COMPRESSED_SIGNED_R11_EAC, red, snorm(16), &codec::eac1_signed},
    {GL_COMPRESSED_RG11_EAC, rg, shorts, &codec::eac2},
    {GL_COMPRESSED_SIGNED_RG11_EAC, rg, snorm(16), &codec::eac2_signed},
};
// clang-format on

const InternalFormat* find(GLenum name) {
  const auto* found = std::ranges::find(internal_formats, name, &InternalFormat::name);
  return found != std::end(internal_formats) ? found : nullptr;
}

}  // namespace

PixelKind InternalFormat::kind() const {
  if (&base == &depth_alone) return PixelKind::depth;
  if (&base == &stencil) return PixelKind::stencil;
  if (&base == &depth_stencil) return PixelKind::depth_stencil;
  return is_integer(texels()) ? PixelKind::integer : PixelKind::color;
}

int InternalFormat::bits(GLenum channel) const {
  const auto if_base = [&](auto... names) {
    const bool is_rgba = channel >= GL_RED && channel <= GL_ALPHA;
    return is_one_of(base.name, names...) ? precision.bits[is_rgba ? channel - GL_RED : 0] : 0;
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
      return has_stencil(kind()) ? stencil_bytes.bits[0] : 0;
  }
}

bool InternalFormat::leaves_compression_open() const {
  return (name >= GL_COMPRESSED_ALPHA && name <= GL_COMPRESSED_RGBA) ||
         (name >= GL_COMPRESSED_SRGB && name <= GL_COMPRESSED_SLUMINANCE_ALPHA) ||
         is_one_of(name, GL_COMPRESSED_RED, GL_COMPRESSED_RG);
}

bool InternalFormat::is_sized() const {
  return name > 4 && name != base.name && !leaves_compression_open() &&
         !(name >= GL_RED_SNORM && name <= GL_RGBA_SNORM) &&
         !(name >= GL_ALPHA_SNORM && name <= GL_INTENSITY_SNORM) &&
         !is_one_of(name, GL_SRGB, GL_SRGB_ALPHA, GL_SLUMINANCE, GL_SLUMINANCE_ALPHA);
}

bool InternalFormat::is_for_textures_only(const Context& c) const {
  return name <= 4 || (c.is_es() && !is_sized()) || leaves_compression_open();
}

bool InternalFormat::is_drawable() const {
  return blocks == nullptr && precision.type != GL_SIGNED_NORMALIZED && name != GL_RGB9_E5;
}

bool InternalFormat::is_coarser_than_texels() const {
  if (is_integer(texels())) return precision.bits[0] < 32;
  return precision.type == GL_SIGNED_NORMALIZED || is_one_of(name, GL_RGB10_A2, GL_RGB9_E5);
}

Pixel InternalFormat::rounded(Pixel pixel) const {
  if (name == GL_RGB9_E5) return from_shared_exponent(to_shared_exponent(pixel));
  const bool is_signed = is_one_of(precision.type, GL_INT, GL_SIGNED_NORMALIZED);
  for (int i = 0; i < 4; ++i) {
    const double most = std::ldexp(1, precision.bits[i] - (is_signed ? 1 : 0)) - 1;
    if (is_integer(texels())) {
      pixel[i] = std::clamp(pixel[i], is_signed ? -most - 1 : 0, most);
    } else {
      pixel[i] = nearest_int(std::clamp(pixel[i], is_signed ? -1.0 : 0.0, 1.0) * most) / most;
    }
  }
  return pixel;
}

bool InternalFormat::is_renderable(const Context& c) const {
  return is_drawable() && (c.is_legacy() || !base.is_legacy());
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
  bool is_known = name >= 1 && name <= 4 ? c.is_legacy() : c.has_enum(name);
  // GL_ARB_texture_rg has these two, though gl.xml does not say so.
  if (is_one_of(name, GL_COMPRESSED_RED, GL_COMPRESSED_RG)) is_known = !c.is_es();
  const InternalFormat* format = is_known ? find(name) : nullptr;
  // Some enums are in a context for other uses.
  const bool is_withheld = format != nullptr && c.api == Api::core && format->base.is_legacy();
  return is_withheld ? nullptr : format;
}

}  // namespace touchstone::gl
