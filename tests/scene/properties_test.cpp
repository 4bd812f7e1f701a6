// What holds for any scene, tried on seeded random ones.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <memory>

#include "scene/meshes/kernels.hpp"
#include "scene/staging.hpp"
#include "support/pixels.hpp"
#include "support/random_draws.hpp"
#include "touchstone/shapes.hpp"

namespace touchstone::staging::properties_test {

constexpr Size small{64, 48};
// Adds 1 to a pixel's red each time that it is drawn.
const Material counter{{.lit = false, .blend = blend::add, .tint = {1.0F / 255, 0, 0, 1}}};

class Dice {
 public:
  explicit Dice(int seed) : random_(seed, small) {}

  float number(float low, float high) { return static_cast<float>(random_.between(low, high)); }
  int count(int least, int most) { return least + random_.below(most - least + 1); }
  Vec3 point(float reach) {
    return {number(-reach, reach), number(-reach, reach), number(-reach, reach)};
  }
  Mat3 turn() { return rotation({number(0, 360), number(-90, 90), number(0, 360)}); }
  Rgb color() { return {number(0, 1), number(0, 1), number(0, 1)}; }
  Sides viewport() {
    return {number(0, 0.6F), number(0, 0.6F), number(0.65F, 1), number(0.65F, 1)};
  }

 private:
  RandomDraws random_;
};

MeshObject placed(MeshData data, const Material& material, Vec3 position, const Mat3& orientation) {
  data.groups = {{material}};
  return {.levels = {{Mesh::create(std::move(data))}},
          .position = position,
          .orientation = orientation,
          .flags = {.no_cull = true}};
}

// A failure names the first pixel whose red is not `expected(x, y)`, unless that is negative.
testing::AssertionResult counts_are(const Image& image,
                                    const std::function<int(int, int)>& expected) {
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const int wanted = expected(x, y);
      if (wanted >= 0 && image.at(x, y).r != wanted) {
        return testing::AssertionFailure() << "pixel (" << x << ", " << y << ") was drawn "
                                           << int{image.at(x, y).r} << " times, not " << wanted;
      }
    }
  }
  return testing::AssertionSuccess();
}

int once(int /*x*/, int /*y*/) { return 1; }

// A closed, convex mesh around the camera: every ray meets it just once.
MeshObject room(Dice& dice) {
  const float radius = std::exp2(dice.number(0, 14));
  const MeshData data = dice.count(0, 3) == 0
                            ? shapes::box({2 * radius, 2 * radius, 2 * radius})
                            : shapes::sphere(radius, {dice.count(5, 16), dice.count(4, 9)});
  const Vec3 position = dice.point(0.25F * radius);
  return placed(data, counter, position, dice.turn());
}

TEST(Clipping, TheSidesLeaveNoCrackAndDrawNoPixelTwice) {
  for (int seed = 0; seed < 200; ++seed) {
    Dice dice(seed);
    Scene scene;
    scene.camera.fy = dice.number(0.3F, 2);
    scene.add(room(dice));
    ASSERT_TRUE(counts_are(draw(scene, small).image(), once)) << "seed " << seed;
  }
}

TEST(Clipping, TwoSidesOfAPortalMeetExactly) {
  for (int seed = 0; seed < 200; ++seed) {
    Dice dice(seed);
    Scene scene;
    MeshObject half = room(dice);
    half.flags.portal_clipped = true;
    const Vec3 through = Vec3{0, 0, 0.8F} * half.levels[0].mesh->radius();
    const Vec3 normal = dice.point(1);
    for (const Vec3 way : {normal, -normal}) {
      half.portal = scene.portals.emplace_back(
          std::make_shared<Portal>(Portal{.position = through, .normal = way}));
      scene.add(half);
    }
    ASSERT_TRUE(counts_are(draw(scene, small).image(), once)) << "seed " << seed;
  }
}

