// Scene files: captures, options and mistakes. The goldens cover what they draw.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

#include "support/files.hpp"
#include "support/pixels.hpp"
#include "touchstone/enhancements.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/input.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::scene_file_test {

Image picture_of(const Input& input) { return render(*make_software_device(), input).image; }

class SceneFile : public testing::Test {
 protected:
  // `members` follow the version.
  Input load(const std::string& members, const InputOptions& options = {}) {
    std::ofstream(path) << R"({"scene": 1, )" << members << "}";
    return load_input(path, options);
  }

  // Without the file's name, which it must start with.
  std::string error_in(const std::string& members, const InputOptions& options = {}) {
    const std::string message = error_of([&] { load(members, options); });
    const std::string start = path.string() + ": ";
    return message.starts_with(start) ? message.substr(start.size()) : "no file in: " + message;
  }

  static double statistic(const Input& input, const std::string& name) {
    for (const Statistic& each : input.statistics) {
      if (each.name == name) return each.value;
    }
    return -1;
  }

  TemporaryFolder folder;
  std::filesystem::path path = folder / "a.scene.json";
};

TEST_F(SceneFile, EveryCaptureRendersToTheSameBytes) {
  int count = 0;
  for (const char* scenes : {"scenes/pipeline", "scenes/alpha-lists", "scenes/models"}) {
    for (const auto& entry : std::filesystem::directory_iterator(scenes)) {
      if (!entry.path().string().ends_with(".scene.json")) continue;
      const Input scene = load_input(entry.path());
      capture(scene, folder / "a.frame.json");
      EXPECT_TRUE(same_pixels(picture_of(scene), picture_of(load_input(folder / "a.frame.json"))))
          << entry.path();
      ++count;
    }
  }
  EXPECT_GE(count, 25);
}

TEST_F(SceneFile, HasADefaultForEverything) {
  EXPECT_TRUE(same_pixels(Image({640, 480}, opaque_black), picture_of(load(R"("world": [])"))));
  const Input box = load(R"("world": [{"mesh": "box", "position": [0, 0, 3]}])");
  EXPECT_GT(picture_of(box).at(320, 240).r, 150);
  EXPECT_EQ(std::get<Draw>(box.frame.commands()[1]).name, "world[0]");
}

TEST_F(SceneFile, ATableMayReplaceABuiltInName) {
  const Input input = load(R"("size": [2, 2], "background_picture": "noise",
      "textures": {"first": "noise", "noise": {"texels": [["#123456"]]}})");
  EXPECT_EQ(picture_of(input).at(1, 1), (Rgba8{0x12, 0x34, 0x56, 255}));
}

TEST_F(SceneFile, ObjectsShareANamedMaterialsTextureAndAFile) {
  save_png(folder / "a.png", Image({2, 2}));
  const Input input = load(R"("camera": {"position": [0, 0, -3]},
      "materials": {"m": {"texture": {"pattern": "noise"}}}, "world": [
      {"mesh": "box", "material": "m"}, {"mesh": "box", "material": {"texture": {"file": "a.png"}}},
      {"mesh": "box", "material": "m"}, {"mesh": "box", "material": {"texture": {"file": "a.png"}}}])");
  const auto texture = [&](int i) {
    return std::get<Draw>(input.frame.commands()[i]).state.texture;
  };
  EXPECT_EQ(texture(1), texture(3));
  EXPECT_EQ(texture(2), texture(4));
  EXPECT_NE(texture(1), texture(2));
}

TEST_F(SceneFile, OptionsOverrideIt) {
  const Input input = load(R"("size": [9, 9], "background_color": "#ffffff", "look": "classic")",
                           {.size = Size{4, 3},
                            .background = Rgba8{255, 0, 0, 128},
                            .supersample = 2,
                            .look = Look::reference});
  EXPECT_EQ(input.frame.size(), (Size{8, 6}));
  EXPECT_TRUE(same_pixels(Image({4, 3}, {255, 0, 0, 128}), picture_of(input)));
}

TEST_F(SceneFile, ALookIsAPresetAndSingleSettings) {
  LookSettings expected = look_settings(Look::enhanced);
  expected.bloom = false;
  expected.shadows = ShadowQuality::low;
  const Input input = load(R"("look": {"preset": "enhanced", "bloom": false, "shadows": "low"},
                              "tolerance": {"threshold": 3})");
  EXPECT_EQ(input.frame.enhancements()->settings, expected);
  EXPECT_EQ(input.tolerance.threshold, 3);
}

