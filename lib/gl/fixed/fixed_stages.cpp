#include "gl/fixed/fixed_stages.hpp"

#include "gl/context/errors.hpp"

namespace touchstone::gl {
namespace {

enum class Effect : std::uint8_t { modulates, replaces, other };

/// The stages' texel is 1 in the channels that a texture lacks, so there they leave the color
/// alone.
Effect effect_of(const Combiner& combiner, bool texture_has_channel, GLenum own_operand) {
  const auto is = [&](std::size_t i, GLenum source) {
    return combiner.sources[i] == source &&
           is_one_of(combiner.operands[i], GL_SRC_COLOR, own_operand);
  };
  if (combiner.scale != 1) return Effect::other;
  if (!texture_has_channel) {
    return combiner.function == GL_REPLACE && is(0, GL_PREVIOUS) ? Effect::modulates
                                                                 : Effect::other;
  }
  if (combiner.function == GL_REPLACE && is(0, GL_TEXTURE)) return Effect::replaces;
  const bool both =
      (is(0, GL_TEXTURE) && is(1, GL_PREVIOUS)) || (is(1, GL_TEXTURE) && is(0, GL_PREVIOUS));
  return combiner.function == GL_MODULATE && both ? Effect::modulates : Effect::other;
}

template <typename Settings>
void sample_in(Settings& stage, const UnitTexture& texture) {
  stage.texture = texture.sampled.texture;
  stage.filter = texture.sampled.sampling.filter;
  stage.address = texture.sampled.sampling.address;
  stage.border = *texture.fixed_stage_border;
}

}  // namespace

std::optional<WhiteChannels> use_fixed_stages(const FixedFragment& fixed, State& state) {
  const auto& [recipe, textures] = fixed;
  if (recipe.fog != 0 || textures.size() > 2) return std::nullopt;
  WhiteChannels white;
  for (std::size_t i = 0; i < textures.size(); ++i) {
    const FragmentRecipe::UnitRecipe& unit = recipe.units[i];
    if (!textures[i].fixed_stage_border || unit.target != GL_TEXTURE_2D) return std::nullopt;
    const Effect rgb = effect_of(unit.rgb, has_color(textures[i].base_format), GL_SRC_COLOR);
    const Effect alpha = effect_of(unit.alpha, has_alpha(textures[i].base_format), GL_SRC_ALPHA);
    if (std::max(rgb, alpha) > (i == 0 ? Effect::replaces : Effect::modulates)) return std::nullopt;
    if (i == 0) white = {rgb == Effect::replaces, alpha == Effect::replaces};
  }
  if (!textures.empty()) sample_in(state, textures[0]);
  if (textures.size() > 1) sample_in(state.stage2.emplace(), textures[1]);
  state.specular = recipe.color_sum;
  return white;
}

}  // namespace touchstone::gl
