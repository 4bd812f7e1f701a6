// Multisampling, filtering, magnifiers and the frame's share of the output.
#include <gmock/gmock.h>

#include <functional>

#include "in_a_look.hpp"

namespace touchstone::filtering_test {

using Filters = InALook;

constexpr LookSettings crisp{.filtering = Filtering::crisp};

Image picture_of(Size size, const std::function<Rgba8(int x, int y)>& texel) {
  Image picture(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) picture.at(x, y) = texel(x, y);
  }
  return picture;
}

// A 4x4 frame whose pixel (0, 0) lies at `first`, in texels from the center of texel (0, 0).
Draw enlarged(const Image& picture, Magnifier magnifier, Uv first, Uv step = {0.125F, 0.125F}) {
  const Draw frame = whole({4, 4}, opaque_white,
                           {.texture = Texture::create(picture),
                            .address = {Address::clamp},
                            .color_mask = {.a = true}});
  return enhanced(changed(frame,
                          [&](Vertex& vertex) {
                            vertex.u = (first.u + 0.5F + step.u * vertex.x) /
                                       static_cast<float>(picture.width());
                            vertex.v = (first.v + 0.5F + step.v * vertex.y) /
                                       static_cast<float>(picture.height());
                          }),
                  {.magnifier = magnifier});
}

Image upright_edge() {
  return picture_of({4, 4}, [](int x, int /*y*/) { return gray(x >= 2 ? 204 : 51); });
}

TEST_F(Filters, CubicsWeighFourTexels) {
  const auto at_a_quarter = [&](Magnifier magnifier) {
    return draw({4, 4}, {enlarged(upright_edge(), magnifier, {1.25F, 1})}, {crisp}).at(0, 0);
  };
  EXPECT_TRUE(is_near(at_a_quarter(Magnifier::catmull_rom), 0.32188));
  EXPECT_TRUE(is_near(at_a_quarter(Magnifier::b_spline), 0.39062));
}

TEST_F(Filters, CubicsWorkDownAsTheyDoAcross) {
  const Image level_edge = picture_of({4, 4}, [](int, int y) { return gray(y >= 2 ? 204 : 51); });
  const auto at_a_quarter = [&](Magnifier magnifier) {
    return draw({4, 4}, {enlarged(level_edge, magnifier, {1.5F, 1.25F})}, {crisp}).at(0, 0);
  };
  EXPECT_TRUE(is_near(at_a_quarter(Magnifier::catmull_rom), 0.32188));
  EXPECT_TRUE(is_near(at_a_quarter(Magnifier::b_spline), 0.39062));
}

TEST_F(Filters, EdgeAdaptiveFollowsTheEdge) {
  const auto at = [&](const Image& picture, Uv place) {
    return draw({4, 4}, {enlarged(picture, Magnifier::edge_adaptive, place)}, {crisp}).at(0, 0);
  };
  const Image slant = picture_of({4, 4}, [](int x, int y) { return gray(x + y >= 3 ? 204 : 51); });
  EXPECT_TRUE(is_near(at(upright_edge(), {1.25F, 1.5F}), 0.29207));
  EXPECT_TRUE(is_near(at(slant, {1.25F, 1.25F}), 0.52402));
}

TEST_F(Filters, GlyphCoverageSqueezesAStepIntoOnePixel) {
  const Image glyph = picture_of({4, 4}, [](int x, int) { return gray(x >= 2 ? 255 : 0); });
  for (const bool linear_light : {false, true}) {
    for (const auto& [f, coverage] :
         {std::pair(0.2F, 0.), {0.4F, 0.25}, {0.6F, 0.75}, {0.8F, 1.}}) {
      const Draw letter = enlarged(glyph, Magnifier::glyph_coverage, {1 + f, 1}, {0.4F, 0.1F});
      const Rgba8 found = draw({4, 4}, {OverlayMark{}, letter},
                               {{.filtering = Filtering::crisp, .linear_light = linear_light}})
                              .at(0, 0);
      EXPECT_NEAR(found.a, 255 * coverage, 1) << f;
      EXPECT_TRUE(is_near(found, 1));
    }
  }
}

TEST_F(Filters, OnlyCrispMagnifiesAndPointFilteringIsKept) {
  Draw edge = enlarged(upright_edge(), Magnifier::b_spline, {1.25F, 1});
  EXPECT_TRUE(is_near(draw({4, 4}, {edge}, {{.filtering = Filtering::trilinear}}).at(0, 0), 0.35));
  edge.state.filter = Filter::point;
  EXPECT_EQ(draw({4, 4}, {edge}, {crisp}).at(0, 0), gray(51));
}

