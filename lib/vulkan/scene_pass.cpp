#include "vulkan/scene_pass.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/portable_math.hpp"
#include "vulkan/shadow_pass.hpp"
#include "vulkan/viewport_clip.hpp"

namespace touchstone::vulkan {
namespace {

LightBlock::Light packed(const PixelLight& light, bool linear_light) {
  LightBlock::Light out{.vector = light.vector,
                        .kind = u32(light.kind),
                        .color = light.color,
                        .intensity = light.intensity,
                        .reach = std::max(light.intensity * light.range, 0.F),
                        .mask = light.mask};
  const float length = std::hypot(light.vector[0], light.vector[1], light.vector[2]);
  for (std::size_t i = 0; i < 3; ++i) {
    if (light.kind != PixelLightKind::point && length > 0) out.vector[i] /= length;
    if (linear_light) out.color[i] = static_cast<float>(portable::srgb_decode(light.color[i]));
  }
  return out;
}

Sampling sampling(const Filter& filter) {
  if (filter == Filter::point) return Sampling::point;
  return filter.mip == MipFilter::linear ? Sampling::trilinear : Sampling::bilinear;
}

// Binds only what differs from the batch before.
class StepRecorder {
 public:
  StepRecorder(Recorder& recorder, const ScenePass& pass) : recorder_(recorder), pass_(pass) {}

  void bind(const Geometry& geometry) {
    recorder_.bind_vertices(0, geometry.vertices);
    recorder_.bind_vertices(1, geometry.surfaces);
    recorder_.bind_indices(geometry.indices);
    const Size size = pass_.look.size;
    const int side = recorder_.gpu().viewport_side();
    const Box viewport = viewport_around(size, side);
    const float x = as_floats(pass_.target.size())[0] / as_floats(size)[0];
    const float y = as_floats(pass_.target.size())[1] / as_floats(size)[1];
    recorder_.set_viewport({x * static_cast<float>(viewport.left),
                            y * static_cast<float>(viewport.top), x * static_cast<float>(side),
                            y * static_cast<float>(side), 0, 1});
    const TargetBlock target{as_floats(size), 2 / static_cast<float>(side)};
    recorder_.bind_blocks(vertex_block_set, std::array{recorder_.stage_block(target)});
  }

  void operator()(const Clear& clear) {
    const Box box = scaled(clip_box(pass_.look.size, clear.rect));
    if (!box.empty()) recorder_.clear(clear, box);
  }

  void operator()(const Batch& batch) {
    const BatchState& state = batch.state;
    const bool first = last_ == nullptr;
    if (first || state.pipeline != last_->state.pipeline) recorder_.bind_pipeline(state.pipeline);
    if (first || state.scissor != last_->state.scissor) {
      recorder_.set_scissor(scaled(state.scissor));
    }
    if (first || block_of(batch) != block_of(*last_) || state.functions != last_->state.functions) {
      bind_blocks(batch);
    }
    if (first || batch.color != last_->color || state.stage2 != last_->state.stage2 ||
        state.maps != last_->state.maps) {
      bind_textures(batch);
    }
    recorder_.draw_indexed(batch.first_index, batch.index_count);
    last_ = &batch;
  }

 private:
  // From the frame's pixels to the target's.
  [[nodiscard]] Box scaled(const Box& box) const {
    const Size from = pass_.look.size;
    const Size to = pass_.target.size();
    const auto x = [&](int edge) { return (edge * to.width + from.width / 2) / from.width; };
    const auto y = [&](int edge) { return (edge * to.height + from.height / 2) / from.height; };
    return {x(box.left), y(box.top), x(box.right), y(box.bottom)};
  }

  [[nodiscard]] DrawBlock block_of(const Batch& batch) const {
    DrawBlock block = batch.state.block;
    block.filters = {u32(sampling(batch.color.value_or(TextureBinding{}).filter)),
                     u32(sampling(batch.state.stage2.filter))};
    block.target_size = as_floats(pass_.target.size());
    return block;
  }

  void bind_blocks(const Batch& batch) {
    const Surroundings& around = pass_.surroundings;
    recorder_.bind_blocks(
        block_set, std::array{recorder_.stage_block(block_of(batch)), around.lights, around.shadows,
                              recorder_.stage_block(batch.state.functions)});
  }

  VkDescriptorImageInfo texture(GpuImage* array, const TextureBinding& as, bool is_color) {
    if (array == nullptr) return recorder_.sampled(pass_.surroundings.blank_array, Sampling::point);
    const LookSettings& settings = pass_.look.settings;
    const bool kept = settings.filtering == Filtering::as_drawn || as.filter == Filter::point;
    return recorder_.sampled(array->array(is_color && settings.linear_light),
                             kept ? sampling(as.filter) : Sampling::anisotropic,
                             as.address);
  }

  void bind_textures(const Batch& batch) {
    const TextureBinding color = batch.color.value_or(TextureBinding{});
    const BatchState& state = batch.state;
    const Surroundings& around = pass_.surroundings;
    recorder_.bind_textures(std::array{
        texture(color.array, color, true), recorder_.sampled(around.shadow_maps, Sampling::shadow),
        texture(state.maps[0], color, false), texture(state.maps[1], color, false),
        recorder_.sampled(around.reflection, Sampling::trilinear),
        texture(state.maps[2], color, true), texture(state.stage2.array, state.stage2, false)});
  }

  Recorder& recorder_;
  const ScenePass& pass_;
  const Batch* last_ = nullptr;
};

}  // namespace

Surroundings blank_surroundings(Recorder& recorder) {
  GpuImage& color = recorder.take_image({.layers = 6, .use = ImageUse::cube});
  return {.lights = recorder.stage_block(LightBlock{}),
          .shadows = recorder.stage_block(ShadowBlock{}),
          .shadow_maps = recorder.take_image({.format = shadow_format(recorder.gpu())}).array(),
          .reflection = color.cube(),
          .blank_array = color.array()};
}

void add_lights(Recorder& recorder, const FrameEnhancements& frame, bool linear_light,
                Surroundings& surroundings) {
  LightBlock block;
  for (const PixelLight& light : frame.lights) {
    block.lights.at(block.count++) = packed(light, linear_light);
    if (light.kind == PixelLightKind::key) block.keys_end = block.count;
  }
  surroundings.lights = recorder.stage_block(block);
}

std::size_t record_scene_pass(Recorder& recorder, const ScenePass& pass, const Geometry& geometry,
                              std::span<const Step> steps) {
  // A frame's own first clear takes the place of the pass's, as each costs as much as a layer.
  const Clear* first = steps.empty() ? nullptr : std::get_if<Clear>(&steps.front());
  if (first != nullptr && pass.start == Start::cleared &&
      clip_box(pass.look.size, first->rect) == clip_box(pass.look.size)) {
    recorder.begin_pass(pass.target, pass.start, {first->color, first->depth});
    steps = steps.subspan(1);
  } else {
    recorder.begin_pass(pass.target, pass.start);
  }
  StepRecorder record(recorder, pass);
  if (geometry.indices.buffer != nullptr) record.bind(geometry);
  for (const Step& step : steps) std::visit(record, step);
  recorder.end_pass();
  return std::ranges::count_if(
      steps, [](const Step& step) { return std::holds_alternative<Batch>(step); });
}

}  // namespace touchstone::vulkan
