// Small scenes, and ways to read what they draw.
#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <vector>

#include "touchstone/image.hpp"
#include "touchstone/scene.hpp"

namespace touchstone::staging {

inline constexpr Size classic_size{640, 480};
inline const Material unlit{.first = {.lit = false}};
inline const Material glass{.first = {.lit = false, .blend = blend::alpha}};

/// At the origin, with fx 0.6 and the near plane at 100.
Camera classic_camera();
Scene classic_scene();

/// One polygon through `corners` in order.
MeshData polygon(std::vector<Vec3> corners, const Material& material = unlit,
                 PolygonKind kind = PolygonKind::plain);
/// A triangle that faces the origin from `z` ahead, on the axis.
MeshData card(float z, const Material& material = unlit);
MeshObject object_of(MeshData mesh, std::string name = "");

struct Drawn {
  Frame frame;
  SceneReport report;
  std::vector<Draw> draws;

  /// Of the draws, in order, with a space between.
  [[nodiscard]] std::string names() const;
  /// Of all primitives, in order.
  [[nodiscard]] std::vector<Vertex> corners() const;
  [[nodiscard]] Image image() const;
};

Drawn draw(Scene& scene, Size size = classic_size, int threads = 1);
/// In the classic scene.
template <Drawable Object>
Drawn draw_alone(Object object) {
  Scene scene = classic_scene();
  scene.add(std::move(object));
  return draw(scene);
}

/// To 1 part in 100,000, or 1e-9 around zero.
testing::AssertionResult about(std::initializer_list<double> actual,
                               std::initializer_list<double> expected);

}  // namespace touchstone::staging
