// DDS and KTX2.
#include <gmock/gmock.h>

#include "containers.hpp"
#include "core/files.hpp"
#include "pictures.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "touchstone/compressed.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone::formats_test {

using namespace std::string_view_literals;
using testing::HasSubstr;
using testing::StartsWith;

Image shared_image(const std::string& name) { return load_image(shared_path("data/" + name)); }

TEST(Containers, PublishedFilesEqualTheirPngs) {
  SKIP_WITHOUT_SHARED_DATA();
  const auto matches = [](const std::string& name, int levels) {
    return same_pixels(shared_image("compressed/" + name + ".png"),
                       shared_image("compressed/" + name + ".dds"), levels);
  };
  EXPECT_TRUE(matches("dxt1-rgb-4bbp-noalpha_MipMaps-1", 1));  // Their decoder truncates.
  EXPECT_TRUE(matches("dxt5-argb-8bbp-interpolatedalpha_MipMaps-1", 1));
  EXPECT_TRUE(matches("bc5_unorm", 1));
  EXPECT_TRUE(matches("bc7-argb-8bpp_MipMaps-1", 0));
  EXPECT_TRUE(shared_image("compressed/color_grid.png") ==
              shared_image("compressed/color_grid_zstd.ktx2"));
  EXPECT_THAT(error_of([] { shared_image("compressed/Ryfjallet_cubemap_bc7.ktx2"); }),
              HasSubstr("bc7.ktx2: unsupported KTX2: expected a single 2D picture, found a cube"));
}

TEST(Containers, EveryFormatCodeNamesItsBlocks) {
  using enum BlockFormat;
  const Bytes block = random_bytes(16);
  const auto format_of = [](const Bytes& file) { return texture_of(file)->blocks()->format; };
  for (const auto& [code, format] :
       {std::pair{"DXT1", bc1}, {"DXT3", bc2}, {"DXT5", bc3}, {"ATI2", bc5}, {"BC5U", bc5}}) {
    EXPECT_EQ(format_of(dds_file(code, {4, 4}, 0, block)), format) << code;
  }
  for (const auto& [code, format] : {std::pair{70, bc1},
                                     {71, bc1},
                                     {72, bc1},
                                     {73, bc2},
                                     {74, bc2},
                                     {75, bc2},
                                     {76, bc3},
                                     {77, bc3},
                                     {78, bc3},
                                     {82, bc5},
                                     {83, bc5},
                                     {97, bc7},
                                     {98, bc7},
                                     {99, bc7}}) {
    EXPECT_EQ(format_of(dxgi_file(code, {4, 4}, 1, block)), format) << code;
  }
  for (const auto& [code, format] : {std::pair{131, bc1_opaque},
                                     {132, bc1_opaque},
                                     {133, bc1},
                                     {134, bc1},
                                     {135, bc2},
                                     {136, bc2},
                                     {137, bc3},
                                     {138, bc3},
                                     {141, bc5},
                                     {145, bc7},
                                     {146, bc7}}) {
    EXPECT_EQ(format_of(ktx2_file(code, {4, 4}, {Bytes(block_bytes(format))})), format) << code;
  }
}

TEST(Containers, EachUncompressedFormatCodeNamesItsChannels) {
  const Bytes bytes{0x21, 0x43, 0x65, 0x87};
  for (const auto& [code, texel] : {std::pair{27, Rgba8{0x21, 0x43, 0x65, 0x87}},
                                    {49, {0x21, 0x43, 0, 255}},
                                    {61, {0x21, 0, 0, 255}},
                                    {85, {66, 101, 8, 255}},
                                    {86, {132, 206, 8, 0}},
                                    {88, {0x65, 0x43, 0x21, 255}},
                                    {115, {0x33, 0x22, 0x11, 0x44}}}) {
    EXPECT_EQ(decoded(dxgi_file(code, {1, 1}, 1, bytes)).at(0, 0), texel) << code;
  }
  EXPECT_EQ(decoded(dxgi_file(29, {1, 1}, 1, {1, 2, 3, 4})).at(0, 0), (Rgba8{1, 2, 3, 4}));
  EXPECT_EQ(decoded(dxgi_file(87, {1, 1}, 1, {1, 2, 3, 4})).at(0, 0), (Rgba8{3, 2, 1, 4}));
  EXPECT_EQ(decoded(ktx2_file(15, {1, 1}, {{1}})).at(0, 0), (Rgba8{1, 0, 0, 255}));
  EXPECT_EQ(decoded(ktx2_file(16, {1, 1}, {{1, 2}})).at(0, 0), (Rgba8{1, 2, 0, 255}));
  EXPECT_EQ(decoded(ktx2_file(29, {1, 1}, {{1, 2, 3}})).at(0, 0), (Rgba8{1, 2, 3, 255}));
  EXPECT_EQ(decoded(ktx2_file(50, {1, 1}, {{1, 2, 3, 4}})).at(0, 0), (Rgba8{3, 2, 1, 4}));
}

