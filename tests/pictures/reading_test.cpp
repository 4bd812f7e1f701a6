// What each format's files mean, on files that are written out here byte by byte.
#include <gmock/gmock.h>

#include <cmath>

#include "pictures/writers.hpp"
#include "support/pixels.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone::reading_test {

using testing::Each;
using testing::HasSubstr;
using Pixels = std::vector<Rgba8>;

Pixels grays(const Bytes& levels) {
  Pixels pixels;
  for (const std::uint8_t level : levels) pixels.push_back({level, level, level, 255});
  return pixels;
}

struct Bmp {
  Size size{1, 1};
  int bits = 32;
  int compression = 0;
  int version = 40;
  std::vector<std::int64_t> table{};  // Masks or a palette.
  Bytes pixels{};

  [[nodiscard]] Bytes file() const {
    Bytes file{'B', 'M'};
    append(file, 4,
           {0, 0, 14 + std::max<std::int64_t>(version, 40 + 4 * std::ssize(table)), version,
            size.width, size.height, 1 | bits << 16, compression, 0, 0, 0, 0, 0});
    append(file, 4, table);
    file.resize(std::max<std::size_t>(file.size(), 14 + version));
    file.insert(file.end(), pixels.begin(), pixels.end());
    return file;
  }
};

const std::vector<std::int64_t> four_grays{0x0A0A0A, 0x0B0B0B, 0x0C0C0C, 0x0D0D0D};

TEST(Bmp, ChannelsAreWhereTheMasksSay) {
  const auto pixel = [](int bits, int version, const std::vector<std::int64_t>& masks,
                        std::int64_t number) {
    return pixels_of(Bmp{{1, 1}, bits, 3, version, masks, numbers(4, {number})}.file()).at(0);
  };
  EXPECT_EQ(pixel(32, 40, {0xFF0000, 0xFF00, 0xFF}, 0x00010203), (Rgba8{1, 2, 3, 255}));
  EXPECT_EQ(pixel(32, 108, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}, 0x04030201), (Rgba8{1, 2, 3, 4}));
  EXPECT_EQ(pixel(32, 56, {0xFF000000, 0xFF0000, 0xFF00, 0xFF}, 0x01020300), (Rgba8{1, 2, 3, 0}));
  EXPECT_EQ(pixel(16, 40, {0xF800, 0x7E0, 0x1F}, 0xFC04), (Rgba8{255, 130, 33, 255}));
  EXPECT_EQ(pixel(16, 124, {0xF00, 0xF0, 0xF, 0xF000}, 0x4123), (Rgba8{17, 34, 51, 68}));
  EXPECT_EQ(pixel(16, 124, {0x7C00, 0x3E0, 0x1F, 0x8000}, 0x801F), (Rgba8{0, 0, 255, 255}));
  const Bmp wide{{1, 1}, 32, 3, 40, {0x3FF00000, 0xFFC00, 0x3FF}, numbers(4, {0x3FF00001})};
  EXPECT_EQ(std::get<Image16>(decode_picture(wide.file(), "a").samples).at(0, 0),
            (Rgba16{65535, 0, 64, 65535}));
}

TEST(Bmp, RowsArePaddedAndRunUpwardUnlessTheHeightIsNegative) {
  const Bytes rows{0b0001'1000, 0, 0, 0, 0b1110'0100, 0, 0, 0};
  EXPECT_EQ(pixels_of(Bmp{{3, 2}, 2, 0, 40, four_grays, rows}.file()),
            grays({13, 12, 11, 10, 11, 12}));
  EXPECT_EQ(pixels_of(Bmp{{3, -2}, 2, 0, 40, four_grays, rows}.file()),
            grays({10, 11, 12, 13, 12, 11}));
}

TEST(Bmp, RunsRepeatCopyAndJump) {
  const Bytes bytes{2, 1, 0, 3, 3, 2, 3, 0, 0, 0, 0, 2, 3, 0, 1, 2, 0, 1};
  const Bytes nibbles{2, 0x11, 0, 3, 0x32, 0x30, 0, 0, 0, 2, 3, 0, 1, 0x20, 0, 1};
  const Pixels expected = grays({10, 10, 10, 12, 10, 11, 11, 13, 12, 13});
  EXPECT_EQ(pixels_of(Bmp{{5, 2}, 8, 1, 40, four_grays, bytes}.file()), expected);
  EXPECT_EQ(pixels_of(Bmp{{5, 2}, 4, 2, 40, four_grays, nibbles}.file()), expected);
  EXPECT_THAT(refusal_of(Bmp{{5, 2}, 8, 1, 40, four_grays, {5, 1, 0, 0}}.file()),
              HasSubstr("truncated BMP"));
  EXPECT_THAT(refusal_of(Bmp{{1, 1}, 8, 1, 40, four_grays, {1, 4}}.file()),
              HasSubstr("palette index"));
}

