// The float frame, easing, bloom, dither, the 16-bit look and the gamma ramp.
#include "in_a_look.hpp"

namespace touchstone::finishing_test {

using Finishing = InALook;

constexpr Size small{4, 4};
constexpr LookSettings half_float{.linear_light = true, .half_float_frame = true};

// A flat color that need not be a whole level.
Draw flat(float value) {
  return whole(small, opaque_black,
               {.stage2 = Stage2{
                    .texture = solid(opaque_white), .combine = Combine::detail, .opacity = value}});
}

TEST(Looks, AFeatureIsOffUnlessItsNeedsAreMet) {
  LookSettings settings = look_settings(Look::enhanced);
  EXPECT_EQ(effective(settings), settings);
  settings.sixteen_bit = true;
  EXPECT_FALSE(effective(settings).linear_light || effective(settings).reflections);
  EXPECT_TRUE(effective(settings).materials);
  settings.pixel_lighting = false;
  EXPECT_FALSE(effective(settings).materials || effective(settings).cockpit_shadows);
  EXPECT_EQ(effective(settings).shadows, ShadowQuality::off);
}

TEST(Looks, OnlySettingsThatChangeTheRenderingNeedAnotherLook) {
  const Frame frame = frame_of(small, {});
  EXPECT_FALSE(needs_other_look(frame));
  EXPECT_FALSE(needs_other_look(with_look(frame, look_settings(Look::reference))));
  EXPECT_FALSE(needs_other_look(with_look(frame, {.materials = true, .brightness = 2})));
  EXPECT_TRUE(needs_other_look(with_look(frame, look_settings(Look::classic))));
}

TEST_F(Finishing, OtherLooksLeaveTheReferenceLookAsItWas) {
  const Frame frame = RandomDraws(6, {40, 30}).frame(3);
  const Image before = device->render(frame).image;
  for (const Look look : {Look::enhanced, Look::classic}) {
    EXPECT_FALSE(same_pixels(before, device->render(with_look(frame, look_settings(look))).image));
    EXPECT_TRUE(same_pixels(before, device->render(frame).image));
  }
}

TEST_F(Finishing, TheRampIsASeparatePicture) {
  for (const auto& [brightness, level] : {std::pair(2.F, 128), {1.F, 64}, {0.F, 0}, {-1.F, 0}}) {
    const Frame frame = frame_of(small, {OverlayMark{}, whole(small, gray(64))});
    const PlainFrame plain =
        Looks({.gamma_ramp = true}).apply(with_look(frame, {.brightness = brightness}));
    device->go_on(plain.frame);
    EXPECT_EQ(device->read(frame.main_pass().color).color.at(1, 1), gray(64));
    EXPECT_EQ(device->read(plain.shown).color.at(1, 1), gray(level));
  }
}

TEST_F(Finishing, AFloatFrameHoldsBlendsPastOneAndEasesThem) {
  const Draw white = whole(small, opaque_white, {.blend = blend::add});
  EXPECT_TRUE(is_near(pixel({whole(small, gray(204))}, {half_float}), 0.8));
  EXPECT_TRUE(is_near(pixel({white}, {half_float}), 0.9));
  EXPECT_TRUE(is_near(pixel({white, white}, {half_float}), 0.97143));
  EXPECT_TRUE(is_near(pixel({white, white}, {{.linear_light = true}}), 0.97143));
  EXPECT_EQ(pixel({white}, {{.linear_light = true, .easing = false}}), opaque_white);
}

TEST_F(Finishing, LinearLightFiltersDecodedTexelsAndBlendsEncodedValues) {
  Image picture({2, 1}, opaque_black);
  picture.at(1, 0) = opaque_white;
  const Draw between = changed(whole(small, opaque_white, {Texture::create(picture, Mips::none)}),
                               [](Vertex& vertex) { vertex.u = 0.5F; });
  EXPECT_TRUE(is_near(pixel({between}, {half_float}), 0.73536));
  const Draw veil = whole(small, {255, 255, 255, 102}, {.blend = blend::alpha});
  EXPECT_TRUE(is_near(pixel({veil}, {half_float}), 0.4));
}

TEST_F(Finishing, AFrameThatWritesAlphaKeepsItInEveryLook) {
  for (const Look look : {Look::enhanced, Look::classic}) {
    EXPECT_EQ(pixel({Clear{.color = Rgba8{0, 0, 0, 51}}}, {look_settings(look)}).a, 51);
  }
}

TEST_F(Finishing, BloomAddsWhatLiesAboveItsThreshold) {
  EXPECT_TRUE(is_near(pixel({flat(0.3F)}, {{.bloom = true}}), 0.3));
  // An 8-bit frame holds 0.5 as 128, which the bloom then multiplies by 1.9.
  EXPECT_TRUE(is_near(pixel({whole(small, gray(128))}, {{.bloom = true}}), 0.635 + 0.95 / 255));
  LookSettings settings = half_float;
  settings.bloom = true;
  EXPECT_TRUE(is_near(pixel({whole(small)}, {settings}), 0.95531));
}

// Enlarging mixes the blur's texels, so the pixels beside a bright one give three sums of them.
TEST_F(Finishing, BloomSpreadsOneTexelByItsWeights) {
  const Size size{32, 32};
  const Image image = draw(size, {quad(15.5F, 15.5F, 17.5F, 17.5F)}, {{.bloom = true}});
  constexpr double center = 0.03350;
  constexpr double beside = 0.02872;
  constexpr double diagonal = beside * beside / center;
  EXPECT_TRUE(is_near(image.at(18, 17), 0.9 * (3 * center + 10 * beside + 3 * diagonal) / 16));
  EXPECT_TRUE(is_near(image.at(15, 15), 0.9 * (center + 6 * beside + 9 * diagonal) / 16));
  EXPECT_TRUE(is_near(image.at(22, 17), 0.9 * 0.65 * 0.21892 * 0.07095));
  EXPECT_EQ(image.at(28, 17), gray(0));
}

TEST_F(Finishing, TheOverlayIsNeitherBloomedNorEased) {
  const Size size{32, 32};
  const Draw square = quad(11.5F, 11.5F, 19.5F, 19.5F);
  const FrameEnhancements look{look_settings(Look::enhanced)};
  EXPECT_TRUE(same_pixels(draw(size, {square}), draw(size, {OverlayMark{}, square}, look)));
  EXPECT_GT(draw(size, {square}, look).at(21, 15).r, 10);
}

TEST_F(Finishing, DitherRaisesAQuarterOfThePixelsForAQuarterOfALevel) {
  Image expected(small, gray(100));
  for (const int y : {1, 3}) expected.at(0, y) = expected.at(2, y) = gray(101);
  LookSettings in_floats = half_float;
  in_floats.dither = true;
  const Draw level = flat(100.25F / 255);
  for (const LookSettings& settings : {LookSettings{.dither = true}, in_floats}) {
    EXPECT_TRUE(same_pixels(expected, draw(small, {OverlayMark{}, level}, {settings})));
  }
  EXPECT_TRUE(same_pixels(expected, draw(small, {level}, {{.dither = true}})));
  // The half float nearest to 100.25 / 255, so that it is stored the same however GPUs round.
  EXPECT_TRUE(same_pixels(expected, draw(small, {flat(1610.1F / 4096)}, {in_floats})));
}

TEST_F(Finishing, SixteenBitsShowHalfGrayAsACheckerboard) {
  for (const bool overlay : {false, true}) {
    const Command before = overlay ? Command(OverlayMark{}) : Clear{};
    const Image image = draw(small, {before, flat(0.5F)}, {look_settings(Look::classic)});
    Image expected(small);
    for (int i = 0; i < 16; ++i) {
      const bool even = (i + i / 4) % 2 == 0;  // (15, 31, 15) and (16, 32, 16), in 8 bits.
      expected.pixels()[i] = even ? Rgba8{123, 125, 123, 255} : Rgba8{132, 130, 132, 255};
    }
    EXPECT_TRUE(same_pixels(expected, image));
  }
}

TEST_F(Finishing, SixteenBitDepthCannotTellCloseSurfacesApart) {
  const State tested{.depth_test = Compare::greater, .depth_write = true};
  const std::vector<Command> draws{whole(small, opaque_white, tested, 0.6F),
                                   whole(small, opaque_black, tested, 0.600002F)};
  EXPECT_EQ(pixel(draws), opaque_black);
  EXPECT_EQ(pixel(draws, {look_settings(Look::classic)}), opaque_white);
}

}  // namespace touchstone::finishing_test