TEST_F(SceneFile, ReportsTheSunTheBudgetAndLostEntries) {
  const std::string wall = R"({"mesh": "quad", "position": [-0.5, 0, 2], "sun_occluder": true})";
  EXPECT_NEAR(
      statistic(load(R"("sun": {"point": [324, 200]}, "world": [)" + wall + "]"), "sun_visibility"),
      4, 1e-3);
  EXPECT_EQ(load(R"("budget": 3, "world": [)" + wall + "]").warnings,
            std::vector<std::string>{"objects dropped by the budget: 1"});
  const Input full = load(R"("alpha_lists": {"steps": [{"position": [0, 0, 3],
      "mesh": {"shape": "quad", "surface": {"type": ["alpha"]}},
      "copies": {"count": [1, 1, 3002], "step": [0, 0, 0.01]}}]})");
  EXPECT_EQ(full.warnings, std::vector<std::string>{"subsets lost to a full alpha list: 2"});
}

TEST_F(SceneFile, SupersamplingKeepsTheLightOfPointsAndLines) {
  const auto light_in = [&](const std::string& members, int factor) {
    const Input input = load(R"("size": [64, 64], )" + members, {.supersample = factor});
    const Image picture = picture_of(input);
    int sum = 0;
    for (const Rgba8 pixel : picture.pixels()) sum += pixel.g;
    return sum;
  };
  for (
      const char* members :
      {R"("background": [{"type": "stars", "stars": [{"position": [0.1, 0.2]}]}])",
       R"("camera": [{}, {"yaw": 0.7}], "world": [{"type": "stars", "stars": [{"position": [0, 0]}]}])",
       R"("world": [{"type": "lines", "vertices": [[-1, 0, 2], [1, 0.3, 2], [0.9, 1, 2]]}])",
       R"("world": [{"mesh": {"positions": [[0.3, 0, 2]], "material": {"lit": false, "blend": "add"},
                               "polygons": [{"kind": "points", "indices": [0]}]}, "unbounded": true}])"}) {
    const int plain = light_in(members, 1);
    ASSERT_GT(plain, 100) << members;
    for (const int factor : {2, 3, 8}) {
      EXPECT_NEAR(light_in(members, factor), plain, 0.03 * plain) << factor << members;
    }
  }
}

TEST_F(SceneFile, TheSunsVisibilityIsInPixelsOfThePicture) {
  EXPECT_EQ(statistic(load(R"("sun": {"point": [4, 200]}, "supersample": 3)"), "sun_visibility"),
            4);
}

TEST_F(SceneFile, OverlayPicturesFollowTheMarkAndCoverATransparentBackground) {
  const Input input = load(R"("size": [4, 1], "supersample": 2, "background_color": "#00000000",
      "overlay_pictures": [{"texture": {"texels": [["#ff0000"]]}},
          {"texture": {"texels": [["#ffffff"]]}, "rect": [2, 0, 2, 1], "tint": "#00ff0080"}])");
  const auto last = input.frame.commands().last(3);
  EXPECT_TRUE(std::holds_alternative<OverlayMark>(last[0]));
  EXPECT_EQ(std::get<Draw>(last[2]).name, "overlay_pictures[1]");
  const Image picture = picture_of(input);
  EXPECT_EQ(picture.at(0, 0), (Rgba8{255, 0, 0, 255}));
  EXPECT_EQ(picture.at(1, 0), Rgba8{});
  EXPECT_EQ(picture.at(3, 0), (Rgba8{0, 255, 0, 128}));
}

TEST_F(SceneFile, NestedStepsAreNamedByTheirPlaceAndANullKeyIsAbsent) {
  const Input input = load(R"("alpha_lists": {"steps": [{"type": "set_detail", "texture": null},
      {"type": "land_cell", "steps": [{"type": "sky", "steps": [{"type": "flush"}]},
                                      {"mesh": "quad", "position": [0, 0, 3]}]}]})");
  EXPECT_EQ(std::get<Draw>(input.frame.commands().back()).name, "alpha_lists.steps[1].steps[1]");
}

TEST_F(SceneFile, AMistakeIsNamedByItsPlace) {
  EXPECT_EQ(error_in(R"("meshes": {"m": {"positions": [[0, 0, 0]], "indices": [0, 0, 7]}})"),
            "meshes.m.indices[2]: expected an index below the vertex count, 1, found 7");
  EXPECT_EQ(error_in(R"("textures": {"hull": "noise"}, "materials": {"m": {"texture": "hul"}})"),
            R"(materials.m.texture: "hul" is not a name in "textures": the nearest is "hull"; )"
            "valid are checker, noise, glow, hull");
  EXPECT_EQ(error_in(R"("world": [{"mesh": {"shape": "quad", "normals": [[0, 0, 1]]}}])"),
            "world[0].mesh.normals: expected a list of 4, found a list of 1");
  EXPECT_EQ(error_in(R"("camera": {"look_at": [0, 0, 0]})"),
            "camera.look_at: expected a point other than the position, found a list of 3");
  for (const auto& [members, start] :
       {std::pair(R"("world": [{"type": "ball", "position": [0, 1e39, 0]}])",
                  "world[0].position[1]: "),
        {R"("textures": {"t": {"file": "absent.png"}})", "textures.t: "},
        {R"("world": [{"mesh": "box", "yaw": 1, "heading": [1, 0, 0]}])",
         "world[0]: expected one of"},
        {R"("world": [{"mesh": "box", "portal": "door"}])", "world[0].portal: "},
        {R"("look": {"samples": 3})", "look: "},
        {R"("alpha_lists": {"steps": [{"type": "flsh"}]})", "alpha_lists.steps[0].type: "}}) {
    EXPECT_EQ(error_in(members).substr(0, std::string_view(start).size()), start);
  }
}

