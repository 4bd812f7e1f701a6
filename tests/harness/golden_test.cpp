#include "touchstone/golden.hpp"

#include <gmock/gmock.h>

#include "core/files.hpp"
#include "harness/report/entries.hpp"
#include "harness/results/record.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "support/random_draws.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::golden_test {

namespace fs = std::filesystem;
using Action = Approval::Action;
using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

Image changed(Image image, int x, int y, Rgba8 color) {
  image.at(x, y) = color;
  return image;
}

auto is_one(Action action) { return ElementsAre(Field(&Approval::action, action)); }

TEST(Diff, CountsPixelsPastTheThresholdAndFindsTheFirstWorst) {
  const Image gray({4, 3}, {100, 100, 100, 100});
  Image other = changed(gray, 0, 0, {102, 100, 100, 100});
  other.at(2, 1) = {100, 100, 100, 95};
  other.at(1, 2) = {100, 105, 100, 100};
  EXPECT_EQ(describe(diff(gray, other)),
            "3 of 12 pixels differ; the worst is (2, 1), off by 5: expected [100, 100, 100, 100] "
            "but found [100, 100, 100, 95]");
  EXPECT_EQ(diff(gray, other, {.threshold = 2}).differing, 2);
  EXPECT_FALSE(diff(gray, other, {4, 1}).passed());
  EXPECT_TRUE(diff(gray, other, {4, 2}).passed());
  EXPECT_TRUE(diff(gray, other, {5, 0}).passed());

  const Image picture = diff_picture(gray, other, 2);
  EXPECT_EQ(picture.at(2, 1), (Rgba8{255, 0, 0, 255}));
  EXPECT_EQ(picture.at(0, 0), (Rgba8{0, 128, 255, 255}));
  EXPECT_EQ(picture.at(3, 2), (Rgba8{33, 33, 33, 255}));
}

TEST(Diff, TheLowByteOfASixteenBitSampleCounts) {
  const Difference difference =
      diff(Image16({1, 1}, {257, 0, 0, 0}), Image16({1, 1}, {258, 0, 0, 0}));
  EXPECT_FALSE(difference.passed());
  EXPECT_EQ(difference.largest, 1);
  EXPECT_THAT(describe(difference), HasSubstr("[258, 0, 0, 0], in 16 bits"));
}

TEST(Diff, NoToleranceExcusesAnotherSize) {
  EXPECT_FALSE(diff(Image({2, 3}), Image({3, 2}), {255, 100}).passed());
}

TEST(Diff, IgnoredPixelsAreNeitherCountedNorTheWorst) {
  const Image expected({3, 1});
  Image actual = expected;
  actual.at(0, 0).r = 200;
  actual.at(2, 0).r = 5;
  const Difference difference = diff(expected, actual, {}, {.rects = {{0, 0, 1, 1}}});
  EXPECT_EQ(difference.differing, 1);
  EXPECT_EQ(difference.ignored, 1);
  EXPECT_EQ(difference.largest, 5);
  EXPECT_THAT(error_of([&] {
                diff(expected, actual, {}, {.rects = {{0, 0, 3, 1}}});
              }),
              HasSubstr("nothing to compare"));
}

class Golden : public testing::Test {
 protected:
  [[nodiscard]] CaseResult check(const Image& actual) const {
    return check_golden(golden_case, actual);
  }
  [[nodiscard]] std::vector<Approval> approve_case() const {
    return approve({&golden_case.name, 1}, folders);
  }

  TemporaryFolder folder;
  GoldenFolders folders{folder / "golden", folder / "out"};
  GoldenCase golden_case{"hud/radar", "image", folders};
  CaseFiles files{golden_case};
  Image image{{5, 4}, {10, 20, 30, 255}};
  Image brighter = changed(image, 3, 2, {10, 21, 30, 255});
};

TEST_F(Golden, OneLevelInOnePixelFailsInColorOrAlpha) {
  save_png(files.golden, image);
  EXPECT_EQ(check(image).status, CaseStatus::passed);
  EXPECT_EQ(check(changed(image, 0, 0, {10, 20, 30, 254})).status, CaseStatus::differs);
  EXPECT_THAT(check(brighter).message,
              AllOf(HasSubstr("1 of 20 pixels differs; the worst is (3, 2)"),
                    HasSubstr(files.actual.string()), HasSubstr(files.diff.string()),
                    HasSubstr("touchstone approve --golden "), testing::EndsWith(" hud/radar")));
}

