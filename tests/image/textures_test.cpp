// Mip chains, maps, batches and the cache.
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

#include <cmath>

#include "containers.hpp"
#include "core/files.hpp"
#include "image/textures/texture_cache.hpp"
#include "image/textures/texture_chains.hpp"
#include "pictures.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone::textures_test {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

PictureFile png(const Image& image) { return {"a.png", encode_png(image)}; }

Rgba8 last_texel(const TextureRef& texture) { return texture->levels().back().at(0, 0); }

TEST(Mips, WorkedValues) {
  const auto color = [](const Image& image) {
    return last_texel(Texture::create(image, Mips::linear_light));
  };
  const Image black_and_white = row_of({opaque_black, opaque_white});
  EXPECT_EQ(color(black_and_white), (Rgba8{188, 188, 188, 255}));
  EXPECT_EQ(last_texel(load_set({.orm = png(black_and_white)}).material),
            (Rgba8{128, 128, 128, 255}));
  EXPECT_EQ(color(row_of<Rgba8>({{200, 100, 50, 255}, {0, 255, 0, 51}})),
            (Rgba8{184, 143, 45, 153}));
  EXPECT_EQ(color(row_of<Rgba8>({{0, 0, 0, 0}, {255, 0, 0, 0}})), (Rgba8{188, 0, 0, 0}));

  const PictureSource narrow(
      "a", *png(row_of<Rgba8>({{204, 128, 230, 9}, {51, 128, 230, 9}})).bytes, {});
  const Image16 mean = std::get<std::vector<Image16>>(normal_chain(narrow, {})).back();
  EXPECT_EQ(to_8_bits({mean}).at(0, 0), (Rgba8{128, 128, 255, 204}));
}

TEST(Mips, SixteenBitNormalsKeepTheirBits) {
  // A 2x1 PNG of (52428, 32768, 58982) and (32768, 32768, 65535).
  const Bytes file{0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A, 0x00, 0x00, 0x00, 0x0D, 0x49,
                   0x48, 0x44, 0x52, 0x00, 0x00, 0x00, 0x02, 0x00, 0x00, 0x00, 0x01, 0x10, 0x02,
                   0x00, 0x00, 0x00, 0x2B, 0xD0, 0x34, 0x9E, 0x00, 0x00, 0x00, 0x15, 0x49, 0x44,
                   0x41, 0x54, 0x78, 0x9C, 0x63, 0x38, 0x73, 0xA6, 0x81, 0xE1, 0x59, 0x5A, 0x03,
                   0x43, 0x03, 0xC3, 0xFF, 0xFF, 0x00, 0x29, 0x58, 0x06, 0x63, 0xB4, 0xF7, 0x08,
                   0xB0, 0x00, 0x00, 0x00, 0x00, 0x49, 0x45, 0x4E, 0x44, 0xAE, 0x42, 0x60, 0x82};
  EXPECT_EQ(std::get<std::vector<Image16>>(normal_chain({"a", file, {}}, {})).back().at(0, 0),
            (Rgba16{43130, 32768, 63853, 62172}));
  const TextureRef normal = load_set({.normal = PictureFile{"a", file}}).normal;
  EXPECT_EQ(normal->blocks()->format, BlockFormat::rg16);
  EXPECT_EQ(number_at<std::uint32_t>(normal->blocks()->levels[1].span(), 0), 43130 | 32768U << 16);
}

TEST(Mips, LinearLightFollowsTheCurve) {
  const auto decode = [](double c) {
    return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4);
  };
  const auto encode = [](double c) {
    return c <= 0.0031308 ? c * 12.92 : 1.055 * std::pow(c, 1 / 2.4) - 0.055;
  };
  const Image picture = noise({129, 65});
  const Image level = Texture::create(picture, Mips::linear_light)->levels()[1];
  for (int i = 0; i < 64 * 32; ++i) {
    double light = 0;
    double weight = 0;
    for (int corner = 0; corner < 4; ++corner) {
      const Rgba8 texel = picture.at(i % 64 * 2 + corner % 2, i / 64 * 2 + corner / 2);
      light += decode(texel.g / 255.0) * texel.a;
      weight += texel.a;
    }
    ASSERT_NEAR(level.pixels()[i].g, 255 * encode(light / weight), 0.5001) << i;
  }
}

TEST(Maps, AreFoundByNameInTheOrderOfFormats) {
  const TemporaryFolder folder;
  for (const char* name : {"a.v2.png", "a.v2.dds", "a.v2_normal.dds", "a.v2_normal.ktx2",
                           "a.v2_orm.PNG", "b.tga", "b_emissive.tga"}) {
    write_file(folder / name, "");
  }
  const TextureFiles found = find_texture_files(folder / "a.v2");
  EXPECT_EQ(found.color->path, folder / "a.v2.dds");
  EXPECT_EQ(found.normal->path, folder / "a.v2_normal.ktx2");
  EXPECT_EQ(found.orm->path, folder / "a.v2_orm.PNG");
  EXPECT_FALSE(found.emissive);
  EXPECT_EQ(find_texture_files(folder / "a.v2.png").color->path, folder / "a.v2.png");
  EXPECT_EQ(find_texture_files(folder / "b.tga").emissive->path, folder / "b_emissive.tga");
  EXPECT_THAT(error_of([&] { find_texture_files(folder / "c"); }), HasSubstr("c: found no such"));
}

