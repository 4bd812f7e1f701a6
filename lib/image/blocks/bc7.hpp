// The layout of BC7 blocks, as the Khronos Data Format Specification defines it.
#pragma once

#include <array>
#include <cstdint>

#include "image/samples.hpp"

namespace touchstone {

/// Four rows of four texels, each R, G, B and A.
using BlockTexels = std::array<std::array<std::uint8_t, 4>, 16>;

}  // namespace touchstone

namespace touchstone::bc7 {

using Bytes = std::array<std::uint8_t, 16>;

/// The extra, lowest bit of an endpoint, which all its channels share.
enum class LowBits : std::uint8_t { none, per_subset, per_endpoint };

struct Mode {
  int subsets;
  int partition_bits;
  int rotation_bits;
  int selector_bits;
  int color_bits;
  int alpha_bits;  ///< Without any, the block is opaque.
  LowBits low_bits;
  int index_bits;
  int second_index_bits;  ///< With any, color and alpha have an index each.
};

inline constexpr std::array<Mode, 8> modes{{
    {3, 4, 0, 0, 4, 0, LowBits::per_endpoint, 3, 0},
    {2, 6, 0, 0, 6, 0, LowBits::per_subset, 3, 0},
    {3, 6, 0, 0, 5, 0, LowBits::none, 2, 0},
    {2, 6, 0, 0, 7, 0, LowBits::per_endpoint, 2, 0},
    {1, 0, 2, 1, 5, 6, LowBits::none, 2, 3},
    {1, 0, 2, 0, 7, 8, LowBits::none, 2, 2},
    {1, 0, 0, 0, 7, 7, LowBits::per_endpoint, 4, 0},
    {2, 6, 0, 0, 5, 5, LowBits::per_endpoint, 2, 0},
}};

struct Endpoint {
  std::array<std::uint8_t, 4> fields{};
  std::uint8_t low_bit = 0;
};

using Indices = std::array<std::uint8_t, 16>;

/// The fields of a block.
struct Block {
  int mode = 0;
  std::uint8_t partition = 0;
  std::uint8_t rotation = 0;  ///< 1, 2 or 3 swaps alpha with red, green or blue.
  std::uint8_t selector = 0;  ///< 1 gives the second indices to color, and the first to alpha.
  std::array<std::array<Endpoint, 2>, 3> endpoints{};  ///< By subset.
  Indices indices{};
  Indices second_indices{};
};

/// The 8-bit value of one of an endpoint's channels.
constexpr int channel_value(const Mode& mode, const Endpoint& endpoint, int channel) {
  const int bits = channel == 3 ? mode.alpha_bits : mode.color_bits;
  if (bits == 0) return 255;
  if (mode.low_bits == LowBits::none) return replicated(endpoint.fields[channel], bits);
  return replicated(endpoint.fields[channel] << 1 | endpoint.low_bit, bits + 1);
}

/// The second endpoint's share, in 64ths, for each index of 2, 3 or 4 bits.
inline constexpr std::array<std::array<std::uint8_t, 16>, 5> weights{
    {{},
     {},
     {0, 21, 43, 64},
     {0, 9, 18, 27, 37, 46, 55, 64},
     {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64}}};

template <typename Value>
constexpr Value mix(Value first, Value second, Value weight) {
  return (first * (64 - weight) + second * weight + 32) >> 6;
}

/// Bit i is the subset of texel i.
extern const std::array<std::uint16_t, 64> two_subset_partitions;

/// The texel of a subset whose index is stored without its top bit, which must be 0.
int anchor(const Block& block, int subset);

Bytes pack(Block block);
BlockTexels decode(const Bytes& bytes);

/// Which channels' errors count for most.
enum class ErrorMeasure : std::uint8_t { perceptual, linear };

/// A block of one color is exact, and one that is wholly opaque or clear stays so.
Bytes encode(const BlockTexels& texels, ErrorMeasure measure);

}  // namespace touchstone::bc7
