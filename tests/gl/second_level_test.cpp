// What OpenGL 3.3 and ES 3.0 add to drawing.
#include "gl/context.hpp"

namespace touchstone::test::second_level_test {

using testing::ElementsAre;

// Captures each vertex's number plus 100 times its instance's.
class Feedback : public testing::Test {
 protected:
  Feedback() {
    const GLuint program = use_program(
        "#version 330\nflat out int number;"
        "void main() { number = gl_VertexID + 100 * gl_InstanceID; gl_Position = vec4(0); }",
        "#version 330\nout vec4 color; void main() { color = vec4(1); }");
    const char* name = "number";
    glTransformFeedbackVaryings(program, 1, &name, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glEnable(GL_RASTERIZER_DISCARD);
  }

  template <typename Draw>
  std::vector<GLint> captured(GLenum kind, int corners, int room, const Draw& draw) {
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 1);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, 4 * room, nullptr, GL_STREAM_READ);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, 1);
    glBeginTransformFeedback(kind);
    draw();
    glEndTransformFeedback();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    GLint written = 0;
    glGetQueryObjectiv(1, GL_QUERY_RESULT, &written);
    std::vector<GLint> numbers(std::size_t{1} * written * corners);
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 4 * std::ssize(numbers), numbers.data());
    return numbers;
  }

  GlContext context{{GlKind::compatibility}};
};

TEST_F(Feedback, TakesInstancesInTurnAndOnlyWholePrimitives) {
  EXPECT_THAT(captured(GL_LINES, 2, 7, [] { glDrawArraysInstanced(GL_LINE_STRIP, 5, 3, 2); }),
              ElementsAre(5, 6, 6, 7, 105, 106));
}

TEST_F(Feedback, ARestartComesBeforeTheBaseVertex) {
  glEnable(GL_PRIMITIVE_RESTART);
  glPrimitiveRestartIndex(9);
  const auto draw = [] {
    const GLubyte indices[]{0, 1, 2, 3, 9, 4, 5, 9, 6, 7, 8};
    glDrawElementsBaseVertex(GL_TRIANGLE_STRIP, 11, GL_UNSIGNED_BYTE, indices, 1);
  };
  EXPECT_THAT(captured(GL_TRIANGLES, 3, 30, draw), ElementsAre(1, 2, 3, 3, 2, 4, 7, 8, 9));
}

TEST_F(Feedback, AdjacentVerticesAreLeftOutWithoutAGeometryShader) {
  EXPECT_THAT(
      captured(GL_TRIANGLES, 3, 30, [] { glDrawArrays(GL_TRIANGLE_STRIP_ADJACENCY, 0, 9); }),
      ElementsAre(0, 2, 4, 4, 2, 6));
  EXPECT_THAT(captured(GL_LINES, 2, 30, [] { glDrawArrays(GL_LINE_STRIP_ADJACENCY, 0, 5); }),
              ElementsAre(1, 2, 2, 3));
}

TEST(EsFeedback, ItTakesStripsAndIndicesAndStopsWhenItIsFull) {
  const GlContext context({GlKind::es});
  const GLuint program =
      use_program("#version 300 es\nflat out int number; void main() { number = gl_VertexID; }",
                  "#version 300 es\nvoid main() {}");
  const char* name = "number";
  glTransformFeedbackVaryings(program, 1, &name, GL_INTERLEAVED_ATTRIBS);
  glLinkProgram(program);
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 1);
  glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, 20, nullptr, GL_STREAM_READ);
  glBeginTransformFeedback(GL_LINES);
  const GLubyte indices[]{7, 8, 9, 6};
  glDrawElements(GL_LINE_STRIP, 4, GL_UNSIGNED_BYTE, indices);
  glEndTransformFeedback();
  const auto* numbers = static_cast<const GLint*>(
      glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 20, GL_MAP_READ_BIT));
  EXPECT_THAT(std::vector(numbers, numbers + 5), ElementsAre(7, 8, 8, 9, 0));
}

TEST(SecondLevel, AConditionLeavesOutDrawsWhoseQuerySawNothing) {
  const GlContext context({GlKind::compatibility, 2, 1});
  glClear(GL_COLOR_BUFFER_BIT);
  glColor3f(0, 0, 0);
  for (const GLuint query : {1, 2}) {
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    if (query == 2) glRecti(-1, -1, 1, 1);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
  }
  glColor3f(1, 1, 1);
  for (const int query : {1, 2}) {
    glBeginConditionalRender(query, GL_QUERY_WAIT);
    glRecti(query - 2, -1, query - 1, 1);
    glEndConditionalRender();
  }
  EXPECT_THAT(letters(), ElementsAre(".w"));
}

TEST(SecondLevel, PackedAttributesKeepTheirSigns) {
  const GlContext context({GlKind::core});
  glVertexAttribP3ui(1, GL_INT_2_10_10_10_REV, GL_FALSE, 0x3FF | 5 << 10 | 0x200 << 20 | 3U << 30);
  std::array<GLfloat, 4> value{};
  glGetVertexAttribfv(1, GL_CURRENT_VERTEX_ATTRIB, value.data());
  EXPECT_THAT(value, ElementsAre(-1, 5, -512, 1));
}

TEST(SecondLevel, TheCoreProfileNeedsAVertexArrayObject) {
  const GlContext context({GlKind::core});
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawArrays(GL_POINTS, 0, 1));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glGetString(GL_EXTENSIONS));
}

}  // namespace touchstone::test::second_level_test
