#include "software/pipeline.hpp"

#include <algorithm>

#include "core/state_tables.hpp"
#include "core/triangles.hpp"

namespace touchstone::software {
namespace {

// What each fast back end accepts. A state that is not listed here takes the general one.
constexpr StateSet modulate_accepts(&State::texture, &State::filter, &State::address,
                                    &State::border, &State::cull, &State::front_face,
                                    &State::point_size, &State::line_width, &State::scissor,
                                    &State::depth_test, &State::depth_write, &State::blend,
                                    &State::blend_alpha, &State::blend_constant,
                                    &State::color_mask);
constexpr StateSet fast_accepts =
    modulate_accepts | StateSet(&State::stage2, &State::specular, &State::fog, &State::alpha_test);

BackEnd back_end_for(const ResolvedState& resolved) {
  if (resolved.write_mask == 0 || !fast_accepts.contains(resolved.used)) return BackEnd::general;
  return modulate_accepts.contains(resolved.used) ? BackEnd::modulate : BackEnd::fast;
}

BlendKind blend_kind(const ResolvedState& resolved) {
  if (resolved.alpha_blend != resolved.color_blend) return BlendKind::general;
  const auto& named = presets<Blend>;
  return static_cast<BlendKind>(
      std::ranges::find(named, resolved.color_blend, &Preset<Blend>::value) - named.begin());
}

// `Stage` is State or Stage2.
template <typename Stage>
Sampler sampler_for(const Stage& stage, const PassInputs& pass) {
  return {&pass.textures.find(stage.texture, Border::of(stage.address, stage.border), pass.targets),
          ResolvedFilter(stage.filter, stage.texture->level_count()), stage.address};
}

}  // namespace

// The differences that pass are one range, modulo 2^32; the bias moves it to the least integers.
Comparison::Comparison(Compare compare) {
  constexpr std::uint32_t reach = 1U << 30;
  constexpr std::uint32_t least = 1U << 31;
  const Orderings pass = passing(compare);
  const bool unequal = pass.less && pass.greater && !pass.equal;
  const std::uint32_t begin = pass.less && !unequal ? -reach : (pass.equal ? 0 : 1);
  const std::uint32_t end = pass.greater && !unequal ? reach : (pass.equal ? 1 : 0);
  const bool never = !pass.less && !pass.equal && !pass.greater;
  bias = least - begin;
  limit = static_cast<std::int32_t>(never ? least : end + bias);
}

Pipeline::Pipeline(const Draw& draw, const PassInputs& pass)
    : state(&draw.state),
      clip(clip_box(pass.size, state->scissor)),
      figure(figure_of(draw.primitive)),
      depth_test(state->depth_test),
      alpha_test(state->alpha_test ? state->alpha_test->compare : Compare::always),
      resolved(*state, pass.has_color) {
  planes = {resolved.write_mask != 0, resolved.uses_depth, resolved.uses_stencil};
  back_end = back_end_for(resolved);
  blend = blend_kind(resolved);
  if (resolved.uses_stencil) {
    stencil_tests = {Comparison(resolved.front_stencil.compare),
                     Comparison(resolved.back_stencil.compare)};
  }
  if (figure == Figure::point) radius = point_radius(*state);
  // A line's last column may lie half a pixel past its end, and as much further to one side.
  if (figure == Figure::line)
    radius = (line_thickness(*state) + 2) << (reference_subpixel_bits - 1);
  if (state->texture) samplers[0] = sampler_for(*state, pass);
  if (state->stage2) samplers[1] = sampler_for(*state->stage2, pass);
}

Pipeline::Pipeline(const Clear& command, const PassInputs& pass)
    : clear(&command),
      clip(clip_box(pass.size, command.rect)),
      planes{command.color.has_value(), command.depth.has_value(), command.stencil.has_value()} {}

Pipeline::Pipeline(const Copy& command, const PassInputs& pass) {
  const Texture& source = *command.source;
  const bool is_depth = source.kind() == TextureKind::depth_target;
  const CopiedPixels pixels = copied_pixels(command, pass.size);
  clip = pixels.box;
  planes = {!is_depth, is_depth, is_depth};
  paste = {source.is_target() ? pass.targets[command.source]->views()
                              : PlaneViews{.color = source.levels().data()},
           planes, pixels.dx, pixels.dy};
}

}  // namespace touchstone::software
