// The driver's GLSL compiler: what shaders compute, and what is refused.
#include <bit>
#include <iterator>
#include <random>
#include <sstream>

#include "core/float_environment.hpp"
#include "linked.hpp"
#include "program/evaluator.hpp"
#include "touchstone/error.hpp"

namespace touchstone::glsl::compiler_test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

/// Each channel of a texel is the sampler's number, plus the coordinate x.
class NumberSampler : public program::Sampler {
  void look_up(const program::LookUp& what, const program::LookUpLanes& lanes) override {
    const float x = std::bit_cast<float>(lanes[program::Argument::x][0]);
    for (Word* result : lanes.results) {
      std::fill_n(result, lanes.count, std::bit_cast<Word>(static_cast<float>(what.texture) + x));
    }
  }
};

/// gl_FragColor, where every input is `input`, and each word of the uniforms is its own index.
std::array<float, 4> color_of(const std::vector<std::string>& sources, float input = 0) {
  const FloatEnvironment environment;
  const ProgramRef made = valid_program(linked(sources));
  std::vector<Word> uniforms;
  while (uniforms.size() < made->interface.uniform_words) {
    uniforms.push_back(std::bit_cast<Word>(static_cast<float>(uniforms.size())));
  }
  const program::DrawValues draw(*made, uniforms);
  program::Evaluator evaluator;
  evaluator.start(draw);
  for (std::size_t i = 0; i < made->interface.inputs.size(); ++i) {
    std::ranges::fill(evaluator.input(i), std::bit_cast<Word>(input));
  }
  NumberSampler sampler;
  evaluator.run(4, sampler);
  std::array<float, 4> color{};
  for (std::size_t i = 0; i < 4; ++i) color[i] = std::bit_cast<float>(evaluator.output(i)[0]);
  return color;
}

/// `x` is the input.
std::array<float, 4> run(const std::string& declarations, const std::string& body, float x = 0) {
  return color_of({"#version 130\nin float x;\n" + declarations + "\nvoid main() {" + body + "}"},
                  x);
}

TEST(Glsl, OperatorsBindAndConvertAsSpecified) {
  EXPECT_THAT(
      run("", "gl_FragColor = vec4(1 + 2 * x, 7 / 2, 1 << 2 + 1, x > 2 && x < 3 || x == 3);", 3),
      ElementsAre(7, 3, 8, 1));
  EXPECT_THAT(run("",
                  "mat2x3 m = mat2x3(1, 2, 3, 4, 5, x); gl_FragColor = vec4(m * vec2(1, 10), "
                  "(vec3(1) * m).y);",
                  6),
              ElementsAre(41, 52, 63, 15));
  EXPECT_THAT(run("", "gl_FragColor = vec4(mat3(mat2(x))[2], mat2(mat4(x))[1][1]);", 5),
              ElementsAre(0, 0, 1, 5));
}

TEST(Glsl, SideEffectsHappenOnceAndInOrder) {
  EXPECT_THAT(run("",
                  "float a[2] = float[](10, 20); int i = 0; a[i++] += 1; bool b = x > 0 && ++i > 0;"
                  "gl_FragColor = vec4(a[0], a[1], i, x < 0 ? i++ : i--);",
                  -1),
              ElementsAre(11, 20, 1, 1));
  EXPECT_THAT(
      run("void swap(inout float a, inout float b) { float t = a; a = b; b = t; }",
          "vec4 v = vec4(1, 2, 3, 4); v.wzy.yx[int(x)] = 9; swap(v.x, v.y); gl_FragColor = v;", 1),
      ElementsAre(2, 1, 3, 9));
}

TEST(Glsl, LoopsAndSwitchesLeaveWhereTheySay) {
  const std::string body = R"(
      vec4 v = vec4(0);
      for (int i = 0; i < 9; ++i) {
        switch (i) { case 0: case 1: v.x++; case 2: v.y++; break; case 3: continue; default: v.z++; }
        if (i >= x) break;
      }
      do v.w += 2; while (v.w < x);
      gl_FragColor = v;)";
  EXPECT_THAT(run("", body, 5), ElementsAre(2, 3, 2, 6));
  EXPECT_THAT(run("", body, 0), ElementsAre(1, 1, 0, 2));
}

