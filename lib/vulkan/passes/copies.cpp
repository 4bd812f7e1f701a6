#include "vulkan/passes/copies.hpp"

#include <fmt/core.h>

#include "core/mips.hpp"

namespace touchstone::vulkan {
namespace {

Size size_of(const Box& box) { return {box.width(), box.height()}; }

Box source_of(const CopiedPixels& pixels) {
  const auto& [box, dx, dy] = pixels;
  return {box.left + dx, box.top + dy, box.right + dx, box.bottom + dy};
}

// Vulkan has two structures of these members.
template <typename Region>
Region region_of(const GpuImage& to, const CopiedPixels& pixels) {
  const Box from = source_of(pixels);
  const VkImageSubresourceLayers layers{aspects_of(to.shape().format), 0, 0,
                                        u32(to.sample_layers())};
  return {layers,
          {from.left, from.top, 0},
          layers,
          {pixels.box.left, pixels.box.top, 0},
          extent_of(size_of(from))};
}

// Draws what Vulkan's own commands cannot copy.
class DrawnCopy {
 public:
  DrawnCopy(Recorder& recorder, GpuImage& from, GpuImage& to, const CopiedPixels& pixels)
      : recorder_(recorder), from_(from), to_(to), pixels_(pixels) {}

  void record(PlaneSet planes) {
    for (layer_ = 0; layer_ < to_.sample_layers(); ++layer_) {
      recorder_.begin_pass(Attachments::of(to_, layer_));
      recorder_.set_scissor(pixels_.box);
      if (planes.color) color();
      if (planes.depth) draw("depth", {.depth_write = true});
      if (planes.stencil) stencil();
      recorder_.end_pass();
    }
  }

 private:
  void color() {
    const VkFormat format = to_.shape().format;
    if (!has_integers(format)) return draw("real", {});
    draw(format == VK_FORMAT_R32G32B32A32_SINT ? "signed" : "unsigned", {});
  }

  // A shader cannot write the stencil, but it can discard: so each bit is set by a draw of its own.
  void stencil() {
    recorder_.clear({.stencil = 0}, pixels_.box);
    constexpr StencilState sets{.pass = VK_STENCIL_OP_REPLACE};
    for (std::uint8_t bit = 1; bit != 0; bit = static_cast<std::uint8_t>(bit << 1)) {
      const DynamicState::Face face{.reference = bit, .write_mask = bit};
      recorder_.set_dynamic_state({face, face});
      draw("stencil", {.front = sets, .back = sets}, bit);
    }
  }

  void draw(std::string_view kind, PipelineState state, std::uint32_t stencil_bit = 0) {
    const bool has_samples = from_.gpu_samples() > 1;
    const Shaders& shaders = recorder_.shaders().covering(
        fmt::format("copy_{}_{}", kind, has_samples ? "samples" : "layers"));
    VkImageView view =
        from_.view({.type = has_samples ? VK_IMAGE_VIEW_TYPE_2D : VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                    .stencil = stencil_bit != 0});
    VkDescriptorSet set = recorder_.make_set(shaders, {.images = {recorder_.sampled(view)}});
    state.shaders = &shaders;
    const int samples = from_.shape().samples;
    const bool one_by_one = samples > 1 && to_.shape().samples > 1;
    for (int sample = 0; sample < (one_by_one ? to_.gpu_samples() : 1); ++sample) {
      if (one_by_one) state.sample_mask = 1U << sample;
      recorder_.bind_pipeline(state);
      recorder_.bind_set(set);
      recorder_.push(CopyConstants{.scissor = as_floats(pixels_.box),
                                   .offset = {pixels_.dx, pixels_.dy},
                                   .first = one_by_one ? layer_ + sample : 0,
                                   .count = one_by_one ? 1 : samples,
                                   .bit = stencil_bit});
      recorder_.draw_one_triangle();
    }
  }

