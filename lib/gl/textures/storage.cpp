// Textures that get their storage without texels: immutable, multisample and buffer ones.
#include <algorithm>

#include "core/mips.hpp"
#include "gl/context/chapter.hpp"
#include "gl/entry/dispatch.hpp"
#include "gl/pixels/es_formats.hpp"
#include "gl/textures/named_image.hpp"
#include "gl/textures/sampled.hpp"

namespace touchstone::gl {
namespace {

constexpr int max_buffer_texels = 1 << 24;

// Raises the errors that all commands for immutable storage share.
TextureObject& texture_to_fix(Context& c, const ImageTarget& target, GLenum format, Extent size) {
  require_enum(texture_format(c, format, GL_INVALID_ENUM).is_sized(), format);
  require(std::min({size.width, size.height, size.depth}) >= 1, GL_INVALID_VALUE,
          "the size is under 1");
  TextureObject& texture = texture_of(c, target);
  require(target.is_proxy || texture.name != 0, GL_INVALID_OPERATION, "no texture is bound");
  return texture;
}

void allocate(Context& c, int dimensions, GLenum name, GLsizei levels, GLenum format_name,
              Extent size) {
  require_enum(name < GL_TEXTURE_CUBE_MAP_POSITIVE_X || name > GL_TEXTURE_CUBE_MAP_NEGATIVE_Z,
               name);
  const ImageTarget target =
      find_image_target(c, name == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : name);
  const TextureTarget& kind = *target.target;
  require_enum(kind.dimensions == dimensions && kind.is_ordinary(), name);
  const InternalFormat& format = texture_format(c, format_name, GL_INVALID_ENUM);
  require(levels >= 1, GL_INVALID_VALUE, "the number of levels is under 1");
  TextureObject& texture = texture_to_fix(c, target, format_name, size);
  const Extent first = kind.layered(size);
  const int depth = kind.shape == TextureShape::volume ? first.depth : 0;
  const int most =
      kind.has_mips() ? full_level_count({first.width, std::max(first.height, depth)}) : 1;
  require(levels <= most, GL_INVALID_OPERATION, "the size does not have so many levels");

  std::vector<std::unique_ptr<TextureImage>> images;
  for (int level = 0; level < levels; ++level) {
    for (int face = 0; face < kind.faces(); ++face) {
      images.push_back(make_image(c, target, {format_name, format, size, level}));
    }
    size = kind.layered(kind.next_level(kind.layered(size)));
  }
  if (!images.front()) images.clear();
  texture.images = std::move(images);
  if (!target.is_proxy) texture.immutable_levels = levels;
}

void allocate_samples(Context& c, int dimensions, GLenum name, GLsizei samples, GLenum format_name,
                      Extent size, bool fixed_locations) {
  const ImageTarget target = find_image_target(c, name);
  require_enum(
      target.target->dimensions == dimensions && target.target->storage == TextureStorage::samples,
      name);
  const InternalFormat& format = texture_format(c, format_name, GL_INVALID_ENUM);
  require_enum(format.is_renderable(c) && !format.is_for_textures_only(c), format_name);
  require(samples >= 1, GL_INVALID_VALUE, "the number of samples is under 1");
  require(samples <= multisample_count || target.is_proxy, GL_INVALID_OPERATION,
          "there cannot be so many samples");
  std::unique_ptr<TextureImage> image = make_image(c, target, {format_name, format, size});
  if (samples > multisample_count) image = nullptr;
  if (image) {
    image->fixed_sample_locations = fixed_locations;
    for (Layer& layer : image->layers) layer.note_asked_samples(samples);
  }
  texture_of(c, target).set_image(0, 0, std::move(image));
}

void fix_samples(Context& c, int dimensions, GLenum name, GLsizei samples, GLenum format_name,
                 Extent size, bool fixed_locations) {
  const ImageTarget target = find_image_target(c, name);
  TextureObject& texture = texture_to_fix(c, target, format_name, size);
  allocate_samples(c, dimensions, name, samples, format_name, size, fixed_locations);
  if (!target.is_proxy) texture.immutable_levels = 1;
}

// The bytes of one texel of a buffer texture.
std::size_t packed_bytes(const InternalFormat& format) {
  return (format.bits(GL_RED) + format.bits(GL_GREEN) + format.bits(GL_BLUE) +
          format.bits(GL_ALPHA) + format.bits(GL_LUMINANCE) + format.bits(GL_INTENSITY)) /
         8;
}

// Whether the format's name promises just the bytes that it is held in.
bool suits_buffers(const InternalFormat& format) {
  const auto [texels, type, bits] = format.precision;
  const bool is_whole =
      type != GL_UNSIGNED_NORMALIZED ||
      is_one_of(format.name, GL_R8, GL_R16, GL_RG8, GL_RG16, GL_RGBA8, GL_RGBA16, GL_ALPHA8,
                GL_ALPHA16, GL_LUMINANCE8, GL_LUMINANCE16, GL_LUMINANCE8_ALPHA8,
                GL_LUMINANCE16_ALPHA16, GL_INTENSITY8, GL_INTENSITY16);
  return is_whole && is_color(texels) && format.is_drawable() && format.base.name != GL_RGB &&
         bits[0] % 8 == 0;
}

BufferTexels& bound_texels(Context& c) {
  return bound_texture(c, texture_target(c, GL_TEXTURE_BUFFER), c.active_texture).buffer_texels;
}

const Chapter storage_chapter{{
    .values = {constant<max_buffer_texels>(GL_MAX_TEXTURE_BUFFER_SIZE),
               {GL_TEXTURE_BUFFER_FORMAT_ARB,
                [](Context& c) { return Values(bound_texels(c).format->name); }},
               constant<multisample_count>(GL_MAX_COLOR_TEXTURE_SAMPLES),
               constant<multisample_count>(GL_MAX_DEPTH_TEXTURE_SAMPLES),
               constant<multisample_count>(GL_MAX_INTEGER_SAMPLES),
               {GL_TEXTURE_BUFFER_DATA_STORE_BINDING,
                [](Context& c) {
                  const BufferRef& buffer = bound_texels(c).buffer;
                  return Values(buffer ? buffer->name : 0);
                }}},
}};

}  // namespace

int BufferTexels::count() const {
  const std::size_t whole = buffer ? buffer->bytes.size() / packed_bytes(*format) : 0;
  return static_cast<int>(std::min<std::size_t>(whole, max_buffer_texels));
}

const TextureRef& BufferTexels::texels(const Context& c) {
  if (buffer->mapping) count_revision();  // It may change again without a call.
  if (picture && bytes == buffer->bytes) return picture;
  bytes = buffer->bytes;
  const auto [client_format, type] = natural_client_format(*format);
  const ClientFormat client(c, client_format, type, {});
  const int total = count();
  const int width = std::min(total, buffer_texture_width);
  const Size size{width, (total + width - 1) / width};
  const auto read = [&](int y, std::span<Pixel> row) {
    const int first = y * width;
    std::ranges::fill(row, Pixel{});
    client.decode(bytes.data(), first, row.first(std::min(total - first, width)));
  };
  return picture = to_texels({client.kind(), size, read}, format->texels(), format->base.stored)
                       .picture();
}

void glTexStorage1D(Context& c, GLenum target, GLsizei levels, GLenum internalformat,
                    GLsizei width) {
  allocate(c, 1, target, levels, internalformat, {width, 1});
}

void glTexStorage2D(Context& c, GLenum target, GLsizei levels, GLenum internalformat, GLsizei width,
                    GLsizei height) {
  allocate(c, 2, target, levels, internalformat, {width, height});
}

void glTexStorage3D(Context& c, GLenum target, GLsizei levels, GLenum internalformat, GLsizei width,
                    GLsizei height, GLsizei depth) {
  allocate(c, 3, target, levels, internalformat, {width, height, depth});
}

void glTexImage2DMultisample(Context& c, GLenum target, GLsizei samples, GLenum internalformat,
                             GLsizei width, GLsizei height, GLboolean fixedsamplelocations) {
  allocate_samples(c, 2, target, samples, internalformat, {width, height}, fixedsamplelocations);
}

void glTexImage3DMultisample(Context& c, GLenum target, GLsizei samples, GLenum internalformat,
                             GLsizei width, GLsizei height, GLsizei depth,
                             GLboolean fixedsamplelocations) {
  allocate_samples(c, 3, target, samples, internalformat, {width, height, depth},
                   fixedsamplelocations);
}

void glTexStorage2DMultisample(Context& c, GLenum target, GLsizei samples, GLenum internalformat,
                               GLsizei width, GLsizei height, GLboolean fixedsamplelocations) {
  fix_samples(c, 2, target, samples, internalformat, {width, height}, fixedsamplelocations);
}

void glTexStorage3DMultisample(Context& c, GLenum target, GLsizei samples, GLenum internalformat,
                               GLsizei width, GLsizei height, GLsizei depth,
                               GLboolean fixedsamplelocations) {
  fix_samples(c, 3, target, samples, internalformat, {width, height, depth}, fixedsamplelocations);
}

void glTexBuffer(Context& c, GLenum target, GLenum internalformat, GLuint buffer) {
  require_enum(target == GL_TEXTURE_BUFFER, target);
  const InternalFormat& format = texture_format(c, internalformat, GL_INVALID_ENUM);
  require_enum(suits_buffers(format), internalformat);
  BufferRef bytes = c.shared<Names<BufferObject>>().find(buffer);
  require(bytes != nullptr || buffer == 0, GL_INVALID_OPERATION, "there is no such buffer");
  bound_texels(c) = {std::move(bytes), &format};
}

}  // namespace touchstone::gl
