// Geometry programs.
#include <gmock/gmock.h>

#include <bit>

#include "core/primitives.hpp"
#include "geometry/shaded_primitives.hpp"
#include "support/pixels.hpp"
#include "touchstone/shader_compiler.hpp"

namespace touchstone::geometry::geometry_stage_test {

using testing::ElementsAre;
using testing::HasSubstr;

class GeometryPrograms : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_shader_compiler()) GTEST_SKIP() << "the build has no shader compiler";
    draw_.vertex = compiled(ShaderStage::vertex, R"(layout(location = 0) out float number;
      void main() { number = gl_VertexIndex; gl_Position = vec4(number / 8, 0, 0, 1); })");
    draw_.fragment = compiled(ShaderStage::fragment, R"(layout(location = 0) flat in float given;
      layout(location = 0) out vec4 color; void main() { color = vec4(given); })");
  }

  static BoundProgram compiled(ShaderStage stage, const std::string& text) {
    return BoundProgram(program_from_glsl({"a", text}, stage, ""));
  }

  void use(const std::string& takes, const std::string& gives, const std::string& statements) {
    draw_.geometry = compiled(ShaderStage::geometry, "layout(" + takes + ") in; layout(" + gives +
                                                         R"(, max_vertices = 7) out;
        layout(location = 0) in float number[]; layout(location = 0) out float given;
        void emit(float value) { given = value; gl_Position = gl_in[0].gl_Position; EmitVertex(); }
        void main() {)" + statements + "}");
  }

  [[nodiscard]] Draw built() const {
    return std::get<Draw>(FrameBuilder({16, 16}).draw(draw_, {}).finish().commands()[0]);
  }

  // What each corner was emitted with.
  [[nodiscard]] std::vector<float> emitted() const {
    const ShadedPrimitives shaded = shade_primitives(draw_, 1000);
    const auto& ports = shaded.program->interface.outputs;
    const auto port = std::ranges::find(ports, "given", &program::Port::name) - ports.begin();
    std::vector<float> values;
    for (const std::uint32_t index : shaded.indices)
      values.push_back(std::bit_cast<float>(shaded.outputs[port][index]));
    return values;
  }

  ProgramDraw draw_;
};

TEST_F(GeometryPrograms, EmitStripsThatKeepTheirWindingAndProvokingVertex) {
  use("points", "triangle_strip",
      "for (int i = 0; i < 4; ++i) emit(i); EndPrimitive(); emit(7); emit(8);");
  draw_.primitive = Primitive::points;
  draw_.vertex_count = 1;
  EXPECT_THAT(emitted(), ElementsAre(0, 1, 2, 1, 3, 2));
  draw_.state.shading = Shading::flat_last;
  EXPECT_THAT(emitted(), ElementsAre(0, 1, 2, 2, 1, 3));
  const Draw draw = built();
  ASSERT_EQ(primitive_count(draw), 2U);
  EXPECT_EQ(draw.varyings[(*draw.indices)[3]], 3);
}

TEST_F(GeometryPrograms, EmitAsManyAsEachPrimitiveAsksUpToTheirMost) {
  use("lines", "points", "for (float i = 0; i < number[1]; ++i) emit(10 * gl_PrimitiveIDIn + i);");
  draw_.primitive = Primitive::lines;
  draw_.indices = {{5, 2, 5, 0, 5, 9}};
  EXPECT_THAT(emitted(), ElementsAre(0, 1, 20, 21, 22, 23, 24, 25, 26));
  EXPECT_EQ(built().vertices[0].x, 12);  // A point's left side, at 5/8 of the way from the middle.
}

TEST_F(GeometryPrograms, HaveRoomOnlyForWhatTheyCanEmit) {
  use("points", "points", "if (number[0] > 0) emit(1); if (number[0] > 1) emit(2); emit(3);");
  EXPECT_EQ(draw_.geometry.program()->interface.geometry.most_vertices, 3U);
  draw_.primitive = Primitive::points;
  draw_.vertex_count = 3;
  EXPECT_THAT(emitted(), ElementsAre(3, 1, 3, 1, 2, 3));
  use("points", "points", "if (false) emit(1);");
  EXPECT_THAT(emitted(), ElementsAre());
}

TEST_F(GeometryPrograms, TakeAdjacentVerticesAndChooseALayer) {
  use("triangles_adjacency", "line_strip",
      "gl_Layer = gl_PrimitiveIDIn; emit(number[1]); gl_Layer = gl_PrimitiveIDIn; "
      "emit(number[5]);");
  draw_.vertex_count = 14;
  EXPECT_THAT(emitted(), ElementsAre(1, 5, 7, 11));
  draw_.layer = 1;
  EXPECT_THAT(emitted(), ElementsAre(7, 11));
  draw_.primitive = Primitive::strip;
  EXPECT_THAT(error_of([&] { std::ignore = built(); }), HasSubstr("it takes 6 vertices at a time"));
}

TEST_F(GeometryPrograms, AreNotNeededForAFragmentToKnowItsPrimitive) {
  draw_.fragment = compiled(ShaderStage::fragment, R"(layout(location = 0) out vec4 color;
      void main() { color = vec4(gl_PrimitiveID); })");
  draw_.primitive = Primitive::lines;
  draw_.indices = {{0, 1, 20, 21, 1, 2}};  // The second is out of view.
  const auto ids = [&] {
    const Draw draw = built();
    std::vector<int> all;
    for (const auto index : *draw.indices) all.push_back(std::bit_cast<int>(draw.varyings[index]));
    return all;
  };
  EXPECT_THAT(ids(), ElementsAre(0, 0, 2, 2));
  draw_.primitive_ids = {7, 8, 9};
  EXPECT_THAT(ids(), ElementsAre(7, 7, 9, 9));
  draw_.primitive_ids = {7, 8};
  EXPECT_THAT(error_of(ids), HasSubstr("primitive_ids: expected one for each of the 3"));
}

TEST_F(GeometryPrograms, AreHeldToTheFramesLimit) {
  use("points", "triangle_strip", "for (int i = 0; i < 7; ++i) emit(i);");
  draw_.primitive = Primitive::points;
  draw_.vertex_count = 500;
  EXPECT_THAT(error_of([&] { std::ignore = emitted(); }), HasSubstr("the limit `triangles`"));
}

}  // namespace touchstone::geometry::geometry_stage_test
