// Targets of every format and count of samples on the GPU, against worked values.
#include <gmock/gmock.h>

#include <bit>
#include <numeric>

#include "core/sample_positions.hpp"
#include "on_gpu.hpp"

namespace touchstone::targets_test {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;
using enum TexelFormat;
using Floats = std::vector<float>;

constexpr Size size{4, 4};
constexpr ColorMask rgba{.a = true};

class Targets : public WithPrograms {
 protected:
  Floats first_texel(const TextureRef& target) {
    const TargetContents contents = gpu->read(target, Rect{1, 1, 1, 1});
    if (!is_8_bit(target->format())) return channels_of(contents.texels);
    return channels_of(
        {target->format(), {1, 1}, {std::bit_cast<std::uint32_t>(contents.color.at(0, 0))}});
  }

  static auto is_stored(TexelFormat format, const Floats& values) {
    return Pointwise(FloatNear(format == rg11b10f ? 0.01F : 1e-3F),
                     channels_of(make_texels(format, {1, 1}, values)));
  }
};

TEST_F(Targets, EveryFormatStartsBlackAndIsClearedAndCopiedTo) {
  for (const TexelFormat format :
       {rgba8, srgba8, rgb565, rg11b10f, rgba16, rgba16f, rgba32f, rgba32i, rgba32u}) {
    for (const int samples : {1, 2, 4}) {
      SCOPED_TRACE(testing::Message() << static_cast<int>(format) << " with " << samples);
      const RenderPass pass{.color = Texture::target(size, format, samples)};
      EXPECT_THAT(first_texel(pass.color), ElementsAre(0, 0, 0, 1));
      go_on(pass, {Clear{.value = {{2, 0.25, -1, 0.75}}}});
      EXPECT_THAT(first_texel(pass.color), is_stored(format, {2, 0.25F, -1, 0.75F}));
      const Floats two{9, 9, 9, 9, 0.5F, 3, 0.125F, 1};
      go_on(pass, {Copy{Texture::from_texels({make_texels(format, {2, 1}, two)}), {}, {0, 1}}});
      EXPECT_THAT(first_texel(pass.color), is_stored(format, {0.5F, 3, 0.125F, 1}));
    }
  }
}

TEST_F(Targets, EachOutputGoesToItsOwnAndOthersAreLeftAlone) {
  const auto target = [](TexelFormat format) { return Texture::target(size, format); };
  const RenderPass pass{.color = target(rgba16f),
                        .more_colors = {target(rgba32i), nullptr, target(rgba8), target(rgba32f),
                                        target(srgba8), target(rgb565), target(rgba32u)}};
  const BoundProgram program = fragment(R"(
      layout(location = 1) out ivec4 signed_numbers;
      layout(location = 2) out vec4 nowhere;
      layout(location = 4) out vec2 pair;
      layout(location = 5) out vec4 both[2];
      layout(location = 7) out uint number;
      void main() {
        result = nowhere = vec4(1.5, -2, 0, 0.5);
        signed_numbers = ivec4(-7, 8, 9, 10);
        pair = vec2(1e9, 0.1);
        both = vec4[](vec4(0.1), vec4(0.2));
        number = 77u;
      })");
  const Draw adding = shaded(program, {.blend = blend::add, .color_mask = rgba});
  go_on(pass, {adding, adding});
  EXPECT_THAT(first_texel(pass.color), ElementsAre(3, -4, 0, 2));
  EXPECT_THAT(first_texel(pass.more_colors[0]), ElementsAre(-7, 8, 9, 10));
  EXPECT_THAT(first_texel(pass.more_colors[2]), ElementsAre(0, 0, 0, 1));
  EXPECT_THAT(first_texel(pass.more_colors[3]), ElementsAre(2e9F, 0.2F, 0, 3));
  EXPECT_NEAR(first_texel(pass.more_colors[4])[0], 0.2, 0.006);
  EXPECT_NEAR(first_texel(pass.more_colors[5])[1], 0.4, 0.02);
  EXPECT_THAT(first_texel(pass.more_colors[6]), ElementsAre(77, 0, 0, 1));
}

TEST_F(Targets, EachHasItsOwnMaskAndMayBeLeftUnblended) {
  const RenderPass pass{.color = Texture::target(size, rgba16f),
                        .more_colors = {Texture::target(size, rgba16f)}};
  const Draw adding = shaded(
      fragment("layout(location = 1) out vec4 more; void main() { result = more = vec4(2); }"),
      {.blend = blend::add, .color_mask = rgba, .targets = {.r = 1, .g = 2, .a = 2, .blend = 1}});
  go_on(pass, {adding, adding});
  EXPECT_THAT(first_texel(pass.color), ElementsAre(4, 0, 4, 1));
  EXPECT_THAT(first_texel(pass.more_colors[0]), ElementsAre(0, 2, 2, 2));
}

TEST_F(Targets, BlendingReadsASecondColorOrElseAnErrorNamesTheFeature) {
  const BoundProgram program = fragment(R"(
      layout(location = 0, index = 1) out vec4 share;
      void main() { result = vec4(1); share = vec4(0.2, 0.4, 0.6, 1); })");
  const auto drawn = [&](bool reads_second) {
    const Blend times{.source = BlendFactor::source_color, .source_reads_second = reads_second};
    return pixel({shaded(program, {.blend = times})});
  };
  EXPECT_EQ(drawn(false), opaque_white);
  if (const std::string error = error_of([&] { drawn(true); }); error != "(no error)") {
    ASSERT_THAT(error, testing::HasSubstr("feature dualSrcBlend"));
    GTEST_SKIP() << error;
  }
  EXPECT_EQ(drawn(true), (Rgba8{51, 102, 153, 255}));
}

TEST_F(Targets, DepthOfEitherPrecisionIsSampledAndCopiedTo) {
  BoundProgram program = fragment(R"(
      layout(binding = 0) uniform sampler2D t;
      void main() { result = texture(t, vec2(0.4)); })");
  for (const TexelFormat format : {depth32f, depth16}) {
    const TextureRef depth = Texture::target(size, format);
    const Draw showing = shaded(program.set_texture("t", depth, {Filter::point}));
    FrameBuilder builder(size);
    builder.begin_pass({.depth = depth}).draw(whole(size, {}, {.depth_write = true}, 0.4F));
    builder.begin_pass(builder.main_pass()).draw(showing);
    EXPECT_EQ(gpu->render(builder.finish()).image.at(1, 1), (Rgba8{102, 0, 0, 255}));

    const Texels picture = make_texels(format, {1, 1}, Floats{0.3F, 0, 0, 0});
    go_on({.depth = depth}, {Copy{Texture::from_texels({picture}), {}, {1, 1}}});
    EXPECT_THAT(gpu->read(depth, Rect{0, 1, 2, 1}).depth.pixels(),
                ElementsAre(0, channels_of(picture)[0]));
  }
}

class Samples : public Targets, public testing::WithParamInterface<int> {
 protected:
  const int samples = GetParam();
  const RenderPass pass{.color = Texture::target(size, rgba16f, samples),
                        .depth = Texture::target(size, depth32f, samples)};

