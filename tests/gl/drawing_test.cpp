// Primitives, given at once or from arrays, and the state that they are drawn with.
#include <climits>

#include "gl/context.hpp"

namespace touchstone::test::drawing_test {

using testing::Each;
using testing::ElementsAre;
using namespace gl_colors;

class Drawing : public testing::Test {
 protected:
  GlContext context;

  Drawing() {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glViewport(0, 0, 4, 4);
    use_pixel_coordinates();
  }
};

void set_color(const Bytes4& color) { glColor4ubv(color.data()); }

constexpr std::array<GLfloat, 8> square{0, 0, 4, 0, 4, 4, 0, 4};

void point_at_square() {
  glVertexPointer(2, GL_FLOAT, 0, square.data());
  glEnableClientState(GL_VERTEX_ARRAY);
}

TEST_F(Drawing, EachPrimitiveKeepsTheColorThatItWasGiven) {
  for (const int x : {0, 1, 2}) {
    set_color(std::array{red, green, blue}[x]);
    glRecti(x, 0, x + 1, x + 1);
  }
  set_color(white);
  EXPECT_THAT(letters(), ElementsAre("....", "..b.", ".gb.", "rgb."));
}

TEST_F(Drawing, AColorSetAfterAPrimitiveDoesNotReachIt) {
  set_color(red);
  glRecti(0, 0, 4, 4);
  set_color(green);
  EXPECT_EQ(pixel_at(1, 1), red);
  glRecti(0, 0, 4, 4);
  EXPECT_EQ(pixel_at(1, 1), green);
}

TEST_F(Drawing, FlatShadingTakesEachKindsProvokingVertex) {
  struct Case {
    GLenum mode;
    std::array<int, 4> corners;
    int last;
  };
  glShadeModel(GL_FLAT);
  for (const GLenum convention : {GL_LAST_VERTEX_CONVENTION, GL_FIRST_VERTEX_CONVENTION}) {
    for (const Case& each : {Case{GL_QUADS, {0, 1, 2, 3}, 3}, Case{GL_QUAD_STRIP, {0, 1, 3, 2}, 3},
                             Case{GL_POLYGON, {0, 1, 2, 3}, 0}}) {
      glProvokingVertex(convention);
      const int provoking = convention == GL_LAST_VERTEX_CONVENTION ? each.last : 0;
      glBegin(each.mode);
      for (int i = 0; i < 4; ++i) {
        set_color(i == provoking ? green : red);
        glVertex2fv(&square[2 * each.corners[i]]);
      }
      glEnd();
      EXPECT_THAT(letters(), Each("gggg")) << each.mode << " " << convention;
    }
  }
}

TEST_F(Drawing, StripsKeepTheirWinding) {
  point_at_square();
  glEnable(GL_CULL_FACE);
  const GLubyte strip[]{0, 1, 3, 2};
  glCullFace(GL_FRONT);
  glDrawElements(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_BYTE, strip);
  EXPECT_THAT(letters(), Each("...."));
  glCullFace(GL_BACK);
  glDrawElements(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_BYTE, strip);
  EXPECT_THAT(letters(), Each("wwww"));
}

TEST_F(Drawing, ATextureIsDrawnToAsAWindowIs) {
  const auto draw = [] {
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_CULL_FACE);
    glEnable(GL_SCISSOR_TEST);
    glScissor(1, 1, 3, 3);
    glRecti(0, 0, 3, 2);
    glRecti(4, 3, 0, 4);  // Clockwise.
    glDisable(GL_SCISSOR_TEST);
    return letters();
  };
  EXPECT_THAT(draw(), ElementsAre("....", "....", ".ww.", "...."));
  GLuint name = 1;
  glBindTexture(GL_TEXTURE_2D, name);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 7, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  glGenFramebuffers(1, &name);
  glBindFramebuffer(GL_FRAMEBUFFER, name);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 1, 0);
  EXPECT_THAT(draw(), ElementsAre("....", "....", ".ww.", "...."));
}

