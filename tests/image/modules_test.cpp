// A picture format's module is loaded only for a file of that format.
#include <gmock/gmock.h>

#include "pictures.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone::modules_test {

TEST(PictureModules, BuiltInFormatsLoadNone) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A fresh process, whatever ran before.
  const auto work = [] {
    for (const char* name : {"a.png", "a.bmp", "a.tga"}) {
      const TemporaryFolder folder;
      save_image(folder / name, noise({4, 4}));
      load_texture(folder / name);
    }
    const std::string loaded = contents_of("/proc/self/maps");
    const auto has = [&](const char* name) { return loaded.find(name) != std::string::npos; };
    std::_Exit(has("libjpeg") || has("libwebp") || has("libtiff") || has("OpenEXR") ? 1 : 0);
  };
  EXPECT_EXIT(work(), testing::ExitedWithCode(0), "");
}

#if TOUCHSTONE_PICTURE_MODULES

TEST(PictureModules, PublishedFilesEqualTheirPngs) {
  SKIP_WITHOUT_SHARED_DATA();
  const auto load = [](const std::string& name) {
    return load_picture(shared_path("data/images/" + name));
  };
  for (const auto& [file, png] : {std::pair{"200x32_rgba_tl_raw.tga", "200x32_rgba.png"},
                                  {"200x32_rgb_bl_rle.tga", "200x32_rgb.png"},
                                  {"rgb24.bmp", "rgb24.png"}}) {
    EXPECT_TRUE(same_pixels(to_8_bits(load(png)), to_8_bits(load(file)))) << file;
  }
  EXPECT_EQ(load("hopper.jpg").size(), (Size{128, 128}));
  EXPECT_EQ(std::get<Image16>(load("flower-rgb-contig-16.tif").samples).size(), (Size{73, 43}));
  EXPECT_THAT(contents_of("/proc/self/maps"), testing::HasSubstr("libtiff"));
}

#else

TEST(PictureModules, ABuildWithoutThemNamesTheSwitch) {
  const std::array<std::uint8_t, 3> jpeg{0xFF, 0xD8, 0xFF};
  EXPECT_THAT(error_of([&] { decode_picture(jpeg, "a"); }),
              testing::ContainsRegex("-DTOUCHSTONE_(PICTURE_MODULES|OPENIMAGEIO)=ON"));
}

#endif

}  // namespace touchstone::modules_test
