#include "c/through_c.hpp"

#include <bit>
#include <memory>
#include <string>
#include <vector>

#include "core/commands.hpp"

namespace touchstone {
namespace {

template <typename Enum>
uint32_t code(Enum value) {
  return static_cast<uint32_t>(value);
}

// Keeps the settings that a call takes by pointer.
class Settings {
 public:
  template <typename T>
  const T* keep(T value) {
    return static_cast<const T*>(kept_.emplace_back(std::make_shared<T>(std::move(value))).get());
  }

  // Null for none.
  template <typename T>
  auto optional(const std::optional<T>& value) {
    return value ? keep(to_c(*value)) : nullptr;
  }

  static float to_c(float value) { return value; }
  static uint32_t to_c(std::uint8_t value) { return value; }
  static uint32_t to_c(Rgba8 color) { return to_argb(color); }
  static uint32_t to_c(LogicOp operation) { return code(operation); }
  static TouchstoneRect to_c(Rect rect) { return std::bit_cast<TouchstoneRect>(rect); }
  static TouchstoneBlend to_c(Blend mode) { return {code(mode.source), code(mode.destination)}; }
  static TouchstoneAlphaTest to_c(AlphaTest test) { return {code(test.compare), test.reference}; }

  TouchstoneFilter to_c(const Filter& filter) {
    return {.struct_size = sizeof(TouchstoneFilter),
            .minify = code(filter.minify),
            .magnify = code(filter.magnify),
            .mip = code(filter.mip),
            .level_bias = filter.level_bias,
            .max_level = keep(filter.max_level),
            .min_level = filter.min_level};
  }

  TouchstoneStencil to_c(const Stencil& stencil) {
    return {.struct_size = sizeof(TouchstoneStencil),
            .compare = code(stencil.compare),
            .reference = stencil.reference,
            .fail = code(stencil.fail),
            .depth_fail = code(stencil.depth_fail),
            .pass = code(stencil.pass),
            .read_mask = keep(to_c(stencil.read_mask)),
            .write_mask = keep(to_c(stencil.write_mask))};
  }

  // By its name, if it has one.
  template <typename Stage>
  void set_filter(const Filter& filter, Stage& stage) {
    if (filter == Filter::point) {
      stage.filter = TOUCHSTONE_FILTER_POINT;
    } else if (filter == Filter::trilinear) {
      stage.filter = TOUCHSTONE_FILTER_TRILINEAR;
    } else if (filter != Filter::bilinear) {
      stage.full_filter = keep(to_c(filter));
    }
  }

  // All but the textures and the second stage.
  void set_state(const State& state, TouchstoneDraw& draw) {
    const auto [r, g, b, a] = state.color_mask;
    set_filter(state.filter, draw);
    draw.address_u = code(state.address.u);
    draw.address_v = code(state.address.v);
    draw.depth_test = code(state.depth_test);
    draw.depth_write = state.depth_write;
    draw.cull = code(state.cull);
    draw.blend = keep(to_c(state.blend));
    draw.blend_alpha = optional(state.blend_alpha);
    draw.alpha_test = optional(state.alpha_test);
    draw.color_mask =
        keep(std::string(a, 'a') + std::string(b, 'b') + std::string(g, 'g') + std::string(r, 'r'))
            ->c_str();
    draw.scissor = optional(state.scissor);
    draw.fog = optional(state.fog);
    draw.specular = state.specular;
    draw.border = to_argb(state.border);
    draw.front_face = code(state.front_face);
    draw.stencil = optional(state.stencil);
    draw.stencil_back = optional(state.stencil_back);
    std::copy_n(&state.blend_constant.r, 4, draw.blend_constant);
    draw.blend_equation = code(state.blend.equation);
    if (state.blend_alpha) draw.blend_alpha_equation = keep(code(state.blend_alpha->equation));
    draw.logic_op = optional(state.logic_op);
    draw.shading = code(state.shading);
    draw.polygon_mode = code(state.polygon_mode);
    draw.point_size = state.point_size;
    draw.line_width = state.line_width;
    draw.sample_mask = keep(std::uint32_t{state.sample_mask});
    draw.alpha_to_coverage = state.alpha_to_coverage;
    draw.centered_samples = state.centered_samples;
    draw.counted = state.counted;
    draw.targets = &keep(state.targets)->r;
    const auto second = [](const Blend& blend) {
      return blend.source_reads_second + 2U * blend.destination_reads_second;
    };
    draw.blend_second = second(state.blend);
    draw.blend_alpha_second = second(state.blend_alpha.value_or(Blend{}));
    draw.depth_bias = {state.depth_bias.constant, state.depth_bias.slope, state.depth_bias.clamp};
  }

