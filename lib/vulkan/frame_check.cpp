#include "vulkan/frame_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "touchstone/error.hpp"
#include "vulkan/triangle_list.hpp"

namespace touchstone::vulkan {
namespace {

void check_surfaces(const Frame& frame) {
  for (std::size_t i = 0; i < frame.commands().size(); ++i) {
    const auto* draw = std::get_if<Draw>(&frame.commands()[i]);
    if (draw == nullptr || surface_of(*draw).empty()) continue;
    if (surface_of(*draw).size() != draw->vertices.size()) {
      throw Error(fmt::format("draw {}: expected a surface point for each of {} vertices, found {}",
                              i, draw->vertices.size(), surface_of(*draw).size()));
    }
  }
}

void check_casters(const std::vector<ShadowCaster>& casters) {
  for (std::size_t i = 0; i < casters.size(); ++i) {
    const ShadowCaster& caster = casters[i];
    if (caster.indices.empty()) continue;
    if (const std::uint32_t last = std::ranges::max(caster.indices);
        last >= caster.positions.size()) {
      throw Error(fmt::format("casters[{}]: expected indices below {}, found {}", i,
                              caster.positions.size(), last));
    }
  }
}

void check_reflection(const std::vector<Frame>& faces) {
  if (!faces.empty() && faces.size() != cube_faces.size()) {
    throw Error(fmt::format("reflection: expected 6 faces or none, found {}", faces.size()));
  }
  for (const Frame& face : faces) {
    if (face.size() != Size{reflection_side, reflection_side}) {
      throw Error(fmt::format("reflection: expected faces of {0}x{0}, found {1}x{2}",
                              reflection_side, face.size().width, face.size().height));
    }
    check_surfaces(face);
  }
}

}  // namespace

const FrameEnhancements& enhancements_of(const Frame& frame) {
  static const FrameEnhancements none;
  return frame.enhancements() ? *frame.enhancements() : none;
}

void check_enhancements(const Frame& frame) {
  const FrameEnhancements& enhancements = enhancements_of(frame);
  if (enhancements.lights.size() > max_pixel_lights) {
    throw Error(fmt::format("lights: expected at most {}, found {}", max_pixel_lights,
                            enhancements.lights.size()));
  }
  check_surfaces(frame);
  check_casters(enhancements.casters);
  check_reflection(enhancements.reflection);
}

}  // namespace touchstone::vulkan
