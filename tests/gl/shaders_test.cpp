// Shader and program objects, and what the driver does around a shader.
#include "gl/shaders.hpp"

namespace touchstone::test::shaders_test {

using testing::ElementsAre;

constexpr const char* plain_vertex =
    "attribute vec4 position; void main() { gl_Position = position; }";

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
  GLint is_valid = GL_TRUE;
  glValidateProgram(program);
  glGetProgramiv(program, GL_VALIDATE_STATUS, &is_valid);
  EXPECT_EQ(is_valid, GL_FALSE);
  // A draw counts only those that the program has set.
  glUniform1i(glGetUniformLocation(program, "a"), 0);
  EXPECT_GL_ERROR(GL_NO_ERROR, glDrawArrays(GL_POINTS, 0, 1));
  glUniform1i(glGetUniformLocation(program, "b"), 0);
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

TEST(GlShader, ADesktopContextHasTheExtensionsOfGlslEs) {
  const GlContext context;
  use_program("#version 100\nattribute vec4 position; void main() { gl_Position = position; }",
              R"(#version 100
      #extension GL_OES_standard_derivatives : require
      #extension GL_EXT_frag_depth : require
      void main() {
        gl_FragColor = vec4(0, fwidth(gl_FragCoord.x), 0, 1);
        gl_FragDepthEXT = 0.75;
      })");
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_ALWAYS);
  glEnable(GL_DEPTH_CLAMP);
  glDepthRange(0, 0.25);
  draw_with_program();
  EXPECT_EQ(pixel_at(2, 2), gl_colors::green);
  float depth = 0;
  glReadPixels(2, 2, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
  EXPECT_EQ(depth, 0.25F);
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

TEST(GlUniformBlock, EachMayHold64KiB) {
  const GlContext context;
  EXPECT_EQ(integer_of(GL_MAX_UNIFORM_BLOCK_SIZE), 65536);
  const GLuint program = use_program(plain_vertex, R"(#version 150
      uniform B { vec4 v[4096]; } b[2]; uniform int last = 4095;
      void main() { gl_FragColor = vec4(b[0].v[last].x, b[1].v[0].x, b[1].v[last].w, 255) / 255; })");
  std::vector<float> numbers(32768);
  numbers[16380] = 1;
  numbers[16384] = 2;
  numbers[32767] = 3;
  glBindBufferRange(GL_UNIFORM_BUFFER, 0, 1, 0, 65536);
  glBindBufferRange(GL_UNIFORM_BUFFER, 1, 1, 65536, 65536);
  glBufferData(GL_UNIFORM_BUFFER, 4 * std::ssize(numbers), numbers.data(), GL_STATIC_DRAW);
  glUniformBlockBinding(program, glGetUniformBlockIndex(program, "B[1]"), 1);
  draw_with_program();
  EXPECT_THAT(pixel_at(0, 0), ElementsAre(1, 2, 3, 255));
}

TEST(GlProgram, AttributesMayShareALocationExceptInEs3) {
  const GlContext context;
  for (const std::string version : {"330", "300 es"}) {
    const GLuint program = glCreateProgram();
    const std::string start = "#version " + version + "\n";
    attach(program, GL_VERTEX_SHADER, (start + "in vec4 a, b; void main() {}").c_str());
    attach(program, GL_FRAGMENT_SHADER, (start + "out lowp vec4 c, d; void main() {}").c_str());
    for (const GLuint second : {1, 0}) {
      glBindAttribLocation(program, 0, "a");
      glBindAttribLocation(program, second, "b");
      glLinkProgram(program);
      EXPECT_EQ(parameter(program, GL_LINK_STATUS), second != 0 || version == "330") << version;
    }
  }
}

TEST(GlProgram, OneThatPassesALimitIsNamedAsUnsupported) {
  const GlContext context;
  const GLuint program = glCreateProgram();
  attach(program, GL_FRAGMENT_SHADER,
         "uniform vec4 v[1025]; uniform int i; void main() { gl_FragColor = v[i]; }");
  testing::internal::CaptureStderr();
  glLinkProgram(program);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::HasSubstr("unsupported: a fragment shader: expected at most 4096"));
  EXPECT_EQ(parameter(program, GL_LINK_STATUS), GL_FALSE);
}

TEST(GlProgram, AFetchReachesLevelsThatTheFilterDoesNot) {
  const GlContext context;
  new_texture();
  glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, 2, 2);
  glTexSubImage2D(GL_TEXTURE_2D, 1, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, gl_colors::white.data());
  use_program(plain_vertex, R"(#version 130
      uniform sampler2D t;
      void main() {
        gl_FragColor = vec4(texelFetch(t, ivec2(0), 1).r, textureLod(t, vec2(0), 1).r, textureSize(t, 1));
      })");
  draw_with_program();
  EXPECT_THAT(pixel_at(0, 0), ElementsAre(255, 0, 255, 255));
}

TEST(GlProgram, ALookUpThatFailsFindsNothing) {
  const GlContext context;
  EXPECT_GL_ERROR(GL_INVALID_VALUE, [] {
    EXPECT_EQ(glGetUniformBlockIndex(99, "B"), GL_INVALID_INDEX);
    EXPECT_EQ(glGetUniformLocation(99, "u"), -1);
    EXPECT_EQ(glGetAttribLocation(99, "a"), -1);
  }());
}

TEST(GlProgram, WithoutAClipVertexThePlanesCutThePositionAsItIs) {
  const GlContext context({.width = 4, .height = 1});
  use_program(plain_vertex, "void main() { gl_FragColor = vec4(1); }");
  glMatrixMode(GL_PROJECTION);
  glTranslatef(0.5F, 0, 0);
  glClipPlane(GL_CLIP_PLANE0, std::array<GLdouble, 4>{1, 0, 0, 0}.data());
  glEnable(GL_CLIP_PLANE0);
  glClearColor(0, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  draw_with_program();
  EXPECT_THAT(letters(), ElementsAre("..ww"));
}

TEST(GlProgram, ATargetOfOtherNumbersGetsTheBits) {
  const GlContext context({.width = 1, .height = 1});
  const GLuint texture = new_texture();
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_R32I, 1, 1);
  glBindFramebuffer(GL_FRAMEBUFFER, 1);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
  use_program(plain_vertex, "#version 130\nout uint number; void main() { number = ~6u; }");
  draw_with_program();
  GLint number = 0;
  glReadPixels(0, 0, 1, 1, GL_RED_INTEGER, GL_INT, &number);
  EXPECT_EQ(number, -7);
}

}  // namespace touchstone::test::shaders_test
