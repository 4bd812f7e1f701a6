// The first level's textures.
#include "gl/shaders.hpp"

namespace touchstone::test::textures_test {

using testing::Each;
using testing::ElementsAre;
using namespace gl_colors;

void define(GLenum format, int width, int height, const Bytes4* texels, int level = 0) {
  glTexImage2D(GL_TEXTURE_2D, level, format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

std::vector<Bytes4> texels(int count, int level = 0, GLenum target = GL_TEXTURE_2D) {
  std::vector<Bytes4> read(count);
  glGetTexImage(target, level, GL_RGBA, GL_UNSIGNED_BYTE, read.data());
  return read;
}

std::vector<Bytes4> sampled(int width, int height) {
  glEnable(GL_TEXTURE_2D);
  glViewport(0, 0, width, height);
  draw_whole_quad();
  return pixels_in(0, 0, width, height);
}

GLint level_parameter(GLenum target, GLenum name) {
  GLint value = -1;
  glGetTexLevelParameteriv(target, 0, name, &value);
  return value;
}

TEST(GlTexture, EachBaseFormatKeepsItsOwnChannels) {
  struct Case {
    GLenum format;
    Bytes4 read_back;
    Bytes4 modulating_white;
  };
  const GlContext context;
  new_texture();
  constexpr Bytes4 given{10, 20, 30, 40};
  for (const auto& [format, read_back, modulating_white] :
       {Case{GL_ALPHA8, {0, 0, 0, 40}, {255, 255, 255, 40}},
        {GL_ALPHA16, {0, 0, 0, 40}, {255, 255, 255, 40}},
        {GL_LUMINANCE, {10, 0, 0, 255}, {10, 10, 10, 255}},
        {GL_LUMINANCE_ALPHA32F_ARB, {10, 0, 0, 40}, {10, 10, 10, 40}},
        {GL_INTENSITY8, {10, 0, 0, 255}, {10, 10, 10, 10}},
        {GL_RG16F, {10, 20, 0, 255}, {10, 20, 0, 255}},
        {GL_COMPRESSED_RED, {10, 0, 0, 255}, {10, 0, 0, 255}},
        {3, {10, 20, 30, 255}, {10, 20, 30, 255}},
        {GL_SRGB8_ALPHA8, given, {1, 2, 3, 40}}}) {
    SCOPED_TRACE(format);
    define(format, 1, 1, &given);
    EXPECT_THAT(texels(1), Each(read_back));
    EXPECT_THAT(sampled(1, 1), Each(modulating_white));
  }
}

TEST(GlTexture, NewTexelsAreZero) {
  const GlContext context;
  new_texture();
  define(GL_RGBA8, 2, 1, nullptr);
  EXPECT_THAT(texels(2), Each(none));
  glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, red.data());
  EXPECT_THAT(sampled(2, 1), ElementsAre(none, red));
}

TEST(GlTexture, ADrawSeesTheTexelsOfItsOwnTime) {
  const GlContext context;
  new_texture();
  define(GL_RGBA8, 2, 1, four_colors.data());
  glEnable(GL_TEXTURE_2D);
  for (int y = 0; y < 3; ++y) {
    glViewport(0, y, 2, 1);
    draw_whole_quad();
    glTexSubImage2D(GL_TEXTURE_2D, 0, y % 2, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, blue.data());
  }
  EXPECT_THAT(pixels_in(0, 0, 2, 3), ElementsAre(red, green, blue, green, blue, blue));
}

TEST(GlTexture, OnlyACompleteChainIsSampled) {
  const GlContext context;
  new_texture();
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
  const std::vector<Bytes4> reds(16, red);
  const std::vector<Bytes4> greens(4, green);
  define(GL_RGBA8, 4, 4, reds.data());
  define(GL_RGBA8, 2, 2, greens.data(), 1);
  EXPECT_THAT(sampled(1, 1), Each(white));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 1);
  EXPECT_THAT(sampled(1, 1), Each(green));
  EXPECT_THAT(sampled(4, 4), Each(red));
  glTexSubImage2D(GL_TEXTURE_2D, 1, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, blue.data());
  EXPECT_THAT(sampled(2, 2), ElementsAre(blue, green, green, green));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
  EXPECT_EQ(sampled(4, 4)[0], blue);
}

TEST(GlTexture, GeneratedLevelsAreMeansWhereverTheTexelsAre) {
  const GlContext context;
  new_texture();
  glDrawPixels(2, 2, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data());
  for (const GLenum format : {GL_RGBA8, GL_RGBA16, GL_SRGB8_ALPHA8}) {
    const std::uint8_t half = format == GL_SRGB8_ALPHA8 ? 188 : 128;
    define(format, 2, 2, four_colors.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    EXPECT_THAT(texels(1, 1), Each(Bytes4{half, half, half, 255})) << format;
    define(format, 1, 1, &none, 1);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, format, 0, 0, 2, 2, 0);
    glGenerateMipmap(GL_TEXTURE_2D);
    EXPECT_THAT(texels(1, 1), Each(Bytes4{half, half, half, 255})) << format;
  }
}

TEST(GlTexture, AnOddSideIsFilteredAtTheNewTexelsCenters) {
  const GlContext context;
  new_texture();
  define(GL_LUMINANCE8, 5, 1, std::array{red, none, white, none, none}.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  EXPECT_THAT(texels(2, 1), ElementsAre(Bytes4{64, 0, 0, 255}, Bytes4{0, 0, 0, 255}));
}

TEST(GlTexture, TheMaxLevelHidesLevelsThatWereSampledBefore) {
  const GlContext context;
  new_texture();
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
  define(GL_RGBA8, 2, 2, std::vector(4, red).data());
  define(GL_RGBA8, 1, 1, &green, 1);
  EXPECT_THAT(sampled(1, 1), Each(green));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
  EXPECT_THAT(sampled(1, 1), Each(red));
}

TEST(GlTexture, AReferenceIsClampedBeforeItMeetsAFixedPointDepth) {
  const GlContext context;
  new_texture();
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_R_TO_TEXTURE);
  glMatrixMode(GL_TEXTURE);
  glTranslatef(0, 0, 2);
  constexpr float far = 1;
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, 1, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT, &far);
  EXPECT_THAT(sampled(1, 1), Each(white));
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, 1, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
               &far);
  EXPECT_THAT(sampled(1, 1), Each(Bytes4{0, 0, 0, 255}));
}

