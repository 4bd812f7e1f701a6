#include "gl/fixed/fragment_shader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gl/context/context.hpp"
#include "gl/fixed/coloring.hpp"

namespace touchstone::gl {
namespace {

using UnitRecipe = FragmentRecipe::UnitRecipe;

/// The specification's tables of the environment's modes by base format.
void state_as_combiners(GLenum mode, GLenum format, UnitRecipe& unit) {
  const Combiner unchanged{GL_REPLACE, {GL_PREVIOUS}, {GL_SRC_COLOR}};
  const auto joined = [](GLenum function) {
    return Combiner{function, {GL_TEXTURE, GL_PREVIOUS}, {GL_SRC_COLOR, GL_SRC_COLOR}};
  };
  const auto mixed = [](GLenum with, GLenum by) {
    return Combiner{
        GL_INTERPOLATE, {with, GL_PREVIOUS, GL_TEXTURE}, {GL_SRC_COLOR, GL_SRC_COLOR, by}};
  };
  const Combiner both = mode == GL_BLEND   ? mixed(GL_CONSTANT, GL_SRC_COLOR)
                        : mode == GL_DECAL ? mixed(GL_TEXTURE, GL_SRC_ALPHA)
                                           : joined(mode);
  unit.rgb = has_color(format) ? both : unchanged;
  if (mode == GL_DECAL || !has_alpha(format)) {
    unit.alpha = unchanged;
  } else {
    unit.alpha = mode == GL_REPLACE || format == GL_INTENSITY ? both : joined(GL_MODULATE);
  }
}

std::size_t argument_count(const Combiner& combiner) {
  return combiner.function == GL_REPLACE ? 1 : combiner.function == GL_INTERPOLATE ? 3 : 2;
}

/// `channels` is rgb or a. The texel of a unit that has none is 0.
std::string combined(const Combiner& combiner, int unit, std::string_view channels, bool clamps) {
  std::array<std::string, 3> arguments;
  for (std::size_t i = 0; i < argument_count(combiner); ++i) {
    const GLenum source = combiner.sources[i];
    const GLenum operand = combiner.operands[i];
    const std::string color =
        source == GL_PREVIOUS        ? "color"
        : source == GL_PRIMARY_COLOR ? "gl_Color"
        : source == GL_CONSTANT
            ? fmt::format("limit(gl_TextureEnvColor[{}])", unit)
            : fmt::format("texels[{}]",
                          source == GL_TEXTURE ? unit : static_cast<int>(source - GL_TEXTURE0));
    arguments[i] = fmt::format(
        "({}{}{}.{})",
        is_one_of(operand, GL_ONE_MINUS_SRC_COLOR, GL_ONE_MINUS_SRC_ALPHA) ? "1.0 - " : "", color,
        is_one_of(operand, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA) ? ".aaaa" : "", channels);
  }
  const auto& [a, b, c] = arguments;
  const GLenum function = combiner.function;
  std::string result = function == GL_REPLACE      ? a
                       : function == GL_MODULATE   ? fmt::format("{} * {}", a, b)
                       : function == GL_ADD        ? fmt::format("{} + {}", a, b)
                       : function == GL_ADD_SIGNED ? fmt::format("{} + {} - 0.5", a, b)
                       : function == GL_SUBTRACT   ? fmt::format("{} - {}", a, b)
                       : function == GL_INTERPOLATE
                           ? fmt::format("mix({}, {}, {})", b, a, c)
                           : fmt::format("vec3(4.0 * dot({} - 0.5, {} - 0.5))", a, b);
  const bool stays_in_range =
      combiner.scale == 1 && is_one_of(function, GL_REPLACE, GL_MODULATE, GL_INTERPOLATE);
  if (combiner.scale != 1) result = fmt::format("({}) * {}.0", result, combiner.scale);
  return clamps && !stays_in_range ? fmt::format("clamp({}, 0.0, 1.0)", result) : result;
}

/// As in sampler2DRect and texture2DRect.
std::string_view shape_name(GLenum target) {
  constexpr std::array<std::string_view, fixed_function_targets.size()> names{"1D", "2D", "2DRect",
                                                                              "3D", "Cube"};
  return names[std::ranges::find(fixed_function_targets, target) - fixed_function_targets.begin()];
}

std::string look_up(const UnitRecipe& unit) {
  const bool cube = unit.target == GL_TEXTURE_CUBE_MAP;
  return fmt::format("texels[{0}] = {1}{2}{3}(unit_{0}, gl_TexCoord[{0}]{4});\n", unit.index,
                     unit.compares ? "shadow" : "texture", shape_name(unit.target),
                     cube ? "" : "Proj", cube ? ".stp" : "");
}

std::string_view fog_share(GLenum mode) {
  if (mode == GL_LINEAR) return "(gl_Fog.end - gl_FogFragCoord) * gl_Fog.scale";
  return mode == GL_EXP ? "exp(-depth)" : "exp(-depth * depth)";
}

}  // namespace

bool has_color(GLenum format) { return format != GL_ALPHA; }

bool has_alpha(GLenum format) {
  return is_one_of(format, GL_ALPHA, GL_LUMINANCE_ALPHA, GL_INTENSITY, GL_RGBA);
}

FixedFragment fixed_fragment(Context& c, const RenderPass& pass, bool color_sum, bool clamps) {
  const FogState& fog = c.state<FogState>();
  FixedFragment made{{.color_sum = color_sum || fog.color_sum,
                      .fog = fog.enabled ? fog.mode : 0,
                      .clamps = clamps},
                     {}};
  const TexturingState& state = c.state<TexturingState>();
  for (int i = 0; i < max_texture_coords; ++i) {
    const FixedUnit& unit = state.units[i];
    const auto strongest = std::find(unit.enabled.rbegin(), unit.enabled.rend(), true);
    if (strongest == unit.enabled.rend()) continue;
    const GLenum target = fixed_function_targets[unit.enabled.rend() - strongest - 1];
    UnitTexture texture =
        unit_texture(c, {.unit = i, .target = target, .level_bias = state.level_biases[i]}, pass);
    if (!texture.complete) continue;
    UnitRecipe recipe{i, target, texture.compares && target != GL_TEXTURE_CUBE_MAP, unit.rgb,
                      unit.alpha};
    if (unit.mode != GL_COMBINE) state_as_combiners(unit.mode, texture.base_format, recipe);
    made.recipe.units.push_back(recipe);
    made.textures.push_back(std::move(texture));
  }
  return made;
}

std::string shader_text(const FragmentRecipe& recipe) {
  std::string text =
      recipe.clamps ? "#define limit(x) clamp(x, 0.0, 1.0)\n" : "#define limit(x) (x)\n";
  for (const UnitRecipe& unit : recipe.units) {
    text += fmt::format("uniform sampler{}{} unit_{};\n", shape_name(unit.target),
                        unit.compares ? "Shadow" : "", unit.index);
  }
  text += "void main() {\nvec4 color = gl_Color;\nvec4 texels[gl_MaxTextureUnits];\nvec3 rgb;\n";
  for (const UnitRecipe& unit : recipe.units) text += look_up(unit);
  for (const UnitRecipe& unit : recipe.units) {
    text += fmt::format(
        "rgb = {};\ncolor = vec4(rgb, {});\n", combined(unit.rgb, unit.index, "rgb", recipe.clamps),
        unit.rgb.function == GL_DOT3_RGBA ? "rgb.r"
                                          : combined(unit.alpha, unit.index, "a", recipe.clamps));
  }
  if (recipe.color_sum) text += "color.rgb = limit(color.rgb + gl_SecondaryColor.rgb);\n";
  text += "gl_FragColor = color;\n";
  return text + (recipe.fog != 0 ? fog_text(recipe.fog, recipe.clamps) : "") + "}\n";
}

std::string fog_text(GLenum mode, bool clamps) {
  return fmt::format(
      "float depth = gl_Fog.density * gl_FogFragCoord;\n"
      "gl_FragColor.rgb = mix({}, gl_FragColor.rgb, clamp({}, 0.0, 1.0));\n",
      clamps ? "clamp(gl_Fog.color.rgb, 0.0, 1.0)" : "gl_Fog.color.rgb", fog_share(mode));
}

}  // namespace touchstone::gl
