// Reading glTF.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <numeric>
#include <utility>

#include "core/vector_math.hpp"
#include "model_files.hpp"
#include "scene_contents.hpp"
#include "touchstone/random.hpp"

namespace touchstone::gltf_test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

// Four positions, their coordinates, and a row of bytes that serves as indices, joints and weights.
std::string buffer() {
  const std::vector<float> numbers{0, 0, 0, 1, 0, 0, 0, 2,    0, 1,
                                   2, 0, 0, 0, 1, 0, 0, 0.5F, 1, 0.5F};
  return std::string(as_text(bytes_of(numbers))) + std::string("\0\1\2\3", 4);
}

constexpr std::string_view document = R"({"asset": {"version": "2.0"},
  "scenes": [{"nodes": [0]}], "nodes": [{"name": "quad", "mesh": 0}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}],
  "materials": [{}], "textures": [{"source": 0}, {"source": 1}],
  "images": [{"uri": "a.png"}, {"uri": "b.png"}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
    {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"},
    {"bufferView": 0, "byteOffset": 80, "componentType": 5121, "count": 4, "type": "SCALAR"}],
  "bufferViews": [{"buffer": 0, "byteLength": 84}],
  "buffers": [{"byteLength": 84, "uri": "quad.bin"}]})";

constexpr std::string_view node = R"({"name": "quad", "mesh": 0})";

using Edits = std::initializer_list<std::pair<std::string_view, std::string_view>>;

std::string edited(Edits edits) {
  std::string text(document);
  for (const auto& [from, to] : edits) text = replaced(text, from, to);
  return text;
}

