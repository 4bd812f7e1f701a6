// Written shaders, against worked values.
#include <gmock/gmock.h>

#include "program/evaluator.hpp"
#include "program/support/run.hpp"

namespace touchstone::program {
namespace {

using testing::FloatNear;
using testing::Pointwise;
using Floats = std::vector<float>;

Floats floats(const Lanes& words) {
  Floats values;
  for (const Word word : words) values.push_back(real(word));
  return values;
}

const std::string one_in_one_out =
    "layout(location = 0) in float x; layout(location = 0) out float y;\n";

/// The output `y` of a shader whose input `x` is given for each lane.
Floats run(const std::string& source, const Floats& x, const Lanes& uniforms = {}) {
  const auto input = [&](const Port&, std::size_t lane) { return bits(x[lane]); };
  return floats(run_every_way(compile(one_in_one_out + source), {x.size(), input, uniforms})[0]);
}

/// The first lane of each output, when the inputs are `values` in order in every lane.
Floats first_lane(const Spirv& spirv, const Floats& values, Job job = {}) {
  std::size_t calls = 0;
  job.input = [&](const Port&, std::size_t) { return bits(values.at(calls++ / job.count)); };
  Floats outputs;
  for (const Lanes& lanes : run_every_way(spirv, job)) outputs.push_back(real(lanes[0]));
  outputs.pop_back();
  return outputs;
}

/// A vec4 made from v, which is (1, 2, 3, 4).
Floats vector(const std::string& expression) {
  return first_lane(compile("layout(location = 0) in vec4 v; layout(location = 0) out vec4 o;"
                            "void main() { o = vec4(" +
                            expression + "); }"),
                    {1, 2, 3, 4});
}

TEST(Shaders, VectorsAndMatrices) {
  EXPECT_EQ(vector("mat2(v) * v.xy, v.xy * mat2(v)"), (Floats{7, 10, 5, 11}));
  EXPECT_EQ(vector("mat2(v) * transpose(mat2(v))"), (Floats{10, 14, 14, 20}));
  EXPECT_EQ(vector("outerProduct(v.xyz, v.zw)[1], length(v.zw)"), (Floats{4, 8, 12, 5}));
  EXPECT_EQ(vector("inverse(mat2(v))"), (Floats{-2, 1, 1.5, -0.5}));
  EXPECT_EQ(vector("cross(v.xyz, v.wzy), determinant(mat3(v.xyz, v.wxy, v.xxw))"),
            (Floats{-5, 10, -5, -17}));
  EXPECT_THAT(vector("inverse(mat4(v, v.yxxw, v.zzxy, v.wxzz)) * v.zzxy"),
              Pointwise(FloatNear(1e-5F), Floats{0, 0, 1, 0}));
  EXPECT_EQ(vector("reflect(v.yz, vec2(0, v.x)), faceforward(v.xy, v.zw, v.xx)"),
            (Floats{2, -3, -1, -2}));
  EXPECT_THAT(vector("refract(vec2(0.8, -0.6), vec2(0, v.x), 0.75), refract(vec2(0.8, -0.6), "
                     "vec2(0, v.x), 2)"),
              Pointwise(FloatNear(1e-6F), Floats{0.6F, -0.8F, 0, 0}));
  EXPECT_EQ(vector("smoothstep(0, 4, v)"), (Floats{0.15625, 0.5, 0.84375, 1}));
  EXPECT_EQ(
      vector(
          "(v * 2)[int(v.y)], (v * 2)[int(v.w)], any(lessThan(v, v.yxxx)), all(equal(v, v.xyzz))"),
      (Floats{6, 8, 1, 0}));
}

TEST(Shaders, AnIndexOutOfRangeIsTheLastAndAnUnsetVariableIsZero) {
  EXPECT_EQ(run("void main() { float a[3]; a[1] = 5; a[2] = 7; y = a[int(x)]; }", {0, 1, 9, -1}),
            (Floats{0, 5, 7, 7}));
  EXPECT_EQ(run(R"(struct S { vec2 a[2]; mat2 m; };
                   void main() { S s[2]; int i = int(x); s[i & 1].a[i >> 1].y = 3; s[1].m[i & 1] = vec2(x);
                                 y = s[1].a[0].y + 10 * s[0].a[1].y + 100 * s[1].m[1].x; })",
                {0, 1, 2, 3}),
            (Floats{0, 103, 30, 300}));
}

TEST(Shaders, FunctionsReturnFromLoopsAndWriteTheirParameters) {
  EXPECT_EQ(run(R"(int steps(int n, out int peak) {
                     peak = n;
                     for (int i = 0;; ++i) {
                       if (n == 1) return i;
                       n = n % 2 == 0 ? n / 2 : 3 * n + 1;
                       peak = max(peak, n);
                     }
                   }
                   void main() { int peak; y = steps(int(x), peak); y += 1000 * peak; })",
                {1, 6, 27, 2}),
            (Floats{1000, 16008, 9232111, 2001}));
  EXPECT_EQ(run("void main() { for (int i = 0; i < 200; ++i) y += x; }", {1, 2, 3, 4}),
            (Floats{200, 400, 600, 800}));
}

