#include "gl/fixed/vertex_shader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gl/context/context.hpp"
#include "gl/draw/fragment_state.hpp"
#include "gl/fixed/coloring.hpp"
#include "gl/fixed/lighting.hpp"
#include "gl/fixed/texturing.hpp"
#include "gl/fixed/transforms.hpp"

namespace touchstone::gl {
namespace {

constexpr std::array<float, 3> no_attenuation{1, 0, 0};
constexpr AttributeSet all_materials = ~(bit(Attribute::material_ambient) - 1);

bool is_black(const Vec4& color) { return color[0] == 0 && color[1] == 0 && color[2] == 0; }

void add_lighting(Context& c, const ShadingRequest& request, VertexRecipe& recipe) {
  const LightingState& state = c.state<LightingState>();
  recipe.lit = true;
  recipe.local_viewer = state.local_viewer;
  recipe.separate_specular = state.color_control == GL_SEPARATE_SPECULAR_COLOR;
  recipe.tracked_materials = tracked_materials(c);
  recipe.varying_materials = request.varying & all_materials & ~recipe.tracked_materials;
  bool shines = false;
  for (int side = 0; side < (recipe.wanted.back_colors ? 2 : 1); ++side) {
    const Attribute specular = Attribute::material_specular + side;
    shines |= ((recipe.tracked_materials | recipe.varying_materials) & bit(specular)) != 0 ||
              !is_black(material_value(c, specular));
  }
  for (std::size_t i = 0; i < state.lights.size(); ++i) {
    const Light& light = state.lights[i];
    if (!light.enabled) continue;
    const bool positional = light.position[3] != 0;
    recipe.lights.push_back({static_cast<std::uint8_t>(i), positional,
                             positional && light.attenuation != no_attenuation,
                             light.spot_cutoff != 180, shines && !is_black(light.specular)});
  }
}

/// Declares the inputs of materials, and the macros Front_diffuse and so on.
std::string materials(const VertexRecipe& recipe) {
  constexpr std::array names{"ambient", "diffuse", "specular", "emission", "shininess"};
  std::string text;
  for (int i = 0; i < 2 * std::ssize(names); ++i) {
    const Attribute attribute = Attribute::material_ambient + i;
    const char* const side = i % 2 == 0 ? "Front" : "Back";
    std::string source = fmt::format("gl_{}Material.{}", side, names[i / 2]);
    if ((recipe.tracked_materials & bit(attribute)) != 0) source = "gl_Color";
    if ((recipe.varying_materials & bit(attribute)) != 0) {
      source = fmt::format("gl__attribute_{}", static_cast<int>(attribute));
      text += fmt::format("in {} {};\n",
                          attribute < Attribute::material_shininess ? "vec4" : "float", source);
    }
    text += fmt::format("#define {}_{} {}\n", side, names[i / 2], source);
  }
  return text;
}

/// Adds one light to the sums of `sides`.
std::string light_text(const VertexRecipe::LightRecipe& light, std::span<const char* const> sides) {
  std::string text = fmt::format("#undef light\n#define light gl_LightSource[{}]\n", light.index);
  text += light.positional ? "to_light = light.position.xyz / light.position.w - position;\n"
                           : "to_light = light.position.xyz;\n";
  text += light.attenuated
              ? "d = length(to_light);\n"
                "share = 1.0 / (light.constantAttenuation + light.linearAttenuation * d +\n"
                "               light.quadraticAttenuation * (d * d));\n"
              : "share = 1.0;\n";
  text += "to_light = normalize(to_light);\n";
  if (light.spot) {
    text +=
        "d = -dot(to_light, normalize(light.spotDirection));\n"
        "share *= d >= light.spotCosCutoff ? power(d, light.spotExponent) : 0.0;\n";
  }
  for (const char* const side : sides) {
    const char* const sign = side == sides[0] ? "" : "-";
    text += fmt::format(
        "d = max({1}dot(normal, to_light), 0.0);\n"
        "{0}_sum += ({0}_ambient.rgb * light.ambient.rgb + {0}_diffuse.rgb * light.diffuse.rgb * "
        "d) * "
        "share;\n",
        side, sign);
    if (!light.specular) continue;
    text += fmt::format(
        "d = d > 0.0 ? power({1}dot(normal, normalize(to_light + to_eye)), {0}_shininess) : 0.0;\n"
        "{0}_shine += {0}_specular.rgb * light.specular.rgb * (d * share);\n",
        side, sign);
  }
  return text;
}

std::string lighting_text(const VertexRecipe& recipe) {
  static constexpr std::array<const char*, 2> both{"Front", "Back"};
  const auto sides = std::span(both).first(recipe.wanted.back_colors ? 2 : 1);
  std::string text = fmt::format("vec3 to_light, to_eye = {};\nfloat d, share;\n",
                                 recipe.local_viewer ? "-normalize(position)" : "vec3(0, 0, 1)");
  for (const char* const side : sides) {
    text += fmt::format(
        "vec3 {0}_shine = vec3(0);\n"
        "vec3 {0}_sum = {0}_emission.rgb + {0}_ambient.rgb * gl_LightModel.ambient.rgb;\n",
        side);
  }
  for (const VertexRecipe::LightRecipe& light : recipe.lights) text += light_text(light, sides);
  for (const char* const side : sides) {
    text += recipe.separate_specular
                ? fmt::format("gl_{0}SecondaryColor = vec4({0}_shine, 1);\n", side)
                : fmt::format("gl_{0}SecondaryColor = vec4(0, 0, 0, 1);\n{0}_sum += {0}_shine;\n",
                              side);
    text += fmt::format("gl_{0}Color = vec4({0}_sum, {0}_diffuse.a);\n", side);
  }
  return text;
}

std::string unit_text(const VertexRecipe::UnitRecipe& unit) {
  const std::string own = fmt::format("gl_TexCoord[{}]", unit.index);
  std::string text = fmt::format("{} = gl_MultiTexCoord{};\n", own, unit.index);
  for (std::size_t i = 0; i < 4; ++i) {
    const GLenum mode = unit.generators[i];
    if (mode == 0) continue;
    std::string value = fmt::format("{}[{}]",
                                    mode == GL_SPHERE_MAP       ? "sphere_map(reflected)"
                                    : mode == GL_REFLECTION_MAP ? "reflected"
                                                                : "normal",
                                    i);
    if (mode == GL_OBJECT_LINEAR)
      value = fmt::format("dot(gl_ObjectPlane{}[{}], gl_Vertex)", "STRQ"[i], unit.index);
    if (mode == GL_EYE_LINEAR)
      value = fmt::format("dot(gl_EyePlane{}[{}], eye)", "STRQ"[i], unit.index);
    text += fmt::format("{}[{}] = {};\n", own, i, value);
  }
  if (unit.transformed)
    text += fmt::format("{0} = gl_TextureMatrix[{1}] * {0};\n", own, unit.index);
  return text;
}

bool needs_normal(const VertexRecipe& recipe) {
  return recipe.lit || std::ranges::any_of(recipe.units, [](const VertexRecipe::UnitRecipe& unit) {
           return std::ranges::any_of(unit.generators, [](GLenum mode) {
             return is_one_of(mode, GL_SPHERE_MAP, GL_REFLECTION_MAP, GL_NORMAL_MAP);
           });
         });
}

// pow(0, 0) is NaN, and OpenGL wants 1.
constexpr std::string_view functions = R"(
float power(float x, float y) { return y == 0.0 ? 1.0 : pow(max(x, 0.0), y); }
vec2 sphere_map(vec3 r) { return r.xy / (2.0 * length(r + vec3(0, 0, 1))) + 0.5; }
)";

constexpr std::string_view point_attenuation = R"(
float far = length(eye.xyz);
gl_PointSize = gl_Point.size * inversesqrt(gl_Point.distanceConstantAttenuation +
    gl_Point.distanceLinearAttenuation * far + gl_Point.distanceQuadraticAttenuation * (far * far));
)";

}  // namespace

