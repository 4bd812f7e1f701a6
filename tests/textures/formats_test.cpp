// Texel formats against arithmetic in doubles, and what makes a texture valid.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "program/textures/texel_value.hpp"
#include "support/pixels.hpp"
#include "touchstone/names.hpp"
#include "touchstone/stacks.hpp"

namespace touchstone::program::formats_test {

using testing::ElementsAre;
using testing::HasSubstr;
using enum TexelFormat;

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float nan = std::numeric_limits<float>::quiet_NaN();

std::vector<float> stored(TexelFormat format, const std::vector<float>& channels) {
  return channels_of(make_texels(format, {1, 1}, channels));
}

TEST(TexelFormats, LayTheirChannelsOutAsVulkanDoes) {
  const auto words = [](TexelFormat format) {
    const Texels texels = make_texels(format, {1, 1}, std::array{1.0F, 0.5F, 0.0F, 0.25F});
    return std::vector(texels.words.begin(), texels.words.end());
  };
  EXPECT_THAT(words(rgba8), ElementsAre(0x400080FF));
  EXPECT_THAT(words(srgba8), ElementsAre(0x4000BCFF));
  EXPECT_THAT(words(rgb565), ElementsAre(31 << 11 | 32 << 5));
  EXPECT_THAT(words(rg11b10f), ElementsAre(15 << 6 | 14 << 17));
  EXPECT_THAT(words(rgba16), ElementsAre(0x8000FFFF, 0x40000000));
  EXPECT_THAT(words(rgba16f), ElementsAre(0x38003C00, 0x34000000));
  EXPECT_THAT(words(rgba32u), ElementsAre(1, 0, 0, 0));
}

TEST(TexelFormats, KeepEveryTexelThroughAProgram) {
  for (const TexelFormat format : {rgba8, srgba8, rgb565, rgba16}) {
    for (Word bits = 0; bits < 0x10000; bits += format == rgb565 ? 7 : 255) {
      const FourWords texel{format == rgb565 ? bits : bits << 16 | bits,
                            format == rgba16 ? bits : 0};
      ASSERT_EQ(encode_texel(format, decode_texel(format, texel)), texel) << name_of(format);
    }
  }
}

TEST(TexelFormats, RoundToTheNearestStep) {
  std::mt19937 random(1);
  for (int i = 0; i < 2000; ++i) {
    const float x = std::uniform_real_distribution<float>(0, 1)(random);
    const std::vector<float> given(4, x);
    EXPECT_NEAR(stored(rgba8, given)[0], x, 0.5001 / 255);
    EXPECT_NEAR(stored(rgb565, given)[1], x, 0.5001 / 63);
    EXPECT_NEAR(stored(rgba16, given)[3], x, 0.51 / 65535);
    EXPECT_NEAR(stored(depth16, given)[0], x, 0.51 / 65535);
    const double encoded = x < 0.0031308 ? x * 12.92 : 1.055 * std::pow(x, 1 / 2.4) - 0.055;
    EXPECT_NEAR(make_texels(srgba8, {1, 1}, given).words[0] & 255, encoded * 255, 0.5001);

    const float wide = std::ldexp(x, i % 36 - 21);
    const auto half_step = [&](int digits) {
      return std::ldexp(1, std::max(std::ilogb(wide), -14) - digits - 1);
    };
    const std::vector<float> small = stored(rg11b10f, {wide, wide, wide, 0});
    EXPECT_NEAR(small[1], wide, half_step(6));
    EXPECT_NEAR(small[2], wide, half_step(5));
    EXPECT_NEAR(stored(rgba16f, {-wide, 0, 0, 0})[0], -wide, half_step(10));
  }
}

TEST(TexelFormats, GiveWildValuesOneMeaning) {
  EXPECT_THAT(stored(rgba8, {nan, -infinity, infinity, 1}), ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(stored(srgba8, {nan, -1, 9, 1}), ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(stored(rg11b10f, {-1, 1e30F, infinity, 0}), ElementsAre(0, 65024, infinity, 1));
  EXPECT_TRUE(std::isnan(stored(rg11b10f, {nan, 0, 0, 0})[0]));
  EXPECT_EQ(make_texels(rgba32f, {1, 1}, std::array{-nan, 0.0F, 0.0F, 0.0F}).words[0], 0x7fc00000U);
  EXPECT_THAT(stored(rgba32i, {-1e20F, 1e20F, nan, -3}), ElementsAre(-0x1p31F, 0x1p31F, 0, -3));
}

TEST(Textures, RefuseTexelsThatDoNotFit) {
  const auto refusal = [](std::vector<Texels> levels) {
    return error_of([&] { Texture::from_texels(levels); });
  };
  EXPECT_THAT(refusal({{rgba16, {1, 1}, {1}}}), HasSubstr("expected 2 words of rgba16, found 1"));
  EXPECT_THAT(refusal({{rgba8, {2, 1}, {1, 2}}, {rgb565, {1, 1}, {1}}}),
              HasSubstr("another format"));
  EXPECT_THAT(refusal({{depth32f, {1, 1}, {std::bit_cast<Word>(2.0F)}}}), HasSubstr("found 2"));
  EXPECT_THAT(error_of([] { Texture::target({4, 4}, rgba8, 3); }), HasSubstr("1, 2, 4 or 8"));
}

TEST(Stacks, RefusePartsThatDoNotFitTheShape) {
  const TextureRef big = Texture::color_target({4, 4});
  const TextureRef small = Texture::color_target({2, 2});
  const auto refusal = [](TextureShape shape, const TextureParts& parts) {
    return error_of([&] { Texture::stack(shape, parts); });
  };
  EXPECT_EQ(refusal(TextureShape::volume, {{big, big, big}, {small}}), "(no error)");
  EXPECT_THAT(refusal(TextureShape::array, {{big, big}, {small}}), HasSubstr("expected 2 layers"));
  EXPECT_THAT(refusal(TextureShape::array, {{big, small}}), HasSubstr("level 0, layer 1"));
  EXPECT_THAT(refusal(TextureShape::array, {{big, nullptr}}), HasSubstr("level 0, layer 1"));
  EXPECT_THAT(refusal(TextureShape::cube, {{big}}), HasSubstr("in sixes"));
  EXPECT_THAT(refusal(TextureShape::plane, {}), HasSubstr("found none"));
}

TEST(Stacks, TakeTheMipsOfTheirLayers) {
  const TextureRef picture = Texture::create(Image({4, 2}, {1, 2, 3, 4}));
  const TextureRef array = stack_layers(TextureShape::array, {picture, picture});
  ASSERT_EQ(array->level_count(), 3);
  EXPECT_EQ(array->parts()[1][1]->levels()[0], picture->levels()[1]);
  EXPECT_EQ(stack_layers(TextureShape::volume, {picture, picture})->level_count(), 1);
}

}  // namespace touchstone::program::formats_test
