// Geometry that Draco and meshoptimizer have compressed, against what they were given.
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <gmock/gmock.h>
#include <meshoptimizer.h>

#include <array>

#include "model/gltf_document.hpp"
#include "model/placing.hpp"
#include "model/scene_contents.hpp"
#include "touchstone/shapes.hpp"

namespace touchstone::compressed_test {

using testing::HasSubstr;

Vec3 half_turned(Vec3 v) { return {-v.x, -v.y, v.z}; }

// Its positions are its normals, and point every way.
class Compressed : public GltfDocument {
 protected:
  void expect_the_sphere(float margin) {
    const ImportedModel model = import_model(save());
    const MeshData& data = mesh_of(model).data();
    EXPECT_EQ(model.triangles, sphere_.indices.size() / 3);
    for (std::size_t i = 0; i < data.positions.size(); ++i) {
      const auto is_it = [&](Vec3 given) {
        return length(given - half_turned(data.positions[i])) < margin;
      };
      ASSERT_TRUE(std::ranges::any_of(sphere_.positions, is_it)) << i;
      ASSERT_TRUE(near(data.normals[i], data.positions[i], 2 * margin)) << i;
    }
    for (std::size_t i = 0; i < data.indices.size(); i += 3) {
      const auto corner = [&](int k) { return data.positions[data.indices[i + k]]; };
      ASSERT_GT(dot(cross(corner(1) - corner(0), corner(2) - corner(0)), corner(0)), -margin) << i;
    }
  }

  void add_primitive(const std::string& members) {
    sections_["meshes"] = {R"({"primitives": [{)" + members + "}]}"};
  }

  std::vector<std::uint8_t> draco_sphere(int bits, draco::MeshEncoderMethod method) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(static_cast<int>(sphere_.indices.size() / 3));
    using Attribute = draco::GeometryAttribute;
    const int color = builder.AddAttribute(Attribute::COLOR, 3, draco::DT_UINT8);
    const std::array vectors{builder.AddAttribute(Attribute::POSITION, 3, draco::DT_FLOAT32),
                             builder.AddAttribute(Attribute::NORMAL, 3, draco::DT_FLOAT32)};
    const std::array<std::uint8_t, 3> orange{255, 51, 0};
    for (draco::FaceIndex face(0); 3 * face.value() < sphere_.indices.size(); ++face) {
      const auto at = [&](int k) {
        return &sphere_.positions[sphere_.indices[3 * face.value() + k]];
      };
      for (const int id : vectors) builder.SetAttributeValuesForFace(id, face, at(0), at(1), at(2));
      builder.SetPerFaceAttributeValueForFace(color, face, orange.data());
    }
    const auto mesh = builder.Finalize();
    for (int i = 0; i < 3; ++i) mesh->attribute(i)->set_unique_id(7 - i);
    draco::Encoder encoder;
    encoder.SetEncodingMethod(method);
    if (bits != 0) encoder.SetAttributeQuantization(Attribute::POSITION, bits);
    if (bits != 0) encoder.SetAttributeQuantization(Attribute::NORMAL, bits);
    draco::EncoderBuffer buffer;
    EXPECT_TRUE(encoder.EncodeMeshToBuffer(*mesh, &buffer).ok());
    return {buffer.data(), buffer.data() + buffer.size()};
  }