VertexRecipe vertex_recipe(Context& c, const ShadingRequest& request, const WantedOutputs& wanted) {
  VertexRecipe recipe{.wanted = wanted, .hands_on = request.purpose == ShadingPurpose::pixels};
  for (std::uint8_t i = 0; wanted.coordinates >> i != 0; ++i) {
    if ((wanted.coordinates >> i & 1) == 0) continue;
    VertexRecipe::UnitRecipe& unit = recipe.units.emplace_back(VertexRecipe::UnitRecipe{i});
    if (recipe.hands_on) continue;
    unit.transformed = texture_matrix(c, i) != identity_matrix;
    std::ranges::transform(c.state<TexturingState>().units[i].generators, unit.generators.begin(),
                           [](const Generator& one) { return one.enabled ? one.mode : 0; });
  }
  recipe.fog_coordinate =
      wanted.fog && (recipe.hands_on || c.state<FogState>().source == GL_FOG_COORD);
  if (recipe.hands_on) return recipe;
  recipe.signed_fog = wanted.fog && !recipe.fog_coordinate && request.is_other_way &&
                      request.rasterized == Rasterized::polygons;
  recipe.attenuates_points = request.rasterized == Rasterized::points &&
                             c.state<PointState>().attenuation != no_attenuation;
  if (wanted.colors && c.state<LightingState>().enabled) add_lighting(c, request, recipe);
  if (needs_normal(recipe)) {
    recipe.normalize = c.state<TransformState>().normalize;
    recipe.rescale_normal = !recipe.normalize && c.state<TransformState>().rescale_normal;
  }
  return recipe;
}

