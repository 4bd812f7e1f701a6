// Reading OBJ, and triangulating its faces.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <utility>

#include "core/vector_math.hpp"
#include "obj_files.hpp"
#include "scene_contents.hpp"
#include "touchstone/random.hpp"

namespace touchstone::obj_test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(Obj, NegatesXAndYAndTurnsVOver) {
  write_picture("a.png", opaque_white);
  const ImportedModel model = with_material("map_Kd a.png");
  const MeshData& data = mesh_of(model).data();
  EXPECT_EQ(data.positions[data.indices[1]], (Vec3{-1, 0, 0}));
  EXPECT_EQ(data.positions[data.indices[2]], (Vec3{0, -2, 0}));
  EXPECT_EQ(data.normals[0], (Vec3{0, 0, 1}));
  EXPECT_EQ(data.vertex_uv[0][0].u, 0.25F);
  EXPECT_EQ(data.vertex_uv[0][0].v, 0.875F);
  EXPECT_EQ(material_of(model).first.tint, (Color{1, 1, 1, 1}));
}

TEST_F(Obj, AModelFarFromTheOriginKeepsItsDetail) {
  const ImportedModel model =
      import("v 500000 4000000 8\nv 500000.01 4000000 8\nv 500000 4000000.02 8\nf 1 2 3\n");
  EXPECT_EQ(model.data.parts[0].origin, (Vec3{-500000, -4000000, 8}));
  const MeshData& data = mesh_of(model).data();
  EXPECT_TRUE(near(data.positions[data.indices[1]] * 100, {-1, 0, 0}));
  EXPECT_TRUE(near(data.positions[data.indices[2]] * 100, {0, -2, 0}));
}

TEST_F(Obj, APicturesOptionsMayLeaveNumbersOut) {
  write_picture("1 a.png", opaque_white);
  const ImportedModel model = with_material("map_Kd -o 0.5 -s 2 4 -bm 1 -clamp on 1 a.png");
  EXPECT_EQ(first_texel(material_of(model).first.texture), opaque_white);
  EXPECT_EQ(material_of(model).first.address.v, Address::clamp);
  EXPECT_EQ(mesh_of(model).data().vertex_uv[0][0].u, 1);
  EXPECT_EQ(mesh_of(model).data().vertex_uv[0][0].v, 0.5F);
}

TEST_F(Obj, OnlyASurfaceThatIsNotClosedAndOutwardGetsBacks) {
  EXPECT_EQ(mesh_of(import(tetrahedron)).polygon_count(), 4);
  EXPECT_EQ(mesh_of(import(replaced(tetrahedron, "f 2 3 4\n", ""))).polygon_count(), 6);
  EXPECT_EQ(mesh_of(import(replaced(tetrahedron, "v 0 0 3", "v 0 0 -3"))).polygon_count(), 8);
}

TEST_F(Obj, FacesAreFlatUnlessInASmoothingGroup) {
  EXPECT_EQ(mesh_of(import(tetrahedron)).vertex_count(), 12);
  const ImportedModel smooth = import("s 1\n" + tetrahedron);
  EXPECT_EQ(mesh_of(smooth).vertex_count(), 4);
  EXPECT_TRUE(near(mesh_of(smooth).data().normals[0], unit({1, 1, -1})));
}

TEST_F(Obj, AConcaveFaceOfAnyLengthIsCoveredExactlyOnce) {
  Random random;
  for (const int count : {4, 5, 9, 40, 300}) {
    std::string text;
    std::string face = "f";
    std::vector<Vec2> outline;
    for (int i = 0; i < count; ++i) {
      const double angle = 2 * std::numbers::pi * i / count;
      const double radius = 0.1 + random.fraction();
      outline.push_back({static_cast<float>(radius * std::cos(angle)),
                         static_cast<float>(radius * std::sin(angle))});
      text += fmt::format("v {} {} 0\n", outline.back().x, outline.back().y);
      face += fmt::format(" {}", i + 1);
    }
    float expected = 0;
    for (int i = 0; i < count; ++i) expected += cross(outline[i], outline[(i + 1) % count]);

    const ImportedModel model = import(text + face);
    const MeshData& data = mesh_of(model).data();
    ASSERT_EQ(data.indices.size(), 2 * 3 * (count - 2));
    float covered = 0;
    for (int i = 0; i < 3 * (count - 2); i += 3) {
      const Vec3 a = data.positions[data.indices[i]];
      covered += length(
          cross(data.positions[data.indices[i + 1]] - a, data.positions[data.indices[i + 2]] - a));
    }
    EXPECT_NEAR(covered, expected, 1e-4) << count;
  }
}

