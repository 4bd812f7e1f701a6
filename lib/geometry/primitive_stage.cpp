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

void drop_applied(State& state) {
  state.depth_bias = {};
  state.shading = Shading::smooth;
  state.polygon_mode = PolygonMode::fill;
}

// One instance of a draw, as core/primitives.hpp takes it.
struct Instance {
  Primitive primitive;
  const std::optional<Buffer<std::uint32_t>>& indices;
  std::span<const Vertex> vertices;
};

class PrimitiveStage {
 public:
  PrimitiveStage(const GivenDraw& draw, const Destination& destination, StageMemory& memory)
      : draw_(draw),
        state_(draw.state),
        is_flat_(is_flat(draw.state, draw.program)),
        is_lasting_(destination.makes_marks),
        shows_outer_points_(destination.liberty == Liberty::points),
        shows_outer_lines_(destination.liberty == Liberty::lines && draw.rectangular_lines),
        memory_(memory),
        indices_(memory.indices),
        // Only marks tell which way an outline faces.
        vertices_(draw, destination.makes_marks || draw.state.polygon_mode != PolygonMode::fill,
                  memory) {}

  Draw run() {
    Draw result{.name = draw_.name,
                .primitive = drawn_as(draw_.primitive, state_.polygon_mode),
                .state = state_,
                .program = draw_.program};
    if (draw_.starts_result && draw_.any_outside == 0 && draw_.instances == 1) {
      result.primitive = draw_.primitive;
      if (draw_.indices) {
        vertex_kernels().rebase(draw_.indices->span(), draw_.lowest_index,
                                indices_.extend(draw_.indices->size()));
        result.indices = indices_.take(is_lasting_);
      }
    } else {
      assemble();
      result.indices = indices_.take(is_lasting_);
    }
    if (!result.indices || !result.indices->empty()) vertices_.move_into(result, is_lasting_);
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

  void assemble() {
    if (draw_.vertices.empty()) return;
    const std::size_t each = draw_.vertices.size() / draw_.instances;
    const Instance instance{draw_.primitive, draw_.indices, draw_.vertices.first(each)};
    const std::size_t count = primitive_count(instance);
    indices_.reserve(count * 3 * draw_.instances);
    if (!draw_.starts_result) memory_.places.assign(draw_.vertices.size(), not_added);
    const bool is_plain = draw_.starts_result && !is_thin(draw_.primitive);
    for (std::size_t first = 0; first < draw_.vertices.size(); first += each) {
      const std::uint32_t offset = static_cast<std::uint32_t>(first) - draw_.lowest_index;
      for (std::size_t number = 0; number < count; ++number) {
        const auto [a, b, c] = primitive_vertices(instance, number);
        const std::array corners{a + offset, b + offset, c + offset};
        if (is_plain && add_uncut(corners)) continue;
        changes_ = {};
        if (is_flat_) changes_.provoking = provoking_vertex(instance, number) + offset;
        add_primitive(corners, number);
      }
    }
  }

  [[nodiscard]] std::uint32_t provoking_vertex(const Instance& instance, std::size_t number) const {
    if (!draw_.flat_sources.empty()) number = draw_.flat_sources[number];
    const std::size_t corner = provoking_corner(draw_.primitive, state_.shading, number);
    return primitive_vertices(instance, number)[corner];
  }

  // The short way for most triangles of a draw that `starts_result`. Returns whether it served.
  bool add_uncut(const std::array<std::uint32_t, 3>& corners) {
    const Outside a = draw_.outside[corners[0]];
    const Outside b = draw_.outside[corners[1]];
    const Outside c = draw_.outside[corners[2]];
    if (is_hidden(a & b & c, a | b | c)) return true;
    if (((a | b | c) & ~outside::sides) != 0) return false;
    std::uint32_t* const to = indices_.extend(3);
    to[0] = corners[0];
    to[1] = corners[1];
    to[2] = corners[2];
    return true;
  }

  // From what all of a primitive's corners lie outside, and what any does.
  static bool is_hidden(Outside all, Outside any) {
    return (all & (outside::planes | outside::sides)) != 0 && (any & outside::not_finite) == 0;
  }

  [[gnu::noinline]] void add_primitive(std::array<std::uint32_t, 3> corners, std::size_t number) {
    const Primitive primitive = draw_.primitive;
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
    Outside all = draw_.any_outside;
    Outside any = 0;
    for (std::size_t i = 0; i < corners.size() && draw_.any_outside != 0; ++i) {
      all &= draw_.outside[corners[i]];
      any |= draw_.outside[corners[i]];
    }
    if (shows_outer_lines_ && (all & outside::sides) != 0) {
      all = any &= ~(outside::sides | draw_.volume->guard_band());
    }
    if (is_hidden(shows_outer_points_ ? all & ~outside::sides : all, any)) return;
    if ((any & outside::not_finite) != 0) {
      const std::uint32_t dropped = vertices_.add_dropped();
      std::fill_n(indices_.extend(corners.size()), corners.size(), dropped);
    } else if ((any & outside::planes) != 0 && draw_.clip_distances.empty()) {
      add_clipped<4>(corners, memory_.clipper, draw_.volume->planes());
    } else if ((any & outside::planes) != 0) {
      if (all_planes_.empty()) all_planes_ = draw_.volume->planes_with_distances();
      add_clipped<with_distances>(corners, memory_.distance_clipper, all_planes_);
    } else if ((any & outside::at_eye) == 0) {
      for (const std::uint32_t index : corners) indices_.push_back(add_given(index));
    }
  }

  template <std::size_t dimensions>
  void add_clipped(Indices corners, PolygonClipper<dimensions>& clipper,
                   std::span<const HalfSpace<dimensions>> planes) {
    std::array<Position<dimensions>, 3> positions{};
    for (std::size_t i = 0; i < corners.size(); ++i) {
      std::ranges::copy(draw_.position(corners[i]), positions[i].begin());
      for (std::size_t axis = 4; axis < dimensions; ++axis) {
        positions[i][axis] = clean(draw_.clip_distances[corners[i] * max_clip_planes + axis - 4]);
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
      indices_.append(std::array{hub, previous});
      return;
    }
    for (const ClippedCorner<dimensions>& corner : outline.subspan(2)) {
      const std::uint32_t next = add_corner(corner);
      indices_.append(std::array{hub, std::exchange(previous, next), next});
    }
  }

  std::uint32_t add_given(std::uint32_t index) {
    if (draw_.starts_result) return index;
    std::uint32_t& shared = memory_.places[index];
    if (!changes_.any() && shared != not_added) return shared;
    const std::uint32_t added = changed(vertices_.add(index));
    if (!changes_.any()) shared = added;
    if (draw_.volume == nullptr) origins_.push_back(index + draw_.lowest_index);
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
  bool is_lasting_;  // Frames with marks are kept, and often only in part.
  bool shows_outer_points_;
  bool shows_outer_lines_;
  StageMemory& memory_;
  Slab<std::uint32_t>& indices_;
  std::vector<HalfSpace<with_distances>> all_planes_;
  PrimitiveChanges changes_;
  ScreenVertices vertices_;
  std::vector<std::uint32_t> origins_;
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
  how.smooth_lines = how.rectangular_lines;
  how.multisampled = destination.multisampled && !draw.state.centered_samples;
  how.rectangular_lines |= how.multisampled;
  how.liberty = destination.liberty;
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

// The vertices that a draw uses. Draws often share one large array, and use a small part each.
class UsedVertices {
 public:
  template <typename DrawType>
  explicit UsedVertices(const DrawType& draw)
      : all_(draw.vertices.size()),
        range_(draw.indices ? range_of(draw.indices->span()) : IndexRange{0, all_}) {}

  /// Their part of an array that has as many elements for each vertex.
  template <typename T>
  [[nodiscard]] std::span<const T> of(const Buffer<T>& array) const {
    const std::size_t each = array.empty() ? 0 : array.size() / all_;
    return array.span().subspan(range_.lowest * each, range_.count * each);
  }

  template <typename DrawType>
  [[nodiscard]] GivenDraw as_given(const DrawType& draw, std::span<const Vertex> vertices) const {
    return {draw.name,     draw.primitive, draw.state,   draw.program,     draw.indices,
            range_.lowest, vertices,       of(draw.uv2), of(draw.varyings)};
  }

 private:
  std::size_t all_;
  IndexRange range_;
};

template <typename DrawType>
bool lacks_varyings(const DrawType& draw) {
  return draw.program && draw.varyings.empty() && !draw.vertices.empty();
}

}  // namespace

bool changes_primitives(const State& state, const BoundProgram& program) {
  return is_flat(state, program) || is_biased(state) || state.polygon_mode != PolygonMode::fill;
}

void run_primitive_stage(Draw& draw, const Destination& destination, StageMemory& memory) {
  if (!draw.program && !destination.multisampled && !changes_primitives(draw.state, draw.program)) {
    return drop_applied(draw.state);
  }
  const FloatEnvironment environment;
  if (lacks_varyings(draw)) {
    draw.varyings = member_varyings(*draw.program.program(), draw.vertices.span(), draw.uv2.span());
  }
  if (changes_primitives(draw.state, draw.program)) {
    const UsedVertices used(draw);
    GivenDraw given = used.as_given(draw, used.of(draw.vertices));
    given.varying_errors = used.of(draw.varying_errors);
    given.marks = used.of(draw.marks);
    memory.clear();
    PrimitiveStage stage(given, {.makes_marks = destination.makes_marks || !draw.marks.empty()},
                         memory);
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
                         const Destination& destination, StageMemory& memory) {
  memory.clear();
  const UsedVertices used(draw);
  const std::span<const ClipVertex> vertices = used.of(draw.vertices);
  const Projected room = memory.room_to_project(memory.given, vertices.size());
  GivenDraw given = used.as_given(draw, memory.given.vertices.elements());
  given.volume = &volume;
  given.positions = memory.positions.elements();
  given.outside = memory.outside.elements();
  given.any_outside = vertex_kernels().project_given(volume, vertices, room);
  std::vector<float> varyings;
  if (lacks_varyings(draw)) {
    varyings = member_varyings(*draw.program.program(), given.vertices, given.uv2);
    given.varyings = varyings;
  }
  return run_primitive_stage(given, destination, memory);
}

Draw run_primitive_stage(const GivenDraw& draw, const Destination& destination,
                         StageMemory& memory) {
  PrimitiveStage stage(draw, destination, memory);
  Draw result = stage.run();
  widen_if_needed(result,
                  {.point_sizes = stage.point_sizes(),
                   .rectangular_lines = draw.rectangular_lines,
                   .measures_lines = true,
                   .joined_lines = draw.joined_lines,
                   .smooth_points = draw.smooth_points,
                   .volume = draw.volume},
                  destination);
  return result;
}

}  // namespace touchstone::geometry
