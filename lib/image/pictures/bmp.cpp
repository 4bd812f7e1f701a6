// BMP, with the headers of every version of Windows and OS/2.
#include <bit>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "image/pictures/formats.hpp"
#include "image/pictures/packed_pixels.hpp"

namespace touchstone {
namespace {

constexpr std::uint32_t file_header_bytes = 14;

// The size of the second header tells its version.
constexpr std::uint32_t core_header = 12;  // With 16-bit sides, and no compression.
constexpr std::uint32_t info_header = 40;
constexpr std::uint32_t alpha_header = 56;  // The first that holds a mask for alpha.
constexpr std::uint32_t os2_header = 64;
constexpr std::uint32_t v4_header = 108;

// The values of the compression field.
constexpr std::uint32_t plain = 0;
constexpr std::uint32_t runs_of_8_bits = 1;
constexpr std::uint32_t runs_of_4_bits = 2;
constexpr std::uint32_t masked = 3;
constexpr std::uint32_t masked_with_alpha = 6;

class BmpDecoder final : public PictureDecoder {
 public:
  explicit BmpDecoder(std::span<const std::uint8_t> file)
      : file_{"BMP", file}, start_(file_.number(10, 4)), version_(file_.number(14, 4)) {
    if (version_ < core_header || version_ > 124) {
      throw Error(
          fmt::format("corrupt BMP: expected a header of 12 to 124 bytes, found {}", version_));
    }
    if (start_ < file_header_bytes + version_)
      throw Error("corrupt BMP: its pixels start in its header");
    const bool core = version_ == core_header;
    const auto width = static_cast<std::int32_t>(core ? file_.number(18, 2) : field(18));
    const auto height = static_cast<std::int32_t>(core ? file_.number(20, 2) : field(22));
    packed_.size = stated_size(width, std::abs(std::int64_t{height}));
    packed_.bottom_up = height > 0;
    packed_.bits = file_.number(core ? 24 : 28, 2);
    compression_ = field(30);
    check_kind();
    if (packed_.bits <= 8) {
      find_palette();
    } else {
      find_masks();
    }
    if (has_runs() || width <= 0 || height == 0) return;
    packed_.pitch = (packed_.row_bytes() + 3) / 4 * 4;
    packed_.bytes = file_.range("pixels", start_,
                                packed_.pitch * (packed_.size.height - 1) + packed_.row_bytes());
  }

  [[nodiscard]] PartHeader header() const override { return {packed_.size}; }

  Raster read(const ReadRequest& request) override {
    if (std::ranges::any_of(packed_.masks, [](auto mask) { return std::popcount(mask) > 8; })) {
      std::vector<Rgba16> pixels(packed_.size.area());
      unpack(packed_, pixels);
      return {channels_of<std::uint16_t>(pixels)};
    }
    std::vector<std::uint8_t> indices;
    if (has_runs()) {
      indices = expand_runs();
      packed_.bytes = indices;
      packed_.bits = 8;
      packed_.pitch = packed_.size.width;
    }
    const std::span<Rgba8> pixels = request.canvas();
    unpack(packed_, pixels);
    if (compression_ == plain) make_opaque_if_all_clear(pixels);
    return {};
  }

 private:
  // The four bytes at `offset` in the file, or 0 if this version's header ends before them.
  [[nodiscard]] std::uint32_t field(std::size_t offset) const {
    return offset + 4 <= file_header_bytes + version_ ? file_.number(offset, 4) : 0;
  }

  [[nodiscard]] bool has_runs() const {
    return compression_ == runs_of_8_bits || compression_ == runs_of_4_bits;
  }

  void check_kind() const {
    const unsigned bits = packed_.bits;
    const bool has_masks =
        (compression_ == masked || compression_ == masked_with_alpha) && version_ != os2_header;
    if ((compression_ == plain && (bits == 24 || (std::has_single_bit(bits) && bits <= 32))) ||
        (compression_ == runs_of_8_bits && bits == 8) ||
        (compression_ == runs_of_4_bits && bits == 4) ||
        (has_masks && (bits == 16 || bits == 24 || bits == 32))) {
      return;
    }
    const bool embedded = (compression_ == 4 || compression_ == 5) && version_ != os2_header;
    throw Error(embedded ? "unsupported BMP: found an embedded JPEG or PNG"
                         : fmt::format("unsupported BMP: found compression {} at {} bits a pixel",
                                       compression_, bits));
  }

  void find_palette() {
    const unsigned entry_bytes = version_ == core_header ? 3 : 4;
    const std::uint32_t offset = file_header_bytes + version_;
    const std::uint32_t most = 1U << packed_.bits;
    if (start_ == offset) {  // Some writers give the palette's place as that of the pixels.
      start_ += entry_bytes * (field(46) == 0 ? most : std::min(field(46), most));
    }
    // Writers misstate the count either way, so it is what fits before the pixels.
    const std::size_t count = std::min(most, (start_ - offset) / entry_bytes);
    if (count == 0) throw Error("corrupt BMP: expected a palette before its pixels");
    packed_.palette =
        read_palette(file_.range("palette", offset, count * entry_bytes), entry_bytes, bgr_masks);
  }

