// ARB_vertex_program and ARB_fragment_program.
#include <EGL/egl.h>

#include <string>

#include "gl/context.hpp"

namespace touchstone::test::assembly_test {

using testing::ElementsAre;

// libOpenGL exports no commands of extensions.
void load(GLenum target, const std::string& text) {
  reinterpret_cast<PFNGLPROGRAMSTRINGARBPROC>(eglGetProcAddress("glProgramStringARB"))(
      target, GL_PROGRAM_FORMAT_ASCII_ARB, static_cast<GLsizei>(text.size()), text.data());
  glEnable(target);
}

TEST(GlAssembly, BothStagesRunWithTheirParameters) {
  const GlContext context;
  load(GL_VERTEX_PROGRAM_ARB, R"(!!ARBvp1.0
      OPTION ARB_position_invariant;  # A comment.
      PARAM table[] = {program.env[1..2], state.matrix.program[3].inverse};
      ADDRESS at; TEMP sum;
      ARL at.x, vertex.color.w;
      MAD sum, table[at.x], {0.1, 0.2}.y, table[at.x + 1].wzyx;
      MOV result.texcoord[1], sum;
      END)");
  load(GL_FRAGMENT_PROGRAM_ARB, R"(!!ARBfp1.0
      TEMP texel;
      TEX texel, fragment.position, texture[2], 2D;  # It is not complete, so (0, 0, 0, 1).
      ADD_SAT result.color, fragment.texcoord[1], -texel.rrrr;
      SWZ result.color.b, texel, 0, 0, a, 0;
      END)");
  reinterpret_cast<PFNGLPROGRAMENVPARAMETER4FARBPROC>(
      eglGetProcAddress("glProgramEnvParameter4fARB"))(GL_VERTEX_PROGRAM_ARB, 2, 1, 2, 0, 0);
  glMatrixMode(GL_MATRIX3_ARB);
  glScalef(5, 1, 1);
  draw_whole_quad();
  EXPECT_THAT(pixel_at(4, 4), ElementsAre(51, 102, 255, 51));
}

TEST(GlAssembly, AnErrorHasItsPlaceAndLeavesNothingToDrawWith) {
  const GlContext context;
  EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                  load(GL_FRAGMENT_PROGRAM_ARB, "!!ARBfp1.0 MOV oops, 1; END"));
  GLint position = 0;
  glGetIntegerv(GL_PROGRAM_ERROR_POSITION_ARB, &position);
  EXPECT_EQ(position, 15);
  EXPECT_STREQ(reinterpret_cast<const char*>(glGetString(GL_PROGRAM_ERROR_STRING_ARB)),
               "expected a name that is declared, found `oops`");
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawArrays(GL_POINTS, 0, 1));
}

}  // namespace touchstone::test::assembly_test
