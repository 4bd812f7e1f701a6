// What has to be read from a file's own header, because OpenImageIO does not tell it.
#pragma once

#include <cstdint>
#include <span>

namespace touchstone {

/// Whether the header leaves it open that a pixel's fourth byte is only padding.
bool bmp_may_pad(std::span<const std::uint8_t> file);
bool tga_may_pad(std::span<const std::uint8_t> file);

/// Each takes a file that OpenImageIO has opened, and throws Error if it would misread that file
/// without a word.
void check_tiff(std::span<const std::uint8_t> file);
void check_tga(std::span<const std::uint8_t> file);

}  // namespace touchstone
