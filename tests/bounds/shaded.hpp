// Draws with programs, for the tests of bounds.
#pragma once

#include <string>

#include "bounds/shots.hpp"
#include "touchstone/shader_compiler.hpp"

namespace touchstone {

/// A fixture for tests that compile GLSL.
struct WithCompiler : testing::Test {
  void SetUp() override {
    if (!has_shader_compiler()) GTEST_SKIP() << "the build has no shader compiler";
  }
};

/// `body` sets `result` from the vertex's `color` and `uv`. It is on line 2 of the shader.
inline BoundProgram program_of(const std::string& body, const std::string& declarations = "") {
  const std::string text =
      "#version 450\nlayout(location = 0) in vec4 color; layout(location = 2) in vec2 uv;"
      "layout(location = 0) out vec4 result;" +
      declarations + "void main() {" + body + "}\n";
  return BoundProgram(program_from_glsl({"test.frag", text}, ShaderStage::fragment, ""));
}

inline Draw shaded(Draw draw, const BoundProgram& program, std::string name = "") {
  draw.program = program;
  draw.name = std::move(name);
  return draw;
}

/// Puts `expression` of the pixel's own `texel` of `target` on a picture of the same size.
inline Draw showing(const TextureRef& target, const std::string& expression = "texel") {
  BoundProgram program = program_of(
      "vec4 texel = texelFetch(source, ivec2(gl_FragCoord.xy), 0); result = " + expression + ";",
      "layout(binding = 0) uniform sampler2D source;");
  return shaded(sheet(target->size(), 0xFFFFFFFF), program.set_texture("source", target), "finish");
}

}  // namespace touchstone