TEST(GlTexture, AVolumesLevelsAreMeansOfItsLayersToo) {
  const GlContext context;
  new_texture(GL_TEXTURE_3D);
  glTexParameteri(GL_TEXTURE_3D, GL_GENERATE_MIPMAP, GL_TRUE);
  glTexImage3D(GL_TEXTURE_3D, 0, GL_RGB8, 1, 1, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               four_colors.data());
  EXPECT_THAT(texels(2, 1, GL_TEXTURE_3D),
              ElementsAre(Bytes4{128, 128, 0, 255}, Bytes4{128, 128, 255, 255}));
}

TEST(GlTexture, CopiesFromTheWindowKeepTheBottomRowFirst) {
  const GlContext context;
  glDrawPixels(2, 2, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data());
  new_texture();
  for (const GLenum format : {GL_RGBA8, GL_RGB8, GL_RGBA32F}) {
    glCopyTexImage2D(GL_TEXTURE_2D, 0, format, 0, 0, 2, 2, 0);
    EXPECT_THAT(texels(4), ElementsAre(red, green, blue, white)) << format;
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, -1, 1, 2, 1);
    EXPECT_THAT(texels(4), ElementsAre(red, blue, blue, white)) << format;
  }
  glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 0, 0, 1, 1, 0);
  EXPECT_THAT(sampled(1, 1), Each(white));
}

