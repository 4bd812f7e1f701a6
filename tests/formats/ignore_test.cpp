// Ignored regions: which pixels they cover, and how files name them.
#include "touchstone/ignore.hpp"

#include <gmock/gmock.h>

#include <climits>
#include <fstream>

#include "support/files.hpp"
#include "touchstone/error.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/input.hpp"

namespace touchstone::ignore_test {

using testing::HasSubstr;
using testing::ThrowsMessage;

// A row of text for each row of pixels, with # where one is ignored.
std::string map_of(const IgnoredRegions& regions, Size size) {
  const IgnoredPixels ignored(regions, size);
  std::string map;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) map += ignored.contains(x, y) ? '#' : '.';
    map += ' ';
  }
  EXPECT_EQ(ignored.count(), std::ranges::count(map, '#'));
  return map;
}

IgnoreMask mask_of(std::initializer_list<Rgba8> row) {
  Image picture({static_cast<int>(row.size()), 1});
  std::ranges::copy(row, picture.pixels().begin());
  return {picture};
}

auto refusal(const std::string& text) { return ThrowsMessage<Error>(HasSubstr(text)); }

TEST(IgnoredPixels, RectanglesOverlapAndAreClipped) {
  EXPECT_EQ(map_of({}, {2, 2}), ".. .. ");
  EXPECT_EQ(map_of({{{-5, -5, 7, 6}, {1, 0, 2, 2}, {3, 2, INT_MAX, INT_MAX}}}, {4, 3}),
            "###. .##. ...# ");
}

TEST(IgnoredPixels, AMaskIsBrightOnBlackOrAnythingOnTransparent) {
  const Rgba8 red{200, 0, 0, 255};
  const Rgba8 dark{127, 127, 127, 255};
  const Rgba8 clear{255, 255, 255, 0};
  EXPECT_EQ(map_of({.masks = {mask_of({opaque_black, opaque_white, red, dark})}}, {4, 1}), ".##. ");
  EXPECT_EQ(map_of({.masks = {mask_of({clear, opaque_black})}}, {2, 1}), ".# ");
  EXPECT_EQ(map_of({.masks = {mask_of({clear, red, dark})}}, {3, 1}), ".## ");
  EXPECT_EQ(map_of({.masks = {mask_of({clear, opaque_black, opaque_white})}}, {3, 1}), "..# ");
}

TEST(IgnoredPixels, RegionsThatMakeNoSenseAreRefused) {
  const IgnoreMask half = mask_of({opaque_white, opaque_black});
  for (const Rect rect : {Rect{2, 0, 1, 1}, {0, -1, 1, 1}, {0, 0, 0, 1}, {1, 0, -1, 1}}) {
    EXPECT_THAT([&] { map_of({{rect}}, {2, 1}); }, refusal("covers no pixel of the 2x1"));
  }
  EXPECT_THAT([&] { map_of({.masks = {half}}, {2, 2}); }, refusal("a mask of 2x2 pixels"));
  EXPECT_THAT([] { map_of({.masks = {mask_of({opaque_black})}}, {1, 1}); }, refusal("no pixel"));
  EXPECT_THAT([&] { map_of({{{1, 0, 1, 1}}, {half}}, {2, 1}); }, refusal("nothing to compare"));
}

TEST(IgnoredPixels, MagnifiedRegionsCoverEverySample) {
  const IgnoredRegions regions{{{2, 0, INT_MAX, 1}}, {mask_of({opaque_white, {}, {}})}};
  EXPECT_EQ(map_of(regions.magnified(2), {6, 2}), "##..## ##..## ");
}

TEST(IgnoredPixels, PaintsOnlyItsOwnPixels) {
  Image picture({2, 1}, opaque_white);
  IgnoredPixels({{{1, 0, 1, 1}}}, {2, 1}).paint(picture);
  EXPECT_THAT(std::vector(picture.pixels().begin(), picture.pixels().end()),
              testing::ElementsAre(opaque_white, ignored_color));
}

class IgnoreKey : public testing::Test {
 protected:
  Input load(const std::string& keys, const InputOptions& options = {}) {
    save_png(folder_ / "mask.png", mask_of({opaque_white, opaque_black, opaque_black}).picture);
    std::ofstream(folder_ / "a.json") << '{' << keys << '}';
    return load_input(folder_ / "a.json", options);
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(IgnoreKey, IsInPixelsOfTheFinishedPicture) {
  for (const std::string kind : {R"("scene": 1, "size": [3, 1], "supersample": 2)",
                                 R"("frame": 1, "size": [6, 2], "finish": {"supersample": 2})"}) {
    std::vector<std::filesystem::path> read;
    const Input input = load(kind + R"(, "ignore": [[2, 0, 1, 1], "mask.png"])",
                             {.on_picture_file = [&](auto& file) { read.push_back(file); }});
    EXPECT_EQ(map_of(input.ignore, {3, 1}), "#.# ");
    EXPECT_EQ(read.size(), 1);
  }
}

TEST_F(IgnoreKey, AnErrorNamesItsPlace) {
  const std::string start = R"("scene": 1, "size": [4, 1], "ignore": )";
  EXPECT_THAT([&] { load(start + "[0, 0, 1, 1]"); }, refusal("ignore[0]: expected [x, y,"));
  EXPECT_THAT([&] { load(start + R"(["gone.png"])"); }, refusal("a.json: ignore[0]: "));
  EXPECT_THAT([&] { load(start + R"(["mask.png"])"); }, refusal("a mask of 4x1 pixels"));
  EXPECT_THAT([&] { load(start + "[[0, 0, 9, 9]]"); }, refusal("a.json: ignore: all 4x1"));
}

TEST_F(IgnoreKey, DoesNotStopARenderAtAnotherSize) {
  const Input input = load(R"("scene": 1, "ignore": ["mask.png"])", {.size = Size{8, 8}});
  EXPECT_EQ(input.frame.size(), (Size{8, 8}));
}

}  // namespace touchstone::ignore_test
