#include "image/picture_parts.hpp"

#include <bit>
#include <utility>

#include "core/float_environment.hpp"
#include "core/naming_file.hpp"
#include "core/size_check.hpp"
#include "image/pictures/formats.hpp"
#include "image/pictures/raster.hpp"
#include "image/png/png.hpp"

namespace touchstone {

namespace {

// None, unless dividing by alpha or a swizzle may have lost something.
Raster stored_channels(Container container, std::size_t level) {
  const auto swizzle = std::exchange(container.arrangement.swizzle, Arrangement().swizzle);
  const bool premultiplied = std::exchange(container.arrangement.premultiplied, false);
  const bool swizzled = swizzle != Arrangement().swizzle;
  if (!premultiplied && !swizzled) return {};
  Raster raster{channels_of(read_picture(container, level)), premultiplied};
  for (PictureChannel& channel : raster.channels) {
    if (swizzled)
      channel.name += " before the swizzle " + std::string(swizzle.begin(), swizzle.end());
  }
  return raster;
}

}  // namespace

PicturePart read_part(PictureDecoder& decoder, bool extra_channels) {
  const Size size = decoder.header().size;
  check_size("picture size", size);
  Image image;
  const auto canvas = [&] { return (image = Image::uninitialized(size)).pixels(); };
  Raster raster = decoder.read({canvas, extra_channels});
  Picture picture = raster.channels.empty() ? Picture{std::move(image)} : picture_of(raster, size);
  return {decoder.header(), std::move(picture), std::move(raster)};
}

std::optional<PicturePart> PartReader::next() {
  const FloatEnvironment environment;
  std::optional<PicturePart> part =
      naming_file(source_.name(), [&]() -> std::optional<PicturePart> {
        if (const PictureFormat* format = source_.format()) {
          return format->guarded([&] { return next_of(*format); });
        }
        if (const auto& container = source_.container()) return next_of(*container);
        if (parts_read_ > 0) return std::nullopt;
        if (const int frames = count_png_frames(source_.bytes()); frames > 1) {
          throw Error(fmt::format("unsupported PNG: found an animation of {} frames", frames));
        }
        return PicturePart{{source_.size()}, source_.picture()};
      });
  ++parts_read_;
  return part;
}

std::optional<PicturePart> PartReader::next_of(const PictureFormat& format) {
  if (decoder_ && !decoder_->next()) return std::nullopt;
  if (!decoder_) decoder_ = format.codec().open(source_.bytes());
  return read_part(*decoder_, true);
}

std::optional<PicturePart> PartReader::next_of(const Container& container) const {
  const std::size_t level = parts_read_;
  if (level >= container.levels.size()) return std::nullopt;
  const auto* masked = std::get_if<MaskedFormat>(&container.format);
  if (masked != nullptr &&
      std::ranges::any_of(masked->masks, [](auto mask) { return std::popcount(mask) > 16; })) {
    throw Error("unsupported DDS: found a channel of over 16 bits");
  }
  Picture picture = read_picture(container, level);
  const PartHeader header{.size = picture.size(),
                          .name = level > 0 ? fmt::format("level {}", level) : "",
                          .auxiliary = level > 0};
  return PicturePart{header, std::move(picture), stored_channels(container, level)};
}

}  // namespace touchstone
