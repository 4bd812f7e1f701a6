#include "software/plan.hpp"

#include <algorithm>

#include "software/shader.hpp"

namespace touchstone::software {
namespace {

bool takes_derivatives(const Shader& shader) {
  const program::Schedule& schedule = shader.bound.program()->schedule;
  return schedule.has_derivatives ||
         std::ranges::any_of(schedule.gradient_users, [&](program::Word user) {
           return shader.textures.reads_gradients(schedule.look_ups[user]);
         });
}

bool has_packed_inputs(const Program& program) {
  const std::vector<program::Port>& inputs = program.interface.inputs;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const bool is_taken = inputs[i].built_in == program::BuiltIn::front_facing ||
                          (inputs[i].built_in == program::BuiltIn::none &&
                           inputs[i].interpolation != program::Interpolation::no_perspective);
    if (!is_taken && program.schedule.inputs[i]) return false;
  }
  return true;
}

bool has_packed_writes(const Shader& shader, const Attachments& attachments) {
  for (std::size_t i = 0; i < max_color_targets; ++i) {
    if (attachments[i] != nullptr && shader.writes[i].blending == Blending::general) return false;
  }
  return true;
}

}  // namespace

Plan::Plan(const Pipeline& pipeline, const Attachments& attachments) {
  const int samples = attachments.samples();
  const State& state = *pipeline.state;
  const ResolvedState& resolved = pipeline.resolved;
  const program::Interface& interface = pipeline.shader->bound.program()->interface;
  bool gives_depth = false;
  std::uint64_t targets = 0;
  for (const program::Port& port : interface.outputs) {
    gives_depth |= port.built_in == program::BuiltIn::frag_depth && !interface.early_fragment_tests;
    rejects |= port.built_in == program::BuiltIn::discarded;
    if (port.built_in == program::BuiltIn::none && port.blend_index == 0)
      targets |= 1U << port.location;
  }
  centered_samples = state.centered_samples;
  to_coverage = state.alpha_to_coverage && samples > 1;
  sample_mask = samples > 1 ? state.sample_mask : 1;
  rejects |= resolved.alpha_test || to_coverage;
  const bool decides = rejects || gives_depth || pipeline.observed;
  shades = decides || resolved.shades;
  uses_depth = resolved.uses_depth;
  writes_depth = state.depth_write;
  is_simple = samples == 1 && !resolved.uses_stencil && !state.counted && !pipeline.observed &&
              attachments[depth_attachment]->layout.format == TexelFormat::depth32f;
  if (shades && !decides && samples == 1 && pipeline.blend == BlendKind::off && !state.logic_op &&
      state.targets == TargetBits{}) {
    opaque_signature = targets << 32 | static_cast<std::uint32_t>(resolved.write_mask);
  }
  needs_quads = pipeline.observed ? program::needs_quads(*pipeline.shader->bound.program())
                                  : takes_derivatives(*pipeline.shader);
  may_pack = is_simple && !decides && pipeline.figure != Figure::line &&
             (!shades || (pipeline.program != nullptr && !state.logic_op &&
                          has_packed_inputs(*pipeline.program->program()) &&
                          has_packed_writes(*pipeline.shader, attachments)));
  if (!decides || interface.early_fragment_tests) return;
  // Writes that are still to come can only make these comparisons harder to pass.
  const bool stays_hidden = !state.depth_write || state.depth_test != Compare::not_equal;
  const bool may_go_first = stays_hidden && state.depth_test != Compare::always && !gives_depth &&
                            !resolved.uses_stencil && !pipeline.observed;
  testing = may_go_first ? Testing::twice : Testing::late;
  // A test that has nothing to write or count need not be made again.
  has_late_depths = uses_depth && !(may_go_first && is_simple && !writes_depth);
}

}  // namespace touchstone::software