  void find_masks() {
    if (compression_ == plain) {
      packed_.masks = packed_.bits == 16   ? bgr555_masks
                      : packed_.bits == 24 ? bgr_masks
                                           : bgra_masks;
      return;
    }
    const bool has_alpha = version_ >= alpha_header || compression_ == masked_with_alpha;
    for (std::size_t i = 0; i < (has_alpha ? 4 : 3); ++i) {
      // A mask may name bits that a pixel does not have, as that of alpha often does.
      const std::uint32_t mask =
          file_.number(file_header_bytes + info_header + 4 * i, 4) & ~0U >> (32 - packed_.bits);
      const int bits = std::popcount(mask);
      if (mask != 0 &&
          (bits > 16 || std::countr_zero(mask) + bits + std::countl_zero(mask) != 32)) {
        throw Error(fmt::format(
            "unsupported BMP: expected masks of up to 16 adjacent bits, found {:#x}", mask));
      }
      packed_.masks[i] = mask;
    }
    if (packed_.masks == ChannelMasks{}) throw Error("corrupt BMP: all its masks are 0");
  }

  // A byte for each pixel's index. Those that the runs skip are 0.
  [[nodiscard]] std::vector<std::uint8_t> expand_runs() const {
    const std::size_t width = packed_.size.width;
    const std::size_t height = packed_.size.height;
    const bool nibbles = compression_ == runs_of_4_bits;
    std::vector<std::uint8_t> indices(width * height);
    std::size_t at = start_;
    std::size_t x = 0;
    std::size_t y = 0;
    const auto take = [&](std::size_t length) {
      return file_.range("runs", std::exchange(at, at + length), length);
    };
    // Adds the i-th pixel of a run. Some writers encode the padding of a row too.
    const auto put = [&](std::uint8_t byte, std::size_t i) {
      if (x < width) indices[y * width + x] = !nibbles ? byte : i % 2 == 0 ? byte >> 4 : byte & 15;
      ++x;
    };
    while (y + 1 < height || (y + 1 == height && x < width)) {
      const auto code = take(2);
      if (code[0] > 0) {
        for (std::size_t i = 0; i < code[0]; ++i) put(code[1], i);
      } else if (code[1] == 0) {  // The end of a row.
        x = 0;
        ++y;
      } else if (code[1] == 1) {  // The end of the picture.
        break;
      } else if (code[1] == 2) {  // A jump.
        const auto by = take(2);
        x += by[0];
        y += by[1];
      } else {  // Pixels one by one, padded to 16 bits.
        const auto bytes = take(nibbles ? (code[1] + 1) / 2 : code[1]);
        for (std::size_t i = 0; i < code[1]; ++i) put(bytes[nibbles ? i / 2 : i], i);
        at += bytes.size() % 2;
      }
      if (x > width + 32) throw Error(fmt::format("corrupt BMP: a run overshoots row {}", y));
    }
    return indices;
  }

  FileBytes file_;
  std::uint32_t start_;  // Of the pixels.
  std::uint32_t version_;
  std::uint32_t compression_ = plain;
  PackedPixels packed_{"BMP"};
};

// Other programs see alpha only if the header has a mask for it.
std::vector<std::uint8_t> encode_bmp(const PixelsToSave& picture) {
  const std::uint32_t version = picture.opaque ? info_header : v4_header;
  const std::uint32_t start = file_header_bytes + version;
  std::vector<std::uint8_t> file(start);
  append_rows(file, picture, 4);
  const auto set = [&](std::size_t offset, auto value) {
    std::memcpy(&file[offset], &value, sizeof value);
  };
  constexpr std::int32_t pixels_per_meter = 2835;
  set(0, std::array{'B', 'M'});
  set(2, static_cast<std::uint32_t>(file.size()));
  set(10, std::array{start, version});
  set(18, picture.size);
  set(26, std::array<std::uint16_t, 2>{1, picture.opaque ? std::uint16_t{24} : std::uint16_t{32}});
  set(30, picture.opaque ? plain : masked);
  set(34, static_cast<std::uint32_t>(file.size() - start));
  set(38, std::array{pixels_per_meter, pixels_per_meter});
  if (!picture.opaque) {
    set(54, bgra_masks);
    set(70, std::array{'B', 'G', 'R', 's'});  // The color space sRGB.
  }
  return file;
}

}  // namespace

const PictureCodec& bmp_codec() {
  static constexpr PictureCodec codec{open_with<BmpDecoder>, encode_bmp};
  return codec;
}

}  // namespace touchstone
