#include "geometry/vertex_stage.hpp"

#include <algorithm>
#include <atomic>

#include "core/thread_pool.hpp"
#include "geometry/primitive_stage.hpp"
#include "geometry/vertex_inputs.hpp"
#include "program/textures/texture_sampler.hpp"

namespace touchstone::geometry {
namespace {

using program::block_lanes;

// The vertices that a thread takes at a time.
constexpr std::size_t task_size = 8 * block_lanes;

bool has_any(std::span<const Output> outputs) {
  return std::ranges::any_of(outputs, [](const Output& output) { return output.has_value(); });
}

// Room for rows of `each` floats, and for a vector of rows past them. Null unless they are wanted.
template <typename T>
float* rows_in(Slab<T>& slab, bool wanted, std::size_t count, std::size_t each = 1) {
  if (!wanted) return nullptr;
  slab.reserve((count + Slab<T>::slack) * each);
  return reinterpret_cast<float*>(slab.extend(count * each));
}

void give_errors(const VertexErrors& errors, GivenDraw& given) {
  given.varying_errors = errors.varyings();
  given.position_errors = errors.positions();
  given.marks = errors.marks();
}

}  // namespace

/// Where a draw's shaded vertices go. Threads may fill different blocks of it at once.
class VertexStage::Room {
 public:
  Room(const ProgramDraw& draw, Primitive primitive, const VertexOutputs& outputs,
       const ViewVolume& volume, std::size_t count, StageMemory& memory)
      : draw_(draw),
        primitive_(primitive),
        outputs_(outputs),
        volume_(volume),
        memory_(memory),
        arrays_(changes_primitives(draw.state, draw.fragment) ? memory.given : memory.result) {
    const bool has_points =
        primitive == Primitive::points || draw.state.polygon_mode == PolygonMode::points;
    memory.clear();
    projected_ = memory.room_to_project(arrays_, count);
    uv2_ = rows_in(arrays_.uv2, draw.state.stage2 && has_any(outputs.members[3]), count);
    varyings_ = rows_in(arrays_.varyings, true, count, outputs.varyings.size());
    point_sizes_ = rows_in(memory.given_point_sizes, has_points && outputs.point_size, count);
    clip_distances_ =
        rows_in(memory.clip_distances, has_any(outputs.clip_distances), count, max_clip_planes);
  }

  /// Takes `count` lanes of the worker's block, for the vertices from `first` on.
  Outside keep(Worker& worker, std::size_t first, std::size_t count) const {
    const auto column = [&](const Output& output) {
      return output ? worker.block[*output] : nullptr;
    };
    const auto keep_rows = [&](std::span<const Column> columns, float* rows) {
      if (rows != nullptr) kernels_.interleave(columns, count, rows + first * columns.size());
    };
    const auto& [color, specular, uv, uv2] = outputs_.members;
    ShadedColumns columns{.uv = {column(uv[0]), column(uv[1])}};
    std::ranges::transform(outputs_.position, columns.position.begin(), column);
    std::ranges::transform(color, columns.color.begin(), column);
    std::ranges::transform(specular, columns.specular.begin(), column);
    std::ranges::transform(outputs_.clip_distances, columns.clip_distances.begin(), column);
    worker.varyings.resize(outputs_.varyings.size());
    std::ranges::transform(outputs_.varyings, worker.varyings.begin(), column);

    keep_rows(worker.varyings, varyings_);
    keep_rows(std::array{column(uv2[0]), column(uv2[1])}, uv2_);
    keep_rows(std::array{column(outputs_.point_size)}, point_sizes_);
    keep_rows(columns.clip_distances, clip_distances_);
    return kernels_.project_shaded(volume_, columns, count, projected_.from(first));
  }

  [[nodiscard]] GivenDraw as_given(const std::optional<Buffer<std::uint32_t>>& indices,
                                   Outside any_outside) const {
    return {.name = draw_.name,
            .primitive = primitive_,
            .state = draw_.state,
            .program = draw_.fragment,
            .indices = indices,
            .vertices = arrays_.vertices.elements(),
            .uv2 = arrays_.uv2.elements(),
            .varyings = arrays_.varyings.elements(),
            .volume = &volume_,
            .positions = memory_.positions.elements(),
            .outside = memory_.outside.elements(),
            .any_outside = any_outside,
            .starts_result = &arrays_ == &memory_.result,
            .point_sizes = memory_.given_point_sizes.elements(),
            .clip_distances = memory_.clip_distances.elements(),
            .edge_flags = draw_.edge_flags.span(),
            .flat_sources = draw_.flat_sources.span(),
            .smooth_points = draw_.smooth_points,
            .rectangular_lines = draw_.rectangular_lines,
            .joined_lines = draw_.joined_lines};
  }

