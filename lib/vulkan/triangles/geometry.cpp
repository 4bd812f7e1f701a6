#include "vulkan/triangles/geometry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "core/primitives.hpp"
#include "touchstone/error.hpp"
#include "vulkan/user/device/user_programs.hpp"

namespace touchstone::vulkan {
namespace {

constexpr std::size_t primitives_in_task = 4096;

struct TaskPlan {
  std::vector<PrimitiveRange> ranges;
  std::vector<std::size_t> task_starts;  // Each task's first range, and then the end.
  bool has_surfaces = false;
};

// Large draws are split among tasks, and small ones share one.
TaskPlan plan_tasks(std::span<const Command> commands, const TextureFinder& find,
                    const UserPrograms& user) {
  const auto layer = [&](const TextureRef& texture) {
    return static_cast<std::int16_t>(find(texture).layer);
  };
  TaskPlan plan;
  std::size_t room = 0;
  for (std::size_t command = 0; command < commands.size(); ++command) {
    const auto* draw = std::get_if<Draw>(&commands[command]);
    if (draw == nullptr) continue;
    plan.has_surfaces |= !surface_of(*draw).empty();
    const State& state = draw->state;
    const std::array layers{layer(state.texture),
                            layer(state.stage2 ? state.stage2->texture : nullptr)};
    const bool keeps_uv = user.reads_uv(*draw);
    const std::size_t total = primitive_count(*draw);
    for (std::size_t first = 0; first < total; first += plan.ranges.back().count) {
      if (room == 0) {
        plan.task_starts.push_back(plan.ranges.size());
        room = primitives_in_task;
      }
      plan.ranges.push_back(
          {draw, command, first, std::min(room, total - first), layers, keeps_uv});
      room -= plan.ranges.back().count;
    }
  }
  plan.task_starts.push_back(plan.ranges.size());
  return plan;
}

void check_count(std::string_view what, std::uint64_t count, std::uint64_t most) {
  if (count > most)
    throw Error(fmt::format("the GPU takes at most {} {}, found {}", most, what, count));
}

template <typename Element>
void copy_to(const Staged& staged, std::size_t first, std::span<const Element> elements) {
  std::ranges::copy(std::as_bytes(elements), staged.data + first * sizeof(Element));
}

}  // namespace

Geometry GeometryGatherer::gather(std::span<const Command> commands, const PixelGrid& grid,
                                  const TextureFinder& find, const UserPrograms& user,
                                  Recorder& recorder) {
  const TaskPlan plan = plan_tasks(commands, find, user);
  const std::size_t tasks = plan.task_starts.size() - 1;
  lists_.resize(std::max(lists_.size(), tasks));
  std::vector<std::size_t> index_counts(plan.ranges.size());
  threads_.for_each(tasks, [&](std::size_t task, int /*worker*/) {
    lists_[task].reset(grid, plan.has_surfaces);
    for (std::size_t i = plan.task_starts[task]; i < plan.task_starts[task + 1]; ++i) {
      index_counts[i] = lists_[task].add(plan.ranges[i]);
    }
  });

  Geometry geometry{.index_counts = std::vector<std::size_t>(commands.size())};
  for (std::size_t i = 0; i < plan.ranges.size(); ++i) {
    geometry.index_counts[plan.ranges[i].command] += index_counts[i];
  }
  stage(std::span(lists_).first(tasks), recorder, geometry);
  return geometry;
}

void GeometryGatherer::stage(std::span<const TriangleList> lists, Recorder& recorder,
                             Geometry& geometry) {
  struct Counts {
    std::size_t vertices = 0;
    std::size_t surfaces = 0;
    std::size_t indices = 0;
  };
  const std::uint64_t most_vertices =
      std::uint64_t{recorder.gpu().limits().maxDrawIndexedIndexValue} + 1;
  std::vector<Counts> before;
  std::vector<std::size_t> base_vertices;
  Counts all;
  for (const TriangleList& list : lists) {
    check_count("vertices in a few thousand primitives", list.vertices().size(), most_vertices);
    if (all.vertices + list.vertices().size() - geometry.bases.back().base_vertex > most_vertices) {
      geometry.bases.push_back({all.indices, all.vertices});
    }
    before.push_back(all);
    base_vertices.push_back(geometry.bases.back().base_vertex);
    all.vertices += list.vertices().size();
    all.surfaces += list.surfaces().size();
    all.indices += list.indices().size();
    geometry.dropped += list.dropped();
  }
  if (all.indices == 0) return;
  check_count("indices in a pass", all.indices, std::numeric_limits<std::int32_t>::max());

  const Staged vertices = recorder.stage(all.vertices * sizeof(GpuVertex));
  const Staged indices = recorder.stage(all.indices * sizeof(std::uint32_t));
  const Staged surfaces = all.surfaces > 0 ? recorder.stage(all.surfaces * sizeof(SurfacePoint))
                                           : Staged{.place = recorder.stage_block(SurfacePoint{})};
  threads_.for_each(lists.size(), [&](std::size_t task, int /*worker*/) {
    const Counts& first = before[task];
    copy_to(vertices, first.vertices, lists[task].vertices());
    copy_to(surfaces, first.surfaces, lists[task].surfaces());
    std::ranges::transform(
        lists[task].indices(), reinterpret_cast<std::uint32_t*>(indices.data) + first.indices,
        [shift = u32(first.vertices - base_vertices[task])](std::uint32_t index) {
          return index + shift;
        });
  });
  geometry.vertices = vertices.place;
  geometry.surfaces = surfaces.place;
  geometry.indices = indices.place;
}

}  // namespace touchstone::vulkan
