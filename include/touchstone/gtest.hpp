// GoogleTest matchers for pictures, in touchstone::gtest. They are compiled with your GoogleTest.
#pragma once

#include <gmock/gmock.h>

#include <concepts>
#include <functional>
#include <ostream>
#include <string>
#include <utility>

#include "touchstone/golden.hpp"

namespace touchstone {

/// Where the matchers read goldens and leave results. In CMake, touchstone_use_goldens() sets it.
inline GoldenFolders& matcher_folders() {
  static GoldenFolders folders;
  return folders;
}

/// Matches an Image that passes a check of the harness, whose message explains a failure.
class CaseMatcher {
 public:
  using is_gtest_matcher = void;

  CaseMatcher(std::string claim, std::function<CaseResult(const Image&)> check)
      : claim_(std::move(claim)), check_(std::move(check)) {}

  bool MatchAndExplain(const Image& image, std::ostream* explanation) const {
    const CaseResult result = check_(image);
    if (explanation != nullptr && result.failed()) *explanation << '\n' << result.message;
    return !result.failed();
  }
  void DescribeTo(std::ostream* stream) const { *stream << "is " << claim_; }
  void DescribeNegationTo(std::ostream* stream) const { *stream << "is not " << claim_; }

 private:
  std::string claim_;
  std::function<CaseResult(const Image&)> check_;
};

/// The image, from any renderer, equals the golden NAME.png. `name` is a relative path.
inline CaseMatcher MatchesGolden(const std::string& name, const Tolerance& tolerance = {},
                                 const IgnoredRegions& ignore = {}) {
  return {
      "the golden " + name, [=](const Image& image) {
        return check_golden({name, "image", matcher_folders()}, image, tolerance, nullptr, ignore);
      }};
}

/// The same for an image that was drawn from `frame`, so that a failure names the draw at fault.
/// As a template, it leaves `MatchesGolden(name, {})` one meaning.
CaseMatcher MatchesGolden(const std::string& name, const std::same_as<Frame> auto& frame,
                          const Tolerance& tolerance = {}, const IgnoredRegions& ignore = {}) {
  return {
      "the golden " + name, [=](const Image& image) {
        return check_golden({name, "image", matcher_folders()}, image, tolerance, &frame, ignore);
      }};
}

/// A correct GPU could have drawn the image from `frame`. Reports know the result by `name`.
inline CaseMatcher IsWithinBounds(const Frame& frame, const std::string& name,
                                  const VerifyOptions& options = {}) {
  return {"within the bounds of its frame", [=](const Image& shot) {
            return check_bounds({name, "bounds", matcher_folders()}, shot, frame, options);
          }};
}

/// The same, named SUITE/TEST after the running test; its second is SUITE/TEST-2, and so on.
inline CaseMatcher IsWithinBounds(const Frame& frame, const VerifyOptions& options = {}) {
  const testing::TestInfo* test = testing::UnitTest::GetInstance()->current_test_info();
  if (test == nullptr) throw Error("IsWithinBounds: expected a running test or a name");
  static std::pair<const testing::TestInfo*, testing::TimeInMillis> counted_run;
  static int count = 0;
  const std::pair run{test, test->result()->start_timestamp()};
  count = std::exchange(counted_run, run) == run ? count + 1 : 1;
  const std::string name = std::string(test->test_suite_name()) + '/' + test->name();
  return IsWithinBounds(frame, count == 1 ? name : name + '-' + std::to_string(count), options);
}

inline void PrintTo(const Image& image, std::ostream* stream) {
  *stream << "an image of " << image.width() << 'x' << image.height();
}

}  // namespace touchstone
