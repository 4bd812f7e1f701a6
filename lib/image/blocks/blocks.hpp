// Whole levels to and from blocks. Blocks that reach past an edge repeat its texels.
#pragma once

#include <vector>

#include "image/blocks/bc7.hpp"
#include "touchstone/compressed.hpp"

namespace touchstone {

class ThreadPool;

/// Throws Error if a level has the wrong length.
std::vector<Image> decode_levels(const BlockChain& chain, ThreadPool* pool = nullptr);

BlockChain encode_bc7(std::span<const Image> levels, bc7::ErrorMeasure measure,
                      ThreadPool* pool = nullptr);
/// These two keep red and green.
BlockChain encode_bc5(std::span<const Image16> levels, ThreadPool* pool = nullptr);
BlockChain encode_rg16(std::span<const Image16> levels);
/// One level of BC1, BC2 or BC3, quickly.
Buffer<std::uint8_t> encode_s3tc(BlockFormat format, const Image& level);

/// Seven times the value of a 3-bit index in BC3's alpha and BC5, if `first` > `second`.
constexpr int ramp_sevenths(int first, int second, int index) {
  const int share = index == 0 ? 0 : (index == 1 ? 7 : index - 1);
  return first * (7 - share) + second * share;
}

}  // namespace touchstone
