#include "gl/textures/sampled.hpp"

#include <algorithm>
#include <cmath>

#include "gl/context/context.hpp"
#include "gl/context/numbers.hpp"
#include "gl/draw/draw.hpp"
#include "gl/pixels/painting.hpp"
#include "gl/textures/texture.hpp"

namespace touchstone::gl {
namespace {

// What textures that are not complete give, for each shape: as colors, and as depths.
struct BlankTextures {
  std::array<std::array<TextureRef, 2>, texture_targets.size()> textures;
};

const TextureRef& blank_texture(Context& c, const TextureTarget& target, bool shadow) {
  TextureRef& blank = c.state<BlankTextures>().textures[&target - texture_targets.data()][shadow];
  if (blank) return blank;
  const TexelFormat format = shadow ? TexelFormat::depth32f : TexelFormat::rgba8;
  blank = TexelBlock(format, {1, 1}, {0, 0, 0, 1}).picture();
  if (target.shape != TextureShape::plane) {
    blank = Texture::stack(target.shape, {std::vector(target.faces(), blank)});
  }
  return blank;
}

bool draws_to(const RenderPass& pass, const TextureRef& part) {
  return part == pass.color || part == pass.depth ||
         std::ranges::count(pass.more_colors, part) != 0;
}

TextureRef sampled_part(Layer& layer, ShaderStage stage, const RenderPass& pass) {
  if (stage == ShaderStage::vertex) return layer.picture();
  const TextureRef& part = layer.texture();
  return draws_to(pass, part) ? snapshot(part, layer.whole()) : part;
}

// The library's texture for some levels of a complete one.
TextureRef sampled_levels(TextureObject& texture, int first, int last, ShaderStage stage,
                          const RenderPass& pass) {
  if (texture.target.shape == TextureShape::plane) {
    if (first == last) return sampled_part(texture.image(0, first)->layers[0], stage, pass);
    std::vector<Layer*> levels;
    for (int level = first; level <= last; ++level) {
      levels.push_back(texture.image(0, level)->layers.data());
    }
    if (std::ranges::none_of(levels, &Layer::is_target)) return Layer::chain(levels);
  }
  TextureParts parts;
  for (int level = first; level <= last; ++level) {
    std::vector<TextureRef>& layers = parts.emplace_back();
    for (int face = 0; face < texture.target.faces(); ++face) {
      for (Layer& layer : texture.image(face, level)->layers) {
        layers.push_back(sampled_part(layer, stage, pass));
      }
    }
  }
  if (!texture.stack || texture.stack->parts() != parts) {
    texture.stack = Texture::stack(texture.target.shape, std::move(parts));
  }
  return texture.stack;
}

float kept_within(float value, float least, float most) {
  return std::isnan(value) ? 0 : std::clamp(value, least, most);
}

Filter filter_of(const TextureParameters& parameters, float unit_bias) {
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

void set_addresses(const TextureObject& texture, UnitTexture& unit) {
  Sampling& sampling = unit.sampled.sampling;
  const bool mixes = sampling.filter.minify == TexelFilter::linear ||
                     sampling.filter.magnify == TexelFilter::linear;
  const std::array axes{&sampling.address.u, &sampling.address.v, &sampling.address_w};
  for (int i = 0; i < texture.target.dimensions; ++i) {
    const GLenum wrap = texture.parameters.wraps[i];
    const bool half_border = wrap == GL_CLAMP && mixes;
    *axes[i] = wrap == GL_CLAMP_TO_BORDER || half_border ? Address::border : Address::clamp;
    if (wrap == GL_REPEAT) *axes[i] = Address::wrap;
    if (wrap == GL_MIRRORED_REPEAT) *axes[i] = Address::mirror;
    unit.clamps[i] = half_border && texture.target.shape != TextureShape::cube;
  }
}

// An image's own border is sampled as one color: that of its first texel beside the image.
Vec4 border_color(const TextureParameters& parameters, TextureImage& base) {
  Vec4 color = parameters.border_color;
  if (!base.bordered.empty()) {
    Pixel texel{};
    const TexelRows rows = base.bordered[base.border.z].read({0, base.border.y, 1, 1});
    decode_texels(rows.format, rows.first, {&texel, 1});
    std::ranges::transform(texel, color.begin(), [](double x) { return static_cast<float>(x); });
  }
  if (!is_float(base.format.texels()))
    std::ranges::transform(color, color.begin(), clamp_unit<float>);
  return color;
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
         base.layers[0].is_as_stored() && unit.clamps == std::array<bool, 3>{} &&
         unit.sampled.sampling.anisotropy == 1 && chosen_swizzles(texture.parameters) == unswizzled;
}

}  // namespace

UnitTexture unit_texture(Context& c, const TextureRequest& request, const RenderPass& pass) {
  const TextureTarget& target = texture_target(c, request.target);
  TextureObject& texture = bound_texture(c, target, request.unit);
  const TextureParameters& parameters = texture.parameters;
  const Filter filter = filter_of(parameters, request.level_bias);
  const int first = parameters.base_level;
  TextureImage* base = texture.image(0, first);
  const int last = base != nullptr && filter.mip != MipFilter::none ? texture.last_level() : first;
  const bool holds_depths = base != nullptr && has_depth(base->format.kind());
  if (!texture.has_chain(first, last) || (request.shadow && !holds_depths)) {
    return {{blank_texture(c, target, request.shadow),
             {.compare = Compare::never,
              .swizzle = {Swizzle::zero, Swizzle::zero, Swizzle::zero, Swizzle::one}}}};
  }

  const BaseFormat& format = holds_depths ? base_format(parameters.depth_mode) : base->format.base;
  const Swizzles channels =
      holds_depths ? then(base_format(GL_INTENSITY).stored, format.sampled) : format.sampled;
  UnitTexture unit{.sampled = {sampled_levels(texture, first, last, request.stage, pass),
                               {.filter = filter,
                                .border = border_color(parameters, *base),
                                .compare = comparison(parameters.compare_function),
                                .anisotropy = static_cast<int>(parameters.anisotropy),
                                .seamless = false,
                                .swizzle = then(channels, chosen_swizzles(parameters))}},
                   .complete = true,
                   .base_format = format.name,
                   .compares = holds_depths && parameters.compare_mode != GL_NONE};
  set_addresses(texture, unit);
  if (fits_fixed_stages(unit, texture, *base)) {
    unit.fixed_stage_border = to_rgba8(swizzled(unit.sampled.sampling.border, format.stored));
  }
  return unit;
}

}  // namespace touchstone::gl
