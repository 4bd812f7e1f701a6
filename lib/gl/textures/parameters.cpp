// Setting and asking for the parameters of textures and of their images.
#include <algorithm>

#include "gl/context/context.hpp"
#include "gl/context/numbers.hpp"
#include "gl/textures/texture.hpp"

namespace touchstone::gl {
namespace {

TextureObject& active_texture(Context& c, GLenum target) {
  return bound_texture(c, texture_target(c, target), c.active_texture);
}

// Each of these three is null unless `name` is a parameter of that type.
GLenum* enum_parameter(TextureParameters& parameters, GLenum name) {
  if (const GLenum i = name - GL_TEXTURE_SWIZZLE_R; i < 4) return &parameters.swizzle[i];
  switch (name) {
    case GL_TEXTURE_MIN_FILTER:
      return &parameters.min_filter;
    case GL_TEXTURE_MAG_FILTER:
      return &parameters.mag_filter;
    case GL_TEXTURE_WRAP_S:
      return &parameters.wraps[0];
    case GL_TEXTURE_WRAP_T:
      return &parameters.wraps[1];
    case GL_TEXTURE_WRAP_R:
      return &parameters.wraps[2];
    case GL_TEXTURE_COMPARE_MODE:
      return &parameters.compare_mode;
    case GL_TEXTURE_COMPARE_FUNC:
      return &parameters.compare_function;
    case GL_DEPTH_TEXTURE_MODE:
      return &parameters.depth_mode;
    default:
      return nullptr;
  }
}

float* real_parameter(TextureParameters& parameters, GLenum name) {
  switch (name) {
    case GL_TEXTURE_MIN_LOD:
      return &parameters.min_lod;
    case GL_TEXTURE_MAX_LOD:
      return &parameters.max_lod;
    case GL_TEXTURE_LOD_BIAS:
      return &parameters.lod_bias;
    case GL_TEXTURE_MAX_ANISOTROPY:
      return &parameters.anisotropy;
    default:
      return nullptr;
  }
}

GLint* level_parameter(TextureParameters& parameters, GLenum name) {
  if (name == GL_TEXTURE_BASE_LEVEL) return &parameters.base_level;
  return name == GL_TEXTURE_MAX_LEVEL ? &parameters.max_level : nullptr;
}

bool accepts(const TextureTarget& target, GLenum name, GLenum value) {
  const bool is_plain_filter = is_one_of(value, GL_NEAREST, GL_LINEAR);
  switch (name) {
    case GL_TEXTURE_MIN_FILTER:
      return is_plain_filter || (target.has_mips && value >= GL_NEAREST_MIPMAP_NEAREST &&
                                 value <= GL_LINEAR_MIPMAP_LINEAR);
    case GL_TEXTURE_MAG_FILTER:
      return is_plain_filter;
    case GL_TEXTURE_WRAP_S:
    case GL_TEXTURE_WRAP_T:
    case GL_TEXTURE_WRAP_R:
      return is_one_of(value, GL_CLAMP, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER) ||
             (target.has_mips && is_one_of(value, GL_REPEAT, GL_MIRRORED_REPEAT));
    case GL_TEXTURE_COMPARE_MODE:
      return is_one_of(value, GL_NONE, GL_COMPARE_R_TO_TEXTURE);
    case GL_TEXTURE_COMPARE_FUNC:
      return value >= GL_NEVER && value <= GL_ALWAYS;
    case GL_DEPTH_TEXTURE_MODE:
      return is_one_of(value, GL_LUMINANCE, GL_INTENSITY, GL_ALPHA, GL_RED);
    default:
      return is_one_of(value, GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA, GL_ZERO, GL_ONE);
  }
}

GLenum checked(const Context& c, const TextureTarget& target, GLenum name, GLenum value) {
  require_enum(accepts(target, name, value) && c.has_enum(value), value);
  return value;
}

Values parameter(TextureParameters& parameters, GLenum name) {
  if (const GLenum* choice = enum_parameter(parameters, name)) return *choice;
  if (const float* real = real_parameter(parameters, name)) return *real;
  if (const GLint* level = level_parameter(parameters, name)) return *level;
  if (name == GL_TEXTURE_BORDER_COLOR) return as_color(parameters.border_color);
  if (name == GL_TEXTURE_PRIORITY) return as_color(parameters.priority);
  if (name == GL_TEXTURE_SWIZZLE_RGBA) return parameters.swizzle;
  if (name == GL_GENERATE_MIPMAP) return parameters.generates_mips;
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
  const bool is_compressed = image != nullptr && image->format.blocks;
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
    case GL_TEXTURE_COMPRESSED:
      return is_compressed;
    case GL_TEXTURE_COMPRESSED_IMAGE_SIZE:
      require(is_compressed && !is_proxy, GL_INVALID_OPERATION, "the image is not compressed");
      return level_bytes(*image->format.blocks, size.plane());
    default:
      bad_enum(name);
  }
}

}  // namespace

void glTexParameter(Context& c, GLenum target, GLenum pname, const Numbers& params) {
  TextureObject& texture = active_texture(c, target);
  TextureParameters& parameters = texture.parameters;
  require_enum(c.has_enum(pname), pname);
  params.require_enough_for(pname);
  if (GLenum* choice = enum_parameter(parameters, pname)) {
    *choice = checked(c, texture.target, pname, params.name());
  } else if (float* real = real_parameter(parameters, pname)) {
    const bool is_anisotropy = pname == GL_TEXTURE_MAX_ANISOTROPY;
    require(!is_anisotropy || params.real() >= 1, GL_INVALID_VALUE, "the anisotropy is under 1");
    *real = is_anisotropy ? std::min(params.real(), max_anisotropy) : params.real();
  } else if (GLint* level = level_parameter(parameters, pname)) {
    require(params.integer() >= 0, GL_INVALID_VALUE, "the level is negative");
    require(texture.target.has_mips || pname == GL_TEXTURE_MAX_LEVEL || params.integer() == 0,
            GL_INVALID_OPERATION, "the texture has only level 0");
    *level = params.integer();
  } else if (pname == GL_TEXTURE_SWIZZLE_RGBA) {
    std::array<GLenum, 4> swizzle{};
    for (int i = 0; i < 4; ++i) swizzle[i] = checked(c, texture.target, pname, params.name(i));
    parameters.swizzle = swizzle;
  } else if (pname == GL_TEXTURE_BORDER_COLOR) {
    parameters.border_color = params.normalized_vec4();
  } else if (pname == GL_TEXTURE_PRIORITY) {
    parameters.priority = clamp_unit(params.real());
  } else {
    require_enum(pname == GL_GENERATE_MIPMAP, pname);
    parameters.generates_mips = params[0] != 0;
  }
}

void glGetTexParameter(Context& c, GLenum target, GLenum pname, const Results& params) {
  TextureObject& texture = active_texture(c, target);
  require_enum(c.has_enum(pname), pname);
  params.set(parameter(texture.parameters, pname));
}

void glGetTexLevelParameter(Context& c, GLenum target, GLint level, GLenum pname,
                            const Results& params) {
  const ImageTarget named = find_image_target(c, target);
  require_level(*named.target, level);
  params.set(image_parameter(texture_of(c, named).image(named.face, level), named.is_proxy, pname));
}

}  // namespace touchstone::gl