 private:
  std::vector<std::shared_ptr<const void>> kept_;
};

TouchstoneStatus create_texture(const Texture& texture, TouchstoneTexture** handle) {
  if (texture.is_target()) {
    const bool is_depth = texture.kind() == TextureKind::depth_target;
    return touchstone_target_create(
        is_depth ? TOUCHSTONE_TARGET_DEPTH : TOUCHSTONE_TARGET_COLOR, texture.size().width,
        texture.size().height,
        texture.level_count() > 1 ? TOUCHSTONE_MIPS_BOX : TOUCHSTONE_MIPS_DEFAULT, handle);
  }
  std::vector<TouchstonePixels> levels;
  for (const Image& level : texture.levels()) levels.push_back(pixels_of(level));
  return touchstone_texture_from_levels(levels.data(), levels.size(), handle);
}

}  // namespace

const TouchstoneTexture* ThroughC::handle_of(const TextureRef& texture) {
  if (!texture) return nullptr;
  TouchstoneTexture*& handle = textures_[texture].handle;
  if (handle == nullptr) {
    EXPECT_EQ(create_texture(*texture, &handle), TOUCHSTONE_OK) << touchstone_message();
  }
  return handle;
}

void ThroughC::adopt_main_pass(const RenderPass& pass) {
  ASSERT_OK(
      touchstone_builder_target(builder_, TOUCHSTONE_TARGET_COLOR, &textures_[pass.color].handle));
  ASSERT_OK(
      touchstone_builder_target(builder_, TOUCHSTONE_TARGET_DEPTH, &textures_[pass.depth].handle));
}

template <typename DrawType>
void ThroughC::add_draw(const DrawType& draw, TouchstoneDraw given) {
  Settings settings;
  given.struct_size = sizeof given;
  given.name = draw.name.c_str();
  given.vertex_count = draw.vertices.size();
  given.indices = draw.indices ? draw.indices->data() : nullptr;
  given.index_count = draw.indices ? draw.indices->size() : 0;
  given.primitive = code(draw.primitive);
  given.texture = handle_of(draw.state.texture);
  settings.set_state(draw.state, given);
  if (const auto& second = draw.state.stage2) {
    TouchstoneStage2 stage2{.struct_size = sizeof stage2,
                            .texture = handle_of(second->texture),
                            .address_u = code(second->address.u),
                            .address_v = code(second->address.v),
                            .combine = code(second->combine),
                            .uv = draw.uv2.empty() ? nullptr : &draw.uv2[0].u,
                            .tiling = &second->tiling,
                            .opacity = &second->opacity,
                            .border = to_argb(second->border)};
    settings.set_filter(second->filter, stage2);
    given.stage2 = settings.keep(stage2);
  }
  ASSERT_OK(touchstone_builder_draw(builder_, &given));
}

void ThroughC::add(const Command& command) {
  Settings settings;
  visit(
      command,
      [&](const Draw& draw) {
        add_draw(draw,
                 {.vertices = reinterpret_cast<const TouchstoneVertex*>(draw.vertices.data())});
      },
      [&](const Clear& clear) {
        const TouchstoneClear given{sizeof given, settings.optional(clear.color),
                                    settings.optional(clear.depth), settings.optional(clear.rect),
                                    settings.optional(clear.stencil)};
        ASSERT_OK(touchstone_builder_clear(builder_, &given));
      },
      [&](const Copy& copy) {
        const TouchstoneCopy given{sizeof given, handle_of(copy.source),
                                   settings.optional(copy.rect), copy.to.x, copy.to.y};
        ASSERT_OK(touchstone_builder_copy(builder_, &given));
      },
      [&](const OverlayMark&) { ASSERT_OK(touchstone_builder_begin_overlay(builder_)); },
      [&](const RenderPass& pass) {
        const TouchstonePass given{sizeof given, pass.name.c_str(), handle_of(pass.color),
                                   handle_of(pass.depth)};
        ASSERT_OK(touchstone_builder_begin_pass(builder_, &given));
      });
}

void ThroughC::add(const ClipCommand& command) {
  const auto& [draw, space] = command;
  const TouchstoneClipSpace given{
      .struct_size = sizeof given,
      .convention = code(space.convention),
      .clip_plane_count = static_cast<uint32_t>(space.clip_planes.size()),
      .clip_planes = reinterpret_cast<const float*>(space.clip_planes.data()),
      .viewport = space.viewport ? &space.viewport->x : nullptr,
      .depth_range = &space.depth_range.near_depth};
  add_draw(draw,
           {.clip_vertices = reinterpret_cast<const TouchstoneClipVertex*>(draw.vertices.data()),
            .clip_space = &given});
}

}  // namespace touchstone
