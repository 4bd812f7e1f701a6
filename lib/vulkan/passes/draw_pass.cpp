#include "vulkan/passes/draw_pass.hpp"

#include <algorithm>
#include <utility>

#include "core/sample_positions.hpp"
#include "core/state_tables.hpp"
#include "vulkan/triangles/viewport_clip.hpp"

namespace touchstone::vulkan {
namespace {

// Binds only what differs from the draw call before.
class OperationRecorder {
 public:
  OperationRecorder(Recorder& recorder, const Attachments& target, const Geometry& geometry)
      : recorder_(recorder), geometry_(geometry), samples_(target.first().gpu_samples()) {
    const int side = recorder.gpu().viewport_side();
    const int half = side / 2;
    const Box viewport = viewport_around(target.size(), side);
    recorder.set_viewport(viewport);
    if (geometry.indices.buffer != nullptr) recorder.bind_indices(geometry.indices);

    const int layers = target.first().sample_layers();
    own_sample_ = sample_offsets(layers)[target.layer];
    placing_ = {.shift = {0.5F - static_cast<float>(viewport.left + half),
                          0.5F - static_cast<float>(viewport.top + half)},
                .to_clip = 2 / static_cast<float>(side),
                .least_alpha = layers == 1 ? -1
                                           : (static_cast<float>(target.layer) + 0.5F) /
                                                 static_cast<float>(layers)};
    sample_bit_ = 1U << target.layer;
  }

  void operator()(const ClearOperation& clear) { recorder_.clear(clear.values, clear.box); }

  void operator()(const JoinedDraws& joined) {
    const DrawState& state = joined.state;
    if ((state.sample_layers & sample_bit_) == 0) return;
    const bool first = last_ == nullptr;
    if (first || state.pipeline != last_->state.pipeline) recorder_.bind_pipeline(state.pipeline);
    if (first || state.dynamic != last_->state.dynamic) recorder_.set_dynamic_state(state.dynamic);
    if (first || state.scissor != last_->state.scissor) recorder_.set_scissor(state.scissor);
    if (first || state.scissor != last_->state.scissor ||
        state.alpha_test != last_->state.alpha_test ||
        state.centered_samples != last_->state.centered_samples) {
      // Where samples are layers, triangles move so that this one lies at its pixel's center.
      push_constants(state, state.centered_samples ? SampleOffset{}
                                                   : SampleOffset{-own_sample_.x, -own_sample_.y});
    }
    if (joined.set != nullptr && (first || joined.set != last_->set))
      recorder_.bind_set(joined.set);
    if (state.centered_samples && samples_ > 1) return draw_each_sample(joined);
    draw(joined.first_index, joined.first_index + joined.index_count, state.counted);
    last_ = &joined;
  }

 private:
  // Triangles move so that their pixel's center lies at the one sample that is drawn.
  void draw_each_sample(const JoinedDraws& joined) {
    for (int sample = 0; sample < samples_; ++sample) {
      PipelineState pipeline = joined.state.pipeline;
      pipeline.sample_mask &= 1U << sample;
      recorder_.bind_pipeline(pipeline);
      push_constants(joined.state, sample_offsets(samples_)[sample]);
      draw(joined.first_index, joined.first_index + joined.index_count, joined.state.counted);
    }
    last_ = nullptr;
  }

  void push_constants(const DrawState& state, SampleOffset move) {
    DrawConstants constants = placing_;
    constants.to_center = {static_cast<float>(move.x) / pixel_steps,
                           static_cast<float>(move.y) / pixel_steps};
    for (int axis = 0; axis < 2; ++axis) constants.shift[axis] += constants.to_center[axis];
    constants.scissor = as_floats(state.scissor);
    if (const std::optional<AlphaTest>& test = state.alpha_test) {
      const Orderings passes = passing(test->compare);
      constants.alpha_reference = test->reference;
      constants.alpha_passes = {static_cast<float>(passes.less), static_cast<float>(passes.equal),
                                static_cast<float>(passes.greater)};
    }
    recorder_.push(constants);
  }

  void draw(std::size_t first, std::size_t end, bool counted) {
    const std::vector<IndexBase>& bases = geometry_.bases;
    for (auto next = std::ranges::upper_bound(bases, first, {}, &IndexBase::first_index);; ++next) {
      if (std::exchange(base_, &next[-1]) != &next[-1]) {
        recorder_.bind_vertices(geometry_.vertices.buffer,
                                geometry_.vertices.offset + base_->first_word * sizeof(float));
      }
      const std::size_t stop = next == bases.end() ? end : std::min(end, next->first_index);
      recorder_.draw_indexed(first, stop - first, counted);
      if (stop == end) return;
      first = stop;
    }
  }

  Recorder& recorder_;
  const Geometry& geometry_;
  int samples_;  // That the GPU knows of.
  SampleOffset own_sample_{};
  DrawConstants placing_;
  std::uint32_t sample_bit_ = 0;
  const JoinedDraws* last_ = nullptr;
  const IndexBase* base_ = nullptr;
};

void add(const ClearValues& later, ClearValues& earlier) {
  for (std::size_t i = 0; i < later.colors.size(); ++i) {
    if (later.colors[i]) earlier.colors[i] = later.colors[i];
  }
  if (later.depth) earlier.depth = later.depth;
  if (later.stencil) earlier.stencil = later.stencil;
}

}  // namespace

std::size_t record_draws(Recorder& recorder, Attachments target, ClearValues opening,
                         const Geometry& geometry, std::span<const PassOperation> operations) {
  // A pass's own first clear is joined with the opening, as each costs as much as a layer.
  const auto* first = operations.empty() ? nullptr : std::get_if<ClearOperation>(&operations[0]);
  if (first != nullptr && first->box == clip_box(target.size())) {
    add(first->values, opening);
    operations = operations.subspan(1);
  }
  for (; target.layer < target.first().sample_layers(); ++target.layer) {
    recorder.begin_pass(target, opening);
    OperationRecorder record(recorder, target, geometry);
    for (const PassOperation& operation : operations) std::visit(record, operation);
    recorder.end_pass();
  }
  return std::ranges::count_if(operations, [](const PassOperation& operation) {
    return std::holds_alternative<JoinedDraws>(operation);
  });
}

}  // namespace touchstone::vulkan
