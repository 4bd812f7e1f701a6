// Places within places, and the other small sums that the model layer shares.
#pragma once

#include "core/box_builder.hpp"
#include "core/vector_math.hpp"
#include "touchstone/camera.hpp"
#include "touchstone/model.hpp"

namespace touchstone {

/// `inner`, which is given in the frame of `outer` scaled by `scale`, in the frame around that.
inline Place within(const Place& outer, const Place& inner, float scale = 1) {
  return {outer.position + outer.orientation * (inner.position * scale),
          outer.orientation * inner.orientation};
}

/// Fixed distances are given for a near plane at 100, and are multiplied by this.
inline float distance_unit(const Camera& camera) { return camera.near / 100; }

/// How far away a point looks: to an orthographic camera, all look equally far.
inline float apparent_distance(const Camera& camera, Vec3 point) {
  return camera.orthographic ? camera.orthographic->height * camera.fy
                             : length(point - camera.position);
}

/// From a part's meshes to the part's frame.
inline Mat3 mesh_matrix(const Part& part) { return part.mesh_orientation * part.mesh_scale; }

/// Calls `visit` with each vertex of the part's finest level, in the model's frame less `center`.
template <typename Visit>
void for_each_vertex(const Part& part, Vec3 center, Visit visit) {
  if (part.levels.empty()) return;
  const Mat3 matrix = mesh_matrix(part);
  const Vec3 origin = part.origin - center;
  for (const Vec3 position : part.levels.front().mesh->data().positions) {
    visit(matrix * position + origin);
  }
}

/// All that a mesh was made from, to make a changed one.
inline MeshData editable_copy(const Mesh& mesh) {
  MeshData data = mesh.data();
  data.groups.assign(mesh.groups().begin(), mesh.groups().end());
  return data;
}

}  // namespace touchstone