TEST(Glsl, AConstantHasTheBitsThatItWouldHaveAtRunTime) {
  for (const std::string formula :
       {"sin(@) * 437.5", "pow(@, 2.2)", "@ * @ - 0.49", "atan(@, 3.0)"}) {
    std::string text = "#define F(a) " + formula;
    std::ranges::replace(text, '@', 'a');
    const auto color = run(text + "\nconst float folded = F(0.7);",
                           "gl_FragColor = vec4(folded, F(x), 0, 0);", 0.7F);
    EXPECT_EQ(color[0], color[1]) << formula;
    EXPECT_NE(color[0], 0) << formula;
  }
}

TEST(Glsl, EachVectorOfAUniformStartsASlot) {
  EXPECT_THAT(run("struct S { float a; mat2 m; }; uniform vec3 first; uniform S s[3];",
                  "gl_FragColor = vec4(first.z, s[0].a, s[int(x)].m[1].y, s[int(x) + 7].a);", 1),
              ElementsAre(2, 4, 25, 28));
}

TEST(Glsl, AUniformBlockLiesAsStd140Says) {
  EXPECT_THAT(color_of({R"(#version 140
      uniform B { vec3 a; float b; vec2 c; layout(row_major) mat3x2 m; float d[2]; };
      void main() { gl_FragColor = vec4(b, c.y, m[2].y, d[1]); })"}),
              ElementsAre(3, 5, 14, 20));
}

TEST(Glsl, AGeometryShaderTakesOnlyTheMembersThatItNames) {
  const LinkedStage stage = linked({R"(#version 150 compatibility
      layout(lines) in; layout(triangle_strip, max_vertices = 4) out;
      in V { vec2 by; } given[];
      void main() {
        for (int i = 0; i < 4; ++i) { gl_Position = gl_in[i / 2].gl_Position + given[i % 2].by.xyxy; EmitVertex(); }
      })"},
                                   ShaderStage::geometry);
  const CornerWires wires = corner_wires(stage);
  ASSERT_EQ(wires.outputs.size(), 6);
  EXPECT_EQ(wires.outputs[0].variable, "gl_Position");
  // As words, the bounds would lose all that they know of a coordinate near 0.
  for (const Wire& wire : wires.outputs) EXPECT_EQ(wire.base, Base::real);
  const program::GeometryLayout layout =
      valid_program(stage, {wires.inputs, {}, {}})->interface.geometry;
  EXPECT_THAT((std::array{layout.corners_taken, layout.corners_given, layout.most_vertices}),
              ElementsAre(2, 3, 4));
}

TEST(Glsl, ASamplerMayBeInAStructureAnArgumentOrChosenAtRunTime) {
  EXPECT_THAT(color_of({R"(
      struct S { float pad; sampler2D t; };
      uniform sampler1D line; uniform S s[2]; uniform sampler2D many[3];
      varying float x;
      float read(S from) { return texture2D(from.t, vec2(0)).r; }
      void main() {
        gl_FragColor = vec4(texture1DProj(line, vec2(1, 4)).r, read(s[0]), read(s[1]),
                            texture2D(many[int(x)], vec2(0)).r);
      })"},
                       2),
              ElementsAre(0.25, 1, 2, 5));
}

TEST(Glsl, MacrosExpandAsInC) {
  EXPECT_THAT(run("#define JOIN(a, b) a ## b\n#define TWICE(f, v) f(f(v))\n#define x x + 1\n"
                  "#if defined(JOIN) && (3 > 2 || 1 / 0)\n#define HALF(v) (v) / \\\r\n2\n#endif",
                  "gl_FragColor = vec4(JOIN(1, 2), TWICE(HALF, 8), x, __LINE__);", 2),
              ElementsAre(12, 2, 3, 10));
}

TEST(Glsl, ShadersOfAStageShareGlobalsAndFunctions) {
  const std::string first =
      "float a[]; float f(); void main() { a[1] = 2.0; gl_FragColor = vec4(f()); }";
  EXPECT_EQ(
      color_of(
          {first, "float a[]; varying float x; float g = x; float f() { return a[1] + a[3] + g; }"},
          3)[0],
      5);
  EXPECT_THAT(error_of([&] { linked({first}); }), HasSubstr("`f` is called, but not defined"));
  EXPECT_THAT(error_of([&] { linked({first, "float a[1];"}); }), HasSubstr("index 1"));
  EXPECT_THAT(verdict("void f() { f(); } void main() { f(); }"), HasSubstr("`f` calls itself"));
}

TEST(Glsl, StagesMustAgree) {
  const auto check = [](const std::string& vertex, const std::string& fragment) {
    return error_of([&] {
      const LinkedStage first =
          linked({vertex + "void main() { gl_Position = vec4(v = 1.0); }"}, ShaderStage::vertex);
      const LinkedStage second = linked({fragment + "void main() { gl_FragColor = vec4(v); }"});
      check_uniforms(first, second);
      check_varyings(first, second);
    });
  };
  EXPECT_EQ(check("varying float v;", "varying float v;"), no_error);
  EXPECT_THAT(check("float v;", "varying float v;"), HasSubstr("lacks"));
  EXPECT_THAT(check("varying float v;", "varying vec4 v;"), HasSubstr("both float and vec4"));
  EXPECT_THAT(check("varying float v; uniform int u;", "varying float v; uniform bool u;"),
              HasSubstr("`u`"));
}

TEST(Glsl, VaryingsArePackedByHowTheyAreInterpolated) {
  std::vector<std::pair<int, int>> places;
  for (const Wire& wire :
       varying_wires(linked({"#version 130\nin float a, unused; flat in int b; in vec2 c[3];"
                             "void main() { gl_FragColor = vec4(a, b, c[0] + c[2]); }"}))) {
    places.emplace_back(wire.location, wire.component);
  }
  using P = std::pair<int, int>;
  EXPECT_THAT(places, ElementsAre(P(0, 0), P(0, 1), P(0, 2), P(0, 3), P(1, 0), P(2, 0)));
}

TEST(Glsl, EachVersionHasItsOwnRules) {
  const std::vector<std::tuple<std::string, std::string, std::string>> cases{
      // A statement, a version that refuses it, and one that takes it.
      {"float f = 1;", "110", "120"},
      {"int i = 3 % 2;", "120", "130"},
      {"int a[2], b[2]; a = b;", "100", "300 es"},
      {"float flat;", "130", "120"},
      {"float f;", "100", "110"},
      {"int packed;", "130", "140"},
      {"int row_major;", "130", "120"},
      {"uint u = packUnorm4x8(vec4(1));", "330",
       "330\n#extension GL_ARB_shading_language_packing : enable"},
      {"vec4 v = gl_Color;", "300 es", "130"},
      {"mediump float f = dFdx(1.0);", "100",
       "100\n#extension GL_OES_standard_derivatives : enable"},
  };
  for (const auto& [statement, refusing, taking] : cases) {
    const std::string main = "\nvoid main() { " + statement + " }";
    EXPECT_THAT(verdict("#version " + refusing + main), StartsWith("0:2(0): error: ")) << statement;
    EXPECT_EQ(verdict("#version " + taking + main), no_error);
  }
}

TEST(Glsl, AnExtensionWithLayoutsBringsInAndOutToOldVersions) {
  const auto with = [](const std::string& extension, const std::string& text, ShaderStage stage) {
    return verdict("#extension GL_ARB_" + extension + " : enable\n" + text + "void main() { " +
                       (stage == ShaderStage::vertex ? "gl_Position = v;}" : "}"),
                   stage);
  };
  using enum ShaderStage;
  EXPECT_EQ(with("explicit_attrib_location", "layout(location = 1) in vec4 v;", vertex), no_error);
  EXPECT_THAT(with("explicit_attrib_location", "layout(location = 1) attribute vec4 v;", vertex),
              HasSubstr("cannot have this layout"));
  EXPECT_EQ(with("fragment_coord_conventions", "in vec4 gl_FragCoord;", fragment), no_error);
  EXPECT_THAT(with("draw_buffers", "in vec4 v;", vertex), HasSubstr("came with 130"));
}

TEST(Glsl, AnErrorHasItsLineAndCause) {
  EXPECT_EQ(verdict("/*\n*/\r\nvoid main() { oops; }"), "0:3(0): error: `oops` is not declared");
  EXPECT_EQ(verdict("#line 40 7\nvec2 v = vec2(0).xz;"),
            "7:41(0): error: vec2 has no components `xz`");
  EXPECT_EQ(verdict("\n#error not today"), "0:2(0): error: #error not today");
}

TEST(Glsl, HugeAndDeepTextIsRefused) {
  const auto repeated = [](const std::string& text, int count) {
    std::string all;
    for (int i = 0; i < count; ++i) all += text;
    return all;
  };
  std::string bomb = "#define A0 1.0 +\n";
  for (int i = 1; i < 50; ++i) {
    const std::string last = " A" + std::to_string(i - 1);
    bomb += "#define A" + std::to_string(i) + last + last + "\n";
  }
  EXPECT_THAT(verdict(bomb + "float f = A49 1.0;"), HasSubstr("tokens"));
  EXPECT_THAT(verdict("float f = " + repeated("1.0 + ", 200000) + "1.0;"), HasSubstr("chain"));
  for (const std::string open : {"(", "-", "{", "if (true) ", "x = ", "float[", "sin("}) {
    EXPECT_THAT(verdict("#version 120\nfloat x; void main() {" + repeated(open, 100000)),
                HasSubstr("nesting"))
        << open;
  }
  EXPECT_THAT(verdict("float a[1000000000];"), HasSubstr("scalars"));
  EXPECT_EQ(run("", "gl_FragColor = vec4(" + repeated("x + ", 2000) + "x);", 1)[0], 2001);
}

// Whatever is accepted becomes valid SPIR-V, and all else is an Error.
TEST(Glsl, ShuffledWordsGiveAValidModuleOrAnError) {
  std::istringstream text(
      "struct S { vec3 a ; mat2 m ; } ; uniform S u [ 2 ] ; uniform sampler2D t ; in vec4 c ; "
      "const int n = 2 ; "
      "float f ( inout vec2 p , S s ) { p *= s . m ; return p . x ; } void main ( ) { vec2 q = c . "
      "xy ; "
      "for ( int i = 0 ; i < n ; i ++ ) { if ( q . y > 0.5 ) continue ; else q [ i ] += f ( q , u "
      "[ i ] ) ; } "
      "gl_FragColor = q == c . zw ? texture ( t , q ) : vec4 ( u [ 1 ] . a , n ) ; }");
  const std::vector<std::string> words{std::istream_iterator<std::string>(text), {}};
  std::mt19937 random(7);
  int accepted = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    std::vector<std::string> changed = words;
    changed[random() % words.size()] = random() % 8 == 0 ? "" : words[random() % words.size()];
    std::string source = "#version 130\n";
    for (const std::string& word : changed) source += word + ' ';
    if (verdict(source) != no_error) continue;
    SCOPED_TRACE(source);
    valid_program(linked({source}));
    ++accepted;
  }
  EXPECT_GT(accepted, 100);
}

