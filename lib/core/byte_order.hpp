// Numbers from a machine of the other byte order.
#pragma once

#include <bit>
#include <cstdint>

namespace touchstone {

constexpr std::uint32_t with_bytes_reversed(std::uint32_t word) {
  return std::rotl(word & 0xFF00FF00U, 8) | std::rotr(word & 0x00FF00FFU, 8);
}

}  // namespace touchstone
