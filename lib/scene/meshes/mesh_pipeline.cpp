#include "scene/meshes/mesh_pipeline.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace touchstone::pipeline {
namespace {

// An object's own array, for the vertices of a group. Those past its end get zero.
template <typename Value>
const Columns<Value>& gather(const std::vector<Value>& values, const GroupGeometry& group,
                             Columns<Value>& out) {
  return out.generate(group.sources.size(), [&](std::size_t i) {
    return group.sources[i] < values.size() ? values[group.sources[i]] : Value{};
  });
}

bool has_tints(const Pass& pass, const GroupGeometry& group) {
  return pass.vertex_tints && !group.tints.empty();
}

SurfacePoint surface_point(Vec3 position, Vec3 normal, Color tint) {
  using Floats = std::array<float, 3>;
  return {std::bit_cast<Floats>(position), std::bit_cast<Floats>(normal), pack(tint)};
}

// Of the batches from `first` on, as if they were one.
void put_second_passes_last(std::vector<DrawBatch>& batches, std::size_t first) {
  for (std::size_t i = first, end = batches.size(); i < end; ++i) {
    if (batches[i].passes.size() < 2) continue;
    DrawBatch second{{std::move(batches[i].passes.back())}, batches[i].indices, batches[i].runs};
    batches[i].passes.pop_back();
    batches.push_back(std::move(second));
  }
}

}  // namespace

void MeshPipeline::begin(const Instance& instance, const Stage& stage, Arena& arena) {
  instance_ = &instance;
  stage_ = &stage;
  arena_ = &arena;
  lighting_.aim_at(object(), instance.position, *instance.mesh, stage.vertex_lights);
  clipper_.reset();
  if (!instance.may_cross) return;
  clipper_.emplace(stage.view);
  if (instance.portal) clipper_->add(kept_by(*instance.portal));
}

void MeshPipeline::add_batches(std::size_t group, const Material& material, bool sorted,
                               std::vector<DrawBatch>& batches) {
  const Geometry& geometry = instance_->mesh->geometry();
  const std::optional<Lean>& lean = instance_->mesh->groups()[group].lean;
  if (!lean) {
    group_ = &geometry.groups[group];
    if (cull()) add_batch(material, sorted, batches);
    return;
  }
  // A piece fits the cache. But sorting mixes pieces up, and with a look's data they share no draw.
  const GroupSummary& summary = geometry.summaries[group];
  const bool whole = sorted && (stage_->look != LookSettings{} || stage_->scene.shaders);
  const std::size_t step = whole ? summary.polygons : 4096;
  const std::size_t end = summary.first_polygon + summary.polygons;
  const std::size_t first_batch = batches.size();
  for (const Facing facing : {Facing::front, Facing::back}) {
    if (facing == Facing::back && !lean->backs) break;
    for (std::size_t first = summary.first_polygon; first < end; first += step) {
      if (lay_out_piece(first, std::min(first + step, end), facing))
        add_batch(material, sorted, batches);
    }
  }
  if (!sorted && !stage_->scene.single_pass) put_second_passes_last(batches, first_batch);
}

bool MeshPipeline::lay_out_piece(std::size_t first, std::size_t end, Facing facing) {
  const MeshData& data = instance_->mesh->data();
  std::vector<std::uint32_t>& polygons = piece_polygons_;
  polygons.resize(end - first);
  std::iota(polygons.begin(), polygons.end(), static_cast<std::uint32_t>(first));
  group_ = &piece_;
  GroupBuilder::lay_out_planes(data, polygons, facing, piece_);
  if (!cull()) return false;
  std::erase_if(polygons, [&](std::uint32_t polygon) { return kept_[polygon - first] == 0; });
  std::fill_n(kept_.begin(), polygons.size(), 1);
  builder_.lay_out_corners(data, polygons, facing, piece_);
  return true;
}