// The kinds of operation that a GPU may do in 16 bits.
std::set<program::Op> relaxed_in(const std::string& body) {
  const ProgramRef made = valid_program(
      linked({"#version 100\nprecision mediump float; varying vec2 uv; varying highp float far;"
              "uniform sampler2D s; uniform struct { highp float a; float b; } u;"
              "highp float widen(float x) { return x; } void main() {" +
              body + "}"}));
  std::set<program::Op> found;
  for (std::size_t i = 0; i < made->code.operations.size(); ++i) {
    if (made->code.origins[i].is_relaxed) found.insert(made->code.operations[i].op);
  }
  return found;
}

TEST(Glsl, AnOperationIsMediumpOnlyIfAllItsOperandsAre) {
  using program::Op;
  using testing::Contains;
  EXPECT_THAT(relaxed_in("gl_FragColor = vec4(uv.x * u.b);"), Contains(Op::multiply));
  EXPECT_THAT(relaxed_in("gl_FragColor = texture2D(s, uv) * 0.3;"), Contains(Op::multiply));
  EXPECT_THAT(relaxed_in("float x = far; x += uv.y; gl_FragColor = vec4(x);"), Contains(Op::add));
  for (const std::string value :
       {"uv.x * far", "uv.x * u.a", "widen(uv.x) * 0.3", "texture2D(s, uv)"}) {
    EXPECT_THAT(relaxed_in("gl_FragColor = vec4(" + value + ");"), testing::IsEmpty()) << value;
  }
}

}  // namespace touchstone::glsl::compiler_test
