// Lossy formats give the same texels on every machine. CMakeLists.txt runs this again with less
// SIMD, and scripts/same-bytes draws the same files in other builds.
#include <gtest/gtest.h>

#include <map>

#include "core/files.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone::lossy_test {

// The files are sweep.py's source picture. The hashes are FNV-1a, of the RGBA that Pillow 9.4
// reads.
TEST(Lossy, TexelsAreThoseOfTheUsualDecoders) {
  const std::map<std::string, std::uint64_t> hashes{
      {"gray.jpg", 0x721E9158D0EC0C26},        {"inks.jpg", 0x3DA4674406D0B70B},
      {"jpeg.tif", 0x21FA6E55408E791E},        {"lossy.webp", 0xEAD45DA80F4F66BA},
      {"progressive.jpg", 0xEB4D8881033D106E}, {"sampled-1x1.jpg", 0xD7728DDDF3434847},
      {"sampled-1x2.jpg", 0x42D0653546E652A7}, {"sampled-2x1.jpg", 0xF5C2EB8C584699C5},
      {"sampled-2x2.jpg", 0x0B4CE465C54746E6}, {"sampled-4x1.jpg", 0x1DDB110FE3C26F7F}};
  for (const auto& [name, expected] : hashes) {
    const Image image = load_image("tests/pictures/lossy/" + name);
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const std::uint8_t byte : bytes_of(image.pixels())) hash = (hash ^ byte) * 0x100000001B3;
    EXPECT_EQ(hash, expected) << name;
  }
}

}  // namespace touchstone::lossy_test
