// Matrices, lighting, texture environments and fog, against the specification's formulas.
#include <cmath>

#include "gl/context.hpp"

namespace touchstone::test::fixed_function_test {

using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

using Color = std::array<float, 4>;

void expect_color(const Color& expected, int x = 4, int y = 4) {
  const Bytes4 found = pixel_at(x, y);
  for (std::size_t i = 0; i < 4; ++i)
    EXPECT_NEAR(found[i], expected[i] * 255, 1.01) << "channel " << i;
}

std::array<float, 16> modelview() {
  std::array<float, 16> matrix{};
  glGetFloatv(GL_MODELVIEW_MATRIX, matrix.data());
  return matrix;
}

void flat_texture(GLenum format, const Color& color) {
  new_texture();
  glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), 1, 1, 0, GL_RGBA, GL_FLOAT,
               color.data());
  glEnable(GL_TEXTURE_2D);
}

TEST(GlMatrices, MultiplyOnTheRightAndTurnExactly) {
  const GlContext context;
  glTranslatef(1, 2, 3);
  glPushMatrix();
  glRotatef(90, 0, 0, 5);
  glScalef(2, 3, 4);
  EXPECT_THAT(modelview(), ElementsAre(0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 1, 2, 3, 1));
  glPopMatrix();
  EXPECT_EQ(modelview()[0], 1);
  EXPECT_GL_ERROR(GL_STACK_UNDERFLOW, glPopMatrix());
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glFrustum(-1, 1, -1, 1, 0, 1));
  glLoadIdentity();
  glFrustum(-1, 3, -2, 2, 1, 3);
  EXPECT_THAT(modelview(), ElementsAre(0.5, 0, 0, 0, 0, 0.5, 0, 0, 0.5, 0, -2, -1, 0, 0, -3, 0));
}

TEST(GlMatrices, AClipPlaneIsKeptInEyeCoordinates) {
  const GlContext context;
  glTranslatef(0.5F, 0, 0);
  glScalef(2, 1, 1);
  std::array<double, 4> plane{1, 0, 0, 0};
  glClipPlane(GL_CLIP_PLANE3, plane.data());
  glGetClipPlane(GL_CLIP_PLANE3, plane.data());
  EXPECT_THAT(plane, ElementsAre(0.5, 0, 0, -0.25));
  glLoadIdentity();
  glEnable(GL_CLIP_PLANE3);
  glClear(GL_COLOR_BUFFER_BIT);
  draw_whole_quad();
  expect_color({0, 0, 0, 0}, 5);
  expect_color({1, 1, 1, 1}, 6);
}

TEST(GlLighting, ASpotlightFollowsTheFormula) {
  const GlContext context;
  glEnable(GL_LIGHTING);
  glEnable(GL_LIGHT2);
  const Color position{0, 3, 4, 1};
  const Color white{1, 1, 1, 1};
  const Color diffuse{1, 0.5F, 0, 0.25F};
  const Color specular{0, 0, 1, 1};
  glLightfv(GL_LIGHT2, GL_POSITION, position.data());
  glLightfv(GL_LIGHT2, GL_DIFFUSE, white.data());
  glLightfv(GL_LIGHT2, GL_SPECULAR, white.data());
  glLightf(GL_LIGHT2, GL_LINEAR_ATTENUATION, 0.1F);
  glLightf(GL_LIGHT2, GL_SPOT_CUTOFF, 40);
  glLightf(GL_LIGHT2, GL_SPOT_EXPONENT, 2);
  glMaterialfv(GL_FRONT, GL_DIFFUSE, diffuse.data());
  glMaterialfv(GL_FRONT, GL_SPECULAR, specular.data());
  glMaterialf(GL_FRONT, GL_SHININESS, 8);
  glPointSize(8);
  const auto draw = [] {
    glBegin(GL_POINTS);
    glVertex2f(0, 0);
    glEnd();
  };
  draw();
  // The light is 5 away, at a cosine of 0.8 from both the normal and its own axis.
  const float share = 0.8F * 0.8F / (1 + 0.1F * 5);
  const float shine = std::pow(1.8F / std::hypot(0.6F, 1.8F), 8.F);
  const float ambient = 0.2F * 0.2F;
  expect_color({ambient + share * 0.8F, ambient + share * 0.4F, ambient + share * shine, 0.25F});
  glLightf(GL_LIGHT2, GL_SPOT_CUTOFF, 30);
  draw();
  expect_color({ambient, ambient, ambient, 0.25F});
}

TEST(GlLighting, ABackFaceTakesItsOwnMaterialAndTheOppositeNormal) {
  const GlContext context;
  glEnable(GL_LIGHTING);
  glEnable(GL_LIGHT0);
  const Color green{0, 0.5F, 0, 1};
  glMaterialfv(GL_BACK, GL_AMBIENT_AND_DIFFUSE, green.data());
  glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, GL_TRUE);
  glNormal3f(0, 0, -1);
  draw_whole_quad();
  expect_color({0.04F, 0.04F, 0.04F, 1});
  glFrontFace(GL_CW);
  draw_whole_quad();
  expect_color({0, 0.6F, 0, 1});
}

TEST(GlLighting, AMaterialKeepsTheLastColorThatItFollowed) {
  const GlContext context;
  glColorMaterial(GL_FRONT, GL_EMISSION);
  glEnable(GL_COLOR_MATERIAL);
  glColor3f(0.25F, 0.5F, 0.75F);
  glDisable(GL_COLOR_MATERIAL);
  glColor3f(1, 1, 1);
  Color found{};
  glGetMaterialfv(GL_FRONT, GL_EMISSION, found.data());
  EXPECT_THAT(found, ElementsAre(0.25, 0.5, 0.75, 1));
  glGetMaterialfv(GL_BACK, GL_EMISSION, found.data());
  EXPECT_THAT(found, ElementsAre(0, 0, 0, 1));
}

