#include <gtest/gtest-spi.h>

#include <filesystem>

#include "support/files.hpp"
#include "support/random_draws.hpp"
#include "touchstone/gtest.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::matchers_test {

TEST(UseGoldens, GivesAbsoluteFoldersWhateverTheirNames) {
  const auto& [golden, out] = matcher_folders();
  EXPECT_THAT(golden.string(), testing::EndsWith("/tests/gtest/a \"quoted\"; folder"));
  EXPECT_THAT(out.string(), testing::EndsWith("/touchstone-out"));
  EXPECT_TRUE(golden.is_absolute() && out.is_absolute());
}

class Matchers : public testing::Test {
 protected:
  ~Matchers() override { matcher_folders() = configured_; }

  TemporaryFolder folder_;
  GoldenFolders configured_ =
      std::exchange(matcher_folders(), {folder_ / "golden", folder_ / "out"});
};

TEST_F(Matchers, AGoldenFailsUntilApprovedAndThenCatchesOneLevel) {
  Image image({4, 3}, opaque_white);
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(image, MatchesGolden("hud/radar")), "approve");
  approve_all(matcher_folders());
  EXPECT_TRUE(std::filesystem::exists(folder_ / "golden/hud/radar.png"));
  EXPECT_THAT(image, MatchesGolden("hud/radar"));

  --image.at(2, 1).a;
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(image, MatchesGolden("hud/radar")), "an image of 4x3");
  EXPECT_THAT(image, MatchesGolden("hud/radar", {.threshold = 1}));
}

TEST_F(Matchers, WithItsFrameAFailureNamesADrawAndRegionsMayBeIgnored) {
  Draw clock = quad(1.5, 1.5, 3.5, 3.5);
  clock.name = "clock";
  const Frame frame = frame_of({8, 8}, {clock});
  const Image image = make_software_device()->render(frame).image;
  const Image blank({8, 8}, opaque_black);
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(blank, MatchesGolden("hud", {})), "missing");
  approve_all(matcher_folders());
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(image, MatchesGolden("hud", frame)), "\"clock\"");

  const IgnoredRegions ignore{{{2, 2, 2, 2}}};
  EXPECT_THAT(image, MatchesGolden("hud", {}, ignore));
  EXPECT_THAT(image, MatchesGolden("hud", frame, {}, ignore));
  EXPECT_THAT(blank, IsWithinBounds(frame, {.ignore = ignore}));
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(image, MatchesGolden("hud", {}, {{{2, 2, 2, 1}}})), "(2, 3)");
}

// With a mask picture, as docs/guides/ignoring-regions.md shows it.
TEST_F(Matchers, LeaveOutJustTheirRegions) {
  const Frame frame = FrameBuilder({8, 8}).finish();
  Image shot({8, 8}, opaque_black);
  save_png(folder_ / "golden/hud.png", shot);
  shot.at(5, 6) = opaque_white;
  save_png(folder_ / "video.png", shot);
  shot.at(1, 0) = opaque_white;

  const IgnoredRegions clock{.rects = {{0, 0, 120, 1}},
                             .masks = {load_ignore_mask(folder_ / "video.png")}};
  EXPECT_THAT(shot, MatchesGolden("hud", {}, clock));
  EXPECT_THAT(shot, IsWithinBounds(frame, {.ignore = clock}));
  shot.at(4, 6) = opaque_white;
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(shot, MatchesGolden("hud", {}, clock)), "(4, 6)");
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(shot, IsWithinBounds(frame, {.ignore = clock})), "(4, 6)");
}

TEST_F(Matchers, EachShotOfATestHasItsOwnResult) {
  const Frame frame = frame_of({16, 16}, {quad(2.5, 2.5, 9.5, 9.5)});
  const Image correct = make_software_device()->render(frame).image;
  const Image blank({16, 16}, opaque_black);
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(blank, IsWithinBounds(frame)), "outside");
  EXPECT_THAT(correct, IsWithinBounds(frame));

  const std::string stem = folder_ / "out/bounds/Matchers/EachShotOfATestHasItsOwnResult";
  EXPECT_TRUE(std::filesystem::exists(stem + ".actual.png"));
  EXPECT_TRUE(std::filesystem::exists(stem + "-2.result.json"));
}

}  // namespace touchstone::matchers_test
