#include "gl/draw/draw_path.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/commands.hpp"
#include "gl/context/debug.hpp"
#include "gl/draw/face_runs.hpp"
#include "gl/draw/feedback.hpp"
#include "gl/draw/fragment_state.hpp"
#include "gl/draw/frame_state.hpp"
#include "gl/draw/other_ways.hpp"
#include "gl/draw/queries.hpp"
#include "gl/draw/shaded_draws.hpp"
#include "gl/draw/stream.hpp"
#include "gl/draw/transform_feedback.hpp"
#include "gl/draw/vertex_feed.hpp"
#include "gl/entry/dispatch.hpp"
#include "gl/fixed/transforms.hpp"
#include "gl/pixels/polygon_stipple.hpp"
#include "gl/shaders/objects.hpp"
#include "gl/vertices/immediate.hpp"
#include "gl/window/session.hpp"

namespace touchstone::gl {
namespace {

// What a draw's state and programs depend on, besides the context.
struct DrawKey {
  ShadingPurpose purpose = ShadingPurpose::draw;
  AttributeSet varying = 0;
  AttributeSet homogeneous = 0;
  int corners = 0;
  GLenum culled = GL_NONE;

  friend bool operator==(const DrawKey&, const DrawKey&) = default;
};

// What one draw leaves for the next, which most often has the same state or only other uniforms.
struct DrawCache {
  std::uint64_t checked_revision = 0;  // Of the settings, for the next two.
  DrawSurface surface;
  bool draws = false;

  DrawKey key;  // Of the rest, which is also for those settings.
  State unshaded;
  ClipSpace space;

  std::array<std::uint64_t, 2> shaded_revisions{};  // Of the context and of its attributes.
  ProgramDraw draw;
  std::vector<ShadingInput> inputs;
};

bool check_state(Context& c) {
  DrawCache& cache = c.state<DrawCache>();
  if (cache.checked_revision != Context::settings_revision()) {
    cache.key = {};
    cache.surface = draw_surface(c);
    const ColorState& color = c.state<ColorState>();
    require(!color.blend[0] || cache.surface.pass.more_colors.empty() ||
                std::ranges::none_of(std::array{color.source_rgb, color.source_alpha,
                                                color.destination_rgb, color.destination_alpha},
                                     reads_second_source),
            GL_INVALID_OPERATION, "blending with a second color takes only one draw buffer");
    cache.draws = check_shading(c);
    cache.checked_revision = Context::settings_revision();
  }
  return cache.draws;
}

Rasterized rasterized_as(int corners, GLenum polygon_mode) {
  if (corners == 1 || polygon_mode == GL_POINT) return Rasterized::points;
  return corners == 2 || polygon_mode == GL_LINE ? Rasterized::lines : Rasterized::polygons;
}

void take_settings(Context& c, DrawCache& cache, const DrawKey& key, const Faces& faces) {
  const DrawSurface& surface = cache.surface;
  ProgramDraw& draw = cache.draw;
  draw = {.state = fragment_state(c, surface), .attributes = std::move(draw.attributes)};
  if (key.purpose == ShadingPurpose::pixels) {
    draw.state.front_face = surface.top_first ? Winding::counter_clockwise : Winding::clockwise;
    cache.space = clip_space(surface, {0, 0, surface.size.width, surface.size.height}, {0, 1});
  } else {
    set_rasterization(c, surface, key.corners, faces, draw);
    const ViewportState& viewport = c.state<ViewportState>();
    cache.space = clip_space(surface, viewport.box, viewport.depth_range);
    cache.space.clamp_depth = c.state<DepthClamp>().enabled;
  }
  cache.unshaded = draw.state;
  cache.key = key;
}

ShadingRequest request_for(const DrawCache& cache, const DrawKey& key, const Faces& faces) {
  return {cache.surface, key.purpose, rasterized_as(key.corners, faces.mode), key.varying,
          key.homogeneous};
}

// Gives the cache's draw all but its vertices. check_state() has returned true.
DrawCache& prepare(Context& c, const DrawKey& key, const Faces& faces, std::uint32_t instances) {
  DrawCache& cache = c.state<DrawCache>();
  ProgramDraw& draw = cache.draw;
  const std::array revisions{Context::revision(), attribute_revision(c)};
  if (key != cache.key || revisions != cache.shaded_revisions) {
    cache.shaded_revisions = {};
    if (key != cache.key) {
      take_settings(c, cache, key, faces);
    } else {
      draw.state = cache.unshaded;
      draw.fragment = {};
    }
    ShadingRequest request = request_for(cache, key, faces);
    if (key.purpose == ShadingPurpose::draw && request.rasterized == Rasterized::polygons &&
        c.state<PolygonState>().stipple) {
      request.stipple = &c.state<PolygonStipple>().rows;
    }
    cache.inputs = shade(c, request, draw);
    cache.shaded_revisions = revisions;
  }
  draw.name = draw_name(c);
  draw.instances = instances;
  draw.state.counted = count_samples(c);
  return cache;
}

void add_draw(const RenderPass& pass, const ProgramDraw& draw, const ClipSpace& space,
              const std::optional<OtherDraw>& other = std::nullopt) {
  if (!first_target(pass)) return;
  FrameBuilder& builder = commands_for(pass).draw(draw, space);
  if (other) builder.or_draw(other->liberty, other->draw, space);
}

struct Batch {
  const VertexSource& source;
  const PrimitiveList& primitives;
  std::uint32_t instances;
  std::optional<GeometryShader> geometry;

