// Saving in each format, and reading what is saved once it has been damaged.
#include <gmock/gmock.h>

#include <cmath>

#include "image/pictures.hpp"
#include "pictures/writers.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"

namespace touchstone::saving_test {

using testing::HasSubstr;

constexpr std::array lossless{"a.tga", "a.BMP", "a.tif", "a.exr", "a.webp"};

Bytes saved(const std::string& name, const Image& image) {
  const TemporaryFolder folder;
  save_image(folder / name, image);
  const std::string file = contents_of(folder / name);
  return {file.begin(), file.end()};
}

TEST(Saving, EveryPixelComesBackEvenUnderNoAlpha) {
  for (const char* name : lossless) {
    for (const Image& image :
         {opaque(noise({31, 17})), noise({31, 17}), Image({2, 1}, {1, 2, 3, 0})}) {
      EXPECT_TRUE(same_pixels(image, to_8_bits(decode_picture(saved(name, image), name)))) << name;
    }
    EXPECT_THAT(error_of([&] {
                  decode_picture(saved(name, noise({31, 17})), name, {.side = 30});
                }),
                HasSubstr("`side`"));
  }
  const Image flat({8, 8}, {200, 100, 50, 255});
  EXPECT_TRUE(same_pixels(flat, to_8_bits(decode_picture(saved("a.jpg", flat), "a")), 2));
}

TEST(Saving, ABmpDeclaresItsAlpha) {
  const Bytes file = saved("a.bmp", Image({1, 1}, {1, 2, 3, 4}));
  EXPECT_EQ(Bytes(&file[30], &file[34]), numbers(4, {3}));
  EXPECT_EQ(Bytes(&file[54], &file[70]), numbers(4, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}));
}

TEST(Saving, DepthKeepsItsFloatsAndIsClampedAsAPicture) {
  const TemporaryFolder folder;
  const DepthImage depth = row_of<float>({0.1F, -2, 1000, NAN, INFINITY});
  save_depth(folder / "z.EXR", depth);
  const Picture picture = load_picture(folder / "z.EXR");
  const std::array samples{6554, 0, 65535, 0, 65535};
  for (int x = 0; x < depth.width(); ++x) {
    EXPECT_THAT(picture.floats[x].r, testing::NanSensitiveFloatEq(depth.at(x, 0)));
    EXPECT_EQ(std::get<Image16>(picture.samples).at(x, 0).b, samples[x]);
  }
  EXPECT_THAT(error_of([&] { save_depth(folder / "z.png", depth); }), HasSubstr("extension .exr"));
}

TEST(Damage, AFileThatIsCutShortIsRefusedOrWhole) {
  for (const std::string name : {"a.tga", "a.bmp", "a.tif", "a.exr", "a.webp", "a.jpg"}) {
    Bytes file = saved(name, noise({9, 7}));
    const std::vector<Rgba8> whole = pixels_of(file, name);
    for (file.pop_back(); !file.empty(); file.pop_back()) {
      const std::string refusal = refusal_of(file, name);
      ASSERT_TRUE(refusal.starts_with(name + ": ") || pixels_of(file, name) == whole)
          << name << " of " << file.size() << " bytes";
    }
  }
}

// The sanitizers give this its force.
TEST(Damage, AChangedByteGivesAPictureOrAnErrorThatNamesTheFile) {
  for (const std::string name : {"a.tga", "a.bmp", "a.tif", "a.exr", "a.webp", "a.jpg"}) {
    const Bytes whole = saved(name, noise({5, 3}));
    const Bytes changes = random_bytes(whole.size());
    for (std::size_t i = 0; i < whole.size(); ++i) {
      Bytes file = whole;
      file[i] ^= changes[i];
      const std::string refusal = error_of([&] { decode_picture(file, name, {.side = 256}); });
      ASSERT_THAT(refusal, testing::AnyOf("(no error)", testing::StartsWith(name + ": ")));
    }
  }
}

TEST(Damage, StrayBytesAndAMissingEndMarkerCostAJpegNothing) {
  const Bytes whole = saved("a.jpg", noise({20, 20}));
  Bytes file = whole;
  file.insert(file.end() - 2, 20, 7);
  file.insert(file.begin() + 20, {0, 1, 2});  // After the first segment.
  EXPECT_EQ(pixels_of(file), pixels_of(whole));
  EXPECT_EQ(pixels_of({whole.begin(), whole.end() - 2}), pixels_of(whole));
}

}  // namespace touchstone::saving_test
