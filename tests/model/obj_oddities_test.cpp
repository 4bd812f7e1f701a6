// OBJ and MTL files as exporters really write them, and large ones.
#include <gmock/gmock.h>

#include "obj_files.hpp"
#include "touchstone/model_view.hpp"

namespace touchstone::obj_oddities_test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(Obj, AValueThatNothingUsesMayBeAnything) {
  EXPECT_THAT(import("vn nan nan nan\nvt -1.#IND00 0\nvn\n" + tetrahedron).warnings, IsEmpty());
  const ImportedModel model = import("v 0 0 3.1+e2\n" + corners + "f 2 3 -1\n");
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("line 1: expected a finite number")));
  EXPECT_EQ(mesh_of(model).data().positions[2], (Vec3{0, 0, 3}));
}

TEST_F(Obj, ACornerDoesWithoutANormalOrCoordinatesThatAreNoUse) {
  for (const auto& [text, warnings] : std::vector<std::pair<std::string, std::size_t>>{
           {"vn nan 0 0\nvt inf 0\nf 1/1/1 2/1/1 3/1/1", 2},
           {"f 1/1/1 2/2/2 3/3/3", 2},
           {"f 1/0/0 2/-1/-1 3//", 0}}) {
    const ImportedModel model = import(corners + text);
    EXPECT_EQ(mesh_of(model).data().normals[1], (Vec3{0, 0, 1})) << text;
    EXPECT_EQ(model.warnings.size(), warnings) << text;
  }
}

TEST_F(Obj, AnElementWithTooFewCornersIsLeftOut) {
  const ImportedModel model = import(tetrahedron + "f 1 2\nf\nl 3\n");
  EXPECT_EQ(mesh_of(model).polygon_count(), 4);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("line 9: elements with too few corners")));
}

TEST_F(Obj, FacesOfTwoSmoothingGroupsShareNoNormal) {
  const ImportedModel model =
      import(corners + "s 1\nf 1 3 2\ns 2\nf 1 2 4\nf 1 4 3\ns 1\nf 2 3 4\n");
  EXPECT_EQ(mesh_of(model).vertex_count(), 8);
  EXPECT_EQ(mesh_of(model).data().normals[0], (Vec3{0, 0, -1}));
}

TEST_F(Obj, LinesAreCountedAndJoinedAcrossTheBlocksInWhichAFileIsRead) {
  constexpr std::size_t block = 256 << 10;
  const std::string rest = "\r\nv 0 0 0\r\nv 1 \\\r\n0 0\r\nv 0 1 0\r\nf 1 2 3\r\nf 1 2 4";
  for (std::size_t length = block - rest.size(); length <= block; ++length) {
    EXPECT_THAT(error_of([&] { import(std::string(length, '#') + rest); }),
                HasSubstr("line 7: vertex 4 does not exist; the file has 3"));
  }
  EXPECT_EQ(import(corners + "f 1" + std::string(3 * block, ' ') + "2 3").triangles, 1);
}

TEST_F(Obj, WhatAMaterialCannotShowIsNamedOnce) {
  write_picture("a.png", {1, 2, 3, 255});
  for (const auto& [statement, named] : std::vector<std::pair<std::string, std::string>>{
           {"Kd spectral sun.rfl", "Kd spectral"},
           {"Ke xyz 1 1 1", "Ke xyz"},
           {"d -halo 0.5", "d -halo"},
           {"Ns nan", "Ns nan"},
           {"Tf 1 0 0", "Tf"},
           {"Pc 0.5", "Pc"},
           {"map_Ks lost.png\nmap_Ks lost.png", "map_Ks"},
           {"refl -type sphere lost.png", "refl"},
           {"map_Kd -mm 0.2 0.5 a.png", "map_Kd -mm"},
           {"map_Kd -novel 1 2 a.png", "map_Kd -novel"}}) {
    EXPECT_THAT(with_material(statement).warnings,
                ElementsAre(HasSubstr("model.mtl: line 2: \"" + named + "\" cannot be shown")));
  }
  EXPECT_THAT(with_material("Ka 1 1 1\nKs .5 .5 .5\nNi 1.45\nillum 2\nTf 1 1 1\nPc 0\nPcr 0.03\n"
                            "map_Ke\nmap_d .\nmap_Kd -blendu on -mm 0 1 -texres 512 a.png\n"
                            "newmtl unused\nKd what\nmap_Ks lost.png\n")
                  .warnings,
              IsEmpty());
  EXPECT_THAT(error_of([&] { with_material("Kd 0,5 0,5 0,5"); }),
              HasSubstr("model.mtl: line 2: expected a finite number, found \"0,5\""));
}

