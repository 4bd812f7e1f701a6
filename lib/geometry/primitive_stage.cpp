#include "geometry/primitive_stage.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "core/primitives.hpp"
#include "core/triangles.hpp"
#include "geometry/triangle_plane.hpp"
#include "geometry/vertex_sources.hpp"
#include "touchstone/enhancements.hpp"

namespace touchstone::geometry {
namespace {

using Indices = std::span<const std::uint32_t>;

constexpr std::uint32_t fog_bits = 0xFF000000;  // Of a specular color. Fog is never flat.

// What all the corners of one primitive get.
struct PrimitiveChanges {
  std::optional<std::uint32_t> provoking{};  // The vertex whose colors they take.
  std::optional<DepthOffset> offset{};
  bool back = false;

  [[nodiscard]] bool any() const { return provoking || offset || back; }
};

// Which of primitive_vertices() gives a flat primitive its colors.
std::size_t provoking_corner(Primitive primitive, Shading shading, std::size_t number) {
  if (shading == Shading::flat_last) return 2;
  if (primitive == Primitive::strip) return number % 2;
  return primitive == Primitive::fan ? 1 : 0;
}

Primitive drawn_as(Primitive primitive, PolygonMode mode) {
  if (is_thin(primitive)) return primitive;
  switch (mode) {
    case PolygonMode::fill:
      return Primitive::triangles;
    case PolygonMode::lines:
      return Primitive::lines;
    case PolygonMode::points:
      return Primitive::points;
  }
  unreachable();
}

template <typename Source>
class PrimitiveStage {
 public:
  explicit PrimitiveStage(const Source& source) : source_(source), state_(source.draw().state) {}

  Draw run() {
    const auto& draw = source_.draw();
    find_used_vertices();
    indices_.reserve(corner_count(draw));
    for (std::size_t number = 0; number < primitive_count(draw); ++number) add_primitive(number);

    Draw result{.name = draw.name,
                .primitive = drawn_as(draw.primitive, state_.polygon_mode),
                .state = state_,
                .vertices = std::move(vertices_),
                .indices = std::move(indices_),
                .uv2 = std::move(uv2_),
                .marks = std::move(marks_)};
    result.state.depth_bias = {};
    result.state.shading = Shading::smooth;
    result.state.polygon_mode = PolygonMode::fill;
    return result;
  }

  /// For screen-space vertices, the draw's own from which each of the result's came.
  [[nodiscard]] Indices origins() const { return origins_; }

 private:
  static constexpr std::uint32_t not_added = std::numeric_limits<std::uint32_t>::max();

  struct GivenVertex {
    std::uint32_t added = not_added;  // Its index in the result, if it is there unchanged.
    Outside outside{};
    bool finite = true;
  };

  // Draws often share one large array of vertices, and use a small part of it each.
  void find_used_vertices() {
    const auto& draw = source_.draw();
    std::size_t count = draw.indices ? 0 : draw.vertices.size();
    if (draw.indices && !draw.indices->empty()) {
      const auto [lowest, highest] = std::ranges::minmax(*draw.indices);
      lowest_ = lowest;
      count = std::size_t{highest} - lowest + 1;
    }
    given_.resize(count);
    vertices_.reserve(std::min(count, corner_count(draw)));
    marks_.reserve(vertices_.capacity());
    if constexpr (Source::clips) {
      for (std::uint32_t i = 0; i < count; ++i) {
        const Homogeneous position = source_.position(lowest_ + i);
        given_[i].finite = std::isfinite(position[0] + position[1] + position[2] + position[3]);
        given_[i].outside = source_.volume().outside(position);
      }
    }
  }

  GivenVertex& given(std::uint32_t index) { return given_[index - lowest_]; }

  void add_primitive(std::size_t number) {
    const Primitive primitive = source_.draw().primitive;
    const std::array<std::uint32_t, 3> corners = primitive_vertices(source_.draw(), number);
    changes_ = {};
    if (state_.shading != Shading::smooth) {
      changes_.provoking = corners[provoking_corner(primitive, state_.shading, number)];
    }
    if (is_thin(primitive)) {
      add_piece(Indices(corners).first(primitive == Primitive::lines ? 2 : 1));
    } else {
      add_triangle(corners);
    }
  }

  void add_triangle(const std::array<std::uint32_t, 3>& corners) {
    const bool is_biased = state_.depth_bias.constant != 0 || state_.depth_bias.slope != 0;
    if (!is_biased && state_.polygon_mode == PolygonMode::fill) return add_piece(corners);

    const TrianglePlane plane(
        {source_.position(corners[0]), source_.position(corners[1]), source_.position(corners[2])},
        source_.scale());
    if (is_biased) changes_.offset = plane.offset(state_.depth_bias);
    if (state_.polygon_mode == PolygonMode::fill) return add_piece(corners);

    const Winding winding = plane.winding().value_or(state_.front_face);
    if (state_.cull ==
        (winding == Winding::clockwise ? Cull::clockwise : Cull::counter_clockwise)) {
      return;
    }
    changes_.back = winding != state_.front_face;
    for (std::size_t i = 0; i < 3; ++i) {
      const std::array edge{corners[i], corners[(i + 1) % 3]};
      add_piece(Indices(edge).first(state_.polygon_mode == PolygonMode::lines ? 2 : 1));
    }
  }