TEST(Shaders, SpecializationConstantsHaveTheirDefaults) {
  EXPECT_EQ(run(R"(layout(constant_id = 0) const int n = 3;
                   const int m = n > 2 ? n * 5 : 1;
                   void main() { y = x * m; })",
                {0, 1, 2, 3}),
            (Floats{0, 15, 30, 45}));
}

TEST(Shaders, DerivativesAreDifferencesWithinAQuad) {
  const Floats x{1, 2, 4, 8, 0, 10, 30, 70};
  EXPECT_EQ(run("void main() { y = dFdx(x); }", x), (Floats{1, 1, 4, 4, 10, 10, 40, 40}));
  EXPECT_EQ(run("void main() { y = dFdy(x); }", x), (Floats{3, 6, 3, 6, 30, 60, 30, 60}));
  EXPECT_EQ(run("void main() { y = fwidthCoarse(-x); }", x), (Floats{4, 4, 4, 4, 40, 40, 40, 40}));
}

TEST(Shaders, ADerivativeIsZeroWhereANeighborTookAnotherBranch) {
  EXPECT_EQ(run("void main() { y = -1; if (x != 2) y = dFdx(x); }", {1, 2, 4, 8}),
            (Floats{0, -1, 4, 4}));
}

TEST(Shaders, ADiscardedFragmentGoesOnAsAHelperButLeavesLoops) {
  EXPECT_EQ(run("void main() { if (x == 2) discard; y = dFdx(x * x); }", {1, 2, 4, 8}),
            (Floats{3, 0, 48, 48}));
  EXPECT_EQ(run("void main() { if (x <= 0) discard; while (y < 8) y += x; }", {1, 0, 3, -1}),
            (Floats{8, 0, 9, 0}));
}

TEST(Shaders, UniformsAreFoundByNameAndLieAsInVulkan) {
  const std::string source = R"(
    struct Light { vec3 color; float power; };
    layout(set = 1, binding = 2) uniform Scene { float a; layout(row_major) mat2x3 m; Light lights[2]; };
    layout(push_constant) uniform Push { int count; float weights[3]; };
    void main() { y = m[1][2] + lights[int(x)].power + weights[int(x)]; })";
  const Interface found = read_program(compile(one_in_one_out + source), {"test"}).interface;
  ASSERT_EQ(found.blocks.size(), 2U);
  EXPECT_EQ(found.blocks[0].binding.value().binding, 2U);
  EXPECT_FALSE(found.blocks[1].binding);
  EXPECT_EQ(found.uniform_words, 28U);
  EXPECT_EQ(found.find_uniform("missing"), nullptr);
  const auto place = [&](const char* name) {
    const Uniform& u = *found.find_uniform(name);
    return Lanes{u.first,         u.rows,     u.row_stride,    u.columns,
                 u.column_stride, u.elements, u.element_stride};
  };
  EXPECT_EQ(place("m"), (Lanes{4, 3, 4, 2, 1, 1, 0}));
  EXPECT_EQ(place("lights[1].power"), (Lanes{23, 1, 1, 1, 0, 1, 0}));
  EXPECT_EQ(place("Push.weights"), (Lanes{25, 1, 1, 1, 0, 3, 1}));
  Lanes words;
  for (int i = 0; i < 28; ++i) words.push_back(bits(static_cast<float>(i)));
  EXPECT_EQ(run(source, {0, 1, 2, 3}, words),
            (Floats{13 + 19 + 25, 13 + 23 + 26, 13 + 23 + 27, 13 + 23 + 27}));
}

