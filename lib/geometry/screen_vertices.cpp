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

  [[nodiscard]] std::uint32_t color(const GivenVertices& vertices,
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

// Appends the elements of `count` vertices, unless the draw has none.
template <typename T>
void append(std::vector<T>& to, std::span<const T> from, std::size_t first, std::size_t count,
            std::size_t each = 1) {
  if (from.empty()) return;
  const std::span<const T> part = from.subspan(first * each, count * each);
  to.insert(to.end(), part.begin(), part.end());
}

template <typename T>
Buffer<T> to_buffer(std::vector<T>& elements) {
  return elements.empty() ? Buffer<T>() : Buffer<T>(std::move(elements));
}

}  // namespace

ScreenVertices::ScreenVertices(const GivenDraw& draw, bool has_marks, std::size_t expected)
    : draw_(draw), has_marks_(has_marks), varying_count_(draw.varying_count()) {
  vertices_.reserve(expected);
  if (has_marks) marks_.reserve(expected);
  varyings_.reserve(expected * varying_count_);
}

std::uint32_t ScreenVertices::add(std::uint32_t index) {
  add_position(index);
  add_values(index, 1);
  return last();
}

void ScreenVertices::add_first(std::uint32_t count) {
  for (std::uint32_t index = 0; index < count; ++index) add_position(index);
  add_values(0, count);
}

void ScreenVertices::add_position(std::uint32_t index) {
  const Vertex given = draw_.vertices[index];
  if (draw_.volume == nullptr) {
    vertices_.push_back(given);
    if (has_marks_) marks_.push_back(draw_.marks.empty() ? VertexMark{} : draw_.marks[index]);
    return;
  }
  Homogeneous own = draw_.position(index);
  if (!(own[3] > 0 && std::isfinite(own[0] + own[1] + own[2] + own[3]))) own = {0, 0, 0, 1};
  place(given, own,
        has_marks_ ? std::max(transform_error * largest_coordinate(own), position_error(index)) : 0,
        std::abs(given.x) > given.rhw || std::abs(given.y) > given.rhw);
}

void ScreenVertices::add_values(std::uint32_t first, std::uint32_t count) {
  append(uv2_, draw_.uv2, first, count);
  append(point_sizes_, draw_.point_sizes, first, count);
  append(varyings_, draw_.varyings, first, count, varying_count_);
  append(varying_errors_, draw_.varying_errors, first, count, varying_count_);
}

std::uint32_t ScreenVertices::add(const Homogeneous& position, const std::array<double, 2>& weights,
                                  std::span<const std::uint32_t> primitive) {
  const Mixer mixer(weights, primitive);
  const GivenVertices& given = draw_.vertices;
  double largest = 0;
  for (const std::uint32_t index : primitive) {
    largest = std::max(largest, largest_coordinate(draw_.position(index)));
  }
  place({.color = mixer.color(given, &Vertex::color),
         .specular = mixer.color(given, &Vertex::specular),
         .u = mixer.coordinate(given, &Vertex::u),
         .v = mixer.coordinate(given, &Vertex::v)},
        position,
        std::max({cutting_error * largest, transform_error * largest_coordinate(position),
                  mixer.error([&](std::uint32_t i) { return position_error(i); })}),
        true);
  if (!draw_.uv2.empty()) {
    uv2_.push_back({mixer.coordinate(draw_.uv2, &Uv::u), mixer.coordinate(draw_.uv2, &Uv::v)});
  }
  append(point_sizes_, draw_.point_sizes, primitive[0], 1);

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
    varyings_.push_back(static_cast<float>(its.mix(value_at)));
    if (draw_.varying_errors.empty()) continue;
    const double error = its.error([&](std::uint32_t i) {
      return draw_.varying_errors[i * varying_count_ + varying] +
             cutting_error * std::abs(value_at(i));
    });
    varying_errors_.push_back(std::isnan(error) ? std::numeric_limits<float>::infinity()
                                                : static_cast<float>(error));
  }
  return last();
}

std::uint32_t ScreenVertices::add_dropped() {
  vertices_.push_back({.x = std::numeric_limits<float>::max()});
  if (has_marks_) marks_.emplace_back();
  add_values(0, 1);
  return last();
}

void ScreenVertices::take_flat_values(std::uint32_t provoking,
                                      std::optional<std::uint32_t> primitive_id) {
  Vertex& vertex = vertices_.back();
  const Vertex from = draw_.vertices[provoking];
  vertex.color = from.color;
  vertex.specular = (vertex.specular & fog_bits) | (from.specular & ~fog_bits);
  for (std::size_t varying = 0; varying < varying_count_; ++varying) {
    const program::Port& port = varying_port(*draw_.program.program(), varying);
    if (port.interpolation != Interpolation::flat) continue;
    const std::size_t source = provoking * varying_count_ + varying;
    const std::size_t place = last() * varying_count_ + varying;
    const bool is_id = primitive_id && port.built_in == program::BuiltIn::primitive_index;
    varyings_[place] = is_id ? std::bit_cast<float>(*primitive_id) : draw_.varyings[source];
    if (!varying_errors_.empty()) varying_errors_[place] = draw_.varying_errors[source];
  }
}

void ScreenVertices::offset_depth(const DepthOffset& offset) {
  VertexMark unused;
  Vertex& vertex = vertices_.back();
  if (std::isfinite(vertex.z)) offset.apply(vertex, has_marks_ ? marks_.back() : unused);
}

void ScreenVertices::move_into(Draw& draw) {
  draw.vertices = to_buffer(vertices_);
  draw.uv2 = to_buffer(uv2_);
  draw.marks = to_buffer(marks_);
  draw.varyings = to_buffer(varyings_);
  draw.varying_errors = to_buffer(varying_errors_);
}

double ScreenVertices::position_error(std::uint32_t index) const {
  if (draw_.position_errors.empty()) return 0;
  return std::ranges::max(draw_.position_errors.subspan(std::size_t{4} * index, 4));
}

void ScreenVertices::place(Vertex vertex, const Homogeneous& position, double error, bool clipped) {
  const ViewVolume& volume = *draw_.volume;
  volume.project(position, vertex);
  vertices_.push_back(vertex);
  if (!has_marks_) return;
  const double rhw = 1 / position[3];
  // The error is in the coordinate and in the w that divides it.
  const auto moved = [&](std::size_t axis) {
    const double reach =
        error * rhw * (1 + std::abs(position[axis]) * rhw) * std::abs(volume.scale()[axis]);
    return static_cast<float>(reach < coordinate_limit ? reach : coordinate_limit);
  };
  marks_.push_back({.position_error = std::max(moved(0), moved(1)),
                    .depth_error = moved(2),
                    .clipped = static_cast<std::uint16_t>(clipped)});
}

}  // namespace touchstone::geometry
