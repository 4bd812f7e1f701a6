#include "gl/draw/frame_state.hpp"

#include <algorithm>
#include <cmath>

#include "core/commands.hpp"
#include "gl/context/context.hpp"
#include "gl/context/numbers.hpp"
#include "gl/draw/fragment_state.hpp"
#include "gl/draw/queries.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::gl {
namespace {

template <typename Value, std::size_t count>
Value look_up(GLenum name, const std::pair<GLenum, Value> (&table)[count]) {
  return std::ranges::find(table, name, &std::pair<GLenum, Value>::first)->second;
}

BlendFactor blend_factor(GLenum factor) {
  using enum BlendFactor;
  static constexpr std::pair<GLenum, BlendFactor> factors[]{
      {GL_ZERO, zero},
      {GL_ONE, one},
      {GL_SRC_ALPHA, source_alpha},
      {GL_ONE_MINUS_SRC_ALPHA, inverse_source_alpha},
      {GL_SRC_COLOR, source_color},
      {GL_ONE_MINUS_SRC_COLOR, inverse_source_color},
      {GL_DST_COLOR, destination_color},
      {GL_ONE_MINUS_DST_COLOR, inverse_destination_color},
      {GL_DST_ALPHA, destination_alpha},
      {GL_ONE_MINUS_DST_ALPHA, inverse_destination_alpha},
      {GL_CONSTANT_COLOR, constant_color},
      {GL_ONE_MINUS_CONSTANT_COLOR, inverse_constant_color},
      {GL_CONSTANT_ALPHA, constant_alpha},
      {GL_ONE_MINUS_CONSTANT_ALPHA, inverse_constant_alpha},
      {GL_SRC_ALPHA_SATURATE, source_alpha_saturate},
      {GL_SRC1_COLOR, source_color},
      {GL_ONE_MINUS_SRC1_COLOR, inverse_source_color},
      {GL_SRC1_ALPHA, source_alpha},
      {GL_ONE_MINUS_SRC1_ALPHA, inverse_source_alpha}};
  return look_up(factor, factors);
}

Blend blend_of(GLenum source, GLenum destination, GLenum equation) {
  static constexpr std::pair<GLenum, BlendEquation> equations[]{
      {GL_FUNC_ADD, BlendEquation::add},
      {GL_FUNC_SUBTRACT, BlendEquation::subtract},
      {GL_FUNC_REVERSE_SUBTRACT, BlendEquation::reverse_subtract},
      {GL_MIN, BlendEquation::min},
      {GL_MAX, BlendEquation::max}};
  return {blend_factor(source), blend_factor(destination), look_up(equation, equations),
          reads_second_source(source), reads_second_source(destination)};
}

Stencil stencil_of(const StencilFace& face) {
  static constexpr std::pair<GLenum, StencilOp> operations[]{
      {GL_KEEP, StencilOp::keep},
      {GL_ZERO, StencilOp::zero},
      {GL_REPLACE, StencilOp::replace},
      {GL_INCR, StencilOp::increment},
      {GL_DECR, StencilOp::decrement},
      {GL_INVERT, StencilOp::invert},
      {GL_INCR_WRAP, StencilOp::increment_wrap},
      {GL_DECR_WRAP, StencilOp::decrement_wrap}};
  return {.compare = comparison(face.function),
          .reference = static_cast<std::uint8_t>(std::clamp(face.reference, 0, 255)),
          .fail = look_up(face.fail, operations),
          .depth_fail = look_up(face.depth_fail, operations),
          .pass = look_up(face.pass, operations),
          .read_mask = static_cast<std::uint8_t>(face.read_mask),
          .write_mask = static_cast<std::uint8_t>(face.write_mask)};
}

float finite(float value) {
  constexpr float most = 1e30F;
  return std::isnan(value) ? 0 : std::clamp(value, -most, most);
}

void set_masks(const ColorState& color, const DrawSurface& surface, State& state) {
  TargetBits bits{0, 0, 0, 0, 0};
  for (std::size_t i = 0; i < max_draw_buffers && i <= surface.pass.more_colors.size(); ++i) {
    if (color_target(surface.pass, i) == nullptr) continue;
    const auto add = [&](std::uint8_t& to, bool on) {
      to |= static_cast<std::uint8_t>((on ? 1 : 0) << i);
    };
    const ColorMask& has = surface.channels[i];
    const auto [r, g, b, a] = color.masked[i];
    add(bits.r, has.r && !r);
    add(bits.g, has.g && !g);
    add(bits.b, has.b && !b);
    add(bits.a, has.a && !a);
    add(bits.blend, color.blend[i]);
  }
  state.color_mask = {bits.r != 0, bits.g != 0, bits.b != 0, bits.a != 0};
  if (!surface.pass.more_colors.empty()) state.targets = bits;
}

void set_blending(const ColorState& color, const DrawSurface& surface, State& state) {
  if (color.logic_op_enabled) {
    if (color.logic_op != GL_COPY) state.logic_op = static_cast<LogicOp>(color.logic_op - GL_CLEAR);
    return;
  }
  if (surface.pass.more_colors.empty() ? !color.blend[0] : state.targets.blend == 0) return;
  const auto held = [&](GLenum factor) {
    const bool moves =
        surface.alpha_is_red && is_one_of(factor, GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA);
    return moves ? factor - GL_DST_ALPHA + GL_DST_COLOR : factor;
  };
  state.blend = blend_of(held(color.source_rgb), held(color.destination_rgb), color.equation_rgb);
  const Blend alpha = blend_of(color.source_alpha, color.destination_alpha, color.equation_alpha);
  if (alpha != state.blend && state.color_mask.a) state.blend_alpha = alpha;
  const auto [r, g, b, a] = color.constant;
  state.blend_constant = {finite(r), finite(g), finite(b), finite(a)};
}

void set_coverage(const MultisampleState& multisample, const DrawSurface& surface, State& state) {
  const int samples = surface.samples;
  if (samples == 0) return;
  state.centered_samples = !multisample.enabled;
  if (!multisample.enabled) return;
  state.alpha_to_coverage = multisample.alpha_to_coverage &&
                            !(surface.pass.color && is_integer(surface.pass.color->format()));
  unsigned mask = multisample.mask_enabled ? multisample.mask : ~0U;
  if (multisample.coverage) {
    const unsigned covered =
        (1U << nearest_int(multisample.coverage_value * static_cast<float>(samples))) - 1;
    mask &= multisample.coverage_inverted ? ~covered : covered;
  }
  state.sample_mask = static_cast<std::uint8_t>(mask);
}

float drawn_size(float size, bool is_whole) {
  return std::clamp(is_whole ? std::max(std::round(size), 1.0F) : size, size_step, max_point_size);
}

void set_polygons(const PolygonState& polygon, const DrawSurface& surface, const Faces& faces,
                  State& state) {
  if (faces.culled != GL_NONE) {
    const bool clockwise = (faces.culled == GL_FRONT) == (state.front_face == Winding::clockwise);
    state.cull = clockwise ? Cull::clockwise : Cull::counter_clockwise;
  }
  bool is_offset = polygon.offset_fill;
  if (faces.mode == GL_LINE) {
    state.polygon_mode = PolygonMode::lines;
    is_offset = polygon.offset_line;
  } else if (faces.mode == GL_POINT) {
    state.polygon_mode = PolygonMode::points;
    is_offset = polygon.offset_point;
  }
  if (!is_offset) return;
  const float steps_to_a_unit = surface.depth_bits == 16 ? 128 : 1;
  state.depth_bias = {.constant = finite(polygon.offset_units * steps_to_a_unit),
                      .slope = finite(polygon.offset_factor)};
}

}  // namespace

