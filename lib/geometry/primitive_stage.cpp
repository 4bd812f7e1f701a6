#include "geometry/primitive_stage.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "core/float_environment.hpp"
#include "core/primitives.hpp"
#include "core/triangles.hpp"
#include "geometry/screen_vertices.hpp"
#include "geometry/varyings.hpp"
#include "geometry/widening.hpp"
#include "touchstone/enhancements.hpp"

namespace touchstone::geometry {
namespace {

using Indices = std::span<const std::uint32_t>;

// What all the corners of one primitive get.
struct PrimitiveChanges {
  std::optional<std::uint32_t> provoking{};  // The vertex whose flat values they take.
  std::optional<std::uint32_t> id{};         // Its gl_PrimitiveID, which is one of those values.
  std::optional<DepthOffset> offset{};
  bool back = false;

  [[nodiscard]] bool any() const { return provoking || offset || back; }
};

// Which of primitive_vertices() gives a primitive its flat values.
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

bool is_flat(const State& state, const BoundProgram& program) {
  return program ? has_flat_varyings(program) : state.shading != Shading::smooth;
}

bool is_biased(const State& state) {
  return state.depth_bias.constant != 0 || state.depth_bias.slope != 0;
}

bool changes_primitives(const State& state, const BoundProgram& program) {
  return is_flat(state, program) || is_biased(state) || state.polygon_mode != PolygonMode::fill;
}

void drop_applied(State& state) {
  state.depth_bias = {};
  state.shading = Shading::smooth;
  state.polygon_mode = PolygonMode::fill;
}

class PrimitiveStage {
 public:
  PrimitiveStage(const GivenDraw& draw, const Destination& destination)
      : draw_(draw),
        state_(draw.state),
        is_flat_(is_flat(draw.state, draw.program)),
        // Only marks tell which way an outline faces.
        vertices_(draw, destination.makes_marks || draw.state.polygon_mode != PolygonMode::fill,
                  std::min(draw.vertices.size(), corner_count(draw)) * draw.instances) {}

  Draw run() {
    const bool all_in_view = sort_vertices();
    Draw result{.name = draw_.name,
                .primitive = drawn_as(draw_.primitive, state_.polygon_mode),
                .state = state_,
                .program = draw_.program};
    const bool keeps_vertices = draw_.is_shaded && !changes_primitives(state_, draw_.program);
    if (keeps_vertices) vertices_.add_first(static_cast<std::uint32_t>(given_.size()));
    if (keeps_vertices && all_in_view && draw_.instances == 1) {
      result.primitive = draw_.primitive;
      result.indices = draw_.indices;
    } else {
      for (std::uint32_t i = 0; keeps_vertices && i < given_.size(); ++i) given_[i].added = i;
      result.indices = assemble();
    }
    vertices_.move_into(result);
    drop_applied(result.state);
    if (draw_.volume != nullptr)
      result.state.scissor = draw_.volume->within_viewport(state_.scissor);
    return result;
  }

  /// For screen-space vertices, the draw's own from which each of the result's came.
  [[nodiscard]] std::vector<std::uint32_t>& origins() { return origins_; }
  [[nodiscard]] std::span<const float> point_sizes() const { return vertices_.point_sizes(); }

 private:
  static constexpr std::uint32_t not_added = std::numeric_limits<std::uint32_t>::max();

  struct GivenVertex {
    std::uint32_t added = not_added;  // Its index in the result, if it is there unchanged.
    Outside outside{};
    bool finite = true;
    bool at_eye = false;
  };

  // Returns whether no primitive needs a closer look.
  bool sort_vertices() {
    std::size_t count = draw_.vertices.size() * draw_.instances;
    if (draw_.indices && !draw_.is_shaded) {
      // Draws often share one large array of vertices, and use a small part of it each.
      const IndexRange used = range_of(draw_.indices->span());
      lowest_ = used.lowest;
      count = used.count;
    }
    given_.resize(count);
    if (draw_.volume == nullptr) return true;
    bool all_in_view = true;
    for (std::uint32_t i = 0; i < count; ++i) {
      GivenVertex& vertex = given_[i];
      const Homogeneous position = draw_.position(lowest_ + i);
      vertex.finite = std::isfinite(position[0] + position[1] + position[2] + position[3]);
      vertex.at_eye = position[3] <= 0;
      vertex.outside = draw_.volume->outside(position);
      if (!draw_.clip_distances.empty()) vertex.outside.add(draw_.clip_distances[i]);
      all_in_view &= vertex.finite && !vertex.at_eye && !vertex.outside.any();
    }
    return all_in_view;
  }

