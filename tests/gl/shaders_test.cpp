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

TEST(GlShader, AMaterialThatIsSetBetweenVerticesWaitsForTheEnd) {
  const GlContext context;
  use_program("void main() { gl_Position = gl_Vertex; gl_FrontColor = gl_FrontMaterial.ambient; }",
              "void main() { gl_FragColor = gl_Color; }");
  const std::array<float, 4> red{1, 0, 0, 1};
  glPointSize(8);
  for (const int expected : {51, 255}) {
    glBegin(GL_POINTS);
    glMaterialfv(GL_FRONT, GL_AMBIENT, red.data());
    glVertex2f(0, 0);
    glEnd();
    EXPECT_EQ(pixel_at(4, 4)[0], expected);
  }
}

TEST(GlUniformBlock, ItsMembersLieAsStd140Says) {
  const GlContext context({.kind = GlKind::compatibility});
  const GLuint program = use_program(plain_vertex, R"(#version 140
      uniform B { vec3 a; float b; vec2 c; layout(row_major) mat3x2 m; float d[2]; };
      void main() { gl_FragColor = vec4(b, c.y, m[2].y, d[1]) / 255.0; })");
  std::array<float, 24> words{};
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = static_cast<float>(i);
  GLint size = 0;
  glGetActiveUniformBlockiv(program, glGetUniformBlockIndex(program, "B"),
                            GL_UNIFORM_BLOCK_DATA_SIZE, &size);
  EXPECT_EQ(size, sizeof(words));
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBufferBase(GL_UNIFORM_BUFFER, 5, buffer);
  glBufferData(GL_UNIFORM_BUFFER, sizeof(words), words.data(), GL_STATIC_DRAW);
  glUniformBlockBinding(program, 0, 5);
  draw_with_program();
  EXPECT_THAT(pixel_at(0, 0), ElementsAre(3, 5, 14, 20));
}

TEST(GlGeometryShader, ItEmitsStripsFromEachPrimitive) {
  const GlContext context({.kind = GlKind::compatibility});
  const GLuint program = glCreateProgram();
  attach(program, GL_VERTEX_SHADER,
         "#version 150\nout V { float x; }; void main() { x = gl_VertexID - 1; }");
  attach(program, GL_GEOMETRY_SHADER, R"(#version 150
      layout(points) in; layout(triangle_strip, max_vertices = 4) out;
      in V { float x; } given[];
      void main() {
        for (int i = 0; i < 4; ++i) {
          gl_Position = vec4(given[0].x + i % 2, i / 2 * 2 - 1, 0, 1);
          gl_PrimitiveID = 7 + gl_PrimitiveIDIn;
          EmitVertex();
        }
      })");
  attach(program, GL_FRAGMENT_SHADER,
         "#version 150\nout vec4 c; void main() { c = vec4(gl_PrimitiveID) / 255; }");
  glLinkProgram(program);
  glUseProgram(program);
  glEnableVertexAttribArray(0);
  const std::array<float, 2> unread{};
  glVertexAttribPointer(0, 1, GL_FLOAT, GL_FALSE, 0, unread.data());
  glDrawArrays(GL_POINTS, 0, 2);
  EXPECT_EQ(pixel_at(1, 1)[0], 7);
  EXPECT_EQ(pixel_at(6, 6)[0], 8);
}

}  // namespace
}  // namespace touchstone::test