Compare comparison(GLenum function) {
  using enum Compare;
  constexpr std::array functions{never,   less,      equal,         less_equal,
                                 greater, not_equal, greater_equal, always};
  return functions[function - GL_NEVER];
}

Rect target_rect(const DrawSurface& surface, const std::array<GLint, 4>& box) {
  // Only what lies near the target matters, and the rest could overflow.
  const auto near_target = [](std::int64_t place) {
    return static_cast<int>(std::clamp<std::int64_t>(place, -(1 << 24), 1 << 24));
  };
  const int left = near_target(box[0]);
  const int bottom = near_target(box[1]);
  const int right = near_target(std::int64_t{box[0]} + box[2]);
  const int top = near_target(std::int64_t{box[1]} + box[3]);
  return {left, surface.top_first ? surface.size.height - top : bottom, right - left, top - bottom};
}

ClipSpace clip_space(const DrawSurface& surface, const std::array<GLint, 4>& viewport,
                     const std::array<double, 2>& depth_range) {
  const auto place = [](GLint at) {
    return static_cast<float>(std::clamp(at, -4 * max_side, 4 * max_side));
  };
  Viewport box{place(viewport[0]), place(viewport[1]), place(viewport[2]), place(viewport[3])};
  if (!surface.top_first) {
    box.y = static_cast<float>(surface.size.height) - box.y;
    box.height = -box.height;
  }
  return {.viewport = box,
          .depth_range = {static_cast<float>(depth_range[0]), static_cast<float>(depth_range[1])}};
}

