#include "llvmpipe/shaders.hpp"

#include <fmt/core.h>

#include <array>

#include "touchstone/error.hpp"

namespace touchstone::bench {
namespace {

// Linking removes the attributes that the fragment shader does not read.
constexpr const char* vertex_source = R"(#version 450
layout(location = 0) in vec4 in_position;
layout(location = 1) in vec4 in_color;
layout(location = 2) in vec4 in_specular;
layout(location = 3) in vec2 in_uv;
layout(location = 4) in vec2 in_uv2;
out vec4 color, specular;
out vec2 uv, uv2;
void main() {
  gl_Position = in_position;
  color = in_color;
  specular = in_specular;
  uv = in_uv;
  uv2 = in_uv2;
})";

constexpr const char* fragment_start = R"(#version 450
layout(binding = 0) uniform sampler2D first;
layout(binding = 1) uniform sampler2D second;
in vec4 color, specular;
in vec2 uv, uv2;
out vec4 fragment;
void main() {
vec4 c = color;
)";

std::string second_stage(const Stage2& stage) {
  constexpr std::array combines{"c *= t;", "c.rgb = min(2.0 * c.rgb * t.rgb, 1.0);",
                                "c.rgb = min(c.rgb + t.rgb, 1.0);",
                                "c.rgb = mix(c.rgb, t.rgb, t.a);",
                                "c = vec4(mix(c.rgb, t.rgb, opacity * t.a), opacity * t.a * t.a);"};
  return fmt::format("const float opacity = {};\nvec4 t = texture(second, uv2);\n{}\n",
                     stage.opacity, combines.at(static_cast<std::size_t>(stage.combine)));
}

std::string alpha_test(AlphaTest test) {
  if (test.compare == Compare::always) return "";
  if (test.compare == Compare::never) return "discard;\n";
  constexpr std::array failing{"", "", ">=", ">", "!=", "==", "<", "<="};
  return fmt::format("if (roundEven(clamp(c.a, 0.0, 1.0) * 255.0) {} {}.0) discard;\n",
                     failing.at(static_cast<std::size_t>(test.compare)), test.reference);
}

std::string fragment_source(const State& state) {
  std::string source = fragment_start;
  if (state.texture) source += "c *= texture(first, uv);\n";
  if (state.stage2) source += second_stage(*state.stage2);
  if (state.specular) source += "c.rgb = min(c.rgb + specular.rgb, 1.0);\n";
  if (const auto& fog = state.fog) {
    source += fmt::format("c.rgb = mix(vec3({}, {}, {}) / 255.0, c.rgb, specular.a);\n", fog->r,
                          fog->g, fog->b);
  }
  if (state.alpha_test) source += alpha_test(*state.alpha_test);
  return source + "fragment = c;\n}";
}

void attach(GLuint program, GLenum kind, const char* source) {
  const GLuint shader = glCreateShader(kind);
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
}

GLuint link(const std::string& vertex, const std::string& fragment) {
  const GLuint program = glCreateProgram();
  attach(program, GL_VERTEX_SHADER, vertex.c_str());
  if (!fragment.empty()) attach(program, GL_FRAGMENT_SHADER, fragment.c_str());
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) throw Error("llvmpipe rejects this shader:\n" + fragment);
  return program;
}

}  // namespace

GLuint Programs::for_state(const State& state) {
  return for_glsl(vertex_source, fragment_source(state));
}

GLuint Programs::for_glsl(const std::string& vertex, const std::string& fragment) {
  const auto [place, is_new] = by_source_.try_emplace(vertex + fragment);
  if (is_new) place->second = link(vertex, fragment);
  return place->second;
}

}  // namespace touchstone::bench
