#include "vulkan/renderer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "vulkan/frame_check.hpp"
#include "vulkan/shadow_pass.hpp"
#include "vulkan/stopwatch.hpp"
#include "vulkan/user/device/effect_chain.hpp"
#include "vulkan/viewport_clip.hpp"

namespace touchstone::vulkan {
namespace {

bool is_overlay_mark(const Command& command) {
  return std::holds_alternative<OverlayMark>(command);
}

// The faces of the cube keep the filtering, and have no lights.
LookSettings reflected(const LookSettings& settings) {
  return {.filtering = settings.filtering, .linear_light = settings.linear_light};
}

void list_textures(const Frame& frame, const LookSettings& settings, std::vector<TextureRef>& all) {
  for (const Command& command : frame.commands()) {
    const auto* draw = std::get_if<Draw>(&command);
    if (draw == nullptr) continue;
    for (TextureRef& texture : textures_of(*draw, settings)) {
      if (texture && (all.empty() || all.back() != texture)) all.push_back(std::move(texture));
    }
  }
}

template <typename Pixel>
double read_into(BasicImage<Pixel>& picture, Recorder& recorder, const GpuImage& image) {
  const Size size = image.shape().size;
  if (picture.size() != size) picture = BasicImage<Pixel>::uninitialized(size);
  return recorder.read_back(image, std::as_writable_bytes(picture.pixels()));
}

}  // namespace

Renderer::Renderer(Gpu& gpu, const Programs& programs, UserPrograms& user, Pipelines& pipelines,
                   ThreadPool& threads)
    : gpu_(gpu),
      programs_(programs),
      user_(user),
      textures_(gpu),
      recorder_(gpu, pipelines),
      gatherer_(threads),
      screen_(recorder_, programs) {}

VulkanStatistics Renderer::render(const Frame& frame, const LookSettings& settings, bool keep_depth,
                                  Rendering& rendering) {
  const Stopwatch stopwatch;
  statistics_ = {};
  dropped_ = 0;
  recorder_.next_frame();
  upload_textures(frame, settings);

  const FrameFormats formats = choose_formats(gpu_, frame, settings);
  const std::span<const Command> commands = frame.commands();
  const auto mark = std::ranges::find_if(commands, is_overlay_mark);
  ScenePass pass = scene_pass(frame, settings, formats);
  statistics_.batches = 0;  // Those of the cube do not count.
  draw(pass, {commands.begin(), mark});
  const Target scene = pass.target;
  GpuImage* depth = keep_depth ? &screen_.copy_depth(*scene.depth, formats.size) : nullptr;

  GpuImage& finished = screen_.finish(*(scene.resolved != nullptr ? scene.resolved : scene.color),
                                      formats, settings.bloom);
  EffectChain effects(recorder_, user_, formats, finished);
  GpuImage& picture = effects.before_overlay(screen_, mark != commands.end());
  if (mark != commands.end()) {
    pass.target = {&picture};
    pass.look.is_overlay = true;
    pass.start = Start::kept;
    pass.look.dither_levels = formats.dither_levels;
    draw(pass, {mark, commands.end()});
  }
  shown_ = &screen_.as_output(effects.after_overlay(picture));
  brightness_ = settings.brightness;
  statistics_.prepare_ms = std::max(stopwatch.milliseconds() - statistics_.upload_ms, 0.0);

  recorder_.run(statistics_);
  statistics_.read_back_ms = read_into(rendering.image, recorder_, *shown_);
  if (depth != nullptr) {
    statistics_.read_back_ms += read_into(rendering.depth, recorder_, *depth);
  } else {
    rendering.depth = {};
  }
  rendering.dropped = dropped_;
  rendering.warnings = user_.warnings();
  statistics_.samples = formats.scene.samples;
  return statistics_;
}

Image Renderer::ramped_image() {
  shown_ = &screen_.ramp(*shown_, std::exchange(brightness_, 1));
  recorder_.run(statistics_);
  Image image;
  read_into(image, recorder_, *shown_);
  return image;
}

void Renderer::upload_textures(const Frame& frame, const LookSettings& settings) {
  std::vector<TextureRef> textures;
  list_textures(frame, settings, textures);
  if (settings.reflections) {
    for (const Frame& face : enhancements_of(frame).reflection) {
      list_textures(face, reflected(settings), textures);
    }
  }
  statistics_.upload_ms = textures_.update(textures);
  statistics_.textures = textures_.texture_count();
  statistics_.texture_arrays = textures_.array_count();
}

// Records the passes that the scene's pass reads.
ScenePass Renderer::scene_pass(const Frame& frame, const LookSettings& settings,
                               const FrameFormats& formats) {
  const PassFormat& format = formats.scene;
  const auto attachment = [&](VkFormat of, int samples) {
    return &recorder_.take_image({.format = of, .size = formats.scene_size, .samples = samples});
  };
  ScenePass pass{.target = {.color = attachment(format.color, format.samples),
                            .depth = attachment(format.depth, format.samples),
                            .resolved = format.samples > 1 ? attachment(format.color, 1) : nullptr},
                 .look = {.program = &programs_.scene,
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
    around.reflection = draw_reflection(data.reflection, pass, format.color).cube();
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

GpuImage& Renderer::draw_reflection(std::span<const Frame> faces, ScenePass pass, VkFormat format) {
  pass.look.size = {reflection_side, reflection_side};
  pass.look.settings = reflected(pass.look.settings);
  GpuImage& cube =
      recorder_.take_image({.format = format,
                            .size = pass.look.size,
                            .levels = static_cast<int>(std::bit_width(u32(reflection_side))),
                            .layers = static_cast<int>(faces.size()),
                            .use = ImageUse::cube});
  pass.target = {&cube};
  for (const Frame& face : faces) {
    draw(pass, face.commands());
    ++pass.target.layer;
  }
  screen_.make_mips(cube);
  return cube;
}

void Renderer::draw(const ScenePass& pass, std::span<const Command> commands) {
  const Box viewport = viewport_around(pass.look.size, gpu_.viewport_side());
  const Geometry geometry = gatherer_.gather(commands, viewport, textures_, user_, recorder_);
  const auto steps = join_draws(commands, geometry.index_counts, pass.look, textures_);
  statistics_.batches += record_scene_pass(recorder_, pass, geometry, steps);
  dropped_ += geometry.dropped;
}

}  // namespace touchstone::vulkan
