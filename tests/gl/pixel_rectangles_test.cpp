// Packing, unpacking and the pixel transfer; pixel rectangles and bitmaps.
#include "gl/context.hpp"

namespace touchstone::test::pixel_rectangles_test {

using testing::Each;
using testing::ElementsAre;
using namespace gl_colors;

template <typename Value>
Bytes4 drawn(GLenum format, GLenum type, Value value) {
  glDrawPixels(1, 1, format, type, &value);
  return pixel_at(0, 0);
}

TEST(GlPixels, EachPackedTypeHasItsFieldsWhereTheSpecificationSays) {
  const GlContext context;
  EXPECT_EQ(drawn(GL_RGB, GL_UNSIGNED_BYTE_3_3_2, GLubyte{0b111'001'10}),
            (Bytes4{255, 36, 170, 255}));
  EXPECT_EQ(drawn(GL_RGB, GL_UNSIGNED_BYTE_2_3_3_REV, GLubyte{0b10'001'111}),
            (Bytes4{255, 36, 170, 255}));
  EXPECT_EQ(drawn(GL_RGB, GL_UNSIGNED_SHORT_5_6_5, GLushort{0xF820}), (Bytes4{255, 4, 0, 255}));
  EXPECT_EQ(drawn(GL_BGRA, GL_UNSIGNED_SHORT_4_4_4_4, GLushort{0x1234}), (Bytes4{51, 34, 17, 68}));
  EXPECT_EQ(drawn(GL_BGRA, GL_UNSIGNED_SHORT_1_5_5_5_REV, GLushort{0xFC00}), red);
  EXPECT_EQ(drawn(GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, 0x01020304U), (Bytes4{1, 2, 3, 4}));
  EXPECT_EQ(drawn(GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, 0x01020304U), (Bytes4{2, 3, 4, 1}));
  EXPECT_EQ(drawn(GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, 0x400003FFU), (Bytes4{255, 0, 0, 85}));
  EXPECT_EQ(drawn(GL_LUMINANCE, GL_HALF_FLOAT, GLushort{0x3400}), (Bytes4{64, 64, 64, 255}));
  glPixelStorei(GL_UNPACK_SWAP_BYTES, GL_TRUE);
  EXPECT_EQ(drawn(GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, 0x01020304U), (Bytes4{4, 3, 2, 1}));
  EXPECT_EQ(drawn(GL_RGB, GL_UNSIGNED_SHORT_5_6_5, GLushort{0x00F8}), red);
}

TEST(GlPixels, EveryByteSurvivesEveryWiderType) {
  const GlContext context({.width = 256, .height = 1});
  std::vector<Bytes4> ramp;
  for (int i = 0; i < 256; ++i) {
    const auto byte = static_cast<std::uint8_t>(i);
    ramp.push_back({byte, static_cast<std::uint8_t>(255 - i), 7, byte});
  }
  for (const GLenum type :
       {GL_UNSIGNED_SHORT, GL_SHORT, GL_UNSIGNED_INT, GL_INT, GL_HALF_FLOAT, GL_FLOAT}) {
    std::vector<std::uint32_t> wide(4 * ramp.size());
    glDrawPixels(256, 1, GL_RGBA, GL_UNSIGNED_BYTE, ramp.data());
    glReadPixels(0, 0, 256, 1, GL_BGRA, type, wide.data());
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawPixels(256, 1, GL_BGRA, type, wide.data());
    EXPECT_EQ(pixels_in(0, 0, 256, 1), ramp) << type;
  }
}

TEST(GlPixels, PackingWritesOnlyThePixelsThatTheBufferHas) {
  const GlContext context({.width = 2, .height = 2});
  glDrawPixels(2, 2, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data());
  glPixelStorei(GL_PACK_ROW_LENGTH, 5);
  glPixelStorei(GL_PACK_ALIGNMENT, 2);
  glPixelStorei(GL_PACK_SKIP_PIXELS, 1);
  std::vector<GLubyte> greens(18, 9);
  glReadPixels(-1, 0, 3, 3, GL_GREEN, GL_UNSIGNED_BYTE, greens.data());
  EXPECT_THAT(greens, ElementsAre(9, 9, 0, 255, 9, 9, 9, 9, 0, 255, 9, 9, 9, 9, 9, 9, 9, 9));
}

TEST(GlPixels, LuminanceIsReadAsTheSumOfTheColors) {
  const GlContext context;
  drawn(GL_RGBA, GL_UNSIGNED_BYTE, Bytes4{10, 20, 30, 40});
  std::array<GLubyte, 2> read{};
  glReadPixels(0, 0, 1, 1, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, read.data());
  EXPECT_THAT(read, ElementsAre(60, 40));
}

TEST(GlPixels, ColorsAreScaledAndBiasedBeforeTheyAreMapped) {
  const GlContext context;
  glPixelTransferf(GL_RED_SCALE, 0.5F);
  glPixelTransferf(GL_GREEN_BIAS, 1);
  glPixelTransferi(GL_MAP_COLOR, GL_TRUE);
  constexpr std::array map{0.0F, 0.2F, 1.0F};
  glPixelMapfv(GL_PIXEL_MAP_R_TO_R, 3, map.data());
  glPixelMapfv(GL_PIXEL_MAP_G_TO_G, 3, map.data());
  glPushAttrib(GL_PIXEL_MODE_BIT);
  glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, red.data());
  glPixelTransferi(GL_MAP_COLOR, GL_FALSE);
  glPixelTransferf(GL_RED_SCALE, 1);
  EXPECT_EQ(pixel_at(0, 0), (Bytes4{51, 255, 0, 0}));
  glPopAttrib();
  EXPECT_EQ(pixel_at(0, 0), (Bytes4{0, 255, 0, 0}));
}

