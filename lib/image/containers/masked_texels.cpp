#include "image/containers/masked_texels.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <vector>

namespace touchstone {
namespace {

// Takes one channel from a texel, through a table of every value that its field can hold.
template <typename Sample>
class Channel {
 public:
  Channel(const MaskedFormat& format, std::size_t channel) {
    constexpr std::uint64_t full = std::numeric_limits<Sample>::max();
    const std::uint64_t mask = format.masks[channel];
    if (mask == 0) {
      samples_.push_back(channel == 3 ? full : 0);
      return;
    }
    // Of a field with over 16 bits, the highest 16 count.
    shift_ = std::max(std::countr_zero(mask), static_cast<int>(std::bit_width(mask)) - 16);
    most_ = mask >> shift_;
    for (std::uint64_t field = 0; field <= most_; ++field) {
      std::uint64_t sample = (field * full + most_ / 2) / most_;
      if (channel < format.signed_channels) sample = from_signed(field, most_, full);
      if (channel < format.indexed_channels) sample = format.palette[4 * field + channel];
      samples_.push_back(static_cast<Sample>(sample));
    }
  }

  Sample operator()(std::uint64_t texel) const { return samples_[texel >> shift_ & most_]; }

 private:
  int shift_ = 0;
  std::uint64_t most_ = 0;
  std::vector<Sample> samples_;
};

template <typename Sample>
BasicImage<Rgba<Sample>> unpack(const MaskedFormat& format, Size size,
                                std::span<const std::uint8_t> rows) {
  const Channel<Sample> red(format, 0);
  const Channel<Sample> green(format, 1);
  const Channel<Sample> blue(format, 2);
  const Channel<Sample> alpha(format, 3);
  auto image = BasicImage<Rgba<Sample>>::uninitialized(size);
  const std::size_t pitch = rows.size() / size.height;
  const std::size_t step = format.bytes;
  // Each texel is read as 8 bytes, which this copy of its row has room for.
  std::vector<std::uint8_t> row(size.width * step + sizeof(std::uint64_t));
  for (int y = 0; y < size.height; ++y) {
    std::copy_n(&rows[y * pitch], size.width * step, row.begin());
    const std::uint8_t* next = row.data();
    for (Rgba<Sample>& pixel : image.row(y)) {
      std::uint64_t texel = 0;
      std::memcpy(&texel, next, sizeof texel);
      pixel = {red(texel), green(texel), blue(texel), alpha(texel)};
      next += step;
    }
  }
  return image;
}

}  // namespace

bool MaskedFormat::is_deep() const {
  return std::ranges::any_of(
      masks, [](std::uint64_t mask) { return mask != 0 && mask >> std::countr_zero(mask) > 0xFF; });
}

Image unpack_8_bits(const MaskedFormat& format, Size size, std::span<const std::uint8_t> rows) {
  if (format.masks != MaskedFormat().masks || format.signed_channels > 0 ||
      rows.size() != size.area() * sizeof(Rgba8)) {
    return unpack<std::uint8_t>(format, size, rows);
  }
  Image image = Image::uninitialized(size);
  std::memcpy(image.pixels().data(), rows.data(), rows.size());
  return image;
}

Image16 unpack_16_bits(const MaskedFormat& format, Size size, std::span<const std::uint8_t> rows) {
  return unpack<std::uint16_t>(format, size, rows);
}

}  // namespace touchstone
