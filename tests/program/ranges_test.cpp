// Programs on ranges. Every run here also checks that a wayward GPU stays inside them.
#include "program/support/ranges.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "program/support/random_program.hpp"

namespace touchstone::program {
namespace {

using testing::HasSubstr;

constexpr double infinity = std::numeric_limits<double>::infinity();

GivenRange around(double value, double error) { return {value, 0, error}; }

MATCHER_P2(RunsFrom, low, high, "") {
  *result_listener << arg.low() << " to " << arg.high();
  return arg.low() == low && arg.high() == high;
}

TEST(Ranges, RoundNumbersStayExact) {
  EXPECT_THAT(range_of("floor(x * 0.25 + y) / z", {{1919.5}, {3}, {4}}), RunsFrom(120.5, 120.5));
  EXPECT_THAT(range_of("float((int(x) * 7 + 3) % 5)", {{12}}), RunsFrom(2, 2));
  EXPECT_THAT(range_of("mix(x, y, z)", {{0}, {1}, {1}}), RunsFrom(1, 1));
}

TEST(Ranges, OtherSumsMayRoundEitherWayAndInAnyOrder) {
  EXPECT_GT(range_of("x + y", {{0.1}, {0.7}}).width(), 0);
  EXPECT_LT(range_of("x + y", {{0.1}, {0.7}}).width(), 1e-6);
  EXPECT_GT(range_of("x - y + z", {{1000.1}, {1000.1}, {1e-5}}).width(), 1e-4);
}

TEST(Ranges, ASignSurvivesRounding) {
  EXPECT_EQ(range_of("pow(1 - clamp(x, 0, 1), 5)", {around(1, 0.01)}).low(), 0);
  EXPECT_EQ(range_of("sqrt(x * x)", {around(0, 0.01)}).low(), 0);
  EXPECT_THAT(range_of("smoothstep(0.5 - abs(x), 0.5 + abs(x), y)", {around(0, 0.01), {0.9}}),
              RunsFrom(1, 1));
}

TEST(Ranges, WhatIsUndefinedIsAnything) {
  for (const char* expression : {"sqrt(x)", "1 / x", "log(x)", "pow(x, 2)", "max(sqrt(x), 1)"}) {
    EXPECT_THAT(range_of(expression, {around(0, 0.01)}), RunsFrom(-infinity, infinity))
        << expression;
  }
  EXPECT_THAT(range_of("clamp(sqrt(x), 0, 1)", {around(0, 0.01)}), RunsFrom(0, 1));
}

TEST(Ranges, NoClampMendsADivisionByWhatACompilerKnowsIsZero) {
  for (const char* expression : {"smoothstep(x, x, y)", "smoothstep(abs(x), abs(x), y)",
                                 "clamp(2 * (y / (x - x)), 0, 1)", "clamp(y / (0 * x), 0, 1)"}) {
    EXPECT_THAT(range_of(expression, {{0.25}, {0.75}}), RunsFrom(-infinity, infinity))
        << expression;
  }
  EXPECT_THAT(range_of("smoothstep(x, z, y)", {{0.25}, {0.75}, {0.25}}), RunsFrom(0, 1));
}

TEST(Ranges, AMixWithAConstantMayStillBeTakenAsADifference) {
  const auto expect_holds = [](const char* expression, float x, float y, float share) {
    const auto range = range_of(expression, {{x}, {y}, {share}});
    const float result = x + share * (y - x);
    EXPECT_LE(range.low(), result) << expression;
    EXPECT_GE(range.high(), result) << expression;
  };
  expect_holds("mix(x, y, 1.0)", 1e8F, 0.75F, 1);
  expect_holds("mix(x, y, 1.0)", -0.3F, 1, 1);
  expect_holds("mix(x, y, 0.999)", 1e8F, 3, 0.999F);
  expect_holds("mix(x, 0.75, 1.0)", 1e8F, 0.75F, 1);
  expect_holds("mix(x, 1.0, z)", 1e8F, 1, 1);
  expect_holds("mix(1.0, y, z)", 1, 1e-9F, 1);
  EXPECT_LT(range_of("mix(x, y, 1.0)", {{0.3}, {0.7}}).width(), 1e-5);
}

TEST(Ranges, HyperbolicFunctionsMayFailWhereVulkansFormulasDo) {
  for (const auto& [expression, x] : {std::pair("tanh(x)", 89.0),
                                      {"tanh(x)", -89.0},
                                      {"tanh(2 * x + 1)", 44.0},
                                      {"acosh(x)", 2e19},
                                      {"asinh(x)", -5000.0}}) {
    EXPECT_THAT(range_of(expression, {{x}}), RunsFrom(-infinity, infinity)) << expression;
  }
  for (const auto& [expression, x] : {std::pair("tanh(x)", 80.0),
                                      {"tanh(x)", -80.0},
                                      {"tanh(clamp(x, -20, 20))", 1e6},
                                      {"acosh(x)", 1e15},
                                      {"asinh(x)", 5000.0},
                                      {"asinh(x)", -2.0}}) {
    EXPECT_LT(range_of(expression, {{x}}).width(), 2e-4) << expression << " of " << x;
  }
}

TEST(Ranges, AsinhMayLoseWhatItsSumCancels) {
  for (const float x : {-30.1F, -100.1F, -400.1F}) {
    const RangeResult range = range_of("asinh(x)", {{x}});
    const double root = std::hypot(double{x}, 1.0);
    EXPECT_LE(range.low(), std::log(x + root * (1 - 0x1p-21))) << x;
    EXPECT_GE(range.high(), std::log(x + root * (1 + 0x1p-21))) << x;
    EXPECT_LT(range.width(), 1.3) << x;
  }
}

TEST(Ranges, EveryFunctionHoldsItsValuesAndIsNarrowSomewhere) {
  std::mt19937 random(3);
  for (const std::string expression : {"sin(x)",
                                       "cos(x)",
                                       "tan(x)",
                                       "asin(x)",
                                       "acos(x)",
                                       "atan(x, y)",
                                       "exp(x)",
                                       "log(x)",
                                       "pow(x, y)",
                                       "sqrt(x)",
                                       "inversesqrt(x)",
                                       "x / y",
                                       "tanh(x)",
                                       "fract(x)",
                                       "mod(x, y)",
                                       "round(x)",
                                       "trunc(x)",
                                       "ceil(x)",
                                       "sign(x)",
                                       "step(x, y)",
                                       "smoothstep(x, y, z)",
                                       "mix(x, y, z)",
                                       "clamp(x, y, z)",
                                       "fma(x, y, z)",
                                       "normalize(vec3(x, y, z)).x",
                                       "ldexp(x, int(y))",
                                       "float(int(x) / int(y))",
                                       "float(uint(x) >> 2)",
                                       "float(int(x) << 3)",
                                       "float(int(x) & int(y))",
                                       "float(int(x) | int(y))",
                                       "float(int(x) ^ 5)",
                                       "float(uint(x) < uint(y))",
                                       "float(int(x) == int(y))",
                                       "float(int(x) * int(y) - int(z))",
                                       "unpackHalf2x16(packHalf2x16(vec2(x, 1))).y",
                                       "unpackUnorm4x8(packUnorm4x8(vec4(x))).z",
                                       "intBitsToFloat(floatBitsToInt(x) + 5)",
                                       "float(isnan(x * y)) + float(isinf(x / y))"}) {
    const auto input = [&](const Port&, std::size_t lane) {
      const double scale = std::exp2(between(random, -3, lane % 16 == 0 ? 100 : 6));
      const double value = between(random, -1, 1) * scale;
      const double error = lane % 2 == 0 ? 0 : scale * std::exp2(between(random, -20, 1));
      return around(lane % 7 == 0 ? std::round(value) : value, error);
    };
    const RangeResult result = run_on_ranges(
        {bind_source("layout(location = 0) in vec3 v; layout(location = 0) out float result;"
                     "void main() { float x = v.x, y = v.y, z = v.z; result = " +
                     expression + "; }"),
         input,
         256,
         {},
         {},
         expression});
    EXPECT_GT(
        std::ranges::count_if(result.outputs[0], [](auto range) { return range.width() < 0.01; }),
        16)
        << expression;
  }
}

TEST(Ranges, RandomProgramsStayInside) {
  std::size_t narrow = 0;
  constexpr unsigned programs = 150;
  for (unsigned seed = 0; seed < programs; ++seed) {
    const std::string source = random_program(seed, seed % 2 == 1).source;
    std::mt19937 random(seed);
    BoundProgram bound = bind_source(source);
    bound.set("uniforms", {between(random, -2, 2), between(random, -2, 2), 0.5, 3});
    bound.set_texture("image",
                      noise_texture(random, TexelFormat::rgba8, TextureShape::plane, {8, 4}, 1));
    std::array<double, 3> plane{};
    const auto input = [&](const Port& port, std::size_t lane) {
      if (lane % 4 == 0)
        plane = {between(random, -3, 3), between(random, -0.1, 0.1), between(random, -0.1, 0.1)};
      if (port.type != Scalar::real) return GivenRange{std::floor(plane[0] + 2)};
      const auto quad = lane / 4;
      const double error = std::exp2(-4.0 - static_cast<double>(quad));
      return GivenRange{plane[0] + (lane & 1 ? plane[1] : 0) + (lane & 2 ? plane[2] : 0), error,
                        error / 64};
    };
    narrow += run_on_ranges({.bound = bound,
                             .input = input,
                             .count = 64,
                             .name = "seed " + std::to_string(seed),
                             .tries = 4})
                  .median_width(4) < 0.1;
  }
  EXPECT_GT(narrow, programs / 2);
}

TEST(Ranges, ASharedErrorCancelsInADerivative) {
  const auto input = [](const Port& port, std::size_t lane) {
    return GivenRange{port.component + 1 + 0.01 * static_cast<double>(lane & 1), 0.002, 1e-6};
  };
  const RangeResult result = run_on_ranges(
      {bind_source("layout(location = 0) in vec2 v; layout(location = 0) out vec2 result;"
                   "void main() { result = dFdx(vec2(v.x, v.x / v.y)); }"),
       input});
  EXPECT_LT(result.width(0), 1e-5);  // Taken apart, it would be 0.008.
  EXPECT_LT(result.width(1), 1e-4);
}

TEST(Ranges, ADerivativeMayComeFromEitherRow) {
  const auto input = [](const Port&, std::size_t lane) {
    return GivenRange{std::array{0., 1., 0., 3.}[lane]};
  };
  EXPECT_THAT(
      run_on_ranges(
          {bind_source("layout(location = 0) in float x; layout(location = 0) out float result;"
                       "void main() { result = dFdx(x); }"),
           input}),
      RunsFrom(1, 3));
}

TEST(Ranges, AFiltersErrorCancelsWhereItMeetsItself) {
  std::mt19937 random(5);
  BoundProgram bound = bind_source(R"(
    layout(location = 0) in vec2 uv; layout(location = 0) out vec2 result;
    layout(binding = 0) uniform sampler2D image;
    void main() {
      vec3 texel = textureLod(image, uv, 0).xyz, n = normalize(texel + 1);
      result = vec2(texel.x, dot(n, n));
    })");
  bound.set_texture("image",
                    noise_texture(random, TexelFormat::rgba8, TextureShape::plane, {4, 4}, 1));
  const RangeResult result =
      run_on_ranges({bound, [](const Port&, std::size_t) { return GivenRange{0.3}; }});
  EXPECT_LT(result.width(1), result.width(0) / 20);
}

TEST(Ranges, ADecisionInDoubtGoesBothWaysButNotBothAtOnce) {
  EXPECT_THAT(range_of("x < 0 ? 2 : 5", {around(0, 0.01)}), RunsFrom(2, 5));
  EXPECT_LT(range_of("floor(x) + fract(x)", {around(3, 0.001)}).width(), 0.003);
  EXPECT_LT(range_of("mix(y, z, step(0, x))", {around(0, 0.01), {0.5}, {0.51}}).width(), 0.011);
  EXPECT_THAT(range_of("float(x == clamp(x, 0, 1))", {around(0.5, 0.01)}), RunsFrom(1, 1));
}

constexpr const char* counting = R"(
  layout(location = 0) in float x; layout(location = 0) out float result;
  void main() { result = 0; for (float k = 0; k < x; ++k) result += 0.25; if (x > 100) discard; })";

RangeResult count_up_to(GivenRange end) {
  return run_on_ranges({bind_source(counting), [=](const Port&, std::size_t) { return end; }});
}

TEST(Ranges, ALoopInDoubtEndsOnEitherTurn) {
  EXPECT_THAT(count_up_to(around(3.5, 0.1)), RunsFrom(1, 1));
  EXPECT_THAT(count_up_to(around(4, 0.1)), RunsFrom(1, 1.25));
  EXPECT_THAT(count_up_to(around(50, 40)), RunsFrom(-infinity, infinity));
}

TEST(Ranges, ADiscardIsSureOrPossible) {
  EXPECT_EQ(count_up_to(around(99.5, 0.1)).high(1), 0);
  EXPECT_EQ(count_up_to(around(100, 0.1)).low(1), 0);
  EXPECT_NE(count_up_to(around(100, 0.1)).high(1), 0);
  EXPECT_NE(count_up_to(around(100.5, 0.1)).low(1), 0);
}

TEST(Ranges, AnEndlessLoopIsAnError) {
  EXPECT_THAT(refusal([] { count_up_to({1e9}); }), HasSubstr("test: expected at most 65536 turns"));
}

TEST(Ranges, NestedLoopsInDoubtEndQuickly) {
  std::string source =
      "layout(location = 0) in float x; layout(location = 0) out float result; void main() {";
  for (int i = 0; i < 30; ++i) source += "for (float k = 0; k < x; ++k) ";
  const auto input = [](const Port&, std::size_t) { return around(50, 40); };
  EXPECT_THAT(
      run_on_ranges({.bound = bind_source(source + "result += 1; }"), .input = input, .tries = 0}),
      RunsFrom(-infinity, infinity));
}

TEST(Ranges, ASineFromACosineOf1IsNotNaN) {
  const std::string sine = "sqrt(1 - sqrt(x) * sqrt(x))";
  EXPECT_EQ(range_of(sine, {GivenRange{1}}).width(), 0);
  EXPECT_EQ(range_of(sine, {around(1, 1e-6)}).width(), infinity);
}

TEST(Ranges, MediumpHas16BitsOnlyOnAPhone) {
  const BoundProgram bound = bind_source(R"(
    layout(location = 0) in float x; layout(location = 0) out vec2 result;
    void main() { mediump float m = x + 1; result = vec2(m * m + sin(m), (x + 2) * 3); })");
  const auto input = [](const Port&, std::size_t) { return GivenRange{2.3}; };
  EXPECT_LT(run_on_ranges({bound, input}).width(0), 0.002);
  const RangeResult phone = run_on_ranges({bound, input, 4, *built_in_profile("phone")});
  EXPECT_GT(phone.width(0), 0.02);
  EXPECT_LT(phone.width(0), 0.1);
  EXPECT_LT(phone.width(1), 1e-4);
}

TEST(Ranges, MediumpTanhFailsSooner) {
  const BoundProgram bound = bind_source(R"(
    layout(location = 0) in mediump float x; layout(location = 0) out mediump float result;
    void main() { result = tanh(x); })");
  const auto width = [&](double x, const Profile& profile) {
    const auto input = [=](const Port&, std::size_t) { return GivenRange{x}; };
    return run_on_ranges({bound, input, 4, profile}).width();
  };
  EXPECT_LT(width(12, {}), 1e-4);
  EXPECT_LT(width(3, *built_in_profile("phone")), 0.02);
  EXPECT_EQ(width(12, *built_in_profile("phone")), infinity);
}

TEST(Ranges, MediumpHas16BitsOr32) {
  EXPECT_EQ(refusal([] { check_profile({.mediump_bits = 24}); }),
            "mediump_bits: expected 16 or 32, found 24");
}

TEST(Ranges, ATraceNamesWhereARangeBlewUp) {
  const auto blamed = [](const std::string& expression, GivenRange x) {
    const auto blow_up = range_of(expression, {x}).trace.blow_up;
    return blow_up ? blow_up->operation + " at " + std::to_string(blow_up->line) : "nothing";
  };
  EXPECT_EQ(blamed("0.5 +\n0.5 * fract(sin(x) * 43758.5)", {1}), "fract at 2");
  EXPECT_EQ(blamed("x < 1 ? 0.25 : 0.75", around(1, 1e-6)), "a comparison at 1");
  EXPECT_EQ(blamed("cos(1 / x)", around(0, 1e-6)), "a division at 1");
  EXPECT_EQ(blamed("2 * x", around(0, 1)), "the input x at 0");
  EXPECT_EQ(blamed("x > 5 ? 1 / x : 0.5", around(0, 1e-6)), "nothing");
}

}  // namespace
}  // namespace touchstone::program
