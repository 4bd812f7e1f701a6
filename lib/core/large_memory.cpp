#include "core/large_memory.hpp"

#include <array>
#include <atomic>
#include <new>

#include "core/platform/process.hpp"

namespace touchstone {
namespace {

using platform::huge_page;

constexpr std::size_t largest_spare = 9 * huge_page;

/// The last blocks that were freed. A program that streams a texture asks for the same sizes again
/// and again, and would spend most of its time on the system's clearing of fresh pages.
std::array<std::atomic<void*>, 4>& spares() {
  static std::array<std::atomic<void*>, 4> blocks{};
  return blocks;
}

void keep_or_free(void* memory) {
  for (std::atomic<void*>& spare : spares()) {
    void* none = nullptr;
    if (spare.compare_exchange_strong(none, memory)) return;
  }
  platform::free_block(memory);
}

/// If none fits, all are freed, so that they add nothing to the peak.
void* take_spare(std::size_t bytes) {
  std::array<void*, 4> others{};
  void* found = nullptr;
  for (std::size_t i = 0; i < others.size() && found == nullptr; ++i) {
    void* const block = spares()[i].exchange(nullptr);
    const std::size_t size = platform::block_size(block);
    (size >= bytes && size < bytes + huge_page ? found : others[i]) = block;
  }
  for (void* const block : others) {
    if (found == nullptr) {
      platform::free_block(block);
    } else if (block != nullptr) {
      keep_or_free(block);
    }
  }
  return found;
}

}  // namespace

void* allocate_large(std::size_t bytes) {
  // Clearing a huge page costs less than faulting in a quarter of it.
  if (bytes % huge_page > huge_page / 4 && bytes > huge_page / 2)
    bytes += huge_page - bytes % huge_page;
  void* memory = bytes >= huge_page ? take_spare(bytes) : nullptr;
  if (memory == nullptr) memory = platform::allocate_block(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void free_large(void* memory) {
  const std::size_t size = platform::block_size(memory);
  if (size >= huge_page && size <= largest_spare) {
    keep_or_free(memory);
  } else {
    platform::free_block(memory);
  }
}

}  // namespace touchstone