TEST(GlTexture, AnImagesBorderIsKeptAndLiesOutsideIt) {
  const GlContext context;
  new_texture(GL_TEXTURE_1D);
  glTexImage1D(GL_TEXTURE_1D, 0, GL_RGBA, 4, 1, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data());
  glTexSubImage1D(GL_TEXTURE_1D, 0, -1, 1, GL_RGBA, GL_UNSIGNED_BYTE, white.data());
  EXPECT_THAT(texels(4, 0, GL_TEXTURE_1D), ElementsAre(white, green, blue, white));
  EXPECT_EQ(level_parameter(GL_TEXTURE_1D, GL_TEXTURE_WIDTH), 4);
  glEnable(GL_TEXTURE_1D);
  glViewport(0, 0, 2, 1);
  draw_whole_quad();
  EXPECT_THAT(pixels_in(0, 0, 2, 1), ElementsAre(green, blue));
}

TEST(GlTexture, ClampMixesHalfOfTheBorderColorInAtTheEdge) {
  const GlContext context;
  new_texture();
  define(GL_RGBA8, 1, 1, &red);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP);
  constexpr std::array border{0.0F, 1.0F, 0.0F, 1.0F};
  glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, border.data());
  glMatrixMode(GL_TEXTURE);
  glTranslatef(5, 0, 0);
  EXPECT_THAT(sampled(2, 2), Each(Bytes4{128, 128, 0, 255}));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
  EXPECT_THAT(sampled(2, 2), Each(green));
}

// A red texture with a green border, under GL_CLAMP.
void define_clamped(GLenum minify, GLenum magnify) {
  new_texture();
  glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
  define(GL_RGBA8, 1023, 64, std::vector(std::size_t{1023} * 64, red).data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, static_cast<GLint>(minify));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, static_cast<GLint>(magnify));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP);
  constexpr std::array border{0.0F, 1.0F, 0.0F, 1.0F};
  glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, border.data());
}

TEST(GlTexture, ClampReachesTheBorderOnlyThroughTheLinearOneOfTwoFilters) {
  const GlContext context;
  constexpr Bytes4 half_border{128, 128, 0, 255};
  // Each has the level of detail `detail`.
  for (const std::string look_up :
       {"texture(t, vec2(5, gl_FragCoord.y * exp2(detail) / 64))",
        "texture(t, vec2(5 + gl_FragCoord.x * exp2(detail) / 1023, 0))",
        "texture(t, vec2(5, gl_FragCoord.y / 64), detail)", "textureLod(t, vec2(5, 0), detail)",
        "textureGrad(t, vec2(5, 0), vec2(0), vec2(0, exp2(detail) / 64))"}) {
    const GLuint program = use_stages(
        "void main() { gl_Position = gl_Vertex; }", "",
        "uniform sampler2D t; uniform float detail; void main() { gl_FragColor = " + look_up +
            "; }");
    for (const GLenum minify : {GL_NEAREST, GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_LINEAR,
                                GL_LINEAR_MIPMAP_LINEAR}) {
      const bool magnifies_linearly = minify != GL_LINEAR_MIPMAP_LINEAR;
      define_clamped(minify, magnifies_linearly ? GL_LINEAR : GL_NEAREST);
      for (const float detail : {-2.0F, 0.7F, 3.1F, 8.6F, 14.0F}) {
        glUniform1f(glGetUniformLocation(program, "detail"), detail);
        EXPECT_THAT(sampled(2, 2), Each((detail < 0) == magnifies_linearly ? half_border : red))
            << look_up << ", " << minify << ", " << detail;
      }
    }
  }
}

TEST(GlTexture, ClampLeavesTheLevelToTheCoordinatesAsGiven) {
  const GlContext context;
  define_clamped(GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR);
  define(GL_RGBA8, 1, 1, &blue, 9);
  glMatrixMode(GL_TEXTURE);
  glTranslatef(5, 0, 0);
  glScalef(2, 0, 1);
  EXPECT_THAT(sampled(2, 2), Each(Bytes4{0, 128, 128, 255}));
}