// Each pixel is checked against where its ray meets the wall, but for those at the very cut.
TEST(Clipping, NearCutsAWallJustWhereRaysSay) {
  int cut_walls = 0;
  for (int seed = 0; seed < 200; ++seed) {
    Dice dice(seed);
    Scene scene;
    scene.camera.near = 1;
    const Mat3 turn = rotation({dice.number(-180, 180), 0, 0}) * dice.turn();
    const Vec3 normal = turn.y.z > 0 ? turn.y : -turn.y;
    const float distance = dice.number(0.3F, 1);
    const int cells = dice.count(1, 9);
    scene.add(placed(shapes::grid({40, 40}, {cells, cells}), counter, normal * distance, turn));
    const Projection view(scene.camera, small);
    std::array<int, 2> seen{};
    const auto expected = [&](int x, int y) {
      const Vec3 ray = view.unproject({static_cast<float>(x), static_cast<float>(y)}, 1);
      const float inverse_z = dot(ray, normal) / distance;
      if (std::abs(inverse_z - 1) < 0.01F || inverse_z < 0.2F) return -1;
      const int count = inverse_z < 1 ? 1 : 0;
      ++seen[count];
      return count;
    };
    ASSERT_TRUE(counts_are(draw(scene, small).image(), expected)) << "seed " << seed;
    if (seen[0] > 100 && seen[1] > 100) ++cut_walls;
  }
  EXPECT_GT(cut_walls, 80);
}

TEST(Clipping, OpaqueAndSortedCoverTheSamePixels) {
  for (int seed = 0; seed < 50; ++seed) {
    Dice dice(seed);
    Scene scene;
    MeshObject& walls = scene.add(room(dice));
    walls.levels[0].mesh =
        walls.levels[0].mesh->with_materials({{{.lit = false, .tint = counter.first.tint}}});
    ASSERT_TRUE(counts_are(draw(scene, small).image(), once)) << "seed " << seed;
  }
}

// Some of everything, in and around the view. Lengths are multiplied by `unit`.
Scene crowd(int seed, float unit, int meshes = 12) {
  Dice dice(seed);
  Scene scene;
  scene.camera = {
      .position = dice.point(1) * unit, .orientation = dice.turn(), .near = 0.5F * unit};
  const auto somewhere = [&] { return dice.point(4) * unit; };
  const auto portal = scene.portals.emplace_back(
      std::make_shared<Portal>(Portal{somewhere(), dice.turn(), {1, 0, 0}}));
  scene.lights = {{.intensity = 0.2F},
                  {.kind = LightKind::directional, .toward = dice.point(1)},
                  {.kind = LightKind::point, .position = somewhere(), .range = 6 * unit}};
  for (int i = 0; i < meshes; ++i) {
    const Material material{
        {.blend = i % 2 == 0 ? blend::alpha : blend::off, .tint = with_alpha(dice.color(), 0.6F)}};
    const Vec3 position = somewhere();
    MeshObject& mesh = scene.add(
        placed(shapes::torus(1.5F * unit, 0.5F * unit, {9, 5}), material, position, dice.turn()));
    mesh.name = std::to_string(i);
    mesh.color.a = 1;
    mesh.portal = portal;
    mesh.flags = {.lit = true, .portal_clipped = i % 3 == 0};
  }
  for (int i = 0; i < 8; ++i) {
    scene.add(SpriteSet{.name = "sprite",
                        .position = somewhere(),
                        .sprites = {{.half_size = {unit, unit}, .fade = 0.2F}}});
    scene.add(
        LineObject{.name = "line", .vertices = {somewhere(), somewhere()}, .segments = {{0, 1}}});
    scene.add(Ball{.name = "ball", .position = somewhere(), .size = 0.5F * unit});
  }
  StarField dust{.name = "dust",
                 .kind = StarKind::dust,
                 .dust_mask = 1023,
                 .seen = StarField::Seen{transpose(scene.camera.orientation),
                                         dice.point(0.1F) * unit - scene.camera.position}};
  for (int i = 0; i < 300; ++i) dust.stars.push_back({dice.point(1000), {9, 9, 9}});
  scene.add(dust, Layer::background);
  return scene;
}