  Recorder& recorder_;
  GpuImage& from_;
  GpuImage& to_;
  CopiedPixels pixels_;
  int layer_ = 0;
};

// `from` and `to` have one format, if they differ in their samples and are colors.
void copy_directly(Recorder& recorder, GpuImage& from, GpuImage& to, const CopiedPixels& pixels,
                   PlaneSet planes) {
  const Api& vk = recorder.gpu().vk();
  const ImageShape& source = from.shape();
  const ImageShape& target = to.shape();
  planes.stencil &= has_stencil(target.format);
  if (!planes.color && !planes.depth && !planes.stencil) return;
  const bool takes_all = planes.color || (source.format == target.format && planes.depth &&
                                          planes.stencil == has_stencil(target.format));
  if (takes_all && source.samples == target.samples && from.gpu_samples() == to.gpu_samples()) {
    const auto region = region_of<VkImageCopy>(to, pixels);
    vk.CmdCopyImage(recorder.after_barrier(), from.handle(), image_layout, to.handle(),
                    image_layout, 1, &region);
  } else if (planes.color && from.gpu_samples() > 1 && target.samples == 1 &&
             !has_integers(source.format)) {
    const auto region = region_of<VkImageResolve>(to, pixels);
    vk.CmdResolveImage(recorder.after_barrier(), from.handle(), image_layout, to.handle(),
                       image_layout, 1, &region);
  } else {
    DrawnCopy(recorder, from, to, pixels).record(planes);
  }
}

// Through an image of just those pixels, which `fill` is given.
template <typename Fill>
void copy_through(Recorder& recorder, VkFormat format, const Fill& fill, GpuImage& to,
                  const Box& box, PlaneSet planes) {
  GpuImage& between = recorder.take_image({format, size_of(box)});
  fill(between);
  copy_directly(recorder, between, to, {box, -box.left, -box.top}, planes);
  recorder.give_back(between);
}

}  // namespace

// Bytes go between RGBA8 and its sRGB twin as they are, but samples are mixed in their own format.
void copy_pixels(Recorder& recorder, GpuImage& from, GpuImage& to, const CopiedPixels& pixels,
                 PlaneSet planes) {
  const ImageShape& source = from.shape();
  const ImageShape& target = to.shape();
  if (!planes.color || source.format == target.format || source.samples == target.samples) {
    return copy_directly(recorder, from, to, pixels, planes);
  }
  const Box taken = source_of(pixels);
  const auto fill = [&](GpuImage& between) {
    copy_directly(recorder, from, between, {clip_box(size_of(taken)), taken.left, taken.top},
                  planes);
  };
  copy_through(recorder, source.samples > 1 ? source.format : target.format, fill, to, pixels.box,
               planes);
}

void copy_pixels(Recorder& recorder, const Texture& from, GpuImage& to, const CopiedPixels& pixels,
                 PlaneSet planes) {
  const auto upload = [&](const GpuImage& image, PixelPosition corner = {}) {
    upload_part(recorder, recorder.after_barrier(), from, source_of(pixels), image,
                image.part(0, 0, corner));
  };
  if (planes.color && to.shape().samples == 1) return upload(to, {pixels.box.left, pixels.box.top});
  copy_through(recorder, planes.color ? to.shape().format : format_of(from.format()), upload, to,
               pixels.box, planes);
}

void copy_part(const Gpu& gpu, VkCommandBuffer commands, const GpuImage& from, const GpuImage& to,
               const ImagePart& part) {
  const VkImageCopy copy{
      from.part().layers, {}, part.layers, part.offset, extent_of(from.shape().size)};
  gpu.vk().CmdCopyImage(commands, from.handle(), image_layout, to.handle(), image_layout, 1, &copy);
}

void upload_part(Recorder& recorder, VkCommandBuffer commands, const Texture& from, const Box& box,
                 const GpuImage& to, const ImagePart& part) {
  const VkFormat format = to.shape().format;
  const std::size_t words = texel_words(from.format());
  const std::size_t row_bytes = box.width() * words * word_bytes(format);
  const Staged staged = recorder.stage(row_bytes * box.height());
  for (int row = 0; row < box.height(); ++row) {
    const std::size_t first = Size{from.size().width, box.top + row}.area() + box.left;
    to_gpu(format, from.words(0).subspan(first * words, box.width() * words),
           staged.data + row * row_bytes);
  }
  const VkBufferImageCopy copy{.bufferOffset = staged.place.offset,
                               .imageSubresource = part.layers,
                               .imageOffset = part.offset,
                               .imageExtent = extent_of(size_of(box))};
  recorder.gpu().vk().CmdCopyBufferToImage(commands, staged.place.buffer, to.handle(), image_layout,
                                           1, &copy);
}

GpuImage& layers_as_samples(Recorder& recorder, GpuImage& layers) {
  ImageShape shape = layers.shape();
  shape.use = ImageUse::samples;
  GpuImage& samples = recorder.take_image(shape);
  const bool is_depth = has_depth(shape.format);
  copy_directly(recorder, layers, samples, {clip_box(shape.size)}, {!is_depth, is_depth});
  return samples;
}

GpuImage& depths_as_red(Recorder& recorder, const GpuImage& depths) {
  ImageShape shape = depths.shape();
  shape.format = word_bytes(shape.format) == 2 ? VK_FORMAT_R16_UNORM : VK_FORMAT_R32_SFLOAT;
  GpuImage& red = recorder.take_image(shape);
  const Api& vk = recorder.gpu().vk();
  for (int level = 0; level < shape.levels; ++level, shape.size = halved(shape.size)) {
    const Staged between = recorder.stage(shape.size.area() * shape.layers * sizeof(float));
    VkBufferImageCopy copy{
        .bufferOffset = between.place.offset,
        .imageSubresource = {VK_IMAGE_ASPECT_DEPTH_BIT, u32(level), 0, u32(shape.layers)},
        .imageExtent = extent_of(shape.size)};
    vk.CmdCopyImageToBuffer(recorder.after_barrier(), depths.handle(), image_layout,
                            between.place.buffer, 1, &copy);
    copy.imageSubresource.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT;
    vk.CmdCopyBufferToImage(recorder.after_barrier(), between.place.buffer, red.handle(),
                            image_layout, 1, &copy);
  }
  return red;
}

void make_box_mips(Recorder& recorder, GpuImage& image) {
  for (int level = 1; level < image.shape().levels; ++level) {
    const Shaders& shaders = recorder.shaders().covering("box_mip");
    recorder.begin_pass(Attachments::of(image, 0, level));
    recorder.bind_pipeline({.shaders = &shaders});
    recorder.bind_set(
        recorder.make_set(shaders, {.images = {recorder.sampled(image.slice(0, level - 1))}}));
    recorder.draw_one_triangle();
    recorder.end_pass();
  }
}

}  // namespace touchstone::vulkan
