// Counts a frame's triangles before time or memory is spent on them.
#pragma once

#include <cstdint>

#include "touchstone/limits.hpp"

namespace touchstone::pipeline {

/// For one thread. Each function throws Error once its total passes the limit.
class Tally {
 public:
  explicit Tally(const Limits& limits) : limit_(limits.triangles) {}

  /// Culled ones too.
  void add_drawn(std::uint64_t triangles);
  /// Of shadow casters.
  void add_cast(std::uint64_t triangles);
  /// These take five times the memory of others, so they get a fifth of the limit.
  void add_sorted(std::uint64_t triangles);

 private:
  std::uint64_t limit_;
  std::uint64_t drawn_ = 0;
  std::uint64_t cast_ = 0;
  std::uint64_t sorted_ = 0;
};

}  // namespace touchstone::pipeline
