#include "geometry/vertex_sources.hpp"

#include <algorithm>
#include <cmath>

#include "core/triangles.hpp"

namespace touchstone::geometry {
namespace {

// The share of a position's largest coordinate that a GPU may lose in its transform and division.
constexpr double transform_error = 0x1p-20;
// And of a primitive's largest, in cutting it.
constexpr double cutting_error = 0x1p-22;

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

  template <typename T>
  [[nodiscard]] float coordinate(const Buffer<T>& values, float T::*member) const {
    return static_cast<float>(mix([&](std::uint32_t i) { return clean(values[i].*member); }));
  }

  [[nodiscard]] std::uint32_t color(const Buffer<ClipVertex>& vertices,
                                    std::uint32_t ClipVertex::*member) const {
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

}  // namespace

ScreenCorner ClipVertices::corner(std::uint32_t index) const {
  const ClipVertex& given = draw_.vertices[index];
  ScreenCorner corner{
      .vertex = {.color = given.color, .specular = given.specular, .u = given.u, .v = given.v},
      .uv2 = draw_.uv2.empty() ? Uv{} : draw_.uv2[index]};
  const Homogeneous own = position(index);
  place(corner, own, transform_error * largest_coordinate(own));
  corner.mark.clipped = std::abs(given.x) > given.w || std::abs(given.y) > given.w ? 1 : 0;
  return corner;
}

ScreenCorner ClipVertices::corner(const ClippedCorner<4>& cut,
                                  std::span<const std::uint32_t> primitive) const {
  const Mixer mixer(cut.weights, primitive);
  ScreenCorner corner{.vertex = {.color = mixer.color(draw_.vertices, &ClipVertex::color),
                                 .specular = mixer.color(draw_.vertices, &ClipVertex::specular),
                                 .u = mixer.coordinate(draw_.vertices, &ClipVertex::u),
                                 .v = mixer.coordinate(draw_.vertices, &ClipVertex::v)},
                      .mark = {.clipped = 1}};
  if (!draw_.uv2.empty()) {
    corner.uv2 = {mixer.coordinate(draw_.uv2, &Uv::u), mixer.coordinate(draw_.uv2, &Uv::v)};
  }
  double largest = 0;
  for (const std::uint32_t index : primitive) {
    largest = std::max(largest, largest_coordinate(position(index)));
  }
  place(corner, cut.position,
        std::max(cutting_error * largest, transform_error * largest_coordinate(cut.position)));
  return corner;
}

void ClipVertices::place(ScreenCorner& corner, const Homogeneous& position, double error) const {
  volume_.project(position, corner.vertex);
  const double rhw = 1 / position[3];
  // The error is in the coordinate and in the w that divides it.
  const auto moved = [&](std::size_t axis) {
    const double reach =
        error * rhw * (1 + std::abs(position[axis]) * rhw) * std::abs(scale()[axis]);
    return static_cast<float>(std::min<double>(reach, coordinate_limit));
  };
  corner.mark.position_error = std::max(moved(0), moved(1));
  corner.mark.depth_error = moved(2);
}

}  // namespace touchstone::geometry