std::string glb(std::string json, const std::string& binary) {
  const auto word = [](std::size_t value) {
    return std::string(as_text(bytes_of(std::array{static_cast<std::uint32_t>(value)})));
  };
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const std::string chunks =
      word(json.size()) + "JSON" + json + word(binary.size()) + std::string("BIN\0", 4) + binary;
  return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

std::string quad_glb() { return glb(edited({{R"(, "uri": "quad.bin")", ""}}), buffer()); }

Vec3 corner(const ImportedModel& model, std::size_t index, std::size_t part = 0) {
  const Part& placed = model.data.parts.at(part);
  const MeshData& data = mesh_of(model, part).data();
  return placed.mesh_orientation * data.positions[data.indices[index]] * placed.mesh_scale +
         placed.origin;
}

Vec3 front(const ImportedModel& model, std::size_t first = 0) {
  const Vec3 a = corner(model, first);
  return unit(cross(corner(model, first + 1) - a, corner(model, first + 2) - a));
}

class Gltf : public ModelFiles {
 protected:
  Gltf() {
    write("quad.bin", buffer());
    write_picture("a.png", {10, 20, 30, 40});
    write_picture("b.png", {50, 60, 70, 255});
  }
  ImportedModel import(Edits edits = {}, const ImportOptions& options = {}) {
    return import_model(write("quad.gltf", edited(edits)), options);
  }
  ImportedModel with_material(std::string_view members) {
    return import({{"[{}]", fmt::format("[{{{}}}]", members)}});
  }
  std::string error(Edits edits, const ImportOptions& options = {}) {
    return error_of([&] { import(edits, options); });
  }
};

TEST_F(Gltf, NegatesXAndYKeepsTheWindingAndComputesNormals) {
  const ImportedModel model = import();
  EXPECT_EQ(corner(model, 1), (Vec3{-1, 0, 0}));
  EXPECT_EQ(corner(model, 2), (Vec3{0, -2, 0}));
  EXPECT_EQ(front(model), (Vec3{0, 0, 1}));
  EXPECT_EQ(mesh_of(model).data().normals[0], (Vec3{0, 0, 1}));
  EXPECT_EQ(corner(import_model(write("QUAD.GLB", quad_glb())), 2), (Vec3{0, -2, 0}));
}

TEST_F(Gltf, NodesNestAndThoseThatOnlyTurnAndScaleShareAMesh) {
  const ImportedModel model = import({{node, R"(
      {"mesh": 0, "children": [1], "translation": [1, 2, 3]},
      {"children": [2], "rotation": [0, 0.70710678, 0, 0.70710678]},
      {"mesh": 0, "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 5, 0, 0, 1]}, {"mesh": 0})"}});
  ASSERT_EQ(model.data.parts.size(), 2);
  EXPECT_EQ(model.data.parts[1].parent, 0);
  EXPECT_TRUE(near(corner(model, 1, 1), {-1, -2, -4}));
  EXPECT_EQ(&mesh_of(model, 0), &mesh_of(model, 1));
}

TEST_F(Gltf, AMirroredNodeKeepsItsFacingAndADoubleSidedOneGetsABack) {
  const ImportedModel mirrored = import({{node, R"({"mesh": 0, "scale": [-1, 3, 1]})"}});
  EXPECT_EQ(front(mirrored), (Vec3{0, 0, 1}));
  EXPECT_EQ(mesh_of(mirrored).data().normals[0], (Vec3{0, 0, 1}));

  const ImportedModel both = with_material(R"("doubleSided": true)");
  EXPECT_EQ(front(both, 3), (Vec3{0, 0, -1}));
  EXPECT_EQ(mesh_of(both).data().normals.back(), (Vec3{0, 0, -1}));
}

TEST_F(Gltf, EveryModeIsDrawn) {
  constexpr std::array<std::size_t, 7> indices{4, 4, 8, 6, 3, 6, 6};
  for (std::size_t mode = 0; mode < indices.size(); ++mode) {
    const ImportedModel model = import({{R"("indices": 2)", fmt::format(R"("mode": {})", mode)}});
    EXPECT_EQ(mesh_of(model).data().indices.size(), indices.at(mode)) << mode;
    EXPECT_EQ(material_of(model).first.lit, mode >= 4) << mode;
    if (mode == 5) {
      EXPECT_EQ(front(model, 3), front(model, 0));
    }
  }
}

TEST_F(Gltf, SparseValuesMorphWeightsSkinsAndInstancesPlaceVertices) {
  const ImportedModel sparse = import({{R"("VEC3")", R"("VEC3", "sparse": {"count": 1,
      "indices": {"bufferView": 0, "byteOffset": 81, "componentType": 5121},
      "values": {"bufferView": 0, "byteOffset": 36}})"}});
  EXPECT_EQ(corner(sparse, 1), (Vec3{-1, -2, 0}));

  const ImportedModel morphed =
      import({{R"("material": 0}])", R"("targets": [{"POSITION": 0}]}], "weights": [0.5])"}});
  EXPECT_EQ(corner(morphed, 2), (Vec3{0, -3, 0}));

  const ImportedModel skinned = import(
      {{node,
        R"({"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"translation": [0, 0, 4]}], "skins": [{"joints": [1]})"},
       {R"("TEXCOORD_0": 1)", R"("JOINTS_0": 3, "WEIGHTS_0": 4)"},
       {R"("SCALAR"})", R"("SCALAR"}, {"componentType": 5121, "count": 4, "type": "VEC4"},
         {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC4"})"}});
  EXPECT_TRUE(near(corner(skinned, 1), {-1, 0, 4}));

  const ImportedModel copies = import({{node, R"({"mesh": 0, "extensions":
      {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}})"}});
  ASSERT_EQ(copies.data.parts.size(), 4);
  EXPECT_EQ(copies.data.parts[3].origin, (Vec3{-1, -2, 0}));
}

TEST_F(Gltf, ColorsAreEncodedAndAlphaFollowsTheMode) {
  const auto pass = [&](std::string_view mode) {
    return material_of(
               with_material(fmt::format(
                   R"("pbrMetallicRoughness": {{"baseColorFactor": [0.5, 0, 1, 0.25]}}, {})",
                   mode)))
        .first;
  };
  const Pass opaque = pass(R"("alphaMode": "OPAQUE")");
  EXPECT_TRUE(near(rgb(opaque.tint), {0.73536F, 0, 1}));
  EXPECT_EQ(opaque.tint.a, 1);
  EXPECT_EQ(pass(R"("alphaMode": "BLEND")").tint.a, 0.25F);
  EXPECT_EQ(pass(R"("alphaMode": "BLEND")").blend, blend::alpha);
  EXPECT_EQ(pass(R"("alphaMode": "MASK", "alphaCutoff": 0.25)").alpha_test,
            (AlphaTest{.reference = 64}));
  EXPECT_FALSE(pass(R"("extensions": {"KHR_materials_unlit": {}})").lit);

  const ImportedModel painted = import({{R"("TEXCOORD_0": 1)", R"("COLOR_0": 0)"}});
  EXPECT_TRUE(near(rgb(mesh_of(painted).data().tints[1]), {1, 0, 0}));
}

TEST_F(Gltf, TexturesKeepTheirSamplerAndTransform) {
  const ImportedModel model = import(
      {{R"({"source": 0}, {"source": 1}])", R"({"source": 0, "sampler": 0}],
         "samplers": [{"magFilter": 9728, "minFilter": 9729, "wrapS": 33071, "wrapT": 33648}])"},
       {"[{}]",
        R"([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 1, "extensions":
         {"KHR_texture_transform": {"offset": [3, 4], "rotation": 1.5707963, "scale": [2, 1], "texCoord": 0}}}}}])"}});
  const Pass& pass = material_of(model).first;
  EXPECT_EQ(pass.filter, Filter::point);
  EXPECT_EQ(pass.address, (Addressing{Address::clamp, Address::mirror}));
  EXPECT_EQ(pass.texture->levels().size(), 1);
  const Uv uv = mesh_of(model).data().vertex_uv[0][1];
  EXPECT_TRUE(near({uv.u, uv.v, 0}, {3, 2, 0}));
}

TEST_F(Gltf, EmissionIsASecondPassThatIsCutOutWithTheSurface) {
  const Material material =
      material_of(with_material(R"("alphaMode": "MASK", "emissiveFactor": [1, 0, 0],
      "emissiveTexture": {"index": 1}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}})"));
  ASSERT_TRUE(material.second);
  EXPECT_EQ(material.second->blend, blend::add);
  EXPECT_EQ(material.second->alpha_test, material.first.alpha_test);
  EXPECT_EQ(first_texel(material.second->texture), (Rgba8{50, 60, 70, 40}));
  EXPECT_EQ(material.maps.emissive, material.second->texture);
}

TEST_F(Gltf, MapsAreKeptForTheEnhancedLookAndNotReadWithoutIt) {
  const Edits maps{{"[{}]", R"([{"normalTexture": {"index": 1}, "occlusionTexture": {"index": 0},
      "pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 1}, "roughnessFactor": 0.5}}])"}};
  const ImportedModel model = import(maps);
  const MaterialMaps& kept = material_of(model).maps;
  EXPECT_TRUE(kept.normal);
  const Rgba8 packed = first_texel(kept.material);
  EXPECT_THAT((std::array{packed.r, packed.g, packed.b}), ElementsAre(10, 60, 70));
  EXPECT_EQ(kept.roughness, 0.5F);

  write("b.png", "damaged");
  EXPECT_THAT(error(maps), HasSubstr("b.png"));
  EXPECT_FALSE(material_of(import(maps, {.material_maps = false})).maps.normal);
}

TEST_F(Gltf, AHundredMaterialsKeepTheirGroupsAndShareTheirPicture) {
  std::string materials;
  std::string primitives;
  for (int i = 0; i < 100; ++i) {
    materials += fmt::format(R"({{"alphaMode": "BLEND", "pbrMetallicRoughness":
        {{"baseColorFactor": [1, 1, 1, {}], "baseColorTexture": {{"index": 0}}}}}},)",
                             i / 128.0);
    primitives +=
        fmt::format(R"({{"attributes": {{"POSITION": 0, "TEXCOORD_0": 1}}, "material": {}}},)", i);
  }
  const ImportedModel model = import({{"[{}]", "[" + materials + "{}]"},
                                      {R"("primitives": [)", R"("primitives": [)" + primitives}});
  ASSERT_EQ(mesh_of(model).groups().size(), 101);
  EXPECT_EQ(material_of(model, 99).first.tint.a, 99.0F / 128);
  EXPECT_EQ(material_of(model, 99).first.texture, material_of(model, 0).first.texture);
}

