// What keeps a large scene's memory down: copies, lean groups and counted textures.
#include <gmock/gmock.h>

#include "core/files.hpp"
#include "core/vector_math.hpp"
#include "staging.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/input.hpp"
#include "touchstone/shapes.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::staging::memory_test {

using testing::HasSubstr;

constexpr Size screen{160, 120};
const Pass tinted{.tint = {1, 0.6F, 0.3F, 1}};
const std::array<Material, 4> materials{
    {{.first = tinted},
     {.first = {.blend = blend::alpha, .tint = {0.4F, 1, 0.6F, 0.5F}}},
     {.first = tinted, .second = Pass{.blend = blend::add, .tint = {0, 0.2F, 0.4F, 1}}},
     {.first = {.blend = blend::alpha, .tint = {1, 1, 1, 0.5F}},
      .second = Pass{.blend = blend::add, .tint = {0, 0.1F, 0.2F, 1}}}}};

Scene lit_scene() {
  Scene scene;
  scene.lights = {{.intensity = 0.2F},
                  {.kind = LightKind::point, .position = {1, -2, 1}, .range = 12}};
  return scene;
}

std::size_t vertices_in(const Drawn& drawn) {
  std::size_t count = 0;
  for (const Draw& draw : drawn.draws) count += draw.vertices.size();
  return count;
}

TEST(Copies, GiveThePictureOfSeparateObjects) {
  for (const Material& material : materials) {
    for (const Layer layer : {Layer::background, Layer::world, Layer::overlay}) {
      MeshData sphere = shapes::sphere(0.8F, {9, 5});
      MeshData box = shapes::box();
      sphere.groups = {{material, 20}, {materials[0]}};
      box.groups = {{material}};
      MeshObject object{.levels = {{Mesh::create(sphere), 0.2F}, {Mesh::create(box)}},
                        .color = {0, 0, 0, 1},
                        .flags = {.lit = true}};
      Scene separate = lit_scene();
      std::vector<MeshCopy> copies;
      for (const float z : {0.5F, 7.0F, 4.0F, 9.0F}) {
        for (float x = -6; x <= 6; x += 0.5F) {
          object.position = copies.emplace_back(MeshCopy{{x, x / 4 + 1, z}}).position;
          separate.add(object, layer);
        }
      }
      Scene joined = lit_scene();
      object.copies = copies;
      const MeshObject& kept = joined.add(object, layer);
      EXPECT_TRUE(same_pixels(draw(separate, screen).image(), draw(joined, screen, 3).image()));
      EXPECT_EQ(kept.copies[12].level, 0);
      EXPECT_EQ(kept.copies[25 + 12].level, 1);
    }
  }
}

MeshObject thousand_boxes() {
  MeshObject boxes = object_of(shapes::box());
  boxes.copies.assign(1000, {{2, 2, 9}});
  return boxes;
}

TEST(Copies, ShareDrawsAndKeepOnlyTheVerticesThatShow) {
  const Drawn drawn = [] {
    Scene scene;
    scene.add(thousand_boxes());
    return draw(scene, screen);
  }();
  EXPECT_LT(drawn.draws.size(), 20);
  EXPECT_EQ(vertices_in(drawn), 1000 * 3 * 4);
}

TEST(Copies, ThoseInViewAreHeldToTheLimitOnMemory) {
  Scene scene;
  scene.add(thousand_boxes()).copies.resize(5000, {{0, 0, -9}});
  const auto refusal = [&](std::uint64_t bytes) {
    FrameBuilder frame(screen);
    return error_of([&] { ScenePipeline(1, {.model_bytes = bytes}).draw(scene, frame); });
  };
  constexpr std::uint64_t needed = 1000 * (24 * sizeof(Vertex) + 36 * sizeof(std::uint32_t));
  EXPECT_EQ(refusal(needed), "(no error)");
  EXPECT_THAT(refusal(needed - 1), HasSubstr("copies pass the limit `model_bytes`"));
}

