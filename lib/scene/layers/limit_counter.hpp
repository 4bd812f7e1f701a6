// Counts a frame's triangles and copies before time or memory is spent on them.
#pragma once

#include <cstdint>

#include "touchstone/limits.hpp"
#include "touchstone/mesh.hpp"

namespace touchstone::pipeline {

/// For one thread. Each function throws Error once its total passes the limit.
class LimitCounter {
 public:
  explicit LimitCounter(const Limits& limits)
      : limit_(limits.triangles), copy_limit_(limits.model_bytes) {}

  /// Culled ones too.
  void add_drawn(std::uint64_t triangles);
  /// Of shadow casters.
  void add_cast(std::uint64_t triangles);
  /// These take five times the memory of others, so they get a fifth of the limit.
  void add_sorted(std::uint64_t triangles);
  /// Of a copy that is in view, the memory that it would take in the frame if none of it were
  /// culled. `all_sorted` is whether even its opaque groups are.
  void add_copy(const Mesh& mesh, bool all_sorted);

 private:
  std::uint64_t limit_;
  std::uint64_t copy_limit_;
  std::uint64_t copy_bytes_ = 0;
  std::uint64_t drawn_ = 0;
  std::uint64_t cast_ = 0;
  std::uint64_t sorted_ = 0;
};

}  // namespace touchstone::pipeline