TEST(Viewport, IsFilledAndNothingIsDrawnOutsideIt) {
  for (int seed = 0; seed < 100; ++seed) {
    Dice dice(seed);
    const Sides viewport = dice.viewport();
    Scene busy = crowd(seed, 1);
    Scene full;
    full.add(room(dice));
    busy.camera.viewport = full.camera.viewport = viewport;
    const Sides edges = Projection(full.camera, small).edges();
    // How far a pixel's center lies inside the viewport.
    const auto margin = [&](int x, int y) {
      const Vec2 p{static_cast<float>(x), static_cast<float>(y)};
      return std::min({p.x - edges.left, edges.right - p.x, p.y - edges.top, edges.bottom - p.y});
    };
    const auto none_outside = [&](int x, int y) { return margin(x, y) < -1.0F / 64 ? 0 : -1; };
    const auto one_inside = [&](int x, int y) {
      return margin(x, y) > 0.1F ? 1 : none_outside(x, y);
    };
    ASSERT_TRUE(counts_are(draw(busy, small).image(), none_outside)) << "seed " << seed;
    ASSERT_TRUE(counts_are(draw(full, small).image(), one_inside)) << "seed " << seed;
  }
}

TEST(Scale, APowerOfFourChangesNoByte) {
  for (int seed = 0; seed < 20; ++seed) {
    Scene meters = crowd(seed, 1);
    const Image expected = draw(meters, small).image();
    for (const float unit : {0x1p10F, 0x1p-10F}) {
      Scene scaled = crowd(seed, unit);
      ASSERT_TRUE(same_pixels(expected, draw(scaled, small).image())) << "seed " << seed;
    }
  }
}

TEST(Scale, MetersAndMillimetersSortAndClipAlike) {
  for (int seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    Scene meters = crowd(seed, 1);
    Scene millimeters = crowd(seed, 1000);
    const Drawn a = draw(meters);
    const Drawn b = draw(millimeters);
    ASSERT_EQ(a.names(), b.names());
    const std::vector<Vertex> expected = a.corners();
    const std::vector<Vertex> actual = b.corners();
    ASSERT_EQ(actual.size(), expected.size());
    for (std::size_t i = 0; i < actual.size(); ++i) {
      ASSERT_NEAR(actual[i].x, expected[i].x, 0.05) << i;
      ASSERT_NEAR(actual[i].y, expected[i].y, 0.05) << i;
      ASSERT_NEAR(actual[i].z, expected[i].z, 1e-4) << i;
    }
  }
}

template <typename T>
bool same_bytes(const std::vector<T>& a, const std::vector<T>& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

TEST(SameBytes, OnAnyNumberOfThreads) {
  Scene scene = crowd(3, 1, 400);
  const Drawn expected = draw(scene);
  ASSERT_GT(expected.report.polygons, 10000);
  for (const int threads : {2, 7}) {
    scene = crowd(3, 1, 400);
    const Drawn actual = draw(scene, classic_size, threads);
    EXPECT_EQ(actual.names(), expected.names());
    EXPECT_TRUE(same_bytes(actual.corners(), expected.corners()));
  }
}

// Every kernel in turn on one mesh, from near, far and behind the camera.
std::pair<std::vector<Vertex>, std::vector<std::uint8_t>> run_kernels(SimdTarget target, int seed) {
  Dice dice(seed);
  Scene scene = crowd(seed, 1, 0);
  const Vec3 position = dice.point(2);
  MeshObject object = placed(shapes::torus(2, 1, {11, 6}), {}, position, dice.turn());
  object.flags.lit = true;
  const Mesh& mesh = *object.levels[0].mesh;
  const pipeline::GroupGeometry& group = mesh.geometry().groups[0];
  const Projection view(scene.camera, small);
  pipeline::Lighting lighting;
  lighting.aim_at(object, object.position, mesh, scene.lights);

  const pipeline::Kernels kernels = pipeline::kernels_for(target);
  pipeline::Columns<Vec3> positions;
  pipeline::Columns<Color> colors;
  std::vector<Vertex> vertices(pipeline::padded(group.positions.size()));
  std::vector<std::uint8_t> codes(vertices.size());
  std::vector<std::uint8_t> kept(pipeline::padded(group.faces.size()));
  const auto transform = pipeline::to_camera(scene.camera, position, object.orientation, 1);
  kernels.cull(group, {dice.point(5), false, 3, false}, kept);
  kernels.transform(group.positions, transform, positions);
  kernels.outcodes(positions, view, codes);
  kernels.light({group.positions, group.normals, {}}, lighting, colors);
  kernels.project({positions, colors, group.uv[0]}, view, vertices);
  vertices.resize(positions.size());
  codes.resize(positions.size());
  codes.insert(codes.end(), kept.begin(), kept.end());

  std::vector<Vertex> scalar;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    Vertex& vertex = scalar.emplace_back(view.project(transform(group.positions[i])));
    vertex.color = pipeline::pack(colors[i]);
    vertex.u = group.uv[0][i].u;
    vertex.v = group.uv[0][i].v;
  }
  EXPECT_TRUE(same_bytes(vertices, scalar)) << name(target);
  return {vertices, codes};
}