TEST(Bmp, PixelsThatAreSaidToStartAtThePaletteFollowIt) {
  Bytes file = Bmp{{2, 1}, 8, 0, 40, four_grays, {3, 1, 0, 0}}.file();
  file[10] = 54;
  file[46] = 4;  // The count of colors.
  EXPECT_EQ(pixels_of(file), grays({13, 11}));
}

TEST(Bmp, AFourthByteThatIsUndeclaredAndAllZeroIsNotAlpha) {
  EXPECT_EQ(pixels_of(Bmp{.pixels = {1, 2, 3, 0}}.file()).at(0), (Rgba8{3, 2, 1, 255}));
  EXPECT_EQ(pixels_of(Bmp{.pixels = {1, 2, 3, 4}}.file()).at(0), (Rgba8{3, 2, 1, 4}));
}

struct Tga {
  int type = 2;
  Size size{1, 1};
  int bits = 32;
  int descriptor = 0x28;  // From the top left, with alpha.
  Bytes content{};
  std::array<int, 3> palette{};  // Its first index, its length, and the bits of an entry.

  [[nodiscard]] Bytes file() const {
    Bytes file = numbers(1, {0, palette[1] > 0 ? 1 : 0, type});
    append(file, 2, {palette[0], palette[1]});
    append(file, 1, {palette[2]});
    append(file, 2, {0, 0, size.width, size.height, bits | descriptor << 8});
    file.insert(file.end(), content.begin(), content.end());
    return file;
  }
  [[nodiscard]] Pixels pixels() const { return pixels_of(file(), "a.tga"); }
};

TEST(Tga, APaletteMayHaveAlphaAndStartAtAnyIndex) {
  EXPECT_EQ((Tga{1, {2, 1}, 8, 0x28, {1, 2, 3, 4, 5, 6, 7, 8, 10, 9}, {9, 2, 32}}.pixels()),
            (Pixels{{7, 6, 5, 8}, {3, 2, 1, 4}}));
  EXPECT_EQ((Tga{1, {1, 1}, 16, 0x20, {0x1F, 0x40, 44, 1}, {300, 1, 15}}.pixels()),
            (Pixels{{132, 0, 255, 255}}));
}

TEST(Tga, RowsStartAtAnyCornerAndRunsCrossThem) {
  const auto from = [](int corner) { return Tga{11, {2, 2}, 8, corner, {0, 1, 0x81, 2, 0, 3}}; };
  EXPECT_EQ(from(0x20).pixels(), grays({1, 2, 2, 3}));
  EXPECT_EQ(from(0x30).pixels(), grays({2, 1, 3, 2}));
  EXPECT_EQ(from(0x00).pixels(), grays({2, 3, 1, 2}));
  EXPECT_EQ(from(0x10).pixels(), grays({3, 2, 2, 1}));
  for (Bytes file = from(0).file(); file.pop_back(), !file.empty();) {
    EXPECT_THAT(refusal_of(file, "a.tga"), HasSubstr("a.tga: truncated TGA"));
  }
}

TEST(Tga, TheHeaderAndTheExtensionSayWhatAlphaIs) {
  EXPECT_EQ((Tga{.content = {1, 2, 3, 0}}.pixels()), (Pixels{{3, 2, 1, 0}}));
  EXPECT_EQ((Tga{.descriptor = 0, .content = {1, 2, 3, 0}}.pixels()), (Pixels{{3, 2, 1, 255}}));
  EXPECT_EQ((Tga{3, {1, 1}, 16, 8, {7, 9}}.pixels()), (Pixels{{7, 7, 7, 9}}));
  EXPECT_EQ((Tga{2, {2, 1}, 16, 1, {0x1F, 0, 0x1F, 0x80}}.pixels()),
            (Pixels{{0, 0, 255, 0}, {0, 0, 255, 255}}));
  const auto with_attributes = [](Bytes content, int type) {
    content.resize(4 + 494);
    append(content, 1, {type, 22, 0, 0, 0, 0, 0, 0, 0});
    for (const char letter : "TRUEVISION-XFILE.") content.push_back(letter);
    return Tga{.content = content}.pixels().at(0);
  };
  EXPECT_EQ(with_attributes({10, 20, 51, 51}, 4), (Rgba8{255, 100, 50, 51}));
  EXPECT_EQ(with_attributes({10, 20, 51, 0}, 2), (Rgba8{51, 20, 10, 255}));
}