TEST_F(Golden, AMissingUnreadableOrWrongSizedGoldenFailsAndIsLeftAlone) {
  EXPECT_EQ(check(image).status, CaseStatus::missing);
  EXPECT_FALSE(fs::exists(folders.golden));

  save_png(files.golden, Image({4, 5}));
  const std::string bytes = contents_of(files.golden);
  EXPECT_EQ(check(image).status, CaseStatus::wrong_size);
  EXPECT_EQ(contents_of(files.golden), bytes);

  write_file(files.golden, bytes.substr(0, 40));
  EXPECT_EQ(check(image).status, CaseStatus::unreadable);
  EXPECT_EQ(contents_of(files.golden), bytes.substr(0, 40));
}

TEST_F(Golden, APassClearsTheOldPictures) {
  save_png(files.golden, image);
  ASSERT_TRUE(check(brighter).failed());
  EXPECT_TRUE(fs::exists(files.actual) && fs::exists(files.diff));
  ASSERT_FALSE(check(image).failed());
  EXPECT_FALSE(fs::exists(files.actual) || fs::exists(files.diff));
  EXPECT_THAT(approve_all(folders), testing::IsEmpty());
}

TEST_F(Golden, AFailureMentionsAnotherVersionOfThePixelRules) {
  save_png(files.golden, image, {.text = {{std::string(pixel_rules_keyword), "99"}}});
  EXPECT_FALSE(check(image).failed());
  EXPECT_THAT(check(brighter).message, HasSubstr("version 99 of the pixel rules"));
}

TEST_F(Golden, AFailureNamesTheDrawThatMadeTheWorstPixel) {
  Draw maker = quad(-1, -1, 9, 9);
  maker.name = "hull";
  const Frame frame =
      frame_of({5, 4}, {Clear{}, maker, quad(-1, -1, 9, 9, 0, {.depth_test = Compare::never})});
  save_png(files.golden, image);
  EXPECT_THAT(check_golden(golden_case, Image({5, 4}, opaque_white), {}, &frame).message,
              HasSubstr("last written by draw 1 \"hull\""));
}

TEST_F(Golden, APictureIsNotApprovedOnceItsProgramHasChanged) {
  golden_case.program = {folder / "game"};
  write_file(folder / "game", std::string("old"));
  ASSERT_TRUE(check(image).failed());
  write_file(folder / "game", std::string("new"));
  EXPECT_THAT(approve_case(), is_one(Action::refused));
  ASSERT_TRUE(check(image).failed());
  EXPECT_THAT(approve_case(), is_one(Action::written));
}

TEST_F(Golden, ANameCannotLeaveItsFolder) {
  for (const char* name : {"", "../a", "a/../../b", "/a", "a/", "a//b"}) {
    golden_case.name = name;
    EXPECT_THAT(error_of([&] { (void)check(image); }), HasSubstr("relative path")) << name;
  }
}

TEST_F(Golden, ApprovingWritesThePictureWithItsVersionAndOnlyOnce) {
  ASSERT_TRUE(check(image).failed());
  EXPECT_THAT(approve_case(), is_one(Action::written));
  EXPECT_THAT(load_picture(files.golden).text,
              ElementsAre(testing::Pair(pixel_rules_keyword, "2")));
  EXPECT_THAT(approve_case(), is_one(Action::unchanged));
  EXPECT_FALSE(check(image).failed());
}

TEST_F(Golden, AChangeWithinAToleranceIsApprovedOnlyByName) {
  save_png(files.golden, image);
  ASSERT_FALSE(check_golden(golden_case, brighter, {.threshold = 1}).failed());
  EXPECT_THAT(approve_all(folders), testing::IsEmpty());
  EXPECT_THAT(approve_case(), is_one(Action::written));
  EXPECT_TRUE(same_pixels(brighter, load_image(files.golden)));
}

TEST_F(Golden, TwoNewNamesThatDifferOnlyInCaseAreBothRefused) {
  ASSERT_TRUE(check(image).failed());
  ASSERT_TRUE(check_golden({"Hud/radar", "image", folders}, image).failed());
  const auto refused = Field(&Approval::action, Action::refused);
  EXPECT_THAT(approve_all(folders), ElementsAre(refused, refused));
}

TEST_F(Golden, APictureFromAProgramThatWasSinceRebuiltIsStale) {
  ASSERT_TRUE(check(image).failed());
  std::string text = contents_of(files.result);
  const std::size_t hash = text.find(file_state("/proc/self/exe"));
  ASSERT_NE(hash, std::string::npos);
  write_file(files.result, text.insert(hash, "earlier"));
  EXPECT_THAT(approve_all(folders), testing::IsEmpty());

  const GoldenFolders downloaded{folders.golden, folder / "download"};
  fs::rename(folders.out, downloaded.out);
  EXPECT_THAT(approve_all(downloaded), is_one(Action::written));
}

