#include "core/primitives.hpp"

#include <algorithm>

#include "core/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/primitives.cpp"
#include <hwy/foreach_target.h>  // Must come before the other Highway headers.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace touchstone::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

IndexRange find_range(std::span<const std::uint32_t> indices) {
  constexpr hn::ScalableTag<std::uint32_t> du;
  constexpr std::size_t lanes = hn::MaxLanes(du);
  auto least = hn::Set(du, indices[0]);
  auto greatest = least;
  for (; indices.size() >= lanes; indices = indices.subspan(lanes)) {
    least = hn::Min(least, hn::LoadU(du, indices.data()));
    greatest = hn::Max(greatest, hn::LoadU(du, indices.data()));
  }
  std::uint32_t lowest = hn::GetLane(hn::MinOfLanes(du, least));
  std::uint32_t highest = hn::GetLane(hn::MaxOfLanes(du, greatest));
  for (const std::uint32_t index : indices) {
    lowest = std::min(lowest, index);
    highest = std::max(highest, index);
  }
  return {lowest, std::size_t{highest} - lowest + 1};
}

}  // namespace
}  // namespace touchstone::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace touchstone {

IndexRange range_of(std::span<const std::uint32_t> indices) {
  return indices.empty() ? IndexRange{} : TOUCHSTONE_SIMD_VERSIONS(find_range).best()(indices);
}

}  // namespace touchstone
#endif
