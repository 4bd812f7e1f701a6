// Chooses a draw's programs, or the library's fixed stages where those do the same.
#include "gl/draw/shading.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/invariant.hpp"
#include "gl/assembly/programs.hpp"
#include "gl/context/chapter.hpp"
#include "gl/draw/draw.hpp"
#include "gl/draw/fragment_state.hpp"
#include "gl/draw/frame_state.hpp"
#include "gl/fixed/coloring.hpp"
#include "gl/fixed/fixed_stages.hpp"
#include "gl/fixed/lighting.hpp"
#include "gl/fixed/transforms.hpp"
#include "gl/shaders/objects.hpp"

namespace touchstone::gl {
namespace {

struct TwoSidedShader {
  bool enabled = false;
};

const Chapter shading_chapter{
    {.flags = {flag<&TwoSidedShader::enabled>(GL_VERTEX_PROGRAM_TWO_SIDE)}}};

/// A variable, its first scalar, and how many go to the next location.
using LocationRow = std::tuple<const char*, int, int>;

VaryingsRef varyings_of(const std::vector<LocationRow>& rows) {
  glsl::Wires wires;
  for (int location = 0; location < std::ssize(rows); ++location) {
    const auto [variable, first, count] = rows[location];
    for (int i = 0; i < count; ++i) wires.push_back({variable, first + i, location, i});
  }
  return std::make_shared<const Varyings>(std::move(wires));
}

VaryingsRef feedback_varyings() {
  std::vector<LocationRow> rows{
      {"gl_FrontColor", 0, 4}, {"gl_FrontSecondaryColor", 0, 4}, {"gl_FogFragCoord", 0, 1}};
  for (int unit = 0; unit < max_texture_coords; ++unit)
    rows.emplace_back("gl_TexCoord", unit * 4, 4);
  return varyings_of(rows);
}

VaryingsRef fixed_stage_varyings(const FragmentRecipe& recipe) {
  std::vector<LocationRow> rows{{"gl_FrontColor", 0, 4},
                                {"gl_FrontSecondaryColor", 0, recipe.color_sum ? 4 : 0}};
  for (const FragmentRecipe::UnitRecipe& unit : recipe.units)
    rows.emplace_back("gl_TexCoord", unit.index * 4, 2);
  return varyings_of(rows);
}

/// What the fixed function has been compiled to.
struct Compiled {
  Memo<VertexRecipe, Stage> vertex;
  Memo<FragmentRecipe, Stage> fragment;
  Memo<FragmentRecipe, VaryingsRef> fixed_stages;
  VaryingsRef feedback = feedback_varyings();
};

template <std::size_t count>
std::uint8_t bits_of(const std::array<bool, count>& flags) {
  unsigned bits = 0;
  for (std::size_t i = 0; i < count; ++i) bits |= (flags[i] ? 1U : 0U) << i;
  return static_cast<std::uint8_t>(bits);
}

glsl::Base numbers_of(TexelFormat format) {
  if (!is_integer(format)) return glsl::Base::real;
  return format == TexelFormat::rgba32i ? glsl::Base::integer : glsl::Base::unsigned_integer;
}

class DrawShading {
 public:
  DrawShading(Context& c, const ShadingRequest& request, ProgramDraw& draw)
      : c_(c), request_(request), draw_(draw), compiled_(c.shared<Compiled>()) {
    if (Executable* const program = program_) {
      values_ = &program->values;
      if (program->vertex && request.purpose != ShadingPurpose::pixels) vertex_ = &*program->vertex;
      if (program->fragment) fragment_ = &*program->fragment;
    }
    fragment_values_ = values_;
    if (vertex_ == nullptr && request.purpose != ShadingPurpose::pixels) {
      if (auto* const program = assembly::enabled_program(c, ShaderStage::vertex))
        vertex_ = &*program->stage;
    }
    if (auto* const program =
            fragment_ == nullptr ? assembly::enabled_program(c, ShaderStage::fragment) : nullptr) {
      fragment_ = &*program->stage;
      fragment_values_ = &program->units;
    }
    const RenderPass& pass = request.surface.pass;
    for (std::size_t i = 0; i <= pass.more_colors.size(); ++i) {
      const TextureRef& target = i == 0 ? pass.color : pass.more_colors[i - 1];
      if (!target) continue;
      targets_[i] = numbers_of(target->format());
      has_floats_ |= is_float(target->format());
    }
  }