  // Writers often state counts from before compression, so these are wrong on purpose.
  void add_draco(std::span<const std::uint8_t> bytes) {
    const auto vectors = add("accessors", R"({"componentType": 5126, "count": 3, "type": "VEC3"})");
    add_primitive(fmt::format(
        R"("attributes": {{"POSITION": {0}, "NORMAL": {0}, "COLOR_0": {1}}}, "extensions":
        {{"KHR_draco_mesh_compression": {{"bufferView": {2},
          "attributes": {{"COLOR_0": 7, "POSITION": 6, "NORMAL": 5}}}}}})",
        vectors,
        add("accessors",
            R"({"componentType": 5121, "normalized": true, "count": 3, "type": "VEC3"})"),
        add("bufferViews", "{" + store(bytes) + "}")));
  }

  // An accessor, of the `type` given, for a view of compressed bytes.
  std::size_t add_meshopt(std::span<const std::uint8_t> bytes, std::size_t count,
                          std::size_t stride, std::string_view members, std::string_view type) {
    const std::size_t view =
        add("bufferViews",
            fmt::format(R"({{"buffer": 1, "byteLength": {0}, "byteStride": {1}, "extensions":
            {{"EXT_meshopt_compression": {{{2}, "count": {3}, "byteStride": {1}, {4}}}}}}})",
                        count * stride, stride, store(bytes), count, members));
    return add("accessors",
               fmt::format(R"({{"bufferView": {}, "count": {}, {}}})", view, count, type));
  }

  // `filter` is the library's encoder, which is given `numbers`.
  template <typename Filter>
  std::size_t add_filtered(Filter filter, std::string_view name, const void* numbers,
                           std::size_t count, std::size_t stride, int bits, std::string_view type) {
    std::vector<std::uint8_t> filtered(count * stride);
    filter(filtered.data(), count, stride, bits, static_cast<const float*>(numbers));
    std::vector<std::uint8_t> bytes(meshopt_encodeVertexBufferBound(count, stride));
    bytes.resize(
        meshopt_encodeVertexBuffer(bytes.data(), bytes.size(), filtered.data(), count, stride));
    return add_meshopt(bytes, count, stride,
                       fmt::format(R"("mode": "ATTRIBUTES", "filter": "{}")", name), type);
  }

  void add_meshopt_sphere(std::size_t normal_bytes, bool as_triangles) {
    const std::size_t count = sphere_.positions.size();
    std::vector<float> normals;
    for (const Vec3 v : sphere_.positions) normals.insert(normals.end(), {v.x, v.y, v.z, 0});
    std::vector<std::uint8_t> indices(16 * sphere_.indices.size());
    using Encode = std::size_t (*)(unsigned char*, std::size_t, const unsigned*, std::size_t);
    const Encode encode =
        as_triangles ? Encode{meshopt_encodeIndexBuffer} : Encode{meshopt_encodeIndexSequence};
    indices.resize(
        encode(indices.data(), indices.size(), sphere_.indices.data(), sphere_.indices.size()));
    add_primitive(fmt::format(
        R"("attributes": {{"POSITION": {}, "NORMAL": {}}}, "indices": {})",
        add_filtered(meshopt_encodeFilterExp, "EXPONENTIAL", sphere_.positions.data(), count, 12,
                     16, R"("componentType": 5126, "type": "VEC3")"),
        add_filtered(meshopt_encodeFilterOct, "OCTAHEDRAL", normals.data(), count, normal_bytes,
                     normal_bytes == 4 ? 8 : 12,
                     fmt::format(R"("componentType": {}, "normalized": true, "type": "VEC3")",
                                 normal_bytes == 4 ? 5120 : 5122)),
        add_meshopt(indices, sphere_.indices.size(), 2,
                    as_triangles ? R"("mode": "TRIANGLES")" : R"("mode": "INDICES")",
                    R"("componentType": 5123, "type": "SCALAR")")));
  }

  void SetUp() override {
    add("nodes", R"({"mesh": 0})");
    add("buffers", R"({"byteLength": 1000000})");
  }

  MeshData sphere_ = shapes::sphere(1, {10, 7});
};

TEST_F(Compressed, DracoGivesItsMeshBackByEachMethodQuantizedOrNot) {
  for (const auto method : {draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING}) {
    for (const int bits : {0, 12}) {
      SCOPED_TRACE(fmt::format("method {}, {} bits", static_cast<int>(method), bits));
      add_draco(draco_sphere(bits, method));
      expect_the_sphere(bits == 0 ? 1e-6F : 1e-3F);
      EXPECT_TRUE(near(rgb(mesh_of(import_model(save())).data().tints.at(5)), {1, 0.48453F, 0}));
    }
  }
}

TEST_F(Compressed, MeshoptGivesItsMeshBackInEachModeAndFilter) {
  add_meshopt_sphere(4, true);
  expect_the_sphere(1e-2F);
  add_meshopt_sphere(8, false);
  expect_the_sphere(1e-3F);
}

TEST_F(Compressed, MeshoptGivesRotationsBackWhicheverComponentIsTheGreatest) {
  add_meshopt_sphere(4, true);
  const std::vector<float> rotations{0.8F, -0.4F, 0.2F, 0.4F,  0.2F, -0.8F, 0.4F,  0.4F,
                                     0.4F, 0.2F,  0.8F, -0.4F, 0.4F, 0.4F,  -0.2F, 0.8F};
  const auto turned_by = [&](std::size_t accessor) {
    sections_["nodes"] = {fmt::format(R"({{"mesh": 0, "extensions":
        {{"EXT_mesh_gpu_instancing": {{"attributes": {{"ROTATION": {}}}}}}}}})",
                                      accessor)};
    return import_model(save()).data.parts;
  };
  const std::vector<Part> plain = turned_by(floats(4, rotations));
  const std::vector<Part> packed =
      turned_by(add_filtered(meshopt_encodeFilterQuat, "QUATERNION", rotations.data(), 4, 8, 12,
                             R"("componentType": 5122, "normalized": true, "type": "VEC4")"));
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_TRUE(near(packed.at(i).mesh_orientation.x, plain.at(i).mesh_orientation.x, 2e-3F)) << i;
    EXPECT_TRUE(near(packed.at(i).mesh_orientation.y, plain.at(i).mesh_orientation.y, 2e-3F)) << i;
  }
}