TEST_F(Gltf, AMillionTrianglesAreAllKept) {
  std::vector<Vec3> strip(1'000'002);
  for (std::size_t i = 0; i < strip.size(); ++i) {
    strip[i] = {static_cast<float>(i >> 1), static_cast<float>(i & 1), 1};
  }
  write_file(folder_ / "strip.bin", bytes_of(strip));
  const ImportedModel model =
      import({{"quad.bin", "strip.bin"},
              {"84", "12000024"},
              {"84", "12000024"},
              {R"("count": 4)", R"("count": 1000002)"},
              {R"("TEXCOORD_0": 1}, "indices": 2)", R"("NORMAL": 0}, "mode": 5)"}});
  EXPECT_EQ(model.triangles, 1'000'000);
  EXPECT_EQ(corner(model, 2'999'997), (Vec3{-499'999, -1, 1}));
}

TEST_F(Gltf, FilesAreFoundHoweverTheirNamesAreWritten) {
  for (const auto& [name, uri] : Edits{{"a b.bin", "a b.bin"},
                                       {"c d+.bin", "c%20d+.bin"},
                                       {"größe.bin", "gr%C3%b6ße.bin"},
                                       {"sub/e.bin", R"(sub\\e.bin)"},
                                       {"100%25.bin", "100%25.bin"}}) {
    write(std::string(name), buffer());
    EXPECT_EQ(corner(import({{"quad.bin", uri}}), 2), (Vec3{0, -2, 0})) << uri;
  }
}

TEST_F(Gltf, AByteOrderMarkCommentsAndWholeDecimalsChangeNothing) {
  const ImportedModel model = import({{"{", "\xEF\xBB\xBF// A quad.\r\n{"},
                                      {R"("mesh": 0)", R"("mesh": 0.0)"},
                                      {R"("count": 4)", R"("count": 4e0)"}});
  EXPECT_EQ(corner(model, 2), (Vec3{0, -2, 0}));
}

TEST_F(Gltf, MarkersAreGeometryUnlessAskedFor) {
  const Edits marked{{node, R"({"mesh": 0, "translation": [0, 0, 1], "children": [1, 2, 3]},
      {"name": "Engine_Glow:3.001", "translation": [1, 2, -4], "scale": [1, 2, 3]},
      {"name": "gun_muzzle", "mesh": 0}, {"name": "missile", "mesh": 0})"}};
  EXPECT_EQ(import(marked).data.parts.size(), 3);

  const std::vector<Part> parts = import(marked, {.markers = true}).data.parts;
  ASSERT_EQ(parts.size(), 1);
  ASSERT_EQ(parts[0].attachments.size(), 2);
  const Attachment& glow = parts[0].attachments[0];
  EXPECT_EQ(glow.id, 3);
  EXPECT_EQ(glow.place.position, (Vec3{-1, -2, -4}));
  EXPECT_EQ(glow.size, (Vec3{1, 2, -3}));
  const Attachment& muzzle = parts[0].attachments[1];
  EXPECT_EQ(muzzle.kind, AttachmentKind::muzzle);
  EXPECT_EQ(muzzle.id, 1);
  EXPECT_EQ(muzzle.place.position, (Vec3{-0.5F, -1, 0}));
  EXPECT_THAT(error({{R"("quad")", R"("light:x")"}}, {.markers = true}),
              HasSubstr(R"(id, found "x")"));
}

TEST_F(Gltf, EachFaultIsRefusedByItsFileAndCause) {
  struct Fault {
    std::string_view from;
    std::string_view to;
    std::string_view cause;
  };
  for (const Fault& fault : std::vector<Fault>{
           {R"("count": 4)", R"("count": 8)", "accessors[0]: reaches past its buffer view"},
           {R"("count": 4)", R"("count": 2)", "index 2 is past its 2 vertices"},
           {R"("byteLength": 84})", R"("byteLength": 85})",
            "bufferViews[0]: reaches past its buffer"},
           {R"("byteLength": 84,)", R"("byteLength": 99,)", "buffers[0]: truncated"},
           {R"("mesh": 0)", R"("mesh": 0, "children": [0])", "cycle"},
           {R"("mesh": 0)", R"("children": [1]}, {"children": [2]}, {"children": [1])", "cycle"},
           {R"("mesh": 0)", R"("mesh": 1)", "meshes[1] does not exist"},
           {R"("mesh": 0)", R"("mesh": "0")", "nodes[0].mesh: expected"},
           {R"("mesh": 0)", R"("mesh": 0, "scale": [1, 2])", "nodes[0].scale: expected"},
           {R"(, "mesh": 0)", "", "nothing to draw"},
           {R"("attributes")", R"("attribute")", "attributes"},
           {"2.0", "1.0", "glTF version 2"},
           {"quad.bin", "lost.bin", "lost.bin"},
           {"quad.bin", ".", "buffers[0].uri"}}) {
    const std::string message = error({{fault.from, fault.to}});
    EXPECT_THAT(message, StartsWith((folder_ / "quad.gltf").string()));
    EXPECT_THAT(message, HasSubstr(fault.cause));
  }
  EXPECT_THAT(error({}, {.textures = {.limits = {.triangles = 0}}}),
              HasSubstr("limit `triangles`"));
}

TEST_F(Gltf, EveryWayToUseLittleDataManyTimesIsHeldToTheLimit) {
  const auto repeated = [](int count, std::string_view text) {
    std::string all;
    for (int i = 0; i < count; ++i) all += fmt::format(fmt::runtime(text), i);
    return all;
  };
  // The mesh is an accessor of 3000 zeros, and the buffer ends in indices for sparse values.
  std::vector<std::uint16_t> ascending(30'000);
  std::iota(ascending.begin(), ascending.end(), 0);
  write("quad.bin", buffer() + std::string(as_text(bytes_of(ascending))));
  const std::string base = edited(
      {{R"("scenes": [{"nodes": [0]}], )", ""},
       {"84}", "60084}"},
       {"84,", "60084,"},
       {R"("SCALAR"})", R"("SCALAR"}, {"componentType": 5126, "count": 3000, "type": "VEC3"})"},
       {R"({"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2)", R"({"POSITION": 3})"}});
  const auto refusal = [&](const std::string& text) {
    return error_of([&] {
      import_model(write("many.gltf", text), {.textures = {.limits = {.model_bytes = 4'000'000}}});
    });
  };
  const auto before = [&](std::string_view place, const std::string& added) {
    return replaced(base, place, added + std::string(place));
  };
  const auto with_sparse = [&](int count) {
    const std::string accessors = repeated(count, R"({{"componentType": 5121, "count": 60000,
        "type": "VEC3", "sparse": {{"count": 20000, "values": {{"bufferView": 0}},
        "indices": {{"bufferView": 0, "byteOffset": 84, "componentType": 5123}}}}}},)");
    return replaced(before(R"({"bufferView")", accessors), R"({"attributes")",
                    repeated(count, R"({{"attributes": {{"POSITION": {}}}, "indices": 102}},)") +
                        R"({"attributes")");
  };
  EXPECT_EQ(refusal(before(node, repeated(20, R"({{"mesh": 0, "scale": [2, 2, 2]}},)"))),
            "(no error)");
  for (const std::string& text :
       {before(node, repeated(20, R"({{"mesh": 0, "scale": [2, 2, {}]}},)")),
        replaced(before(node, repeated(20, R"({{"mesh": 0, "weights": [{}]}},)")),
                 R"("material": 0)", R"("targets": [{"POSITION": 3}])"),
        before(node, repeated(100, R"({{"mesh": 0}},)")), before(node, repeated(10'000, "{{}},")),
        before(R"({"attributes")", repeated(20, R"({{"attributes": {{"POSITION": 3}}}},)")),
        replaced(base, "[{}]", "[" + repeated(2000, "{{}},") + "{}]"),
        replaced(base, R"("material": 0}])",
                 fmt::format(R"("targets": [{}{{}}]}}], "weights": [{}0])",
                             repeated(100, R"({{"POSITION": 3}},)"), repeated(100, "1,"))),
        replaced(replaced(replaced(base, "3000", "9000"), R"("POSITION": 3)", R"("POSITION": 0)"),
                 R"("mesh": 0)",
                 R"("mesh": 0, "extensions":
                    {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 3}}})"),
        with_sparse(100)}) {
    EXPECT_THAT(refusal(text), HasSubstr("limit `model_bytes`")) << text.substr(0, 200);
  }
}

TEST_F(Gltf, APrimitiveWithoutPositionsIsLeftOut) {
  const Edits before{{R"({"attributes")", R"({"attributes": {"TEXCOORD_0": 1}}, {"attributes")"}};
  EXPECT_EQ(import(before).triangles, 1);
  EXPECT_THAT(error({{R"("POSITION": 0, )", ""}}), HasSubstr("to draw"));
}

TEST_F(Gltf, AnExtensionThatCannotBeShownIsOneWarningWhereverItIsNamed) {
  const ImportedModel model =
      import({{R"("scenes")",
               R"("extensionsUsed": ["KHR_lights_punctual", "KHR_materials_unlit", "ACME_fur"],
          "extensionsRequired": ["ACME_fur"], "scenes")"},
              {"[{}]", R"([{"extensions": {"KHR_materials_ior": {}}}])"}});
  EXPECT_EQ(model.triangles, 1);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("KHR_lights_punctual is not supported"),
                                          HasSubstr("ACME_fur"), HasSubstr("KHR_materials_ior")));
}

TEST_F(Gltf, MeshesOfAnotherSceneAreAWarning) {
  const ImportedModel model =
      import({{R"([{"nodes": [0]}])", R"([{"nodes": [0]}, {"nodes": [1]}])"},
              {R"("mesh": 0})", R"("mesh": 0}, {"mesh": 0})"}});
  EXPECT_EQ(model.triangles, 1);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("2 scenes, and only the default one")));
}

TEST_F(Gltf, HarmlessOdditiesChangeNothing) {
  for (const auto& [from, to] :
       Edits{{R"("mesh": 0)", R"("mesh": 7, "mesh": 0)"},
             {R"("mesh": 0)", R"("mesh": 0, "skin": -1, "camera": "front", "extensions": [])"},
             {R"("mesh": 0})", R"("children": [1, 1]}, {"mesh": 0})"},
             {R"("material": 0)", R"("material": -1)"},
             {"[{}]", R"([{"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1]}}, "unused"])"},
             {R"("SCALAR"})", R"("SCALAR"}, {"count": "unused"})"},
             {R"("quad.bin"})", R"("QUAD.BIN"}, {"uri": "unused.bin"})"},
             {R"([{"nodes": [0]}])", R"([], "scene": 0)"}}) {
    const ImportedModel model = import({{from, to}});
    EXPECT_EQ(corner(model, 2), (Vec3{0, -2, 0})) << to;
    EXPECT_EQ(model.triangles, 1) << to;
    EXPECT_THAT(model.warnings, ElementsAre()) << to;
  }
}