  // Adds what is in view of a point, a line or a filled triangle.
  void add_piece(Indices corners) {
    if constexpr (Source::clips) {
      Outside all{0xFFFF, 0xFFFF};
      unsigned clipping = 0;
      for (const std::uint32_t index : corners) {
        const GivenVertex& vertex = given(index);
        if (!vertex.finite) return add_dropped(corners.size());
        all.clipping &= vertex.outside.clipping;
        all.sides &= vertex.outside.sides;
        clipping |= vertex.outside.clipping;
      }
      if (all.any()) return;
      if (clipping != 0) return add_clipped(corners);
      const auto is_at_eye = [&](std::uint32_t index) { return source_.position(index)[3] <= 0; };
      if (std::ranges::any_of(corners, is_at_eye)) return;
    }
    for (const std::uint32_t index : corners) indices_.push_back(add_given(index));
  }

  // Devices drop it, and count it.
  void add_dropped(std::size_t corners) {
    const std::uint32_t index = add({.vertex = {.x = std::numeric_limits<float>::max()}});
    indices_.insert(indices_.end(), corners, index);
  }

  void add_clipped(Indices corners) {
    std::array<Homogeneous, 3> positions{};
    for (std::size_t i = 0; i < corners.size(); ++i) positions[i] = source_.position(corners[i]);
    auto outline =
        clipper_.clip(std::span(positions).first(corners.size()), source_.volume().planes());
    if (std::ranges::any_of(outline, [](const auto& corner) { return corner.position[3] <= 0; })) {
      return;
    }
    const auto add_corner = [&](const ClippedCorner<4>& corner) {
      return corner.corner == corner.made_by_cut ? add(source_.corner(corner, corners))
                                                 : add_given(corners[corner.corner]);
    };
    if (outline.empty()) return;
    const std::uint32_t hub = add_corner(outline[0]);
    std::uint32_t previous = add_corner(outline[1]);
    if (corners.size() == 2) {
      indices_.insert(indices_.end(), {hub, previous});
      return;
    }
    for (const ClippedCorner<4>& corner : outline.subspan(2)) {
      const std::uint32_t next = add_corner(corner);
      indices_.insert(indices_.end(), {hub, std::exchange(previous, next), next});
    }
  }

  std::uint32_t add_given(std::uint32_t index) {
    std::uint32_t& shared = given(index).added;
    if (!changes_.any() && shared != not_added) return shared;
    const std::uint32_t added = add(source_.corner(index));
    if (!changes_.any()) shared = added;
    if constexpr (!Source::clips) origins_.push_back(index);
    return added;
  }

  std::uint32_t add(ScreenCorner corner) {
    Vertex& vertex = corner.vertex;
    if (changes_.provoking) {
      const auto& from = source_.draw().vertices[*changes_.provoking];
      vertex.color = from.color;
      vertex.specular = (vertex.specular & fog_bits) | (from.specular & ~fog_bits);
    }
    if (changes_.offset && std::isfinite(vertex.z)) changes_.offset->apply(vertex, corner.mark);
    if (changes_.back) corner.mark.back = 1;
    vertices_.push_back(vertex);
    marks_.push_back(corner.mark);
    if (!source_.draw().uv2.empty()) uv2_.push_back(corner.uv2);
    return static_cast<std::uint32_t>(vertices_.size() - 1);
  }

  const Source& source_;
  const State& state_;
  std::uint32_t lowest_ = 0;
  std::vector<GivenVertex> given_;  // From `lowest_` on.
  PolygonClipper<4> clipper_;
  PrimitiveChanges changes_;

  std::vector<Vertex> vertices_;
  std::vector<Uv> uv2_;
  std::vector<VertexMark> marks_;
  std::vector<std::uint32_t> origins_;
  std::vector<std::uint32_t> indices_;
};

// The other looks' data, with a surface point for each of the new vertices.
std::shared_ptr<const DrawEnhancements> enhancements_for(const Draw& draw, Indices origins) {
  if (!draw.enhancements || draw.enhancements->surface.size() != draw.vertices.size()) {
    return draw.enhancements;
  }
  std::vector<SurfacePoint> surface;
  for (const std::uint32_t origin : origins) surface.push_back(draw.enhancements->surface[origin]);
  auto enhancements = std::make_shared<DrawEnhancements>(*draw.enhancements);
  enhancements->surface = std::move(surface);
  return enhancements;
}

}  // namespace

bool needs_primitive_stage(const State& state) {
  return state.depth_bias != DepthBias{} || state.shading != Shading::smooth ||
         state.polygon_mode != PolygonMode::fill;
}

Draw run_primitive_stage(const Draw& draw) {
  const ScreenVertices source(draw);
  PrimitiveStage stage(source);
  Draw result = stage.run();
  result.enhancements = enhancements_for(draw, stage.origins());
  const auto is_blank = [](const VertexMark& mark) { return mark == VertexMark{}; };
  if (std::ranges::all_of(result.marks, is_blank)) result.marks = {};
  return result;
}

Draw run_primitive_stage(const ClipDraw& draw, const ClipSpace& space, Size target) {
  const ViewVolume volume(space, target);
  const ClipVertices source(draw, volume);
  Draw result = PrimitiveStage(source).run();
  result.state.scissor = volume.within_viewport(draw.state.scissor);
  return result;
}

}  // namespace touchstone::geometry
