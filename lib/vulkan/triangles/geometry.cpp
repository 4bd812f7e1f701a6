#include "vulkan/triangles/geometry.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>

#include "core/primitives.hpp"
#include "touchstone/profile.hpp"
#include "vulkan/triangles/viewport_clip.hpp"

namespace touchstone::vulkan {
namespace {

constexpr std::size_t primitives_in_task = 2048;

// Where a triangle's corners may lie. Lavapipe loses pixels of some triangles whose edges run for
// about 8,000 pixels, so there it ends just past the guard band of the device's profile.
Box uncut_area(const Gpu& gpu, Size target) {
  const Box viewport = viewport_around(target, gpu.viewport_side());
  if (!gpu.adapter().is_lavapipe) return viewport;
  static const int band = static_cast<int>(built_in_profile("vulkan").value().guard_band) + 1;
  return intersect(viewport, {-band, -band, target.width + band, target.height + band});
}

struct TaskPlan {
  std::vector<PixelGrid> grids;  // For each pass.
  std::vector<PrimitiveRange> ranges;
  std::vector<std::size_t> task_starts;  // Each task's first range, and then the end.
};

PrimitiveRange range_of(const Draw& draw, const RenderPass& pass, const TextureStore& textures) {
  PrimitiveRange range{.draw = &draw, .is_fixed = runs_fixed_stages(draw, pass)};
  if (!range.is_fixed) {
    range.stride = position_words + (draw.program ? varying_count(*draw.program.program()) : 0);
    return range;
  }
  const auto layer = [&](const TextureRef& texture) {
    const TexturePlace otherwise{.layer = texture ? 0 : -1};  // A target is alone in its image.
    return static_cast<std::int16_t>(textures.find(texture).value_or(otherwise).layer);
  };
  const State& state = draw.state;
  range.stride = sizeof(GpuVertex) / sizeof(float);
  range.layers = {layer(state.texture), layer(state.stage2 ? state.stage2->texture : nullptr)};
  return range;
}

// Large draws are split among tasks, and small ones share one.
TaskPlan plan_tasks(const Gpu& gpu, const Frame& frame, const TextureStore& textures) {
  TaskPlan plan;
  std::size_t room = 0;
  const auto add = [&](PrimitiveRange range) {
    for (const std::size_t total = primitive_count(*range.draw); range.first < total;
         range.first += range.count) {
      if (room == 0) {
        plan.task_starts.push_back(plan.ranges.size());
        room = primitives_in_task;
      }
      range.count = std::min(room, total - range.first);
      plan.ranges.push_back(range);
      room -= range.count;
    }
  };
  plan.grids.reserve(frame.passes().size());  // Ranges point to them.
  for (const FramePass& pass : frame.passes()) {
    plan.grids.push_back({clip_box(pass.size), uncut_area(gpu, pass.size), gpu.subpixel_bits()});
    for (std::size_t i = 0; i < pass.commands.size(); ++i) {
      const auto* draw = std::get_if<Draw>(&pass.commands[i]);
      if (draw == nullptr) continue;
      PrimitiveRange range = range_of(*draw, pass.pass, textures);
      range.grid = &plan.grids.back();
      range.command = pass.first + i;
      add(range);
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

Geometry GeometryGatherer::gather(const Frame& frame, const TextureStore& textures,
                                  Recorder& recorder) {
  const TaskPlan plan = plan_tasks(recorder.gpu(), frame, textures);
  const std::size_t tasks = plan.task_starts.size() - 1;
  lists_.resize(std::max(lists_.size(), tasks));
  std::vector<std::size_t> index_counts(plan.ranges.size());
  threads_.for_each(tasks, [&](std::size_t task, int /*worker*/) {
    lists_[task].reset();
    for (std::size_t i = plan.task_starts[task]; i < plan.task_starts[task + 1]; ++i) {
      index_counts[i] = lists_[task].add(plan.ranges[i]);
    }
  });

  Geometry geometry{.first_indices = std::vector<std::size_t>(frame.commands().size() + 1)};
  std::vector<std::size_t>& firsts = geometry.first_indices;
  for (std::size_t i = 0; i < plan.ranges.size(); ++i) {
    firsts[plan.ranges[i].command + 1] += index_counts[i];
  }
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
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
  gpu.check_limit("indices in a frame", indices, std::numeric_limits<std::int32_t>::max());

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
