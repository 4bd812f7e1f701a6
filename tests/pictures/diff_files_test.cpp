// diff_files() sees all that two files hold.
#include <gmock/gmock.h>

#include <cmath>

#include "core/files.hpp"
#include "pictures/writers.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "touchstone/diff.hpp"

namespace touchstone::diff_files_test {

using testing::HasSubstr;

Difference compared(const Bytes& a, const Bytes& b, const Tolerance& tolerance = {},
                    const IgnoredRegions& ignored = {}) {
  const TemporaryFolder folder;
  write_file(folder / "a", a);
  write_file(folder / "b", b);
  return diff_files(folder / "a", folder / "b", tolerance, {}, ignored);
}

// The description of a difference that must fail.
std::string failure(const Bytes& a, const Bytes& b, const Tolerance& tolerance = {}) {
  EXPECT_TRUE(compared(a, a).passed());
  const Difference difference = compared(a, b, tolerance);
  EXPECT_FALSE(difference.passed());
  EXPECT_FALSE(compared(b, a, tolerance).passed());
  return describe(difference);
}

Bytes red(double value) { return exr_file({{{{"R", value}}}}); }
Bytes red_and(const std::string& name, double value) {
  return exr_file({{{{"R", 1}, {name, value}}}});
}
const Bytes& red_png() {
  static const Bytes file = encode_png(Image({2, 2}, {255, 0, 0, 255}));
  return file;
}

TEST(DiffFiles, EveryBitOfAFloatCounts) {
  EXPECT_EQ(failure(red(0.25), red(0.2500001)),
            "4 of 4 pixels differ; the worst is (0, 0), in the channel \"R\": expected 0.25 but "
            "found 0.2500001");
  EXPECT_THAT(failure(red(0.0), red(-0.0)), HasSubstr("found -0"));
  EXPECT_TRUE(compared(red(0.25), red(0.2500001), {.threshold = 1}).passed());
}

TEST(DiffFiles, NoThresholdHidesWhatLiesOutsideTheUnitRange) {
  for (const double value : {3.0, -1.5, double{NAN}, double{INFINITY}}) {
    EXPECT_THAT(failure(red(1), red(value), {.threshold = 255}), HasSubstr("expected 1 but found"));
    EXPECT_THAT(failure(red_png(), red(value), {.threshold = 255}), HasSubstr("\"R\""));
  }
  EXPECT_TRUE(compared(red(100), red(100.003), {.threshold = 1}).passed());
  EXPECT_TRUE(compared(red_png(), red(1)).passed());
}

TEST(DiffFiles, EveryChannelCounts) {
  EXPECT_THAT(failure(red_and("Z", 5), red_and("Z", 6)),
              HasSubstr("\"Z\": expected 5 but found 6"));
  EXPECT_THAT(failure(red_and("id", 4e9), red_and("id", 4e9 + 1)), HasSubstr("found 4000000001"));
  EXPECT_THAT(failure(red_and("Z", 0), red_png(), {255, 99}),
              HasSubstr("only the expected file has the channel \"Z\""));
  EXPECT_TRUE(compared(red_and("A", 1), red(1)).passed());

  const auto tiff = [](int photometric, const Bytes& pixel) {
    return tiff_file({{{1, 1}, {{262, {photometric}}, {277, {std::ssize(pixel)}}}, {pixel}}});
  };
  EXPECT_THAT(failure(tiff(2, {1, 2, 3, 4, 5}), tiff(2, {1, 2, 3, 4, 6})), HasSubstr("extra 2"));
  EXPECT_THAT(failure(tiff(5, {0, 0, 0, 255}), tiff(5, {9, 0, 0, 255})), HasSubstr("cyan"));
  const auto wide = [](int value) {
    return tiff_file({{{1, 1}, {{258, {32}}}, {numbers(4, {value})}}});
  };
  EXPECT_THAT(failure(wide(2'000'000'000), wide(2'000'000'001)), HasSubstr("1 of 1 pixels"));
}

TEST(DiffFiles, EveryPartPageAndLevelCounts) {
  const auto parts = [](double second) { return exr_file({{{{"R", 1}}}, {{{"R", second}}}}); };
  EXPECT_THAT(failure(parts(0), parts(1)),
              HasSubstr("4 of 8 pixels differ; the worst is (0, 0) of part 2"));
  EXPECT_EQ(describe(compared(parts(0), parts(0))), "all 2x2 pixels are the same, in all 2 parts");

  const auto mips = [](double value) {
    return exr_file({{.channels = {{"R", 1}}, .mips = value}});
  };
  EXPECT_THAT(failure(mips(1), mips(2)), HasSubstr("of level 1"));
  EXPECT_THAT(failure(red(1), mips(1)), HasSubstr("only the actual file has level 1"));
  EXPECT_TRUE(compared(mips(1), red_png()).passed());
  EXPECT_EQ(compared(mips(1), red_png()).left_out, "level 1");

  const TiffPage page{{1, 1}, {}, {{7}}};
  const Bytes two = tiff_file({page, page});
  EXPECT_THAT(failure(two, tiff_file({page, {{1, 1}, {}, {{8}}}})),
              HasSubstr("of page 2, off by 1"));
  EXPECT_THAT(failure(two, tiff_file({page})), HasSubstr("only the expected file has page 2"));
  EXPECT_THAT(failure(two, tiff_file({page, {{2, 1}, {}, {{7, 7}}}})),
              HasSubstr("in page 2, expected 1x1 pixels, found 2x1"));
}

TEST(DiffFiles, APictureWithinATiffPageCounts) {
  const auto with_thumbnail = [](std::uint8_t gray) {
    // A file starts with the thumbnail. The page that names it is then made the first and only.
    const TiffPage thumbnail{{1, 1}, {}, {{gray}}};
    const Bytes alone = tiff_file({thumbnail});
    Bytes file = tiff_file({thumbnail,
                            {{2, 2},
                             {{277, {3}}, {262, {2}}, {330, {alone[4]}}},
                             {{255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0}}}});
    std::swap_ranges(&file[4], &file[8], &file[alone.size() - 4]);
    std::fill_n(&file[alone.size() - 4], 4, 0);
    return file;
  };
  EXPECT_THAT(failure(with_thumbnail(1), with_thumbnail(2)), HasSubstr("of inner picture 1"));
  EXPECT_TRUE(compared(with_thumbnail(1), red_png()).passed());
}

TEST(DiffFiles, EveryLevelOfADdsCounts) {
  const auto dds = [](std::int64_t last) {
    return numbers(4, {0x20534444, 124,      0x20000,    1, 2, 0, 0, 2,  0,    0, 0,   0,
                       0,          0,        0,          0, 0, 0, 0, 32, 0x41, 0, 32,  0xFF,
                       0xFF00,     0xFF0000, 0xFF000000, 0, 0, 0, 0, 0,  1,    2, last});
  };
  EXPECT_THAT(failure(dds(3), dds(4)),
              HasSubstr("1 of 3 pixels differs; the worst is (0, 0) of level 1"));
}

TEST(DiffFiles, WhatDividingByAlphaLosesStillCounts) {
  const auto tiff = [](std::uint8_t gray) {
    return tiff_file({{{1, 1}, {{277, {2}}, {338, {1}}}, {{gray, 10}}}});
  };
  EXPECT_THAT(failure(tiff(20), tiff(30)), HasSubstr("expected 20 but found 30"));
  const auto dxt2 = [](std::int64_t color) {
    Bytes file = numbers(4, {0x20534444, 124, 0, 4, 4});
    file.resize(76);
    append(file, 4,
           {32, 4, 0x32545844, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x11111111, 0x11111111, color, 0});
    return file;
  };
  EXPECT_THAT(failure(dxt2(0xFFFF), dxt2(0xFFFE)), HasSubstr("\"B\": expected 255 but found 247"));
}

TEST(DiffFiles, WindowsCountAndSoDoesWhatLiesOutsideTheDisplay) {
  const auto at = [](int x, double value) {
    return exr_file({{{{"R", value}}, {{x, 0}, {x, 0}}, {{0, 0}, {3, 0}}}});
  };
  EXPECT_THAT(failure(at(1, 0), at(2, 0)), HasSubstr("found a data window of 1x1 at (2, 0)"));
  EXPECT_THAT(failure(at(9, 0), at(9, 1)), HasSubstr("of the data window"));
}

TEST(DiffFiles, IgnoredRegionsApplyToEveryPage) {
  const auto pages = [](std::uint8_t left, std::uint8_t right) {
    const TiffPage page{{2, 1}, {}, {{left, right}}};
    return tiff_file({page, page});
  };
  const IgnoredRegions left{.rects = {{0, 0, 1, 1}}};
  EXPECT_EQ(describe(compared(pages(1, 1), pages(9, 1), {}, left)),
            "all compared pixels are the same, in all 2 parts; 2 ignored");
  EXPECT_THAT(describe(compared(pages(1, 1), pages(9, 2), {}, left)),
              HasSubstr("2 of 2 pixels differ; the worst is (1, 0), off by 1"));
}

TEST(DiffFiles, ThePictureShowsTheWorstPartAndTheIgnoredPixels) {
  const TemporaryFolder folder;
  write_file(folder / "a", exr_file({{{{"R", 1}}}, {{{"Z", 5}}}}));
  write_file(folder / "b", exr_file({{{{"R", 1}}}, {{{"Z", 6}}}}));
  diff_files(folder / "a", folder / "b", {}, folder / "d.png", {.rects = {{0, 0, 1, 2}}});
  EXPECT_EQ(load_image(folder / "d.png").at(0, 0), ignored_color);
  EXPECT_EQ(load_image(folder / "d.png").at(1, 0), (Rgba8{255, 0, 0, 255}));
}

}  // namespace touchstone::diff_files_test
