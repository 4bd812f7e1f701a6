// Programs, their textures and their targets in frame files.
#include <gmock/gmock.h>

#include "core/files.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "touchstone/frame_file.hpp"
#include "touchstone/shader_compiler.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::program_file_test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view corners =
    R"("vertices": [[-1, -1, 0, 1, "#ffffff"], [9, -1, 0, 1, "#ffffff"], [-1, 9, 0, 1, "#ffffff"]])";

class ProgramFile : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_shader_compiler()) GTEST_SKIP() << "the build has no shader compiler";
    write_file(folder_ / "a.frag", std::string_view(R"(
      layout(location = 0) in float share;
      layout(location = 1) flat in int face;
      layout(location = 0) out vec4 first;
      layout(location = 2) out ivec4 third;
      layout(binding = 0) uniform Values { mat2 turn; bool doubled; };
      layout(binding = 1) uniform sampler2DArray layers;
      void main() {
        first = texture(layers, vec3(0.5, 0.5, face)) * share * turn[1][0] * (doubled ? 2 : 1);
        third = ivec4(face);
      })"));
    write_file(folder_ / "a.vert", std::string_view(R"(
      layout(location = 0) in vec2 position;
      layout(location = 1) in float tint;
      layout(location = 0) out vec4 color;
      void main() { gl_Position = vec4(position, 0, 1); color = vec4(tint); })"));
  }

  Frame load(std::string_view textures, std::string_view draws) {
    write_file(folder_ / "a.frame.json", R"({"frame": 1, "size": [4, 4], "textures": {)" +
                                             std::string(textures) + R"(}, "draws": [)" +
                                             std::string(draws) + "]}");
    return load_frame(folder_ / "a.frame.json");
  }

  Frame saved_and_loaded(const Frame& frame) {
    save_frame(frame, folder_ / "saved.frame.json");
    return load_frame(folder_ / "saved.frame.json");
  }

  std::string refusal(std::string_view textures, const std::string& draws = "") {
    return error_of([&] { load(textures, draws); });
  }

  Frame everything() {
    return load(
        R"("array": {"shape": "array", "layers": ["dark", "light"]},
           "dark": {"format": "rgba16f", "size": [1, 1], "texels": [[0, 0, 0, 0]]},
           "light": {"format": "rgba16f", "size": [1, 1], "texels": [[4, 2, 1, 0.5]]},
           "samples": {"target": "color", "samples": 4},
           "numbers": {"target": "color", "samples": 4, "format": "rgba32i"})",
        R"({"pass": {"color": "samples", "more_colors": [null, "numbers"]}},
           {"clear": {"color": [0.5, -3, 0, 1]}},
           {"program": {"file": "a.frag", "uniforms": {"turn": [[1, 2], [0.25, 4]], "doubled": true},
                        "textures": {"layers": {"texture": "array", "swizzle": "bgr1", "anisotropy": 2,
                                                "address": ["clamp", "wrap", "mirror"]}}},
            "varyings": [[0.4, 1], [0.4, 0], [0.4, -7]], )" +
            std::string(corners) + R"(}, {"pass": "main"}, {"copy": {"source": "samples"}})");
  }

  TemporaryFolder folder_;
};

TEST_F(ProgramFile, GivesAProgramItsValues) {
  EXPECT_EQ(make_software_device()->render(everything()).image.at(1, 1),
            (Rgba8{51, 102, 204, 255}));
}

TEST_F(ProgramFile, IsSavedWhole) {
  const Frame frame = everything();
  const Frame again = saved_and_loaded(frame);
  const auto device = make_software_device();
  EXPECT_TRUE(same_pixels(device->render(frame).image, device->render(again).image));
  const RenderPass& pass = again.passes()[1].pass;
  EXPECT_EQ(pass.more_colors[0], nullptr);
  EXPECT_EQ(pass.more_colors[1]->format(), TexelFormat::rgba32i);
  EXPECT_EQ(pass.color->samples(), 4);
  EXPECT_THAT(*std::get<Clear>(again.commands()[1]).value, ElementsAre(0.5, -3, 0, 1));
  const BoundProgram& before = std::get<Draw>(frame.commands()[2]).program;
  const BoundProgram& after = std::get<Draw>(again.commands()[2]).program;
  EXPECT_EQ(name_of(*after.program()), name_of(*before.program()));
  EXPECT_EQ(after.textures()[0].sampling, before.textures()[0].sampling);
}

TEST_F(ProgramFile, ReadsAttributesFromListsAndFiles) {
  write_file(folder_ / "tints.bin", std::string_view("-\x33-\x66"));
  const Frame frame =
      load("", R"({"vertex_program": "a.vert", "clip_space": "vulkan", "blend": "add",
    "vertex_count": 3, "instances": 2, "attributes": [
      {"location": 0, "values": [[-1, -1], [3, -1], [-1, 3]]},
      {"location": 1, "values": {"file": "tints.bin", "offset": 1, "count": 3}, "components": 1,
       "type": "uint8", "normalized": true, "stride": 2, "divisor": 1}]})");
  EXPECT_EQ(make_software_device()->render(saved_and_loaded(frame)).image.at(3, 3),
            (Rgba8{0x99, 0x99, 0x99, 255}));
}

TEST_F(ProgramFile, NamesThePlaceOfAMistake) {
  const auto draw = [](std::string_view keys) {
    return "{" + std::string(keys) + ", " + std::string(corners) + "}";
  };
  EXPECT_THAT(refusal("", draw(R"("program": {"file": "a.frag", "uniforms": {"trun": 1}})")),
              AllOf(HasSubstr("draws[0].program.uniforms.trun"), HasSubstr("turn, doubled")));
  EXPECT_THAT(refusal("", draw(R"("program": "a.frag", "varyings": [[1, 0.5], [1, 0], [1, 0]])")),
              HasSubstr("draws[0].varyings[0][1]"));
  EXPECT_THAT(refusal("", draw(R"("program": "a.vert")")),
              AllOf(HasSubstr("draws[0].program"), HasSubstr("a.vert:5")));
  EXPECT_THAT(refusal("", draw(R"("program": "none.frag")")), HasSubstr("none.frag"));
  EXPECT_THAT(refusal(R"("a": {"shape": "array", "layers": ["a"]})"),
              HasSubstr("textures.a.layers[0]"));
  EXPECT_THAT(refusal(R"("a": {"format": "rgba8", "size": [2, 1], "texels": [[1, 1, 1, 1]]})"),
              AllOf(HasSubstr("textures.a.texels[0]"), HasSubstr("expected 8 channels")));
  EXPECT_THAT(refusal(R"("a": {"target": "depth", "format": "rgba8"})"),
              HasSubstr("a depth format"));
}

}  // namespace touchstone::program_file_test