TEST(GlPixels, IndicesAreShiftedAndWrapAroundTheirMap) {
  const GlContext context;
  constexpr std::array map{0.0F, 0.2F, 0.4F, 0.6F};
  glPixelMapfv(GL_PIXEL_MAP_I_TO_B, 4, map.data());
  glPixelTransferi(GL_INDEX_SHIFT, 1);
  glPixelTransferi(GL_INDEX_OFFSET, 1);
  EXPECT_EQ(drawn(GL_COLOR_INDEX, GL_UNSIGNED_BYTE, GLubyte{3}), (Bytes4{0, 0, 153, 0}));
}

TEST(GlPixels, ZoomRepeatsAndMirrors) {
  const GlContext context({.width = 4, .height = 2});
  glWindowPos2i(4, 2);
  glPixelZoom(-2, -1);
  glDrawPixels(2, 2, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data());
  EXPECT_THAT(pixels_in(0, 0, 4, 2), ElementsAre(white, white, blue, blue, green, green, red, red));
}

TEST(GlPixels, DrawnPixelsAreTexturedAndTestedAsFragments) {
  const GlContext context({.width = 2, .height = 2});
  new_texture();
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, green.data());
  glEnable(GL_TEXTURE_2D);
  glEnable(GL_SCISSOR_TEST);
  glScissor(1, 0, 1, 2);
  glDrawPixels(2, 2, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data());
  EXPECT_THAT(pixels_in(0, 0, 2, 2), ElementsAre(none, green, none, green));
}

TEST(GlPixels, ACopyThatOverlapsItselfReadsBeforeItWrites) {
  for (const float bias : {0.0F, 0.0001F}) {  // The second takes the pixels off the device.
    const GlContext context({.width = 1, .height = 5});
    glDrawPixels(1, 4, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data());
    glPixelTransferf(GL_RED_BIAS, bias);
    glWindowPos2i(0, 1);
    glCopyPixels(0, 0, 1, 4, GL_COLOR);
    EXPECT_THAT(pixels_in(0, 0, 1, 5), ElementsAre(red, red, green, blue, white));
    glWindowPos2i(0, 4);
    glPixelZoom(1, -1);
    glCopyPixels(0, 1, 1, 4, GL_COLOR);
    EXPECT_THAT(pixels_in(0, 0, 1, 5), ElementsAre(white, blue, green, red, white));
  }
}

TEST(GlPixels, DepthsAreTestedAndStencilValuesAreMasked) {
  const GlContext context({.width = 1, .height = 2});
  glClearDepth(0.5);
  glClearStencil(0xA0);
  glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glStencilMask(0x0F);
  std::array depths{0.25F, 0.75F};
  std::array<GLuint, 2> values{0x11, 0x22};
  glDrawPixels(1, 2, GL_DEPTH_COMPONENT, GL_FLOAT, depths.data());
  glDrawPixels(1, 2, GL_STENCIL_INDEX, GL_UNSIGNED_INT, values.data());
  glReadPixels(0, 0, 1, 2, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, values.data());
  EXPECT_THAT(values, ElementsAre(0x400000A1, 0x800000A2));
  EXPECT_THAT(pixels_in(0, 0, 1, 2), ElementsAre(white, none));
}

