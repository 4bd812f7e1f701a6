#include "gl/pixels/es_formats.hpp"

#include <algorithm>

#include "gl/context/context.hpp"
#include "gl/pixels/codecs.hpp"

namespace touchstone::gl {
namespace {

// A sized format of ES, and a client's format and type that it takes. The first for a pair is
// what a format without a size stands for.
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
    {GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, GL_RGB10_A2},
    {GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, GL_RGB5_A1},
    {GL_RGBA_INTEGER, GL_UNSIGNED_INT_2_10_10_10_REV, GL_RGB10_A2UI},
    {GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV, GL_R11F_G11F_B10F},
    {GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV, GL_RGB9_E5},
    {GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, GL_DEPTH_COMPONENT16},
    {GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, GL_DEPTH32F_STENCIL8},
};

const InternalFormat* unsized_choice(FormatAndType client) {
  const auto* found = std::ranges::find_if(es_formats, [&](const EsFormat& row) {
    return row.format == client.format && row.type == client.type;
  });
  return found != std::end(es_formats) ? &internal_format(found->sized) : nullptr;
}

bool takes(const InternalFormat& format, FormatAndType client) {
  const FormatAndType natural = natural_client_format(format);
  const bool narrows_floats = natural.type == GL_HALF_FLOAT && client.type == GL_FLOAT;
  if (format.blocks != nullptr) {
    return format.blocks->encode != nullptr && is_one_of(client.format, GL_RGB, GL_RGBA);
  }
  if (client.format == natural.format && (client.type == natural.type || narrows_floats))
    return true;
  return std::ranges::any_of(es_formats, [&](const EsFormat& row) {
    return row.format == client.format && row.type == client.type && row.sized == format.name;
  });
}

void require_match(bool holds) {
  require(holds, GL_INVALID_OPERATION, "the internal format, format and type do not go together");
}

}  // namespace

FormatAndType natural_client_format(const InternalFormat& format) {
  const auto [texels, type, bits] = format.precision;
  const std::size_t width = bits[0] <= 8 ? 0 : (bits[0] <= 16 ? 1 : 2);
  constexpr std::array<GLenum, 3> signed_types{GL_BYTE, GL_SHORT, GL_INT};
  constexpr std::array<GLenum, 3> unsigned_types{GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT,
                                                 GL_UNSIGNED_INT};
  FormatAndType client{format.base.name == GL_INTENSITY ? GL_RED : format.base.name,
                       unsigned_types[width]};
  if (is_one_of(type, GL_INT, GL_SIGNED_NORMALIZED)) client.type = signed_types[width];
  if (type == GL_FLOAT) client.type = width == 2 ? GL_FLOAT : GL_HALF_FLOAT;
  if (!is_integer(texels)) return client;
  if (client.format == GL_RG) return {GL_RG_INTEGER, client.type};
  const bool has_luminance = client.format >= GL_LUMINANCE;
  return {client.format +
              (has_luminance ? GL_LUMINANCE_INTEGER_EXT - GL_LUMINANCE : GL_RED_INTEGER - GL_RED),
          client.type};
}

const InternalFormat& es_internal_format(const Context& c, GLenum name, FormatAndType client) {
  const bool is_unsized = name == client.format;
  const InternalFormat* format =
      is_unsized ? unsized_choice(client) : find_internal_format(c, name);
  require(format != nullptr || std::ranges::count(es_formats, name, &EsFormat::format) > 0 ||
              is_unsized,
          GL_INVALID_VALUE, "there is no such internal format");
  require_match(format != nullptr && takes(*format, client));
  return *format;
}

void require_es_update(const InternalFormat& format, FormatAndType client) {
  const InternalFormat* choice = unsized_choice(client);
  require_match(takes(format, client) ||
                (choice != nullptr && &choice->base == &format.base && format.blocks == nullptr));
}

}  // namespace touchstone::gl