// packed/ holds one torus, with vertex colors and a WebP checker, as gltfpack 1.3 (`-cc` and `-cz`,
// with `-vpf -vc 12`) and glTF Transform 4.5 (`draco`) compress it. scripts/same-bytes draws them.
#if TOUCHSTONE_PICTURE_MODULES
ImportedModel packed(const std::string& name) {
  return import_model("tests/mesh_codecs/packed/" + name + ".glb");
}

TEST(Packed, MeshoptsSecondVersionGivesWhatItsFirstDoes) {
  const ImportedModel older = packed("meshopt-0");
  const ImportedModel newer = packed("meshopt-1");
  const MeshData& expected = mesh_of(older).data();
  const MeshData& found = mesh_of(newer).data();
  EXPECT_EQ(found.positions, expected.positions);
  EXPECT_EQ(found.normals, expected.normals);
  EXPECT_EQ(found.indices, expected.indices);
  ASSERT_EQ(found.tints.size(), 25 * 13);
  for (std::size_t i = 0; i < found.tints.size(); ++i) {
    ASSERT_TRUE(near(rgb(found.tints[i]), rgb(expected.tints[i]), 0.01F)) << i;
    ASSERT_NEAR(found.tints[i].a, expected.tints[i].a, 0.001) << i;
  }
}

TEST(Packed, EachHasItsTorusAndItsWebpPicture) {
  for (const char* name : {"meshopt-0", "meshopt-1", "draco"}) {
    const ImportedModel model = packed(name);
    EXPECT_THAT(model.warnings, testing::IsEmpty());
    EXPECT_EQ(model.triangles, 2 * 24 * 12);
    EXPECT_EQ(first_texel(material_of(model).first.texture), (Rgba8{90, 160, 220, 255}));
    for (const Vec3 v : mesh_of(model).data().positions) {
      ASSERT_NEAR(std::hypot(std::hypot(v.x, v.z) - 1, v.y), 0.4, 0.001) << name;
    }
  }
}
#endif

TEST_F(Compressed, MeshoptsSecondVersionIsRefusedIfItIsCutShortOrTooLong) {
  // Three points whose planes are all zero, so that each is the one in the tail.
  std::vector<std::uint8_t> bytes{0xA1, 0xAA, 0xAA, 0xAA};
  bytes.resize(4 + 24);
  std::ranges::copy(bytes_of(std::vector<float>{1, 2, 3}), bytes.end() - 15);
  const auto points_of = [&](std::size_t length) {
    std::vector<std::uint8_t> given = bytes;
    given.resize(length);
    add_primitive(fmt::format(R"("mode": 0, "attributes": {{"POSITION": {}}})",
                              add_meshopt(given, 3, 12, R"("mode": "ATTRIBUTES")",
                                          R"("componentType": 5126, "type": "VEC3")")));
    return mesh_of(import_model(save())).data().positions;
  };
  EXPECT_EQ(points_of(bytes.size()), std::vector(3, Vec3{-1, -2, 3}));
  for (const std::size_t length : {1, 24, 27, 29}) {
    EXPECT_THAT(error_of([&] { points_of(length); }), HasSubstr("damaged")) << length;
  }
}

TEST_F(Compressed, DamagedDataIsRefusedAtItsPlace) {
  std::vector<std::uint8_t> bytes = draco_sphere(12, draco::MESH_EDGEBREAKER_ENCODING);
  bytes.resize(bytes.size() / 2);
  add_draco(bytes);
  const auto refusal = [&] { return error_of([&] { import_model(save()); }); };
  EXPECT_THAT(refusal(),
              HasSubstr("primitives[0].extensions.KHR_draco_mesh_compression: the Draco"));

  for (const auto& [stride, cause] :
       {std::pair(12, "damaged"), {14, "cannot hold 3 elements of 14"}}) {
    add_primitive(fmt::format(R"("attributes": {{"POSITION": {}}})",
                              add_meshopt(bytes, 3, stride, R"("mode": "ATTRIBUTES")",
                                          R"("componentType": 5126, "type": "VEC3")")));
    EXPECT_THAT(refusal(),
                testing::AllOf(HasSubstr("EXT_meshopt_compression: "), HasSubstr(cause)));
  }
}

}  // namespace touchstone::compressed_test
