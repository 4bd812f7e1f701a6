#include "looks/screen_passes.hpp"

#include <array>
#include <utility>

#include "core/mips.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::looks {
namespace {

constexpr float bloom_strength = 0.9F;

SampledTexture clamped(const TextureRef& texture) {
  return {texture, {.filter = {.mip = MipFilter::none}, .address = {Address::clamp}}};
}

bool is_like(const Texture& a, const Texture& b) {
  return a.format() == b.format() && a.size() == b.size();
}

RenderPass pass_onto(std::string name, const TextureRef& target) {
  if (is_color(target->format())) return {std::move(name), target};
  return {.name = std::move(name), .depth = target};
}

}  // namespace

void ScreenPasses::copy(const std::string& name, const TextureRef& from, const TextureRef& to) {
  if (!is_like(*from, *to)) return run(name, {}, resolved(from), to);
  context_.frame.begin_pass(pass_onto(name, to)).copy({.source = from, .stencil = false});
}

void ScreenPasses::copy_depth(const TextureRef& from, const TextureRef& to) {
  if (is_like(*from, *to)) return copy("depth", from, to);
  const StagePair& stages = context_.shaders.depth_copy;
  const std::array textures{SampledTexture{resolved(from), {.filter = Filter::point}}};
  cover(pass_onto("depth", to), stages,
        context_.binder.bind(stages.fragment->program(), {}, textures));
}

void ScreenPasses::finish(const TextureRef& scene, const TextureRef& to,
                          const FrameFormats& formats, const LookSettings& settings) {
  const bool eases = settings.linear_light && settings.easing;
  // An 8-bit scene was dithered as it was drawn, and loses nothing more here.
  const bool dithers = settings.linear_light || formats.dither_levels[0] < 255;
  run("finish",
      {.dither_levels = dithers ? formats.dither_levels : Float3{},
       .job = ScreenJob::finish,
       .bloom = settings.bloom ? bloom_strength : 0,
       .eases = u32(eases)},
      scene, to, settings.bloom ? blurred_highlights(scene, eases) : nullptr);
}

void ScreenPasses::effect(std::size_t index, const TextureRef& from, const TextureRef& scene,
                          const TextureRef& to) {
  const PostEffect& given = context_.user.effects[index];
  const StagePair stages{context_.shaders.screen.vertex, context_.shaders.effects[index], true};
  const EffectBlock block{as_floats(to->size()), context_.user.seconds, 0, given.parameters};
  cover(pass_onto(std::filesystem::path(given.source.name).filename().string(), to), stages,
        context_.binder.bind(stages.fragment->program(), {bytes_of_block(block)},
                             std::array{clamped(from), clamped(scene)}));
}

void ScreenPasses::ramp(const TextureRef& from, const TextureRef& to, float brightness) {
  run("gamma ramp", {.job = ScreenJob::ramp, .brightness = brightness}, from, to);
}

TextureRef ScreenPasses::resolved(const TextureRef& target) {
  if (target->samples() == 1) return target;
  if (!resolved_ || !is_like(*resolved_, *target)) {
    resolved_ = context_.targets.take(target->size(), target->format());
  }
  copy("resolve", target, resolved_);
  return resolved_;
}

TextureRef ScreenPasses::blurred_highlights(const TextureRef& scene, bool eases) {
  const auto half = [&] { return context_.targets.take(halved(scene->size()), scene->format()); };
  const TextureRef bright = half();
  const TextureRef across = half();
  TextureRef down = half();
  run("bloom: highlights", {.job = ScreenJob::bright, .eases = u32(eases)}, scene, bright);
  run("bloom: across", {.job = ScreenJob::blur, .blur_step = {1, 0}}, bright, across);
  run("bloom: down", {.job = ScreenJob::blur, .blur_step = {0, 1}}, across, down);
  return down;
}

void ScreenPasses::run(const std::string& name, ScreenBlock block, const TextureRef& from,
                       const TextureRef& to, const TextureRef& blurred) {
  block.size = as_floats(to->size());
  const StagePair& stages = context_.shaders.screen;
  const Constants constants{u32(block.job), u32(from->size() != to->size())};
  cover(pass_onto(name, to), stages,
        context_.binder.bind(stages.fragment->program(constants), {bytes_of_block(block)},
                             std::array{clamped(from), clamped(blurred)}));
}

void ScreenPasses::cover(const RenderPass& pass, const StagePair& stages, BoundProgram fragment) {
  context_.frame.begin_pass(pass);
  // A user's shader may leave pixels out, and the target may have been used before.
  if (stages.is_users) context_.frame.clear({.color = opaque_black});
  context_.frame.draw(ProgramDraw{.name = pass.name,
                                  .state = {.depth_write = !pass.color, .color_mask = channels_},
                                  .vertex = BoundProgram(stages.vertex->program()),
                                  .fragment = std::move(fragment),
                                  .vertex_count = 3},
                      {.convention = Convention::vulkan});
}

}  // namespace touchstone::looks
