#include "scene/objects/figures.hpp"

#include <array>
#include <utility>

#include "core/portable_math.hpp"

namespace touchstone::pipeline {
namespace {

MeshRef mesh_of(const LineObject& lines) {
  MeshData data{.positions = lines.vertices, .baked_colors = lines.colors};
  if (lines.colors.empty()) data.baked_colors.assign(lines.vertices.size(), white);
  data.indices.reserve(2 * lines.segments.size());
  data.polygons.reserve(lines.segments.size());
  for (const auto& [from, to] : lines.segments) {
    data.polygons.push_back({.first = static_cast<std::uint32_t>(data.indices.size()),
                             .count = 2,
                             .kind = PolygonKind::lines});
    data.indices.insert(data.indices.end(), {from, to});
  }
  return Mesh::create(std::move(data));
}

MeshRef make_disc() {
  constexpr std::uint32_t corners = 32;
  MeshData data{.polygons = {{.count = corners}}};
  for (std::uint32_t k = 0; k < corners; ++k) {
    const portable::SinCos angle = portable::sin_cos_degrees(k * 360.0 / corners);
    const Vec3 corner{static_cast<float>(angle.cos), -static_cast<float>(angle.sin), 0};
    data.positions.push_back(corner);
    data.indices.push_back(k);
    for (auto& uv : data.vertex_uv) uv.push_back({0.5F + 0.5F * corner.x, 0.5F + 0.5F * corner.y});
  }
  return Mesh::create(std::move(data));
}

std::optional<DrawBatch> lone_group(const Instance& instance, const Material& material,
                                    const Stage& stage, MeshPipeline& pipeline, Arena& arena) {
  pipeline.begin(instance, stage, arena);
  std::vector<DrawBatch> batches;
  pipeline.add_batches(0, material, !is_opaque(material), batches);
  return batches.empty() ? std::nullopt : std::optional(std::move(batches.front()));
}

}  // namespace

std::optional<DrawBatch> figure_batch(const LineObject& lines, const Stage& stage,
                                      MeshPipeline& pipeline, Arena& arena) {
  const MeshRef mesh = mesh_of(lines);
  const MeshObject object{.name = lines.name, .flags = {.baked_colors = true, .no_cull = true}};
  const Transform transform =
      to_camera(stage.view.camera(), lines.position, lines.orientation, lines.scale);
  return lone_group({&object, mesh.get(), transform}, lines.material, stage, pipeline, arena);
}

std::optional<DrawBatch> figure_batch(const Ball& ball, const Stage& stage, MeshPipeline& pipeline,
                                      Arena& arena) {
  static const MeshRef disc = make_disc();
  const Vec3 center = to_camera(stage.view.camera(), ball.position);
  if (center.z < stage.view.camera().near) return std::nullopt;
  const MeshObject object{.name = ball.name,
                          .flags = {.own_colors = true, .no_cull = true},
                          .vertex_colors = std::vector(disc->vertex_count(), ball.color)};
  std::optional<DrawBatch> batch = lone_group({&object, disc.get(), {Mat3{} * ball.size, center}},
                                              ball.material, stage, pipeline, arena);
  if (batch) {
    // The mean of 32 equal depths can round away from them.
    std::array run{batch->runs[0]};
    run[0].key = center.z;
    batch->runs = arena.copy<IndexRun>(run);
  }
  return batch;
}

}  // namespace touchstone::pipeline