  std::vector<ShadingInput> run() {
    VertexEntry entry = vertex_entry();
    VaryingsRef varyings = next_stage(entry);
    if (vertex_ != nullptr && program_ != nullptr && program_->geometry) {
      use_stage(*program_->geometry, std::exchange(entry, {}),
                std::exchange(varyings, program_->before_geometry), draw_.geometry);
    }
    Stage* stage = vertex_;
    if (stage == nullptr) {
      const VertexRecipe recipe = vertex_recipe(c_, request_, varyings->wanted);
      stage = &compiled_.vertex.get(
          recipe, [&] { return Stage(ShaderStage::vertex, shader_text(recipe)); });
    }
    return use_stage(*stage, entry, varyings, draw_.vertex).inputs;
  }

 private:
  const Variant& use_stage(Stage& stage, const VertexEntry& entry, const VaryingsRef& outputs,
                           BoundProgram& bound) {
    Samplers samplers = stage.samplers({c_, request_}, *values_);
    const Variant& variant = stage.variant(entry, samplers.rules, outputs, *values_);
    bound = variant.bind({c_, request_}, *values_, std::move(samplers.textures));
    return variant;
  }

  [[nodiscard]] bool clamps(GLenum mode) const {
    return c_.is_legacy() && (mode == GL_TRUE || (mode == GL_FIXED_ONLY && !has_floats_));
  }
  [[nodiscard]] bool is(Rasterized kind) const {
    return request_.rasterized == kind && request_.purpose == ShadingPurpose::draw;
  }
  [[nodiscard]] bool is_sprite() const { return !c_.is_legacy() || c_.state<PointState>().sprite; }
  [[nodiscard]] bool is_multisampled() const { return gl::is_multisampled(c_, request_.surface); }
  /// Whether the fixed function lights this draw.
  [[nodiscard]] bool is_lit() const {
    return vertex_ == nullptr && c_.state<LightingState>().enabled;
  }

  [[nodiscard]] VertexEntry vertex_entry() const {
    if (request_.purpose == ShadingPurpose::pixels) return {.clamps_colors = !has_floats_};
    const PointState& point = c_.state<PointState>();
    const bool sizes =
        is(Rasterized::points) && (vertex_ == nullptr || c_.is_es() || point.program_size);
    return {.clamps_colors = clamps(c_.state<ClampState>().vertex),
            .clip_planes = bits_of(c_.state<TransformState>().clips),
            .sizes_points = sizes,
            .rounds_points = sizes && !is_sprite() && !point.smooth && !is_multisampled()};
  }

  [[nodiscard]] FragmentEntry fragment_entry() const {
    FragmentEntry entry{.flat_colors = c_.state<ShadeState>().model == GL_FLAT,
                        .polygon_stipple = request_.stipple != nullptr,
                        .clamps_colors = has_floats_ && clamps(c_.state<ClampState>().fragment),
                        .alpha_to_one = is_multisampled() && targets_[0] == glsl::Base::real &&
                                        c_.state<MultisampleState>().alpha_to_one,
                        .targets = targets_,
                        .rounded_to = request_.surface.coarse_formats};
    for (std::size_t i = 0; i < max_draw_buffers; ++i) {
      // What is blended keeps its bits, and is rounded when it is read back.
      if (targets_[i] == glsl::Base::real && c_.state<ColorState>().blend[i])
        entry.rounded_to[i] = GL_NONE;
    }
    if (request_.purpose == ShadingPurpose::draw) {
      const auto [near_depth, far_depth] = c_.state<ViewportState>().depth_range;
      entry.clamps_depth = c_.state<DepthClamp>().enabled && std::abs(far_depth - near_depth) < 1;
      entry.two_sided = vertex_ != nullptr ? c_.state<TwoSidedShader>().enabled
                                           : is_lit() && c_.state<LightingState>().two_sided;
    }
    if (is(Rasterized::points)) {
      const PointState& point = c_.state<PointState>();
      entry.is_point = true;
      entry.flips_point = (point.sprite_origin == GL_UPPER_LEFT) != request_.surface.top_first;
      if (is_sprite()) entry.sprite_coordinates = bits_of(c_.state<SpriteCoordinates>().replace);
      entry.smooth_point = point.smooth && !is_sprite() && !is_multisampled();
    } else if (is(Rasterized::lines)) {
      entry.smooth_line = c_.state<LineState>().smooth && !is_multisampled();
      entry.fades_line_ends = request_.is_other_way;
      entry.line_stipple = c_.state<LineState>().stipple;
    }
    return entry;
  }

  /// The library's own test is of 8 bits, so a finer target needs one in the program.
  void test_alpha(FragmentEntry& entry) const {
    const AlphaTestState& test = c_.state<AlphaTestState>();
    const TextureRef& target = request_.surface.pass.color;
    if (!test.enabled || test.function == GL_ALWAYS || (target && is_integer(target->format())))
      return;
    if (target && !is_8_bit(target->format())) {
      entry.alpha_test = test.function;
      return;
    }
    draw_.state.alpha_test = {
        comparison(test.function),
        static_cast<std::uint8_t>(nearest_int(clamp_unit(test.reference) * 255.0))};
  }