TEST(Shaders, PortsCarryTheirPlaceAndInterpolation) {
  const Program program = read_program(compile(R"(
    layout(location = 3, component = 2) flat in int a;
    layout(location = 4) in Block { noperspective centroid float b; mat2 m; };
    layout(location = 1) out float color;
    void main() { color = a + b + gl_FragCoord.w; gl_FragDepth = 1; })"),
                                       {"test"});
  const std::vector<Port>& in = program.interface.inputs;
  ASSERT_EQ(in.size(), 10U);
  EXPECT_THAT(in[0], testing::FieldsAre("a", BuiltIn::none, 3, 2, 0, Scalar::signed_integer,
                                        Interpolation::flat, false, 0));
  EXPECT_THAT(in[1], testing::FieldsAre("", BuiltIn::none, 4, 0, 0, Scalar::real,
                                        Interpolation::no_perspective, true, 0));
  EXPECT_EQ((Lanes{in[5].location, in[5].component}), (Lanes{6, 1}));
  EXPECT_EQ(in[9].built_in, BuiltIn::frag_coord);
  EXPECT_EQ(program.interface.outputs.at(1).built_in, BuiltIn::frag_depth);
  EXPECT_FALSE(program.schedule.inputs[8]);
  EXPECT_TRUE(program.schedule.inputs[9]);
  EXPECT_FALSE(needs_quads(program));
}

TEST(Shaders, TheVertexStageGivesPositionSizeAndClipDistances) {
  const Spirv spirv = compile(R"(layout(location = 0) in vec2 p; out float gl_ClipDistance[2];
    void main() { gl_Position = vec4(p, 0, 1); gl_PointSize = 3; gl_ClipDistance[1] = p.x - p.y; })",
                              ShaderStage::vertex);
  EXPECT_EQ(first_lane(spirv, {5, 7}, {.stage = ShaderStage::vertex}),
            (Floats{5, 7, 0, 1, 3, 0, -2}));
}

struct Recorder : Sampler {
  std::vector<std::pair<LookUp, Lanes>> calls;
  void look_up(const LookUp& what, const LookUpLanes& lanes) override {
    calls.emplace_back(what, Lanes());
    for (const Word* argument : std::span(lanes.arguments).subspan(1)) {
      if (argument != nullptr) calls.back().second.push_back(*argument);
    }
  }
};

/// The first look-up of a quad whose x is 1, 2, 4, 8, and the first lane of each argument that it
/// has.
std::pair<LookUp, Lanes> look_up_of(const std::string& type, const std::string& call) {
  Recorder recorder;
  const Program program =
      read_program(compile(one_in_one_out +
                           "layout(binding = 1) uniform sampler own; layout(binding = 0) uniform " +
                           type + " t; void main() { y = float(" + call + "); }"),
                   {"test"});
  const DrawValues draw(program, {});
  Evaluator evaluator;
  evaluator.start(draw);
  for (std::size_t i = 0; i < evaluator.input(0).size(); ++i)
    evaluator.input(0)[i] = bits(static_cast<float>(1 << i % 4));
  evaluator.run(4, recorder);
  return recorder.calls.at(0);
}

