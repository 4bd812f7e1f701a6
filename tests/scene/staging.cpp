#include "scene/staging.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "touchstone/software_device.hpp"

namespace touchstone::staging {

Camera classic_camera() { return {.fx = 0.6F, .near = 100}; }

Scene classic_scene() {
  Scene scene;
  scene.camera = classic_camera();
  return scene;
}

MeshData polygon(std::vector<Vec3> corners, const Material& material, PolygonKind kind) {
  std::vector<std::uint32_t> indices(corners.size());
  std::iota(indices.begin(), indices.end(), 0);
  const Polygon all{.count = static_cast<std::uint32_t>(corners.size()), .kind = kind};
  return {.positions = std::move(corners),
          .indices = indices,
          .polygons = {all},
          .groups = {{material}}};
}

MeshData card(float z, const Material& material) {
  return polygon({{-z / 4, -z / 4, z}, {0, z / 4, z}, {z / 4, -z / 4, z}}, material);
}

MeshObject object_of(MeshData mesh, std::string name) {
  return {.name = std::move(name), .levels = {{Mesh::create(std::move(mesh))}}};
}

std::string Drawn::names() const {
  std::string text;
  for (const Draw& each : draws) text += (text.empty() ? "" : " ") + each.name;
  return text;
}

std::vector<Vertex> Drawn::corners() const {
  std::vector<Vertex> all;
  for (const Draw& each : draws) {
    if (each.indices) {
      for (const std::uint32_t index : *each.indices) all.push_back(each.vertices[index]);
    } else {
      all.insert(all.end(), each.vertices.begin(), each.vertices.end());
    }
  }
  return all;
}

Image Drawn::image() const { return make_software_device({.threads = 1})->render(frame).image; }

Drawn draw(Scene& scene, Size size, int threads) {
  FrameBuilder builder(size);
  const SceneReport report = ScenePipeline(threads).draw(scene, builder);
  Drawn drawn{builder.finish(), report, {}};
  for (const Command& command : drawn.frame.commands()) {
    if (const Draw* each = std::get_if<Draw>(&command)) drawn.draws.push_back(*each);
  }
  return drawn;
}

testing::AssertionResult about(std::initializer_list<double> actual,
                               std::initializer_list<double> expected) {
  if (actual.size() != expected.size()) return testing::AssertionFailure() << "the counts differ";
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const double found = std::data(actual)[i];
    const double wanted = std::data(expected)[i];
    if (!(std::abs(found - wanted) <= 1e-5 * std::abs(wanted) + 1e-9)) {
      return testing::AssertionFailure() << "value " << i << " is " << found << ", not " << wanted;
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace touchstone::staging
