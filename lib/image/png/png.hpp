// Reading PNG.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "touchstone/image_io.hpp"

namespace touchstone {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";

/// The size that the header gives. Throws Error if the file is too short to hold such a picture.
Size measure_png(std::span<const std::uint8_t> file);

/// These are for a file that measure_png accepted. Of an animation, only the first is decoded.
int count_png_frames(std::span<const std::uint8_t> file);
Picture decode_png(std::span<const std::uint8_t> file);

}  // namespace touchstone
