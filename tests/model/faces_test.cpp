// Building meshes from face records.
#include "touchstone/faces.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "scene_contents.hpp"
#include "support/pixels.hpp"

namespace touchstone::faces_test {

using testing::ElementsAre;
using testing::HasSubstr;

TextureRef any_texture() { return Texture::create(Image({1, 1})); }

FaceLevel square(std::vector<Face> faces) {
  return {.positions = {{0, 0, 5}, {0, 1, 5}, {1, 1, 5}, {1, 0, 5}},
          .faces = std::move(faces),
          .materials = {{any_texture(), any_texture()}, {any_texture()}}};
}

MeshRef build(const FaceLevel& level, FaceOptions options = {}) {
  return build_levels({&level, 1}, options).front().mesh;
}

std::vector<Face> fan(double degrees_apart) {
  const double angle = degrees_apart * std::numbers::pi / 180;
  const Vec3 tilted{static_cast<float>(std::sin(angle)), 0, static_cast<float>(-std::cos(angle))};
  return {{.vertices = {0, 1, 2},
           .normal = {0, 0, -1},
           .bias = 30,
           .flags = {.two_sided = true},
           .encoding = FaceEncoding::fan,
           .remaining = 1},
          {.vertices = {0, 2, 3}, .normal = tilted, .encoding = FaceEncoding::fan}};
}

TEST(Faces, AFanWithinTwoDegreesBecomesOnePolygonWithAThirdOfTheBias) {
  const MeshRef mesh = build(square(fan(2)));
  ASSERT_EQ(mesh->polygon_count(), 1);
  EXPECT_THAT(mesh->data().indices, ElementsAre(0, 1, 2, 3));
  const Polygon& quad = mesh->data().polygons[0];
  EXPECT_EQ(quad.count, 4);
  EXPECT_EQ(quad.kind, PolygonKind::plain);
  EXPECT_EQ(quad.bias, 10);
  EXPECT_TRUE(quad.flags.two_sided);
}

TEST(Faces, AFanThreeDegreesApartStaysTriangles) {
  const MeshRef mesh = build(square(fan(3)));
  ASSERT_EQ(mesh->polygon_count(), 2);
  EXPECT_EQ(mesh->data().polygons[0].continues, 1);
  EXPECT_EQ(mesh->data().polygons[1].kind, PolygonKind::fan);
}

TEST(Faces, AFanMergesOnlyFromItsStartAndWithAllItsFollowers) {
  std::vector<Face> cut_short = fan(0);
  cut_short[0].remaining = 2;
  EXPECT_EQ(build(square(cut_short))->polygon_count(), 2);

  std::vector<Face> in_the_middle = fan(0);
  in_the_middle.insert(in_the_middle.begin(), Face{.vertices = {0, 1, 2}, .remaining = 1});
  EXPECT_EQ(build(square(in_the_middle))->polygon_count(), 3);
}

TEST(Faces, AWireDrawsItsClearEdgesAndChargesOneMorePolygon) {
  const MeshRef mesh =
      build(square({{.vertices = {0, 1, 2}, .mode = FaceMode::wire, .edge_mask = 2}}));
  EXPECT_EQ(mesh->polygon_count(), 3);
  ASSERT_EQ(mesh->groups()[0].polygons, 2);
  const MeshData& data = mesh->data();
  const auto ends = [&](int line) {
    const std::uint32_t first = data.polygons[line].first;
    return std::array{data.indices[first], data.indices[first + 1]};
  };
  EXPECT_THAT(ends(0), ElementsAre(0, 1));
  EXPECT_THAT(ends(1), ElementsAre(2, 0));
  EXPECT_EQ(data.polygons[1].plane->normal, (Vec3{0, 0, -1}));
  EXPECT_EQ(data.polygons[1].plane->distance, -5);
}

TEST(Faces, AGroupStartsAtEachChangeOfModeSubModeOrMaterial) {
  const Face face{.vertices = {0, 1, 2}, .mode = FaceMode::unlit};
  std::vector<Face> faces(6, face);
  faces[2].sub_mode = 1;
  faces[4].material = 1;
  faces[5] = {.vertices = {0, 1, 2}, .material = 1};
  std::vector<std::size_t> sizes;
  const MeshRef mesh = build(square(faces));
  for (const Group& group : mesh->groups()) sizes.push_back(group.polygons);
  EXPECT_THAT(sizes, ElementsAre(2, 1, 1, 1, 1));
}

TEST(Faces, EachModeHasItsPass) {
  constexpr std::string_view textured = "---TTTTTT-T-";
  constexpr std::string_view lit = "LLL---LLL-L-";
  constexpr std::string_view blends = "--+-+a--+-+-";
  for (std::uint8_t mode = 0; mode < 12; ++mode) {
    SCOPED_TRACE(int{mode});
    const MeshRef mesh = build(square({{.vertices = {0, 1, 2}, .mode = FaceMode{mode}}}));
    const Material& material = mesh->groups()[0].material;
    EXPECT_EQ(material.first.texture != nullptr, textured[mode] == 'T');
    EXPECT_EQ(material.first.lit, lit[mode] == 'L');
    EXPECT_EQ(material.first.blend == blend::add, blends[mode] == '+');
    EXPECT_EQ(material.first.blend == blend::alpha, blends[mode] == 'a');
    EXPECT_EQ(material.second.has_value(), mode == 7);
  }
}

TEST(Faces, LightMapsNeedTheirPartsFlagAndTheOptionGatesHighlightsToo) {
  const FaceLevel level =
      square({{.vertices = {0, 1, 2}, .mode = FaceMode::light_mapped},
              {.vertices = {0, 2, 3}, .mode = FaceMode::highlighted, .sub_mode = 10}});
  const MeshRef both = build(level, {.light_mapped = true});
  const Pass light_map = both->groups()[0].material.second.value();
  EXPECT_EQ(light_map.texture, level.materials[0].light_map);
  EXPECT_FALSE(light_map.lit);
  EXPECT_EQ(light_map.blend, blend::add);
  const Pass highlight = both->groups()[1].material.second.value();
  EXPECT_EQ(highlight.texture, highlight_texture(2));
  EXPECT_EQ(highlight.uv, UvSource::generated);
  EXPECT_TRUE(highlight.lit);
  EXPECT_EQ(highlight.blend, blend::add);

  const MeshRef unflagged = build(level);
  EXPECT_FALSE(unflagged->groups()[0].material.second);
  EXPECT_TRUE(unflagged->groups()[1].material.second);

  const MeshRef neither = build(level, {.light_maps = false, .light_mapped = true});
  for (const Group& group : neither->groups()) EXPECT_FALSE(group.material.second);
}

TEST(Faces, AVertexMorphsToItsCounterpartOrStays) {
  std::vector<FaceLevel> levels(2, square({{.vertices = {0, 1, 2}}}));
  levels[0].counterparts = {std::nullopt, 3};
  levels[1].positions[3] = {7, 8, 9};
  const std::vector<Level> built = build_levels(levels, {.morph = true});
  EXPECT_THAT(built[0].mesh->data().morph_positions,
              ElementsAre(Vec3{0, 0, 5}, Vec3{7, 8, 9}, Vec3{1, 1, 5}, Vec3{1, 0, 5}));
  EXPECT_TRUE(built[1].mesh->data().morph_positions.empty());

  levels[0].counterparts = {4};
  EXPECT_THAT(error_of([&] { build_levels(levels, {.morph = true}); }),
              HasSubstr("counterparts[0]"));
}

TEST(Faces, ABadIndexOrAMissingTextureIsNamed) {
  const auto error = [](const Face& face) {
    return error_of([&] {
      build(square({{.vertices = {0, 1, 2}}, face}), {.light_mapped = true});
    });
  };
  EXPECT_EQ(error({.vertices = {0, 1, 4}}),
            "levels[0]: faces[1]: expected one of 4 vertices, found vertex 4");
  EXPECT_THAT(error({.material = 2, .mode = FaceMode::unlit}), HasSubstr("found material 2"));
  EXPECT_THAT(error({.material = 1, .mode = FaceMode::light_mapped}), HasSubstr("no light map"));
}

}  // namespace touchstone::faces_test
