#include "core/resolved_state.hpp"

#include <algorithm>
#include <utility>

#include "core/state_tables.hpp"
#include "core/triangles.hpp"

namespace touchstone {
namespace {

std::int32_t to_detail(float levels) {
  return static_cast<std::int32_t>(nearest_whole(double{levels} * (1 << detail_bits)));
}

// With only these, a fragment that passes depends on nothing that another has left but its depth.
constexpr StateSet order_free(&State::texture, &State::filter, &State::address, &State::border,
                              &State::stage2, &State::specular, &State::fog, &State::cull,
                              &State::front_face, &State::point_size, &State::line_width,
                              &State::scissor, &State::alpha_test, &State::depth_test,
                              &State::depth_write, &State::color_mask);

DepthWinner winner_of(const State& state, StateSet used) {
  const Orderings pass = passing(state.depth_test);
  if (!order_free.contains(used) || !state.depth_write || pass.greater == pass.less) {
    return DepthWinner::none;
  }
  return pass.greater ? DepthWinner::greatest : DepthWinner::least;
}

}  // namespace

void narrow_to_target(State& state, std::size_t location) {
  const auto has = [&](std::uint8_t bits) { return (bits >> location & 1) != 0; };
  const TargetBits bits = std::exchange(state.targets, {});
  ColorMask& mask = state.color_mask;
  mask = {mask.r && has(bits.r), mask.g && has(bits.g), mask.b && has(bits.b),
          mask.a && has(bits.a)};
  if (has(bits.blend)) return;
  state.blend = blend::off;
  state.blend_alpha.reset();
}

ResolvedFilter::ResolvedFilter(const Filter& filter, int level_count)
    : minify(filter.minify),
      magnify(filter.magnify),
      mip(level_count > 1 ? filter.mip : MipFilter::none),
      last_level(mip == MipFilter::none ? 0 : level_count - 1),
      bias(to_detail(filter.level_bias)),
      least_detail(to_detail(filter.min_level)),
      most_detail(to_detail(filter.max_level)),
      needs_detail(mip != MipFilter::none || minify != magnify),
      is_plain(!needs_detail || (minify == magnify && bias == 0 && least_detail <= 0 &&
                                 most_detail >= last_level << detail_bits)) {}

ResolvedState::ResolvedState(const State& state, bool has_color)
    : used(StateSet::used_by(state)),
      reads_specular(state.specular || state.fog),
      front_stencil(state.stencil.value_or(Stencil{})),
      back_stencil(state.stencil_back.value_or(front_stencil)),
      uses_depth(state.depth_write || state.depth_test != Compare::always),
      write_mask(has_color ? written_bits(state.color_mask) : 0),
      winner(winner_of(state, used)) {
  if (state.alpha_test && state.alpha_test->compare != Compare::always) {
    alpha_test = state.alpha_test;
  }
  shades = write_mask != 0 || alpha_test;
  uses_stencil = state.stencil || state.stencil_back;
  two_sided = front_stencil != back_stencil;
  if (!state.logic_op) {
    color_blend = state.blend;
    alpha_blend = state.color_mask.a ? state.blend_alpha.value_or(state.blend) : state.blend;
  }
}

Rgba8 blend_bytes(const BlendConstant& constant) {
  const auto byte = [](float channel) {
    return static_cast<std::uint8_t>(nearest_whole(std::clamp<double>(channel, 0, 1) * 255));
  };
  return {byte(constant.r), byte(constant.g), byte(constant.b), byte(constant.a)};
}

std::array<float, 4> blend_channels(const BlendConstant& constant, TexelFormat format) {
  std::array channels{constant.r, constant.g, constant.b, constant.a};
  if (is_8_bit(format)) {
    const Rgba8 bytes = blend_bytes(constant);
    std::ranges::transform(std::array{bytes.r, bytes.g, bytes.b, bytes.a}, channels.begin(),
                           [](float byte) { return byte * (1.0F / 255); });
  } else if (!is_float(format)) {
    for (float& channel : channels) channel = channel > 0 ? std::min(channel, 1.0F) : 0;
  }
  return channels;
}

}  // namespace touchstone
