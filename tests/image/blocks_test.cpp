// The block decoders and encoders.
#include "image/blocks/blocks.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "containers.hpp"
#include "core/mips.hpp"
#include "core/thread_pool.hpp"
#include "pictures.hpp"
#include "support/pixels.hpp"

namespace touchstone::blocks_test {

Image decode_hex(BlockFormat format, const std::string& hex) {
  Bytes bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(hex.substr(i, 2), nullptr, 16)));
  }
  return decode_blocks(format, {4, 4}, bytes);
}

Image through_bc7(const Image& image) {
  return decode_levels(encode_bc7({&image, 1}, bc7::ErrorMeasure::perceptual)).front();
}

TEST(Blocks, WorkedValues) {
  const Image bc1 = decode_hex(BlockFormat::bc1, "00f81f00e4e4e4e4");
  const Image row =
      row_of<Rgba8>({{255, 0, 0, 255}, {0, 0, 255, 255}, {170, 0, 85, 255}, {85, 0, 170, 255}});
  for (int y = 0; y < 4; ++y) EXPECT_TRUE(std::ranges::equal(bc1.row(y), row.pixels()));
  EXPECT_EQ(decode_hex(BlockFormat::bc5, "818088c6fa88c6fad24688c6fa88c6fa").at(2, 0),
            (Rgba8{129, 190, 0, 255}));
  EXPECT_NEAR(ramp_sevenths(0x81, 0x80, 2) / 7.0, 128.857, 0.001);
  EXPECT_EQ(decode_hex(BlockFormat::bc7, "40c0ff0f0081ffff1132547698badcfe").at(1, 1),
            (Rgba8{84, 172, 107, 255}));
  Size size{10, 6};
  for (const std::size_t bytes : {96, 32, 16, 16}) {
    EXPECT_EQ(level_bytes(BlockFormat::bc7, size), bytes);
    size = halved(size);
  }
}

TEST(Blocks, OnlyBc1HasAThreeColorMode) {
  EXPECT_EQ(decode_hex(BlockFormat::bc1, "0000ffffffffffff").at(0, 0), (Rgba8{0, 0, 0, 0}));
  EXPECT_EQ(decode_hex(BlockFormat::bc1_opaque, "0000ffffffffffff").at(0, 0), opaque_black);
  EXPECT_EQ(decode_hex(BlockFormat::bc2, "03000000000000000000ffffffffffff").at(0, 0),
            (Rgba8{170, 170, 170, 51}));
}

TEST(Blocks, AWrongLengthIsRefused) {
  EXPECT_EQ(error_of([] {
              decode_blocks(BlockFormat::bc1, {5, 4}, Bytes(8));
            }),
            "texture blocks: expected 16 bytes for 5x4, found 8");
}

TEST(Bc7Encoder, AFlatColorIsExact) {
  for (std::uint32_t level = 0; level < 256; ++level) {
    const Image flat({3, 2}, from_argb(level * 0x01010101 ^ 0x3300FF55));
    ASSERT_TRUE(same_pixels(flat, through_bc7(flat)));
  }
}

TEST(Bc7Encoder, OpaqueAndClearBlocksStaySo) {
  for (const std::uint8_t alpha : {std::uint8_t{0}, std::uint8_t{255}}) {
    for (const unsigned contrast : {0x010101U, 0x070707U, 0xFFFFFFU}) {
      Image image = noise({64, 64});
      for (Rgba8& pixel : image.pixels())
        pixel = from_argb((to_argb(pixel) & contrast) | alpha << 24);
      const Image result = through_bc7(image);
      EXPECT_TRUE(std::ranges::all_of(result.pixels(), [&](Rgba8 p) { return p.a == alpha; }));
    }
  }
}

TEST(Bc7Encoder, TwoLinesOfColorSurviveInEveryPartition) {
  for (const unsigned mask : bc7::two_subset_partitions) {
    Image block({4, 4});
    for (unsigned i = 0; i < 16; ++i) {
      const std::array<Rgba8, 4> colors{
          {{200, 20, 30, 255}, {40, 220, 30, 255}, {10, 10, 250, 255}, {250, 250, 180, 255}}};
      block.pixels()[i] = colors[(mask >> i & 1) * 2 + (i + i / 4) % 2];
    }
    EXPECT_TRUE(same_pixels(block, through_bc7(block), 1)) << mask;
  }
}

TEST(Bc7Encoder, AlphaThatIsUnlikeTheColorSurvives) {
  Image image({10, 6});
  for (int y = 0; y < 6; ++y) {
    for (int x = 0; x < 10; ++x) image.at(x, y) = from_argb(x * 0x181008 + y * 0x30000000U);
  }
  EXPECT_TRUE(same_pixels(image, through_bc7(image), 2));
}

// Tries all that the encoder may choose from.
double least_ramp_error(const Image16& block) {
  const auto [low, high] = std::ranges::minmax(block.pixels(), {}, &Rgba16::r);
  double least = INFINITY;
  for (int i = 0; i < 9; ++i) {
    const double first = std::round(high.r / 257.0) + (i % 3 - 1);
    const double second = std::round(low.r / 257.0) + static_cast<int>(i / 3 - 1);
    if (first <= second || first > 255 || second < 0) continue;
    double error = 0;
    for (const Rgba16 texel : block.pixels()) {
      const double steps = (texel.r / 257.0 - second) / (first - second) * 7;
      error +=
          std::pow((steps - std::clamp(std::round(steps), 0.0, 7.0)) * (first - second) / 7, 2);
    }
    least = std::min(least, error);
  }
  return least;
}

TEST(Bc5Encoder, KeepsTheLeastErrorOfTheSixteenBitSamples) {
  std::mt19937 random(5);
  for (int round = 0; round < 200; ++round) {
    const unsigned spread = 1U << round % 17;
    const auto base = std::array{0UL, 65536UL - spread, random() % (65537UL - spread)}[round % 3];
    Image16 block({4, 4});
    for (Rgba16& texel : block.pixels())
      texel.r = static_cast<std::uint16_t>(base + random() % spread);
    const auto bits = number_at<std::uint64_t>(encode_bc5({&block, 1}).levels[0].span(), 0);
    const int first = bits & 255;
    const int second = bits >> 8 & 255;
    ASSERT_GT(first, second);
    double error = 0;
    for (int i = 0; i < 16; ++i) {
      const double value = ramp_sevenths(first, second, bits >> (16 + 3 * i) & 7) / 7.0;
      error += std::pow(value - block.pixels()[i].r / 257.0, 2);
    }
    ASSERT_NEAR(error, least_ramp_error(block), 1e-6) << round;
  }
}

TEST(BlockEncoders, ThreadCountNeverChangesABlock) {
  const Image colors = noise({130, 70});
  const Image16 normals = widened(colors);
  const auto encode = [&](int threads) {
    ThreadPool pool(threads);
    const auto bc7 = encode_bc7({&colors, 1}, bc7::ErrorMeasure::linear, &pool).levels[0];
    const auto bc5 = encode_bc5({&normals, 1}, &pool).levels[0];
    return joined({bc7.begin(), bc7.end()}, {bc5.begin(), bc5.end()});
  };
  EXPECT_EQ(encode(1), encode(5));
}

}  // namespace touchstone::blocks_test