  std::vector<std::uint32_t> assemble() {
    indices_.reserve(triangle_count(draw_) * 3 * draw_.instances);
    const std::size_t count = primitive_count(draw_);
    for (std::uint32_t instance = 0; instance < draw_.instances; ++instance) {
      const auto first = static_cast<std::uint32_t>(instance * draw_.vertices.size());
      for (std::size_t number = 0; number < count; ++number) {
        std::array<std::uint32_t, 3> corners = primitive_vertices(draw_, number);
        for (std::uint32_t& corner : corners) corner += first;
        add_primitive(corners, number);
      }
    }
    return std::move(indices_);
  }

  GivenVertex& given(std::uint32_t index) { return given_[index - lowest_]; }

  void add_primitive(const std::array<std::uint32_t, 3>& corners, std::size_t number) {
    const Primitive primitive = draw_.primitive;
    changes_ = {};
    if (is_flat_) changes_.provoking = corners[provoking_corner(primitive, state_.shading, number)];
    if (const auto& ids = draw_.primitive_ids; is_flat_ && ids) {
      changes_.id = ids->empty() ? static_cast<std::uint32_t>(number) : (*ids)[number];
    }
    if (is_thin(primitive)) {
      add_piece(Indices(corners).first(primitive == Primitive::lines ? 2 : 1));
    } else if (!is_biased(state_) && state_.polygon_mode == PolygonMode::fill) {
      add_piece(corners);
    } else {
      add_triangle(corners, draw_.edge_flags.empty() ? 7 : draw_.edge_flags[number]);
    }
  }

  void add_triangle(const std::array<std::uint32_t, 3>& corners, unsigned edge_flags) {
    const TrianglePlane plane(
        {draw_.position(corners[0]), draw_.position(corners[1]), draw_.position(corners[2])},
        draw_.volume != nullptr ? draw_.volume->scale() : Position<3>{1, 1, 1});
    if (is_biased(state_)) changes_.offset = plane.offset(state_.depth_bias);
    if (state_.polygon_mode == PolygonMode::fill) return add_piece(corners);

    const Winding winding = plane.winding().value_or(state_.front_face);
    if (state_.cull ==
        (winding == Winding::clockwise ? Cull::clockwise : Cull::counter_clockwise)) {
      return;
    }
    changes_.back = winding != state_.front_face;
    for (std::size_t i = 0; i < 3; ++i) {
      if ((edge_flags >> i & 1) == 0) continue;
      const std::array edge{corners[i], corners[(i + 1) % 3]};
      add_piece(Indices(edge).first(state_.polygon_mode == PolygonMode::lines ? 2 : 1));
    }
  }

  // Adds what is in view of a point, a line or a filled triangle.
  void add_piece(Indices corners) {
    Outside all = Outside::everything();
    unsigned clipping = 0;
    bool at_eye = false;
    for (const std::uint32_t index : corners) {
      const GivenVertex& vertex = given(index);
      if (!vertex.finite) {
        indices_.insert(indices_.end(), corners.size(), vertices_.add_dropped());
        return;
      }
      all.clipping &= vertex.outside.clipping;
      all.sides &= vertex.outside.sides;
      clipping |= vertex.outside.clipping;
      at_eye |= vertex.at_eye;
    }
    if (all.any()) return;
    if (clipping != 0 && draw_.clip_distances.empty()) {
      return add_clipped<4>(corners, clipper_, draw_.volume->planes());
    }
    if (clipping != 0) {
      if (all_planes_.empty()) all_planes_ = draw_.volume->planes_with_distances();
      return add_clipped<with_distances>(corners, distance_clipper_, all_planes_);
    }
    if (at_eye) return;
    for (const std::uint32_t index : corners) indices_.push_back(add_given(index));
  }

  template <std::size_t dimensions>
  void add_clipped(Indices corners, PolygonClipper<dimensions>& clipper,
                   std::span<const HalfSpace<dimensions>> planes) {
    std::array<Position<dimensions>, 3> positions{};
    for (std::size_t i = 0; i < corners.size(); ++i) {
      std::ranges::copy(draw_.position(corners[i]), positions[i].begin());
      if constexpr (dimensions == with_distances) {
        std::ranges::copy(draw_.clip_distances[corners[i]], positions[i].begin() + 4);
      }
    }
    const auto outline = clipper.clip(std::span(positions).first(corners.size()), planes);
    const auto is_at_eye = [](const auto& corner) { return corner.position[3] <= 0; };
    if (outline.empty() || std::ranges::any_of(outline, is_at_eye)) return;
    const auto add_corner = [&](const ClippedCorner<dimensions>& corner) {
      if (corner.corner != corner.made_by_cut) return add_given(corners[corner.corner]);
      const auto& at = corner.position;
      return changed(vertices_.add({at[0], at[1], at[2], at[3]}, corner.weights, corners));
    };
    const std::uint32_t hub = add_corner(outline[0]);
    std::uint32_t previous = add_corner(outline[1]);
    if (corners.size() == 2) {
      indices_.insert(indices_.end(), {hub, previous});
      return;
    }
    for (const ClippedCorner<dimensions>& corner : outline.subspan(2)) {
      const std::uint32_t next = add_corner(corner);
      indices_.insert(indices_.end(), {hub, std::exchange(previous, next), next});
    }
  }

