#include "image/picture_parts.hpp"

#include <utility>

#include "core/float_environment.hpp"
#include "core/naming_file.hpp"
#include "core/size_check.hpp"
#include "image/pictures/formats.hpp"
#include "image/pictures/raster.hpp"

namespace touchstone {

Part read_part(Decoder& decoder, bool extra_channels) {
  const Size size = decoder.header().size;
  check_size("picture size", size);
  Image image;
  const auto canvas = [&] { return (image = Image::uninitialized(size)).pixels(); };
  Raster raster = decoder.read({canvas, extra_channels});
  Picture picture = raster.channels.empty() ? Picture{std::move(image)} : picture_of(raster, size);
  return {decoder.header(), std::move(picture), std::move(raster)};
}

std::optional<Part> PartReader::next() {
  const FloatEnvironment environment;
  const PictureFormat* format = source_.format();
  if (format == nullptr) return next_level();
  return naming_file(source_.name(),
                     [&] { return format->guarded([&] { return next_of(*format); }); });
}

std::optional<Part> PartReader::next_of(const PictureFormat& format) {
  if (decoder_ && !decoder_->next()) return std::nullopt;
  if (!decoder_) decoder_ = format.codec().open(source_.bytes());
  return read_part(*decoder_, true);
}

std::optional<Part> PartReader::next_level() {
  const std::size_t level = levels_read_;
  if (level == source_.chain_length().value_or(1)) return std::nullopt;
  ++levels_read_;
  Part part{.picture = source_.picture(level)};
  part.header = {.size = part.picture.size(),
                 .name = level > 0 ? fmt::format("level {}", level) : "",
                 .auxiliary = level > 0};
  return part;
}

}  // namespace touchstone
