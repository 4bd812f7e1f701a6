// Explanations, and the profiles that they and verdicts take.
#include "touchstone/explain.hpp"

#include <gmock/gmock.h>

#include <fstream>

#include "bounds/shots.hpp"
#include "support/files.hpp"

namespace touchstone::explain_test {

using testing::AllOf;
using testing::HasSubstr;

bool holds(const PixelBounds& bounds, Rgba8 color) {
  return std::ranges::all_of(std::array{&Rgba8::r, &Rgba8::g, &Rgba8::b, &Rgba8::a}, [&](auto c) {
    return bounds.low.*c <= color.*c && color.*c <= bounds.high.*c;
  });
}

TEST(Explain, EndsAtTheRenderedPixelAndItsBounds) {
  std::size_t steps = 0;
  for (int seed = 0; seed < 40; ++seed) {
    RandomDraws random(seed, {100, 70});
    const Frame frame = random.frame(16);
    const Image image = rendered(frame).image;
    const Bounds bounds = compute_bounds(frame, snapped_profile(), 1);
    for (int i = 0; i < 10; ++i) {
      const int x = random.below(100);
      const int y = random.below(70);
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", pixel " << x << ", " << y);
      const Explanation explanation = explain(frame, x, y, snapped_profile());
      ASSERT_EQ(explanation.color, image.at(x, y));
      ASSERT_EQ(explanation.bounds, (PixelBounds{bounds.low.at(x, y), bounds.high.at(x, y)}));
      Rgba8 last = opaque_black;
      for (const ExplainedStep& explained : explanation.steps) {
        last = explained.step.after;
        ASSERT_TRUE(holds(explained.bounds, last));
        ++steps;
      }
      ASSERT_EQ(last, image.at(x, y));
    }
  }
  EXPECT_GT(steps, 500);
}

TEST(Explain, NamesEachDrawAndTheTestThatRejectedIt) {
  Draw hull = sheet({8, 8}, 0xFF646464, {.depth_test = Compare::less}, 0.5F);
  hull.name = "hull\n\"7\"";
  const Frame frame = frame_of({8, 8}, {Clear{.color = Rgba8{1, 2, 3, 255}}, hull});
  const Explanation explanation = explain(frame, 6, 1);
  EXPECT_THAT(describe(explanation),
              AllOf(HasSubstr(R"(draw 1 "hull\n\"7\"", primitive 0: failed depth test)"),
                    HasSubstr("0.5 against 0"), HasSubstr("pixel (6, 1) is (1, 2, 3, 255)")));
  EXPECT_THAT(to_json(explanation), HasSubstr("\"failed_depth_test\""));
  EXPECT_THROW(explain(frame, -1, 0), Error);
}

Profile profile_from(const std::string& text) {
  const TemporaryFolder folder;
  std::ofstream(folder / "gpu.json") << text;
  return load_profile(folder / "gpu.json");
}

TEST(Profiles, AFileChangesOnlyWhatItNames) {
  EXPECT_EQ(profile_from(R"({"profile": 1, "depth_bits": 16.0, "lod_above": 1})"),
            (Profile{.name = "gpu.json", .lod_above = 1, .depth_bits = 16}));
  EXPECT_EQ(profile_from(R"({"profile": 1, "base": "spec", "name": "spec"})"),
            load_profile("spec"));
}

TEST(Profiles, ABadFileIsRefusedWithItsPlace) {
  const auto error = [](const std::string& text) { return error_of([&] { profile_from(text); }); };
  EXPECT_THAT(error(R"({"profile": 2})"), AllOf(HasSubstr("gpu.json"), HasSubstr("newer")));
  EXPECT_THAT(error(R"({"profile": 1, "depth_bit": 16})"), HasSubstr("depth_bits"));
  EXPECT_THAT(error(R"({"profile": 1, "base": "spek"})"), HasSubstr("spec"));
  EXPECT_THAT(error(R"({"profile": 1, "texel_error": -1})"),
              AllOf(HasSubstr("gpu.json"), HasSubstr("texel_error: expected 0 to")));
  EXPECT_THAT(error_of([] { load_profile("vulcan"); }), HasSubstr("vulkan"));
}

}  // namespace touchstone::explain_test
