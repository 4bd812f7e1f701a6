// What verdicts and explanations say of programs, and of passes that the picture only passes on.
#include <gmock/gmock.h>

#include "bounds/shaded.hpp"
#include "touchstone/explain.hpp"

namespace touchstone::origins_test {

using testing::HasSubstr;

constexpr Size size{96, 64};

struct Faults {
  std::string ball = "color";
  std::uint32_t floor = 0xFF80A060;
  bool casts = true;
  std::string finish = "texel";
};

// A shadow map, a multisampled scene of floats, its resolve, and a finish.
Frame staged(const Faults& faults = {}) {
  const TextureRef map = Texture::depth_target(size);
  const TextureRef scene = Texture::target(size, TexelFormat::rgba16f, 4);
  const TextureRef resolved = Texture::target(size, TexelFormat::rgba16f);
  FrameBuilder builder(size);
  Draw caster = quad(50.5F, 30.5F, 70.5F, 50.5F, 0, {.depth_write = faults.casts}, 0.5F);
  caster.name = "caster";
  builder.begin_pass({.name = "shadows", .depth = map}).draw(caster);
  BoundProgram lit = program_of("result = color * (1 - texture(map, uv).r);",
                                "layout(binding = 0) uniform sampler2D map;");
  lit.set_texture("map", map, {.filter = Filter::point});
  builder.begin_pass({.name = "scene", .color = scene});
  builder.draw(shaded(sheet(size, faults.floor), lit, "floor"));
  builder.draw(shaded(quad(9.5F, 9.5F, 29.5F, 29.5F, 0xFFC84020),
                      program_of("result = " + faults.ball + ";"), "ball"));
  builder.begin_pass({.name = "resolve", .color = resolved}).copy({scene});
  return builder.begin_pass(builder.main_pass()).draw(showing(resolved, faults.finish)).finish();
}

Verdict verdict_on(const Faults& faults) {
  return verify(staged(), rendered(staged(faults)).image, {snapped_profile()});
}

using Origins = WithCompiler;

TEST_F(Origins, BlameFallsOnTheDrawThatWentWrongInWhicheverPass) {
  EXPECT_TRUE(verdict_on({}).passed);
  const auto blamed = [](const Faults& faults) {
    const Verdict verdict = verdict_on(faults);
    const Blame& first = verdict.blame.at(0);
    EXPECT_EQ(first.pixels, verdict.outside) << describe(verdict);
    EXPECT_EQ(verdict.worst->command, first.command);
    return first.name + " in " + (first.pass ? first.pass->name : "the picture");
  };
  EXPECT_EQ(blamed({.ball = "color * 0.96"}), "ball in scene");
  EXPECT_EQ(blamed({.floor = 0xFF88A060}), "floor in scene");
  EXPECT_EQ(blamed({.casts = false}), "caster in shadows");
  EXPECT_EQ(blamed({.finish = "texel * 0.96"}), "finish in the picture");
}

TEST_F(Origins, TwoFaultsAreBlamedApart) {
  const Verdict verdict = verdict_on({.ball = "color.gbra", .casts = false});
  EXPECT_THAT(describe(verdict),
              HasSubstr("blame: draw 1 \"caster\" in pass 1 \"shadows\", 400 pixels\n"
                        "blame: draw 4 \"ball\" in pass 2 \"scene\", 400 pixels\n"));
  EXPECT_THAT(to_json(verdict), HasSubstr(R"("pass": {"index": 2, "name": "scene"})"));
}

const Faults chaotic{.ball = "vec4(fract(sin(uv.x * 9) * 43758.5))"};

TEST_F(Origins, AnUnprovenPixelNamesTheDrawAndTheOperation) {
  const Frame frame = staged(chaotic);
  const Verdict verdict = verify(frame, rendered(frame).image, {snapped_profile()});
  ASSERT_EQ(verdict.unproven_causes.size(), 1) << describe(verdict);
  const UnprovenCause& cause = verdict.unproven_causes[0];
  EXPECT_EQ(cause.name, "ball");
  EXPECT_EQ(cause.pixels, 400);
  EXPECT_THAT(cause.operation, testing::AnyOf("sin", "fract"));
  EXPECT_THAT(describe(verdict),
              HasSubstr("small errors\n  from: draw 4 \"ball\" in pass 2 \"scene\", at "));
}

TEST_F(Origins, AToleranceJudgesOnlyWhatIsUnproven) {
  const Frame frame = staged(chaotic);
  const auto with_change_at = [&](int x, Tolerance tolerance) {
    Image shot = rendered(frame).image;
    shot.at(x, 20).r ^= 8;
    return verify(frame, shot,
                  {.profile = snapped_profile(), .max_unproven = 0, .tolerance = tolerance});
  };
  EXPECT_TRUE(with_change_at(20, {8, 0}).passed);
  EXPECT_TRUE(with_change_at(20, {7, 1}).passed);
  const Verdict too_far = with_change_at(20, {7, 0});
  EXPECT_EQ(too_far.unproven_differing, 1);
  EXPECT_THAT(describe(too_far), HasSubstr("failed: no pixel is outside, but too many unproven"));
  EXPECT_EQ(with_change_at(40, {255, 100}).outside, 1);
}

TEST_F(Origins, AnExplanationGoesBackToTheScene) {
  const Explanation explanation = explain(staged(), 60, 37, snapped_profile());
  ASSERT_EQ(explanation.earlier.size(), 2);
  const ExplainedStep& floor = explanation.earlier.back().steps.at(0);
  EXPECT_EQ(floor.name, "floor");
  const double red = floor.step.program.value().outputs.at(0).values.at(0);
  const OutputBounds& bounds = floor.output_bounds.at(0);
  EXPECT_TRUE(bounds.low[0] <= red && red <= bounds.high[0] &&
              bounds.high[0] - bounds.low[0] < 1e-3);
  const std::string text = describe(explanation);
  EXPECT_THAT(text, testing::StartsWith("in pass 2 \"scene\":\ndraw 3 \"floor\""));
  for (const char* part :
       {"  samples 4 covered, 4 passed, of 4\n", "  in      uv (0.630208, 0.585938)\n",
        "  read    map, at (0.630208, 0.585938)", "  out     result (0.25098, ",
        "which is passed on\nin pass 3 \"resolve\":\n"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  EXPECT_THAT(to_json(explanation), HasSubstr(R"("reads": [{"texture": "map")"));
  EXPECT_THAT(describe(explain(staged(chaotic), 20, 20)), HasSubstr("  widened by "));
}

}  // namespace touchstone::origins_test
