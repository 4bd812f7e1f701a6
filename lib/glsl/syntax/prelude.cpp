#include "glsl/syntax/prelude.hpp"

#include <fmt/core.h>

#include <array>
#include <set>

namespace touchstone::glsl {
namespace {

/// Who has a name: these stages, from `since` and before `until`, or with the extension.
struct Reach {
  std::string_view stages = "vgf";
  Since since{};
  Since until = nowhere;
  Extension extension = Extension::none;
};

constexpr Reach legacy(std::string_view stages) {
  return {stages, {110, never}, {140, never}, Extension::compatibility};
}

constexpr Reach all{};
constexpr Reach desktop{.since = {110, never}};
constexpr Reach old = legacy("vgf");
constexpr Reach es{.since = {never, 100}};
constexpr Reach fragment{"f"};
constexpr Reach geometry{"g"};
constexpr Reach old_fragment{"f", {}, {never, 300}};
constexpr Reach glsl_150{.since = {150, never}};

struct Constant {
  std::string_view name;
  int value;
  Reach reach;
};

constexpr auto constants = std::to_array<Constant>({
    {"gl_MaxLights", capacity::lights, old},
    {"gl_MaxClipPlanes", capacity::clip_planes, old},
    {"gl_MaxClipDistances",
     capacity::clip_planes,
     {.since = {130, never}, .extension = Extension::clip_distance}},
    {"gl_MaxTextureUnits", capacity::texture_units, old},
    {"gl_MaxTextureCoords", capacity::texture_units, old},
    {"gl_MaxVertexAttribs", capacity::vertex_attributes, all},
    {"gl_MaxVertexUniformComponents", capacity::uniform_components, desktop},
    {"gl_MaxFragmentUniformComponents", capacity::uniform_components, desktop},
    {"gl_MaxVertexUniformVectors", capacity::uniform_components / 4, es},
    {"gl_MaxFragmentUniformVectors", capacity::uniform_components / 4, es},
    {"gl_MaxVaryingFloats", capacity::varying_components, desktop},
    {"gl_MaxVaryingComponents", capacity::varying_components, {.since = {130, never}}},
    {"gl_MaxVaryingVectors", capacity::varying_components / 4, es},
    {"gl_MaxVertexOutputVectors", capacity::varying_components / 4, {.since = {never, 300}}},
    {"gl_MaxFragmentInputVectors", capacity::varying_components / 4, {.since = {never, 300}}},
    {"gl_MaxVertexTextureImageUnits", capacity::stage_samplers, all},
    {"gl_MaxTextureImageUnits", capacity::stage_samplers, all},
    {"gl_MaxCombinedTextureImageUnits", capacity::combined_samplers, all},
    {"gl_MaxDrawBuffers", capacity::draw_buffers, all},
    {"gl_MaxVertexOutputComponents", capacity::varying_components, glsl_150},
    {"gl_MaxGeometryInputComponents", capacity::varying_components, glsl_150},
    {"gl_MaxGeometryOutputComponents", capacity::varying_components, glsl_150},
    {"gl_MaxGeometryVaryingComponents", capacity::varying_components, glsl_150},
    {"gl_MaxFragmentInputComponents", capacity::varying_components, glsl_150},
    {"gl_MaxGeometryTextureImageUnits", capacity::stage_samplers, glsl_150},
    {"gl_MaxGeometryOutputVertices", capacity::emitted_vertices, glsl_150},
    {"gl_MaxGeometryTotalOutputComponents", capacity::emitted_components, glsl_150},
    {"gl_MaxGeometryUniformComponents", capacity::uniform_components, glsl_150},
    {"gl_MinProgramTexelOffset", capacity::least_texel_offset, {.since = glsl_130}},
    {"gl_MaxProgramTexelOffset", capacity::greatest_texel_offset, {.since = glsl_130}},
});

/// `text` declares each of `names`, which stands where it has {}. A row uses only earlier ones.
struct Row {
  std::string_view names;
  std::string_view text;
  Reach reach;
};

constexpr auto rows = std::to_array<Row>({
    {"gl_DepthRangeParameters", "struct {} {{ float near, far, diff; }};", all},
    {"gl_DepthRange", "uniform gl_DepthRangeParameters {};", all},
    {"gl_ModelViewMatrix gl_ModelViewMatrixInverse gl_ModelViewMatrixTranspose "
     "gl_ModelViewMatrixInverseTranspose gl_ProjectionMatrix gl_ProjectionMatrixInverse "
     "gl_ProjectionMatrixTranspose gl_ProjectionMatrixInverseTranspose "
     "gl_ModelViewProjectionMatrix "
     "gl_ModelViewProjectionMatrixInverse gl_ModelViewProjectionMatrixTranspose "
     "gl_ModelViewProjectionMatrixInverseTranspose",
     "uniform mat4 {};", old},
    {"gl_TextureMatrix gl_TextureMatrixInverse gl_TextureMatrixTranspose "
     "gl_TextureMatrixInverseTranspose",
     "uniform mat4 {}[gl_MaxTextureCoords];", old},
    {"gl_NormalMatrix", "uniform mat3 {};", old},
    {"gl_NormalScale", "uniform float {};", old},
    {"gl_ClipPlane", "uniform vec4 {}[gl_MaxClipPlanes];", old},
    {"gl_PointParameters",
     "struct {} {{ float size, sizeMin, sizeMax, fadeThresholdSize, distanceConstantAttenuation, "
     "distanceLinearAttenuation, distanceQuadraticAttenuation; }};",
     old},
    {"gl_Point", "uniform gl_PointParameters {};", old},
    {"gl_MaterialParameters",
     "struct {} {{ vec4 emission, ambient, diffuse, specular; float shininess; }};", old},
    {"gl_FrontMaterial gl_BackMaterial", "uniform gl_MaterialParameters {};", old},
    {"gl_LightSourceParameters",
     "struct {} {{ vec4 ambient, diffuse, specular, position, halfVector; vec3 spotDirection; "
     "float spotExponent, spotCutoff, spotCosCutoff, constantAttenuation, linearAttenuation, "
     "quadraticAttenuation; }};",
     old},
    {"gl_LightSource", "uniform gl_LightSourceParameters {}[gl_MaxLights];", old},
    {"gl_LightModelParameters", "struct {} {{ vec4 ambient; }};", old},
    {"gl_LightModel", "uniform gl_LightModelParameters {};", old},
    {"gl_LightModelProducts", "struct {} {{ vec4 sceneColor; }};", old},
    {"gl_FrontLightModelProduct gl_BackLightModelProduct", "uniform gl_LightModelProducts {};",
     old},
    {"gl_LightProducts", "struct {} {{ vec4 ambient, diffuse, specular; }};", old},
    {"gl_FrontLightProduct gl_BackLightProduct", "uniform gl_LightProducts {}[gl_MaxLights];", old},
    {"gl_TextureEnvColor gl_EyePlaneS gl_EyePlaneT gl_EyePlaneR gl_EyePlaneQ gl_ObjectPlaneS "
     "gl_ObjectPlaneT gl_ObjectPlaneR gl_ObjectPlaneQ",
     "uniform vec4 {}[gl_MaxTextureCoords];", old},
    {"gl_FogParameters", "struct {} {{ vec4 color; float density, start, end, scale; }};", old},
    {"gl_Fog", "uniform gl_FogParameters {};", old},

    {"gl_Vertex gl_Color gl_SecondaryColor gl_MultiTexCoord0 gl_MultiTexCoord1 gl_MultiTexCoord2 "
     "gl_MultiTexCoord3 gl_MultiTexCoord4 gl_MultiTexCoord5 gl_MultiTexCoord6 gl_MultiTexCoord7",
     "in vec4 {};", legacy("v")},
    {"gl_Normal", "in vec3 {};", legacy("v")},
    {"gl_FogCoord", "in float {};", legacy("v")},
    {"gl_VertexID", "in int {};", {"v", glsl_130}},
    {"gl_InstanceID", "in int {};", {"v", {140, 300}, nowhere, Extension::draw_instanced}},
    {"gl_InstanceIDARB", "in int {};", {"v", nowhere, nowhere, Extension::draw_instanced}},
    {"gl_Position", "out vec4 {};", {"vg"}},
    {"gl_PointSize", "out float {};", {"vg"}},
    {"gl_ClipDistance", "out float {}[];", {"vg", {130, never}, nowhere, Extension::clip_distance}},
    {"gl_ClipVertex gl_FrontColor gl_BackColor gl_FrontSecondaryColor gl_BackSecondaryColor",
     "out vec4 {};", legacy("vg")},
    {"gl_TexCoord", "out vec4 {}[];", legacy("vg")},
    {"gl_FogFragCoord", "out float {};", legacy("vg")},

    {"gl_PrimitiveIDIn", "in int {};", geometry},
    {"gl_PrimitiveID gl_Layer", "out int {};", geometry},

    {"gl_PrimitiveID", "flat in int {};", {"f", {150, never}}},
    {"gl_FragCoord", "in vec4 {};", fragment},
    {"gl_FrontFacing", "in bool {};", fragment},
    {"gl_PointCoord", "in vec2 {};", fragment},
    {"gl_ClipDistance", "in float {}[];", {"f", {130, never}}},
    {"gl_Color gl_SecondaryColor", "in vec4 {};", legacy("f")},
    {"gl_TexCoord", "in vec4 {}[];", legacy("f")},
    {"gl_FogFragCoord", "in float {};", legacy("f")},
    {"gl_FragColor", "out vec4 {};", old_fragment},
    {"gl_FragData", "out vec4 {}[gl_MaxDrawBuffers];", old_fragment},
    {"gl_FragDepth", "out float {};", {"f", {110, 300}}},
    {"gl_FragDepthEXT", "out float {};", {"f", nowhere, nowhere, Extension::frag_depth}},

    {y_direction, "uniform float {};", fragment},
    {"dFdy", "// gl__y_direction\n", fragment},
    {"ftransform", "vec4 {}() {{ return gl_ModelViewProjectionMatrix * gl_Vertex; }}", legacy("v")},
});

/// Functions with a form for each of float, vec2, vec3 and vec4, which is {1}. Noise is 0, as GLSL
/// 440 made it.
constexpr auto generic_rows = std::to_array<Row>({
    {"modf", "{1} {0}({1} x, out {1} i) {{ i = trunc(x); return x - i; }}", {.since = glsl_130}},
    {"noise1", "float {0}({1} x) {{ return 0.0; }}", desktop},
    {"noise2", "vec2 {0}({1} x) {{ return vec2(0); }}", desktop},
    {"noise3", "vec3 {0}({1} x) {{ return vec3(0); }}", desktop},
    {"noise4", "vec4 {0}({1} x) {{ return vec4(0); }}", desktop},
});

bool reaches(const Reach& reach, const Language& language) {
  return reach.stages.find("vfg"[static_cast<int>(language.stage)]) != std::string::npos &&
         ((language.has(reach.since) && !language.has(reach.until)) ||
          language.has(reach.extension));
}

/// Calls `visit` with each word of `text` that starts at `start`, such as "gl_".
template <typename Visit>
void each_word(std::string_view text, std::string_view start, const Visit& visit) {
  for (std::size_t at = text.find(start); at < text.size(); at = text.find(start, at + 1)) {
    const std::string_view word = text.substr(at, text.find_first_of(" ;]\n", at) - at);
    visit(word);
    at += word.size();
  }
}

}  // namespace

std::string prelude(const Language& language, const Tokens& tokens) {
  std::set<std::string_view> wanted;
  for (const Token& token : tokens) {
    if (token.kind == Token::Kind::name) wanted.insert(token.text);
  }
  std::string text;
  std::string per_vertex;  // The members of gl_in.
  for (std::size_t i = rows.size(); i-- > 0;) {
    const Row* const row = &rows[i];
    if (!reaches(row->reach, language)) continue;
    each_word(row->names, "", [&](std::string_view name) {
      if (row->reach.stages == "vg" && language.stage == ShaderStage::geometry) {
        per_vertex +=
            fmt::format(fmt::runtime(row->text.substr(std::string_view("out ").size())), name);
      }
      if (!wanted.contains(name)) return;
      text.insert(0, fmt::format(fmt::runtime(row->text), name));
      each_word(row->text, "gl_", [&](std::string_view needed) { wanted.insert(needed); });
    });
  }
  if (!per_vertex.empty()) text += "in gl_PerVertex {" + per_vertex + "} gl_in[];";
  for (const Constant& one : constants) {
    if (!wanted.contains(one.name) || !reaches(one.reach, language)) continue;
    text.insert(0, fmt::format("const int {} = {};", one.name, one.value));
  }
  for (const Row& row : generic_rows) {
    if (!wanted.contains(row.names) || !reaches(row.reach, language)) continue;
    for (const char* const type : {"float", "vec2", "vec3", "vec4"}) {
      text += fmt::format(fmt::runtime(row.text), row.names, type);
    }
  }
  return text;
}

}  // namespace touchstone::glsl
