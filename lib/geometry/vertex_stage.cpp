#include "geometry/vertex_stage.hpp"

#include <algorithm>
#include <bit>

#include "core/triangles.hpp"
#include "geometry/primitive_stage.hpp"
#include "geometry/vertex_inputs.hpp"
#include "program/textures/texture_sampler.hpp"

namespace touchstone::geometry {
namespace {

using program::Word;

using Lanes = std::array<Word, program::block_lanes>;

constexpr Lanes filled(float value) {
  Lanes lanes{};
  lanes.fill(std::bit_cast<Word>(value));
  return lanes;
}

constexpr Lanes zeros = filled(0);
constexpr Lanes ones = filled(1);

// One output of each lane, as floats.
class OutputLanes {
 public:
  OutputLanes(std::span<const Word* const> block, const Output& output, const Lanes& absent = zeros)
      : words_(output ? block[*output] : absent.data()) {}

  float operator[](std::size_t lane) const { return std::bit_cast<float>(words_[lane]); }

 private:
  const Word* words_;
};

std::uint32_t to_byte(float channel) {
  const float inside = channel > 0 ? std::min(channel, 1.0F) : 0;
  return std::bit_cast<std::uint32_t>(inside * 255 + 0x1.8p23F) & 255;
}

bool has_any(std::span<const Output> outputs) {
  return std::ranges::any_of(outputs, [](const Output& output) { return output.has_value(); });
}

}  // namespace

Draw VertexStage::run(const ProgramDraw& draw, const ViewVolume& volume,
                      const Destination& destination) {
  if (draw.geometry) {
    return run(draw, shade_primitives(draw, destination.most_triangles), volume, destination);
  }
  VertexInputs inputs(draw);
  link(draw.vertex.program(), draw);
  start(draw.vertex);
  make_room(draw.primitive, draw.state, inputs.count());
  if (!destination.makes_marks) errors_.reset();
  if (destination.makes_marks) (errors_ ? *errors_ : errors_.emplace()).start(draw.vertex);
  program::TextureSampler sampler(draw.vertex, nullptr);
  for (std::size_t first = 0; first < inputs.count(); first += program::block_lanes) {
    const std::size_t count = std::min(program::block_lanes, inputs.count() - first);
    inputs.fill(evaluator_, first, count);
    evaluator_.run(count, sampler);
    keep_outputs(first, count);
    if (errors_) errors_->add(inputs, *outputs_, evaluator_, count);
  }
  GivenDraw given = as_given(draw, inputs.per_instance(), inputs.indices(), volume);
  given.instances = draw.instances;
  given.primitive_ids = draw.primitive_ids.span();
  if (errors_) {
    given.varying_errors = errors_->varyings();
    given.position_errors = errors_->positions();
  }
  return run_primitive_stage(given, destination);
}

Draw VertexStage::run(const ProgramDraw& draw, ShadedPrimitives shaded, const ViewVolume& volume,
                      const Destination& destination) {
  link(shaded.program, draw);
  make_room(list_of(shaded.corners), draw.state, shaded.vertex_count);
  block_.resize(shaded.outputs.size());
  for (std::size_t first = 0; first < shaded.vertex_count; first += program::block_lanes) {
    for (std::size_t i = 0; i < block_.size(); ++i) block_[i] = &shaded.outputs[i][first];
    keep_outputs(first, std::min(program::block_lanes, shaded.vertex_count - first));
  }
  const std::optional<Buffer<std::uint32_t>> indices = std::move(shaded.indices);
  GivenDraw given = as_given(draw, shaded.vertex_count, indices, volume);
  given.primitive = list_of(shaded.corners);
  given.joined_lines = true;
  return run_primitive_stage(given, destination);
}

GivenDraw VertexStage::as_given(const ProgramDraw& draw, std::size_t count,
                                const std::optional<Buffer<std::uint32_t>>& indices,
                                const ViewVolume& volume) const {
  return {.name = draw.name,
          .primitive = draw.primitive,
          .state = draw.state,
          .program = draw.fragment,
          .vertices = GivenVertices(std::span(vertices_.data(), count)),
          .indices = indices,
          .uv2 = uv2_,
          .varyings = varyings_,
          .volume = &volume,
          .is_shaded = true,
          .point_sizes = point_sizes_,
          .clip_distances = clip_distances_,
          .edge_flags = draw.edge_flags.span(),
          .rectangular_lines = draw.rectangular_lines,
          .joined_lines = draw.joined_lines};
}

void VertexStage::link(const ProgramRef& last, const ProgramDraw& draw) {
  const Program* fragment = draw.fragment ? draw.fragment.program().get() : nullptr;
  if (!outputs_ || outputs_->vertex != last || outputs_->fragment.get() != fragment) {
    outputs_ = VertexOutputs(last, draw.fragment ? draw.fragment.program() : nullptr);
  }
}

void VertexStage::start(const BoundProgram& vertex) {
  if (bound_ != vertex) {
    values_ = program::DrawValues(*vertex.program(), vertex.uniforms().span());
    bound_ = vertex;
  }
  evaluator_.start(*values_);
  block_.resize(vertex.program()->interface.outputs.size());
  for (std::size_t i = 0; i < block_.size(); ++i) block_[i] = evaluator_.output(i).data();
}

void VertexStage::make_room(Primitive primitive, const State& state, std::size_t count) {
  const VertexOutputs& outputs = *outputs_;
  const bool has_points =
      primitive == Primitive::points || state.polygon_mode == PolygonMode::points;
  if (vertices_.size() < count) vertices_.resize(count);
  uv2_.resize(state.stage2 && has_any(outputs.members[3]) ? count : 0);
  varyings_.resize(count * outputs.varyings.size());
  point_sizes_.resize(has_points && outputs.point_size ? count : 0);
  clip_distances_.resize(has_any(outputs.clip_distances) ? count : 0);
}

void VertexStage::keep_outputs(std::size_t first, std::size_t count) {
  const VertexOutputs& outputs = *outputs_;
  const auto lanes = [&](const Output& output) { return OutputLanes(block_, output); };
  const OutputLanes x = lanes(outputs.position[0]);
  const OutputLanes y = lanes(outputs.position[1]);
  const OutputLanes z = lanes(outputs.position[2]);
  const OutputLanes w = lanes(outputs.position[3]);
  for (std::size_t i = 0; i < count; ++i) vertices_[first + i] = {x[i], y[i], z[i], w[i]};
  if (!outputs.fragment) keep_members(first, count);

  const std::size_t each = outputs.varyings.size();
  for (std::size_t varying = 0; varying < each; ++varying) {
    const OutputLanes values = lanes(outputs.varyings[varying]);
    float* const place = &varyings_[first * each + varying];
    for (std::size_t i = 0; i < count; ++i) place[i * each] = values[i];
  }
  if (!point_sizes_.empty()) {
    const OutputLanes sizes = lanes(outputs.point_size);
    for (std::size_t i = 0; i < count; ++i) point_sizes_[first + i] = sizes[i];
  }
  for (std::size_t plane = 0; plane < max_clip_planes && !clip_distances_.empty(); ++plane) {
    const OutputLanes distances = lanes(outputs.clip_distances[plane]);
    for (std::size_t i = 0; i < count; ++i) clip_distances_[first + i][plane] = clean(distances[i]);
  }
}

void VertexStage::keep_members(std::size_t first, std::size_t count) {
  const auto& [color, specular, uv, uv2] = outputs_->members;
  const std::span<ClipVertex> vertices = std::span(vertices_).subspan(first, count);
  const auto keep_color = [&](const std::array<Output, 4>& channels, const Lanes& absent,
                              std::uint32_t ClipVertex::*member) {
    if (!has_any(channels)) return;
    const OutputLanes r(block_, channels[0], absent);
    const OutputLanes g(block_, channels[1], absent);
    const OutputLanes b(block_, channels[2], absent);
    const OutputLanes a(block_, channels[3], ones);
    for (std::size_t i = 0; i < count; ++i) {
      vertices[i].*member =
          to_byte(a[i]) << 24 | to_byte(r[i]) << 16 | to_byte(g[i]) << 8 | to_byte(b[i]);
    }
  };
  keep_color(color, ones, &ClipVertex::color);
  keep_color(specular, zeros, &ClipVertex::specular);
  const auto keep_pairs = [&](const std::array<Output, 4>& pair, auto items) {
    const OutputLanes u(block_, pair[0]);
    const OutputLanes v(block_, pair[1]);
    for (std::size_t i = 0; i < count; ++i) {
      items[i].u = u[i];
      items[i].v = v[i];
    }
  };
  if (has_any(uv)) keep_pairs(uv, vertices);
  if (!uv2_.empty()) keep_pairs(uv2, std::span(uv2_).subspan(first));
}

}  // namespace touchstone::geometry
