// Look-ups against a plain model in doubles and worked values, with the same bits on every target.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <map>
#include <random>

#include "core/float_environment.hpp"
#include "core/mips.hpp"
#include "program/textures/texel_value.hpp"
#include "program/textures/texture_sampler.hpp"
#include "touchstone/names.hpp"
#include "touchstone/stacks.hpp"

namespace touchstone::program::look_up_test {

using testing::ElementsAre;
using testing::FloatNear;
using Color = std::array<float, 4>;
using Kind = LookUp::Kind;
using enum Argument;

constexpr std::size_t count = 32;
using Arguments = std::map<Argument, std::vector<float>>;  // A short list repeats.

float integer(int value) { return std::bit_cast<float>(value); }

// The results of each lane, which every SIMD target must agree on.
std::vector<Color> look_up(const TextureRef& texture, const Sampling& sampling, Arguments given,
                           LookUp what = {}) {
  const FloatEnvironment environment;
  struct alignas(64) Lanes {
    std::array<Word, count> words{};
  };
  given[active] = {integer(-1)};
  std::map<Argument, Lanes> arguments;
  LookUpLanes block{.count = count};
  for (const auto& [which, values] : given) {
    std::array<Word, count>& words = arguments[which].words;
    for (std::size_t i = 0; i < count; ++i)
      words[i] = std::bit_cast<Word>(values[i % values.size()]);
    block.arguments[static_cast<std::size_t>(which)] = words.data();
  }
  const TextureView view(texture, [](const TextureRef&, int) -> const Word* { return nullptr; });
  std::vector<FourWords> first;
  for (const SimdTarget target : supported_simd_targets()) {
    std::array<Lanes, 4> results;
    for (std::size_t i = 0; i < 4; ++i) block.results[i] = results[i].words.data();
    look_up_kernel_for(target)(view, sampling, what, block);
    std::vector<FourWords> lanes(count);
    for (std::size_t i = 0; i < 4 * count; ++i) lanes[i / 4][i % 4] = results[i % 4].words[i / 4];
    if (first.empty()) first = lanes;
    EXPECT_EQ(lanes, first) << name(target);
  }
  std::vector<Color> colors(count);
  std::ranges::transform(first, colors.begin(),
                         [](FourWords bits) { return std::bit_cast<Color>(bits); });
  return colors;
}

TextureRef picture(TexelFormat format, Size size, const std::function<Color(int x, int y)>& color) {
  std::vector<float> channels;
  for (int i = 0; i < size.width * size.height; ++i) {
    for (const float channel : color(i % size.width, i / size.width)) channels.push_back(channel);
  }
  return Texture::from_texels({make_texels(format, size, channels)});
}

// Each texel has its own x and y, and `mark` in blue.
TextureRef numbered(Size size, float mark = 0) {
  return picture(TexelFormat::rgba32f, size, [&](int column, int row) {
    return Color{static_cast<float>(column), static_cast<float>(row), mark, 1};
  });
}

TextureRef numbered_levels(Size size) {
  TextureParts parts(full_level_count(size));
  for (std::size_t i = 0; i < parts.size(); ++i, size = halved(size)) {
    parts[i] = {numbered(size, static_cast<float>(i))};
  }
  return Texture::stack(TextureShape::plane, parts);
}

// OpenGL's rules, for one channel of one level of a plane, array or volume.
struct Model {
  [[nodiscard]] double texel(std::array<int, 3> at) const {
    const Size size = layers[0]->size();
    const std::array extents{size.width, size.height, static_cast<int>(layers.size())};
    const std::array modes{sampling.address.u, sampling.address.v, sampling.address_w};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const int n = extents[axis];
      int& i = at[axis];
      if (modes[axis] == Address::border && (i < 0 || i >= n)) {
        const TexelFormat format = layers[0]->format();
        const bool is_opaque = format == TexelFormat::rgb565 || format == TexelFormat::rg11b10f;
        return channel == 3 && is_opaque ? 1 : sampling.border[channel];
      }
      if (modes[axis] == Address::wrap) i = (i % n + n) % n;
      if (modes[axis] == Address::mirror) i = (i % (2 * n) + 2 * n) % (2 * n);
      i = std::clamp(modes[axis] == Address::mirror && i >= n ? 2 * n - 1 - i : i, 0, n - 1);
    }
    const Texture& layer = *layers[at[2]];
    const std::size_t words = texel_words(layer.format());
    FourWords bits{};
    std::copy_n(&layer.words(0)[(at[1] * size.width + at[0]) * words], words, bits.begin());
    return std::bit_cast<float>(decode_texel(layer.format(), bits)[channel]);
  }

