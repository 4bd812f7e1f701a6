// Names a file's contents.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace touchstone {

/// XXH3-64, as 16 hexadecimal digits.
std::string content_hash(std::span<const std::uint8_t> bytes);

}  // namespace touchstone
