// Shader and program objects, and what the driver does around a shader.
#include "gl/context.hpp"

namespace touchstone::test {
namespace {

using testing::ElementsAre;

constexpr const char* plain_vertex =
    "attribute vec4 position; void main() { gl_Position = position; }";

GLuint attach(GLuint program, GLenum type, const char* source) {
  const GLuint shader = glCreateShader(type);
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  return shader;
}

GLint parameter(GLuint program, GLenum name) {
  GLint value = -1;
  glGetProgramiv(program, name, &value);
  return value;
}

TEST(GlProgram, ADeletedObjectLastsWhileItIsUsed) {
  const GlContext context;
  const GLuint program = glCreateProgram();
  const GLuint shader = attach(program, GL_VERTEX_SHADER, plain_vertex);
  glLinkProgram(program);
  glUseProgram(program);
  glDeleteShader(shader);
  glDeleteProgram(program);
  EXPECT_TRUE(glIsShader(shader) && glIsProgram(program));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glCompileShader(program));
  glUseProgram(0);
  EXPECT_FALSE(glIsShader(shader) || glIsProgram(program));
}

TEST(GlProgram, AFailedLinkSaysWhyAndLeavesTheOldProgramInUse) {
  const GlContext context;
  const GLuint program =
      use_program(plain_vertex, "void main() { gl_FragColor = vec4(0, 1, 0, 1); }");
  attach(program, GL_FRAGMENT_SHADER, "void main() {}");
  glLinkProgram(program);
  EXPECT_EQ(parameter(program, GL_LINK_STATUS), GL_FALSE);
  std::array<char, 99> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  EXPECT_STREQ(log.data(), "error: `main` is defined twice\n");
  draw_with_program();
  EXPECT_THAT(pixel_at(0, 0), ElementsAre(0, 255, 0, 255));
}

TEST(GlUniform, EachPartHasAPlaceAndATypeOfItsOwn) {
  const GlContext context;
  const GLuint program = use_program(plain_vertex, R"(#version 120
      struct S { bool on; float v[3]; };
      uniform S s[2]; uniform mat2x3 m; uniform float first = 0.2; uniform float idle;
      void main() { gl_FragColor = vec4(s[1].on, s[1].v[2], m[1].x, first); })");
  const auto at = [&](const char* name) { return glGetUniformLocation(program, name); };
  EXPECT_EQ(parameter(program, GL_ACTIVE_UNIFORMS), 6);
  for (const char* name : {"idle", "s", "s[2].on", "s[0].v[3]", "s[0].v[01]", "m[0]"})
    EXPECT_EQ(at(name), -1) << name;
  const std::array<float, 6> numbers{0, 0.4F, 1, 0, 0, 0};
  glUniform1f(at("s[1].on"), 7);
  glUniform1fv(at("s[1].v[1]"), 6, numbers.data());
  glUniformMatrix2x3fv(at("m"), 1, GL_TRUE, numbers.data());
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glUniform1i(at("first"), 1));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glUniform1fv(at("first"), 2, numbers.data()));
  draw_with_program();
  EXPECT_THAT(pixel_at(0, 0), ElementsAre(255, 102, 102, 51));
}

TEST(GlUniform, SamplersOfTwoTypesCannotShareAUnit) {
  const GlContext context;
  const GLuint program = use_program(plain_vertex, R"(
      uniform sampler2D a; uniform samplerCube b;
      void main() { gl_FragColor = texture2D(a, vec2(0)) + textureCube(b, vec3(1)); })");
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawArrays(GL_POINTS, 0, 1));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glUniform1i(glGetUniformLocation(program, "b"), 1000));
  glUniform1i(glGetUniformLocation(program, "b"), 1);
  draw_with_program();
  EXPECT_THAT(pixel_at(0, 0), ElementsAre(0, 0, 0, 255));
}

TEST(GlShader, YRunsUpInWindowsAndTexturesAlike) {
  const GlContext context;
  use_program(plain_vertex,
              "void main() { gl_FragColor = vec4(gl_FragCoord.xy - 0.5, dFdy(gl_FragCoord.y), "
              "gl_FrontFacing) / 255.0; }");
  draw_with_program();
  EXPECT_THAT(pixel_at(1, 6), ElementsAre(1, 6, 1, 1));
  const GLuint texture = new_texture();
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  draw_with_program();
  EXPECT_THAT(pixel_at(1, 6), ElementsAre(1, 6, 1, 1));
}

TEST(GlShader, EitherStageMayBeFixedFunction) {
  const GlContext context;
  for (const auto& [type, source] :
       {std::pair<GLenum, const char*>(
            GL_VERTEX_SHADER,
            "void main() { gl_Position = gl_Vertex; gl_FrontColor = gl_Color.wzyx; }"),
        std::pair<GLenum, const char*>(GL_FRAGMENT_SHADER,
                                       "void main() { gl_FragColor = gl_Color.wzyx; }")}) {
    const GLuint program = glCreateProgram();
    attach(program, type, source);
    glLinkProgram(program);
    glUseProgram(program);
    glClear(GL_COLOR_BUFFER_BIT);
    glColor4ub(1, 2, 3, 4);
    draw_whole_quad();
    EXPECT_THAT(pixel_at(0, 0), ElementsAre(4, 3, 2, 1));
  }
}

}  // namespace
}  // namespace touchstone::test
