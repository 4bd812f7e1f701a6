// The second level's textures, samplers and clears.
#include <cmath>

#include "gl/context.hpp"

namespace touchstone::test::second_level_textures_test {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using namespace gl_colors;

// The window's pixels after a draw whose color is `color`, which may use `s` and the pixel `p`.
std::vector<Bytes4> shaded(const std::string& sampler, const std::string& color, bool es = false) {
  const std::string version = es ? "#version 300 es\nprecision highp float;" : "#version 330\n";
  use_program((version + "in vec4 position; void main() { gl_Position = position; }").c_str(),
              (version + "uniform highp " + sampler + " s; out vec4 color; void main() {" +
               "ivec2 p = ivec2(gl_FragCoord); color = " + color + "; }")
                  .c_str());
  draw_with_program();
  std::array<GLint, 4> viewport{};
  glGetIntegerv(GL_VIEWPORT, viewport.data());
  return pixels_in(0, 0, viewport[2], viewport[3]);
}

template <typename Number>
std::array<Number, 4> first_texel(GLenum format, GLenum type) {
  std::array<Number, 4> texel{};
  glGetTexImage(GL_TEXTURE_2D, 0, format, type, texel.data());
  return texel;
}

void attach_new_framebuffer(GLuint texture) {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
}

TEST(GlFormats, IntegersAreClampedToTheirBitsAndNeverFiltered) {
  const GlContext context({.kind = GlKind::core, .width = 1, .height = 1});
  new_texture();
  constexpr std::array given{-300, 300, 5, 9};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8I, 1, 1, 0, GL_RGBA_INTEGER, GL_INT, given.data());
  EXPECT_THAT(first_texel<GLint>(GL_RGBA_INTEGER, GL_INT), ElementsAre(-128, 127, 5, 1));
  EXPECT_THAT(first_texel<GLubyte>(GL_BGRA_INTEGER, GL_UNSIGNED_BYTE), ElementsAre(5, 127, 0, 1));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, first_texel<float>(GL_RGBA, GL_FLOAT));
  const std::string look_up = "vec4(texture(s, vec2(0))) / 255.0";
  EXPECT_THAT(shaded("isampler2D", look_up), Each(Bytes4{0, 127, 5, 1}));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  EXPECT_THAT(shaded("isampler2D", look_up), Each(Bytes4{0, 0, 0, 1}));
}

TEST(GlFormats, NarrowFormatsRoundWhatIsUploaded) {
  const GlContext context({.kind = GlKind::core});
  new_texture();
  const auto stored = [](GLenum format, std::array<float, 4> color) {
    glTexImage2D(GL_TEXTURE_2D, 0, format, 1, 1, 0, GL_RGBA, GL_FLOAT, color.data());
    return first_texel<float>(GL_RGBA, GL_FLOAT);
  };
  EXPECT_THAT(stored(GL_RGBA8_SNORM, {-2, 0.003F, 0.004F, 1}), ElementsAre(-1, 0, 1.0F / 127, 1));
  EXPECT_THAT(stored(GL_RGB10_A2, {0, 0, 1, 0.4F})[3], FloatNear(1.0F / 3, 1e-6F));
  EXPECT_THAT(stored(GL_RGB9_E5, {256, 1.4F, -1, 0}), ElementsAre(256, 1, 0, 1));
  EXPECT_EQ(first_texel<GLuint>(GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV)[0], 24U << 27 | 1 << 9 | 256);
  EXPECT_THAT(stored(GL_R11F_G11F_B10F, {1, -1, 2, 0}), ElementsAre(1, 0, 2, 1));
  EXPECT_EQ(first_texel<GLuint>(GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV)[0], 16U << 27 | 15 << 6);
}

