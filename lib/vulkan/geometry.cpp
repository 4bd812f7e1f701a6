#include "vulkan/geometry.hpp"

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

struct Plan {
  std::vector<Piece> pieces;
  std::vector<std::size_t> task_starts;  // Each task's first piece, and then the end.
  bool has_surfaces = false;
};

// Large draws are split among tasks, and small ones share one.
Plan plan_tasks(std::span<const Command> commands, const TextureStore& textures,
                const UserPrograms& user) {
  const auto layer = [&](const TextureRef& texture) {
    return static_cast<std::int16_t>(textures.find(texture).layer);
  };
  Plan plan;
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
    for (std::size_t first = 0; first < total; first += plan.pieces.back().count) {
      if (room == 0) {
        plan.task_starts.push_back(plan.pieces.size());
        room = primitives_in_task;
      }
      plan.pieces.push_back(
          {draw, command, first, std::min(room, total - first), layers, keeps_uv});
      room -= plan.pieces.back().count;
    }
  }
  plan.task_starts.push_back(plan.pieces.size());
  return plan;
}

template <typename Element>
void copy_to(const Staged& staged, std::size_t first, std::span<const Element> elements) {
  std::ranges::copy(std::as_bytes(elements), staged.data + first * sizeof(Element));
}

}  // namespace

Geometry GeometryGatherer::gather(std::span<const Command> commands, const Box& viewport,
                                  const TextureStore& textures, const UserPrograms& user,
                                  Recorder& recorder) {
  const Plan plan = plan_tasks(commands, textures, user);
  const std::size_t tasks = plan.task_starts.size() - 1;
  lists_.resize(std::max(lists_.size(), tasks));
  std::vector<std::size_t> index_counts(plan.pieces.size());
  threads_.for_each(tasks, [&](std::size_t task, int /*worker*/) {
    lists_[task].reset(viewport, plan.has_surfaces);
    for (std::size_t i = plan.task_starts[task]; i < plan.task_starts[task + 1]; ++i) {
      index_counts[i] = lists_[task].add(plan.pieces[i]);
    }
  });

  Geometry geometry{.index_counts = std::vector<std::size_t>(commands.size())};
  for (std::size_t i = 0; i < plan.pieces.size(); ++i) {
    geometry.index_counts[plan.pieces[i].command] += index_counts[i];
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
  std::vector<Counts> before;
  Counts all;
  for (const TriangleList& list : lists) {
    before.push_back(all);
    all.vertices += list.vertices().size();
    all.surfaces += list.surfaces().size();
    all.indices += list.indices().size();
    geometry.dropped += list.dropped();
  }
  if (all.indices == 0) return;
  if (all.indices > std::numeric_limits<std::uint32_t>::max()) {
    throw Error(fmt::format("Vulkan counts indices in 32 bits; the frame has {}", all.indices));
  }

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
        [base = u32(first.vertices)](std::uint32_t index) { return index + base; });
  });
  geometry.vertices = vertices.place;
  geometry.surfaces = surfaces.place;
  geometry.indices = indices.place;
}

}  // namespace touchstone::vulkan