TEST(Containers, OddSizesAndPartialChainsAreKept) {
  const std::vector<Bytes> levels{random_bytes(96, 1), random_bytes(32, 2), random_bytes(16, 3)};
  for (const Bytes& file :
       {dxgi_file(98, {10, 6}, 3, joined(joined(levels[0], levels[1]), levels[2])),
        ktx2_file(145, {10, 6}, levels), ktx2_file(145, {10, 6}, levels, true)}) {
    const TextureRef texture = texture_of(file);
    ASSERT_EQ(texture->levels().size(), 3);
    EXPECT_EQ(texture->levels()[1], decode_blocks(BlockFormat::bc7, {5, 3}, levels[1]));
    EXPECT_THAT(levels[2], testing::ElementsAreArray(texture->blocks()->levels[2].data(), 16));
    EXPECT_EQ(texture->levels()[0].at(9, 5),
              decode_blocks(BlockFormat::bc7, {12, 8}, levels[0]).at(9, 5));
  }
  EXPECT_EQ(texture_of(ktx2_file(37, {4, 4}, {Bytes(64)}))->levels().size(), 3);
  EXPECT_EQ(texture_of(ktx2_file(37, {4, 4}, {Bytes(64), Bytes(16)}))->levels().size(), 2);
}

TEST(Containers, OrientationAndSwizzleAreHonored) {
  const Bytes level = random_bytes(32);
  const Image stored = decode_blocks(BlockFormat::bc7, {5, 3}, level);
  const auto load = [&](std::string_view key) {
    return texture_of(ktx2_file(145, {5, 3}, {level}, false, key));
  };
  EXPECT_EQ(load("KTXorientation\0rd\0"sv)->levels()[0], stored);
  EXPECT_EQ(load("KTXorientation\0ru\0"sv)->levels()[0].at(1, 0), stored.at(1, 2));
  EXPECT_EQ(load("KTXorientation\0ld\0"sv)->levels()[0].at(1, 0), stored.at(3, 0));
  EXPECT_EQ(load("KTXorientation\0ru\0"sv)->blocks(), nullptr);
  const Rgba8 texel = stored.at(0, 0);
  EXPECT_EQ(load("KTXswizzle\0ag01\0"sv)->levels()[0].at(0, 0), (Rgba8{texel.a, texel.g, 0, 255}));
}

TEST(Containers, RefusalsNameTheirCause) {
  const Bytes dds = dxgi_file(98, {4, 4}, 1, Bytes(16));
  const Bytes ktx2 = ktx2_file(145, {4, 4}, {Bytes(16)});
  const std::vector<std::pair<Bytes, std::string>> cases{
      {{}, "found an empty file"},
      {Bytes(200, 'x'), "found a file of another type"},
      {with(dds, 4, 100), "corrupt DDS"},
      {with(ktx2, 40, 18), "corrupt KTX2: expected at most 3 levels for 4x4, found 18"},
      {with(dds, 12, std::array{16384, 16384}),
       "truncated DDS: expected 268435456 bytes of level 0"},
      {with(dds, 16, ~0U), "the limit `side`"},
      {with(dds, 112, 0xFE00), "found a cube map"},
      {with(dds, 112, 0x200000), "found a volume"},
      {with(dds, 136, 4), "found a cube map"},
      {with(dds, 140, 3), "found an array of 3"},
      {with(dds, 128, 95), "found DXGI format 95"},
      {dds_file("YUY2", {4, 4}, 1, Bytes(8)), "found the FourCC YUY2"},
      {with(ktx2, 12, 0), "found Basis Universal"},
      {with(ktx2, 12, 157), "found vkFormat 157"},
      {with(ktx2, 32, 2), "found an array of 2"},
      {with(ktx2, 44, 4), "found scheme 4"},
      {with(ktx2, 20, 8), "corrupt KTX2: expected level 0 to hold 32 bytes, found 16"},
      {with(ktx2, 80, ~0ULL), "truncated KTX2"},
      {with(ktx2, 104, 99), "corrupt KTX2: a key overruns"}};
  for (const auto& [file, cause] : cases) EXPECT_THAT(refusal(file), HasSubstr(cause));
  for (const Bytes& file : {dds, ktx2}) {
    for (auto end = file.begin() + 12; end != file.end(); ++end) {
      EXPECT_THAT(refusal({file.begin(), end}), StartsWith("a: truncated"));
    }
  }
}

TEST(Containers, AZstdLevelMustInflateToExactlyItsSize) {
  const auto claiming_64 = [](std::size_t real) {
    return with(ktx2_file(37, {4, 4}, {Bytes(real)}, true), 96, std::uint64_t{64});
  };
  EXPECT_EQ(refusal(claiming_64(64)), "(no error)");
  EXPECT_THAT(refusal(claiming_64(1 << 20)), HasSubstr("inflate to 64 bytes, found 1048576"));
  EXPECT_THAT(refusal(claiming_64(60)), HasSubstr("does not inflate to its 64 bytes"));
  const Bytes vast = with(with(claiming_64(64), 20, std::array{16384, 16384}), 96, 1 << 30);
  EXPECT_THAT(refusal(vast), HasSubstr("not a zstd stream of 1073741824 bytes"));
}

}  // namespace touchstone::formats_test