TEST_F(Obj, APicturesOptionsMayFollowItsName) {
  write_picture("a - b.png", {1, 2, 3, 255});
  const ImportedModel model = with_material("map_Kd A - B.PNG -s 2 4 -clamp on");
  EXPECT_EQ(first_texel(material_of(model).first.texture), (Rgba8{1, 2, 3, 255}));
  EXPECT_EQ(material_of(model).first.address.u, Address::clamp);
  EXPECT_EQ(mesh_of(model).data().vertex_uv[0][0].u, 0.5F);
}

TEST_F(Obj, ALibraryThatWasRenamedWithItsModelIsFound) {
  write("model.mtl", "newmtl paint\nKd 1 0 0\n");
  const ImportedModel model = import("mtllib old.mtl\nusemtl paint\n" + tetrahedron);
  EXPECT_EQ(material_of(model).first.tint, (Color{1, 0, 0, 1}));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("model.mtl is read instead")));
  write("model.mtl", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n");
  EXPECT_THAT(error_of([&] { import("mtllib model.mtl\n" + tetrahedron); }), HasSubstr("LFS"));
}

TEST_F(Obj, AnOpacityMapGivesItsAlphaOrElseItsBrightnessAndNeverErasesAModel) {
  write_picture("leaf.png", {0, 200, 0, 99});
  write_picture("veil.png", {0, 0, 0, 70});
  write_picture("green.png", {0, 90, 0, 255});
  write_picture("black.png", opaque_black);
  const auto alpha_with = [&](const std::string& statements) {
    return first_texel(material_of(with_material(statements)).first.texture).a;
  };
  EXPECT_EQ(alpha_with("map_Kd leaf.png\nmap_d ./leaf.png"), 99);
  EXPECT_EQ(alpha_with("map_Kd green.png\nmap_d veil.png"), 70);
  EXPECT_EQ(alpha_with("map_Kd black.png\nmap_d green.png"), 90);
  EXPECT_EQ(alpha_with("map_Kd green.png\nmap_d ./green.png"), 255);
  EXPECT_EQ(alpha_with("map_Kd green.png\nmap_d black.png"), 255);
  EXPECT_THAT(with_material("map_Kd green.png\nmap_d black.png").warnings,
              ElementsAre(HasSubstr("would erase")));
  const ImportedModel unmapped = import("mtllib model.mtl\nusemtl paint\n" + tetrahedron);
  EXPECT_EQ(material_of(unmapped).first.blend, blend::off);
  EXPECT_THAT(unmapped.warnings, ElementsAre(HasSubstr("no texture coordinates")));
}

TEST_F(Obj, ABumpMapHoldsNormalsOrHeights) {
  const auto normal_with = [&](const std::string& statement, int at) {
    const TextureRef map = material_of(with_material(statement)).maps.normal;
    return map ? map->levels().front().at(at, at) : Rgba8{};
  };
  write_picture("normals.png", {150, 110, 250, 255});
  EXPECT_EQ(normal_with("map_Bump -bm 1.000000 normals.png", 0),
            normal_with("norm normals.png", 0));
  EXPECT_NEAR(normal_with("bump normals.png", 0).r, 150, 1);
  EXPECT_EQ(normal_with("bump normals.png -bm 0", 0), Rgba8{});

  // It rises by 51/255 of a texel's width from one texel to the next, to the right and down.
  Image heights({100, 3}, opaque_black);
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 3; ++x) {
      const auto level = static_cast<std::uint8_t>(51 * (x + y));
      heights.at(x, y) = {level, level, level, 255};
    }
  }
  save_png(folder_ / "heights.png", heights);
  const Rgba8 normal = normal_with("map_bump heights.png", 1);  // (-0.2, 0.2, 1) / 1.039.
  EXPECT_NEAR(normal.r, 103, 1);
  EXPECT_NEAR(normal.g, 152, 1);
  EXPECT_NEAR(normal_with("map_bump -bm 2 heights.png", 1).r, 83, 2);  // -0.4 / 1.149.
}

TEST_F(Obj, ALeanModelHoldsNoBacksAndGivesTheSamePicture) {
  // The bowl turns its back on the usual view, which only its backs keep.
  const std::string bowl = corners + "f 1 3 2\nf 1 2 4\nf 1 4 3\nl 2 3 4\n";
  const auto picture = [](const ImportedModel& model) {
    Scene scene = studio_view(Model::create(model.data), {64, 64});
    return picture_of({to_frame(scene, {64, 64})});
  };
  const ImportedModel stored = import(bowl, {.lean_from = 6});
  const ImportedModel lean = import(bowl, {.lean_from = 5});
  EXPECT_EQ(mesh_of(stored).polygon_count(), 7);
  EXPECT_EQ(mesh_of(lean).polygon_count(), 4);
  EXPECT_TRUE(same_pixels(picture(stored), picture(lean)));
}

}  // namespace touchstone::obj_oddities_test
