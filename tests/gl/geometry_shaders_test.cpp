// Geometry shaders, layers, gl_PrimitiveID, and what the stages before the fragments can sample.
#include "gl/shaders.hpp"

namespace touchstone::test::geometry_shaders_test {

using testing::ElementsAre;

const std::string transforms = "void main() { gl_Position = ftransform(); }";
const std::string shows_id = "void main() { gl_FragColor = vec4(gl_PrimitiveID + 1) / 255; }";

std::vector<int> reds_in_row(int width) {
  std::vector<int> reds;
  for (const Bytes4& pixel : pixels_in(0, 0, width, 1)) reds.push_back(pixel[0]);
  return reds;
}

// Each pixel of a row is one quad.
void add_quads(int first, int end) {
  for (int x = first; x < end; ++x) {
    for (const int corner : {0, 1, 3, 2}) glVertex2i(x + corner % 2, corner / 2);
  }
}

TEST(GlGeometryShader, ItEmitsStripsFromEachPrimitive) {
  const GlContext context;
  use_stages("out V { float x[]; }; void main() { x[1] = gl_VertexID - 1; }", R"(
      layout(points) in; layout(triangle_strip, max_vertices = 4) out;
      in V { float x[]; } given[];
      varying float one;
      void main() {
        for (int i = 0; i < 4; ++i) {
          gl_Position = vec4(given[0].x[1] + i % 2, i / 2 * 2 - 1, 0, 1);
          gl_PrimitiveID = 7 + gl_PrimitiveIDIn;
          one = 1;
          EmitVertex();
        }
      })",
             "in float one; void main() { gl_FragColor = vec4(gl_PrimitiveID + one) / 255; }");
  glDrawArrays(GL_POINTS, 0, 2);
  EXPECT_EQ(pixel_at(1, 1)[0], 8);
  EXPECT_EQ(pixel_at(6, 6)[0], 9);
}

TEST(GlGeometryShader, EachPrimitiveGoesToItsLayerOrNowhere) {
  const GlContext context({.width = 1, .height = 1});
  const GLuint texture = new_texture(GL_TEXTURE_2D_ARRAY);
  glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_R8, 1, 1, 4);
  glBindFramebuffer(GL_FRAMEBUFFER, 1);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
  use_stages("void main() {}", R"(
      layout(points) in; layout(points, max_vertices = 1) out;
      void main() {
        gl_Layer = int[](3, 0, 9, 3, -1)[gl_PrimitiveIDIn];
        gl_PrimitiveID = gl_PrimitiveIDIn;
        gl_Position = vec4(0, 0, 0, 1);
        EmitVertex();
      })",
             shows_id);
  glDrawArrays(GL_POINTS, 0, 5);
  Bytes4 layers{};
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glGetTexImage(GL_TEXTURE_2D_ARRAY, 0, GL_RED, GL_UNSIGNED_BYTE, layers.data());
  EXPECT_THAT(layers, ElementsAre(2, 0, 0, 4));
}

// A corner of triangle n. The even ones face the front, and fill the row from pixel n on. The odd
// ones face away, and have corners on pixels n and n + 1.
const std::string mixed_faces = R"(vec4 corner(int n, int i) {
      vec2 front = vec2[](vec2(n, -9), vec2(99, 0.5), vec2(n, 9))[i];
      vec2 back = vec2[](vec2(n + 0.5, 0.5), vec2(n, 9), vec2(n + 1.5, 0.5))[i];
      return vec4((n % 2 == 0 ? front : back) / vec2(3, 0.5) - 1, 0, 1);
    })";

TEST(GlGeometryShader, FacesWithDifferentModesKeepTheOrderInWhichTheyAreEmitted) {
  const GlContext context({.width = 6, .height = 1});
  use_stages("void main() {}", mixed_faces + R"(
      layout(points) in; layout(triangle_strip, max_vertices = 15) out;
      void main() {
        for (int i = 0; i < 15; ++i) {
          gl_Position = corner(i / 3, i % 3);
          gl_PrimitiveID = i / 3;
          EmitVertex();
          if (i % 3 == 2) EndPrimitive();
        }
      })",
             shows_id);
  glPolygonMode(GL_BACK, GL_POINT);
  glDrawArrays(GL_POINTS, 0, 1);
  EXPECT_THAT(reds_in_row(6), ElementsAre(1, 2, 3, 4, 5, 5));
}

TEST(GlPrimitiveId, FacesWithDifferentModesKeepItAndTheirOrderThroughInstances) {
  const GlContext context({.width = 6, .height = 1});
  use_stages(mixed_faces + R"(void main() {
        gl_Position = corner(gl_InstanceID * 3 + gl_VertexID / 3, gl_VertexID % 3);
      })",
             "", shows_id);
  glPolygonMode(GL_BACK, GL_POINT);
  glDrawArraysInstanced(GL_TRIANGLES, 0, 9, 2);
  EXPECT_THAT(reds_in_row(6), ElementsAre(1, 2, 3, 1, 2, 3));
}

TEST(GlPrimitiveId, ItCountsWholePolygonsFromEachBeginEvenIfTheyAreClipped) {
  const GlContext context({.width = 4, .height = 1});
  use_pixel_coordinates();
  use_stages(transforms, "", shows_id);
  for (const auto& [first, end] : {std::pair(-2, 2), std::pair(2, 4)}) {
    glBegin(GL_QUADS);
    add_quads(first, end);
    glEnd();
  }
  EXPECT_THAT(reds_in_row(4), ElementsAre(3, 4, 1, 2));
}

