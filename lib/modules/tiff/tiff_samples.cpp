#include "modules/tiff/tiff_samples.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace touchstone {
namespace {

Size stored_size(const TiffFile& file) {
  return stated_size(file.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                     file.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH));
}

// Where each stored pixel goes in the picture that is shown.
class Placement {
 public:
  explicit Placement(const TiffFile& file) : size_(stored_size(file)) {
    // 1 to 4 start at the top left, top right, bottom right and bottom left. 5 to 8 are the same
    // four with rows stored as columns.
    const int orientation = file.tag<std::uint16_t>(TIFFTAG_ORIENTATION, 1) - 1;
    const int corner = orientation % 4;
    const bool transposed = orientation >= 4;
    if (transposed) std::swap(size_.width, size_.height);
    const std::ptrdiff_t width = size_.width;
    const bool from_right = corner == 1 || corner == 2;
    const bool from_bottom = corner >= 2;
    origin_ = (from_right ? width - 1 : 0) + (from_bottom ? (size_.height - 1) * width : 0);
    x_step_ = from_right ? -1 : 1;
    y_step_ = from_bottom ? -width : width;
    if (transposed) std::swap(x_step_, y_step_);
  }

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] std::size_t index(std::ptrdiff_t x, std::ptrdiff_t y) const {
    return origin_ + x * x_step_ + y * y_step_;
  }

 private:
  Size size_;
  std::ptrdiff_t origin_ = 0;
  std::ptrdiff_t x_step_ = 1;
  std::ptrdiff_t y_step_ = 0;
};

// The i-th number of a row. libtiff has put those of whole bytes in this machine's order; others
// are packed from the top bit down.
std::uint64_t number_in(const std::uint8_t* row, std::size_t i, unsigned bits) {
  std::uint64_t number = 0;
  if (bits % 8 == 0) {
    std::memcpy(&number, row + i * (bits / 8), bits / 8);
    return number;
  }
  const std::size_t end = (i + 1) * bits;
  for (std::size_t byte = i * bits / 8; byte < (end + 7) / 8; ++byte)
    number = number << 8 | row[byte];
  return number >> (-end % 8) & ((std::uint64_t{1} << bits) - 1);
}

// A sign, 5 bits of exponent and 10 of fraction.
float half_float(std::uint32_t number) {
  const std::uint32_t fraction = number & 0x3FF;
  const int exponent = static_cast<int>(number >> 10 & 31);
  const auto whole = static_cast<float>(exponent == 0 ? fraction : fraction | 0x400);
  const float magnitude = exponent == 31 ? std::bit_cast<float>(0x7F800000 | fraction << 13)
                                         : std::ldexp(whole, std::max(exponent, 1) - 25);  // Exact.
  return number >> 15 != 0 ? -magnitude : magnitude;
}

// A block is a strip or a tile. It holds every channel, or one if they are in separate planes.
struct Blocks {
  explicit Blocks(const TiffFile& file) : tiled(TIFFIsTiled(file.get()) != 0) {
    const Size page = stored_size(file);
    const std::uint32_t rows = file.tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP, page.height);
    size = tiled ? stated_size(file.tag<std::uint32_t>(TIFFTAG_TILEWIDTH),
                               file.tag<std::uint32_t>(TIFFTAG_TILELENGTH))
                 : stated_size(page.width, std::min<std::uint32_t>(rows, page.height));
    pitch = tiled ? TIFFTileRowSize64(file.get()) : TIFFScanlineSize64(file.get());
    file.check(size.area() > 0 && pitch > 0);
    if (std::max(size.width, size.height) > max_side) {
      throw Error(fmt::format("unsupported TIFF: found tiles of {}x{}", size.width, size.height));
    }
    check_memory({1, size.height}, pitch);
  }

  // Decodes the first `rows` of the block whose top left is (x, y).
  void read(TiffFile& file, int x, int y, std::uint16_t plane, int rows, std::uint8_t* to) const {
    TIFF* tiff = file.get();
    const auto length = static_cast<tmsize_t>(pitch * (tiled ? size.height : rows));
    file.decode([&] {
      return length ==
             (tiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, plane), to, length)
                    : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, plane), to, length));
    });
  }

  bool tiled;
  Size size;
  std::size_t pitch;
};

