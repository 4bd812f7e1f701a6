#include "vulkan/renderer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "vulkan/driver/stopwatch.hpp"
#include "vulkan/frame_check.hpp"
#include "vulkan/looks/shadow_pass.hpp"
#include "vulkan/user/device/effect_chain.hpp"

namespace touchstone::vulkan {
namespace {

bool is_overlay_mark(const Command& command) {
  return std::holds_alternative<OverlayMark>(command);
}

// The faces of the cube keep the filtering, and have no lights.
LookSettings reflected(const LookSettings& settings) {
  return {.filtering = settings.filtering, .linear_light = settings.linear_light};
}

void list_pictures(std::span<const Command> commands, const LookSettings& settings,
                   std::vector<TextureRef>& all) {
  for (const Command& command : commands) {
    const auto* draw = std::get_if<Draw>(&command);
    if (draw == nullptr) continue;
    for (TextureRef& texture : textures_of(*draw, settings)) {
      if (!texture || texture->is_target() || (!all.empty() && all.back() == texture)) continue;
      all.push_back(std::move(texture));
    }
  }
}

}  // namespace

Renderer::Renderer(Gpu& gpu, const Programs& programs, UserPrograms& user, Pipelines& pipelines,
                   ThreadPool& threads)
    : gpu_(gpu),
      programs_(programs),
      user_(user),
      textures_(gpu),
      recorder_(gpu, programs, pipelines),
      gatherer_(threads),
      screen_(recorder_, programs) {}

void Renderer::render(const Frame& frame, const LookSettings& settings, bool keep_depth,
                      Rendering& rendering) {
  const Stopwatch stopwatch;
  begin_frame(frame, settings);
  const FrameFormats formats =
      choose_formats(gpu_, frame, settings, tests_stencil(frame.commands()));
  FrameTargets targets(recorder_, screen_, frame, formats, nullptr);
  ScenePass scene = scene_look(frame, settings, formats, targets);

  PassRunner runner(recorder_, screen_, gatherer_, textures_, targets);
  std::span<const Command> overlay;  // With its mark.
  for (const FramePass& pass : frame.passes()) {
    overlay = {std::ranges::find_if(pass.commands, is_overlay_mark), pass.commands.end()};
    runner.run(pass, pass.commands.first(pass.commands.size() - overlay.size()),
               targets.is_of_scene(pass.pass) ? scene.look : reference_look(), scene.surroundings);
  }
  const RenderPass& main = frame.main_pass();
  GpuImage* depth =
      keep_depth ? &screen_.copy_depth(*targets.filled(main.depth).depth, formats.size) : nullptr;

  GpuImage& finished =
      screen_.finish(targets.filled(main.color).single_sampled(), formats, settings.bloom);
  EffectChain effects(recorder_, user_, formats, finished);
  GpuImage& picture = effects.before_overlay(screen_, !overlay.empty());
  scene.target = {&picture};
  scene.look.is_overlay = true;
  scene.look.dither_levels = formats.dither_levels;
  runner.run(scene, overlay);
  shown_ = &screen_.as_output(effects.after_overlay(picture));
  brightness_ = settings.brightness;
  run(stopwatch);

  const Box all = clip_box(formats.size);
  statistics_.read_back_ms =
      recorder_.read_back(*shown_, VK_IMAGE_ASPECT_COLOR_BIT, all, rendering.image);
  if (depth != nullptr) {
    statistics_.read_back_ms +=
        recorder_.read_back(*depth, VK_IMAGE_ASPECT_COLOR_BIT, all, rendering.depth);
  } else {
    rendering.depth = {};
  }
  rendering.dropped = dropped_ + runner.dropped();
  rendering.warnings = user_.warnings();
  statistics_.batches = runner.draw_calls();
  statistics_.samples = formats.scene.samples;
}

Image Renderer::ramped_image() {
  shown_ = &screen_.ramp(*shown_, std::exchange(brightness_, 1));
  VulkanStatistics uncounted;
  recorder_.run(uncounted);
  return read(*shown_, clip_box(shown_->shape().size)).color;
}

std::uint64_t Renderer::go_on(const Frame& frame, HeldTargets& held) {
  const Stopwatch stopwatch;
  begin_frame(frame, {});
  // A later frame may test the stencil.
  FrameTargets targets(recorder_, screen_, frame, choose_formats(gpu_, frame, {}, true), &held);
  const Surroundings surroundings = blank_surroundings(recorder_);
  PassRunner runner(recorder_, screen_, gatherer_, textures_, targets);
  for (const FramePass& pass : frame.passes()) {
    runner.run(pass, pass.commands, reference_look(), surroundings);
  }
  run(stopwatch);
  targets.commit();
  statistics_.batches = runner.draw_calls();
  return runner.dropped();
}

TargetContents Renderer::read(const GpuImage& image, const Box& box) {
  TargetContents contents;
  if (has_depth(image.shape().format)) {
    recorder_.read_back(image, VK_IMAGE_ASPECT_DEPTH_BIT, box, contents.depth);
    recorder_.read_back(image, VK_IMAGE_ASPECT_STENCIL_BIT, box, contents.stencil);
  } else {
    recorder_.read_back(image, VK_IMAGE_ASPECT_COLOR_BIT, box, contents.color);
  }
  return contents;
}

void Renderer::begin_frame(const Frame& frame, const LookSettings& settings) {
  dropped_ = 0;
  recorder_.next_frame();
  std::vector<TextureRef> pictures;
  list_pictures(frame.commands(), settings, pictures);
  if (settings.reflections) {
    for (const Frame& face : enhancements_of(frame).reflection) {
      list_pictures(face.commands(), reflected(settings), pictures);
    }
  }
  statistics_ = {.upload_ms = textures_.update(pictures),
                 .textures = textures_.texture_count(),
                 .texture_arrays = textures_.array_count()};
}

void Renderer::run(const Stopwatch& since_begin) {
  statistics_.prepare_ms = std::max(since_begin.milliseconds() - statistics_.upload_ms, 0.0);
  recorder_.run(statistics_);
}

PassLook Renderer::reference_look() const { return {.program = &programs_.scene, .user = &user_}; }

// Records the passes that the scene's draws read. The result has no attachments yet.
ScenePass Renderer::scene_look(const Frame& frame, const LookSettings& settings,
                               const FrameFormats& formats, FrameTargets& targets) {
  ScenePass pass{.look = {.program = &programs_.scene,
                          .size = formats.size,
                          .settings = settings,
                          .dither_levels = formats.is_float ? Float3{} : formats.dither_levels,
                          .has_anisotropy = gpu_.has_anisotropy(),
                          .orthographic = enhancements_of(frame).view.fixed_divisor > 0,
                          .user = &user_},
                 .surroundings = blank_surroundings(recorder_)};

  const FrameEnhancements& data = enhancements_of(frame);
  Surroundings& around = pass.surroundings;
  pass.look.settings.reflections &= !data.reflection.empty();
  if (pass.look.settings.reflections) {
    around.reflection = draw_reflection(data.reflection, pass, formats.scene.color, targets).cube();
  }
  if (const auto shadows = record_shadow_maps(recorder_, programs_.shadow, frame, settings)) {
    around.shadow_maps = shadows->image->array();
    around.shadows = recorder_.stage_block(shadows->block);
  } else {
    pass.look.settings.shadows = ShadowQuality::off;
  }
  if (settings.pixel_lighting) add_lights(recorder_, data, settings.linear_light, around);
  return pass;
}

GpuImage& Renderer::draw_reflection(std::span<const Frame> faces, ScenePass pass, VkFormat format,
                                    FrameTargets& targets) {
  pass.look.size = {reflection_side, reflection_side};
  pass.look.settings = reflected(pass.look.settings);
  GpuImage& cube =
      recorder_.take_image({.format = format,
                            .size = pass.look.size,
                            .levels = static_cast<int>(std::bit_width(u32(reflection_side))),
                            .layers = static_cast<int>(faces.size()),
                            .use = ImageUse::cube});
  pass.target = {&cube};
  pass.has_fresh_color = true;
  PassRunner runner(recorder_, screen_, gatherer_, textures_, targets);
  for (const Frame& face : faces) {
    runner.run(pass, face.commands());
    ++pass.target.layer;
  }
  dropped_ += runner.dropped();
  screen_.make_mips(cube);
  return cube;
}

}  // namespace touchstone::vulkan
