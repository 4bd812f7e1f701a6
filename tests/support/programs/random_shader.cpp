// A grammar of shaders. In a rule, `$` and a letter stand for a random piece of that kind.
#include <fmt/core.h>

#include <map>
#include <random>
#include <string_view>

#include "support/programs/random.hpp"

namespace touchstone::trial {
namespace {

using Rules = std::vector<std::string_view>;

struct Symbol {
  Rules leaves{};  // They hold no piece of their own kind.
  Rules rules{};
  Rules in_quads{};  // They take derivatives, so every fragment of a 2x2 block must get there.
  Rules wild{};
};

// clang-format off
const std::map<char, Symbol>& grammar() {
  static const std::map<char, Symbol> symbols{
    // A float that differs from fragment to fragment, so that the compiler cannot fold it.
    {'f', {{"f.$c", "f.$c", "f.$c", "smooth_in.$c", "smooth_in.$c", "linear_in.x", "linear_in.y",
            "centroid_in", "list[$i & 3]", "(gl_FragCoord.x / 64.0)", "gl_FragCoord.z",
            "gl_FragCoord.w"},
           {"(0.5 * ($f + $g))", "($f - $k * $f)", "($f * $g)", "($f / (1.5 + abs($f)))",
            "min($f, $g)", "max($f, $g)", "clamp($f, -0.5, 0.75)", "mix($f, $g, $k)", "abs($f)",
            "fma($f, $k, $g)", "smoothstep(-1.0, 1.0, $f)", "step($g, $f)", "sign($f)",
            "fract($f)", "(floor(2.0 * $f) / 2.0)", "mod($f, 0.75)", "round($f)", "sin(3.0 * $f)",
            "cos(2.0 * $f)", "tan(0.5 * clamp($f, -1.0, 1.0))", "atan($f)", "atan($f, 1.0 + abs($f))",
            "asin(clamp($f, -0.9, 0.9))", "(acos(clamp($f, -0.9, 0.9)) / 3.0)", "tanh($f)",
            "exp(-abs($f))", "exp2($f - 1.0)", "log(1.0 + abs($f))", "log2(0.5 + abs($f))",
            "pow(0.1 + abs($f), 2.0 * $k)", "sqrt(0.1 + abs($f))", "inversesqrt(1.0 + abs($f))",
            "(0.5 * dot($v, $v))", "(0.5 * length($v))", "$v.y", "$t.$c", "$t.$c", "($b ? $f : $g)",
            "(float($i) / 8.0)", "helper($f, $i)",
            "textureLod(depths, vec3($p, 0.5 + 0.5 * $f), 0.0)"},
           {"(4.0 * dFdx($f))", "(4.0 * dFdy($f))", "(2.0 * fwidth($f))", "dFdxFine($f)",
            "dFdyCoarse($f)", "texture(depths, vec3($p, $k))"},
           {"($f / $f)", "pow($f, $f)", "log($f)", "sqrt($f)", "tan(4.0 * $f)", "asin(2.0 * $f)",
            "fract(sin($f) * 437.5)", "exp(60.0 * $f)", "atan($f, $f)", "normalize($v).x",
            "(($f + 4096.0) - 4096.0)", "($f * 1e-38 * 1e38)", "smoothstep($f, $f, $f)"}}},
    {'g', {{"$k", "u.$c", "table[$i & 3].$c"}, {"$f"}}},  // Any float.
    {'k', {{"0.125", "0.3", "0.5", "0.7", "0.9", "1.0"}}},
    {'c', {{"x", "y", "z", "w"}}},
    {'p', {{"smooth_in.xy", "smooth_in.zw", "linear_in", "(0.5 + 0.5 * f.yz)"},
           {"vec2($f, $f)", "($p * $k + $g)"}}},
    {'v', {{"f.xyz", "smooth_in.wzx"},
           {"vec3($f, $f, $g)", "normalize(vec3($p, 1.0))", "cross($v, $v)", "(mat3(turn) * $v)",
            "reflect($v, vec3(0.6, 0.0, 0.8))", "mix($v, $v, $k)", "$t.rgb",
            "refract(normalize(vec3($p, -2.0)), vec3(0.0, 0.0, 1.0), 0.7)"}}},
    // A texel.
    {'t', {{"textureLod(image, $p, 2.0 * $g)", "textureLod(layers, vec3($p, $i), $k)",
            "textureLod(cube, $d, $k)", "textureLod(volume, vec3($p, $f), 0.0)",
            "textureGrad(image, $p, vec2(0.2 * $g, 0.0), vec2(0.0, 0.1))",
            "texelFetch(image, ivec2($i, $i) & 3, 0)", "textureGather(image, $p, 1)",
            "textureLodOffset(image, $p, 0.0, ivec2(-2, 1))",
            "(vec4(texelFetch(numbers, ivec2($i, $i) & 3, 0)) / 8.0)"},
           {},
           {"texture(image, $p)", "texture(image, 3.0 * $p)", "texture(image, $p, $k)",
            "textureProj(image, vec3($p, 1.5 + 0.5 * smooth_in.z))", "texture(cube, $d)",
            "textureOffset(image, $p, ivec2(1, -3))", "texture(layers, vec3($p, 1.0 + $f))",
            "texture(volume, vec3($p, $f))"}}},
    {'d', {{"vec3($p, 0.5)", "vec3(-0.7, $p)", "vec3($f, 0.6, $f)"}}},  // A direction.
    {'i', {{"n.x", "n.y", "flat_in.x", "flat_in.y", "(int(gl_FragCoord.y) >> 3)"},
           {"(($i * 3 + $i) & 7)", "($i / 2 - 1)", "(abs($i) % 3)", "int($b)", "int(3.0 * $f)",
            "($i ^ $i)", "min($i, count)", "bitCount($i & 15)", "findMSB($i)",
            "int(uint($i) >> 29)"},
           {},
           {"int(1e10 * $f)", "(floatBitsToInt($f) >> 28)"}}},
    {'b', {{"($f < $g)", "($f >= $g)", "($i > 1)", "($i == $i)", "gl_FrontFacing", "(u.$c > 0.0)"},
           {"($b && !$b)", "($b || $b)", "any(lessThan($v, vec3(-0.5)))"}}},
    // A statement, and one that may come where not every fragment does.
    {'s', {{"f.$c = $f;", "f.$c = $f;", "f.$c = 0.5 * (f.$c + $f);", "f.xyz = $v;",
            "f = mix(f, $t, $k);", "list[$i & 3] = $f;", "n = ivec2(n.y, $i);"},
           {"if ($b) {$S $S} else {$S}", "if ($b) {$S}",
            "for (int i = 0; i < 3; ++i) {f.$c += 0.1 * float(i); $s}",
            "for (int i = 0; i < count; ++i) {$S if ($b) continue; $S}",
            "for (int i = 0; i < 4 && i < $i; ++i) {$S if ($b) break;}",
            "{int i = 0; do {$S} while (++i < 3 && $b);}",
            "switch ($i) {case 0: case 3: $S default: $S break; case 1: $S}"}}},
    // How main() ends.
    {'e', {{"", "", "", "", "if ($b && $b) discard;", "if ($b) {result.g = 0.5; return;}"}}},
  };
  return symbols;
}
// clang-format on

constexpr std::string_view declarations = R"(#version 450
layout(binding = 1, std140) uniform Block { mat4 turn; vec4 table[4]; int count; };
layout(push_constant) uniform Constants { vec4 u; };
layout(binding = 2) uniform sampler2D image;
layout(binding = 3) uniform sampler2DArray layers;
layout(binding = 4) uniform samplerCube cube;
layout(binding = 5) uniform sampler3D volume;
layout(binding = 6) uniform sampler2DShadow depths;
layout(binding = 7) uniform usampler2D numbers;
layout(location = 0) in vec4 smooth_in;
layout(location = 1) noperspective in vec2 linear_in;
layout(location = 2) flat in ivec2 flat_in;
layout(location = 3) centroid in float centroid_in;
layout(location = 0) out vec4 result;
float helper(float x, int turns) {
  for (int i = 0; i < (turns & 3); ++i) {
    if (x > 0.8) return 0.25;
    x = 0.6 * x + 0.3;
  }
  return x;
}
void main() {
vec4 f = smooth_in;
ivec2 n = flat_in;
float list[4] = float[](u.x, f.y, linear_in.x, 0.5);
)";

class Writer {
 public:
  explicit Writer(std::uint32_t seed) : random_(seed), is_wild_(seed % 4 == 3) {}

