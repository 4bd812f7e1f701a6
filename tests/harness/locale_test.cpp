// A program may set a locale that writes 1.234,5 for 1234.5, and in which I is not the capital of
// i.
#include <gmock/gmock.h>

#include <clocale>
#include <cstdlib>
#include <functional>
#include <locale>

#include "support/files.hpp"
#include "touchstone/explain.hpp"
#include "touchstone/input.hpp"
#include "touchstone/report.hpp"
#include "touchstone/suite.hpp"

namespace touchstone::locale_test {

class InTurkish : public testing::Test {
 protected:
  void SetUp() override {
    // NOLINTBEGIN(concurrency-mt-unsafe): no other thread is running.
    ::setenv("LOCPATH", TOUCHSTONE_LOCALES, 1);
    if (std::setlocale(LC_ALL, name) == nullptr)
      GTEST_SKIP() << "the build could not make " << name;
    std::locale::global(std::locale(name));
    ASSERT_STREQ(std::localeconv()->decimal_point, ",");
    // NOLINTEND(concurrency-mt-unsafe)
  }
  void TearDown() override { std::locale::global(std::locale::classic()); }

  static void expect_as_in_c(const std::function<std::string()>& make_text) {
    const std::string text = make_text();
    const std::locale turkish = std::locale::global(std::locale::classic());
    EXPECT_EQ(text, make_text());
    std::locale::global(turkish);
  }

  static constexpr const char* name = "tr_TR.ISO-8859-9";
  TemporaryFolder folder;
};

TEST_F(InTurkish, EveryKindOfInputGivesItsGolden) {
  const SceneSelection selection{
      .names = {"frames/perspective-texture", "models/gltf", "models/obj-transparent"}};
  const SuiteResult suite = run_suite({selection, {.out = folder.path()}});
  EXPECT_EQ(describe(tally(suite.cases)), "3 passed, 0 failed");
}

TEST_F(InTurkish, FilesAndMessagesAreWrittenAsEverywhere) {
  const Input input = load_input("scenes/frames/depth-crossing.frame.json");
  expect_as_in_c([&] {
    capture(input, folder / "a.frame.json");
    return contents_of(folder / "a.frame.json");
  });
  expect_as_in_c([&] {
    const Explanation pixel = explain(input.frame, 30, 30);
    const Verdict verdict = verify(input.frame, Image(input.frame.size()));
    return describe(pixel) + to_json(pixel) + describe(verdict) + to_json(verdict);
  });
  expect_as_in_c([&] {
    const CaseResult result{.name = "a", .device = "software", .seconds = 1234.5};
    const Report report = write_report({&result, 1}, {.out = folder.path()});
    return contents_of(report.html) + contents_of(report.junit);
  });
}

}  // namespace touchstone::locale_test
