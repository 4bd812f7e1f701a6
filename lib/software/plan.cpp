#include "software/plan.hpp"

#include "software/shader.hpp"

namespace touchstone::software {

Plan::Plan(const Pipeline& pipeline, const Tile& tile) {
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
  to_coverage = state.alpha_to_coverage && tile.samples > 1;
  sample_mask = tile.samples > 1 ? state.sample_mask : 1;
  rejects |= resolved.alpha_test || to_coverage;
  const bool decides = rejects || gives_depth || pipeline.observed;
  shades = decides || resolved.shades;
  uses_depth = resolved.uses_depth;
  writes_depth = state.depth_write;
  is_simple = tile.samples == 1 && !resolved.uses_stencil && !state.counted && !pipeline.observed &&
              tile.attachments[depth_attachment].format == TexelFormat::depth32f;
  if (shades && !decides && tile.samples == 1 && pipeline.blend == BlendKind::off &&
      !state.logic_op && state.targets == TargetBits{}) {
    opaque_signature = targets << 32 | static_cast<std::uint32_t>(resolved.write_mask);
  }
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
