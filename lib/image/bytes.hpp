// Little-endian numbers in files.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace touchstone {

static_assert(std::endian::native == std::endian::little);

/// The caller has checked that it lies in `bytes`.
template <typename Number>
Number number_at(std::span<const std::uint8_t> bytes, std::size_t offset) {
  Number number;
  std::memcpy(&number, &bytes[offset], sizeof number);
  return number;
}

template <typename Number>
void append_number(std::vector<std::uint8_t>& bytes, Number number) {
  bytes.resize(bytes.size() + sizeof number);
  std::memcpy(&bytes[bytes.size() - sizeof number], &number, sizeof number);
}

}  // namespace touchstone
