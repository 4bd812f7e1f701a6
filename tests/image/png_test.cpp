#include <gmock/gmock.h>

#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <iterator>
#include <sstream>

#include "image/png/png.hpp"
#include "image/png/png_filters.hpp"
#include "pictures.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone::png_test {

using testing::HasSubstr;
using testing::StartsWith;

std::vector<int> samples_of(const Picture& picture) {
  std::vector<int> samples;
  const auto append = [&](const auto& image) {
    for (const auto p : image.pixels()) samples.insert(samples.end(), {p.r, p.g, p.b, p.a});
  };
  std::visit(append, picture.samples);
  return samples;
}

TEST(Png, TheSuiteLoadsAsItsPublishedSamples) {
  SKIP_WITHOUT_SHARED_DATA();
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(shared_path("data/png/expected"))) {
    std::string list = contents_of(entry.path());
    std::ranges::replace(list, ',', ' ');
    std::istringstream numbers(list.substr(1));
    const std::vector<int> expected(std::istream_iterator<int>(numbers), {});
    const auto name = entry.path().filename().replace_extension(".png");
    EXPECT_EQ(samples_of(load_picture(shared_path("data/png" / name))), expected) << name;
    ++files;
  }
  EXPECT_EQ(files, 97);
}

TEST(Png, SavingKeepsEverySampleAndTheText) {
  const PngText text{{"Rules", "1"}, {"Empty", ""}};
  for (const PngEffort effort : {PngEffort::fast, PngEffort::small}) {
    for (const Size size : {Size{1, 1}, {2, 3}, {1, 9}, {8, 6}, {17, 13}, {37, 41}}) {
      for (const Image& image : {noise(size), opaque(noise(size)), Image(size, {9, 8, 7, 0})}) {
        const Picture picture = decode_picture(encode_png(image, {effort, text}), "a.png");
        EXPECT_EQ(picture.text, text);
        EXPECT_TRUE(same_pixels(image, to_8_bits(picture)));
      }
    }
  }
}

TEST(Png, PaethsPredictionIsTheNearestOfThreeSamples) {
  for (int both = 0; both < 256 * 256; ++both) {
    const auto left = static_cast<std::int16_t>(both % 256);
    const auto up = static_cast<std::int16_t>(both / 256);
    for (std::int16_t corner = 0; corner < 256; ++corner) {
      const auto distance = [&](int sample) { return std::abs(left + up - corner - sample); };
      const int nearer = distance(left) <= distance(up) ? left : up;
      const int nearest = distance(nearer) <= distance(corner) ? nearer : corner;
      if (predict<PngFilter::paeth>(Samples{left}, Samples{up}, Samples{corner})[0] != nearest) {
        FAIL() << left << " " << up << " " << corner;
      }
    }
  }
}

// zlib's reader checks each band's codes, and the sum over all of them.
TEST(Png, APictureOfManyBandsIsOneStream) {
  Image image = noise({701, 600});
  for (int y = 100; y < 450; ++y) std::ranges::fill(image.row(y).first(y), Rgba8{1, 2, 3, 255});
  for (const Image& each : {image, opaque(image)}) {
    const std::vector<std::uint8_t> file = encode_png(each);
    std::vector<std::uint8_t> stream;
    for (std::size_t at = png_signature.size(); at < file.size();) {
      const std::size_t length = file[at + 1] << 16 | file[at + 2] << 8 | file[at + 3];
      const auto body = std::span(file).subspan(at + 8, length);
      if (std::memcmp(&file[at + 4], "IDAT", 4) == 0) {
        stream.insert(stream.end(), body.begin(), body.end());
      }
      at += length + 12;
    }
    std::vector<std::uint8_t> rows(std::size_t{600} * (1 + 4 * 701));
    uLongf size = rows.size();
    EXPECT_EQ(uncompress(rows.data(), &size, stream.data(), stream.size()), Z_OK);
    EXPECT_TRUE(same_pixels(each, to_8_bits(decode_picture(file, "a.png"))));
  }
}

TEST(Png, AnAnimationHasAFrameForEachControlChunkAfterItsPicture) {
  std::vector<std::uint8_t> control{0, 0, 0, 0, 'f', 'c', 'T', 'L'};
  const auto sum = crc32(0, &control[4], 4);
  for (const int shift : {24, 16, 8, 0}) control.push_back(static_cast<std::uint8_t>(sum >> shift));
  std::vector<std::uint8_t> file = encode_png(noise({5, 4}));
  file.insert(file.begin() + 33, control.begin(), control.end());
  EXPECT_EQ(count_png_frames(file), 1);
  file.insert(file.end() - 12, control.begin(), control.end());
  EXPECT_EQ(count_png_frames(file), 2);
  EXPECT_EQ(to_8_bits(decode_picture(file, "a.png")), noise({5, 4}));
}

TEST(Png, SixteenBitsRoundToTheNearestLevel) {
  const Picture picture{Image16({1, 1}, {128, 129, 65406, 65407})};
  EXPECT_EQ(to_8_bits(picture).at(0, 0), (Rgba8{0, 1, 254, 255}));
  EXPECT_EQ(to_16_bits({Image({1, 1}, {0, 1, 128, 255})}).at(0, 0), (Rgba16{0, 257, 32896, 65535}));
}

TEST(Png, EveryTruncationAndEveryDamagedByteIsRefused) {
  const std::vector<std::uint8_t> file = encode_png(noise({5, 4}));
  for (std::size_t i = 0; i < file.size(); ++i) {
    SCOPED_TRACE(i);
    EXPECT_THAT(error_of([&] {
                  decode_picture({file.data(), i}, "a.png");
                }),
                i < 8 ? StartsWith("a.png: ") : StartsWith("a.png: truncated PNG"));
    std::vector<std::uint8_t> damaged = file;
    damaged[i] ^= 1;
    EXPECT_THAT(error_of([&] { decode_picture(damaged, "a.png"); }), StartsWith("a.png: "));
  }
}

TEST(Png, ASizePastTheLimitOrTheFileIsRefused) {
  std::vector<std::uint8_t> file = encode_png(noise({5, 4}));
  EXPECT_THAT(error_of([&] { decode_picture(file, "a.png", {.side = 4}); }), HasSubstr("`side`"));
  file[18] = file[22] = 0x3F;
  EXPECT_THAT(error_of([&] { decode_picture(file, "a.png"); }),
              HasSubstr("cannot hold 16133x16132 pixels"));
}

}  // namespace touchstone::png_test