TEST(GlBitmap, SetBitsTakeTheRasterColorAndThePositionMovesOn) {
  const GlContext context({.width = 4, .height = 2});
  glColor3f(1, 0, 0);
  glWindowPos2i(1, 0);
  glColor3f(0, 1, 0);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  constexpr std::array<GLubyte, 2> rows{0b1010'0000, 0b0110'0000};
  glBitmap(3, 2, 1, 0, 2.5F, 1, rows.data());
  EXPECT_THAT(pixels_in(0, 0, 4, 2), ElementsAre(red, none, red, none, none, red, red, none));
  std::array<float, 4> position{};
  glGetFloatv(GL_CURRENT_RASTER_POSITION, position.data());
  EXPECT_THAT(position, ElementsAre(3.5F, 1, 0, 1));
}

TEST(GlBitmap, RowsThatRepeatCoverEachPixelOnce) {
  const GlContext context({.width = 2, .height = 4});
  glEnable(GL_COLOR_LOGIC_OP);
  glLogicOp(GL_XOR);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  constexpr std::array<GLubyte, 4> rows{0x80, 0x40, 0x40, 0x80};
  glBitmap(2, 4, 0, 0, 0, 0, rows.data());
  EXPECT_THAT(pixels_in(0, 0, 2, 4),
              ElementsAre(white, none, none, white, none, white, white, none));
}

TEST(GlBitmap, AClippedRasterPositionDrawsNothing) {
  const GlContext context({.width = 2, .height = 1});
  glRasterPos2f(-1.5F, -1);
  constexpr GLubyte row = 0xFF;
  glBitmap(8, 1, 0, 0, 0, 0, &row);
  EXPECT_THAT(pixels_in(0, 0, 2, 1), Each(none));
}

TEST(GlBitmap, AListKeepsTheLayoutThatItWasCompiledWith) {
  const GlContext context({.width = 2, .height = 1});
  glPixelStorei(GL_UNPACK_LSB_FIRST, GL_TRUE);
  glPixelStorei(GL_UNPACK_SKIP_PIXELS, 15);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 24);
  std::array<GLubyte, 3> row{0, 0, 1};
  glNewList(1, GL_COMPILE);
  glBitmap(2, 1, 0, 0, 0, 0, row.data());
  glEndList();
  row.fill(0xFF);
  glPixelStorei(GL_UNPACK_LSB_FIRST, GL_FALSE);
  glCallList(1);
  EXPECT_THAT(pixels_in(0, 0, 2, 1), ElementsAre(none, white));
}

TEST(GlPixels, APixelBufferMustHoldTheWholeImage) {
  const GlContext context;
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 1);
  glBufferData(GL_PIXEL_UNPACK_BUFFER, sizeof four_colors, four_colors.data(), GL_STATIC_DRAW);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawPixels(5, 1, GL_RGBA, GL_UNSIGNED_BYTE, nullptr));
  EXPECT_EQ(pixel_at(0, 0), none);
  glPixelStorei(GL_UNPACK_SKIP_PIXELS, 2);
  glDrawPixels(2, 1, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  EXPECT_EQ(pixel_at(0, 0), blue);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0x7FFFFFFF);
  glPixelStorei(GL_UNPACK_SKIP_ROWS, 0x7FFFFFFF);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawPixels(1, 1, GL_RGBA, GL_FLOAT, nullptr));
}

TEST(GlPixels, FormatsAndTypesMustGoTogether) {
  const GlContext context;
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, drawn(GL_RGBA, GL_UNSIGNED_SHORT_5_6_5, 0));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, drawn(GL_RGBA, GL_BITMAP, 0));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, drawn(GL_DEPTH_STENCIL, GL_FLOAT, 0));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, drawn(GL_INTENSITY, GL_FLOAT, 0));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glPixelStorei(GL_PACK_ALIGNMENT, 3));
}

}  // namespace touchstone::test::pixel_rectangles_test
