#include "geometry/screen_vertices.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/triangles.hpp"
#include "geometry/varyings.hpp"

namespace touchstone::geometry {
namespace {

using program::Interpolation;

// The share of a position's largest coordinate that a GPU may lose in its transform and division.
constexpr double transform_error = 0x1p-20;
// And of a primitive's largest, in cutting it.
constexpr double cutting_error = 0x1p-22;

constexpr std::uint32_t fog_bits = 0xFF000000;  // Of a specular color. Fog is never flat.

double largest_coordinate(const Homogeneous& position) {
  return std::max(std::max(std::abs(position[0]), std::abs(position[1])),
                  std::max(std::abs(position[2]), std::abs(position[3])));
}

// Weighs a primitive's values as differences, so that a constant stays exact.
class Mixer {
 public:
  Mixer(const std::array<double, 2>& weights, std::span<const std::uint32_t> primitive)
      : weights_(weights), primitive_(primitive) {}

  template <typename ValueAt>
  [[nodiscard]] double mix(ValueAt value_at) const {
    const double first = value_at(primitive_[0]);
    double sum = first;
    for (std::size_t i = 1; i < primitive_.size(); ++i) {
      sum += weights_[i - 1] * (value_at(primitive_[i]) - first);
    }
    return sum;
  }

  // How far the mixture may be from a GPU's, given that of each value.
  template <typename ErrorAt>
  [[nodiscard]] double error(ErrorAt error_at) const {
    double sum = 0;
    for (std::size_t i = 0; i < primitive_.size(); ++i) {
      const double weight = std::abs(i == 0 ? 1 - weights_[0] - weights_[1] : weights_[i - 1]);
      if (weight > 0) sum += weight * error_at(primitive_[i]);
    }
    return sum;
  }

  template <typename Values, typename Value>
  [[nodiscard]] float coordinate(const Values& values, float Value::*member) const {
    return static_cast<float>(mix([&](std::uint32_t i) { return clean(values[i].*member); }));
  }

  [[nodiscard]] std::uint32_t color(std::span<const Vertex> vertices,
                                    std::uint32_t Vertex::*member) const {
    std::uint32_t color = 0;
    for (int shift = 0; shift < 32; shift += 8) {
      const double channel =
          mix([&](std::uint32_t i) { return vertices[i].*member >> shift & 255; });
      color |= static_cast<std::uint32_t>(nearest_whole(std::clamp(channel, 0.0, 255.0))) << shift;
    }
    return color;
  }