TEST(Maps, ChannelsArePackedAndStretched) {
  const auto flat = [](Rgba8 color) { return png(Image({1, 1}, color)); };
  EXPECT_EQ(last_texel(load_set({.roughness = flat({7, 8, 9, 10})}).material),
            (Rgba8{255, 7, 0, 255}));
  EXPECT_EQ(last_texel(load_set({.orm = flat({1, 2, 3, 4}), .metallic = flat({})}).material),
            (Rgba8{1, 2, 3, 255}));
  const TextureSet set =
      load_set({.metal_roughness = png(Image({4, 1}, {1, 2, 3, 4})),
                .occlusion = png(row_of<Rgba8>({{0, 9, 9, 9}, {200, 9, 9, 9}}))});
  EXPECT_TRUE(same_pixels(
      row_of<Rgba8>({{0, 2, 3, 255}, {50, 2, 3, 255}, {150, 2, 3, 255}, {200, 2, 3, 255}}),
      set.material->levels()[0]));
}

TEST(Maps, TheMaterialHoldsTheMeanNormalsLength) {
  const PictureFile normal = png(row_of<Rgba8>({{204, 128, 230, 255}, {51, 128, 230, 255}}));
  const TextureSet set = load_set({.normal = normal, .orm = png(Image({2, 1}))});
  EXPECT_EQ(set.material->levels()[0].at(1, 0).a, 255);
  EXPECT_EQ(last_texel(set.material).a, 204);
}

TEST(Maps, AMisfitIsDroppedWithAWarning) {
  TextureFiles files{.color = png(noise({4, 4})),
                     .normal = PictureFile{"n", dds_file("DXT5", {4, 4}, 3, Bytes(48))},
                     .emissive = PictureFile{"e", dds_file("DXT5", {4, 4}, 2, Bytes(32))},
                     .orm = png(noise({2, 2})),
                     .maps_must_fit = true};
  const TextureSet set = load_set(files);
  EXPECT_TRUE(set.color && !set.normal && !set.emissive && !set.material);
  EXPECT_THAT(set.warnings, ElementsAre(HasSubstr("a.png: expected the picture's 4x4, found 2x2"),
                                        HasSubstr("n: expected BC5"),
                                        HasSubstr("e: expected the picture's 3 levels, found 2")));
  files.maps_must_fit = false;
  EXPECT_THAT(load_set(files).warnings, ElementsAre(HasSubstr("n: expected BC5")));
}

TEST(Textures, TheSizeLimitDropsTheFinestLevels) {
  const Image picture = noise({16, 6});
  const TextureOptions limit{.size_limit = 7};
  const TextureRef whole = Texture::create(picture);
  const TextureSet set =
      load_set({.color = png(picture), .normal = png(picture), .orm = png(picture)}, limit);
  EXPECT_TRUE(std::ranges::equal(set.color->levels(), whole->levels().subspan(2)));
  EXPECT_EQ(set.normal->size(), (Size{4, 1}));
  EXPECT_EQ(set.material->size(), (Size{4, 1}));
  EXPECT_THAT(load_set({.color = png(picture), .mips = Mips::none}, limit).color->levels().size(),
              1);

  const auto blocks = [&](int levels) {
    const PictureFile file{"a", dds_file("ATI2", {8, 8}, levels, random_bytes(80))};
    return load_set({.color = file, .normal = file}, limit);
  };
  EXPECT_EQ(blocks(2).color->blocks()->size, (Size{4, 4}));
  EXPECT_EQ(blocks(1).color->size(), (Size{4, 4}));
  EXPECT_EQ(blocks(1).normal->size(), (Size{4, 4}));
}

TEST(Textures, ABatchSharesWhatItRepeatsAndHasOneBudget) {
  const TextureFiles first{.color = png(noise({2, 2}, 1))};
  const std::array batch{first, TextureFiles{.color = png(noise({2, 2}, 2))}, TextureFiles{},
                         first};
  const std::vector<TextureSet> sets = load_textures(batch, {.limits = {.texel_bytes = 40}});
  EXPECT_EQ(sets[0].color, sets[3].color);
  EXPECT_EQ(sets[1].color->levels()[0], noise({2, 2}, 2));
  EXPECT_EQ(sets[2].color, nullptr);
  EXPECT_THAT(error_of([&] { load_textures(batch, {.limits = {.texel_bytes = 39}}); }),
              HasSubstr("`texel_bytes`"));
}

