#include "looks/lights.hpp"

#include <algorithm>
#include <bit>

#include "core/portable_math.hpp"
#include "core/vector_math.hpp"

namespace touchstone::looks {
namespace {

PackedLight packed(const PixelLight& light, bool linear_light) {
  PackedLight out{.vector = light.vector,
                  .kind = u32(light.kind),
                  .color = light.color,
                  .intensity = light.intensity,
                  .reach = std::max(0.F, light.intensity * light.range)};
  if (light.kind != PixelLightKind::point) {
    out.vector = std::bit_cast<Float3>(unit(std::bit_cast<Vec3>(light.vector)));
  }
  for (float& channel : out.color) {
    if (linear_light) channel = static_cast<float>(portable::srgb_decode(channel));
  }
  return out;
}

bool reaches(const PackedLight& point_light, const Extent& extent) {
  double squared_distance = 0;
  for (std::size_t axis = 0; axis < extent.size(); ++axis) {
    const double at = point_light.vector[axis];
    const double gap = std::max({0.0, extent[axis].low - at, at - extent[axis].high});
    squared_distance += gap * gap;
  }
  return squared_distance < double{point_light.reach} * point_light.reach;
}

}  // namespace

FrameLights::FrameLights(std::span<const PixelLight> lights, bool linear_light) {
  for (const PixelLight& light : lights) {
    entries_.push_back({packed(light, linear_light), light.mask});
  }
  std::ranges::stable_sort(entries_, {}, [](const Entry& entry) { return entry.light.kind; });
}

LightCounts FrameLights::choose(std::uint32_t light_mask, const Extent& extent,
                                LightBlock& block) const {
  LightCounts counts;
  block.count = 0;
  for (const auto& [light, mask] : entries_) {
    const auto kind = static_cast<PixelLightKind>(light.kind);
    if (light_mask == ~0U || (mask & light_mask) != 0) continue;
    if (kind == PixelLightKind::point && !reaches(light, extent)) continue;
    block.lights.at(block.count++) = light;
    counts.keys += u32(kind == PixelLightKind::key);
    counts.fills += u32(kind == PixelLightKind::fill);
  }
  block.keys_end = counts.keys;
  const std::uint32_t directional = counts.keys + counts.fills;
  if (block.count == directional) return counts;
  counts.points =
      std::min(std::bit_ceil(block.count - directional), u32(max_pixel_lights) - directional);
  while (block.count < directional + counts.points) block.lights.at(block.count++) = {};
  return counts;
}

}  // namespace touchstone::looks
