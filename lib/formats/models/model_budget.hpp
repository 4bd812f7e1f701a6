// Holds a model to its limits before memory is taken for it. Nodes, instances and primitives may
// use the same data any number of times, so a small file can ask for any amount.
#pragma once

#include <cstdint>

#include "model/asset/primitives.hpp"
#include "touchstone/limits.hpp"

namespace touchstone {

/// Each call that counts throws Error, without a place, once past a limit. Memory is an estimate,
/// which is the same on every machine.
class ModelBudget {
 public:
  explicit ModelBudget(const Limits& limits) : limits_(limits) {}

  /// Allows memory in proportion to a file of the model's.
  void add_file(std::uint64_t bytes) { file_bytes_ += bytes; }

  void count_memory(std::uint64_t items, std::uint64_t item_bytes);
  void count_materials(std::uint64_t materials);
  void count_triangles(Topology topology, std::uint64_t primitives);
  /// The memory of a primitive in one mesh.
  void count_stored(const PrimitiveSize& size);
  /// The draws of a primitive, and their memory in a frame.
  void count_drawn(const PrimitiveSize& size, std::uint64_t copies);

 private:
  Limits limits_;
  std::uint64_t file_bytes_ = 0;
  double memory_ = 0;  // Exact up to 2^53, and it cannot overflow.
  std::uint64_t triangles_ = 0;
  std::uint64_t draws_ = 0;
};

}  // namespace touchstone
