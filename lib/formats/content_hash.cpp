#include "formats/content_hash.hpp"

#include <fmt/core.h>
#include <xxhash.h>

namespace touchstone {

std::string content_hash(std::span<const std::uint8_t> bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

}  // namespace touchstone