TEST_F(Obj, ObjectsLinesPointsAndBareVerticesAreAllKept) {
  const ImportedModel model =
      import(corners + "g wire\nl 1 2 -1\ng dots\np 1 2\ng face\nf 1 2 3\n");
  ASSERT_EQ(model.data.parts.size(), 3);
  EXPECT_EQ(model.data.parts[0].name, "wire");
  EXPECT_THAT(mesh_of(model, 0).data().indices, ElementsAre(0, 1, 1, 2));
  EXPECT_EQ(mesh_of(model, 1).data().polygons[0].kind, PolygonKind::points);

  const ImportedModel cloud = import("v 0 0 0 255 51 0\nv 1 1 1\n");
  EXPECT_EQ(mesh_of(cloud).vertex_count(), 2);
  EXPECT_EQ(mesh_of(cloud).data().tints[0], (Color{1, 0.2F, 0, 1}));
  EXPECT_EQ(mesh_of(cloud).data().tints[1], (Color{1, 1, 1, 1}));
  EXPECT_THAT(import(tetrahedron + "surf 0 1 0 1 1 2 3 4\n").warnings,
              ElementsAre(HasSubstr("line 9: statements like \"surf\"")));
}

TEST_F(Obj, AMaterialGivesColorGlassAndGlow) {
  const Material material = material_of(with_material("Kd 0.5 0.25 1 # blue\nd 0.5\nKe 0.125\n"));
  EXPECT_EQ(material.first.tint, (Color{0.5F, 0.25F, 1, 0.5F}));
  EXPECT_EQ(material.first.blend, blend::alpha);
  ASSERT_TRUE(material.second);
  EXPECT_EQ(rgb(material.second->tint), (Vec3{0.125F, 0.125F, 0.125F}));
}

TEST_F(Obj, AnOpacityPictureAndTheMapsBesideAPictureAreUsed) {
  write_picture("hull.png", {1, 2, 3, 255});
  write_picture("holes.png", {99, 99, 99, 255});
  write_picture("hull_normal.png", {128, 128, 255, 255});
  write_picture("hull_orm.png", {200, 100, 50, 255});
  const Material material = material_of(with_material("map_Kd hull.png\nmap_d holes.png\n"));
  EXPECT_EQ(first_texel(material.first.texture), (Rgba8{1, 2, 3, 99}));
  EXPECT_TRUE(material.maps.normal);
  EXPECT_EQ(first_texel(material.maps.material).g, 100);
  EXPECT_EQ(material.maps.metalness, 1);
}

TEST_F(Obj, ALibrarysKeywordsMayHaveAnyCase) {
  write_picture("a.png", {1, 2, 3, 255});
  const Pass pass = material_of(with_material("kd 0.5 0.25 1\nMap_KD a.png\n")).first;
  EXPECT_EQ(pass.tint, (Color{0.5F, 0.25F, 1, 1}));
  EXPECT_EQ(first_texel(pass.texture), (Rgba8{1, 2, 3, 255}));
}

TEST_F(Obj, NoExporterMeansAnInvisibleMaterial) {
  EXPECT_EQ(material_of(with_material("Tr 1.000000\n")).first.blend, blend::off);
  EXPECT_EQ(material_of(with_material("Tr 0.75\n")).first.tint.a, 0.25F);
  write_picture("leaf.png", {1, 2, 3, 4});
  EXPECT_EQ(material_of(with_material("d 0\nmap_Kd leaf.png\nmap_d leaf.png\n")).first.tint.a, 1);
}

TEST_F(Obj, ACornerMayKeepTheSlashesOfIndicesThatItLacks) {
  const MeshData data = mesh_of(import(corners + "vt 0 0\nf 1// 2/1/ 4/\n")).data();
  EXPECT_EQ(data.positions[data.indices[2]], (Vec3{0, 0, 3}));
}

TEST_F(Obj, PicturesThatArePairedInManyWaysAreHeldToTheLimit) {
  std::string library;
  std::string text = "mtllib pairs.mtl\nvt 0 0\n" + corners;
  for (int i = 0; i < 16; ++i) {
    write_picture(fmt::format("{}.png", i / 2), opaque_white);
    library += fmt::format("newmtl {}\nmap_Kd {}.png\nmap_d {}.png\n", i, i / 4, 4 + i % 4);
    text += fmt::format("usemtl {}\nf 1/1 2/1 3/1\n", i);
  }
  write("pairs.mtl", library);
  const auto refusal = [&](std::uint64_t bytes) {
    return error_of([&] { import(text, {.textures = {.limits = {.texel_bytes = bytes } }}); });
  };
  EXPECT_THAT(refusal(1000), HasSubstr("`texel_bytes`"));
  EXPECT_EQ(refusal(2000), "(no error)");
}

