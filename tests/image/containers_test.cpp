// DDS as Direct3D 9's tools wrote it, and the rarer parts of KTX2.
#include "containers.hpp"

#include <gmock/gmock.h>
#include <zlib.h>

#include <cmath>

#include "pictures.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "touchstone/compressed.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone::containers_test {

using testing::HasSubstr;
using Masks = std::array<unsigned, 4>;

// The flags of a pixel format, then of the header.
constexpr unsigned alpha = 0x1;
constexpr unsigned indexed = 0x20;
constexpr unsigned rgb = 0x40;
constexpr unsigned luminance = 0x20000;
constexpr unsigned bumps = 0x80000;
constexpr unsigned has_pitch = 0x8;
constexpr unsigned has_level_size = 0x80000;

Bytes masked_file(unsigned flags, unsigned bits, Masks masks, const Bytes& content,
                  Size size = {1, 1}, int levels = 1) {
  const Bytes file = with(dds_file("none", size, levels, content), 92, masks);
  return with(file, 80, std::array{flags, 0U, bits});
}

Rgba8 texel(unsigned flags, unsigned bits, Masks masks, const Bytes& content) {
  return decoded(masked_file(flags, bits, masks, content)).at(0, 0);
}

TEST(Dds, TheSharedCasesEqualTheirPngs) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const auto& [name, levels] : {std::pair{"luminance", 0}, {"premultiplied", 1}}) {
    const std::string stem = shared_path("cases/pictures") / name;
    EXPECT_TRUE(same_pixels(load_image(stem + ".png"), load_image(stem + ".dds"), levels));
  }
}

TEST(Dds, MaskedTexelsAreWidened) {
  EXPECT_EQ(texel(rgb, 16, {0xF800, 0x7E0, 0x1F, 0}, {0x03, 0xFC}), (Rgba8{255, 130, 25, 255}));
  EXPECT_EQ(texel(rgb | alpha, 16, {0x7C00, 0x3E0, 0x1F, 0x8000}, {0x1F, 0x40}),
            (Rgba8{132, 0, 255, 0}));
  EXPECT_EQ(texel(rgb | alpha, 16, {0xF00, 0xF0, 0xF, 0xF000}, {0x21, 0x43}),
            (Rgba8{51, 34, 17, 68}));
  EXPECT_EQ(texel(rgb, 24, {0xFF0000, 0xFF00, 0xFF, 0}, {1, 2, 3}), (Rgba8{3, 2, 1, 255}));
  EXPECT_EQ(texel(rgb, 32, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}, {1, 2, 3, 4}),
            (Rgba8{1, 2, 3, 255}));
  EXPECT_EQ(texel(luminance, 8, {0xFF, 0, 0, 0}, {7}), (Rgba8{7, 7, 7, 255}));
  EXPECT_EQ(texel(luminance | alpha, 16, {0xFF, 0, 0, 0xFF00}, {7, 9}), (Rgba8{7, 7, 7, 9}));
}

TEST(Dds, GrayIsGrayHoweverItIsDescribed) {
  EXPECT_EQ(texel(rgb, 8, {0xFF, 0, 0, 0}, {7}), (Rgba8{7, 7, 7, 255}));
  EXPECT_EQ(texel(rgb | alpha, 16, {0xFF, 0, 0, 0xFF00}, {7, 9}), (Rgba8{7, 7, 7, 9}));
  EXPECT_EQ(texel(luminance, 8, {}, {7}), (Rgba8{7, 7, 7, 255}));
  EXPECT_EQ(texel(luminance, 8, {0xFF000000, 0, 0, 0}, {7}), (Rgba8{7, 7, 7, 255}));
  EXPECT_EQ(texel(luminance, 16, {}, {0, 0x80}), (Rgba8{128, 128, 128, 255}));
  EXPECT_EQ(texel(luminance | alpha, 8, {0xF, 0, 0, 0xF0}, {0x21}), (Rgba8{17, 17, 17, 34}));
  EXPECT_EQ(texel(luminance | alpha, 8, {0xFF, 0, 0, 0xFF00}, {7, 9}), (Rgba8{7, 7, 7, 9}));
  EXPECT_EQ(texel(luminance | alpha, 16, {0xFF, 0, 0, 0xFF000000}, {7, 9}), (Rgba8{7, 7, 7, 9}));
  const Masks as_rgb{0xFF0000, 0xFF00, 0xFF, 0xFF000000};
  EXPECT_EQ(texel(luminance, 24, as_rgb, {7}), (Rgba8{7, 7, 7, 255}));
  EXPECT_EQ(texel(luminance, 24, as_rgb, {0, 0, 7}), (Rgba8{7, 7, 7, 255}));
  EXPECT_EQ(texel(luminance | alpha, 32, as_rgb, {7, 9}), (Rgba8{7, 7, 7, 9}));
  EXPECT_EQ(texel(rgb | alpha, 24, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}, {1, 2, 3}),
            (Rgba8{1, 2, 3, 255}));
}