TEST_F(SceneFile, RefusesWhatPassesALimit) {
  for (const auto& [members, limit] :
       {std::pair(R"("world": [{"mesh": {"shape": "grid", "cells": [60000, 60000]}}])",
                  "`triangles`"),
        {R"("world": [{"type": "stars", "count": 4000000000}])", "`triangles`"},
        {R"("world": [{"mesh": "quad", "copies": {"count": [999, 999, 999], "step": [0, 0, 0]}}])",
         "`draws`"},
        {R"("background_picture": {"pattern": "noise", "size": [4096, 4096]})", "`texel_bytes`"},
        {R"("size": [2000, 8], "supersample": 16)", "size times supersample"}}) {
    const std::string message = error_in(members, {.limits = {.texel_bytes = 1 << 20}});
    EXPECT_NE(message.find(limit), std::string::npos) << message;
  }
}

std::string list_of(int count, const std::string& entry) {
  std::string list = "[" + entry;
  for (int i = 1; i < count; ++i) list += "," + entry;
  return list + "]";
}

TEST_F(SceneFile, CountsThatMultiplyAreRefused) {
  const std::string grid = R"("meshes": {"m": {"shape": "grid", "cells": [20, 20]}}, )";
  const std::string near = R"({"mesh": "m", "position": [0, 1, 3]})";
  const auto copies = [](int count) {
    return R"("copies": {"step": [0, 0, 0], "count": [1, 1, )" + std::to_string(count) + "]}";
  };
  const auto model = [&](const std::string& members) {
    return grid + R"("world": [{"type": "model", )" + members + "}]";
  };
  const std::string levels = R"("levels": [{"mesh": "m", "until": 99}, {"mesh": "quad"}], )";
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("world": [{"type": "dust", "count": 1001}])", "2000 generated triangles"},
      {R"("world": )" + list_of(4, R"({"mesh": {"shape": "sphere"}})"), "2000 generated"},
      {R"("world": [{"mesh": "quad", )" + copies(101) + "}]", "100 objects"},
      {R"("world": [{"mesh": {"shape": "quad", "groups": [{}, {}, {}]}, )" + copies(34) + "}]",
       "100 objects"},
      {R"("background_picture": {"pattern": "noise", "size": [256, 256]})", "bytes of patterns"},
      {R"("world": [{"type": "ball", "name": ")" + std::string(257, 'x') + "\"}]", "256 bytes"},
      {R"("camera": )" + list_of(1001, "{}"), "1 to 1000"},
      {grid + R"("camera": )" + list_of(26, "{}") + R"(, "world": [)" + near + "]", "(26 here)"},
      {R"("camera": )" + list_of(11, "{}") + R"(, "world": [{"mesh": "quad", )" + copies(100) +
           "}]",
       "90 objects"},
      {grid + R"("lights": )" + list_of(65, R"({"type": "point"})") + R"(, "world": )" +
           list_of(13, near),
       "(65 here)"},
      {grid + R"("alpha_lists": {}, "world": [{"position": [0, 1, 3], )" + levels + copies(26) +
           "}]",
       "`triangles`"},
      {grid + R"("look": "enhanced", "world": [{"position": [0, 0, -9], )" + levels + copies(26) +
           "}]",
       "`triangles`"},
      {model(R"("position": [0, 0, -9], "parts": )" + list_of(26, R"({"mesh": "m"})")),
       "`triangles`"},
      {model(R"("bake_lights": true, "attachments": [{"type": "light", "range": 1}], "parts": )" +
             list_of(2, R"({"mesh": "m"})")),
       "2000 generated"},
      {model(R"("parts": [{}], "flashes": )" + list_of(5, "{}") + R"(, "attachments": )" +
             list_of(5, R"({"type": "muzzle"})")),
       "100 objects"},
      {R"("backdrop": {"atmospheres": [{"cells": 101}]})", "100 objects"}};
  const InputOptions options{
      .limits = {.draws = 1000, .triangles = 20'000, .texel_bytes = 1 << 20}};
  for (const auto& [members, words] : cases) {
    const std::string message = error_in(members, options);
    EXPECT_NE(message.find(words), std::string::npos) << members << "\n" << message;
  }
  const Input full =
      load(R"("world": [{"mesh": "quad", "position": [0, 0, 3], )" + copies(100) + "}]", options);
  EXPECT_EQ(statistic(full, "mesh_polygons"), 200);
}

}  // namespace touchstone::scene_file_test
