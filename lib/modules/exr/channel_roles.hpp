// Which channels of an EXR make its picture.
#pragma once

#include "image/pictures/codec.hpp"

namespace touchstone {

/// Sets the channels' roles by their names. The picture is the first layer that has colors, the
/// unnamed one coming first. With no such layer, it is the first three channels, or one as gray.
/// Throws Error if its colors are stored as chroma.
void assign_roles(std::span<PictureChannel> channels);

}  // namespace touchstone