TEST(Dds, AFieldOfAnyWidthAndPlaceScalesToTheNearestLevel) {
  const Bytes content = random_bytes(256);
  for (int bits = 1; bits <= 32; ++bits) {
    for (const int shift : {0, (32 - bits) / 2, 32 - bits}) {
      const unsigned most = ~0U >> (32 - bits);
      const Picture picture =
          decode_picture(masked_file(rgb, 32, {0, most << shift, 0, 0}, content, {64, 1}), "a");
      EXPECT_EQ(std::holds_alternative<Image16>(picture.samples), bits > 8);
      const Image image = to_8_bits(picture);
      for (int x = 0; x < 64; ++x) {
        const unsigned field = number_at<unsigned>(content, sizeof field * x) >> shift & most;
        ASSERT_NEAR(image.at(x, 0).g, field * 255.0 / most, bits > 16 ? 0.51 : 0.5) << bits;
      }
    }
  }
}

TEST(Dds, SixteenBitsAreKept) {
  const Bytes content{1, 2, 3, 4, 5, 6, 7, 8};
  for (const Bytes& file : {with(dds_file("none", {1, 1}, 1, content), 84, 36),
                            dxgi_file(11, {1, 1}, 1, content), ktx2_file(91, {1, 1}, {content})}) {
    EXPECT_EQ(to_16_bits(decode_picture(file, "a")).at(0, 0), (Rgba16{0x201, 0x403, 0x605, 0x807}));
  }
}

TEST(Dds, SignedFieldsAreCentered) {
  EXPECT_EQ(texel(bumps, 32, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}, {0x80, 0x81, 0, 0x7F}),
            (Rgba8{0, 0, 128, 255}));
  EXPECT_EQ(texel(bumps, 16, {0xFF, 0xFF00, 0, 0}, {0xFF, 64}), (Rgba8{126, 192, 0, 255}));
}

TEST(Dds, APaletteFollowsTheHeader) {
  const Bytes colors = with(Bytes(1024), 8, Rgba8{10, 20, 30, 0});
  EXPECT_EQ(texel(indexed, 8, {}, joined(colors, {2})), (Rgba8{10, 20, 30, 255}));
  EXPECT_EQ(texel(indexed, 8, {}, joined(with(colors, 11, char{40}), {2})),
            (Rgba8{10, 20, 30, 40}));
  EXPECT_EQ(texel(indexed | alpha, 16, {}, joined(colors, {2, 50})), (Rgba8{10, 20, 30, 50}));
  EXPECT_THAT(refusal(masked_file(indexed, 8, {}, Bytes(1000))), HasSubstr("bytes of palette"));
}

// Has a chain of 24-bit levels, and files of it whose rows are padded.
class PaddedDds : public testing::TestWithParam<int> {
 protected:
  [[nodiscard]] int pitch(int alignment, int level = 0) const {
    return (3 * levels_[level].width() + alignment - 1) / alignment * alignment;
  }

  [[nodiscard]] Bytes file(int alignment, unsigned flag, int stated) const {
    Bytes content;
    for (int level = 0; level < 3; ++level) {
      for (int y = 0; y < levels_[level].height(); ++y) {
        Bytes row;
        for (const Rgba8 p : levels_[level].row(y)) row.insert(row.end(), {p.r, p.g, p.b});
        row.resize(pitch(alignment, level), 0xEE);
        content = joined(content, row);
      }
    }
    const Bytes whole =
        masked_file(rgb, 24, {0xFF, 0xFF00, 0xFF0000, 0}, content, levels_[0].size(), 3);
    return with(with(whole, 8, flag), 20, stated);
  }

