#include "core/primitives.hpp"

#include <algorithm>

namespace touchstone {

IndexRange range_of(std::span<const std::uint32_t> indices) {
  if (indices.empty()) return {};
  std::uint32_t lowest = indices[0];
  std::uint32_t highest = lowest;
  for (const std::uint32_t index : indices) {
    lowest = std::min(lowest, index);
    highest = std::max(highest, index);
  }
  return {lowest, std::size_t{highest} - lowest + 1};
}

}  // namespace touchstone