TEST(GlFormats, AFloatDepthIsFollowedByItsStencilValue) {
  const GlContext context({.kind = GlKind::core});
  new_texture();
  constexpr std::array<GLuint, 2> given{0x3E800000, 0xABCDEF12};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH32F_STENCIL8, 1, 1, 0, GL_DEPTH_STENCIL,
               GL_FLOAT_32_UNSIGNED_INT_24_8_REV, given.data());
  EXPECT_EQ(first_texel<GLuint>(GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8)[0], 0x40000012U);
}

TEST(GlFormats, SignedRgtcRunsFromMinusOneToOne) {
  const GlContext context({.kind = GlKind::core});
  new_texture();
  constexpr std::array<GLubyte, 8> block{0x7F, 0x80, 0b001'000};
  glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_SIGNED_RED_RGTC1, 2, 1, 0, 8,
                         block.data());
  EXPECT_THAT(first_texel<float>(GL_RED, GL_FLOAT), ElementsAre(1, -1, 0, 0));
  constexpr std::array given{-1.0F, 1.0F, 1.0F, 0.0F};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_SIGNED_RG_RGTC2, 2, 1, 0, GL_RG, GL_FLOAT,
               given.data());
  EXPECT_EQ(first_texel<float>(GL_RG, GL_FLOAT), given);
}

TEST(GlFormats, Etc2BlocksDecodeAsWorkedByHand) {
  const GlContext context({.kind = GlKind::es, .width = 4, .height = 1});
  new_texture();
  const auto first_row = [](GLenum format, std::vector<GLubyte> block) {
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, format, 4, 4, 0, static_cast<GLsizei>(block.size()),
                           block.data());
    return shaded("sampler2D", "texelFetch(s, p, 0)", true);
  };
  // Two colors of 4 bits, with steps of 2 or 8 on the left and 5 or 17 on the right.
  EXPECT_THAT(first_row(GL_COMPRESSED_RGB8_ETC2, {0x18, 0x28, 0x38, 0x04, 0x11, 0x00, 0x10, 0x10}),
              ElementsAre(Bytes4{19, 36, 53, 255}, Bytes4{25, 42, 59, 255},
                          Bytes4{131, 131, 131, 255}, Bytes4{119, 119, 119, 255}));
  // Planar: red rises from 0 to 255 across the block.
  EXPECT_THAT(
      first_row(GL_COMPRESSED_RGB8_ETC2, {0, 0, 0x04, 0x7F, 0, 0, 0, 0}),
      ElementsAre(black, Bytes4{64, 0, 0, 255}, Bytes4{128, 0, 0, 255}, Bytes4{191, 0, 0, 255}));
  // T: red by itself, and a second color with steps of 16 either way.
  EXPECT_THAT(first_row(GL_COMPRESSED_RGB8_ETC2, {0xFB, 0, 0x08, 0x87, 0x11, 0x00, 0x10, 0x10}),
              ElementsAre(red, Bytes4{16, 152, 152, 255}, Bytes4{0, 136, 136, 255},
                          Bytes4{0, 120, 120, 255}));
  // H: two colors, whose order makes the step 32 and not 23.
  EXPECT_THAT(first_row(GL_COMPRESSED_RGB8_ETC2, {0x40, 0x04, 0x02, 0x06, 0x11, 0x00, 0x10, 0x10}),
              ElementsAre(Bytes4{168, 32, 32, 255}, Bytes4{104, 0, 0, 255},
                          Bytes4{32, 100, 32, 255}, Bytes4{0, 36, 0, 255}));
  // With holes, index 0 is the color itself and index 2 is transparent.
  EXPECT_THAT(
      first_row(GL_COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2, {0xF8, 0, 0, 0, 0, 0x10, 0, 0}),
      ElementsAre(red, Bytes4{}, red, red));
  // An alpha of 100, less 3 times 2, or with index 7 plus 14 times 2.
  EXPECT_THAT(first_row(GL_COMPRESSED_RGBA8_ETC2_EAC,
                        {100, 0x20, 0xE0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}),
              ElementsAre(Bytes4{2, 2, 2, 128}, Bytes4{2, 2, 2, 94}, Bytes4{2, 2, 2, 94},
                          Bytes4{2, 2, 2, 94}));
}