std::string shader_text(const VertexRecipe& recipe) {
  std::string text = materials(recipe).append(functions).append("void main() {\n");
  text += recipe.hands_on ? "gl_Position = gl_Vertex;\n"
                          : "gl_Position = ftransform();\n"
                            "vec4 eye = gl_ClipVertex = gl_ModelViewMatrix * gl_Vertex;\n";
  if (needs_normal(recipe)) {
    text += "vec3 position = eye.xyz / eye.w;\nvec3 normal = gl_NormalMatrix * gl_Normal;\n";
    if (recipe.normalize) text += "normal = normalize(normal);\n";
    if (recipe.rescale_normal) text += "normal *= gl_NormalScale;\n";
    text += "vec3 reflected = reflect(normalize(position), normal);\n";
  }
  if (recipe.lit) {
    text += lighting_text(recipe);
  } else if (recipe.wanted.colors) {
    text += "gl_FrontColor = gl_Color;\ngl_FrontSecondaryColor = gl_SecondaryColor;\n";
  }
  for (const VertexRecipe::UnitRecipe& unit : recipe.units) text += unit_text(unit);
  if (recipe.wanted.fog) {
    text += recipe.fog_coordinate ? "gl_FogFragCoord = gl_FogCoord;\n"
                                  : "gl_FogFragCoord = abs(eye.z);\n";
  }
  if (recipe.signed_fog) text += "gl_FogFragCoord *= gl_Position.w < 0.0 ? -1.0 : 1.0;\n";
  if (recipe.attenuates_points) text += point_attenuation;
  return text + "}\n";
}

bool keeps_q_at_one(Context& c, const ShadingRequest& request, int unit) {
  const Attribute attribute = Attribute::texture_coordinates + unit;
  const bool given_as_one = (request.varying & bit(attribute)) != 0
                                ? (request.homogeneous & bit(attribute)) == 0
                                : current_value(c, attribute)[3] == 1;
  if (request.purpose == ShadingPurpose::pixels) return given_as_one;
  const Matrix& m = texture_matrix(c, unit);
  return given_as_one && !c.state<TexturingState>().units[unit].generators[3].enabled &&
         Vec4{m[3], m[7], m[11], m[15]} == Vec4{0, 0, 0, 1};
}

}  // namespace touchstone::gl