void MeshPipeline::add_batch(const Material& material, bool sorted,
                             std::vector<DrawBatch>& batches) {
  place();
  DrawBatch batch{.sorted = sorted,
                  .hides_sun = object().flags.sun_occluder && is_opaque(material),
                  .solid_at_full_alpha = material.solid_at_full_alpha};
  const PlacedGroup placed{.geometry = group_,
                           .kept = kept_,
                           .positions = &positions_,
                           .outcodes = outcodes(),
                           .portal_clipped = instance_->portal.has_value(),
                           .clipper = clipper_ ? &*clipper_ : nullptr};
  if (!assembly_.assemble(placed, *arena_, batch)) return;

  lit_colors_.resize(0);
  const std::size_t passes = maps_replace_second_pass(material) ? 1 : pass_count(material);
  batch.passes.reserve(passes);
  for (std::size_t i = 0; i < passes; ++i) batch.passes.push_back(draw(material, i));
  batches.push_back(std::move(batch));
}

bool MeshPipeline::is_sphere_mapped(const Pass& pass, std::size_t index) const {
  const MeshFlags& flags = object().flags;
  return pass.uv == UvSource::generated && object().vertex_uv[index].empty() &&
         (index == 0 ? flags.sphere_map_first : flags.sphere_map_second);
}

bool MeshPipeline::maps_replace_second_pass(const Material& material) const {
  if (!stage_->look.materials || !material.second) return false;
  const Pass& second = *material.second;
  const MaterialMaps& maps = material.maps;
  if (is_sphere_mapped(second, 1)) return maps.normal || maps.material;
  return maps.emissive && second.texture == maps.emissive && !second.lit &&
         second.blend == blend::add;
}

bool MeshPipeline::cull() {
  const MeshObject& mesh = object();
  const Camera& camera = stage_->view.camera();
  const bool parallel = camera.orthographic.has_value();
  const Vec3 to_eye = parallel ? -camera.orientation.z : camera.position - instance_->position;
  const Vec3 eye = transpose(mesh.orientation) * to_eye / mesh.scale;
  kept_.resize(std::max(kept_.size(), padded(group_->planes.size())));
  return kernels_.cull(*group_, {eye, parallel, face_bits(mesh.face_mask), mesh.flags.no_cull},
                       kept_);
}

void MeshPipeline::place() {
  const Columns<Vec3>* positions = &group_->positions;
  const float morph = instance_->morph;
  if (morph > 0 && object().flags.morph_positions && !group_->morph_positions.empty()) {
    positions = &morphed_.generate(vertex_count(), [&](std::size_t i) {
      return mix(group_->positions[i], group_->morph_positions[i], morph);
    });
  }
  kernels_.transform(*positions, instance_->transform, positions_);
}

std::span<const Outcode> MeshPipeline::outcodes() {
  if (!instance_->may_cross) return {};
  outcodes_.resize(std::max(outcodes_.size(), padded(vertex_count())));
  kernels_.outcodes(positions_, stage_->view, outcodes_);
  if (instance_->portal) {
    const HalfSpace plane = kept_by(*instance_->portal);
    for (std::size_t i = 0; i < vertex_count(); ++i) {
      const Vec3 p = positions_[i];
      if (plane.distance({p.x, p.y, p.z}) < 0) outcodes_[i] |= outside::portal;
    }
  }
  return std::span(outcodes_).first(vertex_count());
}

const Columns<Vec3>& MeshPipeline::normals() {
  const float morph = instance_->morph;
  if (morph == 0 || !object().flags.morph_normals || group_->morph_normals.empty()) {
    return group_->normals;
  }
  return morphed_.generate(vertex_count(), [&](std::size_t i) {
    return group_->normals[i] * (1 - morph) + group_->morph_normals[i] * morph;
  });
}

const Columns<Vec3>& MeshPipeline::camera_normals() {
  const Transform turn{.matrix = to_camera(stage_->view.camera(), object().orientation)};
  kernels_.transform(normals(), turn, camera_normals_);
  return camera_normals_;
}

const Columns<Color>& MeshPipeline::lit_colors() {
  if (!lit_colors_.empty()) return lit_colors_;
  std::array<const Columns<Color>*, 2> added{};
  std::size_t count = 0;
  if (object().flags.own_colors && !object().vertex_colors.empty()) {
    added[count++] = &gather(object().vertex_colors, *group_, own_colors_);
  }
  if (object().flags.baked_colors && !group_->baked_colors.empty()) {
    added[count++] = &group_->baked_colors;
  }
  kernels_.light({group_->positions, normals(), std::span(added).first(count)}, lighting_,
                 lit_colors_);
  return lit_colors_;
}