TEST(GlFormats, EacHasElevenBitsAndIsNeverCompressedByTheDriver) {
  const GlContext context({.kind = GlKind::core});
  new_texture();
  const auto two_texels = [](GLenum format, double most) {
    // Red starts from 100 with steps of 16; green from 156, or -100, with steps of 1.
    constexpr std::array<GLubyte, 16> block{100, 0x20, 0xE0, 0, 0, 0, 0, 0, 156, 0, 0xE0};
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, format, 2, 1, 0, block.size(), block.data());
    std::vector<long> whole;
    for (const float channel : first_texel<float>(GL_RG, GL_FLOAT))
      whole.push_back(std::lround(channel * most));
    return whole;
  };
  EXPECT_THAT(two_texels(GL_COMPRESSED_RG11_EAC, 2047),
              ElementsAre(804 + 14 * 16, 1252 + 14, 804 - 3 * 16, 1252 - 3));
  EXPECT_THAT(two_texels(GL_COMPRESSED_SIGNED_RG11_EAC, 1023),
              ElementsAre(1023, -800 + 14, 800 - 3 * 16, -800 - 3));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glGenerateMipmap(GL_TEXTURE_2D));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 1, GL_RGBA,
                                                        GL_UNSIGNED_BYTE, four_colors.data()));
}

TEST(GlFormats, ASamplerOfTheOtherSignGetsTheBits) {
  const GlContext context({.kind = GlKind::core, .width = 1, .height = 1});
  new_texture();
  constexpr GLuint given = 0xFFFFFFF9;
  glTexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, 1, 1, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, &given);
  EXPECT_THAT(shaded("isampler2D", "vec4(-texelFetch(s, p, 0).r) / 255.0"),
              Each(Bytes4{7, 7, 7, 7}));
}

TEST(GlSampler, ItMayLeaveSrgbEncoded) {
  const GlContext context({.kind = GlKind::es, .width = 1, .height = 1});
  new_texture();
  constexpr Bytes4 given{188, 0, 255, 188};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &given);
  for (const GLenum mode : {GL_DECODE_EXT, GL_SKIP_DECODE_EXT, GL_DECODE_EXT}) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SRGB_DECODE_EXT, static_cast<GLint>(mode));
    EXPECT_THAT(shaded("sampler2D", "texture(s, vec2(0))", true),
                Each(mode == GL_DECODE_EXT ? Bytes4{128, 0, 255, 188} : given));
  }
}

TEST(GlArrayTexture, LayersKeepTheirNumberAtEveryLevel) {
  const GlContext context({.kind = GlKind::core, .width = 2, .height = 1});
  new_texture(GL_TEXTURE_1D_ARRAY);
  glTexImage2D(GL_TEXTURE_1D_ARRAY, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               four_colors.data());
  glGenerateMipmap(GL_TEXTURE_1D_ARRAY);
  glTexParameteri(GL_TEXTURE_1D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
  EXPECT_THAT(shaded("sampler1DArray", "texelFetch(s, p.yx, 1)"),
              ElementsAre(Bytes4{128, 128, 0, 255}, Bytes4{128, 128, 255, 255}));
}

TEST(GlArrayTexture, AClearSetsEveryLayerOfALayeredAttachment) {
  const GlContext context({.kind = GlKind::core});
  const GLuint texture = new_texture(GL_TEXTURE_2D_ARRAY);
  glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RG32UI, 1, 1, 2);
  attach_new_framebuffer(texture);
  glClearBufferuiv(GL_COLOR, 0, std::array{1U, 2U, 3U, 4U}.data());
  glColorMask(GL_FALSE, GL_TRUE, GL_TRUE, GL_TRUE);
  glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, 1);
  glClearBufferuiv(GL_COLOR, 0, std::array{5U, 0xFFFFFFFEU, 7U, 8U}.data());
  std::array<GLuint, 4> texels{};
  glGetTexImage(GL_TEXTURE_2D_ARRAY, 0, GL_RG_INTEGER, GL_UNSIGNED_INT, texels.data());
  EXPECT_THAT(texels, ElementsAre(1, 2, 1, 0xFFFFFFFE));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_R8, 1, 1, 1, 0,
                                                     GL_RED, GL_UNSIGNED_BYTE, nullptr));
}

