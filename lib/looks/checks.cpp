#include "looks/checks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/commands.hpp"
#include "touchstone/error.hpp"

namespace touchstone::looks {
namespace {

void check_draw(const Draw& draw, const RenderPass& pass) {
  const DrawEnhancements& given = enhancements_of(draw);
  if (!given.surface.empty() && given.surface.size() != draw.vertices.size()) {
    throw Error(fmt::format("expected a surface point for each of {} vertices, found {}",
                            draw.vertices.size(), given.surface.size()));
  }
  for (const TextureRef* map : {&given.maps.normal, &given.maps.material, &given.maps.emissive}) {
    if (*map && (*map == pass.color || (*map)->kind() == TextureKind::depth_target)) {
      throw Error("maps: expected pictures, or color targets that this pass does not draw to");
    }
  }
}

void check_draws(const Frame& frame) {
  for (const FramePass& pass : frame.passes()) {
    for (std::size_t i = 0; i < pass.commands.size(); ++i) {
      try {
        if (const auto* draw = std::get_if<Draw>(&pass.commands[i])) check_draw(*draw, pass.pass);
      } catch (const Error& error) {
        throw Error(fmt::format("draw {}: {}", pass.first + i, error.what()));
      }
    }
  }
}

// A face of the cube is one pass, with no target but its color.
bool suits_a_face(const Command& command) {
  bool reads_target = false;
  for_each_texture(command,
                   [&](const TextureRef& texture) { reads_target |= texture->is_target(); });
  return !reads_target &&
         visit(
             command,
             [](const Draw& draw) { return !draw.state.stencil && !draw.state.stencil_back; },
             [](const Clear&) { return true; }, [](const OverlayMark&) { return true; },
             [](const Copy&) { return false; }, [](const RenderPass&) { return false; });
}

void check_casters(const std::vector<ShadowCaster>& casters) {
  for (std::size_t i = 0; i < casters.size(); ++i) {
    const ShadowCaster& caster = casters[i];
    if (caster.cutout && caster.cutout->uv.size() != caster.positions.size()) {
      throw Error(
          fmt::format("casters[{}].cutout: expected a uv for each of {} positions, found {}", i,
                      caster.positions.size(), caster.cutout->uv.size()));
    }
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
    if (!std::ranges::all_of(face.commands(), suits_a_face)) {
      throw Error("reflection: expected faces without passes, copies, targets or stencil tests");
    }
    check_draws(face);
  }
}

}  // namespace

const FrameEnhancements& enhancements_of(const Frame& frame) {
  static const FrameEnhancements none;
  return frame.enhancements() ? *frame.enhancements() : none;
}

const DrawEnhancements& enhancements_of(const Draw& draw) {
  static const DrawEnhancements none;
  return draw.enhancements ? *draw.enhancements : none;
}

void check_enhancements(const Frame& frame) {
  const FrameEnhancements& given = enhancements_of(frame);
  if (given.lights.size() > max_pixel_lights) {
    throw Error(fmt::format("lights: expected at most {}, found {}", max_pixel_lights,
                            given.lights.size()));
  }
  check_draws(frame);
  check_casters(given.casters);
  check_reflection(given.reflection);
}

}  // namespace touchstone::looks