// `sample_in(row, i)` gives the i-th sample of a block's row.
template <typename SampleIn>
std::vector<ChannelSamples> read_blocks(TiffFile& file, SampleIn sample_in) {
  using Plane = std::vector<decltype(sample_in(nullptr, 0))>;
  const Size page = stored_size(file);
  const Placement placement(file);
  const Blocks blocks(file);
  const std::size_t channels = file.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  const bool separate = file.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  const std::size_t together = separate ? 1 : channels;
  check_memory(page, channels * sizeof(typename Plane::value_type));
  file.check(blocks.pitch * 8 >=
             blocks.size.width * together * file.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1));

  std::vector<ChannelSamples> planes(channels, Plane());
  std::vector<std::uint8_t> block(blocks.pitch * blocks.size.height);
  const auto read_block = [&](std::size_t first, int left, int top) {
    const int columns = std::min(blocks.size.width, page.width - left);
    const int rows = std::min(blocks.size.height, page.height - top);
    blocks.read(file, left, top, static_cast<std::uint16_t>(first), rows, block.data());
    for (std::size_t channel = 0; channel < together; ++channel) {
      Plane& plane = std::get<Plane>(planes[first + channel]);
      plane.resize(page.area());
      for (int y = 0; y < rows; ++y) {
        const std::uint8_t* row = &block[y * blocks.pitch];
        auto* const samples = plane.data();
        for (int x = 0; x < columns; ++x) {
          samples[placement.index(left + x, top + y)] = sample_in(row, x * together + channel);
        }
      }
    }
  };
  for (std::size_t first = 0; first < channels; first += together) {
    for (int top = 0; top < page.height; top += blocks.size.height) {
      for (int left = 0; left < page.width; left += blocks.size.width) read_block(first, left, top);
    }
  }
  return planes;
}

template <typename Sample>
std::vector<ChannelSamples> read_as_stored(TiffFile& file) {
  return read_blocks(file, [](const std::uint8_t* row, std::size_t i) {
    Sample sample;
    std::memcpy(&sample, row + i * sizeof sample, sizeof sample);
    return sample;
  });
}

template <typename Sample>
std::vector<ChannelSamples> read_unsigned(TiffFile& file, unsigned bits) {
  file.check(bits > 0);
  if (bits == 8 * sizeof(Sample)) return read_as_stored<Sample>(file);
  return read_blocks(file, [=](const std::uint8_t* row, std::size_t i) {
    return static_cast<Sample>(number_in(row, i, bits) * full_value<Sample> / ((1U << bits) - 1));
  });
}

using ColorMaps = std::array<std::span<const std::uint16_t>, 3>;

// `scale` takes an entry to 16 bits.
template <typename Sample>
std::vector<ChannelSamples> read_through(TiffFile& file, unsigned bits, const ColorMaps& maps,
                                         unsigned scale) {
  std::vector<ChannelSamples> planes = read_unsigned<Sample>(file, bits);
  const std::vector<Sample> indices = std::get<std::vector<Sample>>(std::move(planes.front()));
  planes.insert(planes.begin(), 2, ChannelSamples());
  const std::uint32_t last = (1U << bits) - 1;
  for (std::size_t channel = 0; channel < maps.size(); ++channel) {
    std::vector<Sample> colors(indices.size());
    std::ranges::transform(indices, colors.begin(), [&](std::uint32_t widened) {
      const std::uint32_t index = (widened * last + full_value<Sample> / 2) / full_value<Sample>;
      return static_cast<Sample>(maps[channel][index] * scale >> (16 - 8 * sizeof(Sample)));
    });
    planes[channel] = std::move(colors);
  }
  return planes;
}

}  // namespace

Size shown_size(const TiffFile& file) { return Placement(file).size(); }