  // `place` is in texels.
  [[nodiscard]] double sample(const std::array<double, 3>& place, TexelFilter filter) const {
    double sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
      double weight = 1;
      std::array<int, 3> at{};
      for (int axis = 0; axis < 3; ++axis) {
        const double from =
            filter == TexelFilter::linear ? place[axis] - 0.5 : std::floor(place[axis]);
        const int side = corner >> axis & 1;
        at[axis] = static_cast<int>(std::floor(from)) + side;
        weight *= side == 1 ? from - std::floor(from) : 1 - (from - std::floor(from));
      }
      if (weight > 0) sum += weight * texel(at);
    }
    return sum;
  }

  const std::vector<TextureRef>& layers;
  const Sampling& sampling;
  std::size_t channel;
};

class RandomLookUps : public testing::Test {
 protected:
  int below(int end) { return static_cast<int>(random_() % end); }
  float share() { return static_cast<float>(below(1001)) / 1000; }

  TextureRef any_texture(TextureShape shape) {
    const auto format = static_cast<TexelFormat>(below(7));
    Size size{1 + below(9), 1 + below(9)};
    int layers = shape == TextureShape::plane ? 1 : 1 + below(5);
    TextureParts parts(1 + below(full_level_count(size)));
    for (std::vector<TextureRef>& level : parts) {
      for (int i = 0; i < layers; ++i) {
        level.push_back(picture(format, size, [&](int, int) {
          return Color{share(), share(), share(), share()};
        }));
      }
      size = halved(size);
      if (shape == TextureShape::volume) layers = std::max(layers / 2, 1);
    }
    return Texture::stack(shape, parts);
  }

  Sampling any_sampling() {
    const auto filter = [&] { return static_cast<TexelFilter>(below(2)); };
    const auto address = [&] { return static_cast<Address>(below(4)); };
    return {.filter = {filter(), filter(), static_cast<MipFilter>(below(3))},
            .address = {address(), address()},
            .address_w = address(),
            .border = {share(), share(), share(), share()}};
  }

 private:
  std::mt19937 random_{5};
};

// None if the place is so near a texel's edge that `nearest` may take either side.
std::optional<double> expected(const Texture& texture, const Sampling& sampling,
                               const std::array<double, 4>& given, std::size_t channel) {
  const auto [u, v, w, detail] = given;
  const Filter& filter = sampling.filter;
  const TexelFilter texels = detail > 0 ? filter.minify : filter.magnify;
  const double last = filter.mip == MipFilter::none ? 0 : texture.level_count() - 1;
  double chosen = std::clamp(detail, 0.0, last);
  if (filter.mip == MipFilter::nearest) chosen = std::ceil(chosen + 0.5) - 1;
  double sum = 0;
  for (int number = 0; number < texture.level_count(); ++number) {
    const std::vector<TextureRef>& layers = texture.parts()[number];
    const auto depth = static_cast<double>(layers.size());
    const std::array place{u * layers[0]->size().width, v * layers[0]->size().height,
                           texture.shape() == TextureShape::volume
                               ? w * depth
                               : std::clamp(std::nearbyint(w), 0.0, depth - 1) + 0.5};
    const double weight = 1 - std::abs(chosen - number);
    if (weight <= 0) continue;
    const auto is_edge = [](double at) { return std::abs(at - std::round(at)) < 0.01; };
    if (texels == TexelFilter::nearest && std::ranges::any_of(place, is_edge)) return std::nullopt;
    sum += weight * Model{layers, sampling, channel}.sample(place, texels);
  }
  return sum;
}

TEST_F(RandomLookUps, FollowTheModel) {
  int compared = 0;
  for (int round = 0; round < 240; ++round) {
    const TextureShape shape =
        std::array{TextureShape::plane, TextureShape::array, TextureShape::volume}[round % 3];
    const TextureRef texture = any_texture(shape);
    const Sampling sampling = any_sampling();
    const Argument third = shape == TextureShape::volume ? z : layer;
    Arguments given;
    for (std::size_t i = 0; i < count; ++i) {
      for (const Argument which : {x, y, third}) given[which].push_back(share() * 6 - 2.5F);
      given[level].push_back(static_cast<float>(below(40) - 8) / 8);
    }
    const std::vector<Color> colors = look_up(texture, sampling, given);
    for (std::size_t i = 0; i < count; ++i) {
      const auto wanted = expected(
          *texture, sampling, {given[x][i], given[y][i], given[third][i], given[level][i]}, i % 4);
      if (!wanted) continue;
      // Each of three axes is rounded to 1/256 texel.
      ASSERT_NEAR(colors[i][i % 4], *wanted, 1.51 / 256) << "round " << round << ", lane " << i;
      ++compared;
    }
  }
  EXPECT_GT(compared, 6000);
}

