// Framebuffer objects, clears and blits.
#include "gl/context.hpp"

namespace touchstone::test::framebuffers_test {

using testing::Each;
using testing::ElementsAre;
using namespace gl_colors;

GLuint new_framebuffer() {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  return framebuffer;
}

GLuint attach(GLenum point, GLenum format, int side, int samples = 0) {
  GLuint renderbuffer = 0;
  glGenRenderbuffers(1, &renderbuffer);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, side, side);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
  return renderbuffer;
}

GLenum status() { return glCheckFramebufferStatus(GL_FRAMEBUFFER); }

TEST(GlFramebuffer, ItsStatusNamesWhatIsWrong) {
  const GlContext context;
  new_framebuffer();
  EXPECT_EQ(status(), GLenum{GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT});
  EXPECT_GL_ERROR(GL_INVALID_FRAMEBUFFER_OPERATION, glClear(GL_COLOR_BUFFER_BIT));
  attach(GL_COLOR_ATTACHMENT0, GL_DEPTH_COMPONENT16, 2);
  EXPECT_EQ(status(), GLenum{GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT});
  attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, 2);
  const GLuint depth = attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 2, 4);
  EXPECT_EQ(status(), GLenum{GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE});
  glDeleteRenderbuffers(1, &depth);
  EXPECT_EQ(status(), GLenum{GL_FRAMEBUFFER_COMPLETE});
}

TEST(GlFramebuffer, ATextureThatWasDrawnToIsTheSameWayUpAsTheWindow) {
  const GlContext context({.width = 2, .height = 2});
  const GLuint texture = new_texture();
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data());
  new_framebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  glRectf(-1, -1, 0, 0);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glEnable(GL_TEXTURE_2D);
  draw_whole_quad();
  EXPECT_THAT(pixels_in(0, 0, 2, 2), ElementsAre(white, green, blue, white));
}

TEST(GlFramebuffer, ADrawThatSamplesItsOwnTargetSeesItAsItWas) {
  const GlContext context({.width = 2, .height = 2});
  const GLuint texture = new_texture();
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data());
  new_framebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  glEnable(GL_TEXTURE_2D);
  glScalef(-1, 1, 1);
  draw_whole_quad();
  EXPECT_THAT(pixels_in(0, 0, 2, 2), ElementsAre(green, red, white, blue));
}

TEST(GlFramebuffer, ADrawThatSamplesItsOwnTargetIsNeverLost) {
  constexpr const char* plain_vertex =
      "attribute vec4 position; void main() { gl_Position = position; }";
  constexpr const char* sampling_fragment =
      "uniform sampler2D own; void main() { gl_FragColor = texture2D(own, vec2(0.5)).grba; }";
  constexpr const char* sampling_vertex =
      "attribute vec4 position; uniform sampler2D own; varying vec4 color;"
      "void main() { gl_Position = position; color = texture2D(own, vec2(0.5)).grba; }";
  constexpr const char* plain_fragment =
      "varying vec4 color; void main() { gl_FragColor = color; }";
  struct Case {
    GLenum format;
    int depth_side;
    const char* vertex;
    const char* fragment;
  };
  const GlContext context({.width = 2, .height = 2});
  for (const auto& [format, depth_side, vertex, fragment] :
       {Case{GL_SRGB8_ALPHA8, 2, plain_vertex, sampling_fragment},
        {GL_RGBA8, 1, plain_vertex, sampling_fragment},
        {GL_RGBA8, 2, sampling_vertex, plain_fragment}}) {
    const GLuint texture = new_texture();
    glTexImage2D(GL_TEXTURE_2D, 0, format, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    new_framebuffer();
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glClearColor(1, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, depth_side);
    use_program(vertex, fragment);
    draw_with_program();
    EXPECT_EQ(pixel_at(0, 0), green) << format << ' ' << depth_side;
  }
}

TEST(GlFramebuffer, AttachmentsOfTwoSizesShareTheirCorner) {
  const GlContext context;
  new_framebuffer();
  attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, 2);
  const GLuint depth = attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, 1);
  draw_whole_quad();
  glDeleteRenderbuffers(1, &depth);
  EXPECT_THAT(pixels_in(0, 0, 2, 2), ElementsAre(white, none, none, none));
}

TEST(GlFramebuffer, SrgbIsEncodedOnlyWhenThatIsOn) {
  const GlContext context;
  new_framebuffer();
  attach(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, 2);
  glColor4f(0.2F, 0.2F, 0.2F, 0.2F);
  draw_whole_quad();
  glEnable(GL_FRAMEBUFFER_SRGB);
  glViewport(1, 0, 1, 1);
  draw_whole_quad();
  EXPECT_THAT(pixels_in(0, 0, 2, 1),
              ElementsAre(Bytes4{51, 51, 51, 51}, Bytes4{124, 124, 124, 51}));
}

