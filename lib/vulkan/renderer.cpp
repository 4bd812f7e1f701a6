#include "vulkan/renderer.hpp"

#include <algorithm>
#include <cstring>

#include "program/textures/texel_value.hpp"
#include "vulkan/driver/stopwatch.hpp"
#include "vulkan/passes/copies.hpp"

namespace touchstone::vulkan {
namespace {

// The textures that draws name, stacks whole, with few repeats.
std::vector<TextureRef> textures_of(const Frame& frame) {
  std::vector<TextureRef> all;
  const auto add = [&](const TextureRef& texture) {
    if (texture && (all.empty() || all.back() != texture)) all.push_back(texture);
  };
  for (const Command& command : frame.commands()) {
    const auto* draw = std::get_if<Draw>(&command);
    if (draw == nullptr) continue;
    add(draw->state.texture);
    if (draw->state.stage2) add(draw->state.stage2->texture);
    if (!draw->program) continue;
    for (const SampledTexture& each : draw->program.textures()) add(each.texture);
  }
  return all;
}

}  // namespace

Renderer::Renderer(Gpu& gpu, BuiltInShaders& shaders, GpuPrograms& programs, Pipelines& pipelines,
                   ThreadPool& threads)
    : programs_(programs),
      threads_(threads),
      textures_(gpu),
      recorder_(gpu, shaders, pipelines),
      gatherer_(threads) {}

void Renderer::render(const Frame& frame, const TextureRef& shown, bool keep_depth,
                      Rendering& rendering) {
  FrameTargets targets(recorder_, nullptr, tests_stencil(frame.commands()));
  const RenderPass& main = frame.main_pass();
  const std::array read{main.color, shown, main.depth};
  rendering.dropped = run(frame, targets, std::span(read).first(keep_depth ? 3 : 2)).dropped;
  shown_ = &targets.filled(shown);

  const Box all = clip_box(frame.size());
  read_back(targets.filled(main.color), all, rendering.image);
  if (keep_depth) {
    read_depth(targets.filled(main.depth), main.depth->format(), all, rendering.depth);
  } else {
    rendering.depth = {};
  }
}

Image Renderer::shown_image() {
  Image image;
  read_back(*shown_, clip_box(shown_->shape().size), image);
  return image;
}

DrawCounts Renderer::go_on(const Frame& frame, HeldTargets& held) {
  FrameTargets targets(recorder_, &held, true);  // A later frame may test the stencil.
  const DrawCounts counts = run(frame, targets, {});
  targets.commit();
  return counts;
}

TargetContents Renderer::read(const TextureRef& target, const Box& box, HeldTargets& held) {
  const TexelFormat format = target->format();
  const Size size{box.width(), box.height()};
  FrameTargets targets(recorder_, &held, true);
  GpuImage* image = &targets.filled(target);
  Box pixels = box;
  if (target->samples() > 1) {
    GpuImage& resolved = recorder_.take_image({image->shape().format, size});
    pixels = clip_box(size);
    copy_pixels(recorder_, *image, resolved, {pixels, box.left, box.top}, copied_planes({target}));
    recorder_.give_back(resolved);
    image = &resolved;
  }
  recorder_.run(statistics_);
  targets.commit();

  TargetContents contents;
  if (is_8_bit(format)) {
    read_back(*image, pixels, contents.color);
  } else if (is_color(format)) {
    std::vector<std::uint32_t> words(size.area() * texel_words(format));
    read_words(*image, pixels, words);
    contents.texels = {format, size, std::move(words)};
  } else {
    read_depth(*image, format, pixels, contents.depth);
    contents.stencil = StencilImage::uninitialized(size);
    std::memcpy(
        contents.stencil.pixels().data(),
        recorder_.read_back(*image, VK_IMAGE_ASPECT_STENCIL_BIT, pixels, size.area(), statistics_),
        size.area());
  }
  return contents;
}

DrawCounts Renderer::run(const Frame& frame, FrameTargets& targets,
                         std::span<const TextureRef> read) {
  const Stopwatch stopwatch;
  recorder_.next_frame();
  statistics_ = {.upload_ms = textures_.update(textures_of(frame)),
                 .textures = textures_.texture_count(),
                 .texture_arrays = textures_.array_count()};
  const Geometry geometry = gatherer_.gather(frame, textures_, recorder_);
  PassRunner runner(recorder_, programs_, geometry, textures_, targets);
  for (const FramePass& pass : frame.passes()) {
    runner.run(pass);
    statistics_.samples = std::max(statistics_.samples, first_target(pass.pass)->samples());
  }
  for (const TextureRef& target : read) targets.filled(target);
  statistics_.batches = runner.draw_calls();
  statistics_.prepare_ms = std::max(stopwatch.milliseconds() - statistics_.upload_ms, 0.0);
  return {geometry.dropped, recorder_.run(statistics_)};
}

template <typename Pixel>
void Renderer::read_back(const GpuImage& image, const Box& box, BasicImage<Pixel>& picture) {
  static_assert(sizeof(Pixel) == sizeof(std::uint32_t));
  const Size size{box.width(), box.height()};
  if (picture.size() != size) picture = BasicImage<Pixel>::uninitialized(size);
  read_words(image, box, {reinterpret_cast<std::uint32_t*>(picture.pixels().data()), size.area()});
}

void Renderer::read_words(const GpuImage& image, const Box& box, std::span<std::uint32_t> words) {
  const VkFormat format = image.shape().format;
  const std::byte* bytes = recorder_.read_back(image, first_aspect(format), box,
                                               words.size() * word_bytes(format), statistics_);
  const Stopwatch stopwatch;
  constexpr std::size_t words_in_task = 1 << 18;
  threads_.for_each((words.size() - 1) / words_in_task + 1, [&](std::size_t task, int /*worker*/) {
    const std::size_t first = task * words_in_task;
    from_gpu(format, bytes + first * word_bytes(format),
             words.subspan(first, std::min(words_in_task, words.size() - first)));
  });
  statistics_.read_back_ms += stopwatch.milliseconds();
}

// Beside a stencil value, 16-bit depth is held as a float.
void Renderer::read_depth(const GpuImage& image, TexelFormat format, const Box& box,
                          DepthImage& depth) {
  read_back(image, box, depth);
  if (format != TexelFormat::depth16) return;
  for (float& value : depth.pixels()) {
    value = std::bit_cast<float>(
        program::encode_texel(format, {std::bit_cast<std::uint32_t>(value)})[0]);
  }
}

}  // namespace touchstone::vulkan
