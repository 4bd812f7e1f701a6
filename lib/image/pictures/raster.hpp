// Makes a picture of a file's channels.
#pragma once

#include "image/pictures/codec.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone {

/// The sample as a number that is 1 at its full value.
template <typename Sample>
double unit_value(Sample sample) {
  return static_cast<double>(sample) / full_value<Sample>;
}

/// A missing color is 0, and a missing alpha is opaque. Inks become colors, and alpha is divided
/// out. The channels are all integers of one width, or all floating-point.
Picture picture_of(const Raster& raster, Size size);

/// R, G, B and A, as floats if the picture has those.
std::vector<PictureChannel> channels_of(const Picture& picture);

}  // namespace touchstone