  [[nodiscard]] bool loads(const Bytes& bytes) const {
    return std::ranges::equal(texture_of(bytes)->levels(), levels_);
  }

 private:
  std::vector<Image> levels_{opaque(noise({GetParam(), 9})), opaque(noise({GetParam() / 2, 4})),
                             opaque(noise({GetParam() / 4, 2}))};
};

TEST_P(PaddedDds, RowsAreFoundByThePitchAndTheLength) {
  for (const int alignment : {1, 2, 4, 8, 64}) {
    // Level 0 then shows no padding, and only 4 is assumed for the others.
    if (pitch(alignment) == pitch(1) && alignment != 1 && alignment != 4) continue;
    SCOPED_TRACE(alignment);
    EXPECT_TRUE(loads(file(alignment, has_pitch, pitch(alignment))));
    EXPECT_TRUE(loads(file(alignment, has_level_size, 9 * pitch(alignment))));
  }
  EXPECT_TRUE(loads(file(4, 0, 0)));
  EXPECT_TRUE(loads(file(1, 0, 0)));
}

TEST_P(PaddedDds, AWrongPitchOrBytesAtTheEndChangeNothing) {
  EXPECT_TRUE(loads(file(1, has_pitch, pitch(4))));
  EXPECT_TRUE(loads(joined(file(1, has_pitch, 9 * pitch(1)), {0})));
  EXPECT_TRUE(loads(joined(file(1, has_pitch, pitch(1)), Bytes(100))));
  EXPECT_TRUE(loads(joined(file(256, has_pitch, 256), {0})));
}

TEST_P(PaddedDds, OneThatIsCutShortIsNotTakenForPacked) {
  Bytes cut = file(64, has_pitch, pitch(64));
  cut.resize(128 + 9 * 64 - 1);
  EXPECT_THAT(refusal(cut), HasSubstr("truncated DDS"));
}

INSTANTIATE_TEST_SUITE_P(Widths, PaddedDds, testing::Values(5, 6, 7, 12));

TEST(Dds, AChainIsAsLongAsTheFileNotTheHeader) {
  const auto levels_in = [](std::size_t bytes, int count) {
    return texture_of(dds_file("DXT1", {16, 16}, count, Bytes(bytes)))->levels().size();
  };
  EXPECT_EQ(levels_in(128, 5), 1);
  EXPECT_EQ(levels_in(160, 5), 2);
  EXPECT_EQ(levels_in(171, 5), 3);
  EXPECT_EQ(levels_in(184, -1), 5);
  EXPECT_EQ(levels_in(200, 7), 5);
  EXPECT_THAT(error_of([&] { levels_in(150, 5); }), HasSubstr("32 bytes of level 1"));
}

TEST(Containers, PremultipliedColorsAreDividedByAlpha) {
  const Bytes content{100, 50, 200, 128};
  const Bytes ktx2 = ktx2_file(37, {1, 1}, {content});
  const Bytes described = with(ktx2, 48, std::array{static_cast<int>(ktx2.size()), 16});
  for (const Bytes& file : {with(dxgi_file(28, {1, 1}, 1, content), 144, 2),
                            joined(described, with(Bytes(16), 15, char{1}))}) {
    EXPECT_EQ(decoded(file).at(0, 0), (Rgba8{199, 100, 255, 128}));
  }
  // One color, 66 of red, at an alpha of 136.
  const Bytes color{0, 0x40, 0, 0x40, 0, 0, 0, 0};
  for (const auto& [code, alphas] :
       {std::pair{"DXT2", Bytes(8, 0x88)}, {"DXT4", Bytes{136, 136, 0, 0, 0, 0, 0, 0}}}) {
    const TextureRef texture = texture_of(dds_file(code, {4, 4}, 1, joined(alphas, color)));
    EXPECT_EQ(texture->levels()[0].at(3, 3), (Rgba8{124, 0, 0, 136})) << code;
    EXPECT_EQ(texture->blocks(), nullptr) << "a GPU would show the blocks undivided";
  }
}

