// Names a file's contents.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace touchstone {

/// XXH3-64, as 16 hexadecimal digits.
std::string content_hash(std::span<const std::uint8_t> bytes);

/// The same for a file, which is read a piece at a time. Throws Error if it cannot be.
std::string file_hash(const std::filesystem::path& file);

}  // namespace touchstone
