// Interface blocks: their lengths, their layouts, and what stages must agree on.
#include "linked.hpp"

namespace touchstone::glsl::blocks_test {

using testing::ElementsAre;
using testing::HasSubstr;

LinkedStage stage_of(ShaderStage stage, std::vector<std::string> sources) {
  for (std::string& source : sources) {
    if (stage == ShaderStage::geometry) {
      source.insert(0, "layout(points) in; layout(points, max_vertices = 1) out;");
    }
    source.insert(0, "#version 150\n");
  }
  return linked(sources, stage);
}

std::string geometry_verdict(const std::string& vertex, const std::string& geometry) {
  return error_of([&] {
    const LinkedStage first = stage_of(ShaderStage::vertex, {vertex});
    const LinkedStage second = stage_of(ShaderStage::geometry, {geometry});
    check_uniforms(first, second);
    check_varyings(first, second);
  });
}

TEST(GlslBlock, AMemberWithoutALengthIsAsLongAsAllShadersNeed) {
  const LinkedStage stage = stage_of(
      ShaderStage::vertex,
      {"out B { float a[], b[], c[]; } v; void f(); void main() { v.a[2] = v.b[0] = 1; f(); }",
       "out B { float a[], b[], c[5]; } v; void f() { v.a[1] = v.b[3] = 2; }"});
  const Type& block = stage.find("out B")->type;
  EXPECT_THAT((std::array{block.part(0).length, block.part(1).length, block.part(2).length}),
              ElementsAre(3, 4, 5));
  Wiring wiring;
  add_words(wiring.outputs, "out B", 0, block.scalars());
  valid_program(stage, wiring);
}

TEST(GlslBlock, AMemberWithoutALengthIsOnlyIndexedByConstants) {
  const auto with = [](const std::string& statement) {
    return error_of([&] {
      stage_of(ShaderStage::geometry,
               {"in B { float a[]; } v[]; uniform int i; void main() {" + statement + "}"});
    });
  };
  EXPECT_EQ(with("v[i].a[9]; gl_in[i].gl_ClipDistance[7];"), no_error);
  EXPECT_THAT(with("v[0].a[i];"), HasSubstr("needs a constant index"));
  EXPECT_THAT(with("v[0] == v[0];"), HasSubstr("can only be indexed"));
  EXPECT_THAT(with("gl_in[0].gl_ClipDistance.length();"), HasSubstr("length()"));
  EXPECT_THAT(with("gl_in[0].gl_ClipDistance[8];"), HasSubstr("from 0 to 7"));
  EXPECT_THAT(error_of([] {
                stage_of(ShaderStage::vertex, {"out B { float a[]; }; void main() { a[2] = 1; }",
                                               "out B { float a[2]; };"});
              }),
              HasSubstr("is used with the index 2"));
}

TEST(GlslBlock, StagesAgreeOnLengthsAndOnHowMatricesLie) {
  const std::string vertex = "out B { float a[]; }; void main() { a[1] = 1; }";
  const auto reading = [](const std::string& index) {
    return "in B { float a[]; } v[]; void main() { gl_PointSize = v[0].a[" + index + "]; }";
  };
  EXPECT_EQ(geometry_verdict(vertex, reading("1")), no_error);
  EXPECT_THAT(geometry_verdict(vertex, reading("2")), HasSubstr("declared in two ways"));

  const auto lying = [](const std::string& way) {
    return "struct S { mat2 m; }; layout(" + way + ") uniform U { S s; }; void main() {}";
  };
  EXPECT_EQ(geometry_verdict(lying("row_major"), lying("row_major")), no_error);
  EXPECT_THAT(geometry_verdict(lying("row_major"), lying("column_major")),
              HasSubstr("declared in two ways"));
}

TEST(GlslBlock, PerVertexIsDeclaredAlikeWhereverItIsUsed) {
  const std::string out = "out gl_PerVertex { vec4 gl_Position; };";
  const std::string writes = "void main() { gl_Position = vec4(1); }";
  const std::string copies = "void main() { gl_Position = gl_in[0].gl_Position; }";
  EXPECT_EQ(geometry_verdict(out + writes, writes), no_error);
  EXPECT_EQ(
      geometry_verdict(out + writes, "in gl_PerVertex { vec4 gl_Position; } gl_in[];" + copies),
      no_error);
  EXPECT_THAT(geometry_verdict(out + writes, copies), HasSubstr("must declare gl_PerVertex"));
  EXPECT_THAT(error_of([&] {
                stage_of(ShaderStage::vertex, {out + writes, "void f() { gl_PointSize = 1; }"});
              }),
              HasSubstr("another uses it without"));
  EXPECT_THAT(geometry_verdict("out float gl_ClipDistance[2];" + out + writes, writes),
              HasSubstr("declared outside"));
}

TEST(GlslBlock, NoBufferHoldsMoreThanAGpuAllows) {
  const ProgramRef made = valid_program(stage_of(ShaderStage::fragment, {R"(
      uniform int i; uniform Big { vec4 v[4096]; } big[2]; uniform A { vec4 a; }; uniform B { vec4 b; };
      void main() { gl_FragColor = big[0].v[i] + big[1].v[i] + a + b; })"}));
  std::vector<Word> sizes;
  for (const program::UniformBlock& block : made->interface.blocks) sizes.push_back(block.words);
  EXPECT_THAT(sizes, ElementsAre(4, 16384, 16384, 8));
}

}  // namespace touchstone::glsl::blocks_test