TEST(SameBytes, OnEverySimdTargetAndInScalarCode) {
  for (int seed = 0; seed < 20; ++seed) {
    const auto expected = run_kernels(SimdTarget::portable, seed);
    for (const SimdTarget target : supported_simd_targets()) {
      const auto actual = run_kernels(target, seed);
      EXPECT_TRUE(same_bytes(actual.first, expected.first)) << name(target);
      EXPECT_EQ(actual.second, expected.second) << name(target);
    }
  }
}

// The red that a vertex should get, worked out in the world's frame.
double expected_red(const std::vector<Light>& lights, Vec3 position, Vec3 normal) {
  double sum = 0;
  for (const Light& light : lights) {
    const bool is_point = light.kind == LightKind::point;
    const Vec3 way = is_point ? light.position - position : light.toward;
    const double left =
        is_point ? std::max(0.0, 1 - double{length(way)} / light.range / light.intensity) : 1;
    sum += std::max(0.0F, dot(unit(way), normal)) * left * left * light.intensity * light.color.r;
  }
  return 255 * std::min(sum, 1.0);
}

TEST(Lighting, MatchesTheCosineLawInTheWorldsFrame) {
  for (int seed = 0; seed < 30; ++seed) {
    Dice dice(seed);
    Scene scene;
    scene.camera.position.z = -20;
    for (int i = 0; i < 6; ++i) {
      scene.lights.push_back({.kind = i < 2 ? LightKind::directional : LightKind::point,
                              .toward = dice.point(3),
                              .position = dice.point(5),
                              .range = dice.number(1, 12),
                              .color = dice.color(),
                              .intensity = dice.number(0.2F, 1.5F)});
    }
    const Vec3 position = dice.point(1);
    MeshObject& object = scene.add(placed(shapes::sphere(1, {7, 5}), {}, position, dice.turn()));
    object.scale = dice.number(0.5F, 3);
    object.flags.lit = true;
    const MeshData& data = object.levels[0].mesh->data();
    const std::vector<Vertex> corners = draw(scene).corners();
    ASSERT_EQ(corners.size(), data.indices.size());
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Vec3 normal = object.orientation * data.normals[data.indices[i]];
      ASSERT_NEAR(from_argb(corners[i].color).r,
                  expected_red(scene.lights, position + normal * object.scale, normal), 0.501);
    }
  }
}

TEST(Shapes, FaceTheWayOfTheirNormals) {
  for (const MeshData& data :
       {shapes::box(), shapes::sphere(), shapes::torus(), shapes::grid(), shapes::quad()}) {
    const MeshRef mesh = Mesh::create(data);
    for (std::size_t i = 0; i < mesh->polygon_count(); ++i) {
      const Plane plane = mesh->geometry().groups[0].planes[i];
      ASSERT_GT(dot(plane.normal, data.normals[data.indices[3 * i]]), 0.9);
    }
  }
  EXPECT_EQ(shapes::grid().normals[0], (Vec3{0, -1, 0}));
  EXPECT_EQ(shapes::quad().normals[0], (Vec3{0, 0, -1}));
}

}  // namespace touchstone::staging::properties_test