// Each triangle again, after all the fronts, with vertices of its own that face the other way.
MeshData with_backs(MeshData data) {
  const auto vertices = static_cast<std::uint32_t>(data.positions.size());
  for (std::uint32_t i = 0; i < vertices; ++i) {
    data.positions.push_back(Vec3(data.positions[i]));
    data.normals.push_back(-data.normals[i]);
  }
  for (std::size_t i = 0, end = data.indices.size(); i < end; i += 3) {
    for (const std::size_t k : {0, 2, 1}) data.indices.push_back(vertices + data.indices[i + k]);
  }
  return data;
}

TEST(LeanGroups, GiveThePictureOfStoredOnes) {
  const MeshData torus = shapes::torus(2, 1, {120, 50});  // It takes three pieces.
  for (const Material& material : materials) {
    for (const bool backs : {false, true}) {
      MeshData data{
          .positions = torus.positions, .normals = torus.normals, .indices = torus.indices};
      data.groups = {{material}};
      const auto drawn = [](MeshData mesh) {
        Scene scene = lit_scene();
        scene.camera.near = 1.5F;  // It cuts the tube open.
        scene.add(MeshObject{.levels = {{Mesh::create(std::move(mesh))}},
                             .position = {1, 0, 4},
                             .orientation = rotation({.pitch = 30}),
                             .color = {0, 0, 0, 1},
                             .flags = {.lit = true}});
        return draw(scene, screen);
      };
      const Drawn stored = drawn(backs ? with_backs(data) : data);
      data.groups[0].lean = Lean{backs};
      const Drawn lean = drawn(data);
      EXPECT_TRUE(same_pixels(stored.image(), lean.image()));
      if (material.first.blend == blend::off) {
        EXPECT_LT(vertices_in(lean), vertices_in(stored) * 2 / 3);
      }
    }
  }
}

TEST(LeanGroups, CastShadowsAndHoldOnlyTriangles) {
  MeshData box = shapes::box();
  box.groups[0].lean.emplace();
  Scene scene;
  scene.look = look_settings(Look::enhanced);
  scene.lights = {{.kind = LightKind::directional}};
  scene.add(MeshObject{.levels = {{Mesh::create(box)}}, .flags = {.lit = true}});
  EXPECT_EQ(draw(scene, screen).frame.enhancements()->casters.at(0).indices.size(), 36);

  box.polygons = {{.count = 4}};
  EXPECT_THAT(error_of([&] { Mesh::create(box); }), HasSubstr("expected a plain triangle"));
}

class SceneTextures : public testing::Test {
 protected:
  // Three pictures of 21,844 bytes with their mips: in the table, in place and in a model.
  Input load(std::uint64_t limit) {
    write_file(folder_ / "m.mtl", "newmtl m\nmap_Kd c.png\n");
    write_file(folder_ / "m.obj", "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_file(folder_ / "a.scene.json", R"({"scene": 1, "size": [8, 8],
        "textures": {"a": {"file": "a.png"}}, "background_picture": {"file": "b.png"},
        "world": [{"type": "model", "file": "m.obj"}]})");
    return load_input(folder_ / "a.scene.json", {.limits = {.texel_bytes = limit}});
  }

  static constexpr std::uint64_t total = 3 * 21'844;
  const Image picture_{{64, 64}, {10, 20, 30, 255}};
  TemporaryFolder folder_;
};

TEST_F(SceneTextures, TooManyAreRefusedBeforeAnyIsDecoded) {
  std::vector<std::uint8_t> undecodable = encode_png(picture_);
  undecodable.resize(undecodable.size() - 20);
  for (const char* name : {"a.png", "b.png", "c.png"}) write_file(folder_ / name, undecodable);
  EXPECT_THAT(error_of([&] { load(total - 1); }), HasSubstr("limit `texel_bytes`"));
  EXPECT_THAT(error_of([&] { load(total); }), HasSubstr("a.png"));
}

TEST_F(SceneTextures, ThoseWithinTheLimitAreAllLoaded) {
  for (const char* name : {"a.png", "b.png", "c.png"}) save_png(folder_ / name, picture_);
  EXPECT_EQ(render(*make_software_device(), load(total)).image.at(4, 4), picture_.at(0, 0));
}

}  // namespace touchstone::staging::memory_test
