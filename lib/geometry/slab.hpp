// Memory for the arrays of draws, without an allocation for each or the clearing of fresh pages.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "touchstone/buffer.hpp"

namespace touchstone::geometry {

/// Gives out blocks of memory, and gives each out again once its last owner has let go of it.
class BlockStore {
 public:
  struct Block {
    std::shared_ptr<void> memory;
    std::size_t bytes = 0;
  };

  /// Uninitialized, and of at least that size.
  Block take(std::size_t bytes);

 private:
  struct Spares;
  std::shared_ptr<Spares> spares_;
};

/// Makes one array after another in the same block. T needs no construction.
template <typename T>
class Slab {
 public:
  /// The elements past those of extend() that may be spoiled, so that whole vectors can be stored.
  static constexpr std::size_t slack = 16;

  [[nodiscard]] std::size_t size() const { return end_ - begin_; }
  /// They stay readable where they are until the array ends, even if it grows and moves.
  [[nodiscard]] std::span<T> elements() const { return {begin_, end_}; }
  [[nodiscard]] T& back() const { return end_[-1]; }

  /// Adds `count` elements that hold nothing yet, and returns the first.
  T* extend(std::size_t count) {
    reserve(count);
    end_ += count;
    return end_ - count;
  }
  void push_back(const T& element) { *extend(1) = element; }
  void append(std::span<const T> more) { std::ranges::copy(more, extend(more.size())); }
  /// Makes room for so many more.
  void reserve(std::size_t count) {
    if (count + slack > static_cast<std::size_t>(limit_ - end_) && count != 0) grow(count);
  }

  /// Ends the array, and forgets it.
  void clear() {
    end_ = begin_;
    outgrown_.clear();
  }
  /// Ends the array, and hands it over. A buffer keeps its whole block alive, so a small one that
  /// is `lasting` gets memory of its own.
  Buffer<T> take(bool lasting) {
    Buffer<T> taken;
    if (lasting && size() * sizeof(T) < usual_bytes / 2) {
      if (size() != 0) taken = std::vector<T>(begin_, end_);
    } else if (size() != 0) {
      taken = {block_.memory, elements()};
      begin_ = end_;
    }
    clear();
    return taken;
  }

 private:
  static constexpr std::size_t usual_bytes = std::size_t{256} << 10;

  [[gnu::noinline]] void grow(std::size_t more) {
    // An eighth is left for the vertices that clipping adds.
    const std::size_t needed = (2 * size() + more + more / 8 + slack) * sizeof(T);
    BlockStore::Block next = store_.take(std::max(needed, std::min(4 * block_.bytes, usual_bytes)));
    T* const first = static_cast<T*>(next.memory.get());
    if (size() != 0) outgrown_.push_back(std::move(block_.memory));
    end_ = std::copy(begin_, end_, first);
    begin_ = first;
    limit_ = first + next.bytes / sizeof(T);
    block_ = std::move(next);
  }

  T* begin_ = nullptr;
  T* end_ = nullptr;
  T* limit_ = nullptr;
  BlockStore::Block block_;
  std::vector<std::shared_ptr<void>> outgrown_;
  BlockStore store_;
};

}  // namespace touchstone::geometry
