// Models as inputs, and as objects in scene files.
#include "touchstone/input.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "model_files.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::input_test {

using testing::HasSubstr;

constexpr Rgba8 clear{0, 0, 0, 0};

double statistic(const Input& input, std::string_view name) {
  const auto found = std::ranges::find(input.statistics, name, &Statistic::name);
  return found != input.statistics.end() ? found->value : -1;
}

class ModelInput : public ModelFiles {
 protected:
  std::filesystem::path pane(const std::string& material) {
    write("pane.mtl", "newmtl m\n" + material);
    return write("pane.obj",
                 "mtllib pane.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n");
  }
  Input scene(const std::string& members, const InputOptions& options = {}) {
    return load_input(write("a.scene.json", R"({"scene": 1, "size": [32, 32], )" + members + "}"),
                      options);
  }
};

TEST_F(ModelInput, TheOptionToCompressTexturesOverridesTheFile) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // The cache is moved in a process of its own.
  const auto work = [&] {
    ::setenv("XDG_CACHE_HOME", folder_.path().c_str(), 1);
    write_picture("a.png", opaque_white);
    pane("map_Kd a.png\n");
    scene(R"("world": [{"type": "model", "file": "pane.obj", "compress_textures": false}])",
          {.compress_textures = true});
    const bool cached = exists(folder_ / "touchstone");
    remove_all(folder_.path());
    std::_Exit(cached ? 0 : 1);
  };
  EXPECT_EXIT(work(), testing::ExitedWithCode(0), "");
}

TEST_F(ModelInput, OnATransparentBackgroundGlassAndEdgesHaveTheirAlphaAndKeepTheirColor) {
  const InputOptions options{.size = Size{32, 32}, .background = clear, .supersample = 4};
  const Image glass = picture_of(load_input(pane("Kd 0 1 0\nd 0.25\n"), options));
  EXPECT_EQ(glass.at(0, 0), clear);
  EXPECT_EQ(glass.at(12, 16).a, 64);

  // An opaque surface ignores its picture's alpha.
  write_picture("paint.png", {0, 255, 0, 10});
  const Image solid = picture_of(load_input(pane("map_Kd paint.png\n"), options));
  const Rgba8 inside = solid.at(12, 16);
  EXPECT_EQ(inside.a, 255);
  EXPECT_NEAR(glass.at(12, 16).g, inside.g, 3);
  std::set<int> alphas;
  for (const Rgba8 pixel : solid.pixels()) {
    alphas.insert(pixel.a);
    if (pixel.a == 0) continue;
    EXPECT_NEAR(pixel.g, inside.g, 1);
  }
  EXPECT_GT(alphas.size(), 8);
}

TEST_F(ModelInput, AgainstTheBackdropItReportsItsPolygonsAndTheSun) {
  const Input input = load_input(pane(""), {.size = Size{32, 18}, .backdrop = true});
  EXPECT_EQ(statistic(input, "polygons"), 2);
  EXPECT_EQ(statistic(input, "sun_visibility"), 0);
  EXPECT_EQ(statistic(scene(R"("camera": {"heading": [1, -0.5, 0.2]})", {.backdrop = true}),
                      "sun_visibility"),
            10);
}

TEST_F(ModelInput, AModelsPicturesMayBeCompressed) {
  write_picture("paint.png", {0, 255, 0, 255});
  pane("map_Kd paint.png\n");
  const TextureOptions options{.compress = true, .cache_folder = folder_ / "cache"};
  EXPECT_TRUE(material_of(import_model(folder_ / "pane.obj", {.textures = options}))
                  .first.texture->blocks());
}

TEST_F(ModelInput, AMistakeInASceneFilesModelIsNamedByItsPlace) {
  const auto error = [&](const std::string& members) {
    return error_of([&] { scene(R"("world": [{"type": "model", )" + members + "}]"); });
  };
  EXPECT_THAT(error(R"("yaw": 1)"),
              HasSubstr(R"(world[0]: expected "file" or "parts", found neither)"));
  EXPECT_THAT(error(R"("file": "lost.glb")"), HasSubstr("world[0].file: "));
  EXPECT_THAT(error(R"("parts": [{"parent": 0}])"), HasSubstr("cycle"));
  EXPECT_THAT(error(R"("parts": [{"name": "arm"}], "poses": [{"part": "arn"}])"),
              HasSubstr("poses[0].part: "));
  EXPECT_THAT(error(R"("parts": [{}], "flashes": [{}])"), HasSubstr("no muzzle"));
  EXPECT_THAT(error(R"("parts": [{}], "throttle": 2)"), HasSubstr("world[0].throttle: "));
}

TEST(PublicModels, EachIsWholeFramedAndHasItsPublishedTriangleCount) {
  SKIP_WITHOUT_SHARED_DATA();
  const std::vector<std::pair<std::string, int>> models{
      {"Box With Spaces/Box With Spaces.gltf", 12},
      {"BoxInterleaved/BoxInterleaved.glb", 12},
      {"MeshPrimitiveModes/MeshPrimitiveModes.gltf", 16},
      {"NegativeScaleTest/NegativeScaleTest.glb", 7724},
      {"SimpleSparseAccessor/SimpleSparseAccessor.gltf", 12},
      {"TextureTransformTest/TextureTransformTest.gltf", 24},
      {"ToyCar/ToyCar.gltf", 108936},
      {"UnlitTest/UnlitTest.glb", 88},
      {"VertexColorTest/VertexColorTest.glb", 36},
      {"craft_speederD/craft_speederD.gltf", 322},
      {"lander_A/lander_A.gltf", 1464},
      {"lander_A/lander_A.obj", 1464}};
  for (const auto& [name, triangles] : models) {
    SCOPED_TRACE(name);
    const Input input = load_input(shared_path("data/models") / name,
                                   {.size = Size{100, 100}, .background = clear});
    EXPECT_EQ(statistic(input, "polygons"), triangles);
    EXPECT_EQ(input.warnings.size(),
              name == std::string_view("ToyCar/ToyCar.gltf") ? 1 : 0);  // Its clearcoat.
    const Rect box = covered(picture_of(input));
    EXPECT_NEAR(std::max(box.width, box.height), 90, 3);
    EXPECT_GE(std::min(box.x, box.y), 4);
  }
}

}  // namespace touchstone::input_test
