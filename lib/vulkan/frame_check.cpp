#include "vulkan/frame_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "core/state_tables.hpp"
#include "touchstone/error.hpp"
#include "vulkan/recording/pipeline_state.hpp"
#include "vulkan/triangles/triangle_list.hpp"

namespace touchstone::vulkan {
namespace {

void check_enhancements(const Draw& draw, const RenderPass& pass) {
  if (!draw.enhancements) return;
  if (!surface_of(draw).empty() && surface_of(draw).size() != draw.vertices.size()) {
    throw Error(fmt::format("expected a surface point for each of {} vertices, found {}",
                            draw.vertices.size(), surface_of(draw).size()));
  }
  const MaterialMaps& maps = draw.enhancements->maps;
  for (const TextureRef* map : {&maps.normal, &maps.material, &maps.emissive}) {
    if (*map && (*map == pass.color || (*map)->kind() == TextureKind::depth_target)) {
      throw Error("maps: expected pictures, or color targets that this pass does not draw to");
    }
  }
}

// `is_float` is whether the draw's color goes to a frame of floats.
void check_support(const Gpu& gpu, const State& state, const RenderPass& pass, bool is_float) {
  if (pass.color && state.logic_op.value_or(LogicOp::copy) != LogicOp::copy) {
    gpu.require(gpu.adapter().features.logicOp == VK_TRUE, "logic_op", "feature logicOp");
    if (is_float) {
      throw Error("logic_op: expected none under linear_light, whose pixels are floats");
    }
  }
  if (!gpu.adapter().portability) return;
  const ResolvedState resolved(state, pass.color != nullptr);
  const DynamicState dynamic = dynamic_state(state, resolved);
  gpu.require(
      dynamic.front == dynamic.back || gpu.has(&PortabilityFeatures::separateStencilMaskRef),
      "a stencil_back with its own reference or masks", "feature separateStencilMaskRef");
  for (const BlendFactor factor : {resolved.color_blend.source, resolved.color_blend.destination}) {
    gpu.require(term(factor).operand != BlendOperand::constant_alpha ||
                    gpu.has(&PortabilityFeatures::constantAlphaColorBlendFactors),
                "blending by the constant's alpha", "feature constantAlphaColorBlendFactors");
  }
}

void check_draws(const Gpu& gpu, const Frame& frame, const LookSettings& settings) {
  for (const FramePass& pass : frame.passes()) {
    bool is_float = settings.linear_light && pass.pass.color == frame.main_pass().color;
    for (std::size_t i = 0; i < pass.commands.size(); ++i) {
      is_float &= !std::holds_alternative<OverlayMark>(pass.commands[i]);
      const auto* draw = std::get_if<Draw>(&pass.commands[i]);
      if (draw == nullptr) continue;
      try {
        check_enhancements(*draw, pass.pass);
        check_support(gpu, draw->state, pass.pass, is_float);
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
  return !reads_target && !tests_stencil({&command, 1}) &&
         visit(
             command, [](const Draw&) { return true; }, [](const Clear&) { return true; },
             [](const OverlayMark&) { return true; }, [](const Copy&) { return false; },
             [](const RenderPass&) { return false; });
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

void check_reflection(const Gpu& gpu, const std::vector<Frame>& faces,
                      const LookSettings& settings) {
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
    check_draws(gpu, face, settings);
  }
}

}  // namespace

const FrameEnhancements& enhancements_of(const Frame& frame) {
  static const FrameEnhancements none;
  return frame.enhancements() ? *frame.enhancements() : none;
}

bool tests_stencil(std::span<const Command> commands) {
  return std::ranges::any_of(commands, [](const Command& command) {
    const auto* draw = std::get_if<Draw>(&command);
    return draw != nullptr && (draw->state.stencil || draw->state.stencil_back);
  });
}

void check_frame(const Gpu& gpu, const Frame& frame, const LookSettings& settings) {
  const FrameEnhancements& enhancements = enhancements_of(frame);
  if (enhancements.lights.size() > max_pixel_lights) {
    throw Error(fmt::format("lights: expected at most {}, found {}", max_pixel_lights,
                            enhancements.lights.size()));
  }
  gpu.require(settings.shadows == ShadowQuality::off ||
                  gpu.has(&PortabilityFeatures::mutableComparisonSamplers),
              "a look with shadows", "feature mutableComparisonSamplers");
  check_draws(gpu, frame, settings);
  check_casters(enhancements.casters);
  check_reflection(gpu, enhancements.reflection, settings);
}

}  // namespace touchstone::vulkan
