// What happens to a fragment's outputs: several targets, blending, narrow formats, samples and
// layers.
#include "gl/context.hpp"

namespace touchstone::test::targets_test {

using testing::Each;
using testing::ElementsAre;
using namespace gl_colors;

constexpr const char* plain_vertices =
    "#version 330\nin vec4 position; void main() { gl_Position = position; }";

void draw_outputs(const std::string& fragment) {
  use_program(plain_vertices, ("#version 330\n" + fragment).c_str());
  draw_with_program();
}

// Binds a framebuffer of one pixel, and draws to a new renderbuffer of each format.
void attach(const std::vector<GLenum>& formats) {
  GLuint name = 0;
  glGenFramebuffers(1, &name);
  glBindFramebuffer(GL_FRAMEBUFFER, name);
  std::vector<GLenum> points;
  for (const GLenum format : formats) {
    points.push_back(GL_COLOR_ATTACHMENT0 + static_cast<GLenum>(points.size()));
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorage(GL_RENDERBUFFER, format, 1, 1);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, points.back(), GL_RENDERBUFFER, name);
  }
  glDrawBuffers(static_cast<GLsizei>(points.size()), points.data());
}

template <typename Number>
std::array<Number, 4> pixel_of(GLenum attachment) {
  constexpr bool is_float = std::is_same_v<Number, float>;
  std::array<Number, 4> pixel{};
  glReadBuffer(GL_COLOR_ATTACHMENT0 + attachment);
  glReadPixels(0, 0, 1, 1, is_float ? GL_RGBA : GL_RGBA_INTEGER, is_float ? GL_FLOAT : GL_INT,
               pixel.data());
  return pixel;
}

TEST(GlTargets, EachHasItsOwnOutputBlendingAndMask) {
  const GlContext context({.kind = GlKind::core});
  attach({GL_RGBA32F, GL_RGBA16F, GL_RGBA8I});
  glBlendFunc(GL_ONE, GL_ONE);
  glEnablei(GL_BLEND, 1);
  glEnablei(GL_BLEND, 2);
  glColorMaski(0, GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
  for (int i = 0; i < 2; ++i) {
    draw_outputs(R"(layout(location = 0) out vec4 reals[2]; layout(location = 2) out ivec4 whole;
      void main() { reals[0] = reals[1] = vec4(1, 2, -3, 4); whole = ivec4(5, -6, 300, -300); })");
  }
  EXPECT_THAT(pixel_of<float>(0), ElementsAre(1, 0, -3, 4));
  EXPECT_THAT(pixel_of<float>(1), ElementsAre(2, 4, -6, 8));
  EXPECT_THAT(pixel_of<GLint>(2), ElementsAre(5, -6, 127, -128));
}

TEST(GlTargets, ASecondColorWeighsTheBlendOfOneTarget) {
  const GlContext context({.kind = GlKind::core});
  attach({GL_RGBA32F});
  glClearColor(8, 8, 8, 8);
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC1_ALPHA, GL_ONE_MINUS_SRC1_COLOR);
  draw_outputs(
      R"(layout(location = 0) out vec4 first; layout(location = 0, index = 1) out vec4 second;
    void main() { first = vec4(2, 4, 6, 8); second = vec4(0, 0.25, 1, 0.5); })");
  EXPECT_THAT(pixel_of<float>(0), ElementsAre(9, 8, 3, 8));
  EXPECT_EQ(integer_of(GL_MAX_DUAL_SOURCE_DRAW_BUFFERS), 1);
  attach({GL_RGBA8, GL_RGBA8});
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, draw_with_program());
}

TEST(GlTargets, OnlyFloatsTakeABlendColorPastTheUnitRange) {
  const GlContext context({.kind = GlKind::core});
  attach({GL_RGBA32F, GL_RGBA16});
  glEnable(GL_BLEND);
  glBlendFunc(GL_CONSTANT_COLOR, GL_ZERO);
  glBlendColor(0.001F, 3, -2, 1);
  draw_outputs("out vec4 colors[2]; void main() { colors[0] = colors[1] = vec4(1, 0.2, 1, 1); }");
  EXPECT_THAT(pixel_of<float>(0), ElementsAre(0.001F, 0.2F * 3, -2, 1));
  std::array<GLushort, 4> shorts{};
  glReadBuffer(GL_COLOR_ATTACHMENT1);
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_SHORT, shorts.data());
  EXPECT_THAT(shorts, ElementsAre(66, 65535 / 5, 0, 65535));
  const GlContext clamping;
  glBlendColor(3, 0, 0, 0);
  std::array<float, 4> queried{};
  glGetFloatv(GL_BLEND_COLOR, queried.data());
  EXPECT_EQ(queried[0], 1);
}

TEST(GlTargets, NarrowFormatsAreSampledWithTheirOwnBits) {
  const GlContext context({.kind = GlKind::core, .width = 1, .height = 1});
  const auto sampled = [](GLenum format, const char* written, const char* read) {
    attach({});
    const GLuint texture = new_texture();
    glTexStorage2D(GL_TEXTURE_2D, 1, format, 1, 1);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    glDrawBuffer(GL_COLOR_ATTACHMENT0);
    draw_outputs(written);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    draw_outputs(read);
    return pixel_at(0, 0);
  };
  EXPECT_EQ(sampled(GL_RGB10_A2, "out vec4 c; void main() { c = vec4(0.0004, 0.0006, 2, 0.4); }",
                    R"(uniform sampler2D s; out vec4 c;
                       void main() { c = texture(s, vec2(0)) * vec4(1023, 1023, 1, 1); })"),
            (Bytes4{0, 255, 255, 85}));
  EXPECT_EQ(sampled(GL_RG8UI, "out uvec2 c; void main() { c = uvec2(7, 1000); }",
                    R"(uniform usampler2D s; out vec4 c;
                       void main() { c = vec4(texture(s, vec2(0)) % 256u) / 255.0; })"),
            (Bytes4{7, 255, 0, 1}));
}