TEST_F(Drawing, AnOutlineHasNoDiagonalAndNoEdgeWhoseFlagIsOff) {
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
  glBegin(GL_QUADS);
  glVertex2f(0.5F, 0.5F);
  glEdgeFlag(GL_FALSE);
  glVertex2f(3.5F, 0.5F);
  glEdgeFlag(GL_TRUE);
  glVertex2f(3.5F, 3.5F);
  glVertex2f(0.5F, 3.5F);
  glEnd();
  EXPECT_THAT(letters(), ElementsAre("wwww", "w...", "w...", "www."));
}

TEST_F(Drawing, FrontAndBackHaveTheirOwnPolygonModes) {
  glPolygonMode(GL_BACK, GL_POINT);
  glRectf(0, 0, 2, 1);
  glRectf(3.5F, 1.5F, 1.5F, 3.5F);
  EXPECT_THAT(letters(), ElementsAre(".w.w", "....", ".w.w", "ww.."));
}

TEST_F(Drawing, FacesWithDifferentModesKeepTheirOrder) {
  glPolygonMode(GL_BACK, GL_POINT);
  const auto triangle = [](std::array<float, 3> color, std::array<float, 6> corners) {
    glColor3fv(color.data());
    for (std::size_t i = 0; i < 6; i += 2) glVertex2fv(&corners[i]);
  };
  glBegin(GL_TRIANGLES);
  triangle({1, 1, 1}, {0, 0, 8, 0, 0, 8});
  triangle({1, 0, 0}, {0.5F, 0.5F, 0.5F, 3.5F, 3.5F, 3.5F});
  triangle({0, 1, 0}, {0, 0, 1.2F, 0, 0, 1.2F});
  glEnd();
  EXPECT_THAT(letters(), ElementsAre("rwwr", "wwww", "wwww", "gwww"));
}

TEST_F(Drawing, WithoutPositionsNothingIsDrawn) {
  glTranslatef(1.5F, 1.5F, 0);
  glDrawArrays(GL_POINTS, 0, 1);
  EXPECT_THAT(letters(), Each("...."));
}

TEST_F(Drawing, VerticesPastTheEndOfABufferAreZero) {
  const GLfloat corners[]{4, 0, 0, 4};
  glBindBuffer(GL_ARRAY_BUFFER, 1);
  glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
  glVertexPointer(2, GL_FLOAT, 0, nullptr);
  glEnableClientState(GL_VERTEX_ARRAY);
  glTranslatef(0.1F, 0.1F, 0);
  for (const GLuint past : {2U, 1000U, UINT_MAX}) {
    glClear(GL_COLOR_BUFFER_BIT);
    const GLuint indices[]{past, 0, 1};
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, indices);
    EXPECT_THAT(letters(), ElementsAre("w...", "ww..", "www.", "wwww")) << past;
  }
}

TEST_F(Drawing, AnOffsetWithoutABufferIsNotTakenForAnAddress) {
  glInterleavedArrays(GL_C4UB_V2F, 0, nullptr);
  glDrawArrays(GL_QUADS, 0, 4);
  EXPECT_THAT(letters(), Each("...."));
}

TEST_F(Drawing, AnArrayMayChangeAsSoonAsItsDrawReturns) {
  point_at_square();
  std::array<GLubyte, 16> colors{};
  for (int i = 0; i < 4; ++i) colors[4 * i] = colors[4 * i + 3] = 255;
  glColorPointer(GL_BGRA, GL_UNSIGNED_BYTE, 0, colors.data());
  glEnableClientState(GL_COLOR_ARRAY);
  glDrawArrays(GL_QUADS, 0, 4);
  colors.fill(0);
  EXPECT_EQ(pixel_at(2, 1), blue);
}

TEST_F(Drawing, AConvertedArrayIsReadFromTheDrawsFirstVertex) {
  constexpr std::array<GLfloat, 8> corners{0, 0, 0, 0, 9, 0, 0, 9};
  const std::array colors{green, red, red, red};
  glVertexPointer(2, GL_FLOAT, 0, corners.data());
  glColorPointer(GL_BGRA, GL_UNSIGNED_BYTE, 0, colors.data());
  glEnableClientState(GL_VERTEX_ARRAY);
  glEnableClientState(GL_COLOR_ARRAY);
  glDrawArrays(GL_TRIANGLES, 1, 3);
  EXPECT_THAT(letters(), Each("bbbb"));
}

