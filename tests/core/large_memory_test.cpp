#include "core/large_memory.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

namespace touchstone::large_memory_test {

TEST(LargeMemory, BlocksThatAreUsedAgainNeverOverlapLiveOnes) {
  struct Block {
    LargeArray<std::uint8_t> memory;
    std::size_t size = 0;
    std::uint8_t mark = 0;
  };
  std::mt19937 random(1);
  std::vector<Block> blocks(6);
  for (int turn = 1; turn < 60; ++turn) {
    Block& block = blocks[random() % blocks.size()];
    // A smaller block could lie between its ends.
    const std::span<const std::uint8_t> old(block.memory.get(), block.size);
    for (std::size_t at = 0; at < old.size(); at += 4096) ASSERT_EQ(old[at], block.mark) << turn;
    ASSERT_TRUE(old.empty() || old.back() == block.mark) << turn;
    block.memory.reset();
    block.size = (1 + random() % 6) * (std::size_t{1} << 20) + random() % 3;
    block.memory = make_large_array<std::uint8_t>(block.size);
    block.mark = static_cast<std::uint8_t>(turn);
    std::fill_n(block.memory.get(), block.size, block.mark);
  }
}

}  // namespace touchstone::large_memory_test
