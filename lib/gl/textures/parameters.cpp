// Setting and asking for the parameters of textures and of their images.
#include <algorithm>

#include "gl/context/context.hpp"
#include "gl/framebuffers/queried_color.hpp"
#include "gl/pixels/codecs.hpp"
#include "gl/textures/texture.hpp"

namespace touchstone::gl {
namespace {

TextureObject& texture_with(Context& c, GLenum target, GLenum parameter) {
  const TextureTarget& kind = texture_target(c, target);
  require_enum(kind.storage != TextureStorage::buffer, target);
  require_enum(c.has_enum(parameter), parameter);
  return bound_texture(c, kind, c.active_texture);
}

// False if `name` is not a parameter of sampling.
bool set_sampling(Context& c, TextureObject& texture, GLenum name, const Numbers& numbers,
                  BorderNumbers border) {
  SamplerParameters sampler = texture.parameters.sampler;
  if (!sampler.set(c, name, numbers, border)) return false;
  require_enum(texture.target.is_ordinary(), name);
  const auto repeats = [](GLenum wrap) { return is_one_of(wrap, GL_REPEAT, GL_MIRRORED_REPEAT); };
  require_enum(texture.target.has_mips() || (is_one_of(sampler.min_filter, GL_NEAREST, GL_LINEAR) &&
                                             std::ranges::none_of(sampler.wraps, repeats)),
               numbers.name());
  texture.parameters.sampler = sampler;
  return true;
}

GLenum checked_swizzle(GLenum value) {
  require_enum(is_one_of(value, GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA, GL_ZERO, GL_ONE), value);
  return value;
}

void set_parameter(Context& c, GLenum target, GLenum name, const Numbers& numbers,
                   BorderNumbers border) {
  TextureObject& texture = texture_with(c, target, name);
  TextureParameters& parameters = texture.parameters;
  if (set_sampling(c, texture, name, numbers, border)) return;
  if (is_one_of(name, GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL)) {
    const bool is_base = name == GL_TEXTURE_BASE_LEVEL;
    require(numbers.integer() >= 0, GL_INVALID_VALUE, "the level is negative");
    require(texture.target.has_mips() || !is_base || numbers.integer() == 0, GL_INVALID_OPERATION,
            "the texture has only level 0");
    const int last = texture.immutable_levels - 1;
    (is_base ? parameters.base_level : parameters.max_level) =
        last >= 0 ? std::min(numbers.integer(), last) : numbers.integer();
  } else if (name >= GL_TEXTURE_SWIZZLE_R && name <= GL_TEXTURE_SWIZZLE_A) {
    parameters.swizzle[name - GL_TEXTURE_SWIZZLE_R] = checked_swizzle(numbers.name());
  } else if (name == GL_TEXTURE_SWIZZLE_RGBA) {
    parameters.swizzle = {checked_swizzle(numbers.name(0)), checked_swizzle(numbers.name(1)),
                          checked_swizzle(numbers.name(2)), checked_swizzle(numbers.name(3))};
  } else if (name == GL_DEPTH_TEXTURE_MODE) {
    require_enum(is_one_of(numbers.name(), GL_LUMINANCE, GL_INTENSITY, GL_ALPHA, GL_RED),
                 numbers.name());
    parameters.depth_mode = numbers.name();
  } else if (name == GL_TEXTURE_PRIORITY) {
    parameters.priority = clamp_unit(numbers.real());
  } else {
    require_enum(name == GL_GENERATE_MIPMAP, name);
    parameters.generates_mips = numbers[0] != 0;
  }
}

Values parameter(Context& c, GLenum target, GLenum name, BorderNumbers border) {
  const TextureObject& texture = texture_with(c, target, name);
  const TextureParameters& parameters = texture.parameters;
  if (name == GL_TEXTURE_BORDER_COLOR && border == BorderNumbers::normalized) {
    return queried_color(c, parameters.sampler.border_color);
  }
  if (std::optional<Values> values = parameters.sampler.get(name, border)) return *values;
  if (const GLenum i = name - GL_TEXTURE_SWIZZLE_R; i < 4) return parameters.swizzle[i];
  if (name == GL_TEXTURE_SWIZZLE_RGBA) return parameters.swizzle;
  if (name == GL_TEXTURE_BASE_LEVEL) return parameters.base_level;
  if (name == GL_TEXTURE_MAX_LEVEL) return parameters.max_level;
  if (name == GL_DEPTH_TEXTURE_MODE) return parameters.depth_mode;
  if (name == GL_TEXTURE_PRIORITY) return as_color(parameters.priority);
  if (name == GL_GENERATE_MIPMAP) return parameters.generates_mips;
  if (name == GL_TEXTURE_IMMUTABLE_FORMAT) return texture.immutable_levels > 0;
  if (name == GL_TEXTURE_IMMUTABLE_LEVELS) return texture.immutable_levels;
  require_enum(name == GL_TEXTURE_RESIDENT, name);
  return true;
}

// The names that ask for one channel's bits and type.
struct ChannelQuery {
  GLenum channel;
  GLenum size;
  GLenum type;
};

constexpr ChannelQuery channel_queries[]{
    {GL_RED, GL_TEXTURE_RED_SIZE, GL_TEXTURE_RED_TYPE},
    {GL_GREEN, GL_TEXTURE_GREEN_SIZE, GL_TEXTURE_GREEN_TYPE},
    {GL_BLUE, GL_TEXTURE_BLUE_SIZE, GL_TEXTURE_BLUE_TYPE},
    {GL_ALPHA, GL_TEXTURE_ALPHA_SIZE, GL_TEXTURE_ALPHA_TYPE},
    {GL_LUMINANCE, GL_TEXTURE_LUMINANCE_SIZE, GL_TEXTURE_LUMINANCE_TYPE},
    {GL_INTENSITY, GL_TEXTURE_INTENSITY_SIZE, GL_TEXTURE_INTENSITY_TYPE},
    {GL_DEPTH, GL_TEXTURE_DEPTH_SIZE, GL_TEXTURE_DEPTH_TYPE},
    {GL_STENCIL, GL_TEXTURE_STENCIL_SIZE, GL_TEXTURE_STENCIL_SIZE},
};

// Of an image that is not there, everything but the format is 0.
Values image_parameter(const TextureImage* image, bool is_proxy, GLenum name) {
  for (const ChannelQuery& query : channel_queries) {
    const int bits = image != nullptr ? image->format.bits(query.channel) : 0;
    if (name == query.size) return bits;
    if (name == query.type) return bits != 0 ? image->format.precision.type : GL_NONE;
  }
  const Extent size = image != nullptr ? image->whole() : Extent{0, 0, 0};
  const Codec* codec = image != nullptr ? image->format.blocks : nullptr;
  switch (name) {
    case GL_TEXTURE_WIDTH:
      return size.width;
    case GL_TEXTURE_HEIGHT:
      return size.height;
    case GL_TEXTURE_DEPTH:
      return size.depth;
    case GL_TEXTURE_BORDER:
      return image != nullptr ? image->border.x : 0;
    case GL_TEXTURE_INTERNAL_FORMAT:
      return image != nullptr ? image->format_name : (is_proxy ? 0 : GL_RGBA);
    case GL_TEXTURE_SHARED_SIZE:
      return image != nullptr && image->format.name == GL_RGB9_E5 ? 5 : 0;
    case GL_TEXTURE_SAMPLES:
      return image != nullptr && image->target.storage == TextureStorage::samples
                 ? multisample_count
                 : 0;
    case GL_TEXTURE_FIXED_SAMPLE_LOCATIONS:
      return image == nullptr || image->fixed_sample_locations;
    case GL_TEXTURE_COMPRESSED:
      return codec != nullptr;
    case GL_TEXTURE_COMPRESSED_IMAGE_SIZE:
      require(codec != nullptr && !is_proxy, GL_INVALID_OPERATION, "the image is not compressed");
      return codec->bytes(size.plane()) * size.depth;
    default:
      bad_enum(name);
  }
}

}  // namespace

void glTexParameter(Context& c, GLenum target, GLenum pname, const Numbers& params) {
  set_parameter(c, target, pname, params, BorderNumbers::normalized);
}

void glTexParameterI(Context& c, GLenum target, GLenum pname, const Numbers& params) {
  set_parameter(c, target, pname, params, BorderNumbers::as_they_are);
}

void glGetTexParameter(Context& c, GLenum target, GLenum pname, const Results& params) {
  params.set(parameter(c, target, pname, BorderNumbers::normalized));
}

void glGetTexParameterI(Context& c, GLenum target, GLenum pname, const Results& params) {
  params.set(parameter(c, target, pname, BorderNumbers::as_they_are));
}

void glGetTexLevelParameter(Context& c, GLenum target, GLint level, GLenum pname,
                            const Results& params) {
  const ImageTarget named = find_image_target(c, target);
  require_level(*named.target, level);
  const TextureObject& texture = texture_of(c, named);
  const BufferTexels& texels = texture.buffer_texels;
  if (pname == GL_TEXTURE_BUFFER_DATA_STORE_BINDING && c.has_enum(pname)) {
    params.set(texels.buffer ? texels.buffer->name : 0);
  } else if (texels.buffer) {
    const TextureImage row(texture.target, texels.format->name, *texels.format,
                           {texels.count(), 1});
    params.set(image_parameter(&row, false, pname));
  } else {
    params.set(image_parameter(texture.image(named.face, level), named.is_proxy, pname));
  }
}

}  // namespace touchstone::gl