 private:
  const VertexKernels& kernels_ = vertex_kernels();
  const ProgramDraw& draw_;
  Primitive primitive_;
  const VertexOutputs& outputs_;
  const ViewVolume& volume_;
  StageMemory& memory_;
  VertexArrays& arrays_;
  Projected projected_{};
  float* uv2_ = nullptr;
  float* varyings_ = nullptr;
  float* point_sizes_ = nullptr;
  float* clip_distances_ = nullptr;
};

Draw VertexStage::run(const ProgramDraw& draw, const ViewVolume& volume,
                      const Destination& destination) {
  if (draw.geometry) {
    return run(draw, shade_primitives(draw, destination.most_triangles, destination.makes_marks),
               volume, destination);
  }
  ThreadPool* const threads = destination.threads;
  workers_.resize(threads != nullptr ? threads->threads() : 1);
  VertexInputs inputs(draw);
  link(draw.vertex.program(), draw);
  bind(draw.vertex);
  if (!destination.makes_marks) errors_.reset();
  if (destination.makes_marks) (errors_ ? *errors_ : errors_.emplace()).start(draw.vertex);
  const std::size_t count = inputs.count();
  const Room room(draw, draw.primitive, *outputs_, volume, count, memory_);
  program::TextureSampler sampler(draw.vertex, nullptr);
  std::atomic<Outside> any_outside = 0;
  if (threads == nullptr || errors_ || count < 2 * task_size) {
    any_outside.store(shade(workers_[0], inputs, sampler, room, 0, count),
                      std::memory_order_relaxed);
  } else {
    threads->for_each((count + task_size - 1) / task_size, [&](std::size_t part, int worker) {
      VertexInputs own = inputs;
      any_outside |= shade(workers_[worker], own, sampler, room, part * task_size,
                           std::min((part + 1) * task_size, count));
    });
  }
  GivenDraw given = room.as_given(inputs.indices(), any_outside);
  given.lowest_index = inputs.lowest_index();
  given.instances = draw.instances;
  given.primitive_ids = draw.primitive_ids.span();
  if (errors_) give_errors(*errors_, given);
  return run_primitive_stage(given, destination, memory_);
}

Outside VertexStage::shade(Worker& worker, VertexInputs& inputs, program::Sampler& sampler,
                           const Room& room, std::size_t first, std::size_t end) {
  program::Evaluator& evaluator = worker.evaluator;
  if (!worker.is_started) {
    evaluator.start(*values_);
    worker.block.resize(bound_.program()->interface.outputs.size());
    for (std::size_t i = 0; i < worker.block.size(); ++i) {
      worker.block[i] = evaluator.output(i).data();
    }
    worker.is_started = true;
  }
  Outside any_outside = 0;
  for (; first < end; first += block_lanes) {
    const std::size_t count = std::min(block_lanes, end - first);
    inputs.fill(evaluator, first, count);
    evaluator.run(count, sampler);
    any_outside |= room.keep(worker, first, count);
    if (errors_) errors_->add(inputs, *outputs_, evaluator, count);
  }
  return any_outside;
}

Draw VertexStage::run(const ProgramDraw& draw, ShadedPrimitives shaded, const ViewVolume& volume,
                      const Destination& destination) {
  link(shaded.program, draw);
  const Room room(draw, list_of(shaded.corners), *outputs_, volume, shaded.vertex_count, memory_);
  Worker worker;
  for (std::vector<program::Word>& column : shaded.outputs) {
    column.resize(column.size() + program::lane_group);
    worker.block.push_back(column.data());
  }
  const Outside any_outside = room.keep(worker, 0, shaded.vertex_count);
  const std::optional<Buffer<std::uint32_t>> indices = std::move(shaded.indices);
  GivenDraw given = room.as_given(indices, any_outside);
  given.joined_lines = true;
  if (!draw.geometry) given.primitive_ids = draw.primitive_ids.span();
  if (destination.makes_marks) {
    (errors_ ? *errors_ : errors_.emplace()).take(shaded, *outputs_);
    give_errors(*errors_, given);
  }
  return run_primitive_stage(given, destination, memory_);
}

void VertexStage::link(const ProgramRef& last, const ProgramDraw& draw) {
  const Program* fragment = draw.fragment ? draw.fragment.program().get() : nullptr;
  if (!outputs_ || outputs_->vertex != last || outputs_->fragment.get() != fragment) {
    outputs_ = VertexOutputs(last, draw.fragment ? draw.fragment.program() : nullptr);
  }
}

void VertexStage::bind(const BoundProgram& vertex) {
  if (bound_ == vertex) return;
  values_ = std::make_unique<program::DrawValues>(*vertex.program(), vertex.uniforms().span());
  bound_ = vertex;
  for (Worker& worker : workers_) worker.is_started = false;
}

}  // namespace touchstone::geometry
