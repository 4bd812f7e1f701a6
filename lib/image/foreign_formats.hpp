// JPEG, TGA, BMP, TIFF and EXR, through the OpenImageIO module.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "touchstone/image_io.hpp"

namespace touchstone {

struct ForeignFormat;

/// Null if it is none of them. Neither loads the module. Extensions are like ".jpg".
const ForeignFormat* foreign_format_of(std::span<const std::uint8_t> file,
                                       std::string_view extension);
const ForeignFormat* foreign_format_named(std::string_view extension);

Size measure_foreign(const ForeignFormat& format, std::span<const std::uint8_t> file);
Picture decode_foreign(const ForeignFormat& format, std::span<const std::uint8_t> file);

std::vector<std::uint8_t> encode_foreign(const ForeignFormat& format, const Image& image);
std::vector<std::uint8_t> encode_exr(const DepthImage& depth);

}  // namespace touchstone