// Fog that is far away changes nothing, but needs a program in place of the library's fixed stages.
TEST(GlTextureEnvironment, EachModeFollowsItsTableWithOrWithoutAProgram) {
  const GlContext context;
  const Color constant{1, 0, 0, 1};
  glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, constant.data());
  glFogi(GL_FOG_MODE, GL_LINEAR);
  glFogf(GL_FOG_START, 10);
  glFogf(GL_FOG_END, 20);
  glColor4f(0.2F, 0.4F, 0.6F, 0.8F);
  const std::vector<std::tuple<GLint, GLenum, Color>> cases{
      {GL_MODULATE, GL_RGBA, {0.12F, 0.08F, 0.6F, 0.32F}},
      {GL_MODULATE, GL_ALPHA, {0.2F, 0.4F, 0.6F, 0.32F}},
      {GL_REPLACE, GL_RGB, {0.6F, 0.2F, 1, 0.8F}},
      {GL_REPLACE, GL_ALPHA, {0.2F, 0.4F, 0.6F, 0.4F}},
      {GL_REPLACE, GL_INTENSITY, {0.6F, 0.6F, 0.6F, 0.6F}},
      {GL_DECAL, GL_RGBA, {0.36F, 0.32F, 0.76F, 0.8F}},
      {GL_BLEND, GL_LUMINANCE, {0.68F, 0.16F, 0.24F, 0.8F}},
      {GL_BLEND, GL_INTENSITY, {0.68F, 0.16F, 0.24F, 0.92F}},
      {GL_ADD, GL_RGBA, {0.8F, 0.6F, 1, 0.32F}}};
  for (const auto& [mode, format, expected] : cases) {
    SCOPED_TRACE(testing::Message() << std::hex << mode << ' ' << format);
    flat_texture(format, {0.6F, 0.2F, 1, 0.4F});
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, mode);
    for (const auto set : {glDisable, glEnable}) {
      set(GL_FOG);
      glClear(GL_COLOR_BUFFER_BIT);
      draw_whole_quad();
      expect_color(expected);
    }
  }
}

TEST(GlTextureEnvironment, ACombinerTakesAnyUnitsTexel) {
  const GlContext context;
  flat_texture(GL_RGBA, {1, 0.6F, 0.6F, 0.2F});
  glActiveTexture(GL_TEXTURE3);
  flat_texture(GL_RGBA, {0.6F, 0.6F, 0.4F, 0.4F});
  glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
  glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_DOT3_RGB);
  glTexEnvi(GL_TEXTURE_ENV, GL_SRC1_RGB, GL_TEXTURE0);
  glTexEnvi(GL_TEXTURE_ENV, GL_RGB_SCALE, 2);
  glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_ALPHA, GL_SUBTRACT);
  glTexEnvi(GL_TEXTURE_ENV, GL_OPERAND0_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  draw_whole_quad();
  expect_color({0.4F, 0.4F, 0.4F, 0.4F});
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_ALPHA, GL_DOT3_RGB));
}

TEST(GlTextureCoordinates, AreGeneratedAndThenTransformed) {
  const GlContext context;
  glTexGeni(GL_S, GL_TEXTURE_GEN_MODE, GL_OBJECT_LINEAR);
  glTexGeni(GL_T, GL_TEXTURE_GEN_MODE, GL_SPHERE_MAP);
  glEnable(GL_TEXTURE_GEN_S);
  glEnable(GL_TEXTURE_GEN_T);
  glTranslatef(-0.25F, 0, 0);
  glMatrixMode(GL_TEXTURE);
  glTranslatef(10, 20, 30);
  glNormal3f(0, 0.6F, 0.8F);
  glRasterPos3f(0.25F, 0, -0.5F);
  Color found{};
  glGetFloatv(GL_CURRENT_RASTER_TEXTURE_COORDS, found.data());
  // Seen head on, a sphere map's t is half the normal's y, plus a half.
  EXPECT_THAT(found, Pointwise(FloatNear(1e-5F), Color{10.25F, 20.8F, 30, 1}));
}

TEST(GlFog, EachModeFollowsItsFormula) {
  const GlContext context;
  glEnable(GL_FOG);
  glFogf(GL_FOG_DENSITY, 1.5F);
  glFogf(GL_FOG_END, 2);
  for (const auto& [mode, left] : {std::pair(GL_LINEAR, 0.75F), std::pair(GL_EXP, std::exp(-0.75F)),
                                   std::pair(GL_EXP2, std::exp(-0.75F * 0.75F))}) {
    glFogi(GL_FOG_MODE, mode);
    draw_whole_quad(-0.5F);
    expect_color({left, left, left, 1});
  }
}

TEST(GlFixedFunction, ItsDepthsTieWithThoseOfFtransform) {
  const GlContext context({.width = 32, .height = 32});
  glMatrixMode(GL_PROJECTION);
  glFrustum(-0.1, 0.1, -0.1, 0.1, 0.3, 7);
  glMatrixMode(GL_MODELVIEW);
  glTranslatef(0.01F, 0.02F, -1.3F);
  glRotatef(37, 1, 2, 3);
  glEnable(GL_DEPTH_TEST);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  draw_whole_quad();
  expect_color({1, 1, 1, 1}, 16, 16);
  glDepthFunc(GL_EQUAL);
  use_program("void main() { gl_Position = ftransform(); }",
              "void main() { gl_FragColor = vec4(0); }");
  draw_whole_quad();
  EXPECT_THAT(pixels_in(0, 0, 32, 32), testing::Each(Bytes4{}));
}

}  // namespace touchstone::test::fixed_function_test
