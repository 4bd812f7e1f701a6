#include "scene/layers/limit_counter.hpp"

#include <fmt/core.h>

#include <string_view>

#include "scene/layers/stage.hpp"
#include "scene/meshes/geometry.hpp"
#include "touchstone/error.hpp"

namespace touchstone::pipeline {
namespace {

void check(std::uint64_t total, std::uint64_t most, std::string_view which) {
  if (total <= most) return;
  throw Error(fmt::format("the scene passes the limit `triangles`: expected at most {}{}, found {}",
                          most, which, total));
}

}  // namespace

void LimitCounter::add_drawn(std::uint64_t triangles) { check(drawn_ += triangles, limit_, ""); }

void LimitCounter::add_cast(std::uint64_t triangles) {
  check(cast_ += triangles, limit_, " that cast shadows");
}

void LimitCounter::add_sorted(std::uint64_t triangles) {
  check(sorted_ += triangles, limit_ / 5, " that are sorted (a fifth of it)");
}

void LimitCounter::add_copy(const Mesh& mesh, bool all_sorted) {
  // An estimate that is the same on every machine.
  constexpr std::uint64_t draw_bytes = 320;
  constexpr std::uint64_t index_bytes = 3 * sizeof(std::uint32_t);
  constexpr std::uint64_t sorting_bytes = 48;
  const std::span<const Group> groups = mesh.groups();
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const std::uint64_t triangles = mesh.geometry().summaries[i].triangles;
    const std::uint64_t passes = pass_count(groups[i].material);
    std::uint64_t vertices =
        groups[i].lean ? 3 * triangles : mesh.geometry().groups[i].sources.size();
    if (all_sorted || !is_opaque(groups[i].material)) {
      vertices += 3 * triangles;
      copy_bytes_ += triangles * sorting_bytes;
    }
    const bool shares_a_draw = groups.size() == 1 && passes == 1 && !all_sorted;
    copy_bytes_ += triangles * index_bytes +
                   passes * (vertices * sizeof(Vertex) + (shares_a_draw ? 0 : draw_bytes));
  }
  if (copy_bytes_ <= copy_limit_) return;
  throw Error(
      fmt::format("the scene's copies pass the limit `model_bytes`: expected those in view to take "
                  "at most {} bytes of memory, found more",
                  copy_limit_));
}

}  // namespace touchstone::pipeline
