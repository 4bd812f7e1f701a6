#include "vulkan/passes/joined_draws.hpp"

#include <fmt/core.h>

#include "core/invariant.hpp"
#include "core/state_tables.hpp"
#include "touchstone/error.hpp"
#include "vulkan/passes/frame_targets.hpp"
#include "vulkan/triangles/triangle_list.hpp"

namespace touchstone::vulkan {
namespace {

void check_support(const Gpu& gpu, const RenderPass& pass, const DrawState& state,
                   const ResolvedState& resolved) {
  using F = VkPhysicalDeviceFeatures;
  if (state.pipeline.logic_op != VK_LOGIC_OP_COPY) gpu.require(&F::logicOp, "logic_op", "logicOp");
  if (state.counted) gpu.require(&F::occlusionQueryPrecise, "counted", "occlusionQueryPrecise");
  if ((state.pipeline.features & feature::second_color) != 0) {
    gpu.require(&F::dualSrcBlend, "blending by a second color", "dualSrcBlend");
    gpu.check_limit("color target with a second color", 1 + pass.more_colors.size(), 1);
  }
  if (!gpu.adapter().portability) return;
  gpu.require(state.dynamic.front == state.dynamic.back ||
                  gpu.has(&PortabilityFeatures::separateStencilMaskRef),
              "a stencil_back with its own reference or masks", "feature separateStencilMaskRef");
  for (const BlendFactor factor : {resolved.color_blend.source, resolved.color_blend.destination}) {
    gpu.require(term(factor).operand != BlendOperand::constant_alpha ||
                    gpu.has(&PortabilityFeatures::constantAlphaColorBlendFactors),
                "blending by the constant's alpha", "feature constantAlphaColorBlendFactors");
  }
}

// What a draw's fragment shader reads. A draw without one has neither.
struct Reading {
  std::optional<FixedBindings> fixed{};
  BoundProgram program{};

  friend bool operator==(const Reading&, const Reading&) = default;
};

class Joiner {
 public:
  Joiner(const FramePass& pass, const DrawSources& sources)
      : pass_(pass),
        sources_(sources),
        gpu_(sources.recorder.gpu()),
        samples_(first_target(pass.pass)->samples()),
        is_layered_(!gpu_.has_samples(samples_)) {}

  void add(const Clear& clear) {
    ClearOperation operation{{.depth = clear.depth, .stencil = clear.stencil},
                             clip_box(pass_.size, clear.rect)};
    for (std::size_t i = 0; i < max_color_targets && clear.color; ++i) {
      const Texture* target = color_target(pass_.pass, i);
      if (target != nullptr) operation.values.colors[i] = clear_color(clear, target->format());
    }
    if (operation.box.empty()) return;
    close();
    operations_.emplace_back(operation);
  }

  void add(const Draw& draw, std::size_t first_index, std::size_t index_count) {
    Reading reading{.program = draw.program};
    if (runs_fixed_stages(draw, pass_.pass)) reading.fixed.emplace(draw.state, sources_.find);
    const DrawState state = resolve(draw, reading);
    if (state.scissor.empty()) return;
    if (open_ && open_->first_index + open_->index_count == first_index && open_->state == state &&
        (reading.fixed ? reading_.fixed->join(*reading.fixed) : reading == reading_)) {
      open_->index_count += index_count;
      return;
    }
    close();
    open_ = {.state = state, .first_index = first_index, .index_count = index_count};
    reading_ = std::move(reading);
    // At once, so that an error names this draw. A program's bindings do not change by joining.
    if (draw.program) bind();
  }

  std::vector<PassOperation> finish() {
    close();
    return std::move(operations_);
  }

 private:
  [[nodiscard]] DrawState resolve(const Draw& draw, const Reading& reading) const {
    const State& given = draw.state;
    const ResolvedState resolved(given, pass_.pass.color != nullptr);
    GpuProgram* program = draw.program ? &sources_.programs.get(draw.program.program()) : nullptr;
    DrawState state{.pipeline = pipeline_state(given, resolved,
                                               program != nullptr ? program->outputs() : Outputs{}),
                    .dynamic = dynamic_state(given, resolved, pass_.pass),
                    .scissor = clip_box(pass_.size, given.scissor),
                    .alpha_test = resolved.alpha_test,
                    .centered_samples = given.centered_samples && samples_ > 1,
                    .counted = given.counted};
    check_support(gpu_, pass_.pass, state, resolved);
    PipelineState& pipeline = state.pipeline;
    if (state.alpha_test) pipeline.features |= feature::alpha_test;
    if (is_layered_ || state.centered_samples) pipeline.features |= feature::one_sample;
    if (given.scissor && gpu_.misplaces_scissor(samples_))
      pipeline.features |= feature::own_scissor;
    if (samples_ > 1) {
      (is_layered_ ? state.sample_layers : pipeline.sample_mask) = given.sample_mask;
      if (given.alpha_to_coverage) pipeline.features |= feature::alpha_to_coverage;
    }
    const BuiltInShaders& built_in = sources_.recorder.shaders();
    if (program == nullptr) {
      pipeline.shaders = reading.fixed ? &built_in.fixed : &built_in.positions;
      if (reading.fixed) pipeline.features |= reading.fixed->features();
    } else {
      if (!program->has_alpha()) pipeline.features &= ~feature::alpha_to_coverage;
      pipeline.shaders = &program->shaders(pipeline.features);
    }
    return state;
  }

  // Neighbors that read the same share one set.
  void bind() {
    const Shaders& shaders = *open_->state.pipeline.shaders;
    if (&shaders != bound_shaders_ || reading_ != bound_) {
      Descriptors descriptors;
      if (reading_.fixed) descriptors = reading_.fixed->descriptors(sources_.recorder);
      if (reading_.program) descriptors = descriptors_of(reading_.program, sources_);
      bound_set_ = sources_.recorder.make_set(shaders, descriptors);
      bound_shaders_ = &shaders;
      bound_ = reading_;
    }
    open_->set = bound_set_;
  }

  void close() {
    if (!open_) return;
    if (!reading_.program) bind();
    operations_.emplace_back(*std::exchange(open_, std::nullopt));
  }

  const FramePass& pass_;
  const DrawSources& sources_;
  const Gpu& gpu_;
  int samples_;
  bool is_layered_;
  std::vector<PassOperation> operations_;
  std::optional<JoinedDraws> open_;  // That later draws may still join.
  Reading reading_;                  // Of `open_`.
  const Shaders* bound_shaders_ = nullptr;
  Reading bound_;
  VkDescriptorSet bound_set_ = nullptr;
};

}  // namespace

std::vector<PassOperation> join_draws(const FramePass& pass,
                                      std::span<const std::size_t> first_indices,
                                      const DrawSources& sources) {
  Joiner joiner(pass, sources);
  for (std::size_t i = 0; i < pass.commands.size(); ++i) {
    const auto add_draw = [&](const Draw& draw) {
      try {
        const std::size_t first = first_indices[pass.first + i];
        const std::size_t end = first_indices[pass.first + i + 1];
        if (first < end) joiner.add(draw, first, end - first);
      } catch (const Error& error) {
        const std::string program =
            draw.program ? touchstone::name_of(*draw.program.program()) + ": " : "";
        throw Error(fmt::format("draw {}: {}{}", pass.first + i, program, error.what()));
      }
    };
    visit(
        pass.commands[i], add_draw, [&](const Clear& clear) { joiner.add(clear); },
        [](const OverlayMark&) {}, [](const Copy&) { unreachable(); },
        [](const RenderPass&) { unreachable(); });
  }
  return joiner.finish();
}

}  // namespace touchstone::vulkan
