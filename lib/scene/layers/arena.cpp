#include "scene/layers/arena.hpp"

#include <mutex>
#include <utility>
#include <vector>

#include "core/large_memory.hpp"

namespace touchstone::pipeline {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t first_block_size = std::size_t{64} << 10;
constexpr std::size_t most_doublings = 9;

struct Block {
  LargeArray<std::byte> bytes;
  std::size_t size = 0;
};

}  // namespace

// What the last frame to die left behind.
struct Arena::Spare {
  std::vector<Block> exchange(std::vector<Block> others) {
    const std::lock_guard lock(mutex);
    return std::exchange(blocks, std::move(others));
  }

  std::mutex mutex;
  std::vector<Block> blocks;
};

struct Arena::Blocks {
  explicit Blocks(const std::shared_ptr<Spare>& spare) : home(spare), list(spare->exchange({})) {}
  Blocks(const Blocks&) = delete;
  Blocks& operator=(const Blocks&) = delete;
  ~Blocks() {
    if (const auto spare = home.lock()) spare->exchange(std::move(list));
  }

  std::weak_ptr<Spare> home;
  std::vector<Block> list;
};

Arena::Arena() : spare_(std::make_shared<Spare>()) {}

void Arena::start_frame() {
  blocks_.reset();
  next_block_ = 0;
  room_ = {};
}

void* Arena::allocate_bytes(std::size_t size) {
  size = (size + cache_line - 1) / cache_line * cache_line;
  if (size > room_.size()) {
    if (!blocks_) blocks_ = std::make_shared<Blocks>(spare_);
    if (next_block_ == blocks_->list.size()) blocks_->list.emplace_back();
    Block& block = blocks_->list[next_block_];
    if (block.size < size) {
      // The margin lets the next frame's slightly larger array fit too.
      const std::size_t wanted =
          std::max(size + size / 8, first_block_size << std::min(next_block_, most_doublings));
      block.bytes = make_large_array<std::byte>(wanted);
      block.size = wanted;
    }
    room_ = {block.bytes.get(), block.size};
    ++next_block_;
  }
  return std::exchange(room_, room_.subspan(size)).data();
}

}  // namespace touchstone::pipeline
