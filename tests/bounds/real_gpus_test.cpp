// Verdicts on pictures that real GPUs and drivers drew.
#include <gmock/gmock.h>

#include <map>

#include "bounds/shots.hpp"
#include "support/files.hpp"
#include "touchstone/frame_file.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone::real_gpus_test {

namespace fs = std::filesystem;
using testing::ElementsAre;

// The README there says how each was drawn.
Verdict own_verdict(const std::string& frame, const std::string& how, const Profile& profile = {}) {
  const fs::path folder = "tests/bounds/h100";
  return verify(load_frame(folder / (frame + ".frame.json")),
                load_image(folder / (frame + "." + how + ".png")), {profile});
}

TEST(H100, CorrectPicturesPass) {
  for (const char* frame : {"floor", "curve", "panels"}) {
    const Verdict verdict = own_verdict(frame, "upward");
    EXPECT_TRUE(verdict.passed) << frame << ": " << describe(verdict);
  }
}

// Its texture lies 12 pixels from where it should.
TEST(H100, ASliverThatIsClippedAtBothEndsIsWithinBounds) {
  EXPECT_EQ(own_verdict("sliver", "upward").outside, 0);
}

TEST(H100, TheFillRuleFollowsTheDirectionOfTheRows) {
  const Profile direct3d = load_profile("direct3d");
  EXPECT_EQ(own_verdict("panels", "upward").fill_rule, FillRule::bottom_left);
  EXPECT_THAT(own_verdict("panels", "upward", direct3d).causes, ElementsAre(Cause::fill_rule));
  EXPECT_TRUE(own_verdict("panels", "downward", direct3d).passed);
}

TEST(H100, OtherMipsFail) {
  EXPECT_THAT(own_verdict("floor", "generated-mips").causes, ElementsAre(Cause::driver_mips));
  const Verdict none = own_verdict("floor", "no-mips");
  EXPECT_GT(none.outside, 1000);
  EXPECT_EQ(none.cause, std::nullopt);
}

// The verdict on each picture in a folder, by its name without the extension.
std::map<std::string, Verdict> shared_verdicts(const std::string& folder,
                                               const Profile& profile = {}) {
  std::map<std::string, Verdict> verdicts;
  for (const auto& file : fs::directory_iterator(shared_path("gpu-shots/" + folder))) {
    const fs::path name = file.path().stem();
    const Frame frame =
        load_frame(shared_path("gpu-shots/frames") / (name.stem().string() + ".frame.json"));
    verdicts[name.string()] = verify(frame, load_image(file.path()), {profile});
  }
  return verdicts;
}

TEST(RealGpus, CorrectPicturesPassWithinNarrowBounds) {
  SKIP_WITHOUT_SHARED_DATA();
  const auto verdicts = shared_verdicts("correct");
  for (const auto& [name, verdict] : verdicts) EXPECT_TRUE(verdict.passed) << name;
  EXPECT_LE(verdicts.at("terrain.h100").median_width, 3);
  EXPECT_LE(verdicts.at("fleet.h100").median_width, 7);
}

TEST(RealGpus, SnappedPicturesPassTheTightProfile) {
  SKIP_WITHOUT_SHARED_DATA();
  Profile tight = snapped_profile();
  tight.line_error = Profile{}.line_error;  // Their lines are parallelograms.
  const auto verdicts = shared_verdicts("snapped", tight);
  EXPECT_FALSE(verdicts.empty());
  for (const auto& [name, verdict] : verdicts) EXPECT_TRUE(verdict.passed) << name;
}

TEST(RealGpus, FaultyPicturesFailAndOnlyTrueCausesAreNamed) {
  SKIP_WITHOUT_SHARED_DATA();
  using Causes = std::map<std::string, std::vector<Cause>>;
  Causes causes;
  for (const auto& [name, verdict] : shared_verdicts("faulty", load_profile("direct3d"))) {
    EXPECT_GT(verdict.outside, 0) << name;
    if (verdict.cause) causes[name] = verdict.causes;
  }
  EXPECT_EQ(causes, (Causes{{"coverage.fill-rule", {Cause::fill_rule}},
                            {"coverage.half-pixel", {Cause::half_pixel_shift}},
                            {"fleet.half-pixel", {Cause::half_pixel_shift}},
                            {"fleet.srgb", {Cause::srgb_conversion}}}));
  for (const auto& [name, verdict] : shared_verdicts("faulty")) {
    EXPECT_EQ(verdict.passed, name == "coverage.fill-rule") << name;
  }
}

}  // namespace touchstone::real_gpus_test
