// Each scene in scenes/looks is proven by bounds, and leaves them with its feature turned off.
#include <gmock/gmock.h>

#include <fstream>
#include <set>
#include <string>

#include "in_a_look.hpp"
#include "support/files.hpp"
#include "touchstone/input.hpp"
#include "touchstone/verify.hpp"
#include "touchstone/vulkan_device.hpp"

namespace touchstone::look_scenes_test {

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

using LookScene = testing::TestWithParam<Switch>;

TEST_P(LookScene, PassesOnTheGpuOnlyWithItsFeatureOn) {
  if (vulkan_devices().empty()) GTEST_SKIP() << "there is no Vulkan device";
  const auto gpu = make_vulkan_device();
  const auto& [scene, on, off] = GetParam();
  const std::string file = "scenes/looks/" + scene + ".scene.json";
  const Frame frame = load_input(file).frame;
  const Verdict with = verify(frame, gpu->render(frame).image, {gpu->profile()});
  EXPECT_TRUE(with.passed) << describe(with);

  std::string text = contents_of(file);
  ASSERT_THAT(text, testing::HasSubstr(on));
  for (auto at = text.find(on); at != std::string::npos; at = text.find(on, at + off.size())) {
    text.replace(at, on.size(), off);
  }
  const TemporaryFolder folder;
  std::ofstream(folder / "off.scene.json") << text;
  const Image without = gpu->render(load_input(folder / "off.scene.json").frame).image;
  const std::uint64_t outside = verify(frame, without, {gpu->profile()}).outside;
  EXPECT_GT(outside, 100);
  RecordProperty("unproven", std::to_string(with.unproven));
  RecordProperty("median_width", with.median_width);
  RecordProperty("outside_without", std::to_string(outside));
}

INSTANTIATE_TEST_SUITE_P(Features, LookScene, testing::ValuesIn(switches()), [](const auto& test) {
  std::string name = test.param.scene;
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(LookScenes, EachHasASwitch) {
  std::set<std::string> unlisted;
  for (const auto& file : std::filesystem::directory_iterator("scenes/looks")) {
    unlisted.insert(file.path().stem().stem().string());
  }
  for (const Switch& feature : switches()) unlisted.erase(feature.scene);
  EXPECT_THAT(unlisted, testing::ElementsAre("gamma-ramp"));
}

}  // namespace touchstone::look_scenes_test