TEST(Textures, ThreadCountNeverChangesATexel) {
  const PictureFile file = png(noise({700, 500}));
  for (const TextureFiles& files : {TextureFiles{.emissive = file}, TextureFiles{.normal = file}}) {
    const auto levels = [&](int threads) {
      const TextureSet set = load_set(files, {.threads = threads});
      const auto chain = (set.normal ? set.normal : set.emissive)->levels();
      return std::vector(chain.begin(), chain.end());
    };
    EXPECT_TRUE(levels(1) == levels(7));
  }
}

class TextureCache : public testing::Test {
 protected:
  [[nodiscard]] std::vector<Image> levels(const TextureOptions& given) const {
    const TextureSet set = load_set(files, given);
    std::vector<Image> all;
    for (const TextureRef& texture : {set.color, set.normal, set.material, set.emissive}) {
      all.insert(all.end(), texture->levels().begin(), texture->levels().end());
    }
    return all;
  }
  [[nodiscard]] std::vector<Image> uncached(int size_limit = max_side) const {
    return levels({.size_limit = size_limit, .compress = true, .cache_folder = ""});
  }
  [[nodiscard]] fs::path entry() const { return *fs::directory_iterator(folder.path()); }

  TemporaryFolder folder;
  TextureOptions options{.compress = true, .cache_folder = folder.path()};
  TextureFiles files{.color = png(noise({10, 6}, 1)),
                     .normal = png(noise({10, 6}, 2)),
                     .emissive = png(noise({10, 6}, 3)),
                     .orm = png(noise({10, 6}, 4))};
};

TEST_F(TextureCache, TheSecondLoadReadsWhatTheFirstStored) {
  const TextureSet set = load_set(files, options);
  EXPECT_EQ(set.color->blocks()->format, BlockFormat::bc7);
  EXPECT_EQ(set.normal->blocks()->format, BlockFormat::bc5);
  const std::string text = contents_of(entry());
  Bytes file(text.begin(), text.end());
  EXPECT_EQ(text.substr(0, 4), "TSTX");
  EXPECT_EQ(number_at<std::uint64_t>(file, 32), 4 * (4 + 4 * 12 + 96 + 32 + 16 + 16));

  file.at(40 + 4 + 12) = 0;  // The first block's mode, of which there is none.
  write_file(entry(), with(file, 24, XXH3_64bits(&file[40], file.size() - 40)));
  EXPECT_EQ(load_set(files, options).color->levels()[0].at(0, 0), Rgba8{});
  EXPECT_EQ(XXH3_64bits("abcd", 4), 0x6497a96f53a89890);
}

TEST_F(TextureCache, ADamagedFileIsReplaced) {
  const std::vector<Image> expected = levels(options);
  EXPECT_EQ(expected, uncached());
  const std::string good = contents_of(entry());
  for (const std::size_t place : {0, 4, 8, 24, 32, 39, 40, 100, 700}) {
    std::string flipped = good;
    flipped.at(place) ^= 1;
    for (const std::string& bad : {flipped, good.substr(0, place), good + "x"}) {
      write_file(entry(), bad);
      EXPECT_EQ(levels(options), expected) << place;
      EXPECT_EQ(contents_of(entry()), good) << place;
    }
  }
}

TEST_F(TextureCache, APayloadThatMakesNoSenseIsAMiss) {
  const Bytes good = write_chains({*load_set(files, options).color->blocks()});
  EXPECT_TRUE(read_chains(good));
  for (const Bytes& bad : {with(good, 0, ~0U), with(good, 4, -1), with(good, 8, 9),
                           with(good, 12, 99), joined(good, {0})}) {
    EXPECT_FALSE(read_chains(bad));
  }
}

TEST_F(TextureCache, AStaleFileIsNotUsed) {
  const std::vector<Image> before = levels(options);
  files.orm = png(noise({10, 6}, 5));
  EXPECT_NE(uncached(), before);
  EXPECT_EQ(levels(options), uncached());
  files.mips = Mips::linear_light;
  EXPECT_EQ(levels(options), uncached());
  options.size_limit = 5;
  EXPECT_EQ(levels(options), uncached(5));
}

TEST_F(TextureCache, APictureKeepsAFileForEachOfItsChains) {
  load_set(files, options);
  files.mips = Mips::none;
  load_set(files, options);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
}

TEST_F(TextureCache, AnUnwritableFolderOnlyWarns) {
  write_file(folder / "file", "");
  options.cache_folder = folder / "file/cache";
  EXPECT_EQ(levels(options), uncached());
  EXPECT_THAT(load_set(files, options).warnings, ElementsAre(HasSubstr("cache was not updated")));
}

TEST_F(TextureCache, TwoProcessesMayFillItAtOnce) {
  const pid_t child = ::fork();
  ASSERT_GE(child, 0);
  bool right = true;
  for (int round = 0; round < 20; ++round) {
    options.size_limit =
        (round + (child == 0 ? 1 : 0)) % 2 == 0 ? 5 : 10;  // Each undoes the other.
    right = right && levels(options) == uncached(options.size_limit);
  }
  if (child == 0) std::_Exit(right ? 0 : 1);
  int status = -1;
  ::waitpid(child, &status, 0);
  EXPECT_TRUE(right);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

}  // namespace touchstone::textures_test
