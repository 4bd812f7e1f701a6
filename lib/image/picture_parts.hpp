// Everything that a picture's file holds, one part at a time.
#pragma once

#include <memory>
#include <optional>

#include "image/picture_source.hpp"
#include "image/pictures/codec.hpp"

namespace touchstone {

struct PicturePart {
  PartHeader header{};
  Picture picture{};
  /// The channels that `picture` was made from. There are none if it is all that the part holds.
  Raster raster{};
};

/// Decodes the part that `decoder` is at.
PicturePart read_part(PictureDecoder& decoder, bool extra_channels);

class PartReader {
 public:
  /// `source` must outlive it.
  explicit PartReader(const PictureSource& source) : source_(source) {}

  /// Nothing after the last. Throws Error, starting with the file's name, if the part is damaged or
  /// if the file holds something that no part would show.
  std::optional<PicturePart> next();

 private:
  std::optional<PicturePart> next_of(const PictureFormat& format);
  [[nodiscard]] std::optional<PicturePart> next_of(const Container& container) const;

  const PictureSource& source_;
  std::unique_ptr<PictureDecoder> decoder_;
  std::size_t parts_read_ = 0;
};

}  // namespace touchstone
