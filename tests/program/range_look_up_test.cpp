// Texture look-ups on ranges. The exact sampler, a little off its place, must stay inside them.
#include <gmock/gmock.h>

#include <cmath>

#include "program/support/ranges.hpp"

namespace touchstone::program {
namespace {

BoundProgram reading(const std::string& sampler, const std::string& expression) {
  return bind_source(
      "layout(location = 0) in vec4 p; layout(location = 1) in float q;"
      "layout(location = 0) out vec4 result; layout(binding = 0) uniform " +
      sampler + " t; void main() { result = vec4(" + expression + "); }");
}

Sampling random_sampling(std::mt19937& random) {
  const auto some = [&]<typename Enum>(Enum last) {
    return static_cast<Enum>(random() % (static_cast<unsigned>(last) + 1));
  };
  Sampling sampling;
  sampling.filter = {some(TexelFilter::nearest), some(TexelFilter::nearest), some(MipFilter::none)};
  if (random() % 3 == 0) sampling.filter.level_bias = static_cast<float>(between(random, -2, 2));
  if (random() % 4 == 0) sampling.filter.min_level = static_cast<float>(between(random, -1, 2));
  sampling.address = {some(Address::border), some(Address::border)};
  sampling.address_w = some(Address::border);
  sampling.border = {0.25F, 1, 0, 0.6F};
  sampling.compare = some(Compare::greater);
  sampling.anisotropy = random() % 5 == 0 ? 8 : 1;
  sampling.seamless = random() % 3 != 0;
  sampling.srgb = random() % 5 == 0;
  if (random() % 3 == 0)
    sampling.swizzle = {some(Swizzle::one), Swizzle::a, some(Swizzle::one), Swizzle::r};
  return sampling;
}

struct Case {
  std::string sampler;
  TextureShape shape;
  std::vector<std::string> expressions;
};

const std::vector<Case> cases{
    {"sampler2D",
     TextureShape::plane,
     {"texture(t, p.xy)", "texture(t, p.xy, q)", "textureLod(t, p.xy, 3 * q)",
      "textureProj(t, vec3(p.xy, 2 + q))",
      "textureGradOffset(t, p.xy, p.zw / 4, p.wz / 9, ivec2(-2, 3))", "textureGather(t, p.xy, 1)",
      "texelFetch(t, ivec2(abs(p.xy) * 3), int(q))", "textureQueryLod(t, p.xy).x",
      "textureSize(t, int(abs(q))), textureQueryLevels(t), 0"}},
    {"sampler2DArray",
     TextureShape::array,
     {"texture(t, p.xyz)", "texelFetch(t, ivec3(abs(p.xyz) * 2), 0)"}},
    {"sampler3D",
     TextureShape::volume,
     {"texture(t, p.xyz)", "texelFetch(t, ivec3(abs(p.xyz)), 1)"}},
    {"samplerCube",
     TextureShape::cube,
     {"texture(t, p.xyz)", "textureLod(t, p.xyz, 3 * q)", "textureGather(t, p.xyz)"}},
    {"samplerCubeArray", TextureShape::cube, {"textureLod(t, p, 0)"}},
    {"sampler2DShadow", TextureShape::plane, {"texture(t, p.xyz)", "textureGather(t, p.xy, q)"}},
    {"samplerCubeShadow", TextureShape::cube, {"texture(t, p)"}},
    {"isampler2D",
     TextureShape::plane,
     {"texture(t, p.xy)", "texelFetch(t, ivec2(abs(p.xy) * 3), 0)"}},
    {"usampler2D", TextureShape::plane, {"textureGather(t, p.xy, 2)"}},
};

TextureRef texture_for(const Case& kind, std::mt19937& random) {
  auto format = static_cast<TexelFormat>(random() % 7);
  if (kind.sampler.ends_with("Shadow"))
    format = random() % 2 ? TexelFormat::depth16 : TexelFormat::depth32f;
  if (kind.sampler[0] != 's')
    format = kind.sampler[0] == 'i' ? TexelFormat::rgba32i : TexelFormat::rgba32u;
  const bool is_cube = kind.shape == TextureShape::cube;
  const int layers = kind.shape == TextureShape::plane ? 1
                     : !is_cube                        ? 5
                     : kind.sampler.ends_with("Array") ? 12
                                                       : 6;
  return noise_texture(random, format, kind.shape, {12, is_cube ? 12 : 7}, layers);
}

TEST(RangeLookUps, EveryKindHoldsTheSamplersResultAndIsMostlyNarrow) {
  std::mt19937 random(11);
  for (const Case& kind : cases) {
    for (const std::string& expression : kind.expressions) {
      BoundProgram bound = reading(kind.sampler, expression);
      int narrow = 0;
      for (int round = 0; round < 24; ++round) {
        const std::string name = kind.sampler + " " + expression + " " + std::to_string(round);
        bound.set_texture("t", texture_for(kind, random), random_sampling(random));
        std::array<double, 4> plane{};
        const auto input = [&](const Port&, std::size_t lane) {
          const double step = std::exp2(static_cast<double>(lane / 4 % 8) - 8.5);
          if (lane % 4 == 0) {
            plane = {between(random, -0.7, 1.7), between(random, -step, step),
                     between(random, -step, step)};
          }
          return GivenRange{plane[0] + (lane & 1 ? plane[1] : 0) + (lane & 2 ? plane[2] : 0),
                            lane < 32 ? 0.05 : 1e-5};
        };
        const RangeResult result =
            run_on_ranges({.bound = bound, .input = input, .count = 128, .name = name, .tries = 2});
        narrow += static_cast<int>(std::ranges::count_if(
            result.outputs[0], [](auto range) { return range.width() < 0.1; }));
      }
      EXPECT_GT(narrow, 24 * 128 / 4) << kind.sampler << " " << expression;
    }
  }
}

TextureRef reds(const std::vector<float>& values, TexelFormat format) {
  std::vector<float> channels;
  for (const float value : values) channels.insert(channels.end(), {value, 0, 0, 1});
  return Texture::from_texels(
      {make_texels(format, {static_cast<int>(values.size()), 1}, channels)});
}

RangeResult read_at(const BoundProgram& bound, GivenRange u, double reference = 0,
                    const intervals::TexelSource& texels = {}) {
  const auto input = [&](const Port& port, std::size_t) {
    return port.location == 1 ? GivenRange{reference} : port.component == 0 ? u : GivenRange{0.5};
  };
  return run_on_ranges({.bound = bound, .input = input, .texels = texels});
}

TEST(RangeLookUps, ALinearFilterIsOffByItsSlopeAndItsOwnError) {
  BoundProgram bound = reading("sampler2D", "texture(t, p.xy)");
  bound.set_texture("t", reds({0, 1, 0, 0}, TexelFormat::rgba8));
  // 127.5 give or take 255 / 128, then the nearest bytes, and a tenth of a step.
  EXPECT_NEAR(read_at(bound, {0.25}).low() * 255, 125.4, 0.05);
  EXPECT_NEAR(read_at(bound, {0.25}).high() * 255, 129.6, 0.05);
  EXPECT_EQ(read_at(bound, {0.375, 0.1}).high(), 1);  // The peak lies between the ends.
  EXPECT_EQ(read_at(bound, {0.75}).high(), 0);
}

TEST(RangeLookUps, AnisotropicTapsMayBeSpacedForARaisedLevel) {
  std::mt19937 random(3);
  const TextureRef noise =
      noise_texture(random, TexelFormat::rgba32f, TextureShape::plane, {16, 16}, 1);
  Sampling sampling{.filter = {TexelFilter::nearest, TexelFilter::nearest, MipFilter::nearest}};
  sampling.filter.min_level = sampling.filter.max_level = 1;
  sampling.anisotropy = 16;
  // Two taps, which reach 0.22 of a texel of level 1 each way, or 0.44 if spaced for that level.
  BoundProgram bound = reading(
      "sampler2D", "textureGrad(t, vec2(p.x, 2.5 / 8), vec2(1.75 / 16, 0), vec2(0, 1.0 / 16))");
  bound.set_texture("t", noise, sampling);
  const RangeResult before = read_at(bound, {1.5 / 8});
  const RangeResult own = read_at(bound, {2.5 / 8});
  ASSERT_GT(std::abs(before.low() - own.low()), 0.01);
  EXPECT_LT(own.width(), 1e-4);
  const RangeResult near_edge = read_at(bound, {2.4 / 8});
  EXPECT_NEAR(near_edge.low(), std::min(before.low(), own.low()), 1e-4);
  EXPECT_NEAR(near_edge.high(), std::max(before.high(), own.high()), 1e-4);
}

TEST(RangeLookUps, ABorderIsOpaqueInAFormatWithoutAlpha) {
  BoundProgram bound = reading("sampler2D", "texture(t, p.xy)");
  for (const TexelFormat format : {TexelFormat::rgb565, TexelFormat::rg11b10f}) {
    bound.set_texture("t", reds({0, 1}, format), {.address = {Address::border}});
    EXPECT_GT(read_at(bound, {-1}).low(3), 0.99);
  }
}

TEST(RangeLookUps, AComparisonIsSureUnlessTheDepthsMayTie) {
  BoundProgram bound = reading("sampler2DShadow", "texture(t, vec3(p.xy, q))");
  bound.set_texture("t", reds({0.25F, 0.25F}, TexelFormat::depth16), {.filter = Filter::point});
  EXPECT_EQ(read_at(bound, {0.3}, 0.24).low(), 1);
  EXPECT_EQ(read_at(bound, {0.3}, 0.26).high(), 0);
  EXPECT_EQ(read_at(bound, {0.3}, 0.25).width(), 1);
}

TEST(RangeLookUps, ATargetIsATextureOfRanges) {
  BoundProgram bound = reading("sampler2D", "texture(t, p.xy)");
  bound.set_texture("t", Texture::target({3, 1}, TexelFormat::rgba8), {.filter = Filter::point});
  const std::array<Word, 3> low{10, 51, 0};
  const std::array<Word, 3> high{10, 204, 0};
  const auto texels = [&](const TextureRef&, int) {
    return intervals::LevelRanges{low.data(), high.data()};
  };
  const RangeResult result = read_at(bound, {0.5}, 0, texels);
  EXPECT_NEAR(result.low(), 0.2, 1e-4);
  EXPECT_NEAR(result.high(), 0.8, 1e-4);
  ASSERT_EQ(result.trace.reads.size(), 1);
  EXPECT_EQ(result.trace.reads[0].texels, (Rect{1, 0, 1, 1}));
  EXPECT_EQ(result.trace.blow_up.value().operation, "texture(t)");
  EXPECT_EQ(result.trace.blow_up.value().wide_texels, 0);
  EXPECT_LT(read_at(bound, {0.1}, 0, texels).width(), 1e-4);
}

TEST(RangeLookUps, EachSampleOfATargetHasItsOwnRange) {
  BoundProgram bound =
      reading("sampler2DMS", "texelFetch(t, ivec2(1, 0), int(q)).x, textureSamples(t), 0, 0");
  bound.set_texture("t", Texture::target({2, 1}, TexelFormat::rgba8, 2));
  const std::array<Word, 4> words{0, 51, 0, 102};
  const auto texels = [&](const TextureRef&, int) {
    return intervals::LevelRanges{words.data(), words.data()};
  };
  EXPECT_NEAR(read_at(bound, {}, 0, texels).low(), 0.2, 1e-4);
  EXPECT_NEAR(read_at(bound, {}, 1, texels).high(), 0.4, 1e-4);
  EXPECT_EQ(read_at(bound, {}, 1, texels).low(1), 2);
  EXPECT_TRUE(std::isinf(read_at(bound, {}, 2, texels).width()));
}

}  // namespace
}  // namespace touchstone::program