TEST_F(Drawing, InterleavedArraysHaveTheirPartsInOrder) {
  struct Corner {
    GLfloat s, t;
    std::array<GLubyte, 4> color;
    GLfloat x, y, z;
  };
  const Corner corners[]{{9, 9, {0, 255, 0, 255}, 0, 0, 0},
                         {9, 9, {0, 255, 0, 255}, 9, 0, 0},
                         {9, 9, {0, 255, 0, 255}, 0, 9, 0}};
  glInterleavedArrays(GL_T2F_C4UB_V3F, 0, corners);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  EXPECT_THAT(letters(), Each("gggg"));
  EXPECT_EQ(integer_of(GL_COLOR_ARRAY_STRIDE), 24);
}

TEST_F(Drawing, EachColorTargetKeepsItsOwnChannels) {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  const GLenum attachments[]{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
  for (const GLuint i : {0, 1}) {
    glBindTexture(GL_TEXTURE_2D, i + 1);
    glTexImage2D(GL_TEXTURE_2D, 0, i == 0 ? GL_RGB8 : GL_RGBA8, 4, 4, 0, GL_RGBA, GL_FLOAT,
                 nullptr);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[i], GL_TEXTURE_2D, i + 1, 0);
  }
  glDrawBuffers(2, attachments);
  set_color({10, 20, 30, 40});
  glRecti(0, 0, 4, 4);
  glEnable(GL_BLEND);
  glBlendFunc(GL_DST_ALPHA, GL_ZERO);
  set_color({255, 255, 255, 255});
  glRecti(0, 0, 4, 4);
  EXPECT_EQ(pixel_at(0, 0), white);
  glReadBuffer(GL_COLOR_ATTACHMENT1);
  EXPECT_EQ(pixel_at(0, 0), (Bytes4{40, 40, 40, 40}));
}

TEST_F(Drawing, EachOcclusionQueryCountsItsOwnSamples) {
  glRecti(0, 0, 4, 4);
  for (const GLuint query : {1, 2}) {
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glRecti(0, 0, 3, static_cast<int>(query));
    glEndQuery(GL_SAMPLES_PASSED);
    glRecti(0, 0, 4, 4);
  }
  for (const GLuint query : {2, 1}) {
    GLuint samples = 0;
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
    EXPECT_EQ(samples, 3 * query);
  }
}

TEST_F(Drawing, AnEvaluatorGivesBezierPointsAndLeavesTheCurrentColor) {
  const GLfloat points[]{0, 0, 0, 2, 4, 0, 4, 0, 0};
  const GLfloat colors[]{0, 0, 0, 1, 1, 0, 0, 1};
  glMap1f(GL_MAP1_VERTEX_3, 10, 14, 3, 3, points);
  glMap1f(GL_MAP1_COLOR_4, 10, 14, 4, 2, colors);
  glEnable(GL_MAP1_VERTEX_3);
  glEnable(GL_MAP1_COLOR_4);
  glMapGrid1f(4, 10, 14);
  std::array<GLfloat, 8> fed{};
  glFeedbackBuffer(fed.size(), GL_3D_COLOR, fed.data());
  glRenderMode(GL_FEEDBACK);
  glEvalMesh1(GL_POINT, 1, 1);
  EXPECT_EQ(glRenderMode(GL_RENDER), 8);
  EXPECT_THAT(fed, ElementsAre(GL_POINT_TOKEN, 1, 1.5F, 0.5F, 0.25F, 0, 0, 1));
  EXPECT_EQ(integer_of(GL_CURRENT_COLOR), INT_MAX);
}