std::vector<ChannelSamples> read_samples(TiffFile& file) {
  const unsigned bits = file.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
  const unsigned format = file.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  const bool is_unsigned = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID;
  const bool is_float = format == SAMPLEFORMAT_IEEEFP;
  // Inks are multiplied together, so they must not be rounded first.
  const bool fits_8_bits = file.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_SEPARATED ||
                           std::has_single_bit(bits);
  if (is_unsigned && bits <= 8 && fits_8_bits) return read_unsigned<std::uint8_t>(file, bits);
  if (is_unsigned && bits <= 16) return read_unsigned<std::uint16_t>(file, bits);
  if (is_float && bits == 32) return read_as_stored<float>(file);
  if (is_float && bits == 64) return read_as_stored<double>(file);
  if (is_float && bits == 16) {
    return read_blocks(file, [=](const std::uint8_t* row, std::size_t i) {
      return half_float(static_cast<std::uint32_t>(number_in(row, i, bits)));
    });
  }
  if ((is_unsigned || format == SAMPLEFORMAT_INT) && bits > 1 && bits <= 32) {
    const std::uint64_t largest = (std::uint64_t{1} << (is_unsigned ? bits : bits - 1)) - 1;
    return read_blocks(file, [=](const std::uint8_t* row, std::size_t i) {
      const std::uint64_t number = number_in(row, i, bits);
      // Programs disagree on whether these are darker than black, or the brighter half.
      if (number > largest) throw Error("unsupported TIFF: found negative integers");
      return static_cast<double>(number) / static_cast<double>(largest);
    });
  }
  const bool is_complex = format >= SAMPLEFORMAT_COMPLEXINT;
  throw Error(fmt::format("unsupported TIFF: found {} of {} bits",
                          is_complex ? "complex numbers"
                          : is_float ? "floats"
                                     : "integers",
                          bits));
}

std::vector<ChannelSamples> read_indexed(TiffFile& file) {
  const unsigned bits = file.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
  if (file.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP) {
    throw Error("unsupported TIFF: found floats as palette indices");
  }
  std::array<const std::uint16_t*, 3> starts{};
  if (bits > 16 ||
      TIFFGetField(file.get(), TIFFTAG_COLORMAP, starts.data(), &starts[1], &starts[2]) != 1) {
    throw Error(fmt::format("corrupt TIFF: expected a palette for its indices of {} bits", bits));
  }
  ColorMaps maps;
  std::ranges::transform(starts, maps.begin(),
                         [&](const auto* start) { return std::span(start, 1U << bits); });
  const auto every_entry = [&](auto holds) {
    return std::ranges::all_of(maps, [&](auto map) { return std::ranges::all_of(map, holds); });
  };
  // Entries have 16 bits, but most writers put 8 in them: in the low byte, the high one, or both.
  const bool low = every_entry([](unsigned entry) { return entry < 256; });
  const bool high =
      every_entry([](unsigned entry) { return entry % 256 == 0 || entry % 257 == 0; });
  const unsigned scale = low ? 257 : 1;
  return bits <= 8 && (low || high) ? read_through<std::uint8_t>(file, bits, maps, scale)
                                    : read_through<std::uint16_t>(file, bits, maps, scale);
}

std::vector<ChannelSamples> read_ycbcr(TiffFile& file) {
  if (file.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) > 3) {
    throw Error("unsupported TIFF: found alpha or other channels beside YCbCr");
  }
  std::array<char, 1024> why_not{};
  if (TIFFRGBAImageOK(file.get(), why_not.data()) == 0) {
    throw Error(fmt::format("unsupported TIFF: {}", why_not.data()));
  }
  const Size page = stored_size(file);
  const Placement placement(file);
  std::vector<std::uint32_t> pixels(placement.size().area());
  // Asking for the file's own orientation leaves the rows as they are stored.
  const int as_stored = file.tag<std::uint16_t>(TIFFTAG_ORIENTATION, 1);
  file.decode([&] {
    return TIFFReadRGBAImageOriented(file.get(), page.width, page.height, pixels.data(), as_stored,
                                     1) != 0;
  });
  std::vector<ChannelSamples> planes;
  for (const int shift : {0, 8, 16}) {
    std::vector<std::uint8_t> plane(pixels.size());
    const std::uint32_t* next = pixels.data();
    for (int y = 0; y < page.height; ++y) {
      for (int x = 0; x < page.width; ++x) {
        plane[placement.index(x, y)] = static_cast<std::uint8_t>(*next++ >> shift);
      }
    }
    planes.emplace_back(std::move(plane));
  }
  return planes;
}

}  // namespace touchstone
