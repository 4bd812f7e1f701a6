// Each function against double precision or wide integers, on every SIMD target.
#include <gtest/gtest.h>

#include <algorithm>
#include <cfloat>
#include <climits>
#include <cmath>
#include <random>

#include "program/support/run.hpp"

namespace touchstone::program {
namespace {

constexpr Word nan_bits = 0x7fc00000;

/// Four operands: every pair of edge cases, then any bits, then floats and integers of everyday
/// size.
const std::vector<Lanes>& operands() {
  static const std::vector<Lanes> all = [] {
    Lanes edges{1, 2, 31, 32, 33, 0x007fffff, 0x7f800001, 0x7fffffff, ~0U};
    for (const float x : {0.0F, FLT_MIN, 0.49999997F, 0.5F, 1.0F, 1.5F, 2.5F, 126.0F, 128.0F,
                          65520.0F, 0x1p23F, 0x1p31F, 0x1p32F, FLT_MAX, INFINITY, NAN}) {
      edges.insert(edges.end(), {bits(x), bits(-x)});
    }
    std::mt19937 random(1);
    std::vector<Lanes> made(4);
    for (std::size_t i = 0; i < edges.size() * edges.size(); ++i) {
      made[0].push_back(edges[i / edges.size()]);
      made[1].push_back(edges[i % edges.size()]);
      for (const int k : {2, 3}) made[k].push_back(edges[random() % edges.size()]);
    }
    for (Lanes& lanes : made) {
      for (int i = 0; i < 600; ++i) {
        lanes.push_back(static_cast<Word>(random()));
        lanes.push_back(static_cast<Word>(random() % 600) - 300);
        for (const float range : {1.0F, 4.0F, 130.0F}) {
          lanes.push_back(bits((static_cast<float>(random()) * 0x1p-31F - 1) * range));
        }
      }
    }
    return made;
  }();
  return all;
}

/// The error allowed is `ulps` units in the last place of the true value, plus `absolute`.
struct Precision {
  const char* expression;
  double (*truth)(double x, double y);
  double ulps = 0;
  double absolute = 0;
  double largest = INFINITY;  ///< Larger finite operands need only give the same bits every way.
};

#define TRUTH(value) \
  []([[maybe_unused]] double x, [[maybe_unused]] double y) -> double { return value; }

void check(const Precision& rule) {
  const Lanes results = evaluate(rule.expression, operands());
  for (std::size_t i = 0; i < results.size(); ++i) {
    const float x = real(operands()[0][i]);
    const float y = real(operands()[1][i]);
    if (std::isfinite(x) && std::abs(x) > rule.largest) continue;
    const double truth = rule.truth(x, y);
    const auto nearest = static_cast<float>(truth);
    bool right = results[i] == (std::isnan(truth) ? nan_bits : bits(nearest));
    if (std::isfinite(nearest) && rule.ulps + rule.absolute > 0) {
      const double ulp = std::ldexp(1.0, std::max(std::ilogb(nearest), -126) - 23);
      right = std::abs(real(results[i]) - truth) <= rule.ulps * ulp + rule.absolute;
    }
    ASSERT_TRUE(right) << rule.expression << " of " << x << ", " << y << ": expected " << truth
                       << ", found " << real(results[i]) << ", off by " << real(results[i]) - truth;
  }
}

TEST(Arithmetic, BasicOperationsAreCorrectlyRounded) {
  for (const Precision& rule : std::initializer_list<Precision>{
           {"x + y", TRUTH(x + y)},
           {"x - y", TRUTH(x - y)},
           {"x * y", TRUTH(x * y)},
           {"x / y", TRUTH(x / y)},
           {"x / 4", TRUTH(x / 4)},
           {"x + 0.0", TRUTH(x + 0.0)},
           {"x * 0.0", TRUTH(x * 0.0)},
           {"-x", TRUTH(-x)},
           {"abs(x)", TRUTH(std::abs(x))},
           {"sqrt(x)", TRUTH(std::sqrt(x))},
           {"floor(x)", TRUTH(std::floor(x))},
           {"ceil(x)", TRUTH(std::ceil(x))},
           {"trunc(x)", TRUTH(std::trunc(x))},
           {"round(x)", TRUTH(std::nearbyint(x))},
           {"fract(x)", TRUTH(x - std::floor(x))},
           {"modf(x, y)", TRUTH(x - std::trunc(x))},
           {"sign(x)", TRUTH((x > 0) - (x < 0))},
           {"step(x, y)", TRUTH(y < x ? 0 : 1)},
           {"min(x, y)", TRUTH(std::isnan(x) || y < x ? y : x)},
           {"max(x, y)", TRUTH(std::isnan(x) || y > x ? y : x)},
           {"clamp(x, 0, 1)", TRUTH(std::isnan(x) ? 0 : std::clamp(x, 0.0, 1.0))},
           {"float(x < y) + 2 * float(x >= y) + 4 * float(x != y)",
            TRUTH((x < y) + 2 * (x >= y) + 4 * (x != y))},
           {"float(x > y) + 2 * float(x <= y) + 4 * float(x == y)",
            TRUTH((x > y) + 2 * (x <= y) + 4 * (x == y))},
           {"float(isnan(x)) + 2 * float(isinf(x))",
            TRUTH(std::isnan(x) + 2 * (std::abs(x) == INFINITY))},
       }) {
    check(rule);
  }
}

// Vulkan allows 2^-11 for sin and cos within pi, 4096 ULP for their inverses, 3 + 2|x| ULP for
// exp2, and 3 ULP or 2^-21 for log2. The rest inherit from their formulas.
TEST(Arithmetic, FunctionsAreWellInsideVulkansPrecision) {
  for (const Precision& rule : std::initializer_list<Precision>{
           {"sin(x)", TRUTH(std::sin(x)), 0, 2.5e-7, 10000},
           {"cos(x)", TRUTH(std::cos(x)), 0, 2.5e-7, 10000},
           {"tan(x)", TRUTH(std::tan(x)), 6, 0, 1.5},
           {"asin(x)", TRUTH(std::asin(x)), 4},
           {"acos(x)", TRUTH(std::acos(x)), 4},
           {"atan(x)", TRUTH(std::atan(x)), 3},
           {"atan(x, y)", TRUTH(std::atan2(x, y)), 4},
           {"exp2(x)", TRUTH(x < -126 ? 0 : std::exp2(x)), 1.5},
           {"log2(x)", TRUTH(std::log2(x)), 3},
           {"exp(x)", TRUTH(std::exp(x)), 6, 0, 4},
           {"exp(x)", TRUTH(std::exp(x)), 100, FLT_MIN},
           {"log(x)", TRUTH(std::log(x)), 4},
           {"pow(abs(x), 2.2)", TRUTH(std::pow(std::abs(x), double{2.2F})), 16, 1e-8, 4},
           {"inversesqrt(x)", TRUTH(1 / std::sqrt(x)), 1.5},
           {"sinh(x)", TRUTH(std::sinh(x)), 100, 2e-7, 88},
           {"cosh(x)", TRUTH(std::cosh(x)), 100, 0, 88},
           {"tanh(x)", TRUTH(std::tanh(x)), 0, 2.5e-7},
           {"asinh(x)", TRUTH(std::asinh(x)), 4, 2e-7, 1e19},
           {"acosh(x)", TRUTH(std::acosh(x)), 4, 2e-7, 1e38},
           {"atanh(x)", TRUTH(std::atanh(x)), 4, 2e-7},
           {"radians(x)", TRUTH(x * M_PI / 180), 1},
           {"degrees(x)", TRUTH(x * 180 / M_PI), 1},
       }) {
    check(rule);
  }
}

TEST(Arithmetic, SineAndCosineStayWithinOneForEveryFiniteAngle) {
  const Lanes inside = evaluate(
      "isinf(x) || isnan(x) || max(abs(sin(x)), abs(cos(x))) <= 1 && !isnan(sin(x) + cos(x))",
      operands());
  EXPECT_EQ(std::count(inside.begin(), inside.end(), 0), 0);
}

struct Exact {
  const char* expression;
  Word (*truth)(Word u, Word v, Word s, Word t);
};

#define EXACT(value)                                                                      \
  [](Word u, Word v, [[maybe_unused]] Word s, [[maybe_unused]] Word t) {                  \
    [[maybe_unused]] const std::int64_t i = static_cast<int>(u), j = static_cast<int>(v); \
    [[maybe_unused]] const float x = real(u), y = real(v), z = real(s), w = real(t);      \
    return static_cast<Word>(value);                                                      \
  }

void check(std::initializer_list<Exact> rules) {
  const std::vector<Lanes>& in = operands();
  for (const Exact& rule : rules) {
    const Lanes results = evaluate(rule.expression, in);
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (results[i] == rule.truth(in[0][i], in[1][i], in[2][i], in[3][i])) continue;
      ADD_FAILURE() << rule.expression << std::hex << " of " << in[0][i] << ", " << in[1][i]
                    << " is " << results[i];
      break;
    }
  }
}

Word output(float x) { return std::isnan(x) ? nan_bits : bits(x); }

std::int64_t saturated(double x, double low, double high) {
  return std::isnan(x) ? 0 : static_cast<std::int64_t>(std::clamp(x, low, high));
}

Word reversed(Word u) {
  Word result = 0;
  for (int i = 0; i < 32; ++i) result |= (u >> i & 1) << (31 - i);
  return result;
}

std::pair<float, int> split(float x) {
  int exponent = 0;
  const float significand = std::frexp(x, &exponent);
  return {significand, std::isfinite(x) ? exponent : 0};
}

TEST(Arithmetic, IntegersHaveOneResultForAllOperands) {
  check({
      {"i + j", EXACT(i + j)},
      {"-i - j", EXACT(-i - j)},
      {"i * j", EXACT(i * j)},
      {"i / j", EXACT(j == 0 ? -1 : i / j)},
      {"u / v", EXACT(v == 0 ? ~0U : u / v)},
      {"i % j", EXACT(j == 0 ? i : (i % j + j) % j)},
      {"u % v", EXACT(v == 0 ? u : u % v)},
      {"(u & v | ~s) ^ t", EXACT(((u & v) | ~s) ^ t)},
      {"u << v", EXACT(u << v % 32)},
      {"u >> v", EXACT(u >> v % 32)},
      {"i >> v", EXACT(i >> v % 32)},
      {"abs(i) + sign(j)", EXACT(std::abs(i) + (j > 0) - (j < 0))},
      {"clamp(i, j, 7)", EXACT(std::min<std::int64_t>(std::max(i, j), 7))},
      {"clamp(u, v, s)", EXACT(std::min(std::max(u, v), s))},
      {"int(i <= j) + 2 * int(i > j) + 4 * int(u >= v) + 8 * int(u < v)",
       EXACT((i <= j ? 1 : 2) + (u >= v ? 4 : 8))},
      {"bitCount(u)", EXACT(std::popcount(u))},
      {"findLSB(u)", EXACT(u == 0 ? -1 : std::countr_zero(u))},
      {"findMSB(u)", EXACT(31 - std::countl_zero(u))},
      {"findMSB(i)", EXACT(31 - std::countl_zero(i < 0 ? ~u : u))},
      {"bitfieldReverse(u)", EXACT(reversed(u))},
      {"bitfieldExtract(u, 0, int(v % 33))", EXACT(u & ((1LL << v % 33) - 1))},
      {"bitfieldExtract(i, j & 15, 9)", EXACT(i << (55 - v % 16) >> 55)},
      {"bitfieldInsert(u, v, k & 15, 8)", EXACT((u & ~(255U << s % 16)) | (v & 255) << s % 16)},
      {"umulExtended(u, v, s, t), s", EXACT(std::uint64_t{u} * v >> 32)},
      {"imulExtended(i, j, k, l), k", EXACT(i * j >> 32)},
      {"uaddCarry(u, v, s), s", EXACT((std::uint64_t{u} + v) >> 32)},
      {"usubBorrow(u, v, s), s", EXACT(u < v)},
  });
}

TEST(Arithmetic, ConversionsRoundToNearestAndSaturate) {
  check({
      {"float(i)", EXACT(bits(static_cast<float>(i)))},
      {"float(u)", EXACT(bits(static_cast<float>(u)))},
      {"int(x)", EXACT(saturated(x, INT_MIN, INT_MAX))},
      {"uint(x)", EXACT(saturated(x, 0, UINT_MAX))},
      {"ldexp(x, j)", EXACT(output(std::ldexp(x, static_cast<int>(j))))},
      {"frexp(x, j)", EXACT(output(split(x).first))},
      {"frexp(x, j), j", EXACT(split(x).second)},
      {"packUnorm4x8(vec4(0, x, 0, 0))", EXACT(saturated(std::nearbyint(x * 255), 0, 255) << 8)},
      {"packSnorm2x16(vec2(1, x))",
       EXACT(saturated(std::isnan(x) ? -1e9F : std::nearbyint(x * 32767), -32767, 32767) << 16 |
             32767)},
      {"unpackUnorm2x16(u).y", EXACT(bits(static_cast<float>(u >> 16) / 65535))},
      {"unpackSnorm4x8(u).w", EXACT(bits(std::max(static_cast<float>(i >> 24) / 127, -1.0F)))},
  });
}

TEST(Arithmetic, HalvesRoundToNearestEven) {
  check({"unpackHalf2x16(packHalf2x16(vec2(0, x))).y", [](double x, double) {
           if (!std::isfinite(x) || x == 0) return x;
           const double step = std::ldexp(1.0, std::max(std::ilogb(x), -14) - 10);
           return std::abs(x) >= 65520 ? x * INFINITY : std::nearbyint(x / step) * step;
         }});
  EXPECT_EQ(
      evaluate("packHalf2x16(vec2(x, y))", {{bits(1), bits(0x1p-24F)}, {bits(-65504), 0xffc00001}}),
      (Lanes{0xfbff3c00, 0x7e000001}));
}

TEST(Arithmetic, EveryStepRoundsAndSumsRunLeftToRight) {
  check({
      {"fma(x, y, z)", EXACT(output(x * y + z))},
      {"z - x * y", EXACT(output(z - x * y))},
      {"dot(vec4(x, y, z, w), vec4(y, z, w, x))", EXACT(output(x * y + y * z + z * w + w * x))},
      {"(mat3(x, 0, 0, y, 0, 0, z, 0, 0) * vec3(w)).x", EXACT(output(x * w + y * w + z * w))},
      {"mix(x, y, z)", EXACT(output(x * (1 - z) + y * z))},
      {"mod(x, y)", EXACT(output(x - y * std::floor(x / y)))},
      {"normalize(vec2(x, y)).y", EXACT(output(y * (1 / std::sqrt(x * x + y * y))))},
  });
}

}  // namespace
}  // namespace touchstone::program