  std::string shader() {
    std::string text(declarations);
    for (std::size_t i = 0, count = 3 + below(4); i < count; ++i) {
      text += expand("$s\n", 2, true);
    }
    text += "result = 0.5 + 0.4 * f + 0.1 * list[n.x & 3];\n";
    if (below(8) == 0) text += expand("gl_FragDepth = 0.5 + 0.4 * $f;\n", 2, true);
    return text + expand("$e\n}\n", 3, false);
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }

  const Rules& rules_for(const Symbol& symbol, int depth, bool in_quads) {
    if (depth > 0 && is_wild_ && !symbol.wild.empty() && below(8) == 0) return symbol.wild;
    const std::size_t odds = symbol.rules.empty() ? 2 : 8;
    if (depth > 0 && in_quads && !symbol.in_quads.empty() && below(odds) == 0) {
      return symbol.in_quads;
    }
    return depth <= 0 || symbol.rules.empty() || below(4) == 0 ? symbol.leaves : symbol.rules;
  }

  // NOLINTNEXTLINE(misc-no-recursion): `depth` ends it.
  std::string expand(std::string_view rule, int depth, bool in_quads) {
    // The later operands of these are not always evaluated.
    for (const std::string_view sign : {"?", "&&", "||", "while"}) {
      in_quads &= rule.find(sign) == std::string_view::npos;
    }
    std::string text;
    for (std::size_t i = 0; i < rule.size(); ++i) {
      if (rule[i] != '$') {
        text += rule[i];
        continue;
      }
      const char kind = rule[++i];
      const bool whole_quads = in_quads && kind != 'S';
      const bool is_statement = kind == 's' || kind == 'S';
      const Symbol& symbol = grammar().at(is_statement ? 's' : kind);
      // A statement's own expressions have the same depth, however deep it lies.
      const int left =
          !is_statement && rule.find_first_of(";{") != std::string_view::npos ? 2 : depth;
      const Rules& rules = rules_for(symbol, is_statement && below(3) == 0 ? 0 : left, whole_quads);
      text += expand(rules[below(rules.size())], left - 1, whole_quads);
    }
    return text;
  }

  std::mt19937 random_;
  bool is_wild_;
};

}  // namespace

ShaderSource random_shader(std::uint32_t seed) {
  return {fmt::format("random-{}.frag", seed), Writer(seed).shader()};
}

}  // namespace touchstone::trial
