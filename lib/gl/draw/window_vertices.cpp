#include "gl/draw/window_vertices.hpp"

#include <bit>

#include "geometry/vertex_outputs.hpp"
#include "gl/context/context.hpp"
#include "gl/context/numbers.hpp"
#include "gl/draw/fragment_state.hpp"

namespace touchstone::gl {
namespace {

using program::BuiltIn;

// `weights` are those of the second and third corners.
WindowVertex mix(std::span<const WindowVertex> corners, const std::array<double, 2>& weights) {
  WindowVertex mixed = corners[0];
  for (std::size_t i = 1; i < corners.size(); ++i) {
    const auto add = [&](float& sum, float first, float other) {
      sum += static_cast<float>(weights[i - 1]) * (other - first);
    };
    for (std::size_t k = 0; k < 4; ++k) {
      add(mixed.color[k], corners[0].color[k], corners[i].color[k]);
      add(mixed.texture_coordinates[0][k], corners[0].texture_coordinates[0][k],
          corners[i].texture_coordinates[0][k]);
    }
  }
  return mixed;
}

}  // namespace

WindowPrimitives::WindowPrimitives(Context& c, const VertexSource& source,
                                   const PrimitiveList& primitives)
    : c_(c), shaded_(shade_alone(c, ShadingPurpose::feedback, source, primitives)) {
  for (std::size_t axis = 0; axis < (c.state<DepthClamp>().enabled ? 2 : 3); ++axis) {
    for (const double sign : {1, -1}) {
      Position& normal = planes_.emplace_back().normal;
      normal[axis] = sign;
      normal[3] = 1;
    }
  }
  for (std::size_t i = 4; i < geometry::with_distances; ++i) planes_.emplace_back().normal[i] = 1;
}

Vec4 WindowPrimitives::read(std::size_t place, BuiltIn built_in, int location, Vec4 value,
                            int first_component) const {
  for (int i = 0; i < 4; ++i) {
    if (const auto output =
            geometry::find_output(*shaded_.program, built_in, location, first_component + i)) {
      value[i] = std::bit_cast<float>(shaded_.outputs[*output][shaded_.indices[place]]);
    }
  }
  return value;
}

WindowPrimitives::Position WindowPrimitives::position(std::size_t place) const {
  Position all{};
  std::ranges::copy(read(place, BuiltIn::position, 0, {}), all.begin());
  for (const int first : {0, 4}) {
    std::ranges::copy(read(place, BuiltIn::clip_distance, 0, {}, first), all.begin() + 4 + first);
  }
  return all;
}

WindowVertex WindowPrimitives::attributes(std::size_t place) const {
  namespace at = feedback_location;
  constexpr Vec4 unset{0, 0, 0, 1};
  WindowVertex vertex{.color = read(place, BuiltIn::none, at::color, unset),
                      .secondary_color = read(place, BuiltIn::none, at::secondary_color, unset),
                      .fog_coordinate = read(place, BuiltIn::none, at::fog_coordinate, unset)[0]};
  for (int unit = 0; unit < max_texture_coords; ++unit) {
    vertex.texture_coordinates[unit] =
        read(place, BuiltIn::none, at::texture_coordinates + unit, unset);
  }
  return vertex;
}

Vec4 WindowPrimitives::to_window(const Position& position) const {
  const auto& [box, depth_range] = c_.state<ViewportState>();
  const auto place = [&](std::size_t axis, double start, double length) {
    return static_cast<float>(start + clamp_unit((position[axis] / position[3] + 1) / 2) * length);
  };
  return {place(0, box[0], box[2]), place(1, box[1], box[3]),
          place(2, depth_range[0], depth_range[1] - depth_range[0]),
          static_cast<float>(position[3])};
}

std::vector<WindowVertex> WindowPrimitives::clip(std::span<const std::size_t> places,
                                                 std::size_t provoking) {
  std::vector<Position> positions;
  for (const std::size_t place : places) positions.push_back(position(place));
  const auto outline = clipper_.clip(positions, planes_);
  const auto is_at_eye = [](const auto& corner) { return !(corner.position[3] > 0); };
  if (outline.empty() || std::ranges::any_of(outline, is_at_eye)) return {};

  std::vector<WindowVertex> corners;
  for (const std::size_t place : places) corners.push_back(attributes(place));
  if (c_.state<ShadeState>().model == GL_FLAT) {
    const Vec4 color = attributes(provoking).color;
    for (WindowVertex& corner : corners) corner.color = color;
  }
  std::vector<WindowVertex> kept;
  for (const auto& corner : places.size() == 3 ? outline : outline.first(places.size())) {
    kept.push_back(corner.corner == corner.made_by_cut ? mix(corners, corner.weights)
                                                       : corners[corner.corner]);
    kept.back().position = to_window(corner.position);
  }
  return kept;
}

std::optional<WindowVertex> transform_point(Context& c, const Vec4& position) {
  if (!check_shading(c)) return std::nullopt;
  const std::optional<GeometryShader> geometry = geometry_shader(c);
  require(!geometry || geometry->input_corners == 1, GL_INVALID_OPERATION,
          "the geometry shader takes no points");
  VertexSource source;
  source.set(Attribute::position, array_of({&position, 1}));
  WindowPrimitives shaded(c, source, {.corners = 1, .count = 1});
  if (shaded.size() == 0) return std::nullopt;
  const std::vector<WindowVertex> kept = shaded.clip(std::array<std::size_t, 1>{0}, 0);
  return kept.empty() ? std::nullopt : std::optional(kept[0]);
}

}  // namespace touchstone::gl
