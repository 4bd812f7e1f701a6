// Verdicts: what fails, who is blamed and which cause is named.
#include <gmock/gmock.h>

#include <cmath>

#include "bounds/shots.hpp"
#include "core/portable_math.hpp"
#include "support/files.hpp"
#include "touchstone/frame_file.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone {
namespace {

using testing::HasSubstr;

constexpr Size size{150, 90};

// Its corners lie on half pixels, so that every sub-pixel precision draws it alike.
Frame scene() {
  RandomDraws random(1, size);
  const Image texels = random.noise({8, 8});
  Draw sky = sheet(size, 0xFFFFC080, {.texture = Texture::create(texels)});
  sky.name = "sky";
  return frame_of(size,
                  {sky, Draw{.name = "rocks", .vertices = random.triangles({Shape::grid, 40})}});
}

template <typename Change>
Image with_pixels(Image image, Change change) {
  std::ranges::for_each(image.pixels(), change);
  return image;
}

Image through(const Image& image, double (*curve)(double)) {
  return with_pixels(image, [&](Rgba8& pixel) {
    for (std::uint8_t* level : {&pixel.r, &pixel.g, &pixel.b}) {
      *level = static_cast<std::uint8_t>(std::lround(255 * curve(*level / 255.0)));
    }
  });
}

std::optional<Cause> cause_of(const Image& shot) {
  const Verdict verdict = judged(scene(), shot);
  EXPECT_FALSE(verdict.passed);
  return verdict.cause;
}

TEST(Verify, NamesFlippedRowsAndSwappedChannels) {
  const Image correct = rendered(scene()).image;
  Image flipped(size);
  for (int y = 0; y < size.height; ++y) {
    std::ranges::copy(correct.row(y), flipped.row(size.height - 1 - y).begin());
  }
  EXPECT_EQ(cause_of(flipped), Cause::flipped_rows);
  EXPECT_EQ(cause_of(with_pixels(correct, [](Rgba8& pixel) { std::swap(pixel.r, pixel.b); })),
            Cause::swapped_red_blue);
}

TEST(Verify, NamesAHalfPixelShiftInAnyDirection) {
  for (int i = 0; i < 9; ++i) {
    const int across = i % 3 - 1;
    const int down = i / 3 - 1;
    if (across == 0 && down == 0) continue;
    const Frame shifted = with_all_vertices(scene(), [&](Vertex& vertex) {
      vertex.x += 0.5F * static_cast<float>(across);
      vertex.y += 0.5F * static_cast<float>(down);
    });
    EXPECT_EQ(cause_of(rendered(shifted).image), Cause::half_pixel_shift) << i;
  }
}

TEST(Verify, NamesAnSrgbConversionOfThePictureOrItsTextures) {
  const Image correct = rendered(scene()).image;
  EXPECT_EQ(cause_of(through(correct, portable::srgb_encode)), Cause::srgb_conversion);
  EXPECT_EQ(cause_of(through(correct, portable::srgb_decode)), Cause::srgb_conversion);
  const Frame linear = changed(scene(), size, [](Draw& draw) {
    TextureRef& texture = draw.state.texture;
    if (texture) texture = Texture::create(through(texture->levels()[0], portable::srgb_decode));
  });
  EXPECT_EQ(cause_of(rendered(linear).image), Cause::srgb_conversion);
}

TEST(Verify, NamesTheFillRule) {
  const Frame frame = frame_of(size, {quad(3, 3, 30, 30)});
  EXPECT_EQ(judged(frame, drawn(size, {quad(3, 3.5F, 30, 30.5F)})).cause, Cause::fill_rule);
}

TEST(Verify, OneWrongPixelFailsWithNoCauseAndIsBlamedOnItsDraw) {
  Image shot = rendered(scene()).image;
  ASSERT_TRUE(within_bounds(scene(), shot));
  shot.at(149, 70).b = 250;
  const Verdict verdict = verify(scene(), shot);
  EXPECT_FALSE(verdict.passed);
  EXPECT_EQ(verdict.outside, 1);
  EXPECT_EQ(verdict.cause, std::nullopt);
  const StrayPixel worst = verdict.worst.value_or(StrayPixel{});
  EXPECT_EQ(worst.excess, 250 - worst.bounds.high.b);
  EXPECT_EQ(verdict.excess.at(149, 70).b, worst.excess);
  EXPECT_THAT(describe(verdict), HasSubstr("(149, 70)"));
  EXPECT_THAT(describe(verdict), HasSubstr("draw 0 \"sky\", 1 pixel"));
  EXPECT_THAT(to_json(verdict), HasSubstr("\"sky\""));
}

// Whether a shot fails, with the blame on `draw`, if and only if it lacks that draw.
testing::AssertionResult is_missed(Draw draw) {
  draw.state.blend = blend::add;
  draw = with_vertices(draw, [](Vertex& vertex) { vertex.color = 0xFF404040; });
  const Draw sky = sheet(size, 0xFF102030);
  const Draw haze = sheet(size, 0x10FFFFFF, {.blend = blend::alpha});
  const Frame frame = frame_of(size, {sky, draw, haze});
  if (auto whole = within_bounds(frame, rendered(frame).image); !whole) return whole;
  const Verdict verdict = judged(frame, drawn(size, {sky, haze}));
  return testing::AssertionResult(verdict.blame.size() == 1 && verdict.blame[0].command == 1)
         << describe(verdict);
}

TEST(Verify, OneMissingStarFails) {
  // The last two lie on ties, and the very last between four tiles.
  for (const float place : {20.25F, 20.5F, 63.5F}) {
    EXPECT_TRUE(
        is_missed({.primitive = Primitive::points, .vertices = {{.x = place, .y = place}}}));
  }
}

TEST(Verify, OneMissingLineFails) {
  for (const Vertex end :
       {Vertex{90, 20.5F}, Vertex{13, 80}, Vertex{12.25F, 21}, Vertex{-999, 99}}) {
    EXPECT_TRUE(is_missed({.primitive = Primitive::lines, .vertices = {{10, 20.5F}, end}}))
        << end.x;
  }
}

TEST(Verify, AShortLineMustShowIfItCrossesAWholePixelOrFollowsOurRule) {
  const auto line = [](float from, float to) {
    return Draw{.primitive = Primitive::lines, .vertices = {{from, 20}, {to, 20}}};
  };
  EXPECT_TRUE(is_missed(line(10.45F, 11.55F)));
  const Frame dash = frame_of(size, {line(10.6F, 11.4F)});
  EXPECT_TRUE(within_bounds(dash, drawn(size, {})));
  EXPECT_FALSE(within_bounds(dash, drawn(size, {}), {.line_error = 0}));
}

TEST(Verify, OneMissingSmallTriangleFails) {
  EXPECT_TRUE(is_missed({.vertices = {{9.5F, 9.5F}, {11, 9.5F}, {9.5F, 11}}}));
}

TEST(Verify, ALineMayTakeEitherOfTwoRowsButNoOther) {
  const auto line = [](float y) {
    return Draw{.primitive = Primitive::lines, .vertices = {{5, y}, {99, y}}};
  };
  const Frame frame = frame_of(size, {line(20.5F)});
  EXPECT_TRUE(within_bounds(frame, drawn(size, {line(20)})));
  EXPECT_TRUE(within_bounds(frame, drawn(size, {line(21)})));
  EXPECT_FALSE(within_bounds(frame, drawn(size, {line(21), line(22)})));
  EXPECT_FALSE(within_bounds(frame, drawn(size, {line(21)}), snapped_profile()));
}

TEST(Verify, AlphaCountsOnlyIfTheFrameWritesIt) {
  const Image clear(size, Rgba8{255, 255, 255, 0});
  EXPECT_TRUE(within_bounds(frame_of(size, {sheet(size, 0xFFFFFFFF)}), clear));
  EXPECT_FALSE(within_bounds(
      frame_of(size, {sheet(size, 0xFFFFFFFF, {.color_mask = all_channels})}), clear));
  EXPECT_FALSE(within_bounds(frame_of(size, {Clear{.color = Rgba8{255, 255, 255, 9}}}), clear));
}

TEST(Verify, BoundsTooWideToProveAnythingFail) {
  const State state{.depth_test = Compare::greater, .depth_write = true};
  const Frame fighting = frame_of(size, {sheet(size, 0xFF000000, state, 0.5F),
                                         quad(-0.5F, -0.5F, 89.5F, 89.5F, ~0U, state, 0.500001F)});
  const Verdict verdict = verify(fighting, rendered(fighting).image);
  EXPECT_FALSE(verdict.passed);
  EXPECT_EQ(verdict.outside, 0);
  EXPECT_DOUBLE_EQ(verdict.unproven, 0.6);
  EXPECT_EQ(verdict.median_width, 255);
  EXPECT_TRUE(verify(fighting, rendered(fighting).image, {.max_unproven = 0.6}).passed);
}

TEST(Verify, TheVerdictDoesNotDependOnTheThreadCount) {
  const Image shot = RandomDraws(2, size).noise(size);
  EXPECT_EQ(to_json(verify(scene(), shot, {.threads = 1})),
            to_json(verify(scene(), shot, {.threads = 5})));
}

TEST(Verify, BadArgumentsAreRefusedByName) {
  const auto error = [](Size shot, const VerifyOptions& options) {
    return error_of([&] { verify(scene(), Image(shot), options); });
  };
  EXPECT_THAT(error({9, 9}, {}), HasSubstr("150x90"));
  EXPECT_THAT(error(size, {.max_unproven = NAN}), HasSubstr("max_unproven"));
  EXPECT_THAT(error(size, {.threads = -1}), HasSubstr("threads"));
  EXPECT_THAT(error(size, {.profile = {.subpixel_bits = 40}}), HasSubstr("subpixel_bits"));
}

// The verdict on each picture in a folder, by its name without the extension.
std::map<std::string, Verdict> real_verdicts(const std::string& folder,
                                             const Profile& profile = {}) {
  std::map<std::string, Verdict> verdicts;
  for (const auto& file : std::filesystem::directory_iterator(shared_path("gpu-shots/" + folder))) {
    const std::filesystem::path name = file.path().stem();
    const Frame frame =
        load_frame(shared_path("gpu-shots/frames") / (name.stem().string() + ".frame.json"));
    verdicts[name.string()] = verify(frame, load_image(file.path()), {profile});
  }
  return verdicts;
}

TEST(RealGpus, CorrectPicturesPassWithinNarrowBounds) {
  SKIP_WITHOUT_SHARED_DATA();
  const auto verdicts = real_verdicts("correct");
  for (const auto& [name, verdict] : verdicts) EXPECT_TRUE(verdict.passed) << name;
  EXPECT_LE(verdicts.at("terrain.h100").median_width, 3);
  EXPECT_LE(verdicts.at("fleet.h100").median_width, 7);
}

TEST(RealGpus, SnappedPicturesPassTheTightProfile) {
  SKIP_WITHOUT_SHARED_DATA();
  const auto verdicts = real_verdicts("snapped", snapped_profile());
  EXPECT_FALSE(verdicts.empty());
  for (const auto& [name, verdict] : verdicts) EXPECT_TRUE(verdict.passed) << name;
}

TEST(RealGpus, FaultyPicturesFailAndOnlyTrueCausesAreNamed) {
  SKIP_WITHOUT_SHARED_DATA();
  std::map<std::string, Cause> causes;
  for (const auto& [name, verdict] : real_verdicts("faulty")) {
    EXPECT_GT(verdict.outside, 0) << name;
    if (verdict.cause) causes[name] = *verdict.cause;
  }
  EXPECT_EQ(causes, (std::map<std::string, Cause>{{"coverage.fill-rule", Cause::fill_rule},
                                                  {"coverage.half-pixel", Cause::half_pixel_shift},
                                                  {"fleet.half-pixel", Cause::half_pixel_shift},
                                                  {"fleet.srgb", Cause::srgb_conversion}}));
}

}  // namespace
}  // namespace touchstone
