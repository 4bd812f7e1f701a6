// Textures that get their storage without texels: immutable, multisample and buffer ones.
#include <algorithm>

#include "core/mips.hpp"
#include "gl/context/chapter.hpp"
#include "gl/pixels/es_formats.hpp"
#include "gl/textures/named_image.hpp"
#include "gl/textures/sampled.hpp"

namespace touchstone::gl {
namespace {

constexpr int max_buffer_texels = 1 << 24;

void allocate(Context& c, int dimensions, GLenum name, GLsizei levels, GLenum format_name,
              Extent size) {
  require_enum(name < GL_TEXTURE_CUBE_MAP_POSITIVE_X || name > GL_TEXTURE_CUBE_MAP_NEGATIVE_Z,
               name);
  const ImageTarget target =
      find_image_target(c, name == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : name);
  const TextureTarget& kind = *target.target;
  require_enum(kind.dimensions == dimensions && kind.is_ordinary(), name);
  const InternalFormat& format = texture_format(c, format_name, GL_INVALID_ENUM);
  require_enum(format.is_sized(), format_name);
  require(std::min({levels, size.width, size.height, size.depth}) >= 1, GL_INVALID_VALUE,
          "the size or the number of levels is under 1");
  TextureObject& texture = texture_of(c, target);
  require(target.is_proxy || texture.name != 0, GL_INVALID_OPERATION, "no texture is bound");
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
  if (image) image->fixed_sample_locations = fixed_locations;
  texture_of(c, target).set_image(0, 0, std::move(image));
}

// The bytes of one texel of a buffer texture.
std::size_t packed_bytes(const InternalFormat& format) {
  return (format.bits(GL_RED) + format.bits(GL_GREEN) + format.bits(GL_BLUE) +
          format.bits(GL_ALPHA)) /
         8;
}

const Chapter storage_chapter{{
    .values = {constant<max_buffer_texels>(GL_MAX_TEXTURE_BUFFER_SIZE),
               constant<multisample_count>(GL_MAX_COLOR_TEXTURE_SAMPLES),
               constant<multisample_count>(GL_MAX_DEPTH_TEXTURE_SAMPLES),
               constant<multisample_count>(GL_MAX_INTEGER_SAMPLES),
               {GL_TEXTURE_BUFFER_DATA_STORE_BINDING,
                [](Context& c) {
                  const TextureTarget& target = texture_target(c, GL_TEXTURE_BUFFER);
                  const BufferRef& buffer =
                      bound_texture(c, target, c.active_texture).buffer_texels.buffer;
                  return Values(buffer ? buffer->name : 0);
                }}},
}};

}  // namespace

int BufferTexels::count() const {
  const std::size_t whole = buffer ? buffer->bytes.size() / packed_bytes(*format) : 0;
  return static_cast<int>(std::min<std::size_t>(whole, max_buffer_texels));
}

const TextureRef& BufferTexels::texels(const Context& c) {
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
  return picture = to_texels({client.kind(), size, read}, format->texels()).picture();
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

void glTexBuffer(Context& c, GLenum target, GLenum internalformat, GLuint buffer) {
  require_enum(target == GL_TEXTURE_BUFFER, target);
  const InternalFormat& format = texture_format(c, internalformat, GL_INVALID_ENUM);
  const bool is_plain =
      format.is_sized() && format.is_drawable() &&
      is_one_of(format.base.name, GL_RED, GL_RG, GL_RGBA) && format.precision.bits[0] % 8 == 0 &&
      !is_one_of(internalformat, GL_RGBA2, GL_RGBA4, GL_RGB5_A1, GL_RGBA12, GL_SRGB8_ALPHA8);
  require_enum(is_plain, internalformat);
  BufferRef bytes = c.shared<Names<BufferObject>>().find(buffer);
  require(bytes != nullptr || buffer == 0, GL_INVALID_OPERATION, "there is no such buffer");
  bound_texture(c, texture_target(c, target), c.active_texture).buffer_texels = {std::move(bytes),
                                                                                 &format};
}

}  // namespace touchstone::gl