  /// Returns what it needs of the vertex stage.
  VaryingsRef next_stage(VertexEntry& vertex) {
    switch (request_.purpose) {
      case ShadingPurpose::feedback:
        return compiled_.feedback;
      case ShadingPurpose::capture:
        return program_->capture.words;
      case ShadingPurpose::draw:
      case ShadingPurpose::pixels:
        return shade_fragments(vertex);
    }
    unreachable();
  }

  VaryingsRef shade_fragments(VertexEntry& vertex) {
    FragmentEntry entry = fragment_entry();
    test_alpha(entry);
    if (fragment_ != nullptr)
      return use_program(*fragment_, entry, fragment_->samplers({c_, request_}, *fragment_values_));

    const bool separate =
        is_lit() && c_.state<LightingState>().color_control == GL_SEPARATE_SPECULAR_COLOR;
    FixedFragment fixed = fixed_fragment(c_, request_.surface.pass, separate,
                                         clamps(c_.state<ClampState>().fragment));
    const auto is_plain = [&](const FragmentRecipe::UnitRecipe& unit) {
      return vertex_ == nullptr && keeps_q_at_one(c_, request_, unit.index);
    };
    const TextureRef& target = request_.surface.pass.color;
    if (!entry.needs_a_program() && vertex.clamps_colors &&
        (!target || target->format() == TexelFormat::rgba8) &&
        std::ranges::all_of(fixed.recipe.units, is_plain)) {
      if (const std::optional<WhiteChannels> white = use_fixed_stages(fixed, draw_.state)) {
        vertex.white_rgb = white->rgb;
        vertex.white_alpha = white->alpha;
        if (!entry.flat_colors) draw_.state.shading = Shading::smooth;
        return compiled_.fixed_stages.get(fixed.recipe,
                                          [&] { return fixed_stage_varyings(fixed.recipe); });
      }
    }
    Samplers samplers;
    for (UnitTexture& texture : fixed.textures) samplers.add(std::move(texture));
    Stage& stage = compiled_.fragment.get(
        fixed.recipe, [&] { return Stage(ShaderStage::fragment, shader_text(fixed.recipe)); });
    return use_program(stage, entry, std::move(samplers));
  }

  VaryingsRef use_program(Stage& stage, const FragmentEntry& entry, Samplers samplers) {
    const Variant& variant = stage.variant(entry, samplers.rules, *values_);
    draw_.fragment = variant.bind({c_, request_}, *values_, std::move(samplers.textures));
    return variant.varyings;
  }

  Context& c_;
  const ShadingRequest& request_;
  ProgramDraw& draw_;
  Compiled& compiled_;
  Executable* program_ = current_executable(c_);
  UniformValues no_values_;
  const UniformValues* values_ = &no_values_;
  const UniformValues* fragment_values_ = nullptr;  ///< They differ for an assembly program.
  Stage* vertex_ = nullptr;                         ///< Null for the fixed function, like the next.
  Stage* fragment_ = nullptr;
  decltype(FragmentEntry::targets) targets_ = FragmentEntry{}.targets;
  bool has_floats_ = false;
};

}  // namespace

bool check_shading(Context& c) {
  const Executable* const program = current_executable(c);
  if (program == nullptr || !program->vertex) assembly::enabled_program(c, ShaderStage::vertex);
  if (program == nullptr || !program->fragment) assembly::enabled_program(c, ShaderStage::fragment);
  if (program == nullptr) return c.is_legacy();
  // A trace never sets a sampler that its own driver found unused.
  require(!program->has_sampler_conflict(Executable::Counted::those_set), GL_INVALID_OPERATION,
          "samplers of two types use one texture unit");
  return true;
}

std::optional<GeometryShader> geometry_shader(Context& c) {
  const Executable* const program = current_executable(c);
  if (program == nullptr || !program->geometry) return std::nullopt;
  const glsl::LinkedStage& stage = program->geometry->linked();
  return GeometryShader{glsl::corners_of(*stage.geometry.input),
                        glsl::corners_of(*stage.geometry.output), stage.assigns("gl_Layer")};
}

bool numbers_primitives(Context& c) {
  const Executable* const program = current_executable(c);
  return program != nullptr && program->numbers_primitives;
}

std::vector<ShadingInput> shade(Context& c, const ShadingRequest& request, ProgramDraw& draw) {
  return DrawShading(c, request, draw).run();
}

}  // namespace touchstone::gl
