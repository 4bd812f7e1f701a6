// The mesh pipeline's loops over vertices and polygons, in SIMD. Every lane does the same IEEE
// operations in the same order, so the results never depend on the CPU. Outputs are padded.
#pragma once

#include <cstdint>
#include <span>

#include "core/simd.hpp"
#include "scene/meshes/columns.hpp"
#include "scene/meshes/geometry.hpp"
#include "scene/meshes/lighting.hpp"
#include "scene/view.hpp"

namespace touchstone::pipeline {

struct FaceTest {
  Vec3 eye;               ///< In the object's frame.
  bool eye_is_direction;  ///< As an orthographic camera's is: the way toward it from anywhere.
  std::uint8_t heeded;    ///< Face bits.
  bool no_cull;
};

struct LightInputs {
  const Columns<Vec3>& positions;  ///< Unmorphed.
  const Columns<Vec3>& normals;
  std::span<const Columns<Color>* const> added;  ///< Per-vertex colors, in order.
};

/// All are of one length.
struct VertexInputs {
  const Columns<Vec3>& positions;  ///< In the camera's frame.
  const Columns<Color>& colors;
  const Columns<Uv>& uv;
};

struct Kernels {
  /// Writes 1 for each face that survives culling, else 0, and returns whether any does.
  bool (*cull)(const GroupGeometry& group, const FaceTest& test, std::span<std::uint8_t> kept);
  void (*transform)(const Columns<Vec3>& points, const Transform& transform, Columns<Vec3>& out);
  /// A point before the near plane gets that plane alone, and any other its full outcode.
  void (*outcodes)(const Columns<Vec3>& points, const Projection& view, std::span<Outcode> out);
  void (*light)(const LightInputs& inputs, const Lighting& lighting, Columns<Color>& out);
  /// As project() and pack().
  void (*project)(const VertexInputs& inputs, const Projection& view, std::span<Vertex> out);
};

Kernels kernels_for(SimdTarget target);

}  // namespace touchstone::pipeline