// Direct3D's definition of one channel of a BC4 or BC5 block, in levels of 255.
double ramp_value(std::span<const std::uint8_t> ramp, int texel, bool is_signed) {
  const auto number = [&](int i) -> int {
    return is_signed ? static_cast<std::int8_t>(ramp[i]) : ramp[i];
  };
  const auto end = [&](int i) {
    return is_signed ? (std::max(number(i), -127) / 127.0 + 1) * 127.5 : number(i);
  };
  const auto index = static_cast<int>(number_at<std::uint64_t>(ramp, 0) >> (16 + 3 * texel) & 7);
  if (index < 2) return end(index);
  if (number(0) > number(1)) return std::lerp(end(0), end(1), (index - 1) / 7.0);
  return index < 6 ? std::lerp(end(0), end(1), (index - 1) / 5.0) : (index - 6) * 255.0;
}

TEST(Containers, Bc4AndSignedBlocksAreWithinALevelOfTheirDefinition) {
  constexpr Size size{1024, 4};
  const Bytes ramps = with(random_bytes(4096), 0, std::array<std::uint8_t, 2>{0x81, 0x80});
  const Bytes half(ramps.begin(), ramps.begin() + 2048);
  struct Case {
    Bytes file;
    std::string_view channels;  // The ramp in red, green and blue, or '-' for 0.
    bool is_signed;
  };
  const std::vector<Case> cases{{dds_file("ATI1", size, 1, half), "000", false},
                                {dds_file("BC4U", size, 1, half), "000", false},
                                {dxgi_file(80, size, 1, half), "000", false},
                                {dds_file("BC4S", size, 1, half), "000", true},
                                {dxgi_file(81, size, 1, half), "000", true},
                                {dds_file("BC5S", size, 1, ramps), "01-", true},
                                {dxgi_file(84, size, 1, ramps), "01-", true},
                                {ktx2_file(139, size, {half}), "0--", false},
                                {ktx2_file(140, size, {half}), "0--", true},
                                {ktx2_file(142, size, {ramps}), "01-", true}};
  for (const auto& [file, channels, is_signed] : cases) {
    const Image image = texture_of(file)->levels()[0];
    const int per_block = channels[1] == '1' ? 2 : 1;
    for (int i = 0; i < 4 * size.width; ++i) {
      const Rgba8 found = image.at(i / 16 * 4 + i % 4, i / 4 % 4);
      for (int c = 0; c < 3; ++c) {
        const std::size_t ramp = i / 16 * per_block + (channels[c] == '1' ? 1 : 0);
        const double expected = ramp_value(std::span(ramps).subspan(8 * ramp), i % 16, is_signed);
        ASSERT_NEAR((std::array{found.r, found.g, found.b}[c]), channels[c] == '-' ? 0 : expected,
                    is_signed ? 1 : 0.5)
            << channels << ", texel " << i;
      }
    }
  }
}

TEST(Containers, SignedBc5ServesAsNormalsAndBc4AsRoughness) {
  const TextureSet set =
      load_set({.normal = PictureFile{"n", dds_file("BC5S", {4, 4}, 1, Bytes(16))},
                .roughness = PictureFile{"r", dds_file("ATI1", {4, 4}, 1, with(Bytes(8), 0, 77))}});
  EXPECT_THAT(set.warnings, testing::IsEmpty());
  EXPECT_EQ(set.material->levels()[0].at(1, 1).g, 77);
  const BlockChain& for_gpu = *set.normal->blocks();
  EXPECT_EQ(decode_blocks(for_gpu.format, {4, 4}, for_gpu.levels[0].span()),
            Image({4, 4}, {128, 128, 0, 255}));
}

TEST(Ktx2, AZlibLevelMustInflateToExactlyItsSize) {
  const auto file_of = [](const Bytes& level) {
    uLongf length = compressBound(level.size());
    Bytes packed(length);
    compress(packed.data(), &length, level.data(), level.size());
    packed.resize(length);
    return with(with(ktx2_file(37, {4, 4}, {packed}), 44, 3), 96, std::uint64_t{64});
  };
  const Bytes level = random_bytes(64);
  EXPECT_EQ(decoded(file_of(level)), decoded(ktx2_file(37, {4, 4}, {level})));
  for (const std::size_t length : {60, 68}) {
    EXPECT_THAT(refusal(file_of(Bytes(length))), HasSubstr("does not inflate to its 64 bytes"));
  }
  const Bytes vast = with(with(file_of(level), 20, std::array{16384, 16384}), 96, 1 << 30);
  EXPECT_THAT(refusal(vast), HasSubstr("not a zlib stream of 1073741824 bytes"));
}

}  // namespace touchstone::containers_test