TEST(GlTargets, AGeometryShaderChoosesTheLayerAndEachHasItsDepths) {
  const GlContext context({.kind = GlKind::core, .width = 1, .height = 1});
  attach({});
  for (const bool is_depth : {true, false}) {
    const GLuint texture = new_texture(GL_TEXTURE_2D_ARRAY);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, is_depth ? GL_DEPTH_COMPONENT24 : GL_RGBA8, 1, 1, 3);
    glFramebufferTexture(GL_FRAMEBUFFER, is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                         texture, 0);
  }
  glDrawBuffer(GL_COLOR_ATTACHMENT0);
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  const char* text = R"(#version 330
    layout(triangles) in; layout(triangle_strip, max_vertices = 9) out; out vec4 tint;
    void main() {
      for (int i = 0; i < 9; ++i) {
        gl_Layer = i / 3 == 1 ? 0 : 2;
        gl_Position = gl_in[i % 3].gl_Position + vec4(0, 0, i / 3 * 0.25, 0);
        tint = vec4(equal(ivec3(0, 1, 2), ivec3(i / 3)), 1);
        EmitVertex();
        if (i % 3 == 2) EndPrimitive();
      }
    })";
  const GLuint geometry = glCreateShader(GL_GEOMETRY_SHADER);
  glShaderSource(geometry, 1, &text, nullptr);
  glCompileShader(geometry);
  const GLuint program = use_program(
      "#version 330\nin vec4 position; out vec4 tint; void main() { gl_Position = position; }",
      "#version 330\nin vec4 tint; out vec4 color; void main() { color = tint; }");
  glAttachShader(program, geometry);
  glLinkProgram(program);
  draw_with_program();
  std::array<Bytes4, 3> layers{};
  glGetTexImage(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA, GL_UNSIGNED_BYTE, layers.data());
  EXPECT_THAT(layers, ElementsAre(green, none, red));
}

TEST(GlSamples, WithMultisamplingOffPixelsAreCoveredAsWithOneSample) {
  const auto drawn = [](int samples, bool multisampling) {
    const GlContext context({.width = 16, .height = 16, .samples = samples});
    if (!multisampling) glDisable(GL_MULTISAMPLE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glRotatef(25, 1, 2, 5);
    glRectf(-0.6F, -0.5F, 0.7F, 0.4F);
    glLoadIdentity();
    glColor3f(1, 0, 0);
    glRectf(-0.33F, -0.8F, 0.41F, 0.77F);
    for (const GLenum mode : {GL_POINTS, GL_LINE_STRIP}) {
      glColor3f(0, mode == GL_POINTS, mode != GL_POINTS);
      glBegin(mode);
      for (const float x : {-0.9F, 0.13F, 0.85F}) glVertex3f(x, x * x - 0.2F, -0.9F);
      glEnd();
    }
    return letters();
  };
  EXPECT_EQ(drawn(4, false), drawn(0, true));
  EXPECT_NE(drawn(4, true), drawn(0, true));
}

TEST(GlDepthClamp, ItKeepsToTheDepthRange) {
  const GlContext context;
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_ALWAYS);
  glEnable(GL_DEPTH_CLAMP);
  glDepthRange(0.75, 0.25);
  for (const auto& [z, expected] : {std::pair(-1.5F, 0.75F), {0.5F, 0.375F}, {1.5F, 0.25F}}) {
    draw_whole_quad(z);
    float depth = 0;
    glReadPixels(0, 0, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
    EXPECT_EQ(depth, expected);
  }
}

TEST(GlWindows, AnSrgbOneEncodesWhileThatIsOn) {
  const GlContext context({.width = 2, .height = 1, .srgb = true});
  glColor3f(0.2F, 0.2F, 0.2F);
  glRecti(-1, -1, 1, 1);
  glEnable(GL_FRAMEBUFFER_SRGB);
  glRecti(0, -1, 1, 1);
  context.swap();
  EXPECT_THAT(pixels_in(0, 0, 2, 1),
              ElementsAre(Bytes4{51, 51, 51, 255}, Bytes4{124, 124, 124, 255}));
}

TEST(GlInstances, AnAttributeStepsOnceForEachDivisor) {
  const GlContext context({.kind = GlKind::es, .width = 4, .height = 1});
  use_program(
      R"(#version 300 es
    layout(location = 1) in vec4 given; out vec4 tint;
    void main() {
      gl_Position = vec4(float(gl_InstanceID) * 0.5 - 0.75, 0, 0, 1); gl_PointSize = 1.0; tint = given;
    })",
      "#version 300 es\nin lowp vec4 tint; out lowp vec4 color; void main() { color = tint; }");
  constexpr std::array colors{red, blue};
  glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, colors.data());
  glEnableVertexAttribArray(1);
  glVertexAttribDivisor(1, 3);
  glDrawArraysInstanced(GL_POINTS, 5, 1, 4);
  EXPECT_THAT(letters(), Each("rrrb"));
}

}  // namespace touchstone::test::targets_test