TEST_F(Obj, MaterialsAndFacesAreHeldToTheLimitOnMemory) {
  std::string materials;
  std::string faces;
  for (int i = 0; i < 1000; ++i) {
    materials += fmt::format("usemtl {}\n", i);
    faces += "f 1 2 3\n";
  }
  for (const std::string& text : {materials, faces}) {
    EXPECT_THAT(error_of([&] {
                  import(tetrahedron + text, {.textures = {.limits = {.model_bytes = 10'000 } }});
                }),
                HasSubstr("limit `model_bytes`"));
  }
}

TEST_F(Obj, NamesAndTextAreTakenAsPeopleSaveThem) {
  write_picture("my maps/größe 1.png", {1, 2, 3, 255});
  write("my lib.mtl",
        "\xEF\xBB\xBFnewmtl Material #25\r\n\tmap_Kd -s 2 2 1 my maps\\größe 1.png \r\n");
  const ImportedModel model =
      import_model(write("A B.OBJ",
                         "\xEF\xBB\xBFv 0 0 0 # origin\r\nv\t+1.0e0 0 0\rv 0 \\\r\n 2. 0\r\nmtllib "
                         "C:\\Users\\me\\my lib.mtl\r\n"
                         "usemtl Material #25 \r\nf 1 2 3 # only face"));
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_EQ(mesh_of(model).data().positions[2], (Vec3{0, -2, 0}));
  EXPECT_EQ(first_texel(material_of(model).first.texture), (Rgba8{1, 2, 3, 255}));
}

TEST_F(Obj, AnEmissionThatIsNotANumberIsLeftOutWithAWarning) {
  const ImportedModel model = with_material("Ke -1.#IND 0 0");
  EXPECT_FALSE(material_of(model).second);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("line 2: \"Ke -1.#IND\"")));
}

TEST_F(Obj, AMissingLibraryWarnsButAMissingPictureIsAnError) {
  EXPECT_THAT(import("mtllib lost.mtl\nusemtl a\n" + tetrahedron).warnings,
              ElementsAre(HasSubstr("lost.mtl")));
  EXPECT_THAT(import("usemtl a\n" + tetrahedron).warnings,
              ElementsAre(HasSubstr("material \"a\"")));
  EXPECT_THAT(error_of([&] { with_material("map_Kd lost.png"); }),
              HasSubstr("material \"paint\": its picture " + (folder_ / "lost.png").string()));
}

TEST_F(Obj, EachFaultIsRefusedByItsLine) {
  for (const auto& [last, cause] : std::vector<std::pair<std::string, std::string>>{
           {"v 1 2\nf 1 2 5", "expected a finite number, found the line's end"},
           {"v 1,5 2 3\nf 1 2 5", "expected a finite number, found \"1,5\""},
           {"v 1e39 0 0\np 5", "expected a finite number"},
           {"v 0 0 1.#INF\np 5", "expected a finite number"},
           {"f 1 2 3x", "expected the indices"},
           {"f 1 2 3/1/1/1", "expected the indices"},
           {"f 1 2 99999999999", "expected the indices"},
           {"f 1 2 3/-2", "expected the indices"},
           {"f 1 2 /3", "expected the indices"},
           {"f 1 2 0", "expected the indices"},
           {"f 1 2 -5", "expected the indices"},
           {"f 1 2 5", "vertex 5 does not exist"},
           {"f 1 2 3//2\nvn 0 0 1", "normal 2 does not exist"}}) {
    EXPECT_THAT(error_of([&, &last = last] { import(corners + last); }),
                HasSubstr("model.obj: line 5: " + cause));
  }
  EXPECT_THAT(error_of([&] { import("# empty\n"); }), HasSubstr("nothing to draw"));
  EXPECT_THAT(error_of([&] {
                import(tetrahedron, {.textures = {.limits = {.triangles = 3 } }});
              }),
              HasSubstr("limit `triangles`"));
}

TEST_F(Obj, MarkersBecomeAttachments) {
  const ImportedModel model =
      import("o hull\n" + tetrahedron + "o light:2\nf 1 2 3\n", {.markers = true});
  ASSERT_EQ(model.data.parts.size(), 1);
  const Attachment& light = model.data.parts[0].attachments.at(0);
  EXPECT_EQ(light.id, 2);
  EXPECT_EQ(light.size, (Vec3{0.5F, 1, 0}));
  EXPECT_EQ(light.range, 0);
}

}  // namespace touchstone::obj_test