 private:
  std::array<double, 2> weights_;
  std::span<const std::uint32_t> primitive_;
};

// Appends the elements of one vertex, unless the draw has none.
template <typename T>
void append(Slab<T>& to, std::span<const T> from, std::size_t index, std::size_t each = 1) {
  if (!from.empty()) to.append(from.subspan(index * each, each));
}

}  // namespace

ScreenVertices::ScreenVertices(const GivenDraw& draw, bool has_marks, StageMemory& memory)
    : draw_(draw),
      has_marks_(has_marks),
      varying_count_(draw.varying_count()),
      has_values_(!draw.uv2.empty() || !draw.point_sizes.empty() || varying_count_ != 0),
      memory_(memory),
      result_(memory.result) {
  if (!draw.starts_result) return;
  memory.point_sizes.append(draw.point_sizes);
  memory.varying_errors.append(draw.varying_errors);
  if (!has_marks) return;
  VertexMark* const marks = memory.marks.extend(draw.vertices.size());
  for (std::uint32_t index = 0; index < draw.vertices.size(); ++index)
    marks[index] = mark_of(index);
}

VertexMark ScreenVertices::mark_of(std::uint32_t index) const {
  if (draw_.volume == nullptr) return draw_.marks.empty() ? VertexMark{} : draw_.marks[index];
  const Homogeneous given = draw_.position(index);
  const bool has_place = (draw_.outside[index] & (outside::at_eye | outside::not_finite)) == 0;
  const Homogeneous own = has_place ? given : Homogeneous{0, 0, 0, 1};
  VertexMark mark =
      mark_at(own, std::max(transform_error * largest_coordinate(own), position_error(index)),
              std::abs(given[0]) > given[3] || std::abs(given[1]) > given[3]);
  include_errors(mark, index);
  return mark;
}

void ScreenVertices::include_errors(VertexMark& mark, std::uint32_t index) const {
  if (draw_.marks.empty()) return;
  const VertexMark& given = draw_.marks[index];
  std::ranges::transform(mark.color_errors, given.color_errors, mark.color_errors.begin(),
                         std::ranges::max);
  mark.uv_error = std::max(mark.uv_error, given.uv_error);
}

void ScreenVertices::add_values(std::uint32_t index) {
  append(result_.uv2, draw_.uv2, index);
  append(memory_.point_sizes, draw_.point_sizes, index);
  append(result_.varyings, draw_.varyings, index, varying_count_);
  append(memory_.varying_errors, draw_.varying_errors, index, varying_count_);
}

std::uint32_t ScreenVertices::add(const Homogeneous& position, const std::array<double, 2>& weights,
                                  std::span<const std::uint32_t> primitive) {
  const Mixer mixer(weights, primitive);
  Vertex vertex{.color = mixer.color(draw_.vertices, &Vertex::color),
                .specular = mixer.color(draw_.vertices, &Vertex::specular),
                .u = mixer.coordinate(draw_.vertices, &Vertex::u),
                .v = mixer.coordinate(draw_.vertices, &Vertex::v)};
  vertex_kernels().project_corner(*draw_.volume, position, vertex);
  result_.vertices.push_back(vertex);
  if (has_marks_) {
    double largest = 0;
    for (const std::uint32_t index : primitive) {
      largest = std::max(largest, largest_coordinate(draw_.position(index)));
    }
    const double error =
        std::max({cutting_error * largest, transform_error * largest_coordinate(position),
                  mixer.error([&](std::uint32_t i) { return position_error(i); })});
    memory_.marks.push_back(mark_at(position, error, true));
    for (const std::uint32_t index : primitive) include_errors(memory_.marks.back(), index);
  }
  if (!draw_.uv2.empty()) {
    result_.uv2.push_back(
        {mixer.coordinate(draw_.uv2, &Uv::u), mixer.coordinate(draw_.uv2, &Uv::v)});
  }
  append(memory_.point_sizes, draw_.point_sizes, primitive[0]);

  std::array<double, 2> screen_weights{};
  for (std::size_t i = 1; i < primitive.size(); ++i) {
    screen_weights[i - 1] = weights[i - 1] * draw_.position(primitive[i])[3] / position[3];
  }
  const Mixer on_screen(screen_weights, primitive);
  for (std::size_t varying = 0; varying < varying_count_; ++varying) {
    const bool is_linear = varying_port(*draw_.program.program(), varying).interpolation ==
                           Interpolation::no_perspective;
    const Mixer& its = is_linear ? on_screen : mixer;
    const auto value_at = [&](std::uint32_t i) {
      return draw_.varyings[i * varying_count_ + varying];
    };
    result_.varyings.push_back(static_cast<float>(its.mix(value_at)));
    if (draw_.varying_errors.empty()) continue;
    const double error = its.error([&](std::uint32_t i) {
      return draw_.varying_errors[i * varying_count_ + varying] +
             cutting_error * std::abs(value_at(i));
    });
    memory_.varying_errors.push_back(std::isnan(error) ? std::numeric_limits<float>::infinity()
                                                       : static_cast<float>(error));
  }
  return last();
}

std::uint32_t ScreenVertices::add_dropped() {
  result_.vertices.push_back({.x = std::numeric_limits<float>::max()});
  if (has_marks_) memory_.marks.push_back({});
  add_values(0);
  return last();
}

void ScreenVertices::take_flat_values(std::uint32_t provoking,
                                      std::optional<std::uint32_t> primitive_id) {
  Vertex& vertex = result_.vertices.back();
  const Vertex& from = draw_.vertices[provoking];
  vertex.color = from.color;
  vertex.specular = (vertex.specular & fog_bits) | (from.specular & ~fog_bits);
  if (has_marks_) include_errors(memory_.marks.back(), provoking);
  for (std::size_t varying = 0; varying < varying_count_; ++varying) {
    const program::Port& port = varying_port(*draw_.program.program(), varying);
    if (port.interpolation != Interpolation::flat) continue;
    const std::size_t source = provoking * varying_count_ + varying;
    const std::size_t place = last() * varying_count_ + varying;
    const bool is_id = primitive_id && port.built_in == program::BuiltIn::primitive_index;
    result_.varyings.elements()[place] =
        is_id ? std::bit_cast<float>(*primitive_id) : draw_.varyings[source];
    if (draw_.varying_errors.empty()) continue;
    memory_.varying_errors.elements()[place] = draw_.varying_errors[source];
  }
}

void ScreenVertices::offset_depth(const DepthOffset& offset) const {
  VertexMark unused;
  Vertex& vertex = result_.vertices.back();
  if (std::isfinite(vertex.z)) offset.apply(vertex, has_marks_ ? memory_.marks.back() : unused);
}

void ScreenVertices::move_into(Draw& draw, bool lasting) {
  draw.vertices = result_.vertices.take(lasting);
  draw.uv2 = result_.uv2.take(lasting);
  draw.varyings = result_.varyings.take(lasting);
  draw.marks = memory_.marks.take(lasting);
  draw.varying_errors = memory_.varying_errors.take(lasting);
}

double ScreenVertices::position_error(std::uint32_t index) const {
  if (draw_.position_errors.empty()) return 0;
  return std::ranges::max(draw_.position_errors.subspan(std::size_t{4} * index, 4));
}

VertexMark ScreenVertices::mark_at(const Homogeneous& position, double error, bool clipped) const {
  const ViewVolume& volume = *draw_.volume;
  const double rhw = 1 / position[3];
  // The error is in the coordinate and in the w that divides it.
  const auto moved = [&](std::size_t axis) {
    const double reach =
        error * rhw * (1 + std::abs(position[axis]) * rhw) * std::abs(volume.scale()[axis]);
    return static_cast<float>(reach < coordinate_limit ? reach : coordinate_limit);
  };
  return {.position_error = std::max(moved(0), moved(1)),
          .depth_error = moved(2),
          .clipped = static_cast<std::uint16_t>(clipped)};
}

}  // namespace touchstone::geometry
