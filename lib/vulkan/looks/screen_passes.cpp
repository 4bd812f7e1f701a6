#include "vulkan/looks/screen_passes.hpp"

#include <array>

#include "core/mips.hpp"

namespace touchstone::vulkan {
namespace {

constexpr float bloom_strength = 0.9F;

}  // namespace

void cover(Recorder& recorder, const Attachments& target, const Program& program,
           std::span<const VkDescriptorImageInfo> textures, const VkDescriptorBufferInfo& block,
           VkColorComponentFlags channels) {
  const bool overwrites = program.fills_target && channels == all_channels;
  recorder.begin_pass(target, overwrites ? InitialContents::undefined : InitialContents::cleared);
  recorder.bind_pipeline({.program = &program, .channels = channels});
  recorder.bind_textures(textures);
  recorder.bind_blocks(block_set, {&block, 1});
  recorder.draw_one_triangle();
  recorder.end_pass();
}

GpuImage& ScreenPasses::finish(GpuImage& scene, const FrameFormats& formats, bool bloom) {
  if (!bloom && !formats.is_float && formats.scene_size == formats.size) return scene;
  VkImageView blur = bloom ? blurred_highlights(scene, formats.is_float).slice() : nullptr;
  // An 8-bit scene was dithered as it was drawn, and loses nothing more here.
  const bool dithers = formats.is_float || formats.dither_levels[0] < 255;
  GpuImage& finished = recorder_.take_image({formats.finished, formats.size});
  run({&finished},
      {.dither_levels = dithers ? formats.dither_levels : Float3{},
       .job = ScreenJob::finish,
       .bloom = bloom ? bloom_strength : 0,
       .eases = u32(formats.is_float)},
      scene.slice(), blur);
  return finished;
}

GpuImage& ScreenPasses::copy(GpuImage& picture, VkFormat format) {
  GpuImage& output = recorder_.take_image({format, picture.shape().size});
  convert(picture, output);
  return output;
}

void ScreenPasses::convert(GpuImage& from, GpuImage& to) { run({&to}, {}, from.slice()); }

GpuImage& ScreenPasses::as_output(GpuImage& picture) {
  return picture.shape().format == output_format ? picture : copy(picture, output_format);
}

GpuImage& ScreenPasses::ramp(GpuImage& picture, float brightness) {
  if (brightness == 1) return picture;
  GpuImage& ramped = recorder_.take_image({output_format, picture.shape().size});
  run({&ramped}, {.job = ScreenJob::ramp, .brightness = brightness}, picture.slice());
  return ramped;
}

GpuImage& ScreenPasses::copy_depth(GpuImage& depth, Size size) {
  GpuImage& copy = recorder_.take_image({VK_FORMAT_R32_SFLOAT, size});
  cover(recorder_, {&copy},
        depth.shape().samples > 1 ? programs_.multisampled_depth_copy : programs_.depth_copy,
        std::array{recorder_.sampled(depth.depth(), Sampling::point)},
        recorder_.stage_block(ScreenBlock{}));
  return copy;
}

void ScreenPasses::make_mips(GpuImage& image) {
  for (int level = 1; level < image.shape().levels; ++level) {
    for (int layer = 0; layer < image.shape().layers; ++layer) {
      run({.color = &image, .layer = layer, .level = level}, {}, image.slice(layer, level - 1));
    }
  }
}

void ScreenPasses::make_box_mips(GpuImage& image) {
  for (int level = 1; level < image.shape().levels; ++level) {
    cover(recorder_, {.color = &image, .level = level}, programs_.box_mip,
          std::array{recorder_.sampled(image.slice(0, level - 1), Sampling::point)},
          recorder_.stage_block(ScreenBlock{}));
  }
}

void ScreenPasses::paste(GpuImage& picture, const Attachments& target, const Box& box) {
  recorder_.begin_pass(target, InitialContents::kept);
  recorder_.set_viewport({static_cast<float>(box.left), static_cast<float>(box.top),
                          static_cast<float>(box.width()), static_cast<float>(box.height()), 0, 1});
  recorder_.set_scissor(box);
  recorder_.bind_pipeline({.program = &programs_.screen});
  recorder_.bind_textures(std::array{recorder_.sampled(picture.slice(), Sampling::point)});
  recorder_.bind_blocks(block_set, std::array{recorder_.stage_block(ScreenBlock{})});
  recorder_.draw_one_triangle();
  recorder_.end_pass();
}

GpuImage& ScreenPasses::blurred_highlights(GpuImage& scene, bool eases) {
  const ImageShape half{scene.shape().format, halved(scene.shape().size)};
  GpuImage& first = recorder_.take_image(half);
  GpuImage& second = recorder_.take_image(half);
  run({&first}, {.job = ScreenJob::bright, .eases = u32(eases)}, scene.slice());
  run({&second}, {.job = ScreenJob::blur, .blur_step = {1, 0}}, first.slice());
  run({&first}, {.job = ScreenJob::blur, .blur_step = {0, 1}}, second.slice());
  return first;
}

void ScreenPasses::run(const Attachments& target, ScreenBlock block, VkImageView source,
                       VkImageView blur) {
  block.size = as_floats(target.size());
  cover(recorder_, target, programs_.screen,
        std::array{recorder_.sampled(source, Sampling::bilinear),
                   recorder_.sampled(blur != nullptr ? blur : source, Sampling::bilinear)},
        recorder_.stage_block(block));
}

}  // namespace touchstone::vulkan