TEST_F(Golden, ApprovingLeavesAFileWhosePixelsMatch) {
  ASSERT_TRUE(check(image).failed());
  save_png(files.golden, image, {.text = {{"Author", "someone"}}});
  const std::string bytes = contents_of(files.golden);
  EXPECT_THAT(approve_all(folders), is_one(Action::unchanged));
  EXPECT_EQ(contents_of(files.golden), bytes);
}

TEST_F(Golden, ApprovingRefusesAGoldenThatChangedSinceTheRun) {
  ASSERT_TRUE(check(image).failed());
  save_png(files.golden, brighter);
  EXPECT_THAT(approve_case(), is_one(Action::refused));
  EXPECT_TRUE(same_pixels(brighter, load_image(files.golden)));
}

TEST_F(Golden, ApprovingRefusesAPictureThatIsNotTheResults) {
  ASSERT_TRUE(check(image).failed());
  save_png(files.actual, brighter);
  EXPECT_THAT(approve_case(), is_one(Action::refused));
}

TEST_F(Golden, ApprovingRefusesResultsThatDisagree) {
  ASSERT_TRUE(check(image).failed());
  ASSERT_TRUE(check_golden({"hud/radar", "other", folders}, brighter).failed());
  EXPECT_THAT(approve_case(), is_one(Action::refused));
}

TEST_F(Golden, AnUnknownNameStopsEveryApproval) {
  ASSERT_TRUE(check(image).failed());
  const std::vector<std::string> names{"hud/radar", "radar"};
  EXPECT_THAT(error_of([&] { approve(names, folders); }), HasSubstr("no result is named"));
  EXPECT_FALSE(fs::exists(files.golden));
}

TEST_F(Golden, ApprovingLeavesOutTheResultsOfAnotherSuite) {
  ASSERT_TRUE(check(image).failed());
  ASSERT_TRUE(check_golden({"theirs", "image", {folder / "more", folders.out}}, image).failed());
  EXPECT_THAT(approve_all(folders), ElementsAre(Field(&Approval::name, "hud/radar")));
}

TEST_F(Golden, ResultsFromAnotherMachineGoToTheGoldensOfTheirOwnSuite) {
  for (const char* suite : {"golden", "b/golden", "b/hud"}) {
    const GoldenFolders theirs{folder / "gone/checkout" / suite, folders.out};
    ASSERT_TRUE(check_golden({suite, "image", theirs}, image).failed());
  }
  for (const char* suite : {"golden", "b/golden", "b/hud"}) {
    EXPECT_THAT(approve_all({folder / suite, folders.out}),
                ElementsAre(Field(&Approval::name, suite)));
  }
  const GoldenFolders unknown{folder / "other", folders.out};
  EXPECT_THAT(error_of([&] { approve_all(unknown); }), HasSubstr("gone/checkout/b/golden"));
}

TEST_F(Golden, TheOnlySuiteMayGoToAnyFolderThatIsNamed) {
  for (const char* used : {"gone/mount", "here"}) {
    fs::remove_all(folders.golden);
    ASSERT_TRUE(check_golden({"a", "image", {folder / used, folders.out}}, image).failed());
    EXPECT_THAT(approve_all(folders), is_one(Action::written)) << used;
  }
}

TEST_F(Golden, AFullPageKeepsEveryCaseButOnlyTheFirstPictures) {
  save_png(files.golden, image);
  ASSERT_TRUE(check(brighter).failed());
  const auto record_at = [&](std::size_t /*index*/) { return load_record(files.result); };
  const std::size_t each = gather_entries(1, record_at).front().pictures.size();
  const std::vector<PageEntry> entries = gather_entries(300, record_at, 3 * each);
  ASSERT_EQ(entries.size(), 300);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    EXPECT_EQ(entries[i].pictures.size(), i < 3 ? each : 0) << i;
    EXPECT_THAT(entries[i].facts, HasSubstr("touchstone approve"));
  }
  EXPECT_THAT(entries[3].facts, AllOf(HasSubstr("no room"), HasSubstr("radar.actual.png")));
}

TEST_F(Golden, AShotIsJudgedByBoundsAndNeverApproved) {
  const Frame frame = frame_of({16, 16}, {quad(1.5, 1.5, 12.5, 12.5, 0xFF808080)});
  const Image reference = make_software_device()->render(frame).image;
  EXPECT_EQ(check_bounds(golden_case, reference, frame).status, CaseStatus::passed);
  EXPECT_EQ(check_bounds(golden_case, image, frame).status, CaseStatus::wrong_size);
  EXPECT_EQ(check_bounds(golden_case, changed(reference, 6, 4, opaque_white), frame).status,
            CaseStatus::out_of_bounds);
  EXPECT_EQ(load_image(files.diff).at(6, 4), (Rgba8{255, 0, 0, 255}));
  EXPECT_THAT(approve_case(), is_one(Action::refused));
}

}  // namespace touchstone::golden_test
