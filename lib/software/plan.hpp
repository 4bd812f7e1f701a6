// What a draw's state and program come to together.
#pragma once

#include "software/pipeline.hpp"

namespace touchstone::software {

/// When a fragment takes the depth and stencil tests.
enum class Testing : std::uint8_t {
  early,
  late,
  twice,  ///< Late, but one that would fail the depth test already is not shaded.
};

struct Plan {
  Plan() = default;
  /// The pipeline has a shader.
  Plan(const Pipeline& pipeline, const Attachments& attachments);

  Testing testing = Testing::early;
  bool has_late_depths = false;  ///< Whether fragments need theirs after the program has run.
  unsigned sample_mask = 1;
  bool centered_samples = false;
  bool to_coverage = false;
  bool rejects = false;  ///< Whether outputs decide which samples are kept.
  bool shades = false;
  bool uses_depth = false;
  bool writes_depth = false;
  /// Whether it has one sample and, before shading, at most a plain depth test.
  bool is_simple = false;
  bool needs_quads = false;  ///< Whether it takes derivatives that matter.
  bool may_pack = false;     ///< Whether its small triangles may take the packed layout.
  /// 0 unless the draw is *opaque*: what passes its early tests replaces the same channels of the
  /// same targets. Opaque draws with one signature hide each other.
  std::uint64_t opaque_signature = 0;
};

}  // namespace touchstone::software
