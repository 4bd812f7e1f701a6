// Decodes version 1 of meshopt's attribute streams, which KHR_meshopt_compression added and
// Debian 12's library lacks.
//
// An element is a row of 32-bit words, each stored as its change from the element before. A block
// of elements holds a plane for each byte of those changes. The stream's tail has the words that
// the first element changes from, and then a byte for each that says how its changes apply.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <stdexcept>

#include "modules/mesh_codecs/codecs.hpp"

namespace touchstone {
namespace {

using Bytes = std::span<const std::uint8_t>;

constexpr std::size_t group_length = 16;
constexpr std::size_t longest_block = 256;

using Plane = std::array<std::uint8_t, longest_block>;

Bytes take(Bytes& rest, std::size_t length) {
  if (length > rest.size()) throw std::runtime_error(damaged_meshopt);
  const Bytes taken = rest.first(length);
  rest = rest.subspan(length);
  return taken;
}

// Four numbers of two bits share a byte, the first lowest.
unsigned two_bits(Bytes packed, std::size_t i) { return packed[i / 4] >> i % 4 * 2 & 3; }

// A field of under 8 bits that is all ones stands for a byte that follows the group.
void read_group(Bytes& rest, unsigned bits, std::uint8_t* group) {
  if (bits == 0) return;
  const Bytes fields = take(rest, group_length * bits / 8);
  const unsigned ones = (1U << bits) - 1;
  for (unsigned i = 0; i < group_length; ++i) {
    // Single bits fill a byte from the bottom, and wider fields from the top.
    const unsigned shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
    const auto field = static_cast<std::uint8_t>(fields[i * bits / 8] >> shift & ones);
    group[i] = bits < 8 && field == ones ? take(rest, 1).front() : field;
  }
}

// The packings 0 and 1 give each group a choice among four widths.
Plane read_plane(Bytes& rest, unsigned packing, std::size_t length) {
  constexpr unsigned all_zero = 2;
  constexpr unsigned unpacked = 3;
  constexpr std::array<unsigned, 5> widths{0, 1, 2, 4, 8};
  Plane plane{};
  if (packing == unpacked) {
    std::ranges::copy(take(rest, length), plane.begin());
  } else if (packing != all_zero) {
    const std::size_t groups = (length + group_length - 1) / group_length;
    const Bytes choices = take(rest, (groups + 3) / 4);
    for (std::size_t i = 0; i < groups; ++i) {
      read_group(rest, widths[packing + two_bits(choices, i)], &plane[i * group_length]);
    }
  }
  return plane;
}

// Adds each field of `bits`, whose lowest bit in `change` is its sign.
template <int bits>
std::uint32_t add_fields(std::uint32_t word, std::uint32_t change) {
  constexpr std::uint32_t ones = (1U << bits) - 1;
  std::uint32_t sums = 0;
  for (int at = 0; at < 32; at += bits) {
    const std::uint32_t field = change >> at & ones;
    sums |= (((word >> at) + (field % 2 == 0 ? field / 2 : ~(field / 2))) & ones) << at;
  }
  return sums;
}

std::uint32_t changed(std::uint32_t word, std::uint32_t change, std::uint8_t method) {
  if (method % 4 == 0) return add_fields<8>(word, change);
  if (method % 4 == 1) return add_fields<16>(word, change);
  if (method % 4 == 2) return word ^ std::rotr(change, method / 16);
  throw std::runtime_error(damaged_meshopt);
}

}  // namespace

void decode_meshopt_version_1(const MeshoptStream& stream, std::span<std::uint8_t> elements) {
  const std::size_t stride = stream.stride;
  const std::size_t words = stride / 4;
  Bytes tail = stream.bytes.subspan(1);
  // The tail is padded in front to 24 bytes. A stream too short for it makes this length wrap.
  Bytes rest = take(tail, tail.size() - std::max<std::size_t>(stride + words, 24));
  const Bytes methods = tail.last(words);
  std::vector<std::uint32_t> latest(words);
  std::memcpy(latest.data(), tail.last(stride + words).data(), stride);

  const std::size_t block = std::min(8192 / stride / group_length * group_length, longest_block);
  for (std::size_t first = 0; first < stream.count; first += block) {
    const std::size_t length = std::min(block, stream.count - first);
    const Bytes packings = take(rest, words);
    for (std::size_t word = 0; word < words; ++word) {
      std::array<std::uint32_t, longest_block> changes{};
      for (std::size_t byte = 0; byte < 4; ++byte) {
        const Plane plane = read_plane(rest, two_bits(packings, 4 * word + byte), length);
        for (std::size_t i = 0; i < length; ++i) changes[i] |= std::uint32_t{plane[i]} << 8 * byte;
      }
      for (std::size_t i = 0; i < length; ++i) {
        latest[word] = changed(latest[word], changes[i], methods[word]);
        std::memcpy(&elements[(first + i) * stride + 4 * word], &latest[word], 4);
      }
    }
  }
  if (!rest.empty()) throw std::runtime_error(damaged_meshopt);
}

}  // namespace touchstone