  // Of what is rasterized.
  [[nodiscard]] int corners() const {
    return geometry ? geometry->output_corners : primitives.corners;
  }
  [[nodiscard]] DrawKey key(const Faces& faces) const {
    return {ShadingPurpose::draw, source.varying, source.homogeneous, corners(), faces.culled};
  }
};

void rasterize_faces(Context& c, const Batch& batch, const Faces& faces) {
  const DrawKey key = batch.key(faces);
  DrawCache& cache = prepare(c, key, faces, batch.instances);
  ProgramDraw& draw = cache.draw;
  const VertexFeed feed(c, batch.source, batch.primitives, cache.inputs, draw);
  if (!batch.geometry || !batch.geometry->sets_layer || cache.surface.layers == 0) {
    if (!is_capturing()) return add_draw(cache.surface.pass, draw, cache.space);
    draw.tie_group = loaded_matrices(c);
    return add_draw(cache.surface.pass, draw, cache.space,
                    other_way(c, request_for(cache, key, faces), batch.primitives, draw));
  }
  draw_shaded(c, cache.surface, draw, shade_for_drawing(draw), cache.space);
}

// An instance, or what a geometry shader emits, cannot be drawn in part. So all of it is shaded for
// each side first, and then cut.
void rasterize_shaded_runs(Context& c, const Batch& batch, const std::array<Faces, 2>& sides) {
  std::array<ProgramDraw, 2> draws;
  std::array<std::map<std::uint32_t, geometry::ShadedPrimitives>, 2> parts;
  std::vector<std::uint32_t> runs;
  for (std::size_t side = 0; side < 2; ++side) {
    DrawCache& cache = prepare(c, batch.key(sides[side]), sides[side], batch.instances);
    const VertexFeed feed(c, batch.source, batch.primitives, cache.inputs, cache.draw);
    const geometry::ShadedPrimitives all = shade_for_drawing(draws[side] = cache.draw);
    if (side == 0) runs = face_runs(all);
    parts[side] = geometry::sorted_by(all, runs);
  }
  const DrawCache& cache = c.state<DrawCache>();
  const auto lists = batch.geometry ? std::vector<PrimitiveList>(parts[1].size())
                                    : cut_into_runs(batch.primitives, runs);
  for (std::uint32_t run = 0; run < lists.size(); ++run) {
    for (std::size_t side = 0; side < 2; ++side) {
      draws[side].edge_flags = {nullptr, lists[run].edge_flags};
      draws[side].primitive_ids = {nullptr, lists[run].ids};
      draw_shaded(c, cache.surface, draws[side], std::move(parts[side][run]), cache.space);
    }
  }
}

void draw_batch(Context& c, const Batch& batch) {
  transform_feedback(c, batch.source, batch.primitives, batch.instances);
  if (discards_primitives(c)) return;
  if (is_feeding_back(c)) return feed_back(c, batch.source, batch.primitives);
  const std::array<GLint, 4>& viewport = c.state<ViewportState>().box;
  if (viewport[2] == 0 || viewport[3] == 0) return;
  if (batch.corners() < 3) return rasterize_faces(c, batch, {});

  const PolygonState& polygon = c.state<PolygonState>();
  const auto [front, back] = polygon.modes;
  const GLenum culled = polygon.cull ? polygon.cull_face : GL_NONE;
  if (culled == GL_NONE && front == back) return rasterize_faces(c, batch, {front});
  if (culled == GL_FRONT_AND_BACK) return;
  const std::array sides{Faces{back, GL_FRONT}, Faces{front, GL_BACK}};
  if (culled != GL_NONE) return rasterize_faces(c, batch, sides[culled == GL_FRONT ? 0 : 1]);
  if (batch.geometry || batch.instances > 1) return rasterize_shaded_runs(c, batch, sides);
  const auto shaded = shade_alone(c, ShadingPurpose::feedback, batch.source, batch.primitives);
  for (const PrimitiveList& run : cut_into_runs(batch.primitives, face_runs(shaded))) {
    for (const Faces& faces : sides)
      rasterize_faces(c, {batch.source, run, 1, std::nullopt}, faces);
  }
}

}  // namespace

std::string draw_name(Context& c) {
  if (!is_capturing()) return {};
  const CallState& calls = c.state<CallState>();
  const CallName call =
      calls.vertices_waiting ? calls.first_waiting : CallName{calls.current.number, calls.called};
  return fmt::format("{}call {}: {}", debug_group_path(c), call.number, call.command);
}

bool is_rasterizing(Context& c) {
  return !is_feeding_back(c) && !discards_primitives(c) && passes_condition(c);
}

bool check_draw(Context& c, GLenum mode) {
  require_mode(c, mode);
  const bool draws = check_state(c);
  if (const std::optional<GeometryShader> geometry = geometry_shader(c)) {
    require(geometry->input_corners == corners_of(mode) && (mode < GL_QUADS || mode > GL_POLYGON),
            GL_INVALID_OPERATION, "the geometry shader takes another kind of primitive");
  }
  check_transform_feedback(c, mode);
  return draws && passes_condition(c);
}

void draw_primitives(Context& c, const VertexSource& source, const PrimitiveList& primitives,
                     std::uint32_t instances) {
  if (primitives.size() == 0 || instances == 0 || !check_state(c)) return;
  if (source.find(Attribute::position) == nullptr && current_executable(c) == nullptr) return;
  const std::optional<GeometryShader> geometry = geometry_shader(c);
  if (geometry || primitives.corners <= 3)
    return draw_batch(c, {source, primitives, instances, geometry});
  draw_batch(c, {source, without_adjacency(c, primitives), instances, geometry});
}

void draw_rectangles(Context& c, std::span<const PixelRectangle> rectangles,
                     const WindowVertex& raster) {
  if (!check_state(c) || rectangles.empty()) return;
  const DrawSurface& surface = c.state<DrawCache>().surface;
  std::vector<Vec4> positions;
  std::vector<Vec4> colors;
  PrimitiveList triangles;
  positions.reserve(4 * rectangles.size());
  colors.reserve(4 * rectangles.size());
  triangles.indices.reserve(6 * rectangles.size());
  const auto to_clip = [](double place, int size) {
    return static_cast<float>(2 * place / size - 1);
  };
  for (const PixelRectangle& each : rectangles) {
    const auto first = static_cast<std::uint32_t>(positions.size());
    for (const std::uint32_t corner : {0, 1, 2, 2, 1, 3})
      triangles.indices.push_back(first + corner);
    const float left = to_clip(std::min(each.left, each.right), surface.size.width);
    const float right = to_clip(std::max(each.left, each.right), surface.size.width);
    const float depth = to_clip(clamp_unit(each.depth), 1);
    for (const float y : {std::min(each.bottom, each.top), std::max(each.bottom, each.top)}) {
      const float level = to_clip(y, surface.size.height);
      positions.insert(positions.end(), {{left, level, depth, 1}, {right, level, depth, 1}});
    }
    colors.insert(colors.end(), 4, each.color);
  }
  VertexSource source;
  source.set(Attribute::position, array_of(positions));
  source.set(Attribute::color, array_of(colors));
  const Vec4 fog{raster.fog_coordinate};
  source.set(Attribute::secondary_color, constant_array(raster.secondary_color));
  source.set(Attribute::fog_coordinate, constant_array(fog));
  for (int unit = 0; unit < max_texture_coords; ++unit) {
    source.set(Attribute::texture_coordinates + unit,
               constant_array(raster.texture_coordinates[unit]));
  }

  DrawCache& cache =
      prepare(c, {ShadingPurpose::pixels, source.varying, ~AttributeSet{0}, 3}, {}, 1);
  const VertexFeed feed(c, source, triangles, cache.inputs, cache.draw);
  add_draw(surface.pass, cache.draw, cache.space);
}

}  // namespace touchstone::gl
