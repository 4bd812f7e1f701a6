#include "image/blocks/bc7.hpp"

#include <bit>
#include <utility>

#include "core/small_vector.hpp"
#include "core/wide.hpp"

namespace touchstone::bc7 {

const std::array<std::uint16_t, 64> two_subset_partitions{
    0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80,
    0xE800, 0xFFE8, 0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310,
    0x3100, 0x8CCE, 0x088C, 0x3110, 0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C, 0xAAAA,
    0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696, 0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC,
    0x6996, 0xC33C, 0x9966, 0x0660, 0x0272, 0x04E4, 0x4E40, 0x2720, 0xC936, 0x936C, 0x39C6,
    0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22};

namespace {

// Bits 2i and 2i + 1 are the subset of texel i.
constexpr std::array<std::uint32_t, 64> three_subset_partitions{
    0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
    0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
    0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
    0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
    0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
    0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
    0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
    0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254};

// By partition: the anchor of the second subset of two, then of the second and third of three.
constexpr std::array<std::array<std::uint8_t, 64>, 3> anchors{{
    {15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2,  8, 2, 2, 8,
     8,  15, 2,  8,  2,  2,  8,  8,  2,  2,  15, 15, 6,  8,  2,  8,  15, 15, 2, 8, 2, 2,
     2,  15, 15, 6,  6,  2,  6,  8,  15, 15, 2,  2,  15, 15, 15, 15, 15, 2,  2, 15},
    {3,  3,  15, 15, 8, 3,  15, 15, 8,  8,  6, 6,  6, 5,  3, 3,  3,  3,  8,  15, 3,  3,
     6,  10, 5,  8,  8, 6,  8,  5,  15, 15, 8, 15, 3, 5,  6, 10, 8,  15, 15, 3,  15, 5,
     15, 15, 15, 15, 3, 15, 5,  5,  5,  8,  5, 10, 5, 10, 8, 13, 15, 12, 3,  3},
    {15, 8, 8, 3,  15, 15, 3,  8,  15, 15, 15, 15, 15, 15, 15, 8,  15, 8,  15, 3,  15, 8,
     15, 8, 3, 15, 6,  10, 15, 15, 10, 8,  15, 3,  15, 10, 10, 8,  9,  10, 6,  15, 8,  15,
     3,  6, 6, 8,  15, 3,  15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 3,  15, 15, 8},
}};

std::size_t subset_of(const Mode& mode, int partition, int texel) {
  if (mode.subsets == 1) return 0;
  if (mode.subsets == 2) return two_subset_partitions[partition] >> texel & 1;
  return three_subset_partitions[partition] >> 2 * texel & 3;
}

// Calls transfer(field, bits) for what follows the mode, in the order that it is stored. Reading
// and writing share it.
template <typename Transfer>
void for_each_field(const Mode& mode, Block& block, Transfer transfer) {
  transfer(block.partition, mode.partition_bits);
  transfer(block.rotation, mode.rotation_bits);
  transfer(block.selector, mode.selector_bits);
  const auto subsets = std::span(block.endpoints).first(mode.subsets);
  for (int channel = 0; channel < 4; ++channel) {
    for (auto& pair : subsets) {
      for (Endpoint& endpoint : pair) {
        transfer(endpoint.fields[channel], channel == 3 ? mode.alpha_bits : mode.color_bits);
      }
    }
  }
  unsigned anchor_mask = 0;
  for (int subset = 0; subset < mode.subsets; ++subset) {
    auto& [first, second] = subsets[subset];
    if (mode.low_bits != LowBits::none) transfer(first.low_bit, 1);
    if (mode.low_bits == LowBits::per_subset) second.low_bit = first.low_bit;
    if (mode.low_bits == LowBits::per_endpoint) transfer(second.low_bit, 1);
    anchor_mask |= 1U << anchor(block, subset);
  }
  const auto transfer_indices = [&](Indices& indices, int bits) {
    for (int i = 0; i < 16; ++i)
      transfer(indices[i], bits - static_cast<int>(anchor_mask >> i & 1));
  };
  transfer_indices(block.indices, mode.index_bits);
  if (mode.second_index_bits > 0) transfer_indices(block.second_indices, mode.second_index_bits);
}

// Each mode has its own copy, in which the widths are constants.
template <int number>
[[gnu::flatten]] BlockTexels decode_mode(Wide bits) {
  static constexpr Mode mode = modes[number];
  Block block{.mode = number};
  bits >>= number + 1;
  for_each_field(mode, block, [&](std::uint8_t& field, int width) {
    field = static_cast<std::uint8_t>(bits & ((1U << width) - 1));
    bits >>= width;
  });

  using Channels = SmallVector<std::uint16_t, 4>;
  using Texel = SmallVector<std::uint8_t, 4>;
  std::array<std::array<Channels, 2>, mode.subsets> ends{};
  for (int end = 0; end < 2 * mode.subsets; ++end) {
    for (int channel = 0; channel < 4; ++channel) {
      ends[end / 2][end % 2][channel] = static_cast<std::uint16_t>(
          channel_value(mode, block.endpoints[end / 2][end % 2], channel));
    }
  }

  BlockTexels texels;
  for (int i = 0; i < 16; ++i) {
    std::uint16_t color = weights[mode.index_bits][block.indices[i]];
    std::uint16_t alpha = color;
    if (mode.second_index_bits > 0)
      alpha = weights[mode.second_index_bits][block.second_indices[i]];
    if (block.selector != 0) std::swap(color, alpha);
    const auto& [first, second] = ends[subset_of(mode, block.partition, i)];
    const Channels mixed = mix(first, second, Channels{color, color, color, alpha});
    texels[i] = std::bit_cast<BlockTexels::value_type>(lanewise_cast<Texel>(mixed));
    if (block.rotation != 0) std::swap(texels[i][3], texels[i][block.rotation - 1]);
  }
  return texels;
}

}  // namespace

int anchor(const Block& block, int subset) {
  return subset == 0 ? 0 : anchors[modes[block.mode].subsets + subset - 3][block.partition];
}

Bytes pack(Block block) {
  Wide bits = Wide{1} << block.mode;
  int position = block.mode + 1;
  for_each_field(modes[block.mode], block, [&](std::uint8_t field, int width) {
    if (width > 0) bits |= Wide{field} << position;
    position += width;
  });
  return std::bit_cast<Bytes>(bits);
}

BlockTexels decode(const Bytes& bytes) {
  static constexpr std::array decoders{decode_mode<0>, decode_mode<1>, decode_mode<2>,
                                       decode_mode<3>, decode_mode<4>, decode_mode<5>,
                                       decode_mode<6>, decode_mode<7>};
  if (bytes[0] == 0) return {};  // The reserved mode is transparent black.
  return decoders[std::countr_zero(bytes[0])](std::bit_cast<Wide>(bytes));
}

}  // namespace touchstone::bc7