State fragment_state(Context& c, const DrawSurface& surface) {
  State state;
  if (const ScissorState& scissor = c.state<ScissorState>(); scissor.enabled) {
    state.scissor = target_rect(surface, scissor.box);
  }
  if (const StencilState& stencil = c.state<StencilState>();
      stencil.test && surface.stencil_bits > 0) {
    state.stencil = stencil_of(stencil.faces[0]);
    if (const Stencil back = stencil_of(stencil.faces[1]); back != state.stencil) {
      state.stencil_back = back;
    }
  }
  if (const DepthState& depth = c.state<DepthState>(); depth.test && surface.depth_bits > 0) {
    state.depth_test = comparison(depth.function);
    state.depth_write = depth.write;
  }
  set_coverage(c.state<MultisampleState>(), surface, state);
  set_masks(c.state<ColorState>(), surface, state);
  set_blending(c.state<ColorState>(), surface, state);
  state.counted = count_samples(c);
  return state;
}

bool is_multisampled(Context& c, const DrawSurface& surface) {
  return surface.samples > 0 && c.state<MultisampleState>().enabled;
}

void set_rasterization(Context& c, const DrawSurface& surface, int corners, const Faces& faces,
                       ProgramDraw& draw) {
  State& state = draw.state;
  const PolygonState& polygon = c.state<PolygonState>();
  const bool clockwise = (polygon.front_face == GL_CW) == surface.top_first;
  state.front_face = clockwise ? Winding::clockwise : Winding::counter_clockwise;
  const bool first = c.state<ShadeState>().first_provokes();
  state.shading = first ? Shading::flat_first : Shading::flat_last;
  if (corners == 3) set_polygons(polygon, surface, faces, state);

  const bool has_samples = is_multisampled(c, surface);
  if (corners == 1 || faces.mode == GL_POINT) {
    const PointState& point = c.state<PointState>();
    const float size = std::min(std::max(point.size, point.min_size), point.max_size);
    state.point_size =
        drawn_size(size, c.is_legacy() && !point.smooth && !point.sprite && !has_samples);
  } else if (corners == 2 || faces.mode == GL_LINE) {
    const LineState& line = c.state<LineState>();
    draw.rectangular_lines = line.smooth && !has_samples;
    // The fragment program fades a smooth line over one more pixel.
    state.line_width =
        drawn_size(line.width, !line.smooth && !has_samples) + (draw.rectangular_lines ? 1 : 0);
  }
}

}  // namespace touchstone::gl
