#include "formats/models/model_budget.hpp"

#include <fmt/core.h>

#include <string_view>

#include "touchstone/error.hpp"
#include "touchstone/vertex.hpp"

namespace touchstone {
namespace {

// Enough for the densest ordinary mesh: double-sided, with short indices and no normals.
constexpr double memory_per_file_byte = 64;

// In all the copies that are made between the file and the frame.
constexpr std::uint64_t material_bytes = 4096;
constexpr std::uint64_t primitive_bytes = 2560;
constexpr std::uint64_t draw_bytes = 1024;
constexpr std::uint64_t vertex_bytes = 32;
constexpr std::uint64_t attribute_bytes = 32;
constexpr std::uint64_t corner_bytes = 24;

void check_count(std::string_view limit, std::uint64_t count, std::uint64_t most) {
  if (count <= most) return;
  throw Error(fmt::format("the model passes the limit `{}`: expected at most {}, found {}", limit,
                          most, count));
}

std::uint64_t sides(const PrimitiveSize& size) {
  return size.double_sided && size.topology == Topology::triangles ? 2 : 1;
}

}  // namespace

void ModelBudget::count_memory(std::uint64_t items, std::uint64_t item_bytes) {
  memory_ += static_cast<double>(items) * static_cast<double>(item_bytes);
  const double allowed = static_cast<double>(limits_.model_bytes) +
                         memory_per_file_byte * static_cast<double>(file_bytes_);
  if (memory_ <= allowed) return;
  throw Error(
      fmt::format("the model passes the limit `model_bytes`: expected it to take at most {} bytes "
                  "of memory beyond {} times the {} of its files, found more",
                  limits_.model_bytes, memory_per_file_byte, file_bytes_));
}

void ModelBudget::count_materials(std::uint64_t materials) {
  count_memory(materials, material_bytes);
}

void ModelBudget::count_triangles(Topology topology, std::uint64_t primitives) {
  triangles_ += topology == Topology::triangles ? primitives : 2 * primitives;
  check_count("triangles", triangles_, limits_.triangles);
}

void ModelBudget::count_stored(const PrimitiveSize& size) {
  count_memory(1, primitive_bytes);
  count_memory(sides(size) * size.vertices, vertex_bytes + size.attributes * attribute_bytes);
  count_memory(sides(size) * size.count, corner_count(size.topology) * corner_bytes);
}

void ModelBudget::count_drawn(const PrimitiveSize& size, std::uint64_t copies) {
  draws_ += copies;
  check_count("draws", draws_, limits_.draws);
  const std::uint64_t index_bytes =
      size.count * corner_count(size.topology) * sizeof(std::uint32_t);
  count_memory(copies, draw_bytes + sides(size) * size.vertices * sizeof(Vertex) + index_bytes);
}

}  // namespace touchstone