// Level 0 is black, level 1 is 100, and the rest are 200.
Draw shrunk(Uv texels_per_pixel) {
  std::vector<Image> levels;
  for (int side = 64; side > 0; side /= 2) {
    levels.emplace_back(Size{side, side},
                        gray(std::min(100 * static_cast<int>(levels.size()), 200)));
  }
  return changed(whole({4, 4}, opaque_white, {Texture::from_levels(levels)}), [&](Vertex& vertex) {
    vertex.u = 0.25F + vertex.x * texels_per_pixel.u / 64;
    vertex.v = 0.25F + vertex.y * texels_per_pixel.v / 64;
  });
}

TEST_F(Filters, TrilinearBlendsLevels) {
  const Draw between = shrunk({2.6F, 2.6F});
  EXPECT_EQ(pixel({between}), gray(100));
  EXPECT_TRUE(is_near(pixel({between}, {{.filtering = Filtering::trilinear}}), 138 / 255.));
}

TEST_F(Filters, AnisotropyKeepsTheFinerLevelAtASlant) {
  const Draw slanted = shrunk({1, 8});
  EXPECT_EQ(pixel({slanted}), gray(200));
  EXPECT_LT(pixel({slanted}, {{.filtering = Filtering::trilinear}}).r, 50);
}

// Column 0 of 16 is white. A pixel that spans n texels of a row takes 1 / n of it.
TEST_F(Filters, AnisotropyAveragesThePixelsLongerSide) {
  const Image stripe = picture_of({16, 16}, [](int x, int) { return gray(x == 0 ? 255 : 0); });
  for (const float texels : {2.F, 4.F, 5.F, 10.F, 16.F}) {
    const Draw squeezed =
        changed(whole({4, 4}, opaque_white, {Texture::create(stripe)}), [&](Vertex& vertex) {
          vertex.u = (0.5F + (vertex.x - 1) * texels) / 16;
          vertex.v = vertex.y / 16;
        });
    EXPECT_TRUE(is_near(pixel({squeezed}, {{.filtering = Filtering::trilinear}}), 1 / texels))
        << texels;
  }
}

TEST_F(Filters, ALookKeepsFiltersOfTheirOwnAndBorders) {
  const State bordered{
      .texture = solid(gray(200)), .address = {Address::border}, .border = gray(60)};
  const Draw outside = changed(whole({4, 4}, opaque_white, bordered), [](Vertex& v) { v.u += 20; });
  const State biased{
      .texture = Texture::from_levels({Image({2, 2}, gray(10)), Image({1, 1}, gray(90))}),
      .filter = {.level_bias = 4}};
  const LookSettings look{
      .filtering = Filtering::crisp, .linear_light = true, .half_float_frame = true};
  EXPECT_EQ(pixel({outside}, {look}), gray(60));
  EXPECT_EQ(pixel({whole({4, 4}, opaque_white, biased)}, {look}), gray(90));
}

TEST_F(Filters, MultisamplingAveragesTheSamplesOfAnEdge) {
  const Draw half = quad(-0.5F, -0.5F, 1, 3.5F, 0xFFC8C8C8, {.depth_write = true}, 0.25F);
  const Rendering drawn = device->render(with_look(frame_of({4, 4}, {half}), {.samples = 8}));
  EXPECT_EQ(drawn.image.at(0, 1), gray(200));
  EXPECT_TRUE(is_near(drawn.image.at(1, 1), 100 / 255.));
  EXPECT_EQ(drawn.image.at(2, 1), gray(0));
  EXPECT_EQ(drawn.depth.at(0, 1), 0.25F);
  EXPECT_EQ(drawn.depth.at(2, 1), 0);
  for (const int samples : {2, 4}) EXPECT_TRUE(is_near(pixel({half}, {{samples}}), 100 / 255.));
}

TEST_F(Filters, TheOverlayHasOneSample) {
  EXPECT_EQ(pixel({OverlayMark{}, quad(-0.5F, -0.5F, 1, 3.5F)}, {{.samples = 4}}), gray(0));
}

TEST_F(Filters, TheSceneIsEnlargedFromItsShareAndTheOverlayIsNot) {
  const Size size{16, 8};
  const Draw top = whole(size, gray(200), {.scissor = Rect{0, 0, 16, 4}});
  const Draw dot = quad(11.5F, 5.5F, 12.5F, 6.5F);
  const Image image =
      draw(size, {top, quad(3.5F, -0.5F, 15.5F, 7.5F, 0xFF000000), OverlayMark{}, dot},
           {{.frame_share = 0.5F}});
  ASSERT_EQ(image.size(), size);
  int at = 2;
  for (const int level : {200, 150, 50, 0}) {
    EXPECT_TRUE(is_near(image.at(at, 0), level / 255.)) << at;
    EXPECT_TRUE(is_near(image.at(0, at), level / 255.)) << at;
    ++at;
  }
  EXPECT_EQ(image.at(12, 6), opaque_white);
  EXPECT_EQ(image.at(13, 6), opaque_black);
}

}  // namespace touchstone::filtering_test