TEST_F(RandomLookUps, StayInsideTheTextureOnAnyBits) {
  const std::array wild{0.0F,        -0.0F,
                        1.0F,        -1.0F,
                        0.3F,        1e-40F,
                        3e38F,       -3e38F,
                        3e9F,        integer(0x7f800000),
                        integer(-1), integer(0x7fc00001)};
  for (int round = 0; round < 200; ++round) {
    const TextureRef face = picture(TexelFormat::rgba8, {3, 3}, [&](int, int) {
      return Color{share(), 1, 0, 0};
    });
    const auto shape = static_cast<TextureShape>(round % 4);
    const TextureRef texture = shape == TextureShape::cube
                                   ? stack_layers(shape, std::vector(6, face))
                                   : any_texture(shape);
    Sampling sampling = any_sampling();
    sampling.anisotropy = 1 + below(16);
    sampling.seamless = below(2) == 0;
    Arguments given;
    for (const Argument which : {x, y, z, layer, bias, x_by_x, y_by_x, z_by_x, x_by_y, y_by_y,
                                 z_by_y, offset_x, offset_y}) {
      for (std::size_t i = 0; i < count; ++i) given[which].push_back(wild[below(wild.size())]);
    }
    if (shape == TextureShape::volume) given.erase(layer);
    const Kind kind = round % 5 == 0 && shape != TextureShape::cube ? Kind::fetch : Kind::sample;
    for (const Color& color : look_up(texture, sampling, given, {kind})) {
      for (const float channel : color)
        ASSERT_TRUE(channel >= -1e-6 && channel <= 1.000001) << round;
    }
  }
}

TEST(LookUps, TakeTheLevelOfTheLongerGradient) {
  const TextureRef texture = numbered_levels({64, 32});
  const auto level_for = [&](float across, float down, Filter filter = Filter::trilinear,
                             float added = 0) {
    const Arguments given{{x, {0.5}},
                          {y, {0.5}},
                          {x_by_x, {across * 0.6F / 64}},
                          {y_by_x, {across * 0.8F / 32}},
                          {x_by_y, {0}},
                          {y_by_y, {down / 32}},
                          {bias, {added}}};
    const float read = look_up(texture, {.filter = filter}, given)[0][2];
    EXPECT_EQ(look_up(texture, {.filter = filter}, given, {Kind::level_of_detail})[0][0], read);
    return read;
  };
  EXPECT_EQ(level_for(0.5, 1), 0);
  EXPECT_EQ(level_for(1, 4), 2);
  for (const float span : {1.3F, 2.9F, 5.0F, 23.0F})
    EXPECT_NEAR(level_for(span, 1), std::log2(span), 0.004);
  EXPECT_EQ(level_for(1, 4, Filter::trilinear, 1.5), 3.5);
  EXPECT_EQ(level_for(1, 4, {.mip = MipFilter::linear, .level_bias = -1, .min_level = 1.25}), 1.25);
  EXPECT_EQ(level_for(1, 3, Filter::bilinear), 2);
  EXPECT_EQ(level_for(1, 1e9), 6);
}

TEST(LookUps, SpreadTapsAlongTheLongerGradient) {
  const TextureRef stripe = picture(TexelFormat::rgba8, {16, 16}, [](int column, int) {
    return Color{column == 6 ? 1.0F : 0, 1, 0, 0};
  });
  const auto color = [&](int anisotropy) {
    return look_up(stripe, {.anisotropy = anisotropy},
                   {{x, {0.5}},
                    {y, {0.5}},
                    {x_by_x, {0}},
                    {y_by_x, {1.0F / 16}},
                    {x_by_y, {0.25}},
                    {y_by_y, {0}}})[0];
  };
  EXPECT_THAT(color(1), ElementsAre(0, 1, 0, 0));
  EXPECT_THAT(color(16), ElementsAre(FloatNear(0.25F, 1e-6F), 1, 0, 0));  // Texels 6, 7, 8 and 9.
}

TextureRef cube_of_directions(int side) {
  std::vector<TextureRef> faces(6);
  for (int face = 0; face < 6; ++face) {
    faces[face] = picture(TexelFormat::rgba32f, {side, side}, [&](int column, int row) {
      const float s = (2 * static_cast<float>(column) + 1) / static_cast<float>(side) - 1;
      const float t = (2 * static_cast<float>(row) + 1) / static_cast<float>(side) - 1;
      return std::array<Color, 6>{
          {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}}[face];
    });
  }
  return stack_layers(TextureShape::cube, faces);
}

