#include "software/pipeline.hpp"

#include <algorithm>
#include <bit>

#include "core/state_tables.hpp"
#include "core/triangles.hpp"
#include "program/textures/texel_value.hpp"
#include "software/shader.hpp"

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
  if (!fast_accepts.contains(resolved.used)) return BackEnd::general;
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

Texel cleared_texel(const Clear& clear, TexelFormat format) {
  if (is_color(format)) return program::clear_texel(clear, format);
  if (format == TexelFormat::stencil8) return {clear.stencil.value_or(0)};
  return program::encode_texel(format, {std::bit_cast<std::uint32_t>(clear.depth.value_or(0))});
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
      clip(clip_box(pass.attachments.size(), state->scissor)),
      program(draw.program ? &draw.program : nullptr),
      figure(figure_of(draw.primitive)),
      depth_test(state->depth_test),
      alpha_test(state->alpha_test ? state->alpha_test->compare : Compare::always),
      resolved(*state, pass.attachments[0] != nullptr) {
  const bool has_shader = program != nullptr || pass.attachments.shades_in_floats();
  if (!has_shader && state->targets != TargetBits{}) {
    State own = *state;
    narrow_to_target(own, 0);
    resolved = ResolvedState(own, pass.attachments[0] != nullptr);
  }
  uses = attachments_of({resolved.write_mask != 0, resolved.uses_depth, resolved.uses_stencil});
  changes = attachments_of({resolved.write_mask != 0, state->depth_write, resolved.uses_stencil});
  back_end = changes.any() ? back_end_for(resolved) : BackEnd::general;
  blend = blend_kind(resolved);
  if (resolved.uses_stencil) {
    stencil_tests = {Comparison(resolved.front_stencil.compare),
                     Comparison(resolved.back_stencil.compare)};
  }
  if (pass.attachments.samples() > 1) radius = 1 << (reference_subpixel_bits - 1);
  if (figure == Figure::point) radius = point_radius(*state);
  // A line's last column may lie half a pixel past its end, and as much further to one side.
  if (figure == Figure::line)
    radius = (line_thickness(*state) + 2) << (reference_subpixel_bits - 1);
  needs_facing = resolved.two_sided || program != nullptr;
  if (has_shader) {
    shader = std::make_shared<Shader>(draw, resolved, pass);
    shader->plan = Plan(*this, pass.attachments);
    return;
  }
  if (state->texture) samplers[0] = sampler_for(*state, pass);
  if (state->stage2) samplers[1] = sampler_for(*state->stage2, pass);
}

Pipeline::Pipeline(const Clear& command, const PassInputs& pass)
    : clip(clip_box(pass.attachments.size(), command.rect)),
      changes(attachments_of(
          {command.color.has_value(), command.depth.has_value(), command.stencil.has_value()})) {
  for (std::size_t i = 0; i < attachment_count; ++i) {
    if (!changes[i] || pass.attachments[i] == nullptr) continue;
    const TexelFormat format = pass.attachments[i]->layout.format;
    pastes.push_back({.source = {}, .attachment = i, .fill = cleared_texel(command, format)});
  }
}

Pipeline::Pipeline(const Copy& command, const PassInputs& pass) {
  const Texture& source = *command.source;
  const CopiedPixels pixels = copied_pixels(command, pass.attachments.size());
  const AttachmentSet copied = attachments_of(copied_planes(command));
  clip = pixels.box;
  for (const std::size_t attachment : {std::size_t{0}, depth_attachment, stencil_attachment}) {
    if (!copied[attachment]) continue;
    changes[attachment] = true;
    Paste& paste = pastes.emplace_back();
    if (source.is_target()) {
      HeldTarget& held = *pass.targets[command.source];
      paste = Paste::of(attachment == stencil_attachment ? held.stencil : held.values, attachment);
      if (paste.fill) paste.fill = starting_texel(pass.attachments[attachment]->layout.format);
    } else {
      paste = {{{source.format(), source.size()}, source.words(0).data()}, attachment};
      paste.is_raw = attachment != 0;
    }
    paste.dx = pixels.dx;
    paste.dy = pixels.dy;
  }
}

}  // namespace touchstone::software
