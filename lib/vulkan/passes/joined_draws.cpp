#include "vulkan/passes/joined_draws.hpp"

#include "core/invariant.hpp"
#include "core/portable_math.hpp"
#include "core/state_tables.hpp"
#include "vulkan/triangles/triangle_list.hpp"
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

FilterMode filter_mode(const Filter& filter, Addressing address) {
  if (address.u == Address::border || address.v == Address::border) return FilterMode::general;
  if (filter == Filter::bilinear) return FilterMode::bilinear;
  if (filter == Filter::trilinear) return FilterMode::trilinear;
  return filter == Filter::point ? FilterMode::point : FilterMode::general;
}

// `stage` is a State or a Stage2. With `decodes`, its texels are read as linear light.
template <typename Stage>
TextureBinding binding_of(const Stage& stage, const TextureFinder& find, bool decodes) {
  const Filter& filter = stage.filter;
  TextureBinding binding{find(stage.texture).array, stage.address,
                         filter_mode(filter, stage.address)};
  if (binding.mode != FilterMode::general) return binding;
  binding.general = {.border = unit(stage.border),
                     .level_bias = filter.level_bias,
                     .min_level = filter.min_level,
                     .max_level = filter.max_level,
                     .mip = u32(filter.mip),
                     .address = {u32(stage.address.u), u32(stage.address.v)},
                     .minify = u32(filter.minify),
                     .magnify = u32(filter.magnify)};
  for (float& channel : std::span(binding.general.border).first(decodes ? 3 : 0)) {
    channel = static_cast<float>(portable::srgb_decode(channel));
  }
  return binding;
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
      look_may_replace(filter_mode(draw.state.filter, draw.state.address))) {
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
              const TextureFinder& find, DrawState& state) {
  DrawBlock& block = state.block;
  for (std::size_t i = 0; i < maps.size(); ++i) {
    if (!maps[i]) continue;
    const TexturePlace place = find(maps[i]);
    state.maps[i] = place.array;
    block.map_layers[i] = static_cast<float>(place.layer);
    block.features |= feature::normal_map << i;
    block.roughness = factors.roughness;
    block.metalness = factors.metalness;
    block.glow = factors.glow;
  }
}

JoinedDraws resolve(const Draw& draw, const PassLook& look, const TextureFinder& find) {
  const State& given = draw.state;
  JoinedDraws joined;
  DrawState& state = joined.state;
  state.scissor = clip_box(look.size, given.scissor);
  state.block = fixed_function_block(given);
  state.block.features |= look_features(draw, look);
  state.block.dither_levels = look.dither_levels;
  if (is_lit(draw, look.settings)) add_lighting(enhancements_of(draw), look.settings, state.block);
  const auto read = textures_of(draw, look.settings);
  add_maps(enhancements_of(draw).maps, std::span(read).last<3>(), find, state);
  if (given.stage2) state.stage2 = binding_of(*given.stage2, find, false);
  if (given.texture || state.maps != DrawState{}.maps) {
    joined.color = binding_of(given, find, look.settings.linear_light);
  }
  if (state.stage2.mode == FilterMode::general ||
      (joined.color && joined.color->mode == FilterMode::general)) {
    state.block.features |= feature::general_filter;
  }
  const ResolvedState resolved(given, look.has_color);
  state.pipeline = pipeline_state(*look.program, state.block.features, given, resolved);
  state.dynamic = dynamic_state(given, resolved);
  look.user->choose_variant(draw, is_lit(draw, look.settings) && !look.is_overlay, look.has_color,
                            state);
  return joined;
}

// Says whether it could.
bool extend(PassOperation& last, const JoinedDraws& next) {
  auto* joined = std::get_if<JoinedDraws>(&last);
  if (joined == nullptr || joined->first_index + joined->index_count != next.first_index ||
      joined->state != next.state || (joined->color && next.color && joined->color != next.color)) {
    return false;
  }
  if (next.color) joined->color = next.color;
  joined->index_count += next.index_count;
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

std::vector<PassOperation> join_draws(std::span<const Command> commands,
                                      std::span<const std::size_t> index_counts,
                                      const PassLook& look, const TextureFinder& find) {
  std::vector<PassOperation> operations;
  std::size_t next_index = 0;
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (const auto* clear = std::get_if<Clear>(&commands[i])) {
      operations.emplace_back(*clear);
      continue;
    }
    invariant(std::holds_alternative<Draw>(commands[i]));
    if (index_counts[i] == 0) continue;
    JoinedDraws joined = resolve(std::get<Draw>(commands[i]), look, find);
    joined.first_index = next_index;
    joined.index_count = index_counts[i];
    next_index += index_counts[i];
    if (joined.state.scissor.empty()) continue;
    if (operations.empty() || !extend(operations.back(), joined)) operations.emplace_back(joined);
  }
  return operations;
}

}  // namespace touchstone::vulkan