TEST(GlFramebuffer, OnlyTheDesktopInvalidatesAWindowsBufferByItsSide) {
  constexpr GLenum buffer = GL_BACK_LEFT;
  {
    const GlContext context;
    EXPECT_GL_ERROR(GL_NO_ERROR, glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, &buffer));
  }
  const GlContext context({.kind = GlKind::es});
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, &buffer));
}

TEST(GlClear, TheScissorAndMasksApplyToEveryDrawBuffer) {
  const GlContext context;
  new_framebuffer();
  attach(GL_COLOR_ATTACHMENT1, GL_RGB8, 2);
  attach(GL_COLOR_ATTACHMENT2, GL_RGBA32F, 2);
  constexpr std::array<GLenum, 3> buffers{GL_NONE, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2};
  glDrawBuffers(3, buffers.data());
  glClearColor(0.2F, 0.2F, 0.2F, 0.25F);
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_SCISSOR_TEST);
  glScissor(1, 0, 1, 1);
  glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
  glClearColor(3, 3, 3, 3);
  glClear(GL_COLOR_BUFFER_BIT);
  glReadBuffer(GL_COLOR_ATTACHMENT1);
  EXPECT_THAT(pixels_in(0, 0, 2, 1),
              ElementsAre(Bytes4{51, 51, 51, 255}, Bytes4{51, 255, 51, 255}));
  glReadBuffer(GL_COLOR_ATTACHMENT2);
  std::array<float, 4> floats{};
  glReadPixels(1, 0, 1, 1, GL_RGBA, GL_FLOAT, floats.data());
  EXPECT_THAT(floats, ElementsAre(0.2F, 3, 0.2F, 0.25F));
}

TEST(GlClear, TheStencilMaskKeepsBits) {
  const GlContext context;
  glClearStencil(0xF0);
  glClear(GL_STENCIL_BUFFER_BIT);
  glStencilMask(0x3C);
  glClearStencil(0x0F);
  glClear(GL_STENCIL_BUFFER_BIT);
  GLuint value = 0;
  glReadPixels(3, 3, 1, 1, GL_STENCIL_INDEX, GL_UNSIGNED_INT, &value);
  EXPECT_EQ(value, 0xCCU);
}

TEST(GlBlit, ItStretchesAndMirrorsColorsAndStencilValuesAlike) {
  const GlContext context({.width = 4, .height = 2});
  new_framebuffer();
  attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, 2);
  attach(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 2);
  glDrawPixels(2, 2, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data());
  glDrawPixels(2, 2, GL_STENCIL_INDEX, GL_UNSIGNED_INT, std::array{1, 2, 3, 4}.data());
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glBlitFramebuffer(0, 0, 2, 2, 4, 0, 0, 2, GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT,
                    GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  EXPECT_THAT(pixels_in(0, 0, 4, 2), ElementsAre(green, green, red, red, white, white, blue, blue));
  std::array<GLubyte, 8> values{};
  glReadPixels(0, 0, 4, 2, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, values.data());
  EXPECT_THAT(values, ElementsAre(2, 2, 1, 1, 4, 4, 3, 3));
}

TEST(GlBlit, WhatWouldComeFromOutsideTheSourceIsLeft) {
  const GlContext context({.width = 4, .height = 1});
  new_framebuffer();
  attach(GL_COLOR_ATTACHMENT0, GL_RGB8, 1);
  draw_whole_quad();
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glBlitFramebuffer(-1, 0, 1, 1, 0, 0, 4, 1, GL_COLOR_BUFFER_BIT, GL_LINEAR);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  EXPECT_THAT(pixels_in(0, 0, 4, 1), ElementsAre(none, none, white, white));
}

TEST(GlBlit, SamplesAreResolvedToTheirMean) {
  const GlContext context({.width = 1, .height = 1});
  new_framebuffer();
  attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, 1, 4);
  glRectf(-1, -1, 0, 1);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, pixel_at(0, 0));
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                  glBlitFramebuffer(0, 0, 1, 1, 0, 0, 2, 2, GL_COLOR_BUFFER_BIT, GL_NEAREST));
  glBlitFramebuffer(0, 0, 1, 1, 0, 0, 1, 1, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  EXPECT_THAT(pixel_at(0, 0), Each(128));
}

}  // namespace touchstone::test::framebuffers_test