TEST_F(Gltf, AnLfsPointerIsNamedAsOne) {
  constexpr std::string_view pointer = "version https://git-lfs.github.com/spec/v1\nsize 84\n";
  for (const char* name : {"ship.glb", "ship.obj"}) {
    EXPECT_THAT(error_of([&] { import_model(write(name, pointer)); }),
                HasSubstr("Git LFS pointer"));
  }
  write("quad.bin", pointer);
  EXPECT_THAT(error({}), HasSubstr("quad.bin: expected the file's contents, found a Git LFS"));
}

TEST_F(Gltf, TheEmbeddedPicturesOfTwoFilesAreCachedApart) {
  const std::string picture = contents_of(folder_ / "a.png");
  const std::string json = edited(
      {{R"(, "uri": "quad.bin")", ""},
       {R"("byteLength": 84}])",
        fmt::format(R"("byteLength": 84}}, {{"buffer": 0, "byteOffset": 84, "byteLength": {}}}])",
                    picture.size())},
       {R"([{"byteLength": 84)", fmt::format(R"([{{"byteLength": {})", 84 + picture.size())},
       {R"({"uri": "a.png"})", R"({"bufferView": 1})"},
       {"[{}]", R"([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])"}});
  for (const char* name : {"one.glb", "two.glb"}) {
    import_model(write(name, glb(json, buffer() + picture)),
                 {.textures = {.compress = true, .cache_folder = folder_ / "cache"}});
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_ / "cache"), {}), 2);
}

TEST_F(Gltf, AGlbCutShortAnywhereIsCalledTruncated) {
  const std::string whole = quad_glb();
  for (std::size_t size = 4; size < whole.size(); size += 13) {
    EXPECT_THAT(error_of([&] { import_model(write("cut.glb", whole.substr(0, size))); }),
                HasSubstr("truncated"));
  }
}

TEST_F(Gltf, RandomDamageGivesAModelOrAnErrorThatNamesTheFile) {
  Random random;
  int loaded = 0;
  for (int run = 0; run < 300; ++run) {
    std::string bytes = quad_glb();
    const std::size_t at = bytes.find_first_of("0123456789", random.next() % (bytes.size() - 100));
    bytes[at] = static_cast<char>('0' + random.next() % 10);
    bytes[bytes.size() - 1 - random.next() % 84] = static_cast<char>(random.next());
    const std::filesystem::path file = write("damaged.glb", bytes);
    const std::string message = error_of([&] { loaded += load_model(file) ? 1 : 0; });
    if (message != "(no error)") {
      EXPECT_THAT(message, StartsWith(file.string()));
    }
  }
  EXPECT_GT(loaded, 0);
}

}  // namespace touchstone::gltf_test