TEST(GlPrimitiveId, ItGoesOnAfterARestartAndStartsAgainInEachInstance) {
  const GlContext context({.width = 4, .height = 1});
  use_stages(R"(void main() {
        int x = gl_InstanceID * 2 + gl_VertexID / 3;
        gl_Position = vec4(x * 0.5 - 1 + float(gl_VertexID % 3 == 1) * 0.5, gl_VertexID % 3 == 2 ? 9 : -1, 0, 1);
      })",
             "", shows_id);
  glEnable(GL_PRIMITIVE_RESTART);
  glPrimitiveRestartIndex(9);
  const GLubyte indices[]{0, 1, 2, 9, 3, 4, 5};
  for (const GLenum mode : {GL_TRIANGLE_STRIP, GL_POLYGON}) {
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawElementsInstanced(mode, 7, GL_UNSIGNED_BYTE, indices, 2);
    EXPECT_THAT(reds_in_row(4), ElementsAre(1, 2, 1, 2)) << mode;
  }
}

TEST(GlPrimitiveId, APointHasItBesideItsCoordinates) {
  const GlContext context({.width = 2, .height = 1});
  glEnable(GL_POINT_SPRITE);
  use_stages("void main() { gl_Position = vec4(gl_VertexID - 0.5, 0, 0, 1); }", "",
             "void main() { gl_FragColor = vec4(gl_PrimitiveID + 8 * gl_PointCoord.x) / 255; }");
  glDrawArrays(GL_POINTS, 0, 2);
  EXPECT_THAT(reds_in_row(2), ElementsAre(4, 5));
}

// Sample s of layer n has the alpha 10 n + s + 1. Six pixels show that of `fetch`, which reads
// sample `s`, and then the texture's last side.
class GlSamples : public testing::TestWithParam<GLenum> {
 protected:
  static void fill(GLuint texture, int layer) {
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    if (layer < 0) glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    if (layer >= 0)
      glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, layer);
    glEnable(GL_SAMPLE_MASK);
    for (int sample = 0; sample < 4; ++sample) {
      glSampleMaski(0, 1U << sample);
      glColor4ub(0, 0, 0, static_cast<GLubyte>(10 * std::max(layer, 0) + sample + 1));
      glRecti(-1, -1, 1, 1);
    }
    glDisable(GL_SAMPLE_MASK);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
  }

  static std::vector<int> read(const std::string& type, const std::string& fetch,
                               const std::string& size) {
    const std::string function = "uniform " + type + " t; vec4 f(int s) { return s < 5 ? " + fetch +
                                 ".aaaa : vec4(" + size + ") / 255; }";
    const auto in = [&](GLenum stage, const std::string& value) {
      return GetParam() == stage ? "f(s)" : value;
    };
    const std::string place = "gl_Position = vec4((s + 0.5) / 3 - 1, 0, 0, 1);";
    use_stages(
        function + "out vec4 a; void main() { int s = gl_VertexID; a = " +
            in(GL_VERTEX_SHADER, "vec4(0)") + "; }",
        function +
            "layout(points) in; layout(points, max_vertices = 1) out; in vec4 a[]; out vec4 b;"
            "void main() { int s = gl_PrimitiveIDIn; b = " +
            in(GL_GEOMETRY_SHADER, "a[0]") + ";" + place + "EmitVertex(); }",
        function + "in vec4 b; void main() { int s = int(gl_FragCoord.x); gl_FragColor = " +
            in(GL_FRAGMENT_SHADER, "b") + "; }");
    glDrawArrays(GL_POINTS, 0, 6);
    return reds_in_row(6);
  }

  GlContext context{{.width = 6, .height = 1}};
};

TEST_P(GlSamples, EachStageReadsThemFromATexture) {
  glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, 1);
  glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 4, GL_RGBA8, 3, 1, GL_TRUE);
  fill(1, -1);
  EXPECT_THAT(read("sampler2DMS", "texelFetch(t, ivec2(2, 0), s)", "textureSize(t).x"),
              ElementsAre(1, 2, 3, 4, 0, 3));
}

TEST_P(GlSamples, EachStageReadsThemFromAnArray) {
  glBindTexture(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, 1);
  glTexImage3DMultisample(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, 4, GL_RGBA8, 2, 1, 3, GL_TRUE);
  for (const int layer : {1, 2}) fill(1, layer);
  EXPECT_THAT(read("sampler2DMSArray", "texelFetch(t, ivec3(1, 0, 1), s)", "textureSize(t).z"),
              ElementsAre(11, 12, 13, 14, 0, 3));
}

TEST_P(GlSamples, EachStageReadsWhatWasJustDrawnToAPlainTexture) {
  const GLuint texture = new_texture();
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 2, 1);
  fill(texture, -1);
  EXPECT_THAT(read("sampler2D", "texelFetch(t, ivec2(s, 0), 0)", "textureSize(t, 0).x"),
              ElementsAre(4, 4, 0, 0, 0, 2));
}

INSTANTIATE_TEST_SUITE_P(Stages, GlSamples,
                         testing::Values(GL_VERTEX_SHADER, GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER));

}  // namespace touchstone::test::geometry_shaders_test
