#include "touchstone/suite.hpp"

#include <gmock/gmock.h>

#include "core/files.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "support/random_draws.hpp"
#include "touchstone/frame_file.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/input.hpp"
#include "touchstone/report.hpp"

namespace touchstone::suite_test {

using testing::ElementsAre;
using testing::HasSubstr;

// Draws as the software device does, but for one pixel.
class FaultyDevice final : public Device {
 public:
  explicit FaultyDevice(int error) : error_(error) {}

  void render_into(const Frame& frame, Rendering& rendering) override {
    make_software_device()->render_into(frame, rendering);
    std::uint8_t& red = rendering.image.at(5, 3).r;
    red = static_cast<std::uint8_t>(red + error_);
  }
  [[nodiscard]] DeviceInfo info() const override {
    return {DeviceKind::vulkan, "Faulty <9>", "4.2"};
  }

 private:
  int error_;
};

class Suite : public testing::Test {
 protected:
  Suite() {
    for (const char* name : {"a/x", "b/x", "c"}) add_scene(name);
  }

  void add_scene(const std::string& name, std::uint32_t color = 0xFF808080) const {
    save_frame(frame_of({12, 12}, {quad(0.5, 0.5, 10.5, 10.5, color)}),
               options.selection.folder / (name + ".frame.json"));
  }

  void make_goldens() const {
    run_suite(options);
    approve_all(options.folders);
  }

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> found;
    for (const SceneFile& scene : find_scenes(options.selection).scenes)
      found.push_back(scene.name);
    return found;
  }

  [[nodiscard]] std::vector<CaseStatus> statuses() const {
    std::vector<CaseStatus> found;
    for (const CaseResult& result : run_suite(options).cases) found.push_back(result.status);
    return found;
  }

  TemporaryFolder folder;
  SuiteOptions options{{folder / "scenes"}, {folder / "golden", folder / "out"}};
};

using enum CaseStatus;

TEST_F(Suite, ScenesAreFoundInOrderWhateverTheCaseOfTheirExtension) {
  write_file(options.selection.folder / "B.SCENE.JSON", "");
  write_file(options.selection.folder / "notes.json", "");
  std::filesystem::create_symlink("user@host.1", options.selection.folder / ".#c.frame.json");
  std::filesystem::create_directory_symlink("..", options.selection.folder / "a/circle");
  EXPECT_THAT(names(), ElementsAre("B", "a/x", "b/x", "c"));
}

TEST_F(Suite, FiltersNamesAndShardsSelect) {
  options.selection.shard = {2, 2};
  EXPECT_THAT(names(), ElementsAre("b/x"));
  options.selection.shard = {};
  options.selection.filters = {"*x"};
  EXPECT_THAT(names(), ElementsAre("a/x", "b/x"));
  add_scene("b/xx");
  options.selection.names = {"b/x"};
  EXPECT_THAT(names(), ElementsAre("b/x"));
}

TEST_F(Suite, TwoFilesMayNotShareAGolden) {
  write_file(options.selection.folder / "c.scene.json", "");
  EXPECT_THAT(error_of([&] { (void)names(); }), HasSubstr("c.frame.json and c.scene.json"));
  options.selection.names = {"c"};
  EXPECT_THAT(error_of([&] { (void)names(); }), HasSubstr("c.frame.json and c.scene.json"));
}

TEST_F(Suite, ACaseFailsAlone) {
  make_goldens();
  add_scene("a/x", 0xFF808081);
  write_file(options.selection.folder / "c.frame.json", "{");
  EXPECT_THAT(statuses(), ElementsAre(differs, passed, error));
}

TEST_F(Suite, OnlyGoldensWithNoSceneAtAllAreOrphans) {
  make_goldens();
  std::filesystem::remove(options.selection.folder / "b/x.frame.json");
  options.selection.filters = {"c"};
  EXPECT_THAT(run_suite(options).orphans, ElementsAre("b/x"));
}

TEST_F(Suite, ADeviceOfTheUsersOwnNeedOnlyRender) {
  FaultyDevice device(0);
  const Frame frame = FrameBuilder({4, 4}).finish();
  EXPECT_THAT(error_of([&] { device.go_on(frame); }), HasSubstr("only renders whole frames"));
  EXPECT_THAT(error_of([&] { (void)device.read(frame.main_pass().color); }), HasSubstr("holds no"));
}

TEST_F(Suite, AGpuNeedsTheSoftwareToPassAndIsThenJudgedByBounds) {
  make_goldens();
  add_scene("c", 0xFF808081);
  options.make_gpu = [] { return std::make_unique<FaultyDevice>(0); };
  EXPECT_THAT(statuses(), ElementsAre(passed, passed, differs));
  options.make_gpu = [] { return std::make_unique<FaultyDevice>(9); };
  EXPECT_THAT(statuses(), ElementsAre(out_of_bounds, out_of_bounds, differs));

  std::filesystem::remove_all(options.folders.out / "software");
  EXPECT_THAT(
      approve_all(options.folders),
      testing::AllOf(testing::SizeIs(3),
                     testing::Each(testing::Field(&Approval::action, Approval::Action::refused))));
}

TEST_F(Suite, AGpusFailureForWantOfAGoldenIsNotInTheWayOnceThereIsOne) {
  SuiteOptions on_gpu = options;
  on_gpu.make_gpu = [] { return std::make_unique<FaultyDevice>(0); };
  ASSERT_EQ(run_suite(on_gpu).cases[0].status, missing);
  make_goldens();
  ASSERT_THAT(statuses(), ElementsAre(passed, passed, passed));
  EXPECT_THAT(approve_all(options.folders), testing::IsEmpty());
}

