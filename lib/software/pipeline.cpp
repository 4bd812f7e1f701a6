#include "software/pipeline.hpp"

#include <algorithm>

#include "core/primitives.hpp"
#include "core/state_tables.hpp"

namespace touchstone::software {
namespace {

BlendKind blend_kind(const State& state) {
  if (state.color_mask.a && alpha_blend(state) != state.blend) return BlendKind::general;
  return static_cast<BlendKind>(std::ranges::find(specialized_blends, state.blend) -
                                specialized_blends.begin());
}

int winner(const State& state) {
  if (blend_kind(state) != BlendKind::off || !state.depth_write) return 0;
  const Orderings pass = passing(state.depth_test);
  return static_cast<int>(pass.greater) - static_cast<int>(pass.less);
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

Pipeline::Pipeline(const Draw& draw, Size target, TextureCache& textures)
    : state(&draw.state),
      clip(clip_box(target, state->scissor)),
      thin(is_thin(draw.primitive)),
      depth_test(state->depth_test),
      alpha_test(state->alpha_test ? state->alpha_test->compare : Compare::always),
      winning_depth(winner(*state)),
      blend(blend_kind(*state)),
      write_mask(written_bits(state->color_mask)) {
  if (state->texture) samplers[0] = {&textures.find(state->texture), state->filter, state->address};
  if (const auto& stage = state->stage2) {
    samplers[1] = {&textures.find(stage->texture), stage->filter, stage->address};
  }
}

Pipeline::Pipeline(const Clear& command, Size target)
    : clear(&command), clip(clip_box(target, command.rect)) {}

}  // namespace touchstone::software