TEST_F(Drawing, FeedbackCutsLinesAtTheView) {
  std::array<GLfloat, 12> fed{};
  glFeedbackBuffer(fed.size(), GL_2D, fed.data());
  glRenderMode(GL_FEEDBACK);
  glPassThrough(7);
  glBegin(GL_LINE_STRIP);
  glVertex2i(1, 1);
  glVertex2i(2, 2);
  glVertex2i(6, 2);
  glEnd();
  EXPECT_EQ(glRenderMode(GL_RENDER), 12);
  EXPECT_THAT(fed, ElementsAre(GL_PASS_THROUGH_TOKEN, 7, GL_LINE_RESET_TOKEN, 1, 1, 2, 2,
                               GL_LINE_TOKEN, 2, 2, 4, 2));
  EXPECT_THAT(letters(), Each("...."));
}

TEST_F(Drawing, SelectionReportsOnlyWhatIsInView) {
  std::array<GLuint, 5> hits{};
  const auto select = [&](GLsizei room) {
    glSelectBuffer(room, hits.data());
    glRenderMode(GL_SELECT);
    glPushName(5);
    glRecti(5, 0, 6, 1);
    glPushName(6);
    glRecti(3, 0, 6, 1);
    return glRenderMode(GL_RENDER);
  };
  EXPECT_EQ(select(5), 1);
  EXPECT_THAT(hits, ElementsAre(2, UINT_MAX / 2, UINT_MAX / 2, 5, 6));
  EXPECT_EQ(select(4), -1);
}

TEST_F(Drawing, AListCopiesArraysWhenItIsCompiled) {
  std::array<GLfloat, 8> corners = square;
  GLfloat color[]{0, 1, 0};
  glVertexPointer(2, GL_FLOAT, 0, corners.data());
  glEnableClientState(GL_VERTEX_ARRAY);
  glNewList(1, GL_COMPILE);
  glColor3fv(color);
  glDrawArrays(GL_QUADS, 0, 4);
  glEndList();
  EXPECT_THAT(letters(), Each("...."));
  corners.fill(0);
  color[0] = 1;
  glDisableClientState(GL_VERTEX_ARRAY);
  glCallList(1);
  EXPECT_THAT(letters(), Each("gggg"));
}

TEST_F(Drawing, AListMayHoldAPartOfAPrimitive) {
  const GLuint lists = glGenLists(2);
  for (const int half : {0, 1}) {
    glNewList(lists + half, GL_COMPILE);
    if (half == 0) glBegin(GL_QUADS);
    for (const int i : {0, 1}) glVertex2fv(&square[4 * half + 2 * i]);
    glEndList();
  }
  glListBase(lists);
  const GLubyte offsets[]{0, 0, 0, 1};
  glCallLists(2, GL_2_BYTES, offsets);
  glEnd();
  EXPECT_THAT(letters(), Each("wwww"));
}

TEST_F(Drawing, AListRaisesItsErrorsWhenItIsCalledAndEndsItsOwnRecursion) {
  glNewList(1, GL_COMPILE);
  EXPECT_GL_ERROR(GL_NO_ERROR, glDrawArrays(GL_POINTS, 0, -1));
  glTranslatef(1, 0, 0);
  glCallList(1);
  glEndList();
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glCallList(1));
  std::array<GLfloat, 16> matrix{};
  glGetFloatv(GL_MODELVIEW_MATRIX, matrix.data());
  EXPECT_EQ(matrix[12], static_cast<float>(integer_of(GL_MAX_LIST_NESTING)));
}

TEST(Es, DrawsFixedPointAttributesAndLacksFixedFunction) {
  const GlContext context({.kind = GlKind::es, .width = 2, .height = 2});
  use_program("attribute vec4 position; void main() { gl_Position = position; }",
              "void main() { gl_FragColor = vec4(0, 1, 0, 1); }");
  const GLint corners[]{-0x10000, -0x10000, 0x30000, -0x10000, -0x10000, 0x30000};
  glVertexAttribPointer(0, 2, GL_FIXED, GL_FALSE, 0, corners);
  glEnableVertexAttribArray(0);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  EXPECT_THAT(letters(), Each("gg"));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glDrawArrays(GL_QUADS, 0, 4));
  for (const GLenum flag : {GL_FOG, GL_TEXTURE_2D, GL_LIGHT0, GL_VERTEX_ARRAY}) {
    EXPECT_GL_ERROR(GL_INVALID_ENUM, glEnable(flag)) << flag;
  }
}

}  // namespace touchstone::test::drawing_test