TEST_F(Suite, ResultsAndBothReportsNameTheGpu) {
  make_goldens();
  std::filesystem::remove_all(options.folders.out);
  options.make_gpu = [] { return std::make_unique<FaultyDevice>(0); };
  const SuiteResult suite = run_suite(options);
  EXPECT_THAT(to_json(suite.cases[0]), HasSubstr("Faulty <9>, driver 4.2"));
  for (const bool merged : {false, true}) {
    const Report report = merged ? merge_report({&options.folders.out, 1}, options.folders)
                                 : write_report(suite, options);
    EXPECT_THAT(contents_of(report.html), HasSubstr("Faulty \\u003c9>, driver 4.2"));
    EXPECT_THAT(contents_of(report.junit), HasSubstr("Faulty &#60;9&#62;, driver 4.2"));
  }
}

TEST_F(Suite, AThinDrawIsBlamedThoughItMissesTheMiddleSample) {
  const auto save_scene = [&](std::uint32_t color) {
    Draw wire = quad(-0.5, 3.5, 11.5, 4.5, color);
    wire.name = "wire";
    capture({frame_of({12, 12}, {quad(-1, -1, 13, 13, 0xFF204080), wire}), {.supersample = 2}},
            options.selection.folder / "c.frame.json");
  };
  save_scene(0xFFFFFFFF);
  make_goldens();
  save_scene(0xFFFF0000);
  EXPECT_THAT(run_suite(options).cases[2].message, HasSubstr("draw 1 \"wire\""));
}

TEST_F(Suite, AResultIsStaleOnceAMapAppearsBesideItsTexture) {
  const std::filesystem::path scenes = options.selection.folder;
  const Image flat({8, 8}, {128, 128, 255, 255});
  save_png(scenes / "wall.png", flat);
  write_file(scenes / "box.scene.json", R"({"scene": 1, "size": [8, 8], "look": "enhanced",
      "textures": {"wall": {"file": "wall.png"}},
      "world": [{"mesh": "box", "material": {"texture": "wall"}}]})");
  options.selection.names = {"box"};
  ASSERT_THAT(statuses(), ElementsAre(missing));
  save_png(scenes / "wall_normal.png", flat);
  EXPECT_THAT(approve(options.selection.names, options.folders)[0].reason,
              HasSubstr("wall_normal.png has appeared"));
}

TEST_F(Suite, NoBudgetOfMemoryChangesAVerdict) {
  make_goldens();
  add_scene("a/x", 0xFF808081);
  write_file(options.selection.folder / "c.frame.json", "{");
  options.software.threads = 3;
  for (const std::uint64_t bytes : {0, 1, 3000, 10'000, 30'000}) {
    options.memory_bytes = bytes;
    EXPECT_THAT(statuses(), ElementsAre(differs, passed, error)) << bytes;
  }
}

TEST_F(Suite, AMissingGpuSkipsUnlessItIsRequired) {
  options.make_gpu = []() -> std::unique_ptr<Device> { throw DeviceUnavailable("none"); };
  EXPECT_THAT(statuses(), ElementsAre(skipped, skipped, skipped));
  options.require_device = true;
  EXPECT_THAT(statuses(), ElementsAre(no_device, no_device, no_device));
}

TEST_F(Suite, ShotsStandInForGoldens) {
  make_goldens();
  options.shots = folder / "shots";
  std::filesystem::rename(options.folders.golden, options.shots);
  std::filesystem::remove(options.shots / "b/x.png");
  save_png(options.shots / "c.png", Image({12, 12}, opaque_black));
  EXPECT_THAT(statuses(), ElementsAre(passed, missing, out_of_bounds));
}

TEST_F(Suite, AGoldenOrShotMayHaveAnUpperCaseExtension) {
  make_goldens();
  const std::filesystem::path golden = options.folders.golden;
  std::filesystem::rename(golden / "c.png", golden / "c.PNG");
  EXPECT_THAT(statuses(), ElementsAre(passed, passed, passed));
  add_scene("c", 0xFF202020);
  make_goldens();
  EXPECT_FALSE(std::filesystem::exists(golden / "c.png"));
  options.shots = golden;
  EXPECT_THAT(statuses(), ElementsAre(passed, passed, passed));
}

// The project's own scenes, in parts that ctest can run side by side.
class EveryGolden : public testing::TestWithParam<int> {};
constexpr int parts = 8;

TEST_P(EveryGolden, HasTheSameBytesOnEverySimdTargetAndThreadCount) {
  const SceneList list = find_scenes({.shard = {GetParam(), parts}});
  ASSERT_FALSE(list.scenes.empty());
  for (const SceneFile& scene : list.scenes) {
    const Input input = load_input(scene.file);
    const Image golden = load_image("golden/" + scene.name + ".png");
    for (const std::string& simd : simd_targets()) {
      for (const int threads : {1, 2, 7}) {
        const auto device = make_software_device({.threads = threads, .simd = simd});
        EXPECT_TRUE(same_pixels(golden, render(*device, input).image))
            << scene.name << " on " << simd << " with " << threads << " threads";
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Part, EveryGolden, testing::Range(1, parts + 1));

}  // namespace touchstone::suite_test
