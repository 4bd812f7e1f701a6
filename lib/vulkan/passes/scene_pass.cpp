#include "vulkan/passes/scene_pass.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/invariant.hpp"
#include "core/portable_math.hpp"
#include "vulkan/looks/shadow_pass.hpp"
#include "vulkan/triangles/viewport_clip.hpp"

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

Sampling sampling_for(FilterMode mode) {
  switch (mode) {
    case FilterMode::point:
      return Sampling::point;
    case FilterMode::trilinear:
      return Sampling::trilinear;
    case FilterMode::bilinear:
    case FilterMode::general:
      return Sampling::bilinear;
  }
  unreachable();
}

// Binds only what differs from the draw call before.
class OperationRecorder {
 public:
  OperationRecorder(Recorder& recorder, const ScenePass& pass, const Geometry& geometry)
      : recorder_(recorder), pass_(pass), geometry_(geometry) {}

  void bind_geometry() {
    recorder_.bind_vertices(0, geometry_.vertices);
    recorder_.bind_vertices(1, geometry_.surfaces);
    recorder_.bind_indices(geometry_.indices);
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

  void operator()(const JoinedDraws& joined) {
    const DrawState& state = joined.state;
    const bool first = last_ == nullptr;
    if (first || state.pipeline != last_->state.pipeline) recorder_.bind_pipeline(state.pipeline);
    if (first || state.dynamic != last_->state.dynamic) recorder_.set_dynamic_state(state.dynamic);
    if (first || state.scissor != last_->state.scissor) {
      recorder_.set_scissor(scaled(state.scissor));
    }
    if (first || block_of(joined) != block_of(*last_) ||
        state.functions != last_->state.functions) {
      bind_blocks(joined);
    }
    if (first || joined.color != last_->color || state.stage2 != last_->state.stage2 ||
        state.maps != last_->state.maps) {
      bind_textures(joined);
    }
    draw(joined.first_index, joined.first_index + joined.index_count);
    last_ = &joined;
  }

 private:
  void draw(std::size_t first, std::size_t end) {
    const std::vector<IndexBase>& bases = geometry_.bases;
    for (auto next = std::ranges::upper_bound(bases, first, {}, &IndexBase::first_index);; ++next) {
      const std::size_t stop = next == bases.end() ? end : std::min(end, next->first_index);
      recorder_.draw_indexed(first, stop - first, next[-1].base_vertex);
      if (stop == end) return;
      first = stop;
    }
  }

  [[nodiscard]] Box scaled(const Box& box) const {
    return scaled_box(box, pass_.look.size, pass_.target.size());
  }

  [[nodiscard]] DrawBlock block_of(const JoinedDraws& joined) const {
    DrawBlock block = joined.state.block;
    const TextureBinding color = joined.color.value_or(TextureBinding{});
    block.filters = {color.mode, joined.state.stage2.mode};
    block.general_filters = {color.general, joined.state.stage2.general};
    block.target_size = as_floats(pass_.target.size());
    return block;
  }

  void bind_blocks(const JoinedDraws& joined) {
    const Surroundings& around = pass_.surroundings;
    recorder_.bind_blocks(
        block_set, std::array{recorder_.stage_block(block_of(joined)), around.lights,
                              around.shadows, recorder_.stage_block(joined.state.functions)});
  }

  VkDescriptorImageInfo texture(GpuImage* array, const TextureBinding& as, bool is_color) {
    if (array == nullptr) return recorder_.sampled(pass_.surroundings.blank_array, Sampling::point);
    const LookSettings& settings = pass_.look.settings;
    const bool kept = settings.filtering == Filtering::as_drawn || !look_may_replace(as.mode);
    return recorder_.sampled(array->array(is_color && settings.linear_light),
                             kept ? sampling_for(as.mode) : Sampling::anisotropic, as.address);
  }

  void bind_textures(const JoinedDraws& joined) {
    const TextureBinding color = joined.color.value_or(TextureBinding{});
    const DrawState& state = joined.state;
    const Surroundings& around = pass_.surroundings;
    recorder_.bind_textures(std::array{
        texture(color.array, color, true), recorder_.sampled(around.shadow_maps, Sampling::shadow),
        texture(state.maps[0], color, false), texture(state.maps[1], color, false),
        recorder_.sampled(around.reflection, Sampling::trilinear),
        texture(state.maps[2], color, true), texture(state.stage2.array, state.stage2, false)});
  }

  Recorder& recorder_;
  const ScenePass& pass_;
  const Geometry& geometry_;
  const JoinedDraws* last_ = nullptr;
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

Box scaled_box(const Box& box, Size from, Size to) {
  const auto x = [&](int edge) { return (edge * to.width + from.width / 2) / from.width; };
  const auto y = [&](int edge) { return (edge * to.height + from.height / 2) / from.height; };
  return {x(box.left), y(box.top), x(box.right), y(box.bottom)};
}

std::size_t record_scene_pass(Recorder& recorder, const ScenePass& pass, const Geometry& geometry,
                              std::span<const PassOperation> operations) {
  Clear opening;
  if (pass.has_fresh_color) opening.color = opaque_black;
  if (pass.has_fresh_depth) opening = {.color = opening.color, .depth = 0.F, .stencil = 0};
  // A frame's own first clear is joined with that, as each costs as much as a layer.
  const Clear* first = operations.empty() ? nullptr : std::get_if<Clear>(&operations.front());
  if (first != nullptr && clip_box(pass.look.size, first->rect) == clip_box(pass.look.size)) {
    if (first->color) opening.color = first->color;
    if (first->depth) opening.depth = first->depth;
    if (first->stencil) opening.stencil = first->stencil;
    operations = operations.subspan(1);
  }
  const VkFormat depth = pass.target.format().depth;
  const bool clears_all = opening.color && (opening.depth || !has_depth(depth)) &&
                          (opening.stencil || !has_stencil(depth));
  recorder.begin_pass(pass.target, clears_all ? InitialContents::cleared : InitialContents::kept,
                      opening);
  OperationRecorder record(recorder, pass, geometry);
  if (!clears_all) record(opening);
  if (geometry.indices.buffer != nullptr) record.bind_geometry();
  for (const PassOperation& operation : operations) std::visit(record, operation);
  recorder.end_pass();
  return std::ranges::count_if(operations, [](const PassOperation& operation) {
    return std::holds_alternative<JoinedDraws>(operation);
  });
}

}  // namespace touchstone::vulkan