TEST_F(RandomLookUps, FindTheirDirectionOnACube) {
  const TextureRef cube = cube_of_directions(16);
  for (int round = 0; round < 30; ++round) {
    Arguments given{{level, {0}}};
    for (std::size_t i = 0; i < count; ++i) {
      std::array direction{share() * 2 - 1, share() * 2 - 1, share() * 2 - 1};
      direction[below(3)] = below(2) == 0 ? 1 : -1;
      for (int axis = 0; axis < 3; ++axis)
        given[std::array{x, y, z}[axis]].push_back(direction[axis] * 3);
    }
    const std::vector<Color> colors = look_up(cube, {}, given);
    for (std::size_t i = 0; i < 3 * count; ++i) {
      ASSERT_NEAR(colors[i / 3][i % 3], given[(std::array{x, y, z}[i % 3])][i / 3] / 3, 0.045);
    }
  }
}

TEST(LookUps, MeetAcrossACubesEdgesOnlyIfSeamless) {
  const TextureRef cube = cube_of_directions(4);
  for (int edge = 0; edge < 12; ++edge) {
    const float first = edge % 2 == 0 ? 1 : -1;
    const float second = edge / 2 % 2 == 0 ? 1 : -1;
    const std::array axes{x, y, z, x, y};
    const Arguments given{{level, {0}},
                          {axes[edge / 4], {first, first * 1.0001F}},
                          {axes[edge / 4 + 1], {second * 1.0001F, second}},
                          {axes[edge / 4 + 2], {0.3F}}};
    const auto gap = [&](bool seamless) {
      const std::vector<Color> sides =
          look_up(cube, {.address = {Address::clamp}, .seamless = seamless}, given);
      return std::hypot(sides[0][0] - sides[1][0], sides[0][1] - sides[1][1],
                        sides[0][2] - sides[1][2]);
    };
    EXPECT_LT(gap(true), 0.005) << edge;
    EXPECT_GT(gap(false), 0.3) << edge;
  }
}

TEST(LookUps, CompareEachTexelBeforeMixing) {
  const TextureRef depths = picture(TexelFormat::depth32f, {2, 1}, [](int column, int) {
    return Color{column == 0 ? 0.25F : 0.75F};
  });
  const auto lit = [&](Compare compare, float depth) {
    return look_up(depths, {.compare = compare},
                   {{x, {0.375}}, {y, {0.5}}, {level, {0}}, {reference, {depth}}})[0][0];
  };
  EXPECT_EQ(lit(Compare::less_equal, 0.5), 0.25);
  EXPECT_EQ(lit(Compare::less_equal, 0.25), 1);
  EXPECT_EQ(lit(Compare::greater, 0.5), 0.75);
}

TEST(LookUps, FetchGatherAndMeasure) {
  const TextureRef texture = numbered_levels({8, 4});
  const std::vector<Color> fetched = look_up(texture, {},
                                             {{x, {integer(2), integer(4), integer(-1)}},
                                              {y, {integer(0)}},
                                              {offset_y, {integer(1)}},
                                              {level, {integer(1)}}},
                                             {Kind::fetch});
  EXPECT_THAT(fetched[0], ElementsAre(2, 1, 1, 1));
  EXPECT_THAT(fetched[1], ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(fetched[2], ElementsAre(0, 0, 0, 0));
  const Arguments between{{x, {3.0F / 8}}, {y, {0.5}}, {offset_x, {integer(-3)}}};
  EXPECT_THAT(look_up(texture, {}, between, {Kind::gather})[0], ElementsAre(7, 0, 0, 7));
  EXPECT_THAT(look_up(texture, {}, between, {.kind = Kind::gather, .channel = 1})[0],
              ElementsAre(2, 2, 1, 1));
  EXPECT_THAT(
      std::bit_cast<FourWords>(look_up(texture, {}, {{level, {integer(1)}}}, {Kind::size})[0]),
      ElementsAre(4, 2, 1, 0));
  EXPECT_EQ(std::bit_cast<int>(look_up(texture, {}, {}, {Kind::levels})[0][0]), 4);
}

TEST(LookUps, SwizzleDecodeAndNeverMixIntegers) {
  const Arguments middle{{x, {0.49F}}, {y, {0.5}}, {level, {0}}};
  const TextureRef gray = Texture::create(Image({2, 2}, {188, 255, 0, 51}));
  EXPECT_THAT(
      look_up(gray, {.srgb = true, .swizzle = {Swizzle::a, Swizzle::r, Swizzle::one, Swizzle::b}},
              middle)[0],
      ElementsAre(FloatNear(0.2F, 1e-7F), FloatNear(0.502886F, 1e-6F), 1, 0));
  const TextureRef integers = picture(TexelFormat::rgba32i, {2, 1}, [](int column, int) {
    return Color{column == 0 ? -7.0F : 100.0F};
  });
  EXPECT_EQ(std::bit_cast<int>(look_up(integers, {}, middle)[0][0]), -7);
}

}  // namespace touchstone::program::look_up_test