  /// The mean red of pixel (1, 1), after a clear and the commands.
  float share(std::vector<Command> commands) {
    commands.insert(commands.begin(), Clear{.color = opaque_black, .depth = 0.F});
    go_on(pass, commands);
    return first_texel(pass.color)[0] * static_cast<float>(samples);
  }
};

TEST_P(Samples, LieAtTheStandardPositions) {
  for (int i = 0; i < samples; ++i) {
    const float x = 1 + static_cast<float>(sample_offsets(samples)[i].x) / 16;
    const float y = 1 + static_cast<float>(sample_offsets(samples)[i].y) / 16;
    const auto speck = [&](unsigned mask) {
      return quad(x, y, x + 0.0625F, y + 0.0625F, ~0U,
                  {.sample_mask = static_cast<std::uint8_t>(mask)});
    };
    EXPECT_EQ(share({speck(1U << i)}), 1) << i;
    EXPECT_EQ(share({speck(~(1U << i))}), 0) << i;
  }
}

TEST_P(Samples, CanAllBeTakenAtTheCenter) {
  const auto speck = [&](float x) {
    return quad(x, 1, x + 0.0625F, 1.0625F, ~0U, {.centered_samples = true});
  };
  EXPECT_EQ(share({speck(1)}), samples);
  EXPECT_EQ(share({speck(1.0625F)}), 0);
}

TEST_P(Samples, HaveTheDepthOfTheirOwnPosition) {
  const Draw ramp = changed(whole(size, {}, {.depth_write = true}),
                            [](Vertex& vertex) { vertex.z = (vertex.x + 0.5F) / 4; });
  go_on(pass, {ramp});
  EXPECT_NEAR(gpu->read(pass.depth).depth.at(1, 1), (1.5 + sample_offsets(samples)[0].x / 16.0) / 4,
              1e-5);
}

TEST_P(Samples, AScissorOrACopyTakesAllOfAPixelsOrNone) {
  const State one_pixel{.scissor = Rect{1, 1, 1, 1}};
  for (const Command& command :
       {Command(whole(size, opaque_white, one_pixel)),
        Command(shaded(fragment("void main() { result = vec4(1); }"), one_pixel)),
        Command(Copy{Texture::from_texels({make_texels(rgba16f, {2, 2}, Floats(16, 1))}),
                     Rect{1, 1, 1, 1},
                     {1, 1}})}) {
    EXPECT_EQ(share({command}), samples);
    const Floats all = channels_of(gpu->read(pass.color).texels);
    EXPECT_EQ(std::accumulate(all.begin(), all.end(), 0.F), 16 + 3) << "all are opaque";
  }
}

TEST_P(Samples, AreShadedAtThePixelsCenter) {
  Draw ramp = shaded(fragment("layout(location = 0) in float t; void main() { result.r = t; }"),
                     {.sample_mask = 1});
  ramp.varyings = {0, 8, 12, 4};  // 2 * x + y, from the corner.
  EXPECT_NEAR(share({ramp}), 4.5, 0.01);
  const Draw fixed = changed(whole(size, {}, {.sample_mask = 1}), [](Vertex& vertex) {
    vertex.color = vertex.x > 0 ? 0xFFFFFFFF : 0xFF000000;
  });
  EXPECT_NEAR(share({fixed}), 0.375, 0.002);
}

TEST_P(Samples, AlphaCoversItsShareAndCountedDrawsCountThem) {
  const State state{.alpha_to_coverage = true, .counted = true};
  const Draw program = shaded(fragment("void main() { result = vec4(1, 1, 1, 0.5); }"), state);
  for (const Draw& half : {program, whole(size, {255, 255, 255, 128}, state)}) {
    EXPECT_NEAR(share({half}), samples / 2.0, 1);
  }
  EXPECT_EQ(share({whole(size, {255, 255, 255, 0}, state)}), 0);
  const Draw counted = quad(-0.5F, -0.5F, 2.5F, 1.5F, ~0U, {.counted = true});
  EXPECT_EQ(go_on(pass, {counted, whole(size), counted}).passed, 12 * samples);
}

TEST_P(Samples, DepthAndStencilAreCopiedApartAndResolveToTheFirst) {
  const auto marking = [](std::uint8_t mask, std::uint8_t value, float z) {
    return whole(size, {},
                 {.depth_write = true,
                  .stencil = Stencil{.reference = value, .pass = StencilOp::replace},
                  .sample_mask = mask},
                 z);
  };
  const RenderPass other{.depth = Texture::target(size, depth32f, samples)};
  go_on(other, {marking(255, 3, 0.75F), marking(1, 0xA5, 0.25F)});
  EXPECT_THAT(gpu->read(other.depth).depth.pixels(), Each(0.25F));
  EXPECT_THAT(gpu->read(other.depth).stencil.pixels(), Each(0xA5));

  const auto where = [](std::uint8_t value) {
    return whole(size, opaque_white, {.stencil = Stencil{Compare::equal, value}});
  };
  const Draw behind = whole(size, opaque_white, {.depth_test = Compare::less}, 0.5F);
  EXPECT_EQ(share({Copy{.source = other.depth, .stencil = false}, behind}), samples - 1);
  EXPECT_EQ(share({where(0)}), samples);
  EXPECT_EQ(share({Copy{.source = other.depth, .depth = false}, behind, where(0xA5)}), 1);
  const Texels stencil{stencil8, {1, 1}, {0x5A}};
  EXPECT_EQ(share({Copy{Texture::from_texels({stencil}), {}, {1, 1}}, where(0x5A)}), samples);
}

TEST_P(Samples, OfSrgbAreMixedInLinearLight) {
  const RenderPass light{.color = Texture::target(size, srgba8, samples)};
  FrameBuilder builder(size);
  builder.begin_pass(light).draw(whole(size, opaque_white, {.sample_mask = 0x55}));
  builder.begin_pass(builder.main_pass()).copy({light.color, Rect{0, 0, 2, 2}, {1, 1}});
  const Image image = gpu->render(builder.finish()).image;
  EXPECT_TRUE(is_near(image.at(2, 2), 0.7354));
  EXPECT_EQ(image.at(3, 3), opaque_black);
  EXPECT_EQ(gpu->statistics().samples, samples);
}

INSTANTIATE_TEST_SUITE_P(Counts, Samples, testing::Values(2, 4, 8));

TEST_F(Targets, AProgramReadsSingleSamples) {
  const RenderPass pass{.color = Texture::target(size, rgba8, 4)};
  go_on(pass, {whole(size, opaque_white, {.sample_mask = 4})});
  BoundProgram program = fragment(R"(
      layout(binding = 0) uniform sampler2DMS t;
      void main() { for (int i = 0; i < 4; ++i) result[i] = texelFetch(t, ivec2(1), i).r; })");
  EXPECT_THAT(channels(program.set_texture("t", pass.color)), ElementsAre(0, 0, 1, 0));
}

}  // namespace touchstone::targets_test
