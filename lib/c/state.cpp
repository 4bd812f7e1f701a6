#include "c/state.hpp"

#include <bit>
#include <optional>

#include "c/handles.hpp"
#include "c/sized.hpp"
#include "core/state_fields.hpp"
#include "core/swizzle_letters.hpp"

namespace touchstone::c {
namespace {

// What `convert` makes of a struct that several members may point to. An error names that member.
template <typename Struct, typename Convert>
auto if_given_struct(std::string_view name, const Struct* given, Convert convert) {
  return if_given(given, [&](const Struct& unchecked) {
    const Struct copy = read_struct(name, &unchecked);
    try {
      return convert(copy);
    } catch (const Error& error) {
      throw Error(fmt::format("{}.{}", name, error.what()));
    }
  });
}

Filter to_filter(const TouchstoneFilter& filter) {
  return {.minify = to_enum<TexelFilter>("minify", filter.minify),
          .magnify = to_enum<TexelFilter>("magnify", filter.magnify),
          .mip = to_enum<MipFilter>("mip", filter.mip),
          .level_bias = filter.level_bias,
          .min_level = filter.min_level,
          .max_level = filter.max_level != nullptr ? *filter.max_level : Filter{}.max_level};
}

Filter to_named_filter(std::string_view name, std::uint32_t value) {
  check_at_most(name, value, presets<Filter>.size() - 1);
  return presets<Filter>[value].value;
}

Stencil to_stencil(const TouchstoneStencil& stencil) {
  const auto mask = [](std::string_view name, const std::uint32_t* given) {
    return to_byte(name, given != nullptr ? *given : 255);
  };
  return {.compare = to_enum<Compare>("compare", stencil.compare),
          .reference = to_byte("reference", stencil.reference),
          .fail = to_enum<StencilOp>("fail", stencil.fail),
          .depth_fail = to_enum<StencilOp>("depth_fail", stencil.depth_fail),
          .pass = to_enum<StencilOp>("pass", stencil.pass),
          .read_mask = mask("read_mask", stencil.read_mask),
          .write_mask = mask("write_mask", stencil.write_mask)};
}

// `blend`, with the factors that are given.
Blend with_factors(Blend blend, std::string_view name, const TouchstoneBlend* factors) {
  if (factors == nullptr) return blend;
  return {to_enum<BlendFactor>(name, factors->source),
          to_enum<BlendFactor>(name, factors->destination), blend.equation};
}

Blend with_second(Blend blend, std::string_view name, std::uint32_t factors) {
  check_at_most(name, factors, 3);
  blend.source_reads_second = (factors & 1) != 0;
  blend.destination_reads_second = (factors & 2) != 0;
  return blend;
}

TargetBits to_target_bits(const std::uint8_t* bytes) {
  return bytes != nullptr ? TargetBits{bytes[0], bytes[1], bytes[2], bytes[3], bytes[4]}
                          : TargetBits{};
}

Blend to_blend(const TouchstoneDraw& draw) {
  const Blend blend =
      with_factors({.equation = to_enum<BlendEquation>("blend_equation", draw.blend_equation)},
                   "blend", draw.blend);
  return with_second(blend, "blend_second", draw.blend_second);
}

std::optional<Blend> to_alpha_blend(const TouchstoneDraw& draw) {
  if (draw.blend_alpha == nullptr && draw.blend_alpha_equation == nullptr) return std::nullopt;
  Blend blend = with_factors(to_blend(draw), "blend_alpha", draw.blend_alpha);
  if (draw.blend_alpha != nullptr)
    blend = with_second(blend, "blend_alpha_second", draw.blend_alpha_second);
  if (draw.blend_alpha_equation != nullptr) {
    blend.equation = to_enum<BlendEquation>("blend_alpha_equation", *draw.blend_alpha_equation);
  }
  return blend;
}

LogicOp to_logic_op(std::uint32_t value) { return to_enum<LogicOp>("logic_op", value); }

AlphaTest to_alpha_test(const TouchstoneAlphaTest& test) {
  return {to_enum<Compare>("alpha_test.compare", test.compare),
          to_byte("alpha_test.reference", test.reference)};
}

ColorMask to_color_mask(const char* given) {
  if (given == nullptr) return {};
  const std::string_view letters = given;
  if (letters.find_first_not_of("rgba") != std::string_view::npos) {
    throw Error(fmt::format("color_mask: expected letters of \"rgba\", found \"{}\"", letters));
  }
  const auto has = [&](char letter) { return letters.find(letter) != std::string_view::npos; };
  return {has('r'), has('g'), has('b'), has('a')};
}

Stage2 to_stage2(const TouchstoneStage2& unchecked) {
  const TouchstoneStage2 stage = read_struct("stage2", &unchecked);
  return {.texture = texture_of("stage2.texture", stage.texture),
          .filter = if_given_struct("stage2.full_filter", stage.full_filter, to_filter)
                        .value_or(to_named_filter("stage2.filter", stage.filter)),
          .address = {to_enum<Address>("stage2.address_u", stage.address_u),
                      to_enum<Address>("stage2.address_v", stage.address_v)},
          .combine = to_enum<Combine>("stage2.combine", stage.combine),
          .tiling = stage.tiling != nullptr ? *stage.tiling : 1,
          .opacity = stage.opacity != nullptr ? *stage.opacity : 1,
          .border = from_argb(stage.border)};
}

}  // namespace

Sampling to_sampling(const TouchstoneSampling& sampling) {
  const std::string_view letters = text_or(sampling.swizzle, "rgba");
  const auto swizzle = parse_swizzle(letters);
  if (!swizzle) {
    throw Error(
        fmt::format(R"(swizzle: expected four of the letters "rgba01", found "{}")", letters));
  }
  const auto to_compare = [](std::uint32_t value) { return to_enum<Compare>("compare", value); };
  return {.filter = if_given_struct("full_filter", sampling.full_filter, to_filter)
                        .value_or(to_named_filter("filter", sampling.filter)),
          .address = {to_enum<Address>("address_u", sampling.address_u),
                      to_enum<Address>("address_v", sampling.address_v)},
          .address_w = to_enum<Address>("address_w", sampling.address_w),
          .border = std::to_array(sampling.border),
          .compare = if_given(sampling.compare, to_compare).value_or(Sampling().compare),
          .anisotropy = sampling.anisotropy != 0 ? sampling.anisotropy : 1,
          .seamless = sampling.seams == 0,
          .srgb = sampling.srgb != 0,
          .swizzle = *swizzle};
}

State to_state(const TouchstoneDraw& draw) {
  return {
      .texture = texture_or_none("texture", draw.texture),
      .filter = if_given_struct("full_filter", draw.full_filter, to_filter)
                    .value_or(to_named_filter("filter", draw.filter)),
      .address = {to_enum<Address>("address_u", draw.address_u),
                  to_enum<Address>("address_v", draw.address_v)},
      .depth_test = to_enum<Compare>("depth_test", draw.depth_test),
      .depth_write = draw.depth_write != 0,
      .blend = to_blend(draw),
      .blend_alpha = to_alpha_blend(draw),
      .alpha_test = if_given(draw.alpha_test, to_alpha_test),
      .color_mask = to_color_mask(draw.color_mask),
      .cull = to_enum<Cull>("cull", draw.cull),
      .scissor = if_given(draw.scissor, to_rect),
      .specular = draw.specular != 0,
      .fog = if_given(draw.fog, from_argb),
      .stage2 = if_given(draw.stage2, to_stage2),
      .border = from_argb(draw.border),
      .blend_constant = std::bit_cast<BlendConstant>(draw.blend_constant),
      .logic_op = if_given(draw.logic_op, to_logic_op),
      .stencil = if_given_struct("stencil", draw.stencil, to_stencil),
      .stencil_back = if_given_struct("stencil_back", draw.stencil_back, to_stencil),
      .front_face = to_enum<Winding>("front_face", draw.front_face),
      .point_size = draw.point_size != 0 ? draw.point_size : 1,
      .line_width = draw.line_width != 0 ? draw.line_width : 1,
      .sample_mask = to_byte("sample_mask", draw.sample_mask != nullptr ? *draw.sample_mask : 255),
      .alpha_to_coverage = draw.alpha_to_coverage != 0,
      .centered_samples = draw.centered_samples != 0,
      .counted = draw.counted != 0,
      .targets = to_target_bits(draw.targets),
      .depth_bias = {draw.depth_bias.constant, draw.depth_bias.slope, draw.depth_bias.clamp},
      .shading = to_enum<Shading>("shading", draw.shading),
      .polygon_mode = to_enum<PolygonMode>("polygon_mode", draw.polygon_mode)};
}

}  // namespace touchstone::c
