// Verdicts: what fails, who is blamed and which cause is named.
#include <gmock/gmock.h>

#include <cmath>

#include "bounds/shots.hpp"
#include "core/portable_math.hpp"
#include "support/files.hpp"

namespace touchstone::verify_test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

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

Image as_bgra(const Image& image) {
  return with_pixels(image, [](Rgba8& pixel) { std::swap(pixel.r, pixel.b); });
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
  EXPECT_EQ(cause_of(flipped(correct)), Cause::flipped_rows);
  EXPECT_EQ(cause_of(as_bgra(correct)), Cause::swapped_red_blue);
}

Frame with_vertex_colors_swapped(const Frame& frame) {
  return with_all_vertices(frame, [](Vertex& vertex) {
    const Rgba8 color = from_argb(vertex.color);
    vertex.color = to_argb({color.b, color.g, color.r, color.a});
  });
}

TEST(Verify, NamesSwappedVertexColors) {
  EXPECT_EQ(cause_of(rendered(with_vertex_colors_swapped(scene())).image),
            Cause::swapped_vertex_colors);
}

TEST(Verify, NamesTwoMistakesTogether) {
  const Verdict read_back = judged(scene(), flipped(as_bgra(rendered(scene()).image)));
  EXPECT_THAT(read_back.causes, ElementsAre(Cause::flipped_rows, Cause::swapped_red_blue));
  EXPECT_THAT(describe(read_back), AllOf(HasSubstr("flipped"), HasSubstr("red and blue")));
  EXPECT_EQ(read_back.unexplained.outside, 0);
  const Frame ported = with_all_vertices(with_vertex_colors_swapped(scene()), [](Vertex& vertex) {
    vertex.x -= 0.5F;
    vertex.y -= 0.5F;
  });
  EXPECT_THAT(judged(scene(), drawn_upward(ported)).causes,
              UnorderedElementsAre(Cause::half_pixel_shift, Cause::swapped_vertex_colors));
}

TEST(Verify, ACauseNeverHidesThePixelsThatItLeavesUnexplained) {
  const Draw sky = std::get<Draw>(scene().commands()[0]);
  Draw dot = quad(9.5F, 9.5F, 11.5F, 11.5F, 0xFF0000FF);
  dot.name = "dot";
  const Verdict verdict = judged(frame_of(size, {sky, dot}), flipped(drawn(size, {sky})));
  EXPECT_THAT(verdict.causes, ElementsAre(Cause::flipped_rows));
  EXPECT_EQ(verdict.unexplained.outside, 4);
  EXPECT_THAT(describe(verdict), HasSubstr("unexplained blame: draw 1 \"dot\", 4 pixels"));
  EXPECT_THAT(to_json(verdict), HasSubstr("\"unexplained\": {\"outside\": 4,"));
}

TEST(Verify, NamesADriversOwnMipsButNotMissingOnes) {
  const Image texels = RandomDraws(3, size).noise({64, 64});
  const auto floor_with = [&](Mips mips) {
    return frame_of(size,
                    {with_vertices(sheet(size, ~0U, {.texture = Texture::create(texels, mips)}),
                                   [](Vertex& vertex) { vertex.u *= 9; })});
  };
  const Verdict generated =
      judged(floor_with(Mips::linear_light), rendered(floor_with(Mips::box)).image);
  EXPECT_THAT(generated.causes, ElementsAre(Cause::driver_mips));
  EXPECT_THAT(describe(generated), HasSubstr("upload the frame's levels"));
  const Verdict absent = judged(floor_with(Mips::box), rendered(floor_with(Mips::none)).image);
  EXPECT_FALSE(absent.passed);
  EXPECT_EQ(absent.cause, std::nullopt);
}

