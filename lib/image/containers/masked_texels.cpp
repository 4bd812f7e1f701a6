#include "image/containers/masked_texels.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <vector>

#include "image/channel_field.hpp"

namespace touchstone {
namespace {

template <typename Sample>
ChannelField<Sample> field_of(const MaskedFormat& format, std::size_t channel) {
  constexpr Sample full = std::numeric_limits<Sample>::max();
  const auto widen = [&](std::uint64_t field, std::uint64_t most) -> std::uint64_t {
    if (channel < format.indexed_channels) return format.palette[4 * field + channel];
    if (channel < format.signed_channels) return from_signed(field, most, full);
    return (field * full + most / 2) / most;
  };
  return {format.masks[channel], channel == 3 ? full : Sample{0}, widen};
}

template <typename Sample>
BasicImage<Rgba<Sample>> unpack(const MaskedFormat& format, Size size,
                                std::span<const std::uint8_t> rows) {
  const auto red = field_of<Sample>(format, 0);
  const auto green = field_of<Sample>(format, 1);
  const auto blue = field_of<Sample>(format, 2);
  const auto alpha = field_of<Sample>(format, 3);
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
