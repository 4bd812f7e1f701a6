// The samples of a TIFF's current page, whatever their type and however they are laid out.
#pragma once

#include "image/pictures/codec.hpp"
#include "modules/tiff/tiff_file.hpp"

namespace touchstone {

/// As the page is shown: its orientation may exchange the sides.
Size shown_size(const TiffFile& file);

/// Each channel's samples, the right way up. Unsigned integers of up to 16 bits fill the range of 8
/// or 16; other integers become doubles that are 1 at their largest. Throws Error for a negative
/// integer.
std::vector<ChannelSamples> read_samples(TiffFile& file);

/// The same for a page with a palette, whose first channel becomes red, green and blue.
std::vector<ChannelSamples> read_indexed(TiffFile& file);

/// The same for a page of YCbCr, which libtiff turns into red, green and blue.
std::vector<ChannelSamples> read_ycbcr(TiffFile& file);

}  // namespace touchstone
