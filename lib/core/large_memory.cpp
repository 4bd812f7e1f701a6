#include "core/large_memory.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace touchstone {

void* allocate_large(std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  // Clearing a huge page costs less than faulting in a quarter of it.
  if (bytes % huge_page > huge_page / 4 && bytes > huge_page / 2)
    bytes += huge_page - bytes % huge_page;
  void* memory = nullptr;
  if (posix_memalign(&memory, bytes >= huge_page ? huge_page : cache_line, bytes) != 0) {
    throw std::bad_alloc();
  }
#ifdef MADV_HUGEPAGE
  if (bytes >= huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

void free_large(void* memory) { std::free(memory); }

}  // namespace touchstone
