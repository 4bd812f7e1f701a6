// The matchers with a mask picture, as docs/guides/ignoring-regions.md shows them.
#include <gtest/gtest-spi.h>

#include "support/files.hpp"
#include "touchstone/gtest.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone::ignore_test {

TEST(IgnoringMatchers, LeaveOutJustTheirRegions) {
  const TemporaryFolder folder;
  const GoldenFolders usual = std::exchange(matcher_folders(), {folder / "golden", folder / "out"});
  const Frame frame = FrameBuilder({8, 8}).finish();
  Image shot({8, 8}, opaque_black);
  save_png(folder / "golden/hud.png", shot);
  shot.at(5, 6) = opaque_white;
  save_png(folder / "video.png", shot);
  shot.at(1, 0) = opaque_white;

  const IgnoredRegions clock{.rects = {{0, 0, 120, 1}},
                             .masks = {load_ignore_mask(folder / "video.png")}};
  EXPECT_THAT(shot, MatchesGolden("hud", {}, clock));
  EXPECT_THAT(shot, IsWithinBounds(frame, {.ignore = clock}));
  shot.at(4, 6) = opaque_white;
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(shot, MatchesGolden("hud", {}, clock)), "(4, 6)");
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(shot, IsWithinBounds(frame, {.ignore = clock})), "(4, 6)");
  matcher_folders() = usual;
}

}  // namespace touchstone::ignore_test
