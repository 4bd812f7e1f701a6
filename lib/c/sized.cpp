#include <cstddef>
#include <cstdint>

// A member that later took the place of padding would read an old caller's garbage.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"
#include "touchstone/touchstone.h"
#pragma GCC diagnostic pop

#include "c/call.hpp"
#include "c/sized.hpp"

namespace touchstone::c {

std::size_t checked_size(std::string_view name, const void* address, std::size_t first_size,
                         std::size_t present_size) {
  std::size_t size = 0;
  std::memcpy(&size, required(name, address), sizeof size);
  // Every struct is aligned as its `struct_size` is, so any other size would cut a member in two.
  if (size >= first_size && size <= present_size && size % alignof(std::size_t) == 0) return size;
  throw Error(fmt::format("{}.struct_size: expected {}, found {}{}", name, present_size, size,
                          size > present_size ? "; is the header newer than the library?" : ""));
}

}  // namespace touchstone::c
