// Each scene in scenes/looks passes its threshold, and fails it with its feature turned off.
#include <gmock/gmock.h>

#include <cmath>
#include <fstream>
#include <set>
#include <string>

#include "on_gpu.hpp"
#include "support/files.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/input.hpp"

namespace touchstone {
namespace {

// The edit to a scene's text that turns its feature off.
struct Switch {
  std::string scene;
  std::string on;
  std::string off;
};

const std::vector<Switch>& switches() {
  static const std::vector<Switch> all{
      {"anisotropy", R"("trilinear")", R"("as_drawn")"},
      {"bloom", R"("bloom": true)", R"("bloom": false)"},
      {"classic", R"("classic")", R"({"dither": true})"},
      {"dither", R"("dither": true)", R"("dither": false)"},
      {"easing", R"("linear_light": true)", R"("linear_light": false)"},
      {"emissive-map", R"("materials": true)", R"("materials": false)"},
      {"frame-share", R"("frame_share": 0.5)", R"("frame_share": 1)"},
      {"linear-light", R"("linear_light": true)", R"("linear_light": false)"},
      {"magnify-b-spline", R"("crisp")", R"("trilinear")"},
      {"magnify-catmull-rom", R"("crisp")", R"("trilinear")"},
      {"magnify-edge-adaptive", R"("edge_adaptive")", R"("catmull_rom")"},
      {"magnify-glyph", R"("crisp")", R"("trilinear")"},
      {"material-map", R"("materials": true)", R"("materials": false)"},
      {"multisampling", R"("samples": 4)", R"("samples": 1)"},
      {"normal-map", R"("materials": true)", R"("materials": false)"},
      {"overlay", R"("tint": "#ffffffff")", R"("tint": "#ffffff00")"},
      {"pixel-lights", R"("pixel_lighting": true)", R"("pixel_lighting": false)"},
      {"reflections", R"("reflections": true)", R"("reflections": false)"},
      {"shadows-cockpit", R"("cockpit_shadows": true)", R"("cockpit_shadows": false)"},
      {"shadows-faint", R"("alpha_shadows": true)", R"("alpha_shadows": false)"},
      {"shadows-high", R"("shadows": "high")", R"("shadows": "off")"},
      {"shadows-low", R"("shadows": "low")", R"("shadows": "off")"},
      {"shadows-portal", R"("shadows": "high")", R"("shadows": "off")"},
      {"shadows-undrawn", R"("shadow_only": true)", R"("hidden": true)"},
      {"soft-terminator", R"("soft_terminator": true)", R"("soft_terminator": false)"}};
  return all;
}

class LookScene : public OnGpu, public testing::WithParamInterface<Switch> {};

TEST_P(LookScene, PassesOnlyWithItsFeatureOn) {
  const auto& [scene, on, off] = GetParam();
  const Image golden = load_image("golden/looks/" + scene + ".png");
  const auto compared = [&](const std::filesystem::path& file) {
    const Input input = load_input(file);
    return diff(golden, render(*gpu, input).image, input.tolerance);
  };
  const std::string file = "scenes/looks/" + scene + ".scene.json";
  const Difference with = compared(file);
  EXPECT_TRUE(with.passed()) << describe(with);

  std::string text = contents_of(file);
  ASSERT_THAT(text, testing::HasSubstr(on));
  for (auto at = text.find(on); at != std::string::npos; at = text.find(on, at + off.size())) {
    text.replace(at, on.size(), off);
  }
  const TemporaryFolder folder;
  std::ofstream(folder / "off.scene.json") << text;
  const Difference without = compared(folder / "off.scene.json");
  EXPECT_FALSE(without.passed()) << describe(without);
  RecordProperty("differing_with", std::to_string(with.differing));
  RecordProperty("differing_without", std::to_string(without.differing));
}

INSTANTIATE_TEST_SUITE_P(Features, LookScene, testing::ValuesIn(switches()), [](const auto& test) {
  std::string name = test.param.scene;
  std::ranges::replace(name, '-', '_');
  return name;
});

// Goldens are taken before the ramp, so no switch changes this scene's.
TEST_F(OnGpu, TheGammaRampSceneIsRampedOnlyAfterItsGolden) {
  const Input input = load_input("scenes/looks/gamma-ramp.scene.json");
  Image expected = load_image("golden/looks/gamma-ramp.png");
  EXPECT_TRUE(diff(expected, render(*gpu, input).image, {}).passed());
  for (Rgba8& pixel : expected.pixels()) {
    for (std::uint8_t* level : {&pixel.r, &pixel.g, &pixel.b}) {
      *level = static_cast<std::uint8_t>(std::lround(255 * std::sqrt(*level / 255.0)));
    }
  }
  const Difference ramped = diff(expected, gpu->ramped_image(), {.threshold = 1});
  EXPECT_TRUE(ramped.passed()) << describe(ramped);
}

TEST(LookScenes, EachHasASwitch) {
  std::set<std::string> unlisted;
  for (const auto& file : std::filesystem::directory_iterator("scenes/looks")) {
    unlisted.insert(file.path().stem().stem().string());
  }
  for (const Switch& feature : switches()) unlisted.erase(feature.scene);
  EXPECT_THAT(unlisted, testing::ElementsAre("gamma-ramp"));
}

}  // namespace
}  // namespace touchstone
