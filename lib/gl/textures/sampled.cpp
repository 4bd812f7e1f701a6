#include "gl/textures/sampled.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "gl/context/chapter.hpp"
#include "gl/draw/draw.hpp"
#include "gl/pixels/painting.hpp"
#include "gl/textures/sample_layers.hpp"
#include "gl/textures/texture.hpp"

namespace touchstone::gl {
namespace {

struct CubeFiltering {
  bool seamless = false;
};

const Chapter sampling_chapter{{
    .flags = {flag<&CubeFiltering::seamless>(GL_TEXTURE_CUBE_MAP_SEAMLESS)},
}};

// What textures that are not complete give, by target and format.
struct BlankTextures {
  std::map<std::pair<GLenum, TexelFormat>, TextureRef> textures;
};

// A format that the request's sampler can read.
TexelFormat format_for(const TextureRequest& request) {
  if (request.shadow) return TexelFormat::depth32f;
  if (request.numbers == GL_FLOAT) return TexelFormat::rgba8;
  return request.numbers == GL_INT ? TexelFormat::rgba32i : TexelFormat::rgba32u;
}

// Integers of the other sign are read as bits, as GPUs read them.
bool suits(const TextureRequest& request, TexelFormat format, bool is_ordinary = false) {
  if (format_for(request) == TexelFormat::rgba8) return !is_integer(format);
  return format == format_for(request) || (is_ordinary && !request.shadow && is_integer(format));
}

UnitTexture blank_texture(Context& c, const TextureTarget& target, const TextureRequest& request) {
  const TexelFormat format = format_for(request);
  const GLenum name = request.has_sample_layers ? GL_TEXTURE_2D_MULTISAMPLE_ARRAY : target.name;
  TextureRef& blank = c.state<BlankTextures>().textures[{name, format}];
  if (!blank && request.has_sample_layers) {
    const TextureRef texel = TexelBlock(format, {1, 1}, Pixel{}).picture();
    blank = Texture::stack(TextureShape::array, {std::vector(multisample_count, texel)});
  } else if (!blank) {
    const TextureRef texel = target.storage == TextureStorage::samples
                                 ? Texture::target({1, 1}, format, multisample_count)
                                 : TexelBlock(format, {1, 1}, Pixel{}).picture();
    blank = target.shape == TextureShape::plane
                ? texel
                : Texture::stack(target.shape, {std::vector(target.faces(), texel)});
  }
  return {.sampled = {blank,
                      {.compare = Compare::never,
                       .swizzle = {Swizzle::zero, Swizzle::zero, Swizzle::zero, Swizzle::one}}},
          .padding = 1};
}

// How a draw reads the layers of a texture.
struct Reading {
  TexelFormat format;  // Theirs, or another of the same bytes.
  ShaderStage stage;
  const RenderPass& pass;
};

TextureRef sampled_part(Layer& layer, const Reading& reading) {
  if (layer.is_drawn_by(reading.pass)) {
    Layer copy = layer.target_copy();
    return sampled_part(copy, reading);
  }
  const bool is_own = reading.format == layer.format().texels();
  if (!is_own && (reading.stage != ShaderStage::fragment || is_integer(reading.format))) {
    TexelRows rows = layer.read(layer.whole());
    rows.format = reading.format;
    return TexelBlock(rows).picture();
  }
  if (reading.stage != ShaderStage::fragment) return layer.picture();
  return is_own && layer.samples() == 1 ? layer.texture()
                                        : layer.target(layer.size(), reading.format);
}

// The library's texture for some levels of a complete one.
TextureRef sampled_levels(TextureObject& texture, int first, int last, const Reading& reading) {
  if (texture.target.shape == TextureShape::plane) {
    if (first == last) return sampled_part(texture.image(0, first)->layers[0], reading);
    std::vector<Layer*> levels;
    for (int level = first; level <= last; ++level) {
      levels.push_back(texture.image(0, level)->layers.data());
    }
    if (reading.format == levels[0]->format().texels() &&
        std::ranges::none_of(levels, &Layer::is_target))
      return Layer::chain(levels);
  }
  TextureParts parts;
  for (int level = first; level <= last; ++level) {
    std::vector<TextureRef>& layers = parts.emplace_back();
    for (int face = 0; face < texture.target.faces(); ++face) {
      for (Layer& layer : texture.image(face, level)->layers) {
        layers.push_back(sampled_part(layer, reading));
      }
    }
  }
  if (!texture.stack || texture.stack->parts() != parts) {
    texture.stack = Texture::stack(texture.target.shape, std::move(parts));
  }
  return texture.stack;
}

TextureRef sampled_samples(TextureImage& image, const Reading& reading) {
  std::vector<TextureRef> parts;
  for (Layer& layer : image.layers) {
    std::optional<Layer> copy;
    if (layer.is_drawn_by(reading.pass)) copy = layer.target_copy();
    for (Layer& sample : sample_layers(copy ? *copy : layer))
      parts.push_back(sampled_part(sample, reading));
  }
  return Texture::stack(TextureShape::array, {std::move(parts)});
}

float kept_within(float value, float least, float most) {
  return std::isnan(value) ? 0 : std::clamp(value, least, most);
}

Filter filter_of(const SamplerParameters& parameters, float unit_bias) {
  const GLenum minify = parameters.min_filter;
  const auto linear_if = [](bool is) { return is ? TexelFilter::linear : TexelFilter::nearest; };
  Filter filter{
      linear_if(is_one_of(minify, GL_LINEAR, GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR)),
      linear_if(parameters.mag_filter == GL_LINEAR), MipFilter::nearest};
  if (is_one_of(minify, GL_NEAREST, GL_LINEAR)) filter.mip = MipFilter::none;
  if (minify >= GL_NEAREST_MIPMAP_LINEAR) filter.mip = MipFilter::linear;
  filter.level_bias = kept_within(parameters.lod_bias + unit_bias, -max_level_bias, max_level_bias);
  // Every detail from 0 down reads the same texels.
  filter.min_level = kept_within(parameters.min_lod, 0, Filter{}.max_level);
  filter.max_level =
      std::max(kept_within(parameters.max_lod, 0, Filter{}.max_level), filter.min_level);
  return filter;
}

// `last_level` counts from the base level.
void set_addresses(const TextureTarget& target, const SamplerParameters& parameters, int last_level,
                   UnitTexture& unit) {
  Sampling& sampling = unit.sampled.sampling;
  const Filter& filter = sampling.filter;
  const bool mixes = filter.minify == TexelFilter::linear || filter.magnify == TexelFilter::linear;
  const std::array axes{&sampling.address.u, &sampling.address.v, &sampling.address_w};
  for (int i = 0; i < target.axes(); ++i) {
    const GLenum wrap = parameters.wraps[i];
    const bool half_border = wrap == GL_CLAMP && mixes;
    *axes[i] = wrap == GL_CLAMP_TO_BORDER || half_border ? Address::border : Address::clamp;
    if (wrap == GL_REPEAT) *axes[i] = Address::wrap;
    if (wrap == GL_MIRRORED_REPEAT) *axes[i] = Address::mirror;
    unit.clamp.axes[i] = half_border && target.shape != TextureShape::cube;
  }
  if (unit.clamp == glsl::ClampRules{} || filter.minify == filter.magnify) return;
  unit.clamp = {unit.clamp.axes,
                filter.minify == TexelFilter::nearest ? glsl::NearestFilter::minify
                                                      : glsl::NearestFilter::magnify,
                filter.level_bias,
                filter.min_level,
                filter.max_level,
                filter.mip == MipFilter::none ? 0 : last_level};
}

// An image's own border is sampled as one color: that of its first texel beside the image.
Vec4 border_color(const SamplerParameters& parameters, TextureImage& base) {
  Pixel color = parameters.border_color;
  if (!base.bordered.empty()) {
    const TexelRows rows = base.bordered[base.border.z].read({0, base.border.y, 1, 1});
    decode_texels(rows.format, rows.first, {&color, 1});
  }
  const GLenum type = base.format.precision.type;
  const float most = is_one_of(type, GL_UNSIGNED_NORMALIZED, GL_SIGNED_NORMALIZED)
                         ? 1
                         : std::numeric_limits<float>::max();
  Vec4 border{};
  std::ranges::transform(color, border.begin(), [&](double channel) {
    return kept_within(static_cast<float>(channel), type == GL_UNSIGNED_NORMALIZED ? 0 : -most,
                       most);
  });
  return border;
}

Swizzles chosen_swizzles(const TextureParameters& parameters) {
  Swizzles chosen{};
  std::ranges::transform(parameters.swizzle, chosen.begin(), [](GLenum name) {
    if (name == GL_ZERO || name == GL_ONE) return name == GL_ONE ? Swizzle::one : Swizzle::zero;
    return static_cast<Swizzle>(name - GL_RED);
  });
  return chosen;
}

bool fits_fixed_stages(const UnitTexture& unit, const TextureObject& texture,
                       const TextureImage& base) {
  const Texture& sampled = *unit.sampled.texture;
  return sampled.kind() != TextureKind::stack && sampled.format() == TexelFormat::rgba8 &&
         base.layers[0].is_as_stored() && unit.clamp == glsl::ClampRules{} &&
         unit.sampled.sampling.anisotropy == 1 && chosen_swizzles(texture.parameters) == unswizzled;
}

// Integers cannot be mixed, nor in ES 3.0 depths that are not compared.
bool allows_filter(const Context& c, const TextureImage& base, const SamplerParameters& sampler) {
  const bool mixes = sampler.mag_filter != GL_NEAREST ||
                     !is_one_of(sampler.min_filter, GL_NEAREST, GL_NEAREST_MIPMAP_NEAREST);
  const bool is_es_depth = c.is_es() && has_depth(base.format.kind()) &&
                           base.format_name == base.format.name && sampler.compare_mode == GL_NONE;
  return !mixes || !(is_integer(base.format.texels()) || is_es_depth);
}

// The format whose channels a shader sees.
const BaseFormat& seen_format(const Context& c, const TextureObject& texture,
                              const TextureImage& base) {
  if (!has_depth(base.format.kind())) return base.format.base;
  const bool has_mode = c.is_legacy() || base.format_name != base.format.name;
  return base_format(has_mode ? texture.parameters.depth_mode : GL_RED);
}

TexelFormat read_format(const TextureRequest& request, TexelFormat held,
                        const SamplerParameters& sampler) {
  if (is_integer(held)) return format_for(request);
  return is_8_bit(held) && sampler.srgb_decode == GL_SKIP_DECODE_EXT ? TexelFormat::rgba8 : held;
}

UnitTexture buffer_texture(Context& c, TextureObject& texture, const TextureRequest& request) {
  BufferTexels& texels = texture.buffer_texels;
  if (texels.count() == 0 || !suits(request, texels.format->texels())) {
    return blank_texture(c, texture.target, request);
  }
  const TextureRef& picture = texels.texels(c);
  return {.sampled = {picture, {.swizzle = texels.format->base.sampled}},
          .complete = true,
          .padding = static_cast<int>(picture->size().area()) - texels.count()};
}

const SamplerParameters& sampler_of(Context& c, const TextureObject& texture, int unit) {
  static constexpr SamplerParameters unfiltered{.min_filter = GL_NEAREST, .mag_filter = GL_NEAREST};
  if (!texture.target.is_ordinary()) return unfiltered;
  const SamplerParameters* object = bound_sampler(c, unit);
  return object != nullptr ? *object : texture.parameters.sampler;
}

}  // namespace

UnitTexture unit_texture(Context& c, const TextureRequest& request, const RenderPass& pass) {
  const TextureTarget& target =
      *std::ranges::find(texture_targets, request.target, &TextureTarget::name);
  TextureObject& texture = bound_texture(c, target, request.unit);
  if (target.storage == TextureStorage::buffer) return buffer_texture(c, texture, request);
  const SamplerParameters& sampler = sampler_of(c, texture, request.unit);
  const Filter filter = filter_of(sampler, request.level_bias);
  const int first = texture.base_level();
  TextureImage* base = texture.image(0, first);
  const bool uses_mips = base != nullptr && target.has_mips() &&
                         (filter.mip != MipFilter::none ||
                          (request.names_levels && texture.has_chain(first, texture.last_level())));
  const int last = uses_mips ? texture.last_level() : first;
  if (!texture.has_chain(first, last) ||
      !suits(request, base->format.texels(), target.is_ordinary()) ||
      !allows_filter(c, *base, sampler)) {
    return blank_texture(c, target, request);
  }

  const Reading reading{read_format(request, base->format.texels(), sampler), request.stage, pass};
  const bool holds_depths = has_depth(base->format.kind());
  const BaseFormat& format = seen_format(c, texture, *base);
  const Swizzles channels =
      holds_depths ? then(base_format(GL_INTENSITY).stored, format.sampled) : format.sampled;
  UnitTexture unit{
      .sampled = {request.has_sample_layers ? sampled_samples(*base, reading)
                                            : sampled_levels(texture, first, last, reading),
                  {.filter = filter,
                   .border = border_color(sampler, *base),
                   .compare = comparison(sampler.compare_function),
                   .anisotropy = static_cast<int>(sampler.anisotropy),
                   .seamless = c.is_es() || c.state<CubeFiltering>().seamless,
                   .swizzle = then(channels, chosen_swizzles(texture.parameters))}},
      .complete = true,
      .base_format = format.name,
      .compares = holds_depths && sampler.compare_mode != GL_NONE};
  set_addresses(target, sampler, last - first, unit);
  if (holds_depths) unit.clamp.axes[2] = base->format.precision.type != GL_FLOAT;
  // One level may be the first of a longer picture.
  if (first == last) unit.sampled.sampling.filter.mip = MipFilter::none;
  if (fits_fixed_stages(unit, texture, *base)) {
    unit.fixed_stage_border = to_rgba8(swizzled(unit.sampled.sampling.border, format.stored));
  }
  return unit;
}

}  // namespace touchstone::gl
