// The GPU's pictures lie within the bounds that the reference derives.
#include <gmock/gmock.h>

#include "on_gpu.hpp"
#include "support/files.hpp"
#include "support/programs/random.hpp"
#include "support/programs/written.hpp"
#include "support/random_frames.hpp"
#include "support/random_program_frames.hpp"
#include "touchstone/input.hpp"
#include "touchstone/shader_compiler.hpp"
#include "touchstone/verify.hpp"

namespace touchstone::bounds_test {

class WithinBounds : public OnGpu {
 protected:
  testing::AssertionResult passes(const Frame& frame) {
    // Random draws may be too wild to prove, but over half of a frame must not be.
    const Verdict verdict = verify(frame, gpu->render(frame).image, {gpu->profile(), 0.5});
    if (verdict.passed) return testing::AssertionSuccess();
    return testing::AssertionFailure() << describe(verdict);
  }
};

class RandomStates : public WithinBounds, public testing::WithParamInterface<int> {};

// Each new state costs a pipeline, so the seeds are spread over several tests.
TEST_P(RandomStates, LieWithinBounds) {
  for (int seed = 3 * GetParam(); seed < 3 * GetParam() + 3; ++seed) {
    EXPECT_TRUE(passes(drawable(RandomDraws(seed, {64, 48}).frame(6)))) << "seed " << seed;
  }
}

TEST_P(RandomStates, LieWithinBoundsThroughPassesAndClipSpace) {
  for (int seed = 2 * GetParam(); seed < 2 * GetParam() + 2; ++seed) {
    EXPECT_TRUE(passes(drawable(random_frame(seed)))) << "seed " << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomStates, testing::Range(0, 8));

class ProgramsWithinBounds : public WithinBounds {
 protected:
  void SetUp() override {
    if (!has_shader_compiler()) GTEST_SKIP() << "the build has no shader compiler";
    WithinBounds::SetUp();
  }
};

TEST_F(ProgramsWithinBounds, WrittenOnesPassAndFailWithAConstantChanged) {
  constexpr Size size{128, 72};
  for (const trial::WrittenProgram& program : trial::written_programs()) {
    const Frame frame = program.commands(size).frame();
    EXPECT_TRUE(passes(frame)) << program.name;
    const Image changed = gpu->render(program.commands(size, trial::visible_change).frame()).image;
    EXPECT_GT(verify(frame, changed, {gpu->profile(), 1}).outside, 0) << program.name;
  }
}

TEST_F(ProgramsWithinBounds, RandomOnesPass) {
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    // SwiftShader gets a look-up with an offset wrong where it mixes two levels.
    const bool has_offset = trial::random_shader(seed).text.find("Offset(") != std::string::npos;
    if (has_offset && gpu->info().name.starts_with("SwiftShader")) continue;
    const Frame frame = trial::random_program(seed).frame();
    const Verdict verdict = verify(frame, gpu->render(frame).image, {gpu->profile(), 1});
    EXPECT_TRUE(verdict.passed) << "seed " << seed << ": " << describe(verdict);
  }
}

// These have every kind of target, copy, input and output. Some ask for what the GPU lacks.
TEST_F(ProgramsWithinBounds, RandomFramesOfAllKindsPass) {
  constexpr int count = 24;
  int refused = 0;
  for (int seed = 0; seed < count; ++seed) {
    const Frame frame = drawable(random_program_frame(seed, {40, 30}));
    Image image;
    const std::string error = error_of([&] { image = gpu->render(frame).image; });
    if (image.empty()) {
      EXPECT_THAT(error, testing::ContainsRegex("lacks|takes at most")) << "seed " << seed;
      ++refused;
      continue;
    }
    const Verdict verdict = verify(frame, image, {gpu->profile(), 1});
    EXPECT_TRUE(verdict.passed) << "seed " << seed << ": " << describe(verdict);
  }
  EXPECT_LT(refused, count / 2);
}

TEST_F(WithinBounds, EveryShapeUnderEveryFilter) {
  const Size size{96, 64};
  RandomDraws random(7, size);
  for (const Shape shape : {Shape::tiny, Shape::small, Shape::large, Shape::sliver, Shape::far}) {
    for (const Filter filter : {Filter::bilinear, Filter::point, Filter::trilinear}) {
      const Draw draw{.state = {.texture = random.texture(), .filter = filter},
                      .vertices = random.triangles({.shape = shape, .count = 20})};
      EXPECT_TRUE(passes(frame_of(size, {draw}))) << static_cast<int>(shape);
    }
  }
}

TEST_F(WithinBounds, VerticesThatAreNotFiniteOrAreHuge) {
  const Size size{64, 48};
  RandomDraws random(8, size);
  const Draw draw{.state = {.texture = random.texture()}, .vertices = random.wild_triangles(40)};
  const Frame frame = frame_of(size, {draw});
  const Verdict verdict = verify(frame, gpu->render(frame).image, {gpu->profile(), 1});
  EXPECT_TRUE(verdict.passed) << describe(verdict);
}

// A beam is drawn as a line, and as a strip one pixel wide that is just in front of a broad one.
TEST_F(WithinBounds, LongSlantedBeams) {
  const Size size{1920, 1080};
  RandomDraws random(9, size);
  const State textured{.texture = Texture::create(random.noise({256, 256}))};
  std::vector<Command> lines;
  std::vector<Command> strips;
  for (int i = 0; i < 8; ++i) {
    const auto shift = static_cast<float>(i);
    const Vertex from{.x = 3.3F + 7.7F * shift, .y = 9.1F + 31.3F * shift, .z = 0.9F};
    const Vertex to{.x = 1900.7F - 5.1F * shift, .y = 801.9F + 33.7F * shift, .z = 0.1F, .u = 6};
    lines.emplace_back(
        Draw{.primitive = Primitive::lines, .state = textured, .vertices = {from, to}});
    const auto strip = [&](float above, float below, const State& state) {
      std::vector<Vertex> corners{from, to, from, to};
      for (int k = 0; k < 4; ++k) corners[k].y += k < 2 ? -above : below;
      return Draw{.primitive = Primitive::strip, .state = state, .vertices = corners};
    };
    strips.emplace_back(strip(0, 1, {.depth_write = true}));
    strips.emplace_back(changed(strip(9, 9, {.depth_test = Compare::greater}), [](Vertex& v) {
      v.z -= 1e-5F;
      v.color = 0xFFFF0000;
    }));
  }
  EXPECT_TRUE(passes(frame_of(size, lines)));
  EXPECT_TRUE(passes(frame_of(size, strips)));
}

// Their long edges run through pixel centers, and leave the viewport between two steps.
TEST_F(WithinBounds, TrianglesCutJustOutsideTheLargestTargets) {
  const auto at = [](int x, int y) {
    return Vertex{.x = static_cast<float>(x), .y = static_cast<float>(y), .color = 0xFF282828};
  };
  std::vector<Vertex> corners;
  for (int run = 21; run < 61; run += 2) {
    const int rise = 1900 / run;
    const int x = 3 * run;
    corners.insert(corners.end(), {at(x, 8), at(x - run * rise, 8 + rise), at(x + 3, 12)});
  }
  const Draw wide{.state = {.blend = blend::add}, .vertices = corners};
  const int side = std::min(gpu->profile().viewport_side, max_side);
  EXPECT_TRUE(passes(frame_of({side - 384, 24}, {wide})));
  EXPECT_TRUE(
      passes(frame_of({24, side}, {changed(wide, [](Vertex& v) { std::swap(v.x, v.y); })})));
}

// Lavapipe loses 469 of its pixels if it is cut only at the viewport.
TEST_F(WithinBounds, ATriangleWithEdgesOfManyThousandPixels) {
  const Draw far{.vertices = {{.x = -3439.133F, .y = -27380.66F},
                              {.x = 46.53294F, .y = 29.03671F},
                              {.x = -823827, .y = -686324.2F}}};
  EXPECT_TRUE(passes(frame_of({64, 48}, {far})));
}

TEST_F(WithinBounds, ThePublicFrames) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const auto& file : std::filesystem::directory_iterator(shared_path("gpu-shots/frames"))) {
    if (file.path().extension() != ".json") continue;
    EXPECT_TRUE(passes(load_input(file.path()).frame)) << file.path();
  }
}

}  // namespace touchstone::bounds_test
