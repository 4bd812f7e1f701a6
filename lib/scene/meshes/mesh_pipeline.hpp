// The mesh pipeline: culls, transforms, clips, lights and projects one group at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "scene/layers/arena.hpp"
#include "scene/layers/stage.hpp"
#include "scene/meshes/assembly.hpp"
#include "scene/meshes/kernels.hpp"
#include "scene/meshes/selection.hpp"

namespace touchstone::pipeline {

/// For one thread at a time, which reuses it for its memory.
class MeshPipeline {
 public:
  /// Turns to an object. The arguments must outlive the calls for its groups.
  void begin(const Instance& instance, const Stage& stage, Arena& arena);

  /// Adds to `batches` what is seen of one of the object's groups, in `material`: at most one
  /// batch, unless the group is lean. If `sorted`, each polygon has its own run and key.
  void add_batches(std::size_t group, const Material& material, bool sorted,
                   std::vector<DrawBatch>& batches);

 private:
  [[nodiscard]] const MeshObject& object() const { return *instance_->object; }
  [[nodiscard]] std::size_t vertex_count() const { return group_->positions.size(); }
  [[nodiscard]] bool is_sphere_mapped(const Pass& pass, std::size_t index) const;
  [[nodiscard]] bool maps_replace_second_pass(const Material& material) const;

  /// Makes the triangles of a lean group from `first` to `end` that survive culling the group, and
  /// returns whether there are any.
  bool lay_out_piece(std::size_t first, std::size_t end, Facing facing);
  void add_batch(const Material& material, bool sorted, std::vector<DrawBatch>& batches);
  bool cull();
  void place();
  std::span<const Outcode> outcodes();
  const Columns<Vec3>& normals();
  const Columns<Vec3>& camera_normals();
  const Columns<Color>& lit_colors();
  const Columns<Color>& tints(const Pass& pass);
  const Columns<Color>& colors(const Pass& pass, bool per_pixel);
  const Columns<Uv>& coordinates(const Pass& pass, std::size_t index);
  Buffer<Vertex> vertices(const Columns<Color>& colors, const Columns<Uv>& uv);
  Buffer<SurfacePoint> surface(const Pass& pass);
  Draw draw(const Material& material, std::size_t index);

  const Instance* instance_ = nullptr;
  const Stage* stage_ = nullptr;
  Arena* arena_ = nullptr;
  Kernels kernels_ = kernels_for(supported_simd_targets().front());
  Lighting lighting_;
  std::optional<Clipper> clipper_;

  const GroupGeometry* group_ = nullptr;
  GroupBuilder builder_;
  GroupGeometry piece_;
  std::vector<std::uint32_t> piece_polygons_;
  Assembly assembly_;
  std::vector<std::uint8_t> kept_;
  std::vector<Outcode> outcodes_;
  Columns<Vec3> morphed_;
  Columns<Vec3> positions_;  // In the camera's frame.
  Columns<Vec3> camera_normals_;
  Columns<Color> own_colors_;
  Columns<Color> lit_colors_;  // Empty until a pass of this group needs them.
  Columns<Color> tints_;
  Columns<Color> pass_colors_;
  Columns<Uv> uv_;
};

}  // namespace touchstone::pipeline