TEST(GlTexture, CompressedBlocksComeBackAsTheyWereGiven) {
  const GlContext context;
  new_texture();
  // Red and blue, and the four indices along each row.
  constexpr std::array<std::uint32_t, 2> block{0x001FF800, 0xE4E4E4E4};
  glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 4, 1, 0, 8,
                         block.data());
  EXPECT_THAT(sampled(4, 1),
              ElementsAre(red, blue, Bytes4{170, 0, 85, 255}, Bytes4{85, 0, 170, 255}));
  std::array<std::uint32_t, 2> read{};
  glGetCompressedTexImage(GL_TEXTURE_2D, 0, read.data());
  EXPECT_EQ(read, block);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 0, 1, 1, GL_RGBA,
                                                        GL_UNSIGNED_BYTE, red.data()));
}

TEST(GlTexture, ColorsThatABlockCanHoldAreCompressedExactly) {
  const GlContext context;
  new_texture();
  const std::vector<Bytes4> thirds{red, {170, 0, 85, 0}, {85, 0, 170, 255}, blue};
  for (const GLenum format : {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT}) {
    define(format, 2, 2, thirds.data());
    EXPECT_EQ(texels(4), thirds);
  }
  const std::vector<Bytes4> holed{green, none, white, green};
  define(GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, 2, 2, holed.data());
  EXPECT_EQ(texels(4), holed);
  EXPECT_EQ(level_parameter(GL_TEXTURE_2D, GL_TEXTURE_COMPRESSED_IMAGE_SIZE), 8);
}

TEST(GlTexture, AProxySaysWhatWouldFit) {
  const GlContext context;
  const auto width_after = [](GLenum format, int side) {
    glTexImage2D(GL_PROXY_TEXTURE_2D, 0, format, side, side, 0, GL_RGBA, GL_FLOAT, nullptr);
    return level_parameter(GL_PROXY_TEXTURE_2D, GL_TEXTURE_WIDTH);
  };
  EXPECT_EQ(width_after(GL_RGBA8, 16384), 16384);
  EXPECT_EQ(width_after(GL_RGBA8, 16385), 0);
  EXPECT_EQ(width_after(GL_RGBA32F, 16384), 0);
  EXPECT_GL_ERROR(GL_OUT_OF_MEMORY, define(GL_RGBA32F, 16384, 16384, nullptr));
}

TEST(GlTexture, ABadCallLeavesTheImage) {
  const GlContext context;
  const GLuint texture = new_texture();
  define(GL_RGBA8, 1, 1, &red);
  EXPECT_GL_ERROR(GL_INVALID_VALUE, define(GL_RGBA8, -1, 1, &blue));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, define(GL_BGRA, 1, 1, &blue));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, define(GL_DEPTH_COMPONENT, 1, 1, &blue));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glTexSubImage2D(GL_TEXTURE_2D, 0, 0x7FFFFFFF, 0, 1, 1, GL_RGBA,
                                                    GL_UNSIGNED_BYTE, blue.data()));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBindTexture(GL_TEXTURE_3D, texture));
  EXPECT_GL_ERROR(GL_INVALID_ENUM,
                  glTexParameteri(GL_TEXTURE_RECTANGLE, GL_TEXTURE_WRAP_S, GL_REPEAT));
  EXPECT_THAT(texels(1), Each(red));
}

TEST(GlTexture, InEsTheTypeChoosesThePrecision) {
  const GlContext context({.kind = GlKind::es});
  new_texture();
  constexpr float bright = 4;
  glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 1, 1, 0, GL_LUMINANCE, GL_FLOAT, &bright);
  use_program("attribute vec4 position; void main() { gl_Position = position; }",
              "uniform sampler2D s; void main() { gl_FragColor = texture2D(s, vec2(0)) / 5.0; }");
  draw_with_program();
  EXPECT_EQ(pixel_at(0, 0), (Bytes4{204, 204, 204, 51}));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, define(GL_RGB, 1, 1, &red));
}

}  // namespace touchstone::test::textures_test