TEST(GlSampler, ItTakesThePlaceOfTheTexturesParameters) {
  const GlContext context({.kind = GlKind::core, .width = 1, .height = 1});
  new_texture();
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data());
  GLuint sampler = 0;
  glGenSamplers(1, &sampler);
  glBindSampler(0, sampler);
  const std::string look_up = "texture(s, vec2(1.25, 0.5))";
  EXPECT_THAT(shaded("sampler2D", look_up), Each(black));  // Its first filter needs mips.
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  EXPECT_THAT(shaded("sampler2D", look_up), Each(green));
  glDeleteSamplers(1, &sampler);
  EXPECT_THAT(shaded("sampler2D", look_up), Each(red));
}

TEST(GlBufferTexture, ItFollowsItsBuffer) {
  const GlContext context({.kind = GlKind::core, .width = 1, .height = 1});
  std::vector<Bytes4> texels(5000, red);
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_TEXTURE_BUFFER, buffer);
  glBufferData(GL_TEXTURE_BUFFER, 4 * 5000, texels.data(), GL_STATIC_DRAW);
  glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, buffer);
  const std::string last = "texelFetch(s, textureSize(s) - 1)";
  EXPECT_THAT(shaded("samplerBuffer", last), Each(red));
  glBufferSubData(GL_TEXTURE_BUFFER, 4 * 4999, 4, blue.data());
  EXPECT_THAT(shaded("samplerBuffer", last), Each(blue));
}

TEST(GlBufferTexture, ItFollowsAPersistentMappingInAnOldFormat) {
  const GlContext context({.width = 1, .height = 1});
  constexpr GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  glBindBuffer(GL_TEXTURE_BUFFER, 7);
  glBufferStorage(GL_TEXTURE_BUFFER, 2, nullptr, access);
  auto* const bytes = static_cast<GLubyte*>(glMapBufferRange(GL_TEXTURE_BUFFER, 0, 2, access));
  glTexBuffer(GL_TEXTURE_BUFFER, GL_ALPHA8, 7);
  bytes[1] = 9;
  EXPECT_THAT(shaded("samplerBuffer", "texelFetch(s, 1)"), Each(Bytes4{0, 0, 0, 9}));
  glRecti(-1, -1, 1, 1);
  bytes[1] = 80;
  glRecti(-1, -1, 1, 1);
  EXPECT_EQ(pixel_at(0, 0)[3], 80);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBufferSubData(GL_TEXTURE_BUFFER, 0, 1, bytes));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                  glBufferData(GL_TEXTURE_BUFFER, 1, nullptr, GL_STREAM_DRAW));
}

TEST(GlMultisampleTexture, EachSampleIsWhereTheQuerySaysItIs) {
  const GlContext context({.kind = GlKind::compatibility, .width = 4, .height = 1});
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture);
  glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 4, GL_RGB8, 1, 1, GL_TRUE);
  attach_new_framebuffer(texture);
  glViewport(0, 0, 1, 1);
  glRectf(-1, -1, 1, 0);
  std::vector<Bytes4> expected;
  for (GLuint i = 0; i < 4; ++i) {
    std::array<float, 2> position{};
    glGetMultisamplefv(GL_SAMPLE_POSITION, i, position.data());
    expected.push_back(position[1] < 0.5F ? white : black);
  }
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glViewport(0, 0, 4, 1);
  EXPECT_EQ(shaded("sampler2DMS", "texelFetch(s, ivec2(0), p.x)"), expected);
}

}  // namespace touchstone::test::second_level_textures_test