const Columns<Color>& MeshPipeline::tints(const Pass& pass) {
  if (!has_tints(pass, *group_)) return tints_.fill(vertex_count(), pass.tint);
  if (is_white(pass.tint)) return group_->tints;
  return tints_.generate(vertex_count(),
                         [&](std::size_t i) { return group_->tints[i] * pass.tint; });
}

const Columns<Color>& MeshPipeline::colors(const Pass& pass, bool per_pixel) {
  if (!pass.lit) return tints(pass);
  const Columns<Color>& lit = lit_colors();
  if (!has_tints(pass, *group_) && is_white(pass.tint)) return lit;
  const Columns<Color>& tint = tints(pass);
  // Under per-pixel light the device applies the tint's RGB, from the surface points.
  return pass_colors_.generate(vertex_count(), [&](std::size_t i) {
    return lit[i] * (per_pixel ? Color{1, 1, 1, tint[i].a} : tint[i]);
  });
}

const Columns<Uv>& MeshPipeline::coordinates(const Pass& pass, std::size_t index) {
  if (pass.uv == UvSource::mesh && !group_->uv[index].empty()) return group_->uv[index];
  if (is_sphere_mapped(pass, index)) {
    const Columns<Vec3>& turned = camera_normals();
    return uv_.generate(vertex_count(), [&](std::size_t i) {
      return Uv{0.5F + 0.5F * turned[i].x, 0.5F + 0.5F * turned[i].y};
    });
  }
  if (pass.uv == UvSource::generated) return gather(object().vertex_uv[index], *group_, uv_);
  return uv_.fill(vertex_count(), {});
}

Buffer<Vertex> MeshPipeline::vertices(const Columns<Color>& colors, const Columns<Uv>& uv) {
  std::size_t count = vertex_count();
  const auto out = arena_->allocate<Vertex>(padded(count + assembly_.cuts().size()));
  kernels_.project({positions_, colors, uv}, stage_->view, out);
  for (const Cut& cut : assembly_.cuts()) {
    Vertex& vertex = out[count++] = project(stage_->view, cut.position);
    const Uv at = cut.blend(uv);
    vertex.color = pack(cut.blend(colors));
    vertex.u = at.u;
    vertex.v = at.v;
  }
  return arena_->share(out.first(count));
}

Buffer<SurfacePoint> MeshPipeline::surface(const Pass& pass) {
  const Columns<Vec3>& normal = camera_normals();
  const Columns<Color>& tint = tints(pass);
  const auto out = arena_->allocate<SurfacePoint>(vertex_count() + assembly_.cuts().size());
  std::size_t i = 0;
  for (; i < vertex_count(); ++i) out[i] = surface_point(positions_[i], normal[i], tint[i]);
  for (const Cut& cut : assembly_.cuts()) {
    out[i++] = surface_point(cut.position, cut.blend(normal), cut.blend(tint));
  }
  return arena_->share(out);
}

Draw MeshPipeline::draw(const Material& material, std::size_t index) {
  const Pass& pass = pass_at(material, index);
  const MeshFlags& flags = object().flags;
  const bool per_pixel = stage_->look.pixel_lighting && pass.lit && flags.lit;
  DrawEnhancements enhancements{.surface = per_pixel ? surface(pass) : Buffer<SurfacePoint>{},
                                .light_mask = object().light_mask,
                                .soft_terminator = flags.soft_terminator,
                                .cockpit = stage_->layer == Layer::overlay};
  if (!per_pixel && stage_->has_function(object().name, pass)) {
    // The function reads positions. No light reaches them, and the tint is in the vertex colors.
    enhancements.surface = surface({.vertex_tints = false});
    enhancements.light_mask = ~0U;
  }
  if (stage_->look.materials && index == 0) {
    enhancements.maps = material.maps;
    if (flags.no_emissive) enhancements.maps.emissive = nullptr;
  }
  Draw draw = stage_->start_draw(object().name, pass, std::move(enhancements));
  const Columns<Color>& pass_colors = colors(pass, per_pixel);
  draw.vertices = vertices(pass_colors, coordinates(pass, index));
  return draw;
}

}  // namespace touchstone::pipeline
