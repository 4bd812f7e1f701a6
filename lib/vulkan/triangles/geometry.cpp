#include "vulkan/triangles/geometry.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "core/primitives.hpp"

namespace touchstone::vulkan {
namespace {

constexpr std::size_t primitives_in_task = 4096;

struct TaskPlan {
  std::vector<PrimitiveRange> ranges;
  std::vector<std::size_t> task_starts;  // Each task's first range, and then the end.
};

PrimitiveRange range_of(const Draw& draw, const RenderPass& pass, const TextureFinder& find) {
  PrimitiveRange range{.draw = &draw, .is_fixed = runs_fixed_stages(draw, pass)};
  if (!range.is_fixed) {
    range.stride = position_words + (draw.program ? varying_count(*draw.program.program()) : 0);
    return range;
  }
  const auto layer = [&](const TextureRef& texture) {
    return static_cast<std::int16_t>(find(texture).layer);
  };
  const State& state = draw.state;
  range.stride = sizeof(GpuVertex) / sizeof(float);
  range.layers = {layer(state.texture), layer(state.stage2 ? state.stage2->texture : nullptr)};
  return range;
}

// Large draws are split among tasks, and small ones share one.
TaskPlan plan_tasks(const FramePass& pass, const TextureFinder& find) {
  TaskPlan plan;
  std::size_t room = 0;
  for (std::size_t command = 0; command < pass.commands.size(); ++command) {
    const auto* draw = std::get_if<Draw>(&pass.commands[command]);
    if (draw == nullptr) continue;
    PrimitiveRange range = range_of(*draw, pass.pass, find);
    range.command = command;
    const std::size_t total = primitive_count(*draw);
    for (; range.first < total; range.first += range.count) {
      if (room == 0) {
        plan.task_starts.push_back(plan.ranges.size());
        room = primitives_in_task;
      }
      range.count = std::min(room, total - range.first);
      plan.ranges.push_back(range);
      room -= range.count;
    }
  }
  plan.task_starts.push_back(plan.ranges.size());
  return plan;
}

// A stretch of a list, and where it goes in the buffers.
struct Placed {
  std::span<const float> words;
  std::span<const std::uint32_t> indices;
  std::size_t first_word;
  std::size_t first_index;
  std::uint32_t first_vertex;  // Counted from its IndexBase.
};

}  // namespace

Geometry GeometryGatherer::gather(const FramePass& pass, const PixelGrid& grid,
                                  const TextureFinder& find, Recorder& recorder) {
  const TaskPlan plan = plan_tasks(pass, find);
  const std::size_t tasks = plan.task_starts.size() - 1;
  lists_.resize(std::max(lists_.size(), tasks));
  std::vector<std::size_t> index_counts(plan.ranges.size());
  threads_.for_each(tasks, [&](std::size_t task, int /*worker*/) {
    lists_[task].reset(grid);
    for (std::size_t i = plan.task_starts[task]; i < plan.task_starts[task + 1]; ++i) {
      index_counts[i] = lists_[task].add(plan.ranges[i]);
    }
  });

  Geometry geometry{.index_counts = std::vector<std::size_t>(pass.commands.size())};
  for (std::size_t i = 0; i < plan.ranges.size(); ++i) {
    geometry.index_counts[plan.ranges[i].command] += index_counts[i];
  }
  stage(std::span(lists_).first(tasks), recorder, geometry);
  return geometry;
}

void GeometryGatherer::stage(std::span<const TriangleList> lists, Recorder& recorder,
                             Geometry& geometry) {
  const Gpu& gpu = recorder.gpu();
  const std::uint64_t most_vertices = std::uint64_t{gpu.limits().maxDrawIndexedIndexValue} + 1;
  std::vector<Placed> placed;
  std::size_t words = 0;
  std::size_t indices = 0;
  std::size_t stride = 0;  // Of the last base, like the next.
  std::size_t vertices = 0;
  for (const TriangleList& list : lists) {
    geometry.dropped += list.dropped();
    const auto stretches = list.stretches();
    const TriangleList::Stretch end{0, list.words().size(), list.indices().size()};
    for (std::size_t i = 0; i < stretches.size(); ++i) {
      const TriangleList::Stretch& from = stretches[i];
      const TriangleList::Stretch& to = i + 1 < stretches.size() ? stretches[i + 1] : end;
      if (from.first_index == to.first_index) continue;
      const std::size_t count = (to.first_word - from.first_word) / from.stride;
      gpu.check_limit("vertices in a few thousand primitives", count, most_vertices);
      if (std::exchange(stride, from.stride) != from.stride || vertices + count > most_vertices) {
        geometry.bases.push_back({indices, words});
        vertices = 0;
      }
      placed.push_back({list.words().subspan(from.first_word, count * stride),
                        list.indices().subspan(from.first_index, to.first_index - from.first_index),
                        words, indices, u32(vertices)});
      words += placed.back().words.size();
      indices += placed.back().indices.size();
      vertices += count;
    }
  }
  if (indices == 0) return;
  gpu.check_limit("indices in a pass", indices, std::numeric_limits<std::int32_t>::max());

  const Staged staged_words = recorder.stage(words * sizeof(float));
  const Staged staged_indices = recorder.stage(indices * sizeof(std::uint32_t));
  threads_.for_each(placed.size(), [&](std::size_t task, int /*worker*/) {
    const Placed& each = placed[task];
    std::memcpy(staged_words.data + each.first_word * sizeof(float), each.words.data(),
                each.words.size_bytes());
    std::ranges::transform(
        each.indices, reinterpret_cast<std::uint32_t*>(staged_indices.data) + each.first_index,
        [shift = each.first_vertex](std::uint32_t index) { return index + shift; });
  });
  geometry.vertices = staged_words.place;
  geometry.indices = staged_indices.place;
}

}  // namespace touchstone::vulkan