  std::uint32_t add_given(std::uint32_t index) {
    std::uint32_t& shared = given(index).added;
    if (!changes_.any() && shared != not_added) return shared;
    const std::uint32_t added = changed(vertices_.add(index));
    if (!changes_.any()) shared = added;
    if (draw_.volume == nullptr) origins_.push_back(index);
    return added;
  }

  // Gives the vertex that was just added the changes of its primitive.
  std::uint32_t changed(std::uint32_t added) {
    if (changes_.provoking) vertices_.take_flat_values(*changes_.provoking, changes_.id);
    if (changes_.offset) vertices_.offset_depth(*changes_.offset);
    if (changes_.back) vertices_.mark_back();
    return added;
  }

  const GivenDraw& draw_;
  const State& state_;
  bool is_flat_;
  std::uint32_t lowest_ = 0;
  std::vector<GivenVertex> given_;  // From `lowest_` on.
  PolygonClipper<4> clipper_;
  PolygonClipper<with_distances> distance_clipper_;
  std::vector<HalfSpace<with_distances>> all_planes_;
  PrimitiveChanges changes_;

  ScreenVertices vertices_;
  std::vector<std::uint32_t> origins_;
  std::vector<std::uint32_t> indices_;
};

// Gives the other looks' data a surface point for each of the new vertices.
void carry_enhancements(const Draw& from, Indices origins, Draw& to) {
  to.enhancements = from.enhancements;
  if (!from.enhancements || from.enhancements->surface.size() != from.vertices.size()) return;
  std::vector<SurfacePoint> surface;
  for (const std::uint32_t origin : origins) surface.push_back(from.enhancements->surface[origin]);
  auto enhancements = std::make_shared<DrawEnhancements>(*from.enhancements);
  enhancements->surface = std::move(surface);
  to.enhancements = std::move(enhancements);
}

void widen_if_needed(Draw& draw, Widening how, const Destination& destination) {
  how.rectangular_lines |= destination.multisampled && !draw.state.centered_samples;
  const bool needed =
      draw.primitive == Primitive::points
          ? destination.multisampled || draw.program || !how.point_sizes.empty()
          : draw.primitive == Primitive::lines &&
                (how.rectangular_lines || (how.measures_lines && point_coordinates(draw.program)));
  if (!needed) return;
  std::vector<std::uint32_t> origins;
  Draw wide = widen(draw, how, origins);
  carry_enhancements(draw, origins, wide);
  draw = std::move(wide);
}

template <typename DrawType>
Buffer<float> varyings_of(const DrawType& draw) {
  if (!draw.program || !draw.varyings.empty() || draw.vertices.empty()) return draw.varyings;
  return member_varyings(*draw.program.program(), GivenVertices(draw.vertices.span()),
                         draw.uv2.span());
}

template <typename DrawType>
GivenDraw as_given(const DrawType& draw, std::span<const float> varyings) {
  return {
      draw.name,    draw.primitive,  draw.state, draw.program, GivenVertices(draw.vertices.span()),
      draw.indices, draw.uv2.span(), varyings};
}

}  // namespace

void run_primitive_stage(Draw& draw, const Destination& destination) {
  if (!draw.program && !destination.multisampled && !changes_primitives(draw.state, draw.program)) {
    return drop_applied(draw.state);
  }
  const FloatEnvironment environment;
  draw.varyings = varyings_of(draw);
  if (changes_primitives(draw.state, draw.program)) {
    GivenDraw given = as_given(draw, draw.varyings.span());
    given.varying_errors = draw.varying_errors.span();
    given.marks = draw.marks.span();
    PrimitiveStage stage(given, {.makes_marks = destination.makes_marks || !draw.marks.empty()});
    Draw result = stage.run();
    carry_enhancements(draw, stage.origins(), result);
    const auto is_blank = [](const VertexMark& mark) { return mark == VertexMark{}; };
    if (std::ranges::all_of(result.marks, is_blank)) result.marks = {};
    draw = std::move(result);
  }
  drop_applied(draw.state);
  widen_if_needed(draw, {}, destination);
}

Draw run_primitive_stage(const ClipDraw& draw, const ViewVolume& volume,
                         const Destination& destination) {
  const Buffer<float> varyings = varyings_of(draw);
  GivenDraw given = as_given(draw, varyings.span());
  given.volume = &volume;
  return run_primitive_stage(given, destination);
}

Draw run_primitive_stage(const GivenDraw& draw, const Destination& destination) {
  PrimitiveStage stage(draw, destination);
  Draw result = stage.run();
  widen_if_needed(result, {stage.point_sizes(), draw.rectangular_lines, true, draw.joined_lines},
                  destination);
  return result;
}

}  // namespace touchstone::geometry
