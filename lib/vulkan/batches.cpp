#include "vulkan/batches.hpp"

#include "core/state_tables.hpp"
#include "vulkan/triangle_list.hpp"
#include "vulkan/user/device/user_programs.hpp"

namespace touchstone::vulkan {
namespace {

const DrawEnhancements& enhancements_of(const Draw& draw) {
  static const DrawEnhancements none;
  return draw.enhancements ? *draw.enhancements : none;
}

bool is_lit(const Draw& draw, const LookSettings& settings) {
  return settings.pixel_lighting && !surface_of(draw).empty();
}

// The settings of the pixel rules.
DrawBlock fixed_function_block(const State& state) {
  DrawBlock block{.adds_specular = u32(state.specular)};
  if (state.fog) {
    block.fogs = 1;
    block.fog_color = {unit(state.fog->r), unit(state.fog->g), unit(state.fog->b)};
  }
  if (state.alpha_test) {
    const Orderings passes = passing(state.alpha_test->compare);
    block.features |= feature::alpha_test;
    block.alpha_passes = {u32(passes.less), u32(passes.equal), u32(passes.greater)};
    block.alpha_reference = state.alpha_test->reference;
  }
  if (state.stage2) {
    block.features |= feature::stage2;
    block.combine = u32(state.stage2->combine);
    block.opacity = state.stage2->opacity;
  }
  return block;
}

std::uint32_t look_features(const Draw& draw, const PassLook& look) {
  const LookSettings& settings = look.settings;
  std::uint32_t features = 0;
  if (look.dither_levels[0] > 0) features |= feature::dither;
  if (settings.linear_light) features |= feature::linear_light;
  if (settings.filtering != Filtering::as_drawn) {
    features |= feature::gpu_filtering | (look.has_anisotropy ? 0 : feature::own_anisotropy);
  }
  if (settings.filtering == Filtering::crisp && draw.state.texture &&
      draw.state.filter != Filter::point) {
    features |= feature::first_magnifier << u32(enhancements_of(draw).magnifier);
  }
  if (!surface_of(draw).empty()) {
    features |= feature::surface | (look.orthographic ? feature::orthographic : 0);
  }
  return features;
}

void add_lighting(const DrawEnhancements& draw, const LookSettings& settings, DrawBlock& block) {
  block.features |= feature::lighting;
  if (settings.shadows != ShadowQuality::off) block.features |= feature::shadows;
  if (settings.reflections) block.features |= feature::reflections;
  block.light_mask = draw.light_mask;
  block.soft_terminator = u32(draw.soft_terminator);
  block.cockpit = u32(draw.cockpit);
}

void add_maps(const MaterialMaps& factors, std::span<const TextureRef, 3> maps,
              const TextureStore& textures, BatchState& state) {
  DrawBlock& block = state.block;
  for (std::size_t i = 0; i < maps.size(); ++i) {
    if (!maps[i]) continue;
    const TexturePlace place = textures.find(maps[i]);
    state.maps[i] = place.array;
    block.map_layers[i] = static_cast<float>(place.layer);
    block.features |= feature::normal_map << i;
    block.roughness = factors.roughness;
    block.metalness = factors.metalness;
    block.glow = factors.glow;
  }
}

Batch resolve(const Draw& draw, const PassLook& look, const TextureStore& textures) {
  const State& given = draw.state;
  Batch batch;
  BatchState& state = batch.state;
  state.scissor = clip_box(look.size, given.scissor);
  state.block = fixed_function_block(given);
  state.block.features |= look_features(draw, look);
  state.block.dither_levels = look.dither_levels;
  if (is_lit(draw, look.settings)) add_lighting(enhancements_of(draw), look.settings, state.block);
  const auto read = textures_of(draw, look.settings);
  add_maps(enhancements_of(draw).maps, std::span(read).last<3>(), textures, state);
  state.pipeline = pipeline_state(*look.program, state.block.features, given);
  look.user->choose_variant(draw, is_lit(draw, look.settings) && !look.is_overlay, state);
  if (given.stage2) {
    state.stage2 = {textures.find(given.stage2->texture).array, given.stage2->filter,
                    given.stage2->address};
  }
  if (given.texture || state.maps != BatchState{}.maps) {
    batch.color = {textures.find(given.texture).array, given.filter, given.address};
  }
  return batch;
}

// Says whether it could.
bool extend(Step& last, const Batch& next) {
  auto* batch = std::get_if<Batch>(&last);
  if (batch == nullptr || batch->first_index + batch->index_count != next.first_index ||
      batch->state != next.state || (batch->color && next.color && batch->color != next.color)) {
    return false;
  }
  if (next.color) batch->color = next.color;
  batch->index_count += next.index_count;
  return true;
}

}  // namespace

std::array<TextureRef, 5> textures_of(const Draw& draw, const LookSettings& settings) {
  const State& state = draw.state;
  const MaterialMaps& maps = enhancements_of(draw).maps;
  const bool shaded = settings.materials && is_lit(draw, settings);
  return {state.texture, state.stage2 ? state.stage2->texture : nullptr,
          shaded ? maps.normal : nullptr, shaded ? maps.material : nullptr,
          settings.materials ? maps.emissive : nullptr};
}

std::vector<Step> join_draws(std::span<const Command> commands,
                             std::span<const std::size_t> index_counts, const PassLook& look,
                             const TextureStore& textures) {
  std::vector<Step> steps;
  std::size_t next_index = 0;
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (const auto* clear = std::get_if<Clear>(&commands[i])) steps.emplace_back(*clear);
    if (index_counts[i] == 0) continue;
    Batch batch = resolve(std::get<Draw>(commands[i]), look, textures);
    batch.first_index = next_index;
    batch.index_count = index_counts[i];
    next_index += index_counts[i];
    if (batch.state.scissor.empty()) continue;
    if (steps.empty() || !extend(steps.back(), batch)) steps.emplace_back(batch);
  }
  return steps;
}

}  // namespace touchstone::vulkan
