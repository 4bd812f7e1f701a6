// Orders what is drawn back to front.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/large_memory.hpp"
#include "core/thread_pool.hpp"

namespace touchstone::pipeline {

/// A run of indices. It is small, since a sort moves it several times.
struct SortItem {
  std::uint32_t rank;    ///< The least is drawn first.
  std::uint32_t source;  ///< Whose indices they are, by the caller's numbering.
  std::uint32_t first;
  std::uint32_t count;
};

/// Kept from frame to frame, for its memory.
class Sorter {
 public:
  /// Room for `count` items, not initialized, in place of any earlier ones.
  std::span<SortItem> start(std::size_t count);

  /// Those items by rank. Ties keep their order.
  std::span<SortItem> sort(ThreadPool& pool);

 private:
  LargeArray<SortItem> memory_;  // The items, and then as much again to sort into.
  std::size_t capacity_ = 0;
  std::size_t count_ = 0;
};

}  // namespace touchstone::pipeline