// TIFF's tags.
constexpr int bits = 258;
constexpr int photometric = 262;
constexpr int orientation = 274;
constexpr int samples = 277;
constexpr int planar = 284;
constexpr int color_map = 320;
constexpr int tile_width = 322;
constexpr int tile_height = 323;
constexpr int extra_samples = 338;
constexpr int sample_format = 339;

Pixels tiff_pixels(const TiffPage& page) { return pixels_of(tiff_file({page})); }

TEST(Tiff, EachOrientationIsTurnedUpright) {
  const std::vector<Bytes> shown{{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1},
                                 {4, 5, 6, 1, 2, 3}, {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3},
                                 {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
  for (int i = 1; i <= 8; ++i) {
    const Bytes file = tiff_file({{{3, 2}, {{orientation, {i}}}, {shown[0]}}});
    EXPECT_EQ(pixels_of(file), grays(shown[i - 1])) << i;
    EXPECT_EQ(decode_picture(file, "a").size().width, i < 5 ? 3 : 2);
  }
}

TEST(Tiff, InksAbsorbLightInStripsTilesAndPlanes) {
  const Bytes inks{255, 0, 102, 51};
  Bytes tile;
  for (int i = 0; i < 16 * 16; ++i) tile.insert(tile.end(), inks.begin(), inks.end());
  const auto page = [](Size size, const std::vector<Bytes>& blocks, decltype(TiffPage::tags) tags) {
    tags.insert({{photometric, {5}}, {samples, {4}}});
    return tiff_pixels({size, tags, blocks});
  };
  const Rgba8 color{0, 204, 122, 255};
  EXPECT_THAT(page({1, 1}, {inks}, {}), Each(color));
  EXPECT_THAT(page({1, 1}, {{255}, {0}, {102}, {51}}, {{planar, {2}}}), Each(color));
  EXPECT_THAT(page({19, 3}, {tile, tile}, {{tile_width, {16}}, {tile_height, {16}}}), Each(color));
}

TEST(Tiff, AssociatedAlphaIsDividedOut) {
  const auto marked = [](int mark) {
    return tiff_pixels({{1, 1},
                        {{photometric, {2}}, {samples, {4}}, {extra_samples, {mark}}},
                        {{51, 20, 60, 51}}});
  };
  EXPECT_EQ(marked(1), (Pixels{{255, 100, 255, 51}}));
  EXPECT_EQ(marked(2), (Pixels{{51, 20, 60, 51}}));
  EXPECT_EQ(tiff_pixels({{1, 1},
                         {{photometric, {5}}, {samples, {5}}, {extra_samples, {1}}},
                         {{51, 20, 0, 0, 51}}}),
            (Pixels{{0, 155, 255, 51}}));
}

TEST(Tiff, SamplesOfEveryWidthFillTheRange) {
  EXPECT_EQ(tiff_pixels({{3, 1}, {{bits, {}}}, {{0b1010'0000}}}), grays({255, 0, 255}));
  EXPECT_EQ(tiff_pixels({{2, 1}, {{bits, {4}}, {photometric, {0}}}, {{0x1F}}}), grays({238, 0}));
  EXPECT_EQ(tiff_pixels({{2, 1}, {{bits, {12}}}, {{0x33, 0x3F, 0xFF}}}), grays({51, 255}));
  EXPECT_EQ(tiff_pixels({{1, 1}, {{bits, {32}}}, {numbers(4, {0x33333333})}}), grays({51}));
  const Picture halves = decode_picture(
      tiff_file(
          {{{3, 1}, {{bits, {16}}, {sample_format, {3}}}, {numbers(2, {0xC100, 1, 0x7C00})}}}),
      "a");
  EXPECT_EQ(halves.floats.at(0).r, -2.5F);
  EXPECT_EQ(halves.floats.at(1).r, 0x1p-24F);
  EXPECT_EQ(halves.floats.at(2).r, INFINITY);
}

TEST(Tiff, APaletteMayHaveAlphaBesideIt) {
  const std::vector<std::int64_t> map{0, 0x0A00, 0, 0x1414, 0, 0xFFFF};
  EXPECT_EQ(tiff_pixels({{2, 1},
                         {{bits, {1}},
                          {photometric, {3}},
                          {samples, {2}},
                          {extra_samples, {2}},
                          {color_map, map}},
                         {{0b1001'0000}}}),
            (Pixels{{10, 20, 255, 0}, opaque_black}));
}

TEST(Tiff, APaletteKeepsItsLowBits) {
  const Bytes file =
      tiff_file({{{1, 1},
                  {{bits, {1}}, {photometric, {3}}, {color_map, {1000, 0, 2000, 0, 3000, 0}}},
                  {{0}}}});
  EXPECT_EQ(std::get<Image16>(decode_picture(file, "a").samples).at(0, 0),
            (Rgba16{1000, 2000, 3000, 65535}));
}

TEST(Tiff, WhatCannotBeShownIsRefusedByName) {
  EXPECT_THAT(refusal_of(tiff_file({{{1, 1}, {{sample_format, {2}}}, {{200}}}})),
              HasSubstr("unsupported TIFF: found negative integers"));
  EXPECT_THAT(refusal_of(tiff_file({{{1, 1}, {{photometric, {8}}, {samples, {3}}}, {{1, 2, 3}}}})),
              HasSubstr("unsupported TIFF: found the color space L*a*b*"));
  EXPECT_THAT(refusal_of(tiff_file({{{1, 1}, {{bits, {64}}, {sample_format, {6}}}, {Bytes(8)}}})),
              HasSubstr("unsupported TIFF: found complex numbers"));
  EXPECT_THAT(refusal_of(tiff_file({{{16384, 16384}, {{samples, {999}}}, {{1}}}})),
              HasSubstr("the limit `texel_bytes`"));
}

TEST(Exr, ChannelsGoByName) {
  const auto pixel = [](const std::map<std::string, double>& channels) {
    return pixels_of(exr_file({{channels}})).at(0);
  };
  EXPECT_EQ(pixel({{"R", 1}, {"G", 0.2}}), (Rgba8{255, 51, 0, 255}));
  EXPECT_EQ(pixel({{"B", 1}, {"A", 0.2}, {"Z", 1}}), (Rgba8{0, 0, 255, 51}));
  EXPECT_EQ(pixel({{"R", 1}, {"G", 1}, {"B", 1}, {"AO", 0}}), opaque_white);
  EXPECT_EQ(pixel({{"Y", 0.2}, {"A", 0.4}}), (Rgba8{51, 51, 51, 102}));
  EXPECT_EQ(pixel({{"Z", 0.2}}), (Rgba8{51, 51, 51, 255}));
  EXPECT_EQ(pixel({{"X", 0}, {"Y", 0.2}, {"Z", 1}}), (Rgba8{0, 51, 255, 255}));
  EXPECT_EQ(pixel({{"a.Z", 1}, {"main.red", 0.2}, {"other.G", 1}}), (Rgba8{51, 0, 0, 255}));
  EXPECT_EQ(pixel({{"Albedo.R", 1}, {"G", 0.2}}), (Rgba8{0, 51, 0, 255}));
  EXPECT_THAT(refusal_of(exr_file({{{{"Y", 1}, {"RY", 0}, {"BY", 0}}}})),
              HasSubstr("unsupported EXR: found luminance and chroma"));
}

TEST(Exr, ThePictureIsTheDisplayWindow) {
  const Imath::Box2i display{{-1, 5}, {1, 6}};
  EXPECT_EQ(pixels_of(exr_file({{{{"Y", 1}}, {{0, 6}, {9, 9}}, display}})),
            grays({0, 0, 0, 0, 255, 255}));
  EXPECT_EQ(pixels_of(exr_file({{{{"Y", 1}}, {{-9, 0}, {-1, 5}}, display}})),
            grays({255, 0, 0, 0, 0, 0}));
  EXPECT_THAT(pixels_of(exr_file({{{{"Y", 1}, {"A", 1}}, {{7, 5}, {8, 6}}, display}})),
              Each(Rgba8{}));
}

TEST(Exr, DwaIsAPictureButNotATexture) {
  const Bytes file = exr_file({{.channels = {{"R", 1}}, .dwa = true}});
  EXPECT_EQ(pixels_of(file).at(0), (Rgba8{255, 0, 0, 255}));
  const std::array batch{TextureFiles{.color = PictureFile{"a.exr", Bytes(file)}}};
  EXPECT_THAT(error_of([&] { load_textures(batch); }),
              HasSubstr("a.exr: unsupported EXR texture: found DWA"));
}

TEST(Pictures, AnLfsPointerIsNamedWhateverItsExtension) {
  const std::string_view pointer =
      "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n";
  for (const char* name : {"a.tga", "a.webp", "a.png"}) {
    EXPECT_THAT(refusal_of({pointer.begin(), pointer.end()}, name), HasSubstr("a Git LFS pointer"));
  }
}

}  // namespace touchstone::reading_test