TEST(Verify, BlameFallsOnADrawThatWritesTheWrongChannel) {
  const Draw alpha_only = sheet(size, 0, {.color_mask = {false, false, false, true}});
  const auto blamed = [&](std::uint32_t behind, Rgba8 found) {
    const Frame frame = frame_of(size, {sheet(size, behind), sheet(size, 0xFFFF6400), alpha_only});
    return judged(frame, Image(size, found)).blame.at(0).command;
  };
  EXPECT_EQ(blamed(0, {200, 100, 0, 0}), 1);
  EXPECT_EQ(blamed(0, {255, 100, 0, 99}), 2);
  // The hidden draw is the only one that changes green.
  EXPECT_EQ(blamed(0xFF006400, {255, 150, 0, 0}), 1);
}

TEST(Verify, IgnoredPixelsAreNeitherOutsideNorAbsent) {
  const Draw line{.primitive = Primitive::lines, .vertices = {{70, 20.5F}, {99, 20.5F}}};
  const Frame frame = frame_of(size, {quad(60.5F, 9.5F, 70.5F, 12.5F), line});
  const Image blank = drawn(size, {});
  const Verdict all = verify(frame, blank, {.ignore = {.rects = {{60, 5, 45, 20}}}});
  EXPECT_TRUE(all.passed);
  EXPECT_THAT(describe(all), HasSubstr("ignored: 900 pixels"));
  EXPECT_EQ(verify(frame, blank, {.ignore = {.rects = {{62, 5, 45, 20}}}}).outside, 3);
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
  const Frame dash = frame_of(size, {line(10.8F, 11.6F)});
  EXPECT_TRUE(within_bounds(dash, drawn(size, {})));
  EXPECT_FALSE(within_bounds(dash, drawn(size, {}), {.line_error = 0}));
}

// A sine wave or a circle, as lines `step` long, of which one in `every` is drawn.
Draw curve(bool circle, double step, int every = 1) {
  const auto at = [&](int i) {
    const double t = i * step;
    return circle
               ? Vertex{static_cast<float>(70 + 30 * std::cos(t / 30)),
                        static_cast<float>(45 + 30 * std::sin(t / 30))}
               : Vertex{static_cast<float>(4 + t), static_cast<float>(45 + 20 * std::sin(t / 25))};
  };
  std::vector<Vertex> ends;
  for (int i = 0; i * step < 130; i += every) ends.insert(ends.end(), {at(i), at(i + 1)});
  return {.primitive = Primitive::lines, .vertices = ends};
}

TEST(Verify, AMissingCurveFailsHoweverShortItsSegments) {
  for (const bool circle : {false, true}) {
    for (const double step : {0.3, 0.5, 1.0}) EXPECT_TRUE(is_missed(curve(circle, step))) << step;
  }
  EXPECT_TRUE(is_missed(curve(true, 1, 3)));
}

TEST(Verify, AGapInACurveFailsEvenIfEachSegmentIsADraw) {
  const Draw whole = curve(false, 1);
  std::vector<Command> segments;
  for (std::size_t i = 0; i < whole.vertices.size(); i += 2) {
    segments.emplace_back(Draw{.primitive = Primitive::lines,
                               .vertices = {whole.vertices[i], whole.vertices[i + 1]}});
  }
  const Frame frame = frame_of(size, segments);
  EXPECT_TRUE(within_bounds(frame, drawn(size, segments)));
  segments.erase(segments.begin() + 50, segments.begin() + 57);
  EXPECT_FALSE(within_bounds(frame, drawn(size, segments)));
}

TEST(Verify, AMissingLineFailsWhereItRunsOverAnother) {
  const auto line = [](std::uint32_t color) {
    return Draw{.primitive = Primitive::lines,
                .vertices = {{.x = 5, .y = 9, .color = color}, {.x = 99, .y = 9, .color = color}}};
  };
  EXPECT_FALSE(within_bounds(frame_of(size, {line(0xFF404040), line(~0U)}),
                             drawn(size, {line(0xFF404040)})));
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

}  // namespace touchstone::verify_test