TEST(Shaders, LookUpsReachTheSamplerWithTheirArguments) {
  const auto given = [](const char* type, const char* call) {
    return floats(look_up_of(type, call).second);
  };
  EXPECT_EQ(given("sampler2D", "texture(t, vec2(x, 2 * x), 9)"), (Floats{1, 2, 9, 1, 2, 3, 6}));
  EXPECT_EQ(given("sampler2DShadow", "textureProjLod(t, vec4(x, 2, 3, 4), 5)"),
            (Floats{0.25, 0.5, 0.75, 5}));
  EXPECT_EQ(given("sampler2DArrayShadow", "texture(t, vec4(x, 2, 3, 4))"),
            (Floats{1, 2, 3, 4, 1, 0, 3, 0}));
  EXPECT_EQ(given("samplerCube", "textureGrad(t, vec3(x), vec3(2), vec3(3))"),
            (Floats{1, 1, 1, 2, 2, 2, 3, 3, 3}));
  EXPECT_EQ(
      look_up_of("isampler3D", "texelFetchOffset(t, ivec3(x, 2, 3), 4, ivec3(5, 6, 7))").second,
      (Lanes{1, 2, 3, 4, 5, 6, 7}));
  EXPECT_EQ(look_up_of("sampler2DMS", "texelFetch(t, ivec2(x), 3)").second, (Lanes{1, 1, 3}));

  using Kind = LookUp::Kind;
  const auto [gather, arguments] = look_up_of(
      "sampler2D",
      "textureGatherOffsets(t, vec2(x), ivec2[](ivec2(1), ivec2(2, 3), ivec2(4), ivec2(5)), 2).y");
  EXPECT_EQ(std::pair(gather.kind, int{gather.channel}), std::pair(Kind::gather, 2));
  EXPECT_EQ(arguments, (Lanes{bits(1), bits(1), 2, 3}));
  EXPECT_EQ(look_up_of("sampler2D", "textureSize(t, 1)").first,
            (LookUp{Kind::size, 0, 0, 0, 1 | 1 << static_cast<int>(Argument::level)}));
  EXPECT_EQ(look_up_of("sampler2D", "textureQueryLod(t, vec2(x))").first.kind,
            Kind::level_of_detail);
  const LookUp apart = look_up_of("texture2D", "texture(sampler2D(t, own), vec2(x))").first;
  EXPECT_EQ((Lanes{apart.texture, apart.sampler}), (Lanes{0, 1}));
}

TEST(Shaders, TheBenchmarksShadersGiveTheSameBitsEveryWay) {
  for (const char* file : shader_files) {
    Word seed = 1;
    const auto number = [&](auto...) {
      return bits(static_cast<float>((seed *= 69069) >> 22) / 300);
    };
    Job job{block_lanes + 4, number, Lanes(600), stage_of(file)};
    std::generate(job.uniforms.begin(), job.uniforms.end(), number);
    EXPECT_NO_THROW(run_every_way(compile_file(file), job)) << file;
  }
}

TEST(Loops, CarriesAllChangeAtOnce) {
  Builder builder(Optimization::full);
  const Value one = builder.constant(1);
  const Value two = builder.constant(2);
  builder.emit(Op::loop, {});
  const Value a = builder.emit(Op::carry, {one, one});
  const Value b = builder.emit(Op::carry, {two, two});
  const Value first_turn = builder.emit(Op::carry, {all_lanes, no_lanes});
  builder.set_next(a, b);
  builder.set_next(b, a);
  builder.emit(Op::repeat, {first_turn});
  Program program;
  program.schedule = schedule(std::move(builder).finish({a, b}, no_lanes), 0, Optimization::full);
  const DrawValues draw(program, {});
  Evaluator evaluator;
  evaluator.start(draw);
  Recorder sampler;
  evaluator.run(1, sampler);
  EXPECT_EQ((Lanes{evaluator.output(0)[0], evaluator.output(1)[0]}), (Lanes{2, 1}));
}

TEST(Optimization, LeavesOnlyTheWorkThatDiffersBetweenLanes) {
  const Program program = read_program(compile(one_in_one_out + R"(
    layout(push_constant) uniform Block { float u[4]; };
    void main() {
      float unused = cos(x), scale = 0;
      for (int i = 0; i < 4; ++i) scale += sin(u[i]);
      y = (x * scale + exp2(u[0])) / (x * scale + exp2(u[0]));
    })"),
                                       {"test"});
  std::vector<Op> steps;
  for (const Step& step : program.schedule.steps) steps.push_back(step.op);
  EXPECT_EQ(steps, (std::vector{Op::multiply_add, Op::divide, Op::canonical}));
  EXPECT_LE(program.schedule.groups * lane_group, 3 * block_lanes);
}

}  // namespace
}  // namespace touchstone::program
