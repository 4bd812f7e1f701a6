// Memory for pictures and other large arrays.
#pragma once

#include <cstddef>
#include <memory>

namespace touchstone {

/// Uninitialized, and aligned to a cache line so that threads filling neighboring parts share
/// none. Large blocks ask for huge pages: they fault in far faster, and reading down a texture's
/// columns no longer misses the address cache at every texel. Throws std::bad_alloc.
void* allocate_large(std::size_t bytes);
void free_large(void* memory);

struct FreeLarge {
  void operator()(void* memory) const { free_large(memory); }
};

template <typename T>
using LargeArray = std::unique_ptr<T[], FreeLarge>;

/// For a type that needs no construction.
template <typename T>
LargeArray<T> make_large_array(std::size_t count) {
  return LargeArray<T>(static_cast<T*>(allocate_large(count * sizeof(T))));
}

}  // namespace touchstone
